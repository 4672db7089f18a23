package targetdata

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// A Setting is a fact that varies with triple, CPU and features.
type Setting string

// The settings. The first two depend on the triple alone, the next two also on
// the features asked for, and the rest on the features that result.
const (
	DefaultFeatures Setting = "default-features" // features, when no CPU is named
	TripleFlags     Setting = "triple-flags"     // text: "+a,-b", applied to a named CPU
	AddedFeatures   Setting = "added-features"   // features
	RemovedFeatures Setting = "removed-features" // features

	Layout         Setting = "layout"          // text
	PointerBits    Setting = "pointer-bits"    // a number
	FunctionAlign  Setting = "function-align"  // a number
	StackAlign     Setting = "stack-align"     // a number
	Return         Setting = "return"          // an opcode
	Reserved       Setting = "reserved"        // registers
	MaybeReserved  Setting = "maybe-reserved"  // registers
	DwarfNumbers   Setting = "dwarf-numbers"   // registers, then the number of each
	DwarfRegs      Setting = "dwarf-regs"      // numbers, then the register of each
	OperandClasses Setting = "operand-classes" // by modal class: a class or -1
	ClassSizes     Setting = "class-sizes"     // by class: bits, spill size, spill alignment
	IndexRanges    Setting = "index-ranges"    // by index: offset, bits
	BankBits       Setting = "bank-bits"       // by bank: bits
	SubClassWith   Setting = "subclass-with"   // overrides of SubIndex.Classes: class, index, class or -1
	Order          Setting = "order"           // of a class: registers
	Largest        Setting = "largest"         // of a class: a class or -1
)

// Of returns the setting of one register class.
func (s Setting) Of(class int) Setting { return s + Setting("."+strconv.Itoa(class)) }

// A Subtarget reports whether a condition holds in it. A condition is the name
// of a feature, "cpu=gfx900", or a part of the triple: "arch=thumb", "sub=v7m",
// "os=linux", "env=gnu", "format=elf".
type Subtarget func(condition string) bool

func (holds Subtarget) meets(conditions string) bool {
	for c := range items(conditions) {
		if holds(c[1:]) != (c[0] == '+') {
			return false
		}
	}
	return true
}

// matching calls use on the value of each rule of s that applies.
func (d *Dump) matching(s Setting, in Subtarget, use func(row)) {
	for r := range d.rows("rule " + string(s)) {
		value := row{dump: d, rest: r.word()}
		if in.meets(r.field()) {
			use(value)
		}
	}
}

// Numbers joins the values of all the rules that apply.
func (d *Dump) Numbers(s Setting, in Subtarget) (numbers []int) {
	d.matching(s, in, func(r row) {
		if list := r.list(); numbers == nil {
			numbers = list
		} else {
			numbers = append(numbers, list...)
		}
	})
	return numbers
}

// Set unites the values of all the rules that apply.
func (d *Dump) Set(s Setting, in Subtarget) *bitset.BitSet {
	set := new(bitset.BitSet)
	d.matching(s, in, func(r row) {
		for item := range items(r.field()) {
			first, last := r.run(item, maxList)
			set.SetRange(uint(first), uint(last+1))
		}
	})
	return set
}

// SetOf returns ids as a set.
func SetOf(ids []int) *bitset.BitSet {
	if len(ids) == 0 {
		return new(bitset.BitSet)
	}
	set := bitset.New(uint(slices.Max(ids)) + 1)
	for _, id := range ids {
		set.Set(uint(id))
	}
	return set
}

// Text returns the value of the rule that applies.
func (d *Dump) Text(s Setting, in Subtarget) (text string) {
	d.matching(s, in, func(r row) { text = r.field() })
	return text
}

func (r *row) checkRule() {
	name, class, _ := strings.Cut(r.word(), ".")
	if class != "" {
		r.within(Classes, r.integer(class))
	}
	r.checkValue(Setting(name))
	for c := range items(r.field()) {
		r.require(len(c) > 1 && (c[0] == '+' || c[0] == '-'), "a condition starts with + or -")
	}
}

func (r *row) checkValue(s Setting) {
	switch s {
	case Layout, TripleFlags:
		r.field()
	case DefaultFeatures, AddedFeatures, RemovedFeatures:
		r.ids(Features)
	case Reserved, MaybeReserved, Order:
		r.ids(Registers)
	case Return:
		r.ids(Opcodes)
	case PointerBits, FunctionAlign, StackAlign:
		r.require(r.number() > 0, "a size cannot be 0")
	case OperandClasses, Largest:
		r.optional(Classes, r.list()...)
	case ClassSizes:
		r.require(len(r.list()) == 3*r.dump.Count(Classes), "each class needs three sizes")
	case IndexRanges:
		r.require(len(r.list()) == 2*r.dump.Count(SubIndices), "each index needs an offset and a size")
	case BankBits:
		r.require(len(r.list()) == r.dump.Count(Banks), "each bank needs a size")
	case SubClassWith:
		for g := range r.groups(3) {
			r.optional(Classes, g[0], g[2])
		}
	case DwarfNumbers, DwarfRegs:
		list := r.list()
		r.require(len(list)%2 == 0, "each register needs a number")
		if s == DwarfRegs {
			r.within(Registers, list[len(list)/2:]...)
		} else {
			r.within(Registers, list[:len(list)/2]...)
		}
	default:
		r.fail("unknown setting %q", s)
	}
}
