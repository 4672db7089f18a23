// Package liveness works out which registers hold a value that is still needed.
package liveness

import (
	"maps"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// LiveIns returns the physical registers that are live on entry to b, judging by
// its instructions and the live-ins of its successors. It names the widest
// registers it can, in the target's order, and leaves out the reserved ones.
func LiveIns(b *mir.Block) []mir.LiveIn {
	live := physical{b.Function().Target, map[mir.Reg]bool{}}
	for _, e := range b.Succs() {
		for _, in := range e.To.LiveIns {
			live.add(in.Reg)
		}
	}
	for in := range b.Backward() {
		if !in.IsDebug() {
			live.stepBack(in)
		}
	}
	var liveIns []mir.LiveIn
	for _, r := range slices.Sorted(maps.Keys(live.regs)) {
		if live.isNamed(r) && !slices.ContainsFunc(live.target.SuperRegs(r), live.isNamed) {
			liveIns = append(liveIns, mir.LiveIn{Reg: r, Lanes: mir.AllLanes})
		}
	}
	return liveIns
}

// physical is a set of registers that holds the parts of each of its members.
type physical struct {
	target *targets.Target
	regs   map[mir.Reg]bool
}

func (p physical) isNamed(r mir.Reg) bool { return p.regs[r] && !p.target.Reserved(r) }

func (p physical) add(r mir.Reg) {
	p.regs[r] = true
	for _, part := range p.target.SubRegs(r) {
		p.regs[part] = true
	}
}

func (p physical) stepBack(in *mir.Instr) {
	for i := range in.Operands {
		o := &in.Operands[i]
		if mask := o.RegMask(); mask != nil {
			maps.DeleteFunc(p.regs, func(r mir.Reg, _ bool) bool { return !mask.Preserves(r) })
		} else if o.IsDef() && o.Reg.IsPhysical() {
			maps.DeleteFunc(p.regs, func(r mir.Reg, _ bool) bool { return p.target.Overlap(r, o.Reg) })
		}
	}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reads() && o.Reg.IsPhysical() {
			p.add(o.Reg)
		}
	}
}
