package backend

import "github.com/mirrun/mirrun/mir"

// The hooks of this file tell the checker of allocations what allocated code does. No
// allocator asks them, so a mistake in one cannot fool both.

// SlotParts reads the spills and reloads that [Moves.SlotAccess] does not.
type SlotParts interface {
	// SlotPartsOf returns what a plain load or store moves, a register at a time,
	// wherever in a stack object that is. It returns nil for any other instruction.
	SlotPartsOf(in *mir.Instr) []SlotPart
}

// A SlotPart is an access some bytes into a slot.
type SlotPart struct {
	SlotAccess
	Offset int64
}

// RegisterStack knows the registers that a later pass turns into a stack. That pass
// learns from the live-ins what the stack holds, so they must be exact.
type RegisterStack interface {
	StackedRegisters() []mir.Reg
}

// Folds knows the ways to fold an operand that [Forms] does not list.
type Folds interface {
	// Fill returns the byte that in repeats throughout its result. An allocator may
	// then take that value from the constant pool, or store it at another width.
	Fill(in *mir.Instr) (b byte, ok bool)

	// ForFolding returns what does the work of in but reads its register only once, or nil.
	ForFolding(in *mir.Instr) *mir.Instr
}
