package fastalloc

// A debug value never affects allocation. It names the register or the slot that
// its value happens to be in, or else nothing.

import (
	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/debugvalue"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func isDebugValue(in *mir.Instr) bool { return debugvalue.Locations(in) != nil }

func (a *allocator) debugValue(in *mir.Instr) {
	locations := debugvalue.Locations(in)
	for i := range locations {
		r := locations[i].Reg
		if !r.IsVirtual() {
			continue
		}
		v := a.value(r)
		switch {
		case v.slot != nil:
			debugvalue.MoveToSlot(in, r, v.slot)
			continue
		case v.reg != mir.NoReg:
			debugvalue.MoveToReg(in, r, v.reg)
		default:
			v.waiting, a.debugged = append(v.waiting, in), append(a.debugged, r)
		}
		if len(locations) == 1 && !in.Is(targets.DbgValueList) {
			v.shownBy = append(v.shownBy, in)
		}
	}
}

// resolveDebugValues serves those that wait for r, if its new register lasts until them.
func (a *allocator) resolveDebugValues(r mir.Reg) {
	const reach = 20
	v := a.value(r)
	for _, debug := range v.waiting {
		reg, steps := v.reg, 0
		for in := a.in.Next(); in != debug && reg != mir.NoReg; in = in.Next() {
			if steps++; steps == reach || effects.Clobbers(a.target, in, reg) {
				reg = mir.NoReg
			}
		}
		debugvalue.MoveToReg(debug, r, reg)
	}
	v.waiting = nil
}

// abandonDebugValues empties those that still wait at the top of the block.
func (a *allocator) abandonDebugValues() {
	for _, r := range a.debugged {
		for _, debug := range a.value(r).waiting {
			debugvalue.Forget(debug)
		}
		a.value(r).waiting = nil
	}
	a.debugged = a.debugged[:0]
}

// showInSlot says, before next, that the variables of r are now in its slot.
func (a *allocator) showInSlot(next *mir.Instr, r mir.Reg) {
	v := a.value(r)
	for _, debug := range v.shownBy {
		spilled := debug.Clone()
		spilled.Operands[0] = mir.Use(r)
		debugvalue.MoveToSlot(spilled, r, v.slot)
		a.block.InsertBefore(next, spilled)
		if v.liveOut {
			a.block.InsertBefore(a.block.FirstTerminator(), spilled.Clone())
		}
		if location := &debug.Operands[0]; location.IsReg() && location.Reg == mir.NoReg {
			debugvalue.MoveToSlot(debug, mir.NoReg, v.slot)
		}
	}
	v.shownBy = nil
}
