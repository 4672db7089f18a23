package deadcode

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// hasNoEffect reports whether in does nothing but write its registers.
func hasNoEffect(in *mir.Instr) bool {
	switch in.Op.Pseudo {
	case targets.Phi, targets.GenericPhi, targets.LifetimeStart, targets.LifetimeEnd:
		return true
	case targets.InlineAsm, targets.InlineAsmBr, targets.LocalEscape, targets.FakeUse, targets.CFIInstruction:
		return false
	}
	switch {
	case in.IsDebug(), in.IsLabel(), in.Op.Name == "JUMP_TABLE_DEBUG_INFO",
		in.Has(targets.MayStore | targets.Call | targets.Terminator | targets.SideEffects),
		in.Has(targets.MayRaiseFPException) && in.Flags&mir.NoFPExcept == 0,
		in.Has(targets.MayLoad) && (len(in.Mem) == 0 || slices.ContainsFunc(in.Mem, isOrdered)):
		return false
	}
	for member := in.Next(); member != nil && member.Flags&mir.Bundled != 0; member = member.Next() {
		if member.IsInlineAsm() {
			return false
		}
	}
	return true
}

func isOrdered(m mir.MemOperand) bool {
	return m.Flags&mir.Volatile != 0 || m.Ordering > mir.Unordered
}
