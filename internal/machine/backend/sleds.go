package backend

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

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
	CustomEventSled
	TypedEventSled
)

// A Sled is one instruction, then room that does not run until it is patched.
// The instruction is a jump over the room unless OpensWithReturn is set.
type Sled struct {
	Align           uint64 // of its first byte
	OpensWithReturn bool   // the function's own return stands before the room
	Room            []*mir.Instr
}

// Events gives the sleds through which a program reports events of its own.
type Events interface {
	EventRegs() EventRegs

	// EventSled returns a sled whose room moves two or three arguments, in order, calls
	// the trampoline, and restores the registers that they went to.
	EventSled(trampoline mir.ExternalSymbol, arguments []EventArgument) Sled
}

// EventRegs are the registers that matter to an event's sled.
type EventRegs struct {
	To           []mir.Reg      // the three in which the runtime takes arguments
	From         *targets.Class // those that an argument may come from
	StackPointer mir.Reg        // which a sled cannot pass on
}

// An EventArgument is in one register, and is passed in another or the same.
type EventArgument struct{ From, To mir.Reg }

// PassEvent has call read the arguments, and returns it. It gets no register mask,
// for a trampoline preserves them all.
func PassEvent(call *mir.Instr, arguments []EventArgument) *mir.Instr {
	for _, a := range arguments {
		call.Add(mir.Use(a.To).With(mir.Implicit))
	}
	return call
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
