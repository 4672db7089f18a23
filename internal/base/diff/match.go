package diff

// This file pairs the lines that two texts have in common.
//
// go-diff finds the most pairs, but takes time in the square of the number of
// differences and cannot tell more than about a million lines apart. So it is
// given only short stretches. Long texts are cut at anchors, the lines that
// occur just once in each, and what is still long is walked window by window.
// The result is always a correct diff, and the shortest for short texts.

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	window         = 512 // the most lines of one text that go-diff sees at a time
	maxAnchorDepth = 4   // how often a stretch between anchors is searched for more
)

// line is a line of a text. Equal lines have the same id.
type line struct{ id, number int }

// pair holds the places of one line in the old and the new text.
type pair struct{ old, new int }

// changes returns the stretches in which the texts differ, in order.
func changes(old, new []string) []change {
	ids := make(map[string]int, len(old))
	var m matcher
	m.match(identify(old, ids), identify(new, ids), 0)

	var found []change
	var next pair
	for _, p := range append(m.pairs, pair{len(old), len(new)}) {
		if p != next {
			found = append(found, change{span{next.old, p.old}, span{next.new, p.new}})
		}
		next = pair{p.old + 1, p.new + 1}
	}
	return found
}

func identify(texts []string, ids map[string]int) []line {
	lines := make([]line, len(texts))
	for number, text := range texts {
		id, known := ids[text]
		if !known {
			id = len(ids)
			ids[text] = id
		}
		lines[number] = line{id, number}
	}
	return lines
}

// matcher collects the numbers of paired lines, in order.
type matcher struct{ pairs []pair }

func (m *matcher) keep(old, new []line) {
	for i := range old {
		m.pairs = append(m.pairs, pair{old[i].number, new[i].number})
	}
}

func (m *matcher) match(old, new []line, depth int) {
	prefix, suffix := commonEnds(old, new)
	oldEnd, newEnd := len(old)-suffix, len(new)-suffix
	m.keep(old[:prefix], new[:prefix])
	m.matchMiddle(old[prefix:oldEnd], new[prefix:newEnd], depth)
	m.keep(old[oldEnd:], new[newEnd:])
}

func commonEnds(old, new []line) (prefix, suffix int) {
	limit := min(len(old), len(new))
	for prefix < limit && old[prefix].id == new[prefix].id {
		prefix++
	}
	for prefix+suffix < limit && old[len(old)-1-suffix].id == new[len(new)-1-suffix].id {
		suffix++
	}
	return prefix, suffix
}

func (m *matcher) matchMiddle(old, new []line, depth int) {
	old, new = shared(old, new), shared(new, old)
	if max(len(old), len(new)) <= window || depth == maxAnchorDepth {
		m.matchWindows(old, new)
		return
	}
	var next pair
	for _, anchor := range longestRun(uniquePairs(old, new)) {
		m.match(old[next.old:anchor.old], new[next.new:anchor.new], depth+1)
		next = pair{anchor.old + 1, anchor.new + 1}
		m.keep(old[anchor.old:next.old], new[anchor.new:next.new])
	}
	m.match(old[next.old:], new[next.new:], depth+1)
}

// repeated is the place of a line that occurs more than once.
const repeated = -1

// places maps the id of each line to its index, or to repeated.
func places(lines []line) map[int]int {
	found := map[int]int{}
	for i, l := range lines {
		if _, again := found[l.id]; again {
			i = repeated
		}
		found[l.id] = i
	}
	return found
}

// shared returns those of the lines that the other text has too.
func shared(lines, other []line) []line {
	inOther := places(other)
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool {
		_, ok := inOther[l.id]
		return !ok
	})
}

// uniquePairs returns the indices of the shared lines that occur once in each
// text, in the order of the old one.
func uniquePairs(old, new []line) []pair {
	inOld, inNew := places(old), places(new)
	var pairs []pair
	for i, l := range old {
		if j := inNew[l.id]; j != repeated && inOld[l.id] != repeated {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

// longestRun returns the most pairs that are in the order of the new text too.
func longestRun(pairs []pair) []pair {
	var ends []int // ends[n] is the lowest pair that ends a run of n+1
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		n := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]].new > p.new })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	run := make([]pair, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		run[n] = pairs[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return run
}

// matchWindows pairs the lines of one window after another. It trusts only the
// first half of each, because the edge of a window distorts the pairs near it.
func (m *matcher) matchWindows(old, new []line) {
	for len(old) > 0 && len(new) > 0 {
		isLast := max(len(old), len(new)) <= window
		next := pair{min(len(old), window), min(len(new), window)}
		for i, p := range mostPairs(old[:next.old], new[:next.new]) {
			if !isLast && i > 0 && max(p.old, p.new) >= window/2 {
				break
			}
			next = pair{p.old + 1, p.new + 1}
			m.keep(old[p.old:next.old], new[p.new:next.new])
		}
		if isLast {
			return
		}
		old, new = old[next.old:], new[next.new:]
	}
}

// mostPairs asks go-diff for the indices of the common lines. This is its line
// mode, in which a rune stands for each distinct line.
func mostPairs(old, new []line) []pair {
	runes := map[int]rune{}
	encode := func(lines []line) []rune {
		encoded := make([]rune, len(lines))
		for i, l := range lines {
			if runes[l.id] == 0 {
				runes[l.id] = rune(len(runes) + 1)
			}
			encoded[i] = runes[l.id]
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // or the result would depend on the speed of the machine
	var pairs []pair
	var next pair
	for _, d := range differ.DiffMainRunes(encode(old), encode(new), false) {
		switch n := utf8.RuneCountInString(d.Text); d.Type {
		case diffmatchpatch.DiffDelete:
			next.old += n
		case diffmatchpatch.DiffInsert:
			next.new += n
		case diffmatchpatch.DiffEqual:
			for range n {
				pairs = append(pairs, next)
				next = pair{next.old + 1, next.new + 1}
			}
		}
	}
	return pairs
}
