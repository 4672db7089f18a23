package backend

import "github.com/mirrun/mirrun/mir"

// Jumps makes the branch that a block on a split edge ends with.
type Jumps interface {
	Jump(to *mir.Block) *mir.Instr
}

// Rewrites gives other ways to write an instruction, by which an allocator saves copies.
// None changes its argument. Each returns nil if the machine has no such way.
type Rewrites interface {
	// CanUntie reports whether Untied will serve in, whatever registers it gets.
	CanUntie(in *mir.Instr) bool

	// Untied returns what does the work of in, whose registers are physical, though its
	// result is not in the register of the source that is tied to it.
	Untied(in *mir.Instr) *mir.Instr

	// Commuted returns in with its operands 1 and 2 exchanged, where that takes some
	// other change as well.
	Commuted(in *mir.Instr) *mir.Instr

	// KeepingFlags returns what gives the same constant as in, and writes nothing else.
	KeepingFlags(in *mir.Instr) *mir.Instr
}
