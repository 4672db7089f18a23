package machinedesc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// The limits of a description.
const (
	MaxFileSize  = 1 << 20
	maxRegisters = 1024
	maxClasses   = 256
	maxVariants  = 20_000
	maxExpanded  = 16 << 20 // bytes, with aliases and families written out
)

type loader struct {
	*Description
	ranges   map[string]featureRange
	address  []Operand // base and offset, or nil
	meanings map[string]meaning.Statements
	opcodes  map[string]*instruction
	variants int
	expanded int      // counts against maxExpanded
	pseudos  []func() // checks that need every instruction
}

// Load reads the description in the file called name. An error is an *Error.
func Load(name string, contents []byte, common Common) (d *Description, err error) {
	text := textfile.Clean(string(contents[:min(len(contents), MaxFileSize+1)]))
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			fault.File, fault.Text = name, text
			d, err = nil, fault
		default:
			panic(fault)
		}
	}()
	l := &loader{
		Description: &Description{common: common, classByName: map[string]*Class{}},
		ranges:      map[string]featureRange{}, meanings: map[string]meaning.Statements{}, opcodes: map[string]*instruction{},
	}
	root := parseYAML(text, len(contents))
	l.spendOnAliases(root.Node, map[*yaml.Node]bool{})
	l.file(root)
	return l.Description, nil
}

func (l *loader) file(root node) {
	root.fields(
		field{"format", true, func(n node) { n.choice("format", "1") }},
		field{"name", true, func(n node) { l.Name = n.name(true) }},
		field{"word", true, func(n node) {
			l.WordBits = 16 << n.choice("word size", "16", "32", "64")
			l.Memory = 1 << min(l.WordBits, 24)
			l.layout = fmt.Sprintf("p:%[1]d:%[1]d-i32:%[2]d-i64:%[1]d-f32:%[2]d-f64:%[1]d-n%[1]d", l.WordBits, min(l.WordBits, 32))
		}},
		field{"endian", true, l.readEndian},
		field{"memory", false, func(n node) {
			most := int64(1) << min(l.WordBits, 32)
			if l.Memory = n.number(); l.Memory < 1024 || l.Memory > most {
				n.fail("the memory must have from 1024 to %d bytes", most)
			}
		}},
		field{"address-spaces", false, l.readSpaces},
		field{"layout", false, func(n node) {
			layout, err := irconst.ParseLayout(n.text())
			if l.layout = n.Value; err != nil || layout.PointerBits(0) != l.WordBits || strings.EqualFold(n.Value[:min(len(n.Value), 1)], "e") {
				n.fail("expected a data layout of LLVM's with pointers of %d bits, and no byte order", l.WordBits)
			}
		}},
		field{"cheap-memory", false, func(n node) { l.CheapMemory = n.boolean() }},
		field{"features", false, func(n node) {
			n.entries(func(key, on node) {
				key.checkName(strings.ReplaceAll(key.Value, "-", "_"), true)
				l.features = append(l.features, feature{key.Value, on.boolean()})
			})
		}},
		field{"classes", true, l.readClasses},
		field{"reserved", false, func(n node) { l.Reserved = l.registers(n) }},
		field{"conditions", false, func(n node) {
			for _, item := range n.items() {
				l.Conditions = append(l.Conditions, meaning.Condition(item.choice("condition", meaning.ConditionNames()...)))
			}
		}},
		field{"ranges", false, func(n node) { n.entries(l.readRange) }},
		field{"address", false, l.readAddress},
		field{"calls", true, l.readCalls},
		field{"stack", true, l.readStack},
		field{"assembly", false, l.readAssembly},
		field{"instructions", true, func(n node) {
			for _, entry := range n.items() {
				l.readEntry(entry)
			}
		}},
	)
	l.Spaces = slices.Insert(l.Spaces, 0, Space{Last: l.Memory - 1})
	for _, check := range l.pseudos {
		check()
	}
	l.reserveFlags()
	l.orderInstructions()
}

func (l *loader) readEndian(n node) {
	add := func(name string, order node) {
		l.arches = append(l.arches, arch{name, order.choice("byte order", "little", "big") == 1})
	}
	if n.Kind == yaml.ScalarNode {
		add(l.Name, n)
	} else if n.entries(func(key, order node) { add(key.name(true), order) }); l.arches == nil {
		n.fail("expected little or big")
	}
}

func (l *loader) readClasses(n node) {
	n.entries(func(key, members node) {
		c := &Class{Name: key.name(true), Bits: l.WordBits}
		l.checkNewType(key)
		if l.classByName[c.Name] = c; members.Kind == yaml.MappingNode {
			members.fields(field{"registers", true, func(n node) { members = n }}, field{"holds", false, func(n node) { l.readHolds(n, c) }})
		}
		for _, member := range members.items() {
			if c.Has(member.name(true)) || member.Value == "noreg" {
				member.fail("%s cannot be added to this class", member.Value)
			}
			if c.Registers = append(c.Registers, member.Value); !slices.Contains(l.Registers, member.Value) {
				l.Registers = append(l.Registers, member.Value)
			}
			if c.Bits > l.WordBits && l.Classes[0].Has(member.Value) {
				member.fail("%s is in the first class, so it has %d bits and cannot hold a %s", member.Value, l.WordBits, c.Holds)
			}
			if len(l.Registers) > maxRegisters {
				member.fail("a machine may have at most %d registers", maxRegisters)
			}
		}
		if l.Classes = append(l.Classes, c); len(c.Registers) == 0 || len(l.Classes) > maxClasses {
			key.fail("a machine may have at most %d classes, each with a register", maxClasses)
		}
	})
	if l.Classes == nil {
		n.fail("a machine needs a class of registers")
	}
}

func (l *loader) readHolds(n node, c *Class) {
	var ok bool
	if c.Holds, ok = meaning.ParseType(n.text()); !ok {
		n.failAt(0, fmt.Sprintf("a vector has 2, 4, 8 or more lanes of i8, i16, i32, i64 or floats, and up to %d bits", meaning.MaxTypeBits),
			"expected half, float, double or a vector such as 4 x i8")
	} else if l.Classes == nil {
		n.failAt(0, "add a second class with the same registers", "the first class holds words")
	}
	c.Bits = max(c.Bits, c.Holds.Bits())
}

// widest returns the widest class that has the register, and of those the first.
func (d *Description) widest(register string) (found *Class) {
	for _, c := range d.Classes {
		if (found == nil || c.Bits > found.Bits) && c.Has(register) {
			found = c
		}
	}
	return found
}

// wordRegister reads a register that calls or frames keep a word in.
func (l *loader) wordRegister(n node) string {
	if c := l.widest(l.register(n)); c.Bits > l.WordBits {
		n.failAt(0, "floats and vectors are passed in words", "a register of one word is needed here, and %s holds a %s", n.Value, c.Holds)
	}
	return n.Value
}

func (l *loader) wordRegisters(n node) (names []string) {
	for _, item := range n.items() {
		names = append(names, l.wordRegister(item))
	}
	return names
}

func (l *loader) register(n node) string {
	if !slices.Contains(l.Registers, n.text()) {
		n.unknown("register", n.Value, l.Registers)
	}
	return n.Value
}

func (l *loader) registers(n node) (names []string) {
	for _, item := range n.items() {
		names = append(names, l.register(item))
	}
	return names
}

func (d *Description) featureNames() []string {
	names := []string{bigEndian, littleEndian}
	for _, f := range d.features {
		names = append(names, f.name)
	}
	return names
}

func (l *loader) checkFeature(n node, name string) {
	if !slices.Contains(l.featureNames(), name) {
		n.unknown("feature", name, l.featureNames())
	}
}

func (l *loader) readRange(key, n node) {
	l.checkNewType(key)
	var r featureRange
	add := func(feature string, value node) {
		numbers, ok := parseRange(value.text())
		if !ok {
			value.fail("expected a range such as -128..127")
		}
		r.features, r.ranges = append(r.features, feature), append(r.ranges, numbers)
	}
	otherwise := n
	if n.Kind == yaml.MappingNode {
		n.entries(func(feature, value node) {
			if feature.Value == "default" {
				otherwise = value
			} else {
				l.checkFeature(feature, feature.Value)
				add(feature.Value, value)
			}
		})
	}
	add("", otherwise)
	l.ranges[key.name(true)] = r
}

func parseRange(text string) (r Range, ok bool) {
	low, high, _ := strings.Cut(text, "..")
	least, errLow := meaning.ParseNumber(low)
	most, errHigh := meaning.ParseNumber(high)
	if all, _ := strconv.ParseUint(high, 0, 64); all == math.MaxUint64 && least <= 0 { // its upper half is the negative numbers
		least, most, errHigh = math.MinInt64, math.MaxInt64, nil
	}
	return Range{least, most}, errLow == nil && errHigh == nil && least <= most
}

func (l *loader) readAddress(n node) {
	read := func(want OperandKind, what string) func(node) {
		return func(n node) {
			o := l.operandType(n, n.text())
			if l.address = append(l.address, o); o.Kind != want {
				n.fail("expected %s", what)
			}
		}
	}
	n.fields(field{"base", true, read(RegisterOperand, "a class")}, field{"offset", true, read(ImmediateOperand, "a range")})
}

func (l *loader) readCalls(n node) {
	c := &l.Calls
	n.fields(
		field{"arguments", false, func(n node) { c.Arguments = l.wordRegisters(n) }},
		field{"results", true, func(n node) {
			if c.Results = l.wordRegisters(n); c.Results == nil {
				n.fail("a result needs a register")
			}
		}},
		field{"saved", false, func(n node) { c.Saved = l.registers(n) }},
		field{"home-slots", false, func(n node) { c.HomeSlots = n.boolean() }},
		field{"link", false, func(n node) { c.Link = l.wordRegister(n) }},
	)
}

func (l *loader) readStack(n node) {
	s := &l.Stack
	s.Align, s.Open, s.Close = l.WordBytes(), "ADJCALLSTACKDOWN", "ADJCALLSTACKUP"
	n.fields(
		field{"pointer", true, func(n node) { s.Pointer = l.wordRegister(n) }},
		field{"frame-pointer", false, func(n node) {
			if s.FramePointer = l.wordRegister(n); !slices.Contains(l.Calls.Saved, n.Value) {
				n.fail("the frame pointer must be among the registers that calls save")
			}
		}},
		field{"scratch", false, func(n node) { s.Scratch = l.wordRegister(n) }},
		field{"align", false, func(n node) {
			if s.Align = n.number(); s.Align < l.WordBytes() || s.Align > 4096 || s.Align&(s.Align-1) != 0 {
				n.fail("the alignment must be a power of two from %d to 4096", l.WordBytes())
			}
		}},
		field{"open-call", false, func(n node) { s.Open = n.name(false) }},
		field{"close-call", false, func(n node) { s.Close = n.name(false) }},
	)
	for _, r := range []string{s.Pointer, s.Scratch, l.Calls.Link} {
		if r != "" && !slices.Contains(l.Reserved, r) {
			l.Reserved = append(l.Reserved, r)
		}
	}
	l.findAllocatable()
	if !l.Classes[0].Allocatable || s.Open == s.Close {
		n.fail("the first class needs a register that is not reserved, and the two call pseudos different names")
	}
}

func (l *loader) findAllocatable() {
	for _, c := range l.Classes {
		c.Allocatable = slices.ContainsFunc(c.Registers, func(r string) bool { return !slices.Contains(l.Reserved, r) })
	}
}

// reserveFlags reserves the registers that instructions write by name, if they are given
// flags or no operand can be one of them. Those of the first class are left alone.
func (l *loader) reserveFlags() {
	written, flags, inOperands := map[string]bool{}, map[string]bool{}, map[*Class]bool{}
	for _, in := range l.instructions {
		for _, v := range in.variants {
			for _, o := range v.Operands {
				inOperands[o.Class] = true
			}
			for _, r := range v.Writes {
				written[r] = true
			}
			for _, s := range v.Does {
				s.Value.Walk(func(e *meaning.Expr) {
					if s.To != nil && s.To.Op == meaning.Register && (e.Op == meaning.SumFlags || e.Op == meaning.Compare) {
						flags[s.To.Name] = true
					}
				})
			}
		}
	}
	for _, r := range l.Registers {
		holdsValues := slices.ContainsFunc(l.Classes, func(c *Class) bool { return inOperands[c] && c.Has(r) })
		if (flags[r] || written[r] && !holdsValues) && !l.Classes[0].Has(r) && !slices.Contains(l.Reserved, r) {
			l.Reserved = append(l.Reserved, r)
		}
	}
	l.findAllocatable()
}

// orderInstructions numbers the opcodes by name, so that nothing depends on the order of the file.
func (l *loader) orderInstructions() {
	slices.SortFunc(l.instructions, func(a, b *instruction) int { return strings.Compare(a.name, b.name) })
}
