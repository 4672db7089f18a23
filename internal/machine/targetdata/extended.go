package targetdata

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// Opaque lists names, by table, of which nothing else is known.
type Opaque [numTables][]string

// A Handle lets a public function take opaque names without making their type public.
type Handle struct{ names *Opaque }

// Hold returns the handle of names.
func Hold(names *Opaque) Handle { return Handle{names} }

// extended has the first entries of another source's tables, and then opaque ones.
type extended struct {
	Source
	kept  [numTables]int
	added Opaque // each table sorted
}

// Extend returns base with more names. An opaque opcode takes any operands and may do
// anything, and an opaque register overlaps no other.
func Extend(base Source, h Handle) Source {
	e := &extended{Source: base}
	for t := range numTables {
		e.kept[t], e.added[t] = base.Count(t), slices.Compact(slices.Sorted(slices.Values(h.names[t])))
	}
	return e
}

func (e *extended) Count(t Table) int { return e.kept[t] + len(e.added[t]) }

func (e *extended) Name(t Table, id int) string {
	if id < e.kept[t] {
		return e.Source.Name(t, id)
	}
	return e.added[t][id-e.kept[t]]
}

func (e *extended) Find(t Table, name string) (int, bool) {
	if id, ok := e.Source.Find(t, name); ok && id < e.kept[t] {
		return id, true
	}
	i, ok := slices.BinarySearch(e.added[t], name)
	return e.kept[t] + i, ok
}

func (e *extended) Opcode(id int) Opcode {
	if id < e.kept[Opcodes] {
		return e.Source.Opcode(id)
	}
	return Opcode{Name: e.Name(Opcodes, id), Flags: Flags("variadic", "variadic-defs", "side-effects", "may-load", "may-store")}
}

func (e *extended) Register(id int) Register {
	if id < e.kept[Registers] {
		return e.Source.Register(id)
	}
	return Register{MinimalClass: -1}
}

func (e *extended) SubIndex(id int) SubIndex {
	if id < e.kept[SubIndices] {
		return e.Source.SubIndex(id)
	}
	return SubIndex{Lanes: ^uint64(0)}
}

func (e *extended) Class(id int) Class {
	if id < e.kept[Classes] {
		return e.Source.Class(id)
	}
	return Class{Name: e.Name(Classes, id), SourceName: e.Name(Classes, id), Allocatable: true, SubClasses: []int{id}}
}

func (e *extended) SuperClasses(class, index int) []int {
	if class < e.kept[Classes] && index < e.kept[SubIndices] {
		return e.Source.SuperClasses(class, index)
	}
	return nil
}

// blank is a machine of which only the opcodes that all machines share are known.
type blank struct {
	extended
	name string
}

// Blank returns a machine that has only the first opcodes of common.
func Blank(name string, common Source, opcodes int) Source {
	return &blank{extended{Source: common, kept: [numTables]int{Opcodes: opcodes, Registers: 1, SubIndices: 1}}, name}
}

func (b *blank) Machine() (string, []string) { return b.name, []string{b.name} }

func (b *blank) Opcode(id int) Opcode { return WithoutRegisters(b.Source.Opcode(id)) }

func (*blank) Values(ValueKind) []NamedValue         { return nil }
func (*blank) Numbers(Setting, Subtarget) []int      { return nil }
func (*blank) Set(Setting, Subtarget) *bitset.BitSet { return SetOf(nil) }
func (*blank) Text(Setting, Subtarget) string        { return "" }

// WithoutRegisters returns a shared opcode without what ties it to one machine.
func WithoutRegisters(op Opcode) Opcode {
	for i := range op.Operands {
		op.Operands[i].Class, op.Operands[i].Modal = -1, false
	}
	op.Uses, op.Defs = nil, nil
	return op
}
