package filecheck

// This file finds the leftmost, longest match of a row of pieces. A regexp piece
// lists the places where it can end, and the rest of the row is tried from each,
// farthest first; so among equally long matches the earlier pieces get the most,
// as POSIX asks. No state is entered twice at one place, which keeps the time
// linear. That shortcut is unsound between a definition and its repeat, where
// a budget bounds the work instead.

import (
	"errors"
	"slices"
	"strings"
)

// An interval is the part [start, end) of a text.
type interval struct{ start, end int }

// A matcher holds the state of a search, and keeps its buffers for the next.
type matcher struct {
	pieces []piece // without variables and expressions
	text   string
	exact  string // text in its own case, which a repeat must keep

	trial, best []int // where each piece starts, and then where the last ends
	found       bool
	visits      []visits // for each piece
	farthest    int      // of all visits
	budget      int
	ends        []int
	threads     []thread
}

type thread struct{ state, at int }

// visits is a set of threads, none of them before base.
type visits struct {
	base int
	bits []uint64
}

func (v *visits) reset(base int) { v.base, v.bits = base, v.bits[:0] }

// add reports whether t is new, in an automaton of so many states.
func (v *visits) add(t thread, states int) bool {
	bit := (t.at-v.base)*states + t.state
	for len(v.bits) <= bit>>6 {
		v.bits = append(v.bits, 0)
	}
	old := v.bits[bit>>6]
	v.bits[bit>>6] |= 1 << (bit & 63)
	return old != v.bits[bit>>6]
}

// find searches m.text. After a match, m.best has the bounds of the pieces.
func (m *matcher) find(pieces []piece, backtracks bool) (bool, error) {
	n, text, try := len(pieces), m.text, m.try
	if backtracks {
		try = (&walker{matcher: m, loops: map[[2]int]int{}}).enter
	}
	m.pieces, m.found, m.farthest = pieces, false, -1
	m.budget = 1<<26 + 1<<8*len(text)
	m.trial = slices.Grow(m.trial[:0], n+1)[:n+1]
	m.visits = slices.Grow(m.visits[:0], n)[:n]
	clue, lineEnd := longestLiteral(pieces), -1
	for start := 0; start <= len(text); start++ {
		if pieces[0].kind == literalPiece && pieces[0].text != "" {
			skip := strings.Index(text[start:], pieces[0].text)
			if skip < 0 {
				break
			}
			start += skip
		} else if clue != "" && start > lineEnd {
			skip := strings.Index(text[start:], clue)
			if skip < 0 {
				break
			}
			lineEnd = start + skip + span(text[start+skip:], func(c byte) bool { return c != '\n' })
			start += strings.LastIndexByte(text[start:start+skip], '\n') + 1
		}
		if start > m.farthest {
			for i := range m.visits {
				m.visits[i].reset(start)
			}
		}
		if try(0, start); m.budget < 0 {
			return false, errors.New("the pattern has too many ways to match; make its regular expressions narrower")
		} else if m.found {
			break
		}
	}
	return m.found, nil
}

// longestLiteral returns text that the line of any match holds, or "".
func longestLiteral(pieces []piece) (longest string) {
	for i := range pieces {
		switch pc := &pieces[i]; {
		case pc.kind == regexpPiece && pc.automaton.multiline || strings.Contains(pc.text, "\n"):
			return ""
		case len(pc.text) > len(longest):
			longest = pc.text
		}
	}
	return longest
}

// try matches the pieces from index i on, starting at the offset at.
func (m *matcher) try(i, at int) {
	for ; i < len(m.pieces); i++ {
		m.trial[i] = at
		pc := &m.pieces[i]
		if pc.kind == regexpPiece {
			mark := len(m.ends)
			m.listEnds(i, at)
			for k := len(m.ends) - 1; k >= mark && m.budget >= 0; k-- {
				m.try(i+1, m.ends[k])
			}
			m.ends = m.ends[:mark]
			return
		}
		var ok bool
		if at, ok = m.skipText(pc, at); !ok {
			return
		}
	}
	if m.trial[i] = at; !m.found || at > m.best[i] {
		m.found, m.best = true, append(m.best[:0], m.trial...)
	}
}

// skipText matches a literal or a repeat, and returns where it ends.
func (m *matcher) skipText(pc *piece, at int) (end int, ok bool) {
	if pc.kind == repeatPiece {
		return m.skipRepeat(interval{m.trial[pc.origin], m.trial[pc.origin+1]}, at)
	}
	return at + len(pc.text), strings.HasPrefix(m.text[at:], pc.text)
}

func (m *matcher) skipRepeat(of interval, at int) (end int, ok bool) {
	return at + of.end - of.start, strings.HasPrefix(m.exact[at:], m.exact[of.start:of.end])
}

// listEnds appends to m.ends, in order, the new places where piece i can end.
func (m *matcher) listEnds(i, at int) {
	states, seen, mark := m.pieces[i].automaton.states, &m.visits[i], len(m.ends)
	cost := 0
	if m.pieces[i].pending {
		seen.reset(at)
		cost = 1
	}
	for m.threads = append(m.threads[:0], thread{0, at}); len(m.threads) > 0; {
		t := m.threads[len(m.threads)-1]
		m.threads = m.threads[:len(m.threads)-1]
		for alive := true; alive && seen.add(t, len(states)+1); t.state++ {
			m.farthest, m.budget = max(m.farthest, t.at), m.budget-cost
			if t.state == len(states) {
				m.ends = append(m.ends, t.at)
				break
			}
			switch s := states[t.state]; s.op {
			case opByte:
				alive = t.at < len(m.text) && s.set.has(m.text[t.at])
				t.at++
			case opFork:
				m.threads = append(m.threads, thread{t.state + s.offset, t.at})
			case opJump:
				t.state += s.offset - 1
			case opOpen, opClose:
			default:
				alive = m.isBoundary(s.op, t.at)
			}
		}
	}
	slices.Sort(m.ends[mark:])
}

func (m *matcher) isBoundary(op opcode, at int) bool {
	before, after := byte('\n'), byte('\n')
	if at > 0 {
		before = m.text[at-1]
	}
	if at < len(m.text) {
		after = m.text[at]
	}
	switch op {
	case opLineStart:
		return before == '\n'
	case opLineEnd:
		return after == '\n'
	case opWordStart:
		return !isNameByte(before) && isNameByte(after)
	}
	return isNameByte(before) && !isNameByte(after)
}
