package filecheck

// This file matches patterns with back-references. FileCheck joins a pattern's pieces
// into one regular expression, so the numbers count groups that nobody wrote:
//
//	[[R:r(a)]] {{x|y}} {{(b)\1}}
//	1   2      3         4         and \1 repeats R
//
// What can follow a state depends on the groups, so every path is walked, within
// the matcher's budget.

import (
	"fmt"
	"slices"
)

const (
	maxGroup = 9       // the last that can be referred to
	maxDepth = 1 << 18 // of the walk, which the stack must hold
)

// innerGroup returns the number of the first group of pc's automaton.
func (pc *piece) innerGroup() int {
	if pc.grouped {
		return pc.group + 1
	}
	return pc.group
}

// noteReferences looks for back-references in a regexp piece of d.
func (d *directive) noteReferences(pc *piece) {
	for _, s := range pc.automaton.states {
		if s.op != opReference {
			continue
		}
		if d.backtracks = true; pc.grouped && s.offset == pc.group {
			d.hopeless = fmt.Sprintf(`'\%d' refers to the regular expression that holds it, which counts as a group; use a variable`, s.offset)
		}
	}
}

// A capture is what a group matched on the path at hand.
type capture struct {
	interval
	closed bool
}

type walker struct {
	*matcher
	groups [maxGroup + 1]capture
	loops  map[[2]int]int // for a piece and a fork in it, 1 + where the path last took it
	depth  int
}

// enter matches the pieces from index i on, starting at the offset at.
func (w *walker) enter(i, at int) {
	w.trial[i] = at
	if i == len(w.pieces) {
		if !w.found || at > w.best[i] || at == w.best[i] && slices.Compare(w.trial, w.best) > 0 {
			w.found, w.best = true, append(w.best[:0], w.trial...)
		}
	} else if pc := &w.pieces[i]; pc.kind == regexpPiece {
		w.walk(i, thread{0, at})
	} else if end, ok := w.skipText(pc, at); ok {
		w.leave(i, end)
	}
}

// leave goes on after piece i, which ends at the offset at.
func (w *walker) leave(i, at int) {
	if pc := &w.pieces[i]; pc.grouped && pc.group <= maxGroup {
		w.groups[pc.group] = capture{interval{w.trial[i], at}, true}
	}
	w.enter(i+1, at)
}

// walk follows every path from t in the automaton of piece i.
func (w *walker) walk(i int, t thread) {
	if w.depth++; w.depth > maxDepth {
		w.budget = -1
	}
	pc, groups := &w.pieces[i], w.groups
	for alive := true; alive && w.budget >= 0; t.state++ {
		if w.budget--; t.state == len(pc.automaton.states) {
			w.leave(i, t.at)
			break
		}
		switch s := pc.automaton.states[t.state]; s.op {
		case opByte:
			alive = t.at < len(w.text) && s.set.has(w.text[t.at])
			t.at++
		case opFork:
			w.fork(i, t, s.offset)
		case opJump:
			t.state += s.offset - 1
		case opOpen:
			if n := pc.innerGroup() + s.offset; n <= maxGroup {
				w.groups[n] = capture{interval: interval{start: t.at}}
			}
		case opClose:
			if n := pc.innerGroup() + s.offset; n <= maxGroup {
				w.groups[n].end, w.groups[n].closed = t.at, true
			}
		case opReference:
			if alive = w.groups[s.offset].closed; alive {
				t.at, alive = w.skipRepeat(w.groups[s.offset].interval, t.at)
			}
		default:
			alive = w.isBoundary(s.op, t.at)
		}
	}
	w.groups = groups
	w.depth--
}

// fork takes the branch of the fork at t, unless that repeats a round that matched nothing.
func (w *walker) fork(i int, t thread, offset int) {
	key := [2]int{i, t.state}
	if last := w.loops[key]; offset > 0 || last != t.at+1 {
		w.loops[key] = t.at + 1
		w.walk(i, thread{t.state + offset, t.at})
		w.loops[key] = last
	}
}
