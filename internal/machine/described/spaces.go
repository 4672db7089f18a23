package described

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// SpaceNumber returns the number of the address space that the IR gives a global.
func SpaceNumber(module *mir.Module, g mir.Global) int {
	index := irindex.Open(module.IR)
	if g.Name == "" {
		return index.NumberedGlobal(g.Number).AddrSpace()
	}
	return index.Global(g.Name).AddrSpace()
}

// SpaceOf returns the index in Spaces of the memory that an access of f's reaches.
func (m *Machine) SpaceOf(f *mir.Function, access *mir.MemOperand) int {
	if g, ok := access.Base.(mir.Global); ok && access.AddrSpace == 0 && len(m.Spaces) > 1 {
		return m.SpaceIndex(SpaceNumber(f.Module, g))
	}
	return m.SpaceIndex(access.AddrSpace)
}

// takesGlobal reports whether want can be the address of g. With no block, any space will do.
func (m *Machine) takesGlobal(b *mir.Block, want *machinedesc.Operand, g mir.Global) bool {
	if want.Kind != machinedesc.ImmediateOperand || len(m.Spaces) == 1 {
		return want.TakesGlobal
	} else if b == nil {
		return slices.ContainsFunc(m.Spaces, want.Range.Reaches)
	}
	return want.Range.Reaches(m.Space(SpaceNumber(b.Function().Module, g)))
}

// Encodes reports whether an instruction moves each of the numbers from low to high into a register.
func (m *Machine) Encodes(low, high int64) bool {
	return slices.ContainsFunc(m.Variants, func(v *Variant) bool {
		s := m.MainEffect(v)
		if s == nil || s.To == nil || s.To.Op != meaning.Operand || s.Value.Op != meaning.Operand {
			return false
		}
		o := &v.Operands[s.Value.N]
		return o.Kind == machinedesc.ImmediateOperand && o.Range.Has(low) && o.Range.Has(high)
	})
}
