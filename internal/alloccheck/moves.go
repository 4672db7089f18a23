// This file handles the instructions that an allocator may add, move and delete. They
// are not matched between the functions: each acts on the cells of its own side.

package alloccheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// isFree reports whether in needs no counterpart in the other function.
func (s *side) isFree(in *mir.Instr) bool {
	if in.IsDebug() || in.IsPHI() || in.Is(targets.Bundle) || in.Is(targets.Kill) && !isMove(in) || jumpTarget(in) != nil {
		return true
	}
	if len(in.Operands) > 0 && in.Operands[0].IsDef() && s.isReserved(in.Operands[0].Reg) {
		return false // such a register is read by more than operands
	}
	_, isSpill := s.spillAccess(in)
	return isSpill || isMove(in) || s.asConstant(in) != nil
}

// isMove reports whether in is a well-formed pseudo that only rearranges bits.
func isMove(in *mir.Instr) bool {
	shape := func(kinds string) bool {
		for i, kind := range kinds {
			if i >= len(in.Operands) {
				return false
			}
			if o := &in.Operands[i]; kind == 'd' && !o.IsDef() || kind == 'u' && !o.IsUse() || kind == 'i' && !o.IsImm() {
				return false
			}
		}
		return true
	}
	switch in.Op.Pseudo {
	case targets.ImplicitDef, targets.InitUndef:
		return shape("d")
	case targets.Copy, targets.Kill:
		return shape("du")
	case targets.ExtractSubreg:
		return shape("dui")
	case targets.InsertSubreg:
		return shape("duui")
	case targets.SubregToReg:
		return shape("diui")
	case targets.RegSequence:
		return shape("d" + strings.Repeat("ui", in.NumExplicit()/2))
	}
	return false
}

func (s *side) spillAccess(in *mir.Instr) (backend.SlotAccess, bool) {
	if s.moves == nil || spillOperand(in) < 0 {
		return backend.SlotAccess{}, false
	}
	return s.moves.SlotAccess(in)
}

// spillOperand returns the index of the operand that names a spill slot, or -1.
func spillOperand(in *mir.Instr) int {
	for i := range in.Operands {
		if slot := in.Operands[i].StackObject(); slot != nil && slot.Kind == mir.SpillSlot {
			return i
		}
	}
	return -1
}

// runFree records the effect of an instruction that isFree.
func (s *side) runFree(at moment, in *mir.Instr) {
	if access, ok := s.spillAccess(in); ok {
		reg, slot := &in.Operands[access.Operand], s.slot(access.Slot, access.Bytes)
		if access.IsStore {
			s.copy(at, slot, s.junk(in))
			s.copy(at, slot, s.source(reg))
		} else {
			s.copy(at, s.footprint(reg), s.junk(in))
			s.copy(at, s.extent(reg), slot)
		}
	} else if isMove(in) {
		s.runMove(at, in)
	} else if plain := s.asConstant(in); plain != nil {
		s.runConstant(at, in, plain)
	}
}

// source returns what the use o reads. In after, the undef flag changes no bits.
func (s *side) source(o *mir.Operand) extent {
	if o.Has(mir.Undef) && !s.isAfter {
		return nil
	}
	return s.extent(o)
}

func (s *side) runMove(at moment, in *mir.Instr) {
	t, ops := s.f.Target, in.Operands
	dst := &ops[0]
	if s.isAfter && dst.Reg.IsPhysical() {
		emitsNothing := in.Is(targets.Kill) || in.Is(targets.ImplicitDef) || in.Is(targets.Copy) && dst.Reg == ops[1].Reg
		if emitsNothing {
			return
		}
	}
	partOf := func(o *mir.Operand, index int64) *mir.Operand {
		part := *o
		part.Set(mir.Undef, o.IsUse() && o.Has(mir.Undef))
		if index > 0 && index < int64(t.NumSubIndices()) {
			if part.Sub = targets.SubIndex(index); o.Sub != 0 {
				part.Sub = t.Compose(o.Sub, part.Sub)
			}
		}
		return &part
	}
	junk := s.junk(in)
	s.copy(at, s.footprint(dst), junk)
	switch in.Op.Pseudo {
	case targets.Copy, targets.Kill:
		s.copy(at, s.extent(dst), s.source(&ops[1]))
	case targets.ExtractSubreg:
		s.copy(at, s.extent(dst), s.source(partOf(&ops[1], ops[2].Imm)))
	case targets.InsertSubreg:
		s.copy(at, s.extent(dst), s.source(&ops[1]))
		s.copy(at, s.footprint(partOf(dst, ops[3].Imm)), junk)
		fallthrough
	case targets.SubregToReg:
		s.copy(at, s.extent(partOf(dst, ops[3].Imm)), s.source(&ops[2]))
	case targets.RegSequence:
		for i := 1; i+1 < in.NumExplicit(); i += 2 {
			s.copy(at, s.extent(partOf(dst, ops[i+1].Imm)), s.source(&ops[i]))
		}
	}
}

// asConstant returns in, unfolded if it stores to a spill slot, provided that it
// computes the same wherever it stands. Otherwise it returns nil.
func (s *side) asConstant(in *mir.Instr) *mir.Instr {
	if spillOperand(in) >= 0 {
		form, ok := s.f.Target.RegisterForm(in.Op)
		if !ok || form.Load || form.Operand != 0 {
			return nil
		} else if in = s.unfold(in, form); in == nil {
			return nil
		}
	}
	op := in.Op
	if !op.Has(targets.Rematerializable|targets.MoveImm) || op.Pseudo != targets.NotPseudo || op.NumDefs != 1 ||
		op.Has(targets.MayStore|targets.SideEffects|targets.Call|targets.Terminator) {
		return nil
	}
	if op.Has(targets.MayLoad) && (len(in.Mem) == 0 || slices.ContainsFunc(in.Mem, mayChange)) {
		return nil
	}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.IsUse() && o.Reg != mir.NoReg && !s.neverChanges(o.Reg) {
			return nil
		}
	}
	return in
}

func mayChange(m mir.MemOperand) bool {
	if m.Flags&mir.Volatile != 0 {
		return true
	}
	switch base := m.Base.(type) {
	case mir.Region:
		return base == mir.StackRegion
	case *mir.StackObject:
		return !base.Immutable
	}
	return m.Flags&mir.Invariant == 0 || m.Flags&mir.Dereferenceable == 0
}

// neverChanges reports whether r is reserved and before does not write it.
func (s *side) neverChanges(r mir.Reg) bool {
	return s.isReserved(r) && !slices.ContainsFunc(s.f.Target.Units(r), func(u targets.Unit) bool { return s.written[u] })
}

func (s *side) runConstant(at moment, in, plain *mir.Instr) {
	key := plain.Op.Name
	for i := 1; i < plain.NumExplicit(); i++ {
		key += "," + s.spell(&plain.Operands[i])
	}
	for i := range plain.Operands {
		o, which := &plain.Operands[i], ""
		if i > 0 && (!o.IsDef() || !slices.Contains(plain.Op.ImplicitDefs, o.Reg)) {
			continue
		} else if i > 0 {
			which = fmt.Sprint(" in ", o.Reg)
		}
		junk := s.junk(in)
		s.copy(at, s.footprint(o), junk)
		s.copy(at, s.extent(o), wholeCell(s.constant(key+which, in), anyWidth))
	}
}
