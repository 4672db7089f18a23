package machinedesc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// A Variant is an instruction with one kind for each operand. Most opcodes have just one.
type Variant struct {
	Name     string
	Operands []Operand          // the explicit ones of MIR; an address is two
	Does     meaning.Statements // bound to Operands
	Meaning  string             // Does as text, and Clobbers: equal for variants that can stand for each other
	Size     int                // in bytes

	Reads, Writes []string // implicit registers; Writes includes Clobbers
	Clobbers      []string // those left with no value

	Selectable   bool // instruction selection may choose it
	IsTerminator bool
	IsTyped      bool   // one of its registers holds floats or vectors
	Expansion    []Step // what postrapseudos makes of a pseudo

	slots []slot
}

// A slot is the operands that one name in the description stands for.
type slot struct{ start, len int }

// MeaningOf returns the Meaning of a variant that does and clobbers these.
func MeaningOf(does meaning.Statements, clobbers []string) string {
	return does.String() + " " + strings.Join(clobbers, " ")
}

// A Step is an instruction of a pseudo's expansion.
type Step struct {
	Name     string
	Operands []int // indices of the pseudo's
}

// An OperandKind says what an operand holds.
type OperandKind uint8

// The kinds of operand.
const (
	RegisterOperand  OperandKind = iota // a register of Class, or a frame index
	ImmediateOperand                    // a number in Range, or a symbol if it takes one
	BlockOperand
	CalleeOperand // a global or an external symbol
	UnusedOperand // $noreg, where another variant has an offset
)

// An Operand is an explicit operand of a variant.
type Operand struct {
	Kind   OperandKind
	Class  *Class
	IsDef  bool
	TiedTo int // the def that this use shares a register with, or -1

	Range        Range
	TakesGlobal  bool // any address in data memory fits
	TakesAddress bool // the address of a constant or of code is allowed, as it would be with the widest features

	ranges featureRange
}

// A Machine is a description with its features chosen.
type Machine struct {
	*Description
	BigEndian bool
	Variants  []*Variant // those that it has, the smallest first, then those on words, and then by name

	byName  map[string][]*Variant
	lacking map[string]string
}

// Configure returns the machine that has the features for which has is true.
func (d *Description) Configure(has func(feature string) bool) *Machine {
	m := &Machine{Description: d, BigEndian: has(bigEndian), byName: map[string][]*Variant{}, lacking: map[string]string{}}
	for _, in := range d.instructions {
		if i := slices.IndexFunc(in.needs, func(need string) bool {
			name, off := strings.CutPrefix(need, "-")
			return has(name) == off
		}); i >= 0 {
			m.lacking[in.name] = in.needs[i]
			continue
		}
		for _, model := range in.variants {
			v := *model
			v.Operands = slices.Clone(v.Operands)
			for i := range v.Operands {
				v.Operands[i].chooseRange(has, d.Memory)
			}
			m.Variants, m.byName[in.name] = append(m.Variants, &v), append(m.byName[in.name], &v)
		}
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(m.Variants, func(a, b *Variant) int {
		return cmp.Or(a.Size-b.Size, rank[a.IsTyped]-rank[b.IsTyped], strings.Compare(a.Name, b.Name))
	})
	return m
}

func (o *Operand) chooseRange(has func(string) bool, memory int64) {
	holdsAny := func(r Range) bool { return r.Has(0) && r.Has(memory-1) }
	if i := slices.IndexFunc(o.ranges.features, func(name string) bool { return name == "" || has(name) }); i >= 0 {
		o.Range = o.ranges.ranges[i]
		o.TakesGlobal, o.TakesAddress = holdsAny(o.Range), slices.ContainsFunc(o.ranges.ranges, holdsAny)
	}
}

// Named returns the variants of an opcode.
func (m *Machine) Named(opcode string) []*Variant { return m.byName[opcode] }

// Lacks returns the feature for want of which the machine has no such opcode, or "".
// It starts with "-" if the feature must be off.
func (m *Machine) Lacks(opcode string) string { return m.lacking[opcode] }

// Has reports whether v has a statement with that action.
func (v *Variant) Has(action meaning.Action) bool {
	return slices.ContainsFunc(v.Does, func(s meaning.Statement) bool { return s.Action == action })
}

// Loads reports whether v reads memory.
func (v *Variant) Loads() (loads bool) {
	v.Does.WalkReads(func(e *meaning.Expr) { loads = loads || e.Op == meaning.Memory })
	return loads
}

// Stores reports whether v writes memory.
func (v *Variant) Stores() bool {
	return slices.ContainsFunc(v.Does, func(s meaning.Statement) bool { return s.To != nil && s.To.Op == meaning.Memory })
}
