package regalloc

import (
	"cmp"
	"math"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A hint is a register with which some copies would vanish, and how often those run.
type hint struct {
	register  mir.Reg
	frequency float64
}

// maxSiblings bounds the search among the pieces of one value.
const maxSiblings = 64

// registerAt returns the register that v has at p, or NoReg.
func (v *value) registerAt(p point) mir.Reg {
	for _, piece := range v.pieces[max(len(v.pieces)-maxSiblings, 0):] {
		if piece.register != mir.NoReg && covers(piece.extent, p) {
			return piece.register
		}
	}
	return mir.NoReg
}

// hints returns those of p, the best first. With foresight, a partner that has no register
// yet passes on the physical ones that it is itself copied to or from.
func (a *allocator) hints(p *piece, foresight bool) (hints []hint) {
	a.hinted += len(p.served)
	class := a.classOf(p.reg)
	add := func(r mir.Reg, index targets.SubIndex, frequency float64) {
		if r = a.wholeOf(r, index, class); r == mir.NoReg {
			return
		}
		if i := slices.IndexFunc(hints, func(h hint) bool { return h.register == r }); i >= 0 {
			hints[i].frequency += frequency
		} else {
			hints = append(hints, hint{r, frequency})
		}
	}
	for _, m := range p.served {
		a.eachPartner(p.reg, m, func(own, other *mir.Operand, frequency float64) {
			r := other.Reg
			if r.IsVirtual() {
				r = a.value(r).registerAt(m.gap + atWork - point(btoi(other.IsUse())))
			}
			if r != mir.NoReg {
				add(a.target.SubReg(r, other.Sub), own.Sub, frequency)
			} else if foresight && other.Reg.IsVirtual() && len(a.value(other.Reg).mentions) <= 8 {
				for _, further := range a.value(other.Reg).mentions {
					a.eachPartner(other.Reg, further, func(between, far *mir.Operand, next float64) {
						if far.Reg.IsPhysical() && between.Sub == other.Sub {
							add(far.Reg, own.Sub, min(frequency, next)/2)
						}
					})
				}
			}
		})
	}
	for _, s := range p.extent {
		if b := a.blockAt(s.start); s.start == s.start.gap() && s.start != b.start {
			add(p.registerAt(s.start-1), 0, b.frequency)
		}
		if b := a.blockAt(s.end - 1); s.end == s.end.gap() && s.end != b.end {
			add(p.registerAt(s.end), 0, b.frequency)
		}
	}
	add(a.f.VReg(p.reg).Hint, 0, minFrequency)
	slices.SortStableFunc(hints, func(x, y hint) int { return cmp.Compare(y.frequency, x.frequency) })
	return hints
}

// untiedShare is how much of a copy an untied instruction counts for. It costs only bytes.
const untiedShare = 0.01

// eachPartner visits the operands that r's would best share a register with at m.
func (a *allocator) eachPartner(r mir.Reg, m mention, visit func(own, other *mir.Operand, frequency float64)) {
	in, frequency := a.instrAt(m.gap), a.blockAt(m.gap).frequency
	if !in.Is(targets.Copy) {
		if frequency *= untiedShare; carriers(in) == nil || !a.untied[in] {
			return
		}
	}
	result := &in.Operands[0]
	for i := range carriers(in) {
		if source := &in.Operands[1+i]; source.Reg == r && result.Reg != r {
			visit(source, result, frequency)
		} else if result.Reg == r && source.Reg != r && source.Reg != mir.NoReg {
			visit(result, source, frequency)
		}
	}
}

// wholeOf returns the allocatable register of class whose part at index is r, or NoReg.
func (a *allocator) wholeOf(r mir.Reg, index targets.SubIndex, class *targets.Class) mir.Reg {
	if !r.IsPhysical() {
		return mir.NoReg
	}
	if index != 0 {
		wider := a.target.SuperRegs(r)
		i := slices.IndexFunc(wider, func(whole mir.Reg) bool { return class.Contains(whole) && a.target.SubReg(whole, index) == r })
		if i < 0 {
			return mir.NoReg
		}
		r = wider[i]
	}
	if !slices.Contains(a.regs.Order(class), r) {
		return mir.NoReg
	}
	return r
}

func (a *allocator) saving(hints []hint, r mir.Reg) float64 {
	if i := slices.IndexFunc(hints, func(h hint) bool { return h.register == r }); i >= 0 {
		return hints[i].frequency
	}
	return 0
}

// Weighing a move takes time in step with the piece, so a large one puts up with only so many.
const (
	largePiece      = 256
	maxDisturbances = 32
)

func (p *piece) mayBeDisturbed() bool {
	p.disturbed++
	return p.disturbed <= maxDisturbances || len(p.served)+len(p.parts)+int((p.extent[len(p.extent)-1].end-p.extent[0].start)/pageSize) < largePiece
}

// evictForHint gives p the register h if its holders can all move to others at less cost.
func (a *allocator) evictForHint(p *piece, h hint) bool {
	victims, ok := a.victims(p, h.register, (*piece).mayBeDisturbed)
	if !ok || len(victims) > 3 {
		return false
	}
	old, gain := make([]mir.Reg, len(victims)), h.frequency
	if p.register != mir.NoReg {
		gain -= a.saving(a.hints(p, false), p.register)
	}
	for i, victim := range victims {
		if old[i] = victim.register; a.saving(a.hints(victim, false), victim.register) >= gain {
			return false
		}
	}
	own := p.register
	for _, moved := range append(victims, p) {
		if moved.register != mir.NoReg {
			a.unassign(moved)
		}
	}
	a.assign(p, h.register)
	for i, victim := range victims {
		if gain -= a.moveAside(victim, old[i]); gain <= 0 {
			for _, moved := range append(victims, p) {
				if moved.register != mir.NoReg {
					a.unassign(moved)
				}
			}
			for i, victim := range victims {
				a.assign(victim, old[i])
			}
			if own != mir.NoReg {
				a.assign(p, own)
			}
			return false
		}
	}
	return true
}

// moveAside gives p, which had the register old, the best free one. It returns what that costs.
func (a *allocator) moveAside(p *piece, old mir.Reg) float64 {
	hints := a.hints(p, false)
	for _, h := range hints {
		if a.occupancy.isFree(h.register, p.extent, nil) {
			a.assign(p, h.register)
			return a.saving(hints, old) - h.frequency + a.costOfSaving(h.register, p)
		}
	}
	for _, r := range a.order(p) {
		if a.occupancy.isFree(r, p.extent, nil) {
			a.assign(p, r)
			return a.saving(hints, old) + a.costOfSaving(r, p)
		}
	}
	return math.Inf(1)
}

// costOfSaving returns what the prologue and epilogue would spend on r for p alone.
func (a *allocator) costOfSaving(r mir.Reg, p *piece) float64 {
	const saveAndRestore = 2
	if !a.regs.NeedsSaving(r) {
		return 0
	}
	for _, page := range a.occupancy.units[a.target.Units(r)[0]] {
		if slices.ContainsFunc(page, func(t tenancy) bool { return t.piece != p }) {
			return 0
		}
	}
	return saveAndRestore
}

// improveHints moves pieces to better registers, now that all their partners have one.
func (a *allocator) improveHints() {
	for range 2 {
		for i := range a.values {
			for _, p := range a.values[i].pieces {
				if p.register != mir.NoReg {
					a.improve(p)
				}
			}
		}
	}
}

func (a *allocator) improve(p *piece) {
	hints := a.hints(p, false)
	for _, h := range hints {
		if h.frequency <= a.saving(hints, p.register) {
			return
		}
		if a.occupancy.isFree(h.register, p.extent, p) {
			a.unassign(p)
			a.assign(p, h.register)
			return
		} else if h.frequency >= a.blockAt(p.parts[0].start).frequency*untiedShare*2 && !a.target.Overlap(h.register, p.register) && a.evictForHint(p, h) {
			return
		}
	}
}
