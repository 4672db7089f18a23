package prove

// The inputs on which After is wrong, as one truth value.
//
// A run is a sequence of events, and the sides are compared place by place. Undefined behaviour
// in Before excuses only what comes after it, for a call need not come back.

import "slices"

// stoppedBy returns whether one of the stops comes after just so many events.
func (p *Problem) stoppedBy(events int, stops ...[]stop) term {
	either := p.Bool(false)
	for _, list := range stops {
		p.Spend(len(list) / cellsPerUnit)
		for _, s := range list {
			if s.events == events {
				either = p.Or(either, s.when)
			}
		}
	}
	return either
}

// compare sets wrong and open.
func (p *Problem) compare() {
	before, after := p.before, p.after
	p.wrong, p.open = p.Bool(false), p.Bool(false)
	counts := p.Bool(true) // Before is defined so far
	for i := range max(len(before.events), len(after.events)) + 1 {
		counts = p.And(counts, p.Not(p.stoppedBy(i, before.faults, before.left)))
		abandoned := p.stoppedBy(i, before.abandoned, after.abandoned)
		p.open, counts = p.Or(p.open, p.And(counts, abandoned)), p.And(counts, p.Not(abandoned))
		departures := []term{p.stoppedBy(i, after.faults, after.left)}
		for k := 0; i < min(len(before.events), len(after.events)) && k < len(before.events[i]); k++ {
			for _, now := range after.events[i] {
				was := before.events[i][k]
				if both := p.And(was.guard, now.guard); !both.Is(0) {
					departures = append(departures, p.And(both, p.differs(was, now)))
				}
			}
		}
		for _, t := range departures {
			p.wrong = p.Or(p.wrong, p.And(counts, t))
		}
	}
}

func (p *Problem) differs(was, now *event) term {
	if was.what != now.what || was.isTail && !now.isTail || was.showsMemory != now.showsMemory && !now.isTail {
		return p.Bool(true)
	}
	var departures []term
	for k, v := range was.values {
		others := p.after.counterpart(now, v)
		if others == nil && v.register == "" && len(now.values) == len(was.values) && now.values[k].register != "" {
			others = now.values[k].limbs // it has been allocated
		}
		for i, limb := range v.limbs {
			other := p.undefined(limb.width())
			if i < len(others) {
				other = others[i]
			}
			departures = append(departures, p.departs(limb, other))
		}
	}
	for _, k := range now.keepings {
		unexcused := p.Bool(true) // unless Before leaves the same in it
		if i := slices.IndexFunc(was.keepings, func(old keeping) bool { return old.name == k.name }); i >= 0 {
			unexcused = p.Or(p.Not(was.keepings[i].unrestored), p.departs(was.keepings[i].now, k.now))
		}
		departures = append(departures, p.And(k.unrestored, unexcused))
	}
	if was.showsMemory {
		departures = append(departures, p.memoryDiffers(was, now))
	}
	return p.some(departures...)
}

// memoryDiffers looks wherever either side has stored, in the outside's memory and on the caller's stack.
func (p *Problem) memoryDiffers(was, now *event) term {
	either := p.Bool(false)
	compare := func(old, new *history, counts func(span) bool) {
		for _, s := range p.written(old, new) {
			if counts(s) {
				a, b := p.load(old, s), p.load(new, s)
				either = p.some(either, p.departs(a, b), p.Bool(a.from|b.from != 0 && s.size*8 >= uint64(p.before.Code.Word)))
			}
		}
	}
	isDead := func(s span) bool { return p.before.isOwn(s) || p.after.isOwn(s) }
	if was.outside != now.outside {
		compare(was.outside, now.outside, func(s span) bool { return was.what != ending || !isDead(s) })
	}
	lowest := p.before.Code.StackTop
	if was.isTail { // its arguments may need more room than the function's own had
		if lowest -= p.before.Function.Below; p.before.Function.Lowered {
			lowest = p.before.stackPointer(was.state).N
		}
	}
	compare(was.frame, now.frame, func(s span) bool { return s.address.N+s.size > lowest && (was.isTail || !isDead(s)) })
	return either
}
