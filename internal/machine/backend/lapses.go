package backend

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Lapses names the implicit uses that llc drops from its own output, and then demands on reading it.
type Lapses interface {
	DropsUseOf(r mir.Reg) bool
}

// dropsDefOf reports whether llc may have left out in's implicit def of r. It does once
// it marks a wider register as dead.
func dropsDefOf(t *targets.Target, in *mir.Instr, r mir.Reg) bool {
	return slices.ContainsFunc(t.SuperRegs(r), func(wider mir.Reg) bool {
		return slices.Contains(in.Op.ImplicitDefs, wider) &&
			slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == wider && o.IsDef() && o.Has(mir.Dead) })
	})
}

// Names reports whether one of operands is r, as a def or else as a use.
func Names(operands []mir.Operand, r mir.Reg, isDef bool) bool {
	for i := len(operands) - 1; i >= 0; i-- { // those that are asked for are implicit, and come last
		if operands[i].Reg == r && operands[i].IsDef() == isDef {
			return true
		}
	}
	return false
}

// Dropped returns the implicit operands that in lacks through such lapses.
func (h *Hooks) Dropped(t *targets.Target, in *mir.Instr) (dropped []mir.Operand) {
	for _, r := range in.Op.ImplicitDefs {
		if !Names(in.Operands, r, true) && dropsDefOf(t, in, r) {
			dropped = append(dropped, mir.Def(r).With(mir.Implicit|mir.Dead))
		}
	}
	if h.Lapses == nil {
		return dropped
	}
	for _, r := range in.Op.ImplicitUses {
		if !Names(in.Operands, r, false) && h.Lapses.DropsUseOf(r) {
			dropped = append(dropped, mir.Use(r).With(mir.Implicit))
		}
	}
	return dropped
}
