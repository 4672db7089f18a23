package prove

// A state stands for all the runs that reach a point along some paths. Where paths meet,
// their states become one, unless the outside has seen them do different things.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

type state struct {
	course
	path           []term // the conditions of getting here, in order
	guard          term   // all of them
	cells          []*binding
	frame, outside *history
	trail          *trail // kept for a fragment only
}

// A course is what states must share to become one.
type course struct {
	events, sources int
	epoch           uint64
	live            uint64 // where the live stack starts
}

// A trail is the instructions that have been run, the latest first.
type trail struct {
	in   *mir.Instr
	next *trail
}

// A binding is what a slot holds; nil is what it held at the start. After a join it is worked
// out only if it is read, for most are dead.
type binding struct {
	cell
	when            term
	then, otherwise *binding
}

func (s *state) fork() *state {
	other := *s
	other.path, other.cells = slices.Clip(s.path), slices.Clone(s.cells)
	return &other
}

// assume narrows s to the runs in which a condition holds, and reports whether there may be any.
func (e *execution) assume(s *state, condition term) bool {
	if guard := e.And(s.guard, condition); guard != s.guard {
		s.path, s.guard = append(slices.Clip(s.path), condition), guard
	}
	return !s.guard.Is(0)
}

func (e *execution) index(slot micro.Slot) int {
	i, ok := e.indices[slot]
	if !ok {
		i = len(e.indices)
		e.indices[slot] = i
	}
	return i
}

func bindingAt(cells []*binding, i int) *binding {
	if i < len(cells) {
		return cells[i]
	}
	return nil
}

func (e *execution) get(s *state, slot micro.Slot) cell {
	if e.Code.IsConstant(slot) {
		return e.constant(e.Code.Initial[slot].Bits, 64)
	} else if e.Code.IsTemp(slot) {
		return e.temps[slot]
	}
	return e.force(bindingAt(s.cells, e.index(slot)), slot)
}

func (e *execution) force(b *binding, slot micro.Slot) cell {
	if b == nil {
		return e.atStart(slot)
	} else if b.when != nil {
		*b = binding{cell: e.choose(b.when, e.force(b.then, slot), e.force(b.otherwise, slot))}
	}
	return b.cell
}

func (e *execution) set(s *state, slot micro.Slot, c cell) {
	if e.Code.IsTemp(slot) {
		e.temps[slot] = c
		return
	}
	i := e.index(slot)
	if i >= len(s.cells) {
		s.cells = append(s.cells, make([]*binding, i+1-len(s.cells))...)
	}
	s.cells[i] = &binding{cell: c}
}

// read returns a value in cells of 64 bits.
func (e *execution) read(s *state, v micro.Value) (limbs []cell) {
	for _, lane := range v.Lanes(64) {
		parts := make([]cell, len(lane))
		for i, f := range lane {
			if parts[i] = e.constant(f.Constant, f.Bits); f.Slot != 0 {
				parts[i] = e.part(e.get(s, f.Slot), f.Offset, f.Bits)
			}
		}
		limbs = append(limbs, e.join(parts...))
	}
	return limbs
}

// write is the inverse of read.
func (e *execution) write(s *state, v micro.Value, limbs []cell) {
	at := 0
	for _, f := range v {
		low := min(f.Bits, 64-at%64)
		c := e.part(limbs[at/64], at%64, low)
		if low < f.Bits {
			c = e.join(c, e.cut(limbs[at/64+1], f.Bits-low))
		}
		if at += f.Bits; f.Slot == 0 {
			continue
		} else if width := e.Code.Bits(f.Slot); !e.Code.IsTemp(f.Slot) && f.Bits != width {
			c = e.spliced(e.cut(e.get(s, f.Slot), width), f.Offset, c)
		}
		e.set(s, f.Slot, c)
	}
}

// merged joins what it can of the states that wait at one point. The latest have the most
// in common, as with the exits of a loop.
func (e *execution) merged(waiting []*state) (states []*state) {
	for _, s := range slices.Backward(waiting) {
		e.Spend(len(states))
		if i := slices.IndexFunc(states, func(other *state) bool { return e.canMerge(s, other) }); i >= 0 {
			e.merge(states[i], s)
		} else {
			states = append(states, s)
		}
	}
	return states
}

func (e *execution) canMerge(s, t *state) bool {
	return s.course == t.course && e.stackPointer(s) == e.stackPointer(t) &&
		slices.EqualFunc(e.lastWrites(s), e.lastWrites(t), func(a, b micro.Named) bool { return a.Reg == b.Reg })
}

// merge adds the runs of other, which are none of its own, to s.
func (e *execution) merge(s, other *state) {
	common := 0
	for common < min(len(s.path), len(other.path)) && s.path[common] == other.path[common] {
		common++
	}
	when, own := e.every(other.path[common:]...), e.every(s.path[common:]...)
	s.path = s.path[:common]
	s.guard = e.every(s.path...)
	e.assume(s, e.Or(when, own))
	s.frame, s.outside = e.joined(when, other.frame, s.frame), e.joined(when, other.outside, s.outside)
	s.cells = append(s.cells, make([]*binding, max(len(other.cells)-len(s.cells), 0))...)
	e.Spend(len(s.cells) / cellsPerUnit)
	for i, b := range s.cells {
		if theirs := bindingAt(other.cells, i); theirs != b {
			s.cells[i] = &binding{when: when, then: theirs, otherwise: b}
		}
	}
}

// cellsPerUnit is how many take as long to copy as a term does to make.
const cellsPerUnit = 8

func (e *execution) lastWrites(s *state) []micro.Named {
	return e.Code.LastWrites(func(yield func(*mir.Instr) bool) {
		for t := s.trail; t != nil && yield(t.in); t = t.next {
			e.Spend(1)
		}
	})
}
