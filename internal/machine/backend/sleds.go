package backend

import "github.com/mirrun/mirrun/mir"

// Sleds gives the shapes of the code that XRay's runtime overwrites.
type Sleds interface {
	// Shape returns a new sled to stand for pseudo, which is still in its
	// block, or an error if the machine cannot make one there.
	Shape(pseudo *mir.Instr, kind SledKind) (Sled, error)

	// Jump returns the branch with which a sled skips its room.
	Jump(to *mir.Block) *mir.Instr

	// DropCondition makes a conditional tail call unconditional, and returns a
	// function that builds the branch to take when the condition fails. For any
	// other tail call it returns nil.
	DropCondition(call *mir.Instr) (skip func(to *mir.Block) *mir.Instr, err error)
}

// SledKind says which event a sled reports, by its number in xray_instr_map.
type SledKind uint8

// The kinds of sled.
const (
	EntrySled SledKind = iota
	ExitSled
	TailCallSled
	ArgumentEntrySled // an entry whose handler is also given the first argument
)

// A Sled is one instruction, then room that does not run until it is patched.
// The instruction is a jump over the room unless OpensWithReturn is set.
type Sled struct {
	Align           uint64 // of its first byte
	OpensWithReturn bool   // the function's own return stands before the room
	Room            []*mir.Instr
}

// Padding gives the instructions that do nothing but leave space for a patch.
type Padding interface {
	// Nops returns what "patchable-function-entry"=count asks for at pseudo.
	Nops(pseudo *mir.Instr, count int) ([]*mir.Instr, error)

	// Widen returns what must stand before next, so that the first instruction
	// there has at least size bytes. That is nothing if next is long enough.
	// next is nil if no code follows pseudo in its block.
	Widen(pseudo, next *mir.Instr, size int) ([]*mir.Instr, error)
}
