// This file handles the instructions that compute the same wherever they stand. Equal
// ones give one value, so an allocator may repeat, move and delete them.

package alloccheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// asConstant returns in, unfolded if it stores to a spill slot, provided that it
// computes the same wherever it stands. Otherwise it returns nil.
func (s *side) asConstant(in *mir.Instr) *mir.Instr {
	if in = s.withoutSlots(in); in == nil || len(in.Operands) == 0 || slices.ContainsFunc(in.Operands[1:], isSpillSlot) {
		return nil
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
			original := s.copied(in, i)
			if s.couldSeeThrough = s.couldSeeThrough || original != mir.NoReg; original == mir.NoReg || !s.seeThrough {
				return nil
			}
			in = &mir.Instr{Op: op, Operands: slices.Clone(in.Operands)}
			in.Operands[i].Reg = original
		}
	}
	return in
}

// copied returns the unchanging register that operand i is a copy of, if in could read that instead.
func (s *side) copied(in *mir.Instr, i int) mir.Reg {
	o, class := &in.Operands[i], s.f.Target.OperandClass(in.Op, i)
	def := s.onlyDef(o.Reg)
	if _, tied := o.TiedDef(); tied || o.Sub != 0 || class == nil || def == nil || !def.Is(targets.Copy) || !isMove(def) {
		return mir.NoReg
	} else if from := def.Operands[1].Reg; s.neverChanges(from) && class.Contains(from) {
		return from
	}
	return mir.NoReg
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

// spellConstant returns a text that the instructions which compute one constant share.
func (s *side) spellConstant(plain *mir.Instr) string {
	key := plain.Op.Name
	for i := 1; i < plain.NumExplicit(); i++ {
		key += "," + s.spell(&plain.Operands[i])
	}
	return key
}

func (s *side) runConstant(at moment, in, plain *mir.Instr) {
	quiet := plain
	if s.hooks.Rewrites != nil {
		quiet = cmp.Or(s.hooks.Rewrites.KeepingFlags(plain), plain)
	}
	for i := range plain.Operands {
		o, key := &plain.Operands[i], s.spellConstant(quiet)
		if i > 0 && (!o.IsDef() || !slices.Contains(plain.Op.ImplicitDefs, o.Reg)) {
			continue
		} else if i > 0 {
			key = fmt.Sprint(s.spellConstant(plain), " in ", o.Reg)
		}
		s.overwrite(at, o, s.junk(in), true)
		s.copy(at, s.extent(o), wholeCell(s.constant(key, in), anyWidth))
	}
}
