package analysis

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Removable reports whether in does nothing but write its registers, and so may be erased
// if they are not live. The head of a bundle answers for the whole bundle.
func Removable(in *mir.Instr) bool { return effects.Removable(in) }

// CanSwap reports whether a and b, two instructions of one function, could change places
// if they stood side by side: neither depends on the other through registers, memory or
// other effects. To move a further, ask about each instruction on its way. A debug
// instruction is never in the way, and mending killed and dead flags is left to the caller.
func CanSwap(a, b *mir.Instr) bool {
	if a.IsDebug() || b.IsDebug() {
		return true
	}
	f := a.Block().Function()
	return canPass(f, a, b) && canPass(f, b, a)
}

// canPass is the half of CanSwap that concerns what in does to other.
func canPass(f *mir.Function, in, other *mir.Instr) bool {
	if holdsItsPlace(in) || effects.RaisesAcross(in, other) {
		return false
	}
	for _, o := range in.Operands {
		overlaps := func(p mir.Operand) bool { return f.Target.Overlap(o.Reg, p.Reg) }
		// Moving the stack pointer makes and unmakes memory.
		movesStack := o.Reg.IsPhysical() && f.Target.MayBeReserved(o.Reg) && other.Has(targets.MayLoad|targets.MayStore)
		if o.RegMask() != nil || o.IsDef() && o.Reg != mir.NoReg && (movesStack || slices.ContainsFunc(other.Operands, overlaps)) {
			return false
		}
	}
	memory := effects.MemoryOf(f)
	accesses, _ := memory.Accesses(in)
	return !slices.ContainsFunc(accesses, func(a effects.Access) bool { return memory.Conflict(a, other) != "" })
}

func holdsItsPlace(in *mir.Instr) bool {
	return effects.Barrier(in) != "" || in.IsPHI() || in.Has(targets.Terminator) || in.Flags&(mir.FrameSetup|mir.FrameDestroy) != 0 ||
		in.Is(targets.CFIInstruction) || in.Is(targets.LifetimeStart) || in.Is(targets.LifetimeEnd)
}
