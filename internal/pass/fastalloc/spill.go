package fastalloc

import (
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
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

// checkLandingPads refuses a result of a call, such as a STATEPOINT's, that its landing pad
// needs. The spill after the call would not run on the way there.
func checkLandingPads(f *mir.Function) error {
	liveOuts := sync.OnceValue(func() [][]mir.Reg { return liveness.VirtualLiveOuts(f) })
	needs := func(pad *mir.Block, r mir.Reg) bool {
		for in := range pad.Instrs() {
			if !in.IsDebug() && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.Reads() }) {
				return true
			} else if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsDef() }) {
				return false
			}
		}
		return slices.Contains(liveOuts()[pad.ID()], r)
	}
	for b := range f.Blocks() {
		for _, e := range b.Succs() {
			if !e.To.IsLandingPad {
				continue
			}
			call := b.Last()
			for call != nil && !call.Has(targets.Call) {
				call = call.Prev()
			}
			for i := 0; call != nil && i < len(call.Operands); i++ {
				if o := &call.Operands[i]; o.IsDef() && o.Reg.IsVirtual() && needs(e.To, o.Reg) {
					return f.Unsupportedf(call.Pos, "regallocfast does not handle %s, which a call defines for its landing pad", f.RegName(o.Reg))
				}
			}
		}
	}
	return nil
}
