// The analysis. Both functions run in step, on one timeline: an instruction that they
// share has one time, and the moves of each have times of their own.
//
// A claim says that some bits of a cell of before equal some bits of a cell of after.
//
//	Lattice   at each point, the set of claims that must hold there, ordered by
//	          inclusion. Bottom is the empty set, and the join is union.
//	Flow      backwards. A use adds the claim between its two operands.
//	Transfer  a write replaces the cell that it writes by its source, and splits a
//	          claim that it covers in part. The source of a computed value is a
//	          result cell, which both sides share, and that of a clobber is junk.
//	Proved    a claim whose sides are the same bits, or whose before is undefined.
//	Refuted   one whose before is a result and whose after is not that result, or one
//	          that reaches the entry with two different registers.
//
// Read this from the bottom up:
//
//	%0 = ADD ...    $eax = ADD ...            result = result, proved
//	                store $eax to %stack.0    %0 = $eax
//	                $ecx = load %stack.0      %0 = %stack.0
//	RET %0          RET $ecx                  %0 = $ecx
//
// The transfer distributes over union, so each claim is followed alone, and no path is
// judged by what another holds. Claims are finite and none is followed twice from one
// place, and shortcuts.go takes a claim past the blocks that do not touch it.

package alloccheck

import (
	"sort"

	"github.com/mirrun/mirrun/mir"
)

// A moment is a place on the timeline. Reads at a moment see the writes before it.
type moment int32

// A node is a stretch of the timeline with no branch: a block, or the PHIs of an edge.
type node struct {
	id         int32
	start, end moment
	preds      []point
	isEntry    bool
	rung
}

type point struct {
	node *node
	at   moment
}

type claim struct {
	want, have place // in before and in after
	bits       int32
}

func (c claim) slice(from, to int32) claim {
	return claim{c.want.plus(from), c.have.plus(from), to - from}
}

type goal struct {
	claim
	point
}

// A mark stands for a claim at 64 neighbouring points, one to a bit.
type mark struct {
	claim
	group int32
}

type markBit struct {
	mark
	bit uint64
}

type prover struct {
	*shortcuts
	seen    map[mark]uint64
	journal []markBit // what the proof at hand has assumed
	goals   []goal

	crossings []goal // the claims on spill slots at calls that return twice
}

func (c *checker) newProver() *prover {
	return &prover{shortcuts: &c.shortcuts, seen: map[mark]uint64{}}
}

// prove follows a claim over every path to it. If the claim fails, it returns where.
func (p *prover) prove(first goal) (refuted goal, ok bool) {
	p.journal, p.goals = p.journal[:0], append(p.goals[:0], first)
	crossed := len(p.crossings)
	for len(p.goals) > 0 {
		g := p.goals[len(p.goals)-1]
		p.goals = p.goals[:len(p.goals)-1]
		if !p.step(g) {
			for _, assumed := range p.journal {
				p.seen[assumed.mark] &^= assumed.bit
			}
			p.crossings = p.crossings[:crossed]
			return g, false
		}
	}
	return goal{}, true
}

// step replaces g by the goals just before it, or reports that it is refuted.
func (p *prover) step(g goal) bool {
	want, have := &p.cells[g.want.cell], &p.cells[g.have.cell]
	switch {
	case g.want == g.have || want.kind == junkCell:
		return true
	case want.kind == resultCell, want.kind == constantCell && have.isValue():
		return false
	}
	a, b := p.lastWrites(g)
	if a == nil && b == nil {
		return p.leave(g)
	}

	from, to := a.clip(g.want, 0, g.bits)
	if from > 0 || to < g.bits {
		return p.split(g, from, to)
	}
	if from, to = b.clip(g.have, 0, g.bits); from > 0 || to < g.bits {
		return p.split(g, from, to)
	}
	if b != nil && have.slot != nil && b.source.cell == g.have.cell {
		p.crossings = append(p.crossings, goal{g.claim, point{g.node, b.at}})
	}
	if a != nil {
		g.want, g.at = a.sourceOf(g.want), a.at
	}
	if b != nil {
		g.have, g.at = b.sourceOf(g.have), b.at
	}
	if g.want != g.have && p.firstVisit(g.claim, int32(g.at)) {
		p.goals = append(p.goals, g)
	}
	return true
}

// lastWrites returns the latest write to either side of g, or to both if they are at one moment.
func (p *prover) lastWrites(g goal) (before, after *write) {
	a, b := p.cells[g.want.cell].lastWrite(g.want, g.bits, g.point), p.cells[g.have.cell].lastWrite(g.have, g.bits, g.point)
	if a != nil && b != nil && a.at < b.at {
		return nil, b
	} else if a != nil && b != nil && b.at < a.at {
		return a, nil
	}
	return a, b
}

func (p *prover) split(g goal, from, to int32) bool {
	for _, part := range [][2]int32{{0, from}, {to, g.bits}, {from, to}} {
		if part[0] < part[1] {
			p.goals = append(p.goals, goal{g.slice(part[0], part[1]), g.point})
		}
	}
	return true
}

// leave carries g from the start of its node to a dominator, or else to the predecessors.
func (p *prover) leave(g goal) bool {
	if g.node.isEntry {
		want, have := &p.cells[g.want.cell], &p.cells[g.have.cell]
		same := have.kind == registerCell && want.reg == have.reg && g.want.offset == g.have.offset
		if want.kind == constantCell || want.kind == registerCell && !same {
			return false
		}
	}
	if !p.firstVisit(g.claim, ^g.node.id) {
		return true
	}
	// Where after has lost the value, only an undefined before can save the claim. The
	// result of an earlier turn of a loop must not.
	if have := &p.cells[g.have.cell]; have.kind == resultCell {
		g.have.cell = have.stale
	}
	if up := p.climb(g.node, g.want.cell, g.have.cell); up != g.node {
		p.goals = append(p.goals, goal{g.claim, point{up, up.start}})
		return true
	}
	for _, pred := range g.node.preds {
		p.goals = append(p.goals, goal{g.claim, pred})
	}
	return true
}

// firstVisit marks c at a moment or, if where is negative, at the start of a node.
func (p *prover) firstVisit(c claim, where int32) bool {
	m, bit := mark{c, where >> 6}, uint64(1)<<(where&63)
	old := p.seen[m]
	if old&bit != 0 {
		return false
	}
	p.seen[m] = old | bit
	p.journal = append(p.journal, markBit{m, bit})
	return true
}

// origin follows a place of after back to what made its value, on some path to at.
func (p *prover) origin(have place, at point) *cell {
	for visited := map[*node]bool{}; ; {
		c := &p.cells[have.cell]
		if w := c.lastWrite(have, 1, at); w != nil {
			have, at.at = w.sourceOf(have), w.at
		} else if c.isValue() || len(at.node.preds) == 0 || visited[at.node] {
			return c
		} else {
			visited[at.node] = true
			at = at.node.preds[0]
		}
	}
}

// A write gives some bits of a cell the value that source had just before.
type write struct {
	at           moment
	offset, bits int32
	source       place
}

// lastWrite returns the latest write to any of the given bits within at's node. Of
// writes at one moment, that which was recorded last wins.
func (c *cell) lastWrite(p place, bits int32, at point) *write {
	i := sort.Search(len(c.writes), func(i int) bool { return c.writes[i].at >= at.at })
	for i--; i >= 0 && c.writes[i].at >= at.node.start; i-- {
		if w := &c.writes[i]; w.offset < p.offset+bits && p.offset < w.offset+w.bits {
			return w
		}
	}
	return nil
}

// clip narrows a range of bits, counted from p, to those that w writes, if there is a w.
func (w *write) clip(p place, from, to int32) (int32, int32) {
	if w == nil {
		return from, to
	}
	return max(from, w.offset-p.offset), min(to, w.offset+w.bits-p.offset)
}

func (w *write) sourceOf(p place) place { return w.source.plus(p.offset - w.offset) }

// claims yields what it takes for two operands to agree in the bits that both have.
func claims(want, have extent) []claim {
	var all []claim
	for _, w := range want {
		for _, h := range have {
			if from, to := max(w.at, h.at), min(w.at+w.bits, h.at+h.bits); from < to {
				all = append(all, claim{w.plus(from - w.at), h.plus(from - h.at), to - from})
			}
		}
	}
	return all
}

// A use is a pair of operands that must read the same value.
type use struct {
	want, have *mir.Operand
}

// A reading is what an instruction reads. If its operands commute, swapped may hold instead.
type reading struct {
	point
	instr             *mir.Instr
	straight, swapped []use
}
