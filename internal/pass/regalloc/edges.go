package regalloc

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// minFrequency keeps code that seems never to run from counting for nothing.
const minFrequency = 1e-5

// splitEdges estimates the frequencies, and gives a block of its own to each unlikely edge
// that a PHI's copy would otherwise be run for on other paths too.
func (a *allocator) splitEdges() {
	order := cfg.NewOrder(a.f)
	dominators := cfg.NewDominators(order)
	a.frequency = cfg.Frequencies(a.f, order, cfg.NewLoops(dominators))
	for _, from := range order.ReversePostorder() {
		if len(from.Succs()) != 2 || !a.canRedirect(from) {
			continue
		}
		for _, e := range slices.Clone(from.Succs()) {
			share := cfg.Probability(from, e)
			if first := e.To.First(); first != nil && first.IsPHI() && len(e.To.Preds()) > 1 && share < 0.5 && !dominators.Dominates(e.To, from) {
				a.edgeBlocks = append(a.edgeBlocks, a.splitEdge(from, e.To))
				a.frequency = append(a.frequency, a.frequency[from.ID()]*share)
				break
			}
		}
	}
	for i := range a.frequency {
		a.frequency[i] = min(max(a.frequency[i], minFrequency), 1/(minFrequency*minFrequency))
	}
}

// canRedirect reports whether b leaves only by direct branches and by falling through.
func (a *allocator) canRedirect(b *mir.Block) bool {
	for in := b.FirstTerminator(); in != nil; in = in.Next() {
		if !a.hooks.Rules.IsPlainBranch(in) {
			return false
		}
	}
	return a.hooks.Jumps != nil && a.hooks.Jumps.Jump(b) != nil && b.FirstTerminator() != nil && !slices.ContainsFunc(b.Succs(), isEnteredAbnormally) && b.CallFrameSize == 0
}

func (a *allocator) splitEdge(from, to *mir.Block) *mir.Block {
	var b *mir.Block
	if from.Next() == to && from.FallsThrough() {
		b = a.f.NewBlock(from)
	} else {
		b = a.f.NewBlock(a.placeFor(from))
		b.Append(a.hooks.Jumps.Jump(to))
	}
	b.LiveIns, b.CallFrameSize, b.Written = slices.Clone(to.LiveIns), to.CallFrameSize, from.Written
	from.Redirect(to, b)
	b.AddSucc(mir.Edge{To: to, Probability: mir.Certain})
	to.RenamePHIPred(from, b)
	return b
}

// placeFor returns a block near b that nothing falls out of, or else the last.
func (a *allocator) placeFor(b *mir.Block) *mir.Block {
	for range 16 {
		if b.Next() == nil || !b.FallsThrough() {
			return b
		}
		b = b.Next()
	}
	return a.f.LastBlock()
}

func (a *allocator) removeEmptyEdgeBlocks() {
	for _, b := range a.edgeBlocks {
		if first := b.First(); first == nil || first.Has(targets.Terminator) {
			b.Preds()[0].Redirect(b, b.Succs()[0].To)
			b.Erase()
		}
	}
}
