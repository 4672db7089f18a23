// This file handles the instructions that an allocator may add, move and delete. They
// are not matched between the functions: each acts on the cells of its own side.

package alloccheck

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// isFree reports whether in needs no counterpart in the other function.
func (s *side) isFree(in *mir.Instr) bool {
	if in.IsDebug() || in.IsPHI() || in.Is(targets.Bundle) || in.Is(targets.Kill) && !isMove(in) || jumpTarget(in) != nil {
		return true
	}
	if len(in.Operands) > 0 && in.Operands[0].IsDef() && s.isReserved(in.Operands[0].Reg) {
		return in.Is(targets.Copy) && isMove(in) && in.Operands[1].Reg == in.Operands[0].Reg // such a register is read by more than operands
	}
	if s.spillParts(in) != nil || isMove(in) || s.asConstant(in) != nil {
		return true
	}
	_, ok := s.asTransfer(in)
	return ok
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

// spillParts returns what in moves if it is a spill or a reload, or else nil.
func (s *side) spillParts(in *mir.Instr) []backend.SlotPart {
	if s.hooks.Moves == nil || spillOperand(in) < 0 {
		return nil
	}
	if s.hooks.SlotParts != nil {
		if parts := s.hooks.SlotParts.SlotPartsOf(in); parts != nil {
			return parts
		}
	}
	if access, ok := s.hooks.Moves.SlotAccess(in); ok {
		return []backend.SlotPart{{SlotAccess: access}}
	}
	return nil
}

// spillOperand returns the index of the operand that names a spill slot, or -1.
func spillOperand(in *mir.Instr) int { return slices.IndexFunc(in.Operands, isSpillSlot) }

func isSpillSlot(o mir.Operand) bool {
	return o.StackObject() != nil && o.StackObject().Kind == mir.SpillSlot
}

// runFree records the effect of an instruction that isFree.
func (s *side) runFree(at moment, in *mir.Instr) {
	// An implicit def of another virtual register ends its value, and gives it none.
	for i := max(1, in.NumExplicit()); i < len(in.Operands); i++ {
		if o := &in.Operands[i]; o.IsDef() && o.Reg.IsVirtual() && o.Reg != in.Operands[0].Reg && !s.isAfter && !in.Is(targets.Bundle) {
			s.overwrite(at, o, s.junk(in), false)
		}
	}
	if parts := s.spillParts(in); parts != nil {
		for _, part := range parts {
			s.runSpill(at, in, part)
		}
	} else if isMove(in) {
		s.runMove(at, in)
	} else if plain := s.asConstant(in); plain != nil {
		s.runConstant(at, in, plain)
	} else if t, ok := s.asTransfer(in); ok {
		to := s.extent(t.to)
		if slot := t.to.StackObject(); slot != nil {
			to = s.slot(slot, t.bytes)
			s.copy(at, to, s.junk(in))
		} else {
			s.overwrite(at, t.to, s.junk(in), true)
		}
		s.copy(at, to, s.source(t.from).low(8*int32(t.bytes)))
	}
}

func (s *side) runSpill(at moment, in *mir.Instr, part backend.SlotPart) {
	offset := int(min(max(part.Offset, 0), anyWidth/8))
	reg, slot := &in.Operands[part.Operand], s.slot(part.Slot, offset+part.Bytes).from(8*int32(offset))
	if part.IsStore {
		s.copy(at, slot, s.junk(in))
		s.copy(at, slot, s.source(reg))
	} else {
		s.overwrite(at, reg, s.junk(in), true)
		s.copy(at, s.extent(reg), slot)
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
	isIndex := func(index int64) bool { return index > 0 && index < int64(t.NumSubIndices()) }
	if s.isAfter && dst.Reg.IsPhysical() {
		emitsNothing := in.Is(targets.Kill) || in.Is(targets.ImplicitDef) || in.Is(targets.Copy) && (dst.Reg == ops[1].Reg || ops[1].Has(mir.Undef)) ||
			in.Is(targets.SubregToReg) && isIndex(ops[3].Imm) && t.SubReg(dst.Reg, targets.SubIndex(ops[3].Imm)) == ops[2].Reg
		if emitsNothing {
			return
		}
	}
	partOf := func(o *mir.Operand, index int64) *mir.Operand {
		part := *o
		part.Set(mir.Undef, o.IsUse() && o.Has(mir.Undef))
		if isIndex(index) {
			if part.Sub = targets.SubIndex(index); o.Sub != 0 {
				part.Sub = t.Compose(o.Sub, part.Sub)
			}
		}
		return &part
	}
	junk := s.junk(in)
	s.overwrite(at, dst, junk, s.isAfter && in.Is(targets.Copy))
	switch in.Op.Pseudo {
	case targets.Copy, targets.Kill:
		s.copy(at, s.extent(dst), s.source(&ops[1]))
	case targets.ExtractSubreg:
		s.copy(at, s.extent(dst), s.source(partOf(&ops[1], ops[2].Imm)))
	case targets.InsertSubreg:
		s.copy(at, s.extent(dst), s.source(&ops[1]))
		s.copy(at, s.footprint(partOf(dst, ops[3].Imm)), junk)
		s.copy(at, s.extent(partOf(dst, ops[3].Imm)), s.source(&ops[2]))
	case targets.SubregToReg: // in before, it relies on what the def of its source has cleared
		def := s.onlyDef(ops[2].Reg)
		s.overwrite(at, partOf(dst, ops[3].Imm), junk, s.isAfter || def != nil && isComputed(def) && ops[2].Sub == 0 && !ops[2].Has(mir.Undef))
		s.copy(at, s.extent(partOf(dst, ops[3].Imm)), s.source(&ops[2]))
	case targets.RegSequence:
		for i := 1; i+1 < in.NumExplicit(); i += 2 {
			s.copy(at, s.extent(partOf(dst, ops[i+1].Imm)), s.source(&ops[i]))
		}
	}
}
