// This file says where an allocation has put each virtual register. It follows the claims
// of prove.go as a graph, and reads the places off the paths that are proved:
//
//	%0 = ADD ...    $eax = ADD ...            $eax holds %0
//	                store $eax to %stack.0    so do both of these
//	RET %0          RET $ecx                  refuted, so $ecx does not
//
// Unlike Check it goes on past what it cannot pair, and after may still have virtual registers.

package alloccheck

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// These keep the work in step with the function.
const (
	maxGoalsPerMoment = 64 // each register could be live in each block
	maxCopies         = 16 // of one value in a row, that are told apart
)

// Places gives, for operands of after, the virtual registers of before whose value they
// hold. An operand is a register or a spill slot.
type Places map[*mir.Operand][]mir.Reg

// FindPlaces returns the places that it can prove, which may be none.
func FindPlaces(before, after *mir.Function) Places {
	c, _ := new(shared).newChecker(before, after)
	if c == nil {
		return nil
	}
	c.events = map[moment]*event{}
	if !c.pairBlocks() || !c.layOut() {
		return nil
	}
	t := tracer{checker: c, prover: c.newProver(), byGoal: map[goal]*link{}}
	t.places, t.spare, t.placed = Places{}, Places{}, map[mir.Reg]bool{}
	reads := make([][]read, len(c.readings))
	for i, r := range c.readings {
		for j, u := range r.straight {
			reads[i] = append(reads[i], t.readOf(r.point, u))
			if r.swapped != nil && r.swapped[j] != u {
				reads[i][j].swapped = new(t.readOf(r.point, r.swapped[j]))
			}
		}
	}
	var results []*link // no read leads to one that is dead
	for _, r := range c.results {
		results = append(results, t.readOf(r.point, r.use).goals...)
	}
	if !t.explore() {
		return nil
	}
	t.dropDoubtful(reads)
	for i, r := range c.readings {
		for _, u := range reads[i] {
			if proved := u.proved(); proved != nil {
				t.markRead(c.events[r.at], proved)
			}
		}
	}
	t.markPaths(results)
	t.addSpares()
	return t.places
}

// An event is an instruction of after on the timeline.
type event struct {
	instr    *mir.Instr
	since    moment  // from here to it there are only free instructions
	doubtful bool    // it may have been paired with the wrong one of before
	claims   []*link // that rest on its pairing
}

// A result is a pair of defs, and the point just after them.
type result struct {
	use
	point
}

// addResults records the defs of a pair, whose operands line up.
func (c *checker) addResults(at point, before, plain *mir.Instr) {
	for i := range before.Operands {
		if o := &before.Operands[i]; o.IsDef() && o.Reg.IsVirtual() {
			c.results = append(c.results, result{use{o, &plain.Operands[i]}, point{at.node, at.at + 1}})
		}
	}
}

// addEvent records the instruction of the last moment, if places are wanted.
func (c *checker) addEvent(after *mir.Instr, since moment) {
	if c.events != nil {
		c.events[c.now-1] = &event{instr: after, since: since}
	}
}

// doubt flags the pairs of the block from start on that may be chance likenesses.
func (c *checker) doubt(start moment, skipped bool) {
	for at := start; c.events != nil && at < c.now; at++ {
		if e := c.events[at]; e != nil {
			e.doubtful = skipped || isRemade(e.instr)
		}
	}
}

// skip takes one or both of two instructions that are no pair as making values of
// their own, and returns those that follow. Either may be nil.
func (c *checker) skip(before, after *mir.Instr) (_, _ *mir.Instr) {
	added := after != nil && (before == nil || isRemade(after) || c.hooks.Moves == nil && spillOperand(after) >= 0)
	deleted := !added && (after == nil || isRemade(before))
	if !added {
		c.before.runUnpaired(c.tick(), before)
		before = before.Next()
	}
	if !deleted {
		c.after.runUnpaired(c.tick(), after)
		after = after.Next()
	}
	return before, after
}

// isRemade reports whether llc may repeat in near its uses, although it reads registers.
func isRemade(in *mir.Instr) bool { return in.Op.Has(targets.Rematerializable) }

func (s *side) runUnpaired(at moment, in *mir.Instr) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.RegMask() != nil {
			s.calls = append(s.calls, call{at, o.RegMask(), s.junk(in)[0].cell})
		} else if o.IsDef() && o.Reg != mir.NoReg || isSpillSlot(*o) && in.Op.Has(targets.MayStore) {
			s.copy(at, s.footprint(o), s.result(in, o.Reg))
		}
	}
}

// A link is a goal, between those that it follows from and those that follow from it.
type link struct {
	goal
	needs, neededBy []*link
	write           *write // of after, if the step from it passes one
	refuted         bool
	defined         bool // on some path. A claim on undefined bits holds anywhere.
	marked          bool
	sameLength      bool // of the two chains of copies that it is in
}

// A read is a use and its goals.
type read struct {
	use
	goals   []*link
	swapped *read // may hold instead
}

// proved returns the form of r that holds, or nil.
func (r *read) proved() *read {
	if r == nil || !slices.ContainsFunc(r.goals, func(l *link) bool { return l.refuted }) {
		return r
	}
	return r.swapped.proved()
}

type tracer struct {
	*checker
	prover *prover
	links  []*link
	byGoal map[goal]*link

	places, spare Places
	placed        map[mir.Reg]bool
}

func (t *tracer) linkOf(g goal) *link {
	if t.byGoal[g] == nil {
		t.byGoal[g] = &link{goal: g}
		t.links = append(t.links, t.byGoal[g])
	}
	return t.byGoal[g]
}

func (t *tracer) readOf(at point, u use) read {
	r := read{use: u}
	for _, claim := range t.claimsOf(u) {
		r.goals = append(r.goals, t.linkOf(goal{claim, at}))
	}
	return r
}

// explore adds and judges all that the links need. It reports false if that is too much.
func (t *tracer) explore() bool {
	p := t.prover
	var refuted, defined []*link
	for i := 0; i < len(t.links); i++ {
		if i > maxGoalsPerMoment*int(t.now) {
			return false
		}
		l := t.links[i]
		clear(p.seen)
		p.goals, p.journal = p.goals[:0], p.journal[:0]
		if !p.step(l.goal) {
			refuted = append(refuted, l)
			continue
		}
		for _, g := range p.goals {
			needed := t.linkOf(g)
			l.needs, needed.neededBy = append(l.needs, needed), append(needed.neededBy, l)
		}
		a, b := p.lastWrites(l.goal)
		if isSplit := len(p.goals) > 1; b != nil && !isSplit && t.events[b.at] != nil {
			l.write, t.events[b.at].claims = b, append(t.events[b.at].claims, l)
		}
		if kind := t.cells[l.want.cell].kind; len(p.goals) == 0 && kind != junkCell && (kind != variableCell || a != nil || b != nil) {
			defined = append(defined, l)
		}
	}
	spread(refuted, func(l *link) *bool { return &l.refuted })
	spread(defined, func(l *link) *bool { return &l.defined })
	return true
}

// spread sets a flag of some links, and of all that need them.
func spread(from []*link, flag func(*link) *bool) {
	for pending := slices.Clone(from); len(pending) > 0; {
		l := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !*flag(l) {
			*flag(l), pending = true, append(pending, l.neededBy...)
		}
	}
}

// dropDoubtful refutes the results of each doubtful pair that is not proved to read the same.
func (t *tracer) dropDoubtful(reads [][]read) {
	for again := true; again; {
		again = false
		for i, r := range t.readings {
			if e := t.events[r.at]; e.doubtful && slices.ContainsFunc(reads[i], func(u read) bool { return u.proved() == nil }) {
				spread(e.claims, func(l *link) *bool { return &l.refuted })
				e.doubtful, again = false, true
			}
		}
	}
}
