package regalloc

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/base/reuse"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// occupancy says who holds each register unit when. Time is cut into pages, each with a
// short list, so that neither asking nor changing depends on the size of the function.
type occupancy struct {
	target    *targets.Target
	pages     int
	units     [][][]tenancy // by unit, then by page; nil for a unit that nothing holds
	lastTaken []point       // by register: where isFree last found it taken
	calls     []calls
	room      []tenancy   // for pages that are still empty
	rooms     [][]tenancy // all that room has been
	changes   int         // how often a page has been added to
}

const (
	pageSize       = 32 * perInstr
	usualTenancies = 4 // in a page
)

type tenancy struct {
	segment
	piece *piece // nil where the code names the register itself
}

// calls are the points at which one mask clobbers registers.
type calls struct {
	mask   *targets.RegMask
	points []point
}

// findFixedRanges starts afresh, with what the physical operands and masks occupy.
func (a *allocator) findFixedRanges() {
	t := a.target
	a.occupancy.release()
	a.occupancy = occupancy{target: t, pages: len(a.instrs)*int(perInstr)/int(pageSize) + 1, units: make([][][]tenancy, t.NumUnits()), lastTaken: make([]point, t.NumRegs())}
	open := make([]segment, t.NumUnits()) // by unit: since its last def
	var held []targets.Unit
	touch := func(r mir.Reg, b *block, s segment, begins bool) {
		if !r.IsPhysical() || a.regs.Reserved(r) {
			return
		}
		for _, u := range t.Units(r) {
			switch now := &open[u]; {
			case now.end == 0 && !begins:
				*now, held = segment{b.start, s.end}, append(held, u)
			case now.end == 0:
				*now, held = s, append(held, u)
			case begins && s.start > now.end:
				a.occupancy.addUnit(u, *now, nil)
				*now = s
			default:
				now.end = max(now.end, s.end)
			}
		}
	}
	for code := range a.f.Blocks() {
		b := &a.blocks[code.ID()]
		for gap := b.start + perInstr; gap < b.end-perInstr; gap += perInstr {
			operands := a.instrAt(gap).Operands
			for i := range operands {
				if o := &operands[i]; o.Reads() {
					touch(o.Reg, b, segment{gap, gap + atWork}, false)
				} else if o.RegMask() != nil {
					a.occupancy.addCall(o.RegMask(), gap+atWork)
				} else if o.IsUse() && o.Reg.IsPhysical() && allocatable.ClobbersEarly(a.instrAt(gap)) {
					a.occupancy.add(o.Reg, []segment{{gap + atEarly, gap + atWork}}, nil)
				}
			}
			for i := range operands {
				if o := &operands[i]; o.IsDef() {
					touch(o.Reg, b, mention{gap: gap, writes: true, early: o.Has(mir.EarlyClobber)}.span(), true)
				}
			}
		}
		for _, e := range code.Succs() {
			for _, in := range e.To.LiveIns {
				if !e.To.IsLandingPad {
					touch(in.Reg, b, b.segment, false)
				}
			}
		}
		for _, in := range code.LiveIns {
			if code.IsLandingPad {
				a.occupancy.add(in.Reg, []segment{{b.start, b.firstGap}}, nil)
			}
		}
		for _, u := range held {
			a.occupancy.addUnit(u, open[u], nil)
			open[u] = segment{}
		}
		held = held[:0]
	}
}

var (
	pageTables    reuse.Pool[[]tenancy]
	tenancyTables reuse.Pool[tenancy]
)

// release gives up the storage of o.
func (o *occupancy) release() {
	for _, pages := range o.units {
		pageTables.Give(pages)
	}
	for _, room := range o.rooms {
		tenancyTables.Give(room)
	}
}

func (o *occupancy) addCall(mask *targets.RegMask, p point) {
	i := slices.IndexFunc(o.calls, func(c calls) bool { return c.mask == mask })
	if i < 0 {
		i, o.calls = len(o.calls), append(o.calls, calls{mask: mask})
	}
	o.calls[i].points = append(o.calls[i].points, p)
}

func (o *occupancy) addUnit(u targets.Unit, s segment, p *piece) {
	if o.units[u] == nil {
		o.units[u] = pageTables.Take(o.pages)
	}
	for page := s.start / pageSize; page <= (s.end-1)/pageSize; page++ {
		o.changes++
		if o.units[u][page] == nil {
			if len(o.room) == 0 {
				o.room = tenancyTables.Take(min(o.pages, 64) * 4 * usualTenancies)
				o.rooms = append(o.rooms, o.room)
			}
			o.units[u][page], o.room = o.room[:0:usualTenancies], o.room[usualTenancies:]
		}
		o.units[u][page] = append(o.units[u][page], tenancy{s, p})
	}
}

func (o *occupancy) add(r mir.Reg, segments []segment, p *piece) {
	for _, u := range o.target.Units(r) {
		for _, s := range segments {
			o.addUnit(u, s, p)
		}
	}
}

func (o *occupancy) remove(r mir.Reg, segments []segment, p *piece) {
	for _, u := range o.target.Units(r) {
		for _, s := range segments {
			for page := s.start / pageSize; page <= (s.end-1)/pageSize; page++ {
				o.units[u][page] = slices.DeleteFunc(o.units[u][page], func(t tenancy) bool { return t.piece == p })
			}
		}
	}
}

// each calls visit on all that keeps r from holding a value throughout s, some of it
// more than once, until that returns false. It reports whether it got to the end.
func (o *occupancy) each(r mir.Reg, s segment, visit func(tenancy) bool) bool {
	for i := range o.calls {
		if span := o.calls[i].clobbering(r, s); span.start < span.end && !visit(tenancy{segment: span}) {
			return false
		}
	}
	for _, u := range o.target.Units(r) {
		for page := s.start / pageSize; page <= (s.end-1)/pageSize && o.units[u] != nil; page++ {
			for _, t := range o.units[u][page] {
				if t.start < s.end && s.start < t.end && !visit(t) {
					return false
				}
			}
		}
	}
	return true
}

// isFree reports whether nothing but p holds r in the segments.
func (o *occupancy) isFree(r mir.Reg, segments []segment, p *piece) bool {
	isOwn := func(t tenancy) bool { return p != nil && t.piece == p }
	// Long pieces mostly meet the same obstacle as the last, which may be far from their start.
	if last := o.lastTaken[r]; len(segments) > 0 && segments[0].start+pageSize < last && covers(segments, last) && !o.each(r, segment{last, last + 1}, isOwn) {
		return false
	}
	for _, s := range segments {
		if !o.each(r, s, func(t tenancy) bool {
			o.lastTaken[r] = max(t.start, s.start)
			return isOwn(t)
		}) {
			return false
		}
	}
	return true
}

// conflict returns the least part of s outside which r is free. It is empty if r is free throughout.
// It is each for the search of regions, which spends most of its time here.
func (o *occupancy) conflict(r mir.Reg, s segment, hasCall bool) (c segment) {
	c = segment{s.end, s.start}
	for i := 0; hasCall && i < len(o.calls); i++ {
		if span := o.calls[i].clobbering(r, s); span.start < span.end {
			c = segment{min(c.start, span.start), max(c.end, span.end)}
		}
	}
	for _, u := range o.target.Units(r) {
		pages := o.units[u]
		for page := s.start / pageSize; page <= (s.end-1)/pageSize && pages != nil; page++ {
			for _, t := range pages[page] {
				if t.start < s.end && s.start < t.end {
					if c = (segment{min(c.start, max(t.start, s.start)), max(c.end, min(t.end, s.end))}); c == s {
						return c
					}
				}
			}
		}
	}
	return c
}

// clobbering returns the span from the first to the last of the calls that clobber r within s.
func (c *calls) clobbering(r mir.Reg, s segment) segment {
	if c.mask.Preserves(r) {
		return segment{}
	}
	first, _ := slices.BinarySearch(c.points, s.start+1)
	if first == len(c.points) || c.points[first] >= s.end {
		return segment{}
	}
	after, _ := slices.BinarySearch(c.points, s.end)
	return segment{c.points[first], c.points[after-1] + 1}
}

func (o *occupancy) hasCall(s segment) bool {
	return slices.ContainsFunc(o.calls, func(c calls) bool {
		i, _ := slices.BinarySearch(c.points, s.start)
		return i < len(c.points) && c.points[i] < s.end
	})
}
