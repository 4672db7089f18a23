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

// Fills knows the instructions that an allocator may replace by a constant in memory.
type Fills interface {
	// Fill returns the byte that in repeats throughout its result.
	Fill(in *mir.Instr) (b byte, ok bool)
}
