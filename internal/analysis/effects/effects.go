// Package effects says what an instruction does besides writing its registers, and so
// whether it may be removed, repeated, or moved past another.
package effects

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const acts = targets.MayStore | targets.Call | targets.Terminator | targets.SideEffects

// Removable reports whether in does nothing but write its registers.
func Removable(in *mir.Instr) bool {
	switch in.Op.Pseudo {
	case targets.Phi, targets.GenericPhi, targets.LifetimeStart, targets.LifetimeEnd:
		return true
	case targets.InlineAsm, targets.InlineAsmBr, targets.LocalEscape, targets.FakeUse, targets.CFIInstruction:
		return false
	}
	switch {
	case in.IsDebug(), in.IsLabel(), in.Op.Name == "JUMP_TABLE_DEBUG_INFO",
		in.Has(acts), MayRaise(in),
		in.Has(targets.MayLoad) && (len(in.Mem) == 0 || slices.ContainsFunc(in.Mem, mustHappen)):
		return false
	}
	for member := in.Next(); member != nil && member.Flags&mir.Bundled != 0; member = member.Next() {
		if member.IsInlineAsm() {
			return false
		}
	}
	return true
}

func mustHappen(m mir.MemOperand) bool {
	return m.Flags&mir.Volatile != 0 || m.Ordering > mir.Unordered
}

// IsOrdered reports whether m is volatile or atomic.
func IsOrdered(m mir.MemOperand) bool { return mustHappen(m) || m.Ordering == mir.Unordered }

// MayRaise reports whether in may raise a floating-point exception that can be observed.
func MayRaise(in *mir.Instr) bool {
	return in.Has(targets.MayRaiseFPException) && in.Flags&mir.NoFPExcept == 0
}

// Repeatable reports whether in, given the same registers, computes the same wherever it stands.
func Repeatable(in *mir.Instr) bool {
	return !in.Op.Has(acts) && (!in.Op.Has(targets.MayLoad) || len(in.Mem) > 0 && !slices.ContainsFunc(in.Mem, mayChange))
}

func mayChange(m mir.MemOperand) bool {
	const always = mir.Invariant | mir.Dereferenceable
	slot, inFrame := m.Base.(*mir.StackObject)
	return mustHappen(m) || !(isReadOnly(m.Base) || inFrame && slot.Fixed && slot.Immutable || m.Flags&always == always)
}

func isReadOnly(v mir.Value) bool {
	return v == mir.ConstantPoolRegion || v == mir.GOTRegion || v == mir.JumpTableRegion
}

// Clobbers reports whether in writes any part of r, or has a mask that does not preserve it.
func Clobbers(t *targets.Target, in *mir.Instr, r mir.Reg) bool {
	return slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
		return o.IsDef() && t.Overlap(o.Reg, r) || o.RegMask() != nil && !o.RegMask().Preserves(r)
	})
}

// InBundle reports whether in is the head or a member of a bundle.
func InBundle(in *mir.Instr) bool { return in.Flags&mir.Bundled != 0 || in.Is(targets.Bundle) }

// A Hazard is why something cannot change places with an instruction, or else "".
// It is a format, with a %s for that instruction.
type Hazard string

// Barrier returns why nothing at all may move past in.
func Barrier(in *mir.Instr) Hazard {
	switch {
	case in.Has(targets.Call):
		return "it would cross the call %s"
	case in.Has(targets.SideEffects) && !in.Has(targets.Branch) || in.IsInlineAsm() || in.IsLabel() || InBundle(in):
		return "%s has effects that are not described"
	}
	return ""
}

// RaisesAcross reports whether in may raise an exception whose order with other can be observed.
func RaisesAcross(in, other *mir.Instr) bool {
	return MayRaise(in) && other.Has(targets.MayStore|targets.MayRaiseFPException)
}
