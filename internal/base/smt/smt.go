// Package smt asks Z3 whether terms can hold. It starts the program, and speaks SMT-LIB to it.
package smt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/base/process"
)

// These stop a solver that does not keep to its effort.
const (
	Backstop     = time.Minute
	maxMegabytes = 2048
)

// A Status says whether a term can hold.
type Status uint8

// The statuses.
const (
	Unknown Status = iota // the effort was not enough
	Unsat
	Sat
)

// An Answer has, if it is Sat, a value for each Apply in the term.
type Answer struct {
	Status Status
	Model  bitvec.Values
}

// Solve answers for each of the truth values, with that much effort for each. Effort is Z3's
// rlimit, which counts steps and not time. Each Apply is a variable of its own: that equal
// arguments give equal results is for the caller to say.
func Solve(ctx context.Context, program string, effort int, questions ...*bitvec.Term) ([]Answer, error) {
	var script, output bytes.Buffer
	unknowns := make([][]*bitvec.Term, len(questions))
	for i, t := range questions {
		script.WriteString("(push)\n")
		unknowns[i] = claim(&script, t)
		fmt.Fprintf(&script, "(set-option :rlimit %d)\n(check-sat-using %s)\n(set-option :rlimit 0)\n", effort, tactic)
		for _, u := range unknowns[i] {
			fmt.Fprintf(&script, "(eval %s :completion true)\n", ref(u))
		}
		script.WriteString("(pop)\n")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, Backstop, fmt.Errorf("it has run for %v", Backstop))
	defer cancel()
	cmd := exec.Command(program, "-smt2", "-in", fmt.Sprint("-memory:", maxMegabytes))
	cmd.Stdin, cmd.Stdout = &script, &output
	// Asking for the values of a model that there is not makes the exit status 1.
	if err := process.Run(ctx, cmd); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return nil, fmt.Errorf("running %s: %w", program, err)
	}
	answers, err := read(output.String(), unknowns)
	if err != nil {
		return nil, fmt.Errorf("%s %w", program, err)
	}
	return answers, nil
}

const tactic = "(then simplify propagate-values solve-eqs simplify max-bv-sharing bit-blast aig sat)"
