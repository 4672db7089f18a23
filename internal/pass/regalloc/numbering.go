package regalloc

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A point is a moment in the function, in layout order. An instruction has four, and so
// have the start and the end of each block.
type point int32

const (
	atGap   point = iota // before the instruction, where moves go
	atEarly              // early clobbers are written
	atWork               // uses end, and defs begin
	atDone               // defs that nothing reads end
	perInstr
)

func (p point) gap() point { return p &^ (perInstr - 1) }

// A segment is the points from start up to, but not including, end.
type segment struct{ start, end point }

type block struct {
	*mir.Block
	segment
	firstGap, lastGap point // the first and last at which a move may go
	lastGapForPad     point // the same, for a value that a landing pad or an asm goto needs
	frequency         float64
	isFrameless       bool // it would best touch no stack slot
	place             int  // in the layout
	in, out           int  // its bundles
}

type numbering struct {
	instrs  []*mir.Instr // by point/perInstr; nil at the ends of blocks
	blockOf []*block     // likewise
	blocks  []block      // by ID
}

func (n *numbering) instrAt(p point) *mir.Instr { return n.instrs[p/perInstr] }

func (n *numbering) blockAt(p point) *block { return n.blockOf[p/perInstr] }

func isEnteredAbnormally(e mir.Edge) bool { return e.To.IsLandingPad || e.To.IsInlineAsmBrTarget }

func (a *allocator) number() {
	if a.instrs == nil {
		size := 2 * a.f.NumBlockIDs()
		for range a.f.Instrs() {
			size++
		}
		size += size / 4 // for the copies that ties become
		a.instrs, a.blockOf = make([]*mir.Instr, 0, size), make([]*block, 0, size)
	}
	a.instrs, a.blockOf = a.instrs[:0], a.blockOf[:0]
	if a.blocks == nil {
		a.blocks = make([]block, a.f.NumBlockIDs())
		a.findBundles()
		for code := range a.f.Blocks() {
			b := &a.blocks[code.ID()]
			b.place, a.storage.layout = len(a.storage.layout), append(a.storage.layout, b)
		}
		a.storage.chosen = make([]uint64, len(a.blocks)/64+1)
	}
	for code := range a.f.Blocks() {
		b := &a.blocks[code.ID()]
		add := func(in *mir.Instr) point {
			a.instrs, a.blockOf = append(a.instrs, in), append(a.blockOf, b)
			return point(len(a.instrs)-1) * perInstr
		}
		b.Block, b.frequency, b.start, b.firstGap, b.lastGap, b.lastGapForPad = code, a.frequency[code.ID()], add(nil), 0, 0, 0
		terminator := code.FirstTerminator()
		for in := range code.Instrs() {
			if in.IsDebug() {
				continue
			}
			gap := add(in)
			if b.firstGap == 0 && (!in.IsLabel() || !code.IsLandingPad) {
				b.firstGap = gap
			}
			if in == terminator {
				b.lastGap = gap
			} else if in.Has(targets.Call) || in.Is(targets.InlineAsmBr) {
				b.lastGapForPad = gap
			}
		}
		last := add(nil)
		b.firstGap, b.lastGap, b.end = cmp.Or(b.firstGap, last), cmp.Or(b.lastGap, last), last+perInstr
		if b.lastGapForPad == 0 || !slices.ContainsFunc(code.Succs(), isEnteredAbnormally) {
			b.lastGapForPad = b.lastGap
		}
	}
}

func (a *allocator) findBundles() {
	leader := make([]int, 2*len(a.blocks))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	for b := range a.f.Blocks() {
		for _, e := range b.Succs() {
			leader[find(2*b.ID()+1)] = find(2 * e.To.ID())
		}
	}
	for id := range a.blocks {
		a.blocks[id].in, a.blocks[id].out = find(2*id), find(2*id+1)
	}
}

// lastGapOf returns the last gap of b at which v may change its place.
func (a *allocator) lastGapOf(v *value, b *block) point {
	if b.lastGapForPad != b.lastGap && slices.ContainsFunc(b.Succs(), func(e mir.Edge) bool {
		return isEnteredAbnormally(e) && covers(v.segments, a.blocks[e.To.ID()].start)
	}) && (covers(v.segments, b.lastGapForPad) || covers(v.segments, b.lastGapForPad+atWork)) {
		return b.lastGapForPad
	}
	return b.lastGap
}

// jumpsWith reports whether the instruction at gap, which writes v, may itself take v to a
// landing pad or to the target of an asm goto. No code can be put on that edge.
func (a *allocator) jumpsWith(v *value, gap point) bool {
	b := a.blockAt(gap)
	return gap == b.lastGapForPad && gap != b.lastGap && a.lastGapOf(v, b) == gap
}
