// This file handles the instructions that compute the same wherever they stand. Equal
// ones give one value, so an allocator may repeat, move and delete them.

package alloccheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/backend"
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
	if !op.Has(targets.Rematerializable|targets.MoveImm) || op.Pseudo != targets.NotPseudo || op.NumDefs != 1 || !effects.Repeatable(in) {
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
	s.copy(at, s.extent(&plain.Operands[0]), s.foldable(in, plain))
}

// foldable returns the value of a constant as a user that folded it would read it, or nil.
func (s *side) foldable(in, plain *mir.Instr) extent {
	if class := s.f.Target.OperandClass(plain.Op, 0); s.hooks.Folds != nil && class != nil {
		if b, ok := s.hooks.Folds.Fill(plain); ok {
			return wholeCell(s.fill(b, in), int32(s.f.Target.ClassBits(class)))
		}
	}
	if s.forms != nil {
		if access, ok := s.forms.PlainAccess(plain); ok {
			return wholeCell(s.contents(plain.Operands[access.Address:][:len(s.forms.Addressing().Plain)], access.Bytes, in), 8*int32(access.Bytes))
		}
	}
	return nil
}

func (s *side) fill(b byte, maker *mir.Instr) cellID { return s.constant(fmt.Sprint("all ", b), maker) }

// contents returns the cell of some bytes of memory that never change.
func (s *side) contents(address []mir.Operand, bytes int, maker *mir.Instr) cellID {
	if pooled := s.pooled(address); pooled != nil {
		if b, size := fillOf(pooled.Value); size >= bytes {
			return s.fill(b, maker)
		}
	}
	key := "at"
	for i := range address {
		key += "," + s.spell(&address[i])
	}
	return s.constant(key, maker)
}

// pooled returns the entry of the constant pool that starts at address, or nil.
func (s *side) pooled(address []mir.Operand) *mir.Constant {
	offset := &address[s.forms.Addressing().Offset]
	if entry, ok := offset.Value.(*mir.Constant); ok && offset.Imm == 0 {
		return entry
	}
	return nil
}

// fillOf returns the byte that a constant of the pool repeats, and how often. It knows
// those that llc makes when it folds, and gives 0 times for others.
func fillOf(constant string) (b byte, bytes int) {
	var lanes int
	var value string
	if n, _ := fmt.Sscanf(constant, "<%d x i32> %s", &lanes, &value); n == 2 && value == "zeroinitializer" {
		return 0, 4 * lanes
	} else if n == 2 && strings.HasSuffix(constant, "> splat (i32 -1)") {
		return 0xff, 4 * lanes
	}
	switch constant {
	case "half 0xH0000":
		return 0, 2
	case "float 0.000000e+00":
		return 0, 4
	case "double 0.000000e+00":
		return 0, 8
	case "fp128 0xL" + strings.Repeat("0", 32):
		return 0, 16
	}
	return 0, 0
}

// foldedConstant returns an object that stands for what in reads at p, or the zero operand.
// Only an invariant load of before gives the same value, so in need not say that it is one.
func (s *side) foldedConstant(in *mir.Instr, p backend.Place) mir.Operand {
	address, bytes, align := in.Operands[p.Start:][:p.Len], p.Bytes, uint64(1)
	if len(in.Mem) == 1 {
		if align = in.Mem[0].Align(); p.Narrower && in.Mem[0].Type.IsValid() {
			bytes = min(bytes, in.Mem[0].Type.Bytes())
		}
	}
	if pooled := s.pooled(address); pooled != nil {
		align = cmp.Or(pooled.Align, align)
	}
	if align < p.Align || slices.ContainsFunc(address, func(o mir.Operand) bool { return o.Reg != mir.NoReg && !s.neverChanges(o.Reg) }) {
		return mir.Operand{}
	}
	object := &mir.StackObject{Size: uint64(bytes)}
	s.slots[object] = s.contents(address, bytes, in)
	folded := mir.Ref(object)
	folded.Pos = address[0].Pos
	return folded
}
