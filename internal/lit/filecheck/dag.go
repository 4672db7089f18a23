package filecheck

// This file places DAG directives. Each takes its first match that overlaps no other of
// its group, and after an overlap it searches again from the end of what was in the way.
// Equal patterns would all retrace the same steps, so each starts where the last succeeded:
//
//	CHECK-DAG: a      a a a
//	CHECK-DAG: a      1 2 3     the third starts at the end of 1, not at the start of the text
//	CHECK-DAG: a

import (
	"slices"
	"sort"
)

// A group is the DAGs between two other directives, as far as they have been placed.
type group struct {
	claims  []claim // in order
	cursors map[link]*cursor
}

// A claim is the text that a DAG has taken.
type claim struct {
	interval
	reach int // where it starts, or else the earliest match that it has turned away
}

// A cursor stands for a row of pieces, and has the start of the last search that placed it.
type cursor struct{ start int }

// A link leads from a row of pieces, nil if it is empty, to the row with one more.
type link struct {
	from *cursor
	piece
}

// unordered checks groups of DAGs and the NOTs between them. It returns the end of
// the last group and the NOTs after it.
func (r *run) unordered(list []*directive, region interval) (end int, nots []*directive, ok bool) {
	var g group
	for i, d := range list {
		if d.kind == not {
			nots = append(nots, d)
			continue
		}
		if !r.place(d, &g, region) {
			return 0, nil, false
		}
		if i+1 == len(list) || list[i+1].kind == not {
			if !r.exclude(nots, interval{region.start, g.claims[0].start}) {
				return 0, nil, false
			}
			region.start, g, nots = g.claims[len(g.claims)-1].end, group{}, nil
		}
	}
	return region.start, nots, true
}

// place adds to g the first match of the DAG d that overlaps none of it.
func (r *run) place(d *directive, g *group, region interval) bool {
	at := new(cursor)
	if !d.usesWhatItDefines() && r.resolveAll(d) == nil {
		at = g.cursorOf(r.resolved)
	}
	for {
		at.start = max(at.start, region.start)
		found, ok := r.require(d, interval{at.start, region.end})
		if !ok {
			return false
		} else if r.AllowDAGOverlap && len(g.claims) > 0 {
			all := &g.claims[0]
			all.start, all.end = min(all.start, found.start), max(all.end, found.end)
			return true
		}
		past, ok := g.take(found)
		if ok {
			return true
		}
		at.start = past
	}
}

// take claims found, unless a claim is in the way: then it returns the end of that.
func (g *group) take(found interval) (obstacleEnd int, ok bool) {
	i := sort.Search(len(g.claims), func(i int) bool { return g.claims[i].end > found.start })
	if i < len(g.claims) {
		if next := &g.claims[i]; found.end > next.start {
			next.reach = min(next.reach, found.start)
			return next.end, false
		} else if found.end > next.reach {
			clear(g.cursors) // a match that next turned away would now stop here, and go on differently
		}
	}
	g.claims = slices.Insert(g.claims, i, claim{found, found.start})
	return 0, true
}

func (g *group) cursorOf(pieces []piece) (at *cursor) {
	if g.cursors == nil {
		g.cursors = map[link]*cursor{}
	}
	for _, pc := range pieces {
		pc.defines = "" // the name has no bearing on the match
		l := link{at, pc}
		if at = g.cursors[l]; at == nil {
			at = new(cursor)
			g.cursors[l] = at
		}
	}
	return at
}

// usesWhatItDefines reports whether each match of d, even one that is turned away, changes its pattern.
func (d *directive) usesWhatItDefines() bool {
	used := map[string]bool{}
	for _, pc := range d.pieces {
		if pc.kind == variablePiece {
			used[pc.text] = true
		}
		for _, use := range pc.expr.uses() {
			used[use.Name] = true
		}
		if used[pc.defines] {
			return true
		}
	}
	return false
}
