package machinedesc

// This file answers the questions that package targets asks of any machine.

import (
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// CallMask is the name of the register mask of a call.
const CallMask = "csr"

// Common has the opcodes that every machine has, first among its own.
type Common struct{ targetdata.Source }

func (c Common) count() int {
	last, _ := c.Find(targetdata.Opcodes, string(gop.UBFX))
	return last + 1
}

// Blank returns a machine that has these opcodes alone.
func (c Common) Blank(name string) targetdata.Source {
	return targetdata.Blank(name, c.Source, c.count())
}

func (c Common) has(opcode string) bool {
	id, found := c.Find(targetdata.Opcodes, opcode)
	return found && id < c.count()
}

type source struct {
	*Description
	firstOwn int      // the ID of the pseudo that opens a call; the one that closes it follows
	classes  []*Class // the larger first
	names    [targetdata.Units][]string
}

// Source returns the facts of d.
func (d *Description) Source() targetdata.Source {
	s := &source{Description: d, firstOwn: d.common.count(), classes: slices.Clone(d.Classes)}
	slices.SortStableFunc(s.classes, func(a, b *Class) int { return len(b.Registers) - len(a.Registers) })
	add := func(t targetdata.Table, names ...string) { s.names[t] = append(s.names[t], names...) }
	add(targetdata.Opcodes, make([]string, s.firstOwn)...)
	add(targetdata.Opcodes, d.Stack.Open, d.Stack.Close)
	for _, in := range d.instructions {
		add(targetdata.Opcodes, in.name)
	}
	for _, c := range s.classes {
		add(targetdata.Classes, c.Name)
	}
	add(targetdata.Registers, append([]string{"noreg"}, d.Registers...)...)
	add(targetdata.SubIndices, "")
	add(targetdata.Masks, CallMask)
	add(targetdata.Features, d.featureNames()...)
	return s
}

func (s *source) Machine() (name string, arches []string) {
	for _, a := range s.arches {
		arches = append(arches, a.name)
	}
	return s.Description.Name, arches
}

func (s *source) Count(t targetdata.Table) int {
	if t == targetdata.Units {
		return len(s.Registers)
	}
	return len(s.names[t])
}

func (s *source) Name(t targetdata.Table, id int) string {
	if t == targetdata.Opcodes && id < s.firstOwn {
		return s.common.Name(t, id)
	}
	return s.names[t][id]
}

func (s *source) Find(t targetdata.Table, name string) (int, bool) {
	if t == targetdata.Opcodes && s.common.has(name) {
		return s.common.Find(t, name)
	}
	id := slices.Index(s.names[t], name)
	return id, id >= 0 && name != ""
}

func (s *source) ids(t targetdata.Table, names ...string) (ids []int) {
	for _, name := range names {
		if id, found := s.Find(t, name); found {
			ids = append(ids, id)
		}
	}
	return ids
}

// instruction returns nil for an opcode that the description does not list.
func (s *source) instruction(id int) *instruction {
	if id < s.firstOwn+2 {
		return nil
	}
	return s.instructions[id-s.firstOwn-2]
}

func (s *source) Opcode(id int) targetdata.Opcode {
	if in := s.instruction(id); in != nil {
		return s.ownOpcode(in)
	} else if id < s.firstOwn {
		return targetdata.WithoutRegisters(s.common.Opcode(id))
	}
	size, sp := targetdata.Operand{Type: immediateType, Class: -1, TiedTo: -1}, s.ids(targetdata.Registers, s.Stack.Pointer)
	return targetdata.Opcode{
		Name: s.Name(targetdata.Opcodes, id), Operands: []targetdata.Operand{size, size}, Uses: sp, Defs: sp,
		Flags: targetdata.Flags("pseudo", "side-effects", [...]string{"frame-setup", "frame-destroy"}[id-s.firstOwn]),
	}
}

// LLVM's numbers for the types of operand.
const (
	unknownType = iota
	immediateType
	registerType
)

func (s *source) ownOpcode(in *instruction) targetdata.Opcode {
	v := in.variants[0]
	op := targetdata.Opcode{Name: in.name, Size: v.Size, Uses: s.ids(targetdata.Registers, v.Reads...), Defs: s.ids(targetdata.Registers, v.Writes...)}
	for i, o := range v.Operands {
		operand := targetdata.Operand{Type: immediateType, Class: -1, TiedTo: o.TiedTo}
		switch {
		case slices.ContainsFunc(in.variants, func(w *Variant) bool {
			return w.Operands[i].Kind != o.Kind || w.Operands[i].Class != o.Class || w.Operands[i].IsDef != o.IsDef
		}):
			operand.Type = unknownType
			operand.OptionalDef = slices.ContainsFunc(in.variants, func(w *Variant) bool { return w.Operands[i].IsDef })
		case o.Kind == RegisterOperand:
			operand.Type, operand.Class = registerType, slices.Index(s.classes, o.Class)
			if o.IsDef && op.NumDefs == i {
				op.NumDefs++
			}
		}
		op.Operands = append(op.Operands, operand)
	}
	for _, v := range in.variants {
		op.Flags |= s.flagsOf(v)
	}
	if _, _, ok := commutable(in); ok {
		op.Flags |= targetdata.Flags("commutable")
	}
	return op
}

func (s *source) flagsOf(v *Variant) (flags uint64) {
	add := func(holds bool, names ...string) {
		if holds {
			flags |= targetdata.Flags(names...)
		}
	}
	add(v.Loads(), "may-load")
	add(v.Stores(), "may-store")
	add(v.IsTerminator, "terminator")
	add(v.Expansion != nil, "pseudo")
	add(v.Has(meaning.Call), "call")
	add(v.Has(meaning.Return), "return", "barrier")
	add(len(v.Does) == 0 || slices.Contains(v.Writes, s.Stack.Pointer), "side-effects")
	for _, statement := range v.Does {
		if to := statement.Value; statement.Action == meaning.Jump {
			add(true, "branch")
			add(statement.Condition == nil, "barrier")
			add(to.Op != meaning.Operand || v.Operands[to.N].Kind != BlockOperand, "indirect-branch")
		}
	}
	if len(v.Does) == 1 && len(v.Operands) == 2 && v.Operands[0].IsDef && v.Does[0].Value.Op == meaning.Operand && v.Writes == nil {
		add(v.Operands[1].Kind == RegisterOperand, "move-reg")
		add(v.Operands[1].Kind == ImmediateOperand, "move-imm", "rematerializable", "cheap-as-move")
	}
	return flags
}

// commutable finds two register operands whose exchange leaves the meaning as it is.
func commutable(in *instruction) (i, j int, ok bool) {
	v := in.variants[0]
	for j, b := range v.Operands {
		for i, a := range v.Operands[:j] {
			swap := func(e *meaning.Expr) *meaning.Expr {
				if e.Op == meaning.Operand && (int(e.N) == i || int(e.N) == j) {
					return meaning.OperandAt(i + j - int(e.N))
				}
				return nil
			}
			if len(in.variants) == 1 && a.Class != nil && a.Class == b.Class && !a.IsDef && v.Does.Map(swap).String() == v.Does.String() {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

func (s *source) Commutable(id int) (i, j int, ok bool) {
	if in := s.instruction(id); in != nil {
		return commutable(in)
	}
	return 0, 0, false
}

func (s *source) Register(id int) targetdata.Register {
	r := targetdata.Register{MinimalClass: -1}
	for class, c := range s.classes {
		if id == 0 || !c.Has(s.Registers[id-1]) {
			continue
		}
		// The class says how the register is saved, so it is the widest, and holds words if one does.
		if widest := s.widest(s.Registers[id-1]); c.Holds == widest.Holds {
			r.MinimalClass, r.Units = class, []int{id - 1}
		}
	}
	return r
}

func (s *source) SubIndex(int) targetdata.SubIndex {
	return targetdata.SubIndex{Lanes: ^uint64(0), Composed: []int{0}, Classes: s.ids(targetdata.Classes, s.names[targetdata.Classes]...)}
}

func (s *source) Class(id int) targetdata.Class {
	c := s.classes[id]
	class := targetdata.Class{Name: c.Name, SourceName: strings.ToUpper(c.Name), Allocatable: c.Allocatable, Regs: s.ids(targetdata.Registers, c.Registers...)}
	for sub, other := range s.classes {
		if sub >= id && c.Bits == other.Bits && c.Includes(other) {
			class.SubClasses = append(class.SubClasses, sub)
		}
	}
	return class
}

func (s *source) Feature(id int) targetdata.Feature {
	return targetdata.Feature{Implies: []int{id}, ImpliedBy: []int{id}}
}

func (s *source) Members(targetdata.Table, int) []int {
	return s.ids(targetdata.Registers, append(slices.Clip(s.Calls.Saved), s.Stack.Pointer)...)
}

func (s *source) order(holds targetdata.Subtarget) (has, lacks string) {
	if slices.ContainsFunc(s.arches, func(a arch) bool { return a.bigEndian && holds("arch="+a.name) }) {
		return bigEndian, littleEndian
	}
	return littleEndian, bigEndian
}

func (s *source) Numbers(setting targetdata.Setting, holds targetdata.Subtarget) (numbers []int) {
	switch has, lacks := s.order(holds); setting {
	case targetdata.DefaultFeatures:
		for _, f := range s.features {
			if f.on {
				numbers = append(numbers, s.ids(targetdata.Features, f.name)...)
			}
		}
	case targetdata.AddedFeatures:
		return s.ids(targetdata.Features, has)
	case targetdata.RemovedFeatures:
		return s.ids(targetdata.Features, lacks)
	case targetdata.PointerBits:
		return []int{s.WordBits}
	case targetdata.StackAlign:
		return []int{int(s.Stack.Align)}
	case targetdata.Reserved:
		return s.ids(targetdata.Registers, s.Reserved...)
	case targetdata.MaybeReserved:
		return s.ids(targetdata.Registers, s.Stack.FramePointer)
	case targetdata.ClassSizes:
		for _, c := range s.classes {
			numbers = append(numbers, c.Bits, c.Bits/8, s.WordBits/8)
		}
	}
	return numbers
}

func (s *source) Set(setting targetdata.Setting, holds targetdata.Subtarget) *bitset.BitSet {
	return targetdata.SetOf(s.Numbers(setting, holds))
}

func (s *source) Text(setting targetdata.Setting, holds targetdata.Subtarget) string {
	if has, _ := s.order(holds); setting != targetdata.Layout {
		return ""
	} else if has == bigEndian {
		return "E-" + s.layout
	}
	return "e-" + s.layout
}

// The rest is what only LLVM's machines have. Forms come from the variants' meanings.

func (*source) SuperClasses(_, _ int) []int                         { return nil }
func (*source) Values(targetdata.ValueKind) []targetdata.NamedValue { return nil }
func (*source) DirectMask() uint32                                  { return 0 }
func (*source) MemoryForms(int) []targetdata.MemoryForm             { return nil }
func (*source) RegisterForm(int) (targetdata.MemoryForm, bool)      { return targetdata.MemoryForm{}, false }
