// Package backend says what generic passes need from a machine beyond its
// facts: the few steps that only code can describe.
package backend

// Hooks is the code of one machine. A field is nil where the machine lacks it.
type Hooks struct {
	Rules      Rules
	Ranges     Ranges
	Convention Convention
	Moves      Moves
	Pseudos    Pseudos
	Frame      Frame
	Forms      Forms
	Jumps      Jumps
	Rewrites   Rewrites
	Sleds      Sleds
	Padding    Padding
}
