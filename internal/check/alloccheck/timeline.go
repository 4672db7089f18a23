// This file lays both functions out on one timeline, and links its nodes.

package alloccheck

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A stretch is a block of after on the timeline.
type stretch struct {
	*node
	lastCall, asmBranch moment // just after each, or 0
}

func (c *checker) newNode() *node {
	c.nodes++
	return &node{id: c.nodes, start: c.tick()}
}

func (c *checker) tick() moment {
	c.now++
	return c.now - 1
}

// layOut records every write and use. It reports false if the instructions differ.
func (c *checker) layOut() bool {
	stretches := make([]stretch, len(c.blocks))
	for b := range c.after.f.Blocks() {
		s := &stretches[b.ID()]
		s.node = c.newNode()
		s.isEntry = b == c.after.f.Entry()
		if !c.layOutBlock(b, s) {
			return false
		}
		s.end = c.now
	}
	for b := range c.after.f.Blocks() {
		phis := phiInputs(c.blocks[b.ID()])
		for _, pred := range b.Preds() {
			from := stretches[pred.ID()].leavingFor(b)
			if len(phis) > 0 {
				from = c.layOutPHIs(from, phis[c.blocks.source(pred)])
			}
			c.link(from, stretches[b.ID()].node)
		}
	}
	c.before.applyMasks()
	c.after.applyMasks()
	c.shortcuts = c.newShortcuts(stretches)
	return true
}

func (c *checker) link(from point, to *node) {
	to.preds, c.succs[from] = append(to.preds, from), append(c.succs[from], to)
}

// leavingFor returns the point at which control leaves s for succ.
func (s stretch) leavingFor(succ *mir.Block) point {
	switch {
	case succ.IsLandingPad && s.lastCall != 0:
		return point{s.node, s.lastCall}
	case succ.IsInlineAsmBrTarget && s.asmBranch != 0:
		return point{s.node, s.asmBranch}
	}
	return point{s.node, s.end}
}

func (c *checker) layOutBlock(b *mir.Block, s *stretch) bool {
	var before *mir.Instr
	if old := c.blocks[b.ID()]; old != nil {
		before = old.First()
		if old.IsLandingPad {
			c.defineLiveIns(old)
		}
	}
	for after, skipped := b.First(), false; ; {
		since := c.now
		for ; before != nil && c.before.isFree(before); before = before.Next() {
			c.before.runFree(c.tick(), before)
		}
		for ; after != nil && c.after.isFree(after); after = after.Next() {
			if c.events == nil {
				c.checkFree(after)
			}
			c.after.runFree(c.tick(), after)
			c.addEvent(after, since)
		}
		switch {
		case before == nil && after == nil:
			c.doubt(s.start, skipped)
			return true
		case before != nil && after != nil && c.match(point{s.node, c.tick()}, before, after):
			c.addEvent(after, since)
			if after.Is(targets.InlineAsmBr) {
				s.asmBranch = c.now
			} else if after.Op.Has(targets.Call) {
				s.lastCall = c.now
				c.recordCall(c.now-1, before, after)
			}
			before, after = before.Next(), after.Next()
			continue
		case c.events != nil:
			before, after = c.skip(before, after)
			skipped = true
			continue
		case after == nil:
			c.errorf(b.Pos, "%s has lost the %s of %s", b, before.Op.Name, c.where(before.Pos))
		case before == nil:
			c.mismatch(nil, after)
		}
		return false
	}
}

// defineLiveIns records the registers that the unwinder sets for a landing pad.
func (c *checker) defineLiveIns(pad *mir.Block) {
	at := c.tick()
	for _, live := range pad.LiveIns {
		result := c.result(nil, live.Reg)
		c.copy(at, c.before.part(live.Reg, 0, true), result)
		c.copy(at, c.after.part(live.Reg, 0, true), result)
	}
}

type phiInput struct{ def, value *mir.Operand }

// phiInputs returns what the PHIs of b, which may be nil, take from each predecessor.
func phiInputs(b *mir.Block) map[*mir.Block][]phiInput {
	if b == nil {
		return nil
	}
	inputs := map[*mir.Block][]phiInput{}
	for in := b.First(); in != nil && in.IsPHI(); in = in.Next() {
		for i := 1; i+1 < len(in.Operands); i += 2 {
			pred := in.Operands[i+1].Block()
			inputs[pred] = append(inputs[pred], phiInput{&in.Operands[0], &in.Operands[i]})
		}
	}
	return inputs
}

// layOutPHIs makes a node in which the PHIs of an edge copy at once, and returns its end.
func (c *checker) layOutPHIs(from point, inputs []phiInput) point {
	n := c.newNode()
	at, junk := c.tick(), c.junk(nil)
	for _, input := range inputs {
		c.copy(at, c.before.footprint(input.def), junk)
		c.copy(at, c.before.extent(input.def), c.before.source(input.value))
	}
	n.end = c.now
	c.link(from, n)
	return point{n, n.end}
}
