package described

// What a machine can do in the classes that hold floats and vectors.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An Operation is the top of a meaning.
type Operation struct {
	Op   meaning.Op
	N    int64
	Type meaning.Type
}

// typed is worked out once for a machine.
type typed struct {
	inUse      map[*machinedesc.Class]bool // some instruction takes it, with these features
	classes    map[meaning.Type]*machinedesc.Class
	operations map[Operation]bool
	packs      []*Variant               // those that make a vector of immediates
	copies     map[[2]meaning.Type]bool // to, from
}

func (m *Machine) findTyped() {
	m.typed = typed{map[*machinedesc.Class]bool{}, map[meaning.Type]*machinedesc.Class{}, map[Operation]bool{}, nil, map[[2]meaning.Type]bool{}}
	for _, v := range m.Variants {
		for _, o := range v.Operands {
			m.inUse[o.Class] = true
		}
	}
	for _, c := range slices.Backward(m.Description.Classes) {
		if !c.Holds.IsWord() && c.Allocatable && m.inUse[c] {
			m.classes[c.Holds] = c
		}
	}
	m.classes[meaning.Type{}] = m.Description.Classes[0]
	for _, v := range m.Variants {
		switch s := m.MainEffect(v); {
		case s == nil || s.To == nil || s.To.Op != meaning.Operand:
		case s.Value.Op == meaning.Operand && v.Writes == nil && len(v.Operands) == 2:
			for _, to := range m.TypesIn(&v.Operands[0]) {
				for _, from := range m.TypesIn(&v.Operands[1]) {
					m.copies[[2]meaning.Type{to, from}] = true
				}
			}
		case m.isOnRegisters(v, s):
			m.operations[Operation{s.Value.Op, s.Value.N, s.Value.Type}] = true
		case s.Value.Op == meaning.Pack && m.Takes(&v.Operands[s.To.N], s.Value.Type):
			m.packs = append(m.packs, v)
		}
	}
}

// TypesIn returns the types that o takes, in no order.
func (m *Machine) TypesIn(o *machinedesc.Operand) (types []meaning.Type) {
	for t := range m.classes {
		if m.Takes(o, t) {
			types = append(types, t)
		}
	}
	return types
}

// Copies reports whether a COPY can go between the classes of two types.
func (m *Machine) Copies(to, from meaning.Type) bool {
	inWords := func(t meaning.Type) bool { return m.General().HasSubClass(m.ClassFor(t)) }
	return m.copies[[2]meaning.Type{to, from}] || inWords(to) && inWords(from)
}

// isOnRegisters reports whether s is one operation, on any registers of the classes that
// its types are kept in. The index of a lane may be an immediate.
func (m *Machine) isOnRegisters(v *Variant, s *meaning.Statement) bool {
	e := s.Value
	from, to := e.Type, e.Type
	switch {
	case e.Op.Compares():
		to = to.Truth()
	case e.Op == meaning.FToS || e.Op == meaning.FToU || e.Op == meaning.Lane:
		to = meaning.Type{}
	case e.Op == meaning.SToF || e.Op == meaning.UToF || e.Op == meaning.FConvert:
		to = meaning.Type{LaneBits: int(e.N), IsFloat: true}
	case e.Op == meaning.Pack || e.Op == meaning.Splat:
		from = meaning.Type{}
	}
	for i, arg := range e.Args {
		if arg.Op != meaning.Operand || mentions(v, int(arg.N)) > 1 {
			return false
		} else if o := &v.Operands[arg.N]; e.Op == meaning.Lane && i == 1 {
			if !m.IsGeneral(o) && !(o.Range.Has(0) && o.Range.Has(int64(e.Type.Lanes-1))) {
				return false
			}
		} else if !m.Takes(o, from) {
			return false
		}
	}
	return e.Args != nil && (e.Op != meaning.Pack || len(e.Args) <= m.spareWords()) && m.Takes(&v.Operands[s.To.N], to)
}

// spareWords counts the registers that words can be allocated in any function.
func (m *Machine) spareWords() (n int) {
	for _, r := range m.Description.Classes[0].Registers {
		if r != m.Stack.FramePointer && !slices.Contains(m.Description.Reserved, r) {
			n++
		}
	}
	return n
}

// Takes reports whether o can be any register that values of type t are kept in.
func (m *Machine) Takes(o *machinedesc.Operand, t meaning.Type) bool {
	return o.Class != nil && m.classes[t] != nil && m.Class(o.Class.Name).HasSubClass(m.ClassFor(t))
}

// ClassFor returns the class that values of type t are kept in, or nil.
func (m *Machine) ClassFor(t meaning.Type) *targets.Class {
	if c := m.classes[t]; c != nil {
		return m.Class(c.Name)
	}
	return nil
}

// Can reports whether one instruction does the operation on registers.
func (m *Machine) Can(o Operation) bool { return m.operations[o] }

// Holds returns what the registers of c hold. c may be nil.
func (m *Machine) Holds(c *targets.Class) meaning.Type {
	if c == nil {
		return meaning.Type{}
	}
	return m.ClassNamed(c.Name).Holds
}

// HoldsIn returns the float or vector of that many bits that r can hold. It returns a word
// if there is none, or if r is a register that words are in.
func (m *Machine) HoldsIn(f *mir.Function, r mir.Reg, bits int) meaning.Type {
	for _, c := range m.Description.Classes {
		if c.Holds.Bits() != bits || m.classes[c.Holds] == nil {
			continue
		} else if class := m.Class(c.Name); r.IsVirtual() && f.VReg(r).Class == class || class.Contains(r) && !m.General().Contains(r) {
			return c.Holds
		}
	}
	return meaning.Type{}
}

// BitsOf returns the size of c's registers. That of a class which no instruction takes is a word.
func (m *Machine) BitsOf(c *targets.Class) int {
	if own := m.ClassNamed(c.Name); m.inUse[own] {
		return own.Bits
	}
	return m.WordBits
}

// bitsIn returns the size of a physical register.
func (m *Machine) bitsIn(r mir.Reg) int {
	bits := m.WordBits
	for _, c := range m.Description.Classes {
		if c.Bits > bits && m.inUse[c] && m.Class(c.Name).Contains(r) {
			bits = c.Bits
		}
	}
	return bits
}
