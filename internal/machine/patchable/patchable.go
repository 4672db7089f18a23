// Package patchable reads the pseudos that a runtime patches: PATCHABLE_*, which wrap
// another instruction, and STACKMAP, PATCHPOINT and STATEPOINT.
//
// Each of the latter records where some values lie. A value is a register, a frame
// index, or a mark and what that announces:
//
//	0, BASE, OFFSET          an address
//	1, SIZE, BASE, OFFSET    what lies at an address
//	2, NUMBER                a constant
package patchable

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Unwrap builds the instruction whose opcode number and operands pseudo holds.
// It returns nil if pseudo is only a marker.
func Unwrap(pseudo *mir.Instr) (*mir.Instr, *mir.Diagnostic) {
	f := pseudo.Block().Function()
	operands := pseudo.Operands
	switch {
	case pseudo.Is(targets.PatchableRet):
	case pseudo.Is(targets.PatchableTailCall) && pseudo.NumExplicit() > 0:
	case pseudo.Is(targets.PatchableOp) && pseudo.NumExplicit() > 1:
		operands = operands[1:]
	default:
		return nil, nil
	}
	if len(operands) == 0 || !operands[0].IsImm() {
		return nil, f.Errorf(pseudo.Pos, "%s needs the opcode number of the instruction that it wraps", pseudo.Op.Name)
	}
	number := operands[0]
	if number.Imm < 0 || number.Imm >= int64(f.Target.NumOpcodes()) {
		return nil, f.Errorf(number.Pos, "%s has no opcode number %d", f.Target.Name(), number.Imm)
	}
	in := (&mir.Instr{Op: f.Target.OpcodeByID(targets.OpcodeID(number.Imm)), Flags: pseudo.Flags, Mem: pseudo.Mem}).At(pseudo)
	in.Add(operands[1:]...)
	if err := checkWrapped(pseudo, in, number.Pos); err != nil {
		return nil, err
	}
	addImplicit(in, in.Op.ImplicitDefs, mir.Define)
	addImplicit(in, in.Op.ImplicitUses, 0)
	return in, nil
}

// checkWrapped catches, above all, a number from another version of LLVM.
func checkWrapped(pseudo, in *mir.Instr, pos mir.Pos) *mir.Diagnostic {
	f := pseudo.Block().Function()
	refuse := func(reason string) *mir.Diagnostic {
		return f.Errorf(pos, "%s wraps opcode %d, which is %s and %s", pseudo.Op.Name, in.Op.ID, in.Op.Name, reason)
	}
	const lookUp = "opcode numbers differ between versions of LLVM; 'mirrun describe OPCODE' shows them"
	switch {
	case in.Op.Pseudo != targets.NotPseudo:
		return refuse("is no instruction of the target").WithFix(lookUp)
	case pseudo.Is(targets.PatchableRet) && !in.Has(targets.Return):
		return refuse("does not return").WithFix(lookUp)
	case pseudo.Is(targets.PatchableTailCall) && !(in.Has(targets.Return) && in.Has(targets.Call)):
		return refuse("is not a tail call").WithFix(lookUp)
	case in.NumExplicit() < len(in.Op.Operands):
		return refuse("needs more operands")
	}
	return nil
}

// addImplicit adds the registers that the opcode calls for and the pseudo lacked.
func addImplicit(in *mir.Instr, regs []mir.Reg, role mir.RegFlags) {
	for _, r := range regs {
		want := mir.Use(r).With(role | mir.Implicit)
		if !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
			return o.Reg == r && o.Flags&(mir.Define|mir.Implicit) == want.Flags
		}) {
			in.Add(want)
		}
	}
}
