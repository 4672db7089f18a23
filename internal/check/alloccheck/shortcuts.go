// This file lets a claim pass at once over blocks that write neither of its cells, so that
// a long live range costs no more than a short one.
//
// The blocks are ranked so that a loop's are together, and only an edge back to a header
// leads to a lower rank. Every path from a block's dominator to it then stays between the
// two in rank, or inside a loop whose header is between them:
//
//	1  %0 = ...
//	2  ...            <--+    No write to %0 ranks from 2 to 5. So a claim on it at the
//	3  ...         <-+   |    start of 5 is one at the start of 2, its dominator.
//	4  JCC 3       --+   |
//	5  use %0; JCC 2   --+

package alloccheck

import (
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/mir"
)

// A rank orders the nodes. A block's is even, and that of the edges into it is one less.
// Blocks that the entry does not reach have 0.
type rank int32

// A shortcut leads from the start of a block to the start of one that dominates it.
type shortcut struct {
	to    *node
	reach rank // the highest on any path between them
}

// A rung is the place of a block in the dominator tree.
type rung struct {
	rank      rank
	depth     int32
	near, far shortcut // to the parent, and as in a skew-binary list, so that a climb takes log n of them
}

type shortcuts struct {
	*storage
	rankAt  []rank            // by moment
	tangled []rank            // of the edges that break the order, which no shortcut passes
	written map[cellID][]rank // where each cell is, in order; filled on first use
}

// newShortcuts sets the rung of each block's node. The stretches are by block ID.
func (c *checker) newShortcuts(stretches []stretch) shortcuts {
	f := c.after.f
	order := cfg.NewOrder(f)
	dominators := cfg.NewDominators(order)
	spans := rankBlocks(f, order, cfg.NewLoops(dominators))
	s := shortcuts{storage: &c.storage, rankAt: make([]rank, c.now), written: map[cellID][]rank{}}
	for _, b := range order.ReversePostorder() {
		n, own := stretches[b.ID()].node, spans[b.ID()]
		n.rank = own.first
		if parent := dominators.Immediate(b); parent != nil {
			n.hangFrom(stretches[parent.ID()].node, own.reach)
		}
		s.setRank(n, n.rank)
		for i, pred := range b.Preds() {
			if edge := n.preds[i].node; edge != stretches[pred.ID()].node {
				s.setRank(edge, n.rank-1)
			}
			if !order.Reachable(pred) || spans[pred.ID()].first >= n.rank && !dominators.Dominates(b, pred) {
				s.tangled = append(s.tangled, n.rank-1)
			}
		}
	}
	slices.Sort(s.tangled)
	return s
}

func (s *shortcuts) setRank(n *node, r rank) {
	for at := n.start; at < n.end; at++ {
		s.rankAt[at] = r
	}
}

// A span is the rank of a block, and the last of the loop that it heads or else that of its edges.
type span struct{ first, reach rank }

// rankBlocks returns the spans by block ID. They follow reverse postorder within each loop.
func rankBlocks(f *mir.Function, order *cfg.Order, loops *cfg.Loops) []span {
	size := map[*cfg.Loop]rank{}
	for _, b := range order.ReversePostorder() {
		size[loops.Innermost(b)] += 2
	}
	for _, loop := range slices.Backward(loops.All()) {
		size[loop.Parent] += size[loop]
	}
	spans, last := make([]span, f.NumBlockIDs()), map[*cfg.Loop]rank{}
	for _, b := range order.ReversePostorder() {
		loop := loops.Innermost(b)
		reach := last[loop] + 1
		if loop != nil && loop.Header == b {
			last[loop] = last[loop.Parent]
			last[loop.Parent] += size[loop]
			reach = last[loop.Parent]
		}
		last[loop] += 2
		spans[b.ID()] = span{last[loop], reach}
	}
	return spans
}

func (r *rung) hangFrom(parent *node, reach rank) {
	r.depth, r.near = parent.depth+1, shortcut{parent, reach}
	r.far = r.near
	if up := parent.far.to; up != nil && up.far.to != nil && parent.depth-up.depth == up.depth-up.far.to.depth {
		r.far = shortcut{up.far.to, max(reach, parent.far.reach, up.far.reach)}
	}
}

// climb returns the highest dominator from whose start to that of n neither cell is
// written, or n itself.
func (s *shortcuts) climb(n *node, a, b cellID) *node {
	if n.near.to == nil {
		return n
	}
	below, above := rank(0), rank(math.MaxInt32)
	for _, obstacles := range [][]rank{s.ranksOf(a), s.ranksOf(b), s.tangled} {
		i, _ := slices.BinarySearch(obstacles, n.rank)
		if i > 0 {
			below = max(below, obstacles[i-1])
		}
		if i < len(obstacles) {
			above = min(above, obstacles[i])
		}
	}
	isClear := func(way shortcut) bool { return way.to != nil && below < way.to.rank && way.reach < above }
	for isClear(n.near) {
		if isClear(n.far) {
			n = n.far.to
		} else {
			n = n.near.to
		}
	}
	return n
}

// ranksOf returns where c is written.
func (s *shortcuts) ranksOf(c cellID) []rank {
	ranks, ok := s.written[c]
	if !ok {
		for _, w := range s.cells[c].writes {
			ranks = append(ranks, s.rankAt[w.at])
		}
		slices.Sort(ranks)
		ranks = slices.Compact(ranks)
		s.written[c] = ranks
	}
	return ranks
}
