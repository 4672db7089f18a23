package regalloc

import (
	"iter"
	"math/bits"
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

// cutMentions is within for segments that come in order. It also returns the mentions that are left for later ones.
func cutMentions(mentions []mention, s segment) (covered, rest []mention) {
	for len(mentions) > 0 && mentions[0].span().start < s.start {
		mentions = mentions[1:]
	}
	n := 0
	for n < len(mentions) && mentions[n].span().end <= s.end {
		n++
	}
	return mentions[:n], mentions[n:]
}

// storage holds the lists of all the values, which are found several times over.
type storage struct {
	mentions []mention
	segments []segment
	places   []place
	counts   []int32  // by virtual register: of the operands that name it
	layout   []*block // in order
	chosen   []uint64 // a bit for each of those
}

// findIntervals numbers the function, and finds where each value is live.
func (a *allocator) findIntervals() {
	a.number()
	a.values = append(a.values, make([]value, len(a.f.VRegs)-len(a.values))...)
	a.makeRoomForMentions()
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

func (a *allocator) makeRoomForMentions() {
	s, all := &a.storage, 0
	s.counts = append(s.counts[:0], make([]int32, len(a.values))...)
	for _, in := range a.instrs {
		for i := 0; in != nil && i < len(in.Operands); i++ {
			if r := in.Operands[i].Reg; r.IsVirtual() {
				s.counts[r.Index()]++
				all++
			}
		}
	}
	s.mentions, s.segments = slices.Grow(s.mentions[:0], all), s.segments[:0]
	room := s.mentions[:all]
	for i, n := range s.counts {
		a.values[i], room = value{reg: targets.VirtualReg(i), mentions: room[:0:n]}, room[n:]
	}
}

// inLayoutOrder yields the blocks that have these IDs.
func (a *allocator) inLayoutOrder(ids []int) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		s, low, high := &a.storage, len(a.storage.chosen), -1
		for _, id := range ids {
			at := a.blocks[id].place
			s.chosen[at/64] |= 1 << (at % 64)
			low, high = min(low, at/64), max(high, at/64)
		}
		for word := low; word <= high; word++ {
			for ; s.chosen[word] != 0; s.chosen[word] &= s.chosen[word] - 1 {
				if !yield(s.layout[64*word+bits.TrailingZeros64(s.chosen[word])]) {
					clear(s.chosen)
					return
				}
			}
		}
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
	if s, most := &a.storage, len(ids)+len(mentions); cap(s.segments)-len(s.segments) < most {
		s.segments = make([]segment, 0, max(2*cap(s.segments), most, len(a.instrs)))
	}
	v.segments = a.storage.segments[len(a.storage.segments):]
	for b := range a.inLayoutOrder(ids) {
		id := b.ID()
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
	a.storage.segments, v.segments = a.storage.segments[:len(a.storage.segments)+len(v.segments)], slices.Clip(v.segments)
}
