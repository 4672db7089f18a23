package regalloc

// Two registers may become one, or one a part of the other, unless one of them is
// written while the other is live, by anything but a copy between them. The most frequent
// copies are tried first. If that makes an interval too long, splitting cuts it again
// where it costs least.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A location is a part of a virtual register, or with index 0 the whole.
type location struct {
	reg   mir.Reg
	index targets.SubIndex
}

type coalescer struct {
	*allocator
	merged []location // by register: where it went, or NoReg
	writes [][]point  // by register, in order
}

// A join is an instruction whose result would best be where one of its sources is.
type join struct {
	in        *mir.Instr
	source    int
	frequency float64
}

// untiedUrgency puts an untied instruction behind the copies of its block.
const untiedUrgency = 0.9

func (a *allocator) coalesce() {
	c := coalescer{a, make([]location, len(a.values)), make([][]point, len(a.values))}
	var joins []join
	for slot, in := range a.instrs {
		switch frequency := a.blockOf[slot].frequency; {
		case in == nil, a.resumes:
		case in.Is(targets.Copy) && a.isBetterRemade(in, frequency):
		case in.Is(targets.Copy) && len(in.Operands) == 2:
			joins = append(joins, join{in, 1, frequency})
		case a.untied[in]:
			for i := range carriers(in) {
				joins = append(joins, join{in, 1 + i, frequency * untiedUrgency / float64(1+i)})
			}
		}
	}
	slices.SortStableFunc(joins, func(x, y join) int { return cmp.Compare(y.frequency, x.frequency) })
	for i := range a.values {
		for _, m := range a.values[i].mentions {
			if m.writes {
				c.writes[i] = append(c.writes[i], m.gap+atWork-point(btoi(m.early)))
			}
		}
	}
	for _, j := range joins {
		if to, from := &j.in.Operands[0], &j.in.Operands[j.source]; to.Reg.IsVirtual() && from.Reg.IsVirtual() && !from.Has(mir.Undef) {
			c.tryJoin(c.locate(to), c.locate(from))
		}
	}
	c.rename()
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (c *coalescer) find(r mir.Reg) location {
	to := c.merged[r.Index()]
	if to.reg == mir.NoReg {
		return location{r, 0}
	}
	root := c.find(to.reg)
	root.index = c.compose(root.index, to.index)
	return root
}

func (c *coalescer) compose(outer, inner targets.SubIndex) targets.SubIndex {
	if outer == 0 || inner == 0 {
		return outer + inner
	}
	return c.target.Compose(outer, inner)
}

func (c *coalescer) locate(o *mir.Operand) location {
	at := c.find(o.Reg)
	return location{at.reg, c.compose(at.index, o.Sub)}
}

// fewRegisters is the size of a class that a value is not narrowed to for the sake of a copy.
const fewRegisters = 4

func (c *coalescer) tryJoin(x, y location) {
	size := func(l location) int { return len(c.value(l.reg).segments) + len(c.writes[l.reg.Index()]) }
	if x.index == y.index && size(x) < size(y) || x.index == 0 && y.index != 0 {
		x, y = y, x
	}
	// y goes into x.
	class, index := c.target.CommonSubClass(c.classOf(x.reg), c.classOf(y.reg)), targets.SubIndex(0)
	if x.reg == y.reg || x.index != y.index && y.index != 0 || c.value(x.reg).jumps || c.value(y.reg).jumps {
		return
	} else if x.index != y.index {
		class, index = c.target.MatchingSuperClass(c.classOf(x.reg), c.classOf(y.reg), x.index), x.index
	}
	if class == nil || !class.Allocatable || len(c.regs.Order(class)) == 0 {
		return
	}
	for _, l := range [...]location{x, y} {
		if left := len(c.regs.Order(class)); left <= fewRegisters && left < len(c.regs.Order(c.classOf(l.reg))) && len(c.value(l.reg).segments) > 1 {
			return
		}
	}
	c.merged[y.reg.Index()] = location{x.reg, index}
	if c.overwrites(x.reg, y.reg) || c.overwrites(y.reg, x.reg) {
		c.merged[y.reg.Index()] = location{}
		return
	}
	c.f.VReg(x.reg).Class = class
	c.value(x.reg).segments = union(c.value(x.reg).segments, c.value(y.reg).segments)
	c.writes[x.reg.Index()] = mergePoints(c.writes[x.reg.Index()], c.writes[y.reg.Index()])
	c.value(y.reg).segments, c.writes[y.reg.Index()] = nil, nil
}

// overwrites reports whether, with the two merged, a write of x would destroy y.
func (c *coalescer) overwrites(x, y mir.Reg) bool {
	writes, live := c.writes[x.Index()], c.value(y).segments
	if len(writes) <= len(live) {
		return slices.ContainsFunc(writes, func(p point) bool { return covers(live, p) && !c.isIdentity(c.instrAt(p)) })
	}
	for _, s := range live {
		for i, _ := slices.BinarySearch(writes, s.start); i < len(writes) && writes[i] < s.end; i++ {
			if !c.isIdentity(c.instrAt(writes[i])) {
				return true
			}
		}
	}
	return false
}

func (c *coalescer) isIdentity(in *mir.Instr) bool {
	return in.Is(targets.Copy) && len(in.Operands) == 2 && in.Operands[0].Reg.IsVirtual() && in.Operands[1].Reg.IsVirtual() &&
		!in.Operands[1].Has(mir.Undef) && c.locate(&in.Operands[0]) == c.locate(&in.Operands[1])
}

// union reuses the longer list, and touches only the stretch of it that the other reaches.
func union(x, y []segment) []segment {
	if len(x) < len(y) {
		x, y = y, x
	}
	if len(y) == 0 {
		return x
	}
	from, to := search(x, y[0].start-1), min(search(x, y[len(y)-1].end)+1, len(x))
	all := slices.Concat(x[from:to], y)
	slices.SortFunc(all, func(s, t segment) int { return int(s.start - t.start) })
	return slices.Replace(x, from, to, fuse(all[:0], all)...)
}

// fuse appends sorted segments to into, joining those that touch.
func fuse(into, segments []segment) []segment {
	for _, s := range segments {
		if last := len(into) - 1; last >= 0 && into[last].end >= s.start {
			into[last].end = max(into[last].end, s.end)
		} else {
			into = append(into, s)
		}
	}
	return into
}

func mergePoints(x, y []point) []point {
	if len(x) < len(y) {
		x, y = y, x
	}
	for _, p := range y {
		i, _ := slices.BinarySearch(x, p)
		x = slices.Insert(x, i, p)
	}
	return x
}

// rename gives each operand its new register, and removes the copies that now do nothing.
func (c *coalescer) rename() {
	for in := range c.f.Instrs() {
		if c.isIdentity(in) {
			in.Erase()
			continue
		}
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Reg.IsVirtual() {
				at := c.locate(o)
				if o.IsDef() && o.Sub == 0 && at.index != 0 {
					o.Flags |= mir.Undef
				}
				o.Reg, o.Sub = at.reg, at.index
			}
		}
		if o := in.Operands; c.untied[in] && len(carriers(in)) == 2 && o[0].Reg == o[2].Reg && o[0].Reg != o[1].Reg {
			o[1], o[2] = o[2], o[1]
		} else if in.Is(targets.Copy) && o[1].Has(mir.Undef) && o[0].Reg.IsVirtual() && !o[0].Reads() {
			in.Op, in.Operands = c.target.Pseudo(targets.ImplicitDef), o[:1]
		}
	}
}
