package regalloc

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// listLiveIns lists the registers that values enter each block in, if the finished code
// reads them. A value may leave its register unread, for its slot is up to date. To list
// that one would be no mere waste: llc builds the x87 stack from these lists.
func (a *allocator) listLiveIns() {
	unread := make([][]mir.Reg, len(a.blocks)) // so far, by block ID
	for i := range a.values {
		for _, p := range a.values[i].places {
			if b := a.blockAt(p.start); p.start == b.start {
				unread[b.ID()] = append(unread[b.ID()], p.register)
			}
		}
	}
	live := liveness.NewUnits(a.target)
	work, queued := slices.Collect(a.f.Blocks()), slices.Repeat([]bool{true}, len(a.blocks))
	for len(work) > 0 {
		b := work[len(work)-1]
		if work, queued[b.ID()] = work[:len(work)-1], false; len(unread[b.ID()]) == 0 {
			continue
		}
		live.Clear()
		for _, e := range b.Succs() {
			live.AddLiveIns(e.To)
		}
		for in := range b.Backward() {
			live.StepBack(in)
		}
		if !slices.ContainsFunc(unread[b.ID()], live.IsLive) {
			continue
		}
		for _, r := range unread[b.ID()] {
			if live.IsLive(r) {
				backend.AddLiveIn(b, r)
			}
		}
		unread[b.ID()] = slices.DeleteFunc(unread[b.ID()], live.IsLive)
		for _, pred := range b.Preds() {
			if !queued[pred.ID()] {
				work, queued[pred.ID()] = append(work, pred), true
			}
		}
	}
	for b := range a.f.Blocks() {
		slices.SortStableFunc(b.LiveIns, func(x, y mir.LiveIn) int { return cmp.Compare(x.Reg, y.Reg) })
	}
}
