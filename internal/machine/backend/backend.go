// Package backend says what generic passes need from a machine beyond its
// facts: the few steps that only code can describe.
package backend

// Hooks is the code of one machine. A field is nil where the machine lacks it.
type Hooks struct {
	Rules      Rules
	Lapses     Lapses
	Ranges     Ranges
	Convention Convention
	Moves      Moves
	Scalable   Scalable
	Pseudos    Pseudos
	Frame      Frame
	Forms      Forms
	Jumps      Jumps
	Rewrites   Rewrites
	Sleds      Sleds
	Events     Events
	Padding    Padding

	SlotParts     SlotParts
	RegisterStack RegisterStack
	Folds         Folds
}

// A Handle lets a public package return Hooks without making them public.
type Handle struct{ hooks Hooks }

// Hold returns the handle of hooks.
func Hold(hooks Hooks) Handle { return Handle{hooks} }

// Open returns what h holds.
func Open(h Handle) Hooks { return h.hooks }
