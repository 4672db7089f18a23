// Package prove shows that two functions do the same for every input.
package prove

import (
	"context"
	"errors"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/mir"
)

// A Side is one of the two functions, in a program loaded to run alone.
type Side struct {
	Code     *lower.Program
	Function *lower.Function
}

// An Outcome is how a question ended.
type Outcome uint8

// The outcomes.
const (
	GaveUp Outcome = iota // the question is open
	Holds                 // no input is as asked
	Found                 // an input may be
)

// An Answer is what came of a question.
type Answer struct {
	Outcome Outcome
	Inputs  interp.Inputs // if Found
	Reason  string        // if GaveUp
}

// A Problem is two functions, executed on the same symbolic inputs.
type Problem struct{}

var errBeyond = errors.New("the prover does not execute functions")

// New executes both functions symbolically. The error says what is beyond it.
func New(before, after Side) (*Problem, error) { return nil, errBeyond }

// Same reports whether both are the same computation. It needs no solver.
func (p *Problem) Same() bool { return false }

// Refines asks whether After does what Before does on every input.
func (p *Problem) Refines(ctx context.Context, solver string) Answer {
	return Answer{Reason: errBeyond.Error()}
}

// Reach looks for an input on which Before is defined, and which reaches one
// of the instructions.
func (p *Problem) Reach(ctx context.Context, solver string, instrs []*mir.Instr) Answer {
	return Answer{Reason: errBeyond.Error()}
}

// Close ends the solver, if one was started.
func (p *Problem) Close() {}
