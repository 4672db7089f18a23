package regalloc

import (
	"slices"
	"sort"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A value is a virtual register. Its parts are not told apart.
type value struct {
	reg      mir.Reg
	segments []segment // in order, each within one block
	mentions []mention // in order
	defs     int
	jumps    bool // from its def, and so must be in a register there; see jumpsWith

	recipe   *mir.Instr // a copy of its one def, if that can be repeated anywhere
	slot     *mir.StackObject
	places   []place   // where it has a register now, by start; see settle
	pieces   []*piece  // all that were made, some since cut up
	inMemory []mention // those that access its slot instead
}

// A mention is an instruction that reads or writes a value.
type mention struct {
	gap                  point
	reads, writes, early bool
}

// span returns the least that a piece must cover to serve m.
func (m mention) span() segment {
	s := segment{m.gap + atWork, m.gap + atWork}
	if m.reads {
		s.start = m.gap
	} else if m.early {
		s.start = m.gap + atEarly
	}
	if m.writes {
		s.end = m.gap + atDone
	}
	return s
}

// search returns the index of the first segment that ends after p.
func search(segments []segment, p point) int {
	return sort.Search(len(segments), func(i int) bool { return segments[i].end > p })
}

func covers(segments []segment, p point) bool {
	i := search(segments, p)
	return i < len(segments) && segments[i].start <= p
}

// within returns the mentions that s covers.
func within(mentions []mention, s segment) []mention {
	from := sort.Search(len(mentions), func(i int) bool { return mentions[i].span().start >= s.start })
	to := from + sort.Search(len(mentions)-from, func(i int) bool { return mentions[from+i].span().end > s.end })
	return mentions[from:to]
}

// findIntervals numbers the function, and finds where each value is live.
func (a *allocator) findIntervals() {
	a.number()
	a.values = append(a.values, make([]value, len(a.f.VRegs)-len(a.values))...)
	for i := range a.values {
		v := &a.values[i]
		*v = value{reg: targets.VirtualReg(i), segments: v.segments[:0], mentions: v.mentions[:0]}
	}
	for slot, in := range a.instrs {
		for i := 0; in != nil && i < len(in.Operands); i++ {
			if o := &in.Operands[i]; o.Reg.IsVirtual() && (o.IsDef() || o.Reads()) {
				a.value(o.Reg).note(point(slot)*perInstr, o)
			}
		}
	}
	live := liveness.NewRange(a.f)
	for i := range a.values {
		v := &a.values[i]
		live.Reset()
		for _, m := range v.mentions {
			live.Mention(a.blockAt(m.gap).Block, m.reads)
		}
		a.cutSegments(v, live)
		v.jumps = slices.ContainsFunc(v.mentions, func(m mention) bool { return m.writes && a.jumpsWith(v, m.gap) })
	}
}

func (v *value) note(gap point, o *mir.Operand) {
	if len(v.mentions) == 0 || v.mentions[len(v.mentions)-1].gap != gap {
		v.mentions = append(v.mentions, mention{gap: gap})
	}
	m := &v.mentions[len(v.mentions)-1]
	if o.IsDef() && !m.writes {
		v.defs++
	}
	m.reads, m.writes, m.early = m.reads || o.Reads(), m.writes || o.IsDef(), m.early || o.Has(mir.EarlyClobber)
}

func (a *allocator) cutSegments(v *value, live *liveness.Range) {
	mentions, ids := v.mentions, live.Spread()
	slices.SortFunc(ids, func(x, y int) int { return int(a.blocks[x].start - a.blocks[y].start) })
	for _, id := range ids {
		b := &a.blocks[id]
		if live.In(id) {
			v.segments = append(v.segments, segment{b.start, b.start})
		}
		for ; len(mentions) > 0 && mentions[0].gap < b.end; mentions = mentions[1:] {
			if mentions[0].reads {
				v.segments[len(v.segments)-1].end = mentions[0].span().end
			} else {
				v.segments = append(v.segments, mentions[0].span())
			}
		}
		if live.Out(id) {
			v.segments[len(v.segments)-1].end = b.end
		}
	}
}
