package regalloc

// To cut a piece that spans blocks, each register is tried in turn. For each bundle the
// value is either in that register or not, and each block has a cost for the answers at its
// two ends. A minimum cut finds the cheapest answers. The best register gets that region,
// and the rest of the piece goes back into the queue.

import (
	"math"
	"slices"
	"sort"

	"github.com/mirrun/mirrun/internal/base/mincut"
	"github.com/mirrun/mirrun/mir"
)

const (
	maxCuts        = 4    // of one piece and its forebears
	maxRegionParts = 3000 // beyond this the search would be slow
	regionEffort   = 24   // the stretches that may be searched for each instruction,
	fewParts       = 16   // before only pieces as small as this are

	hintShare  = 0.5  // of the copies that a register could save, those that a region is taken to have
	hintMargin = 0.75 // what moves may cost, as a share of the copies that they save
)

// A stretch is a part of a piece.
type stretch struct {
	segment
	block    *block
	mentions []mention
	in, out  int // its nodes in the cut, or -1 where it does not reach that end of its block
	lastGap  point
	hasCall  bool

	// For the register at hand:
	conflict     segment
	isFree       bool
	leave, enter point         // the gaps to leave the register at, and to enter it; 0 if there is none
	cost         [2][2]float64 // by the answers for in and out
}

// unpriced is no conflict that a stretch can have.
var unpriced = segment{-1, -1}

// regions is what the searches of one function share.
type regions struct {
	stretches []stretch
	mentioned []int   // those of them that have mentions
	nodes     []int32 // by bundle: one more than its node in the search at hand, or 0
	spent     int     // how many stretches have been searched
}

// maySearch reports whether p is small enough, and the function's budget lasts.
func (a *allocator) maySearch(p *piece) bool {
	return len(p.parts) <= maxRegionParts && (len(p.parts) <= fewParts || a.regions.spent < regionEffort*len(a.instrs))
}

// stretches returns those of p, which are good until it is called again.
func (a *allocator) stretches(p *piece) (all []stretch, nodes int) {
	r := &a.regions
	if r.nodes == nil {
		r.nodes = make([]int32, 2*len(a.blocks))
	}
	node := func(reaches bool, bundle int) int {
		if !reaches {
			return -1
		} else if r.nodes[bundle] == 0 {
			nodes++
			r.nodes[bundle] = int32(nodes)
		}
		return int(r.nodes[bundle]) - 1
	}
	all, rest := slices.Grow(r.stretches[:0], len(p.parts))[:len(p.parts)], p.served
	r.mentioned = r.mentioned[:0]
	for i, part := range p.parts {
		s, b := &all[i], a.blockAt(part.start)
		s.segment, s.block, s.lastGap, s.conflict = part, b, a.lastGapOf(p.value, b), unpriced
		s.in, s.out = node(part.start == b.start, b.in), node(part.end == b.end, b.out)
		s.mentions, rest = cutMentions(rest, part)
		if s.hasCall = a.occupancy.hasCall(part); len(s.mentions) > 0 {
			r.mentioned = append(r.mentioned, i)
		}
	}
	for i := range all {
		r.nodes[all[i].block.in], r.nodes[all[i].block.out] = 0, 0
	}
	r.stretches, r.spent = all, r.spent+len(all)
	return all, nodes
}

func (a *allocator) splitRegion(p *piece) bool {
	if p.cuts >= maxCuts || !a.maySearch(p) {
		return false
	}
	stretches, nodes := a.stretches(p)
	hints := a.hints(p, false)
	best, least := mir.NoReg, math.Inf(1)
	for _, r := range a.order(p) {
		// Only the mentions can gain, so they alone rule most registers out.
		extra, saved := a.costOfSaving(r, nil), a.saving(hints, r)*hintShare
		if bound, without := a.priceMentions(p, stretches, r); bound+extra >= without || bound+extra-saved >= least {
			continue
		}
		a.priceAll(p, stretches, r)
		if cost, without := a.solve(stretches, nodes); cost+extra < without && cost+extra-saved < least {
			best, least = r, cost+extra-saved
		}
	}
	if best == mir.NoReg {
		return false
	}
	a.priceAll(p, stretches, best)
	a.solve(stretches, nodes)
	return a.takeRegion(p, stretches, best)
}

// splitAroundHint gives p the register h where that is free, if the moves in and out of
// it would run less often than the copies that it saves.
func (a *allocator) splitAroundHint(p *piece, h hint) bool {
	if p.cuts > 0 || len(p.parts) < 2 || !a.maySearch(p) {
		return false
	}
	stretches, nodes := a.stretches(p)
	for i := range stretches {
		s := &stretches[i]
		a.price(p.value, s, a.occupancy.conflict(h.register, s.segment, s.hasCall))
		saved := 0.0
		if len(s.mentions) > 0 || a.f.VReg(p.reg).Hint != mir.NoReg {
			saved = a.saving(a.hints(&piece{value: p.value, served: s.mentions}, false), h.register)
		}
		for in := range 2 {
			for out := range 2 {
				if whole := s.isFree && in == btoi(s.in >= 0) && out == btoi(s.out >= 0) && in+out > 0; whole {
					s.cost[in][out] = 0
				} else {
					s.cost[in][out] = saved*float64(btoi(in+out == 0)) + s.block.frequency*float64(in+out)
				}
			}
		}
	}
	if cost, without := a.solve(stretches, nodes); cost >= without*hintMargin {
		return false
	}
	return a.takeRegion(p, stretches, h.register)
}

// takeRegion gives r to the region of the last solution.
func (a *allocator) takeRegion(p *piece, stretches []stretch, r mir.Reg) bool {
	var region, rest []segment
	for i := range stretches {
		region, rest = stretches[i].divide(a.answer(stretches[i].in), a.answer(stretches[i].out), region, rest)
	}
	if region == nil {
		return false
	}
	main := a.pieceOf(p, region)
	if a.assign(main, r); rest != nil {
		a.reconsider(a.pieceOf(p, rest))
	}
	return true
}

func (a *allocator) answer(node int) bool { return node >= 0 && a.cut.Yes(node) }

func (a *allocator) pieceOf(whole *piece, parts []segment) *piece {
	var served, own []mention
	rest := whole.served
	for _, s := range parts {
		own, rest = cutMentions(rest, s)
		served = append(served, own...)
	}
	p := a.newPiece(whole.value, parts, served)
	p.cuts = whole.cuts + 1
	return p
}

// priceMentions prices the stretches that have some. It returns the least that they can cost
// with r, and what they cost if it is not used between blocks.
func (a *allocator) priceMentions(p *piece, stretches []stretch, r mir.Reg) (least, without float64) {
	for _, i := range a.regions.mentioned {
		s := &stretches[i]
		a.priceFor(p, s, r)
		least, without = least+min(s.cost[0][0], s.cost[0][1], s.cost[1][0], s.cost[1][1]), without+s.cost[0][0]
	}
	return least, without
}

func (a *allocator) priceAll(p *piece, stretches []stretch, r mir.Reg) {
	for i := range stretches {
		a.priceFor(p, &stretches[i], r)
	}
}

func (a *allocator) priceFor(p *piece, s *stretch, r mir.Reg) {
	if conflict := a.occupancy.conflict(r, s.segment, s.hasCall); conflict != s.conflict {
		a.price(p.value, s, conflict)
	}
}

// solve returns the least cost with the register, and the cost of not using it between blocks.
func (a *allocator) solve(stretches []stretch, nodes int) (least, without float64) {
	a.cut.Reset(nodes)
	for i := range stretches {
		s := &stretches[i]
		switch {
		case s.in >= 0 && s.out >= 0:
			a.cut.AddPair(s.in, s.out, s.cost)
		case s.in >= 0:
			a.cut.Add(s.in, s.cost[0][0], s.cost[1][0])
		case s.out >= 0:
			a.cut.Add(s.out, s.cost[0][0], s.cost[0][1])
		}
		if s.in >= 0 && !s.isFree && s.leave == 0 {
			a.cut.Add(s.in, 0, mincut.Never)
		}
		if s.out >= 0 && !s.isFree && s.enter == 0 {
			a.cut.Add(s.out, 0, mincut.Never)
		}
	}
	a.cut.Solve()
	for i := range stretches {
		s := &stretches[i]
		least, without = least+s.cost[btoi(a.answer(s.in))][btoi(a.answer(s.out))], without+s.cost[0][0]
	}
	return least, without
}

// price fills in what s would do and cost with a register that is taken during conflict.
func (a *allocator) price(v *value, s *stretch, conflict segment) {
	s.conflict, s.isFree = conflict, conflict.start >= conflict.end
	limit := min(conflict.start, s.end)
	if s.out >= 0 {
		limit = min(limit, s.lastGap)
	}
	before := s.mentions[:sort.Search(len(s.mentions), func(i int) bool { return s.mentions[i].gap+perInstr > limit })]
	after := s.mentions[sort.Search(len(s.mentions), func(i int) bool { return s.mentions[i].gap >= conflict.end }):]
	s.leave, s.enter = s.block.firstGap, s.lastGap
	if len(before) > 0 {
		s.leave = max(s.leave, before[len(before)-1].gap+perInstr)
	}
	if len(after) > 0 {
		s.enter = min(s.enter, max(after[0].gap, s.block.firstGap))
	}
	if s.leave > limit {
		s.leave = 0
	}
	if s.enter < conflict.end {
		s.enter = 0
	}
	store := a.costOfStore(v)
	switch all := a.costFromMemory(v, s.mentions); {
	case !s.isFree:
		between := a.costFromMemory(v, s.mentions[len(before):max(len(s.mentions)-len(after), len(before))])
		head := [2]float64{a.costFromMemory(v, before), max(store, float64(btoi(writes(before))))}
		tail := [2]float64{a.costFromMemory(v, after), 1}
		for in := range 2 {
			s.cost[in] = [2]float64{head[in] + between + tail[0], head[in] + between + tail[1]}
		}
	case s.in >= 0 && s.out >= 0:
		s.cost = [2][2]float64{{all, 1}, {max(store, float64(btoi(writes(s.mentions)))) + float64(btoi(len(before) < len(s.mentions))), 0}}
	default:
		// An end at a gap meets another piece, and so needs a move either way.
		joins := float64(btoi(s.in < 0 && s.start == s.start.gap()) + btoi(s.out < 0 && s.end == s.end.gap()))
		if s.in >= 0 && !writes(s.mentions) || s.out >= 0 {
			all += joins
		} else {
			all = a.costOfLoad(v, s.mentions) + joins
		}
		s.cost = [2][2]float64{{all, joins}, {joins, joins}}
	}
	for in := range 2 {
		s.cost[in][0], s.cost[in][1] = s.cost[in][0]*s.block.frequency, s.cost[in][1]*s.block.frequency
	}
}

func writes(mentions []mention) bool {
	return slices.ContainsFunc(mentions, func(m mention) bool { return m.writes })
}

// divide adds the parts of s to the region and to the rest.
func (s *stretch) divide(in, out bool, region, rest []segment) (_, _ []segment) {
	if s.isFree && (in || out) && in == (s.in >= 0) && out == (s.out >= 0) {
		return append(region, s.segment), rest
	}
	middle := s.segment
	if in {
		region, middle.start = append(region, segment{s.start, s.leave}), s.leave
	}
	if out {
		region, middle.end = append(region, segment{s.enter, s.end}), s.enter
	}
	return region, append(rest, middle)
}
