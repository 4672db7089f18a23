// This file pairs the blocks of the two functions. They keep their order, but after may
// have more, each of which lies on an edge of before.

package alloccheck

import (
	"maps"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A blockMap gives the block of before for each of after, by ID. It is nil for an added one.
type blockMap []*mir.Block

// target returns the block of before that a jump to b comes to.
func (m blockMap) target(b *mir.Block) *mir.Block {
	for n := 0; b != nil && n < len(m); n++ {
		if m[b.ID()] != nil {
			return m[b.ID()]
		}
		b = b.Succs()[0].To
	}
	return nil
}

// source returns the block of before that control has last been in at the end of b.
func (m blockMap) source(b *mir.Block) *mir.Block {
	for n := 0; m[b.ID()] == nil && n < len(m); n++ {
		b = b.Preds()[0]
	}
	return m[b.ID()]
}

// jumpTarget returns where in goes, if it is a plain unconditional jump.
func jumpTarget(in *mir.Instr) *mir.Block {
	if in != nil && in.Op.Has(targets.Branch) && in.Op.Has(targets.Barrier) && len(in.Operands) == 1 {
		return in.Operands[0].Block()
	}
	return nil
}

// exit returns where b goes if it takes no conditional branch, or nil.
func exit(b *mir.Block) *mir.Block {
	for in := range b.Instrs() {
		if to := jumpTarget(in); to != nil {
			return to
		}
	}
	if next := b.Next(); next != nil && b.FallsThrough() && b.HasSucc(next) {
		return next
	}
	return nil
}

// isThin reports whether b could have been added on an edge.
func (s *side) isThin(b *mir.Block) bool {
	if len(b.Preds()) != 1 || len(b.Succs()) != 1 || b == s.f.Entry() || b.IsLandingPad {
		return false
	}
	for in := range b.Instrs() {
		if !s.isFree(in) {
			return false
		}
	}
	return true
}

// A position tells a block by the blocks that are not thin, which both functions have:
// it is the rank of the nearest of them in each direction, or twice its own.
type position struct {
	from, to int
	thin     bool
	branch   int // of a thin one, since several ways may join the same two blocks
}

// branchTo returns which conditional branch of b goes to succ, from 1, or else 0.
func branchTo(b, succ *mir.Block) int {
	for in, n := b.FirstTerminator(), 1; in != nil; in, n = in.Next(), n+1 {
		if jumpTarget(in) == nil && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Block() == succ }) {
			return n
		}
	}
	return 0
}

func (s *side) positions() map[*mir.Block]position {
	all, rank := map[*mir.Block]position{}, map[*mir.Block]int{}
	for b := range s.f.Blocks() {
		if !s.isThin(b) {
			n := len(rank) + 1
			rank[b], all[b] = n, position{from: n, to: n}
		}
	}
	for b, n := range rank {
		for _, edge := range b.Succs() {
			var chain []*mir.Block
			end := edge.To
			for ; rank[end] == 0; end = end.Succs()[0].To {
				chain = append(chain, end)
			}
			for _, thin := range chain {
				all[thin] = position{n, rank[end], true, branchTo(b, edge.To)}
			}
		}
	}
	return all
}

// pairBlocks fills c.blocks, and reports whether the two graphs are the same.
func (c *checker) pairBlocks() bool {
	before, after := slices.Collect(c.before.f.Blocks()), slices.Collect(c.after.f.Blocks())
	var old, now map[*mir.Block]position
	added := len(after) - len(before)
	if added < 0 {
		c.errorf(mir.NoPos, "the function had %d blocks before allocation, and has only %d now", len(before), len(after))
		return false
	} else if added > 0 {
		old, now = c.before.positions(), c.after.positions()
	}
	c.blocks = make(blockMap, c.after.f.NumBlockIDs())
	for _, b := range after {
		if added > 0 && now[b].thin && (len(before) == 0 || old[before[0]] != now[b]) {
			added--
		} else if len(before) > 0 {
			c.blocks[b.ID()], before = before[0], before[1:]
		} else {
			c.errorf(b.Pos, "the function has more blocks than before allocation, and they do more than split edges")
			return false
		}
	}
	for _, b := range after {
		if !c.sameEdges(b) {
			c.errorf(b.Pos, "%s does not lead where it did before allocation", b)
			return false
		}
	}
	return true
}

func (c *checker) sameEdges(b *mir.Block) bool {
	old, out := c.blocks[b.ID()], exit(b)
	if old == nil {
		last := b.Preds()[0].Last()
		inTable := func(table *mir.JumpTable) bool { return slices.Contains(table.Blocks, b) }
		bypassed := last != nil && last.Op.Has(targets.IndirectBranch) && !slices.ContainsFunc(c.after.f.JumpTables.Tables, inTable)
		return out == b.Succs()[0].To && !bypassed
	}
	want, have := map[*mir.Block]bool{}, map[*mir.Block]bool{}
	for _, edge := range old.Succs() {
		want[edge.To] = true
	}
	listed := map[*mir.Block]bool{}
	for _, edge := range b.Succs() {
		listed[edge.To], have[c.blocks.target(edge.To)] = true, true
	}
	// A branch that still goes around an added block would skip its moves.
	for in := b.FirstTerminator(); in != nil; in = in.Next() {
		for i := range in.Operands {
			if to := in.Operands[i].Block(); to != nil && !listed[to] && want[c.blocks.target(to)] { // CATCHRET also names a block that it does not go to
				return false
			}
		}
	}
	return maps.Equal(want, have) && c.blocks.target(out) == exit(old)
}
