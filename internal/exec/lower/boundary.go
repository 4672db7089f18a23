package lower

// What a function owes to whoever enters it. The interpreter and the prover both go by this.

import (
	"iter"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Pushes returns the bytes that a call puts on the stack.
func (p *Program) Pushes() uint64 { return uint64(p.Word/8) * micro.Truth(p.SP != 0 && p.Link == 0) }

// EntryMask returns the registers that f must keep for its caller, or nil if they are not known.
func (p *Program) EntryMask(f *mir.Function) *targets.RegMask {
	if p.Described != nil {
		return p.Described.CallMask()
	} else if saved, ok := machines.Hooks(f.Target).CalleeSaved(f); ok {
		return p.Target.NewRegMask(saved)
	}
	return nil
}

// EndsInCall reports whether control that runs off a block after last, which may be nil, has just come from a call.
func EndsInCall(last *mir.Instr) bool {
	if last != nil && last.Has(targets.FrameDestroy) { // which frame lowering may remove
		last = last.Prev()
	}
	return last != nil && last.Has(targets.Call)
}

// LastWrites returns each physical register whose last write is not dead, given the
// instructions that a fragment has run, the latest first.
func (p *Program) LastWrites(ran iter.Seq[*mir.Instr]) (written []micro.Named) {
	var later []mir.Reg
	for in := range ran {
		for _, o := range in.Operands {
			covered := func(r mir.Reg) bool { return p.Target.Overlap(r, o.Reg) }
			if !o.IsDef() || !o.Reg.IsPhysical() || in.Is(targets.Bundle) || slices.ContainsFunc(later, covered) {
				continue
			}
			place := p.Register(o.Reg)
			if later = append(later, o.Reg); !o.Has(mir.Dead) && (place[0].Slot != p.SP || p.FlagsIn(place) != nil) {
				written = append(written, micro.Named{Reg: o.Reg, Value: place})
			}
		}
	}
	slices.Reverse(written)
	return written
}
