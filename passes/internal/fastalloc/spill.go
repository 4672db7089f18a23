package fastalloc

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (a *allocator) slot(r mir.Reg) *mir.StackObject {
	v := a.value(r)
	if v.slot == nil {
		v.slot = a.regs.NewSpillSlot(a.f.VReg(r).Class)
	}
	return v.slot
}

// insert puts in before next in b, unless err says that it could not be made.
func (a *allocator) insert(b *mir.Block, next, in *mir.Instr, err error) {
	if err == nil && next != b.First() && next != nil && next.Prev().Has(targets.Terminator) || err == nil && next == nil && b.FirstTerminator() != nil {
		err = a.f.Unsupportedf(a.in.Pos, "regallocfast does not handle a spill or reload after a terminator")
	}
	if err != nil {
		a.fail(err)
		return
	}
	in.Pos = a.in.Pos
	b.InsertBefore(next, in)
}

func (a *allocator) reload(next *mir.Instr, r mir.Reg) {
	load, err := a.moves.Reload(a.f, a.value(r).reg, a.f.VReg(r).Class, a.slot(r))
	a.insert(a.block, next, load, err)
}

func (a *allocator) spill(b *mir.Block, next *mir.Instr, r mir.Reg) {
	source := mir.Use(a.value(r).reg)
	source.Set(mir.Killed, !a.value(r).isUsed)
	store, err := a.moves.Spill(a.f, source, a.f.VReg(r).Class, a.slot(r))
	a.insert(b, next, store, err)
}

// spillAfter stores r, which def defines, on every path out of def.
func (a *allocator) spillAfter(def *mir.Instr, r mir.Reg) {
	next := def.Next()
	a.spill(a.block, next, r)
	a.showInSlot(next, r)
	if !def.Is(targets.InlineAsmBr) {
		return
	}
	for i := range def.Operands {
		if b := def.Operands[i].Block(); b != nil {
			a.spill(b, b.First(), r)
			b.LiveIns = append(b.LiveIns, mir.LiveIn{Reg: a.value(r).reg, Lanes: mir.AllLanes})
		}
	}
}

// isSpillOfAsmOutput recognizes what spillAfter puts in a block that inline assembly
// jumps to. Nothing may come before it.
func (a *allocator) isSpillOfAsmOutput(in *mir.Instr) bool {
	if !a.block.IsInlineAsmBrTarget {
		return false
	}
	access, ok := a.moves.SlotAccess(in)
	return ok && access.IsStore && access.Slot.Kind == mir.SpillSlot &&
		slices.ContainsFunc(a.block.LiveIns, func(l mir.LiveIn) bool { return l.Reg == in.Operands[access.Operand].Reg })
}
