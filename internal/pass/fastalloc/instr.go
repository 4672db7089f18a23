package fastalloc

// An instruction is taken in the reverse of the order in which it acts: its defs, its
// register masks, its uses, its early clobbers.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (a *allocator) instr(in *mir.Instr) {
	a.step += 2
	a.masks, a.kept = a.masks[:0], a.kept[:0]
	a.findVirtual(in)

	readsPhysical := a.definePhysical(in)
	a.defineVirtual(in)
	for _, r := range a.defs {
		v := a.value(r)
		v.localDefs = v.localDefs[:len(v.localDefs)-1]
	}
	if a.err != nil {
		return
	}
	a.freeDefs(in)
	a.clobber()
	if readsPhysical {
		a.usePhysical(in)
	}
	a.useVirtual(in)
	for _, r := range a.uses {
		if v := a.value(r); !in.IsDebug() {
			v.uses, v.localUses = v.uses-1, v.localUses-1
		}
	}
	a.freeEarlyClobbers(in)
	if in.Is(targets.Copy) && len(in.Operands) == 2 && in.Operands[0].Reg == in.Operands[1].Reg {
		// A copy of nothing is all that gives its register a value.
		if !in.Operands[1].Has(mir.Undef) || in.Operands[0].Has(mir.Dead) || !a.f.Properties.Has(mir.TracksLiveness) {
			a.redundant = append(a.redundant, in)
		}
	}
}

func (a *allocator) isTracked(r mir.Reg) bool { return r.IsPhysical() && !a.regs.Reserved(r) }

// definePhysical clears the registers that in writes by name, and collects its masks.
func (a *allocator) definePhysical(in *mir.Instr) (readsPhysical bool) {
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case o.RegMask() != nil:
			a.masks = append(a.masks, o.RegMask())
		case !a.isTracked(o.Reg):
		case o.IsDef():
			if !a.displace(o.Reg) {
				o.Flags |= mir.Dead
			}
			a.hold(o.Reg, pinned)
		default:
			readsPhysical = readsPhysical || o.Reads()
		}
	}
	return readsPhysical
}

// isTiedToValue reports whether the def at i shares its register with a use that is read.
func isTiedToValue(in *mir.Instr, i int) bool {
	use, tied := in.TiedUse(i)
	return tied && !in.Operands[use].Has(mir.Undef)
}

// livesThrough reports whether the def at i needs its register while the uses are read.
func livesThrough(in *mir.Instr, i int) bool {
	o := &in.Operands[i]
	return o.Has(mir.EarlyClobber) || o.Reads() || isTiedToValue(in, i)
}

func (a *allocator) defineVirtual(in *mir.Instr) {
	// Giving out a register may add and remove operands, so each turn looks afresh.
	var counts map[*targets.Class]int
	careful := false
	for defs := make([]int, 0, 4); a.err == nil && len(a.defs) > 0; defs = defs[:0] {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.IsDef() && o.Reg.IsVirtual() {
				defs, careful = append(defs, i), careful || livesThrough(in, i)
			}
		}
		if len(defs) == 0 {
			return
		}
		next := defs[0]
		if careful {
			for i := range in.Operands {
				if o := &in.Operands[i]; o.IsUse() && o.Reg.IsPhysical() && (o.Reads() || allocatable.ClobbersEarly(in)) {
					a.take(o.Reg, a.step)
				}
			}
			if len(defs) > 1 && counts == nil {
				counts = a.competition(in, defs)
			}
			next = slices.MinFunc(defs, func(i, j int) int { return a.urgency(in, j, counts) - a.urgency(in, i, counts) })
		}
		a.define(in, next, livesThrough(in, next))
	}
}

// competition counts, for the class of each virtual def, the defs that may take one
// of its registers.
func (a *allocator) competition(in *mir.Instr, defs []int) map[*targets.Class]int {
	counts := map[*targets.Class]int{}
	for _, i := range defs {
		class := a.f.VReg(in.Operands[i].Reg).Class
		counts[class] = 0
		for _, o := range in.Operands {
			if o.IsDef() && o.Reg.IsVirtual() && a.f.VReg(o.Reg).Class.HasSubClass(class) ||
				o.IsDef() && o.Reg.IsPhysical() && slices.ContainsFunc(class.Regs, func(r mir.Reg) bool { return a.target.Overlap(r, o.Reg) }) {
				counts[class]++
			}
		}
	}
	return counts
}

// urgency ranks a def whose class may run out first, and then one of a whole register.
func (a *allocator) urgency(in *mir.Instr, i int, counts map[*targets.Class]int) (rank int) {
	o := &in.Operands[i]
	if class := a.f.VReg(o.Reg).Class; len(a.regs.Order(class)) < counts[class] {
		rank += 2
	}
	if _, tied := in.TiedUse(i); tied || o.Has(mir.EarlyClobber) || o.Sub == 0 && !o.Has(mir.Undef) {
		rank++
	}
	return rank
}

// meet returns the value that o names. If this is its last mention in the block and
// it cannot be needed later, o gets the flag last.
func (a *allocator) meet(o *mir.Operand, last mir.RegFlags) *value {
	v := a.value(o.Reg)
	if v.order == 0 {
		a.live = append(a.live, o.Reg)
		v.order = len(a.live)
		if v.liveOut = !o.Has(last) && a.mayLiveOut(v); !v.liveOut {
			o.Flags |= last
		}
	}
	return v
}

func (a *allocator) define(in *mir.Instr, i int, through bool) {
	o := &in.Operands[i]
	r, v := o.Reg, a.value(o.Reg)
	if below := v.reg; through && below != mir.NoReg && a.isTaken(below, true) {
		a.free(below)
		a.choose(r, mir.NoReg, true)
		in.InsertAfter(mir.NewInstr(a.target.Pseudo(targets.Copy), mir.Def(below), mir.Use(v.reg).With(mir.Killed)).At(in))
	}
	v.isUsed = v.isUsed || v.order != 0 && o.Reads()
	if a.meet(o, mir.Dead); v.reg == mir.NoReg {
		a.choose(r, mir.NoReg, through)
	}
	if a.err != nil {
		return
	}
	// Where an IMPLICIT_DEF of a part keeps the rest, llc does not spill, and loses that.
	if (v.reloaded || v.liveOut) && (!in.Is(targets.ImplicitDef) || in.Operands[i].Reads()) {
		a.spillAfter(in, r)
		v.isUsed = false
	}
	if v.reloaded, v.liveOut = false, false; in.Operands[i].Reads() {
		a.kept = append(a.kept, v.reg)
	}
	a.take(v.reg, a.step+1)
	a.rewrite(in, i, v.reg)
}

// freeDefs releases the registers that hold nothing before in.
func (a *allocator) freeDefs(in *mir.Instr) {
	for i := len(in.Operands) - 1; i >= 0; i-- {
		switch o := &in.Operands[i]; {
		case !o.IsDef():
		case o.Sub != 0: // the rest lives on, unless an implicit def says otherwise
			o.Sub = 0
		case a.isTracked(o.Reg) && !o.Has(mir.EarlyClobber) && !isTiedToValue(in, i) && !a.hasPartLivingThrough(in, o.Reg):
			a.free(o.Reg)
			a.take(o.Reg, 0)
		}
	}
}

// hasPartLivingThrough reports whether a part of whole is an early clobber of in, or was
// given to a def that is tied to a value. The implicit def of whole must not release it.
func (a *allocator) hasPartLivingThrough(in *mir.Instr, whole mir.Reg) bool {
	for i := range in.Operands {
		if o := &in.Operands[i]; (o.Has(mir.EarlyClobber) || o.IsDef() && o.Sub != 0 && isTiedToValue(in, i)) && a.target.Overlap(o.Reg, whole) {
			return true
		}
	}
	return false
}

// clobber displaces the values whose registers the masks do not preserve.
func (a *allocator) clobber() {
	if len(a.masks) == 0 {
		return
	}
	var buffer [32]mir.Reg
	lost := buffer[:0]
	for _, r := range a.holders {
		if r.IsVirtual() && a.isClobbered(a.value(r).reg) {
			lost = append(lost, r)
		}
	}
	slices.SortFunc(lost, func(x, y mir.Reg) int { return a.value(x).order - a.value(y).order })
	for _, r := range slices.Compact(lost) {
		a.displace(a.value(r).reg)
	}
}

func (a *allocator) usePhysical(in *mir.Instr) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reads() && a.isTracked(o.Reg) {
			if !a.displace(o.Reg) {
				o.Flags |= mir.Killed
			}
			a.hold(o.Reg, pinned)
			a.take(o.Reg, a.step+1)
		}
	}
}

func (a *allocator) useVirtual(in *mir.Instr) {
	for a.err == nil {
		i := firstVirtualRead(in)
		if i < 0 {
			break
		}
		o := &in.Operands[i]
		a.value(o.Reg).noteUse()
		v := a.meet(o, mir.Killed)
		if v.reg == mir.NoReg {
			hint := mir.NoReg
			if in.Is(targets.Copy) && in.Operands[1].Sub == 0 {
				hint = in.Operands[0].Reg
			}
			a.choose(o.Reg, hint, false)
		}
		v.isUsed = true
		a.take(v.reg, a.step+1)
		a.rewrite(in, i, v.reg)
	}
	for i := range in.Operands {
		if r := in.Operands[i].Reg; r.IsVirtual() && a.err == nil {
			a.useUndefined(in, r)
		}
	}
}

func firstVirtualRead(in *mir.Instr) int {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg.IsVirtual() && !o.Has(mir.Undef) {
			return i
		}
	}
	return -1
}

// useUndefined gives a register to all the undef reads of r. If one is tied, the others follow it.
func (a *allocator) useUndefined(in *mir.Instr, r mir.Reg) {
	preferred := a.value(r).reg
	for i := range in.Operands {
		o := &in.Operands[i]
		if def, tied := o.TiedDef(); tied && o.Reg == r {
			reg, regs := in.Operands[def].Reg, a.f.VReg(r).Class.Regs
			if j := slices.IndexFunc(regs, func(whole mir.Reg) bool { return a.target.SubReg(whole, o.Sub) == reg }); j >= 0 {
				preferred = regs[j]
			}
			o.Reg, o.Sub, o.Flags = reg, 0, o.Flags|mir.Renamable
		}
	}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg == r {
			reg, err := a.regs.ForUndefined(in, r, preferred)
			if a.fail(err); err != nil {
				return
			}
			o.Reg, o.Sub, o.Flags = a.target.SubReg(reg, o.Sub), 0, o.Flags|mir.Renamable
		}
	}
}

func (a *allocator) freeEarlyClobbers(in *mir.Instr) {
	for i := len(in.Operands) - 1; i >= 0; i-- {
		def := &in.Operands[i]
		overlaps := func(r mir.Reg) bool { return a.target.Overlap(r, def.Reg) }
		if def.Has(mir.EarlyClobber) && def.Reg.IsPhysical() && !slices.ContainsFunc(a.kept, overlaps) &&
			!slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsUse() && overlaps(o.Reg) }) {
			a.free(def.Reg)
		}
	}
}

// rewrite puts reg in the place of operand i. A def of a part keeps its index, as a
// sign to freeDefs.
func (a *allocator) rewrite(in *mir.Instr, i int, reg mir.Reg) {
	o := &in.Operands[i]
	isPart := o.Sub != 0
	o.Reg, o.Flags = a.target.SubReg(reg, o.Sub), o.Flags|mir.Renamable
	if !o.IsDef() {
		o.Sub = 0
	}
	switch {
	case !isPart:
	case o.Has(mir.Killed):
		liveness.MarkKilled(in, reg)
	case o.IsDef() && o.Has(mir.Undef) && o.Has(mir.Dead):
		liveness.MarkDead(in, reg)
	case o.IsDef() && o.Has(mir.Undef):
		liveness.MarkDefined(in, reg)
	}
}
