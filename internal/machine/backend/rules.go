package backend

import "github.com/mirrun/mirrun/mir"

// Rules is what the verifier needs to know of a machine beyond its facts.
type Rules interface {
	// Check returns the error that llc finds in an instruction of the machine's
	// own, or nil. The instruction has the operands that its opcode lists.
	Check(in *mir.Instr) *mir.Diagnostic

	// IsPlainBranch reports whether llc knows where in goes: to its one block
	// operand, always if it is a barrier and else on a condition.
	IsPlainBranch(in *mir.Instr) bool
}
