package xray

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// cut moves from and what follows it to a new block, which it returns with its
// live-ins. Unlike SplitBefore, it lets b keep branches and calls, and with them
// their edges.
func cut(b *mir.Block, from *mir.Instr) *mir.Block {
	rest := b.SplitBefore(from)
	before, after := edgeUsesOf(b), edgeUsesOf(rest)
	for _, edge := range slices.Clone(rest.Succs()) {
		if before.mayTake(edge.To) {
			b.AddSucc(edge)
			if !after.mayTake(edge.To) {
				rest.RemoveSucc(edge.To)
			}
		}
	}
	if len(b.Succs()) > 1 {
		b.NormalizeProbabilities()
		rest.NormalizeProbabilities()
	}
	if b.Function().Properties.Has(mir.TracksLiveness) {
		rest.LiveIns = liveness.LiveIns(rest)
	}
	return rest
}

// edgeUses records the ways in which control can leave a block.
type edgeUses struct {
	named            map[*mir.Block]bool // by an operand, or by falling through
	unwinds, unknown bool
}

func edgeUsesOf(b *mir.Block) edgeUses {
	uses := edgeUses{named: map[*mir.Block]bool{}}
	for _, succ := range b.InferSuccs() {
		uses.named[succ] = true
	}
	for in := range b.Instrs() {
		uses.unwinds = uses.unwinds || in.IsLabel() || in.Op.Has(targets.Call) && !in.Op.Has(targets.Return)
		uses.unknown = uses.unknown || in.Op.Has(targets.IndirectBranch)
	}
	return uses
}

func (u edgeUses) mayTake(to *mir.Block) bool {
	return u.named[to] || u.unknown || u.unwinds && to.IsLandingPad
}
