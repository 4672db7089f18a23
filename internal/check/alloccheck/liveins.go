package alloccheck

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mir"
)

// checkLiveIns holds the blocks to listing just those stacked registers that are live.
// To list any other register in vain is harmless.
func (c *checker) checkLiveIns() {
	f := c.after.f
	if c.hooks.RegisterStack == nil || !f.Properties.Has(mir.TracksLiveness) {
		return
	}
	stacked := c.hooks.RegisterStack.StackedRegisters()
	live := liveOnEntry(f, stacked)
	for b := range f.Blocks() {
		for _, r := range stacked {
			at, isLive := listing(b, r), slices.Contains(live[b.ID()], r)
			switch old := c.blocks[b.ID()]; {
			case at == nil && isLive:
				c.errorf(b.Pos, "%s is live on entry to %s, which must list it: the register stack is built from the live-ins", f.RegName(r), b)
			case at != nil && !isLive && (old == nil || listing(old, r) == nil):
				c.errorf(at.Pos, "%s is dead on entry to %s, which must not list it: the register stack is built from the live-ins", f.RegName(r), b)
			}
		}
	}
}

// listing returns the entry for r among the live-ins of b, or nil.
func listing(b *mir.Block, r mir.Reg) *mir.LiveIn {
	if i := slices.IndexFunc(b.LiveIns, func(l mir.LiveIn) bool { return l.Reg == r }); i >= 0 {
		return &b.LiveIns[i]
	}
	return nil
}

// liveOnEntry returns which of regs are live into each block, by ID, whatever it lists.
func liveOnEntry(f *mir.Function, regs []mir.Reg) [][]mir.Reg {
	live, units := make([][]mir.Reg, f.NumBlockIDs()), liveness.NewUnits(f.Target)
	for pending := slices.Collect(f.Blocks()); len(pending) > 0; {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		units.Clear()
		for _, edge := range b.Succs() {
			for _, r := range live[edge.To.ID()] {
				units.Add(r)
			}
		}
		for in := range b.Backward() {
			units.StepBack(in)
		}
		now := slices.DeleteFunc(slices.Clone(regs), func(r mir.Reg) bool { return !units.IsLive(r) })
		if len(now) > len(live[b.ID()]) {
			live[b.ID()], pending = now, append(pending, b.Preds()...)
		}
	}
	return live
}
