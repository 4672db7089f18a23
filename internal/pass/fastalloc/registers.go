package fastalloc

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// What it costs to take a register from the value that has it.
const (
	costOfReload = 50 // the value is spilled anyway
	costOfSpill  = 100
	hintBonus    = 20
	unavailable  = 1 << 30
)

// units is the target's Units, which is asked for too often to go through its tables.
func (a *allocator) units(reg mir.Reg) []targets.Unit {
	if a.unitsOf[reg] == nil {
		a.unitsOf[reg] = a.target.Units(reg)
	}
	return a.unitsOf[reg]
}

func (a *allocator) hold(reg, holder mir.Reg) {
	for _, unit := range a.units(reg) {
		a.holders[unit] = holder
	}
}

func (a *allocator) take(reg mir.Reg, mark uint32) {
	for _, unit := range a.units(reg) {
		a.taken[unit] = mark
	}
}

// isTaken reports whether another operand of the instruction has a part of reg. For a
// def that lives through it, its physical uses and its masks count too.
func (a *allocator) isTaken(reg mir.Reg, through bool) bool {
	least := a.step + 1
	if through {
		least = a.step
	}
	return through && a.isClobbered(reg) ||
		slices.ContainsFunc(a.units(reg), func(unit targets.Unit) bool { return a.taken[unit] >= least })
}

func (a *allocator) isClobbered(reg mir.Reg) bool {
	return slices.ContainsFunc(a.masks, func(mask *targets.RegMask) bool { return !mask.Preserves(reg) })
}

// free releases reg, or the whole register of the value that has it.
func (a *allocator) free(reg mir.Reg) {
	if holder := a.holders[a.units(reg)[0]]; holder.IsVirtual() {
		a.hold(a.value(holder).reg, mir.NoReg)
		a.value(holder).reg = mir.NoReg
	} else if holder == pinned {
		a.hold(reg, mir.NoReg)
	}
}

// displace empties reg for the instruction at hand, and reloads after it the values
// that were there. It reports whether anything below needed reg.
func (a *allocator) displace(reg mir.Reg) (wasHeld bool) {
	for _, unit := range a.units(reg) {
		holder := a.holders[unit]
		if holder.IsVirtual() {
			next := a.in.Next()
			for next != nil && a.isSpillOfAsmOutput(next) {
				next = next.Next()
			}
			a.reload(next, holder)
			a.free(a.value(holder).reg)
			a.value(holder).reloaded = true
		}
		a.holders[unit], wasHeld = mir.NoReg, wasHeld || holder != mir.NoReg
	}
	return wasHeld
}

func (a *allocator) cost(reg mir.Reg) (cost int) {
	for _, unit := range a.units(reg) {
		switch holder := a.holders[unit]; {
		case holder == pinned:
			return unavailable
		case holder == mir.NoReg || cost != 0:
		case a.value(holder).slot != nil || a.value(holder).liveOut:
			cost = costOfReload
		default:
			cost = costOfSpill
		}
	}
	return cost
}

// choose gives r a free register, a hinted one if it can, and else the cheapest.
func (a *allocator) choose(r, hint mir.Reg, through bool) {
	class := a.f.VReg(r).Class
	suits := func(reg mir.Reg) bool {
		return reg.IsPhysical() && class.Contains(reg) && !a.regs.Reserved(reg) && !a.isTaken(reg, through)
	}
	if suits(hint) && a.cost(hint) == 0 {
		a.assign(r, hint)
		return
	}
	origin := a.copiedFrom(a.value(r))
	if suits(origin) && a.cost(origin) == 0 {
		a.assign(r, origin)
		return
	}
	best, least := mir.NoReg, unavailable-hintBonus
	for _, reg := range a.regs.Order(class) {
		if a.isTaken(reg, through) {
			continue
		}
		cost := a.cost(reg)
		if cost == 0 {
			best = reg
			break
		}
		if reg == hint || reg == origin {
			cost -= hintBonus
		}
		if cost < least {
			best, least = reg, cost
		}
	}
	if best == mir.NoReg {
		a.runOut(r)
		return
	}
	a.displace(best)
	a.assign(r, best)
}

func (a *allocator) runOut(r mir.Reg) { a.fail(allocatable.RanOut(a.in, r)) }

func (a *allocator) assign(r, reg mir.Reg) {
	a.value(r).reg = reg
	a.hold(reg, r)
	a.resolveDebugValues(r)
}
