package backend

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// Lapses names the implicit uses that llc drops from its own output, and then demands on reading it.
type Lapses interface {
	DropsUseOf(r mir.Reg) bool
}

// DroppedUses returns the implicit uses that in lacks through such a lapse.
func (h *Hooks) DroppedUses(in *mir.Instr) (dropped []mir.Reg) {
	if h.Lapses == nil {
		return nil
	}
	for _, r := range in.Op.ImplicitUses {
		if !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() }) && h.Lapses.DropsUseOf(r) {
			dropped = append(dropped, r)
		}
	}
	return dropped
}
