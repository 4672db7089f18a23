package backend

import "github.com/mirrun/mirrun/mir"

// Ranges knows what a machine's immediates can hold where llc does not check it.
type Ranges interface {
	// Range returns the values that fit operand i of in, which is an explicit
	// immediate, and false if that is not known.
	Range(in *mir.Instr, i int) (Range, bool)
}

// A Range is the values from Min to Max that a field of an instruction can hold.
type Range struct {
	Field    string // with its article: "a condition code"
	Min, Max int64
}
