package cli

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/lit/runner"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// NewRunner returns a runner whose RUN lines have these commands, with extra beside
// the built-in passes. llc is a path or a name in PATH, or "" for none.
func NewRunner(extra []passes.Pass, llc string) (*runner.Runner, error) {
	var inv Invocation
	if err := inv.setLLC(llc); err != nil {
		return nil, fmt.Errorf("cannot use %s as llc: %w", llc, err)
	}
	return &runner.Runner{Tools: tools{extra, inv.llc}, LLC: inv.llc}, nil
}

// Validate has r, which is from NewRunner, validate the passes of RUN lines. It returns a
// remark if there is no solver.
func Validate(r *runner.Runner) *mir.Diagnostic {
	var choice solverFlag
	solver, _ := choice.find(new(Invocation)) // only a solver that was asked for is missed
	r.Validate = lineValidator{tools: r.Tools.(tools), solver: solver}.validate
	if choice.missing {
		return noSolver()
	}
	return nil
}

type tools struct {
	passes []passes.Pass
	llc    string
}

func (t tools) invocation(c runner.Command) Invocation {
	return Invocation{
		Args: c.Args, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, Dir: c.Dir, Getenv: c.Getenv, Passes: t.passes,
		llc: t.llc, llcDecided: true, ctx: c.Context, observe: c.Observe, correct: c.Correct,
	}
}

func (t tools) Mirrun(c runner.Command) int { return Main(t.invocation(c)) }

func (t tools) LLC(c runner.Command) (status int, cannot error) {
	inv := t.invocation(c)
	implied, err := inv.imitateLLC()
	if err != nil {
		return 0, err
	}
	inv.Args = slices.Concat([]string{"run"}, implied, c.Args)
	inv.observe = func(d *mir.Diagnostic) {
		if d.Unsupported && cannot == nil {
			cannot = errors.New(d.Message)
		}
	}
	return Main(inv), cannot
}

// imitateLLC returns the flags with which we carry out inv as llc would, or what keeps us from it.
func (inv Invocation) imitateLLC() (implied []string, err error) {
	var o runOptions
	flags := flag.NewFlagSet("llc", flag.ContinueOnError)
	o.declare(flags)
	operands, err := parseFlags(flags, inv.Args, nil)
	input := standardStream
	if len(operands) > 0 {
		input = operands[0]
	}
	job := &o.job
	if err == nil {
		_, _, err = o.prepare(&inv, []string{input})
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it needs llc: %s", strings.Replace(err.Error(), "unknown", "mirrun has no", 1))
	case job.NeedsPipeline(input) && !inv.isForDescribed(job, input):
		return nil, errors.New("it needs llc's pipeline for this target")
	case len(job.Passes) == 0 && job.Span.Stop.Pass == "":
		return nil, errors.New("it needs llc's pipeline, not single passes")
	case o.output == "" && input != standardStream:
		return nil, errors.New("it needs llc to name the output file")
	case input == standardStream && job.NeedsPipeline(input):
		implied = []string{"-x", string(driver.IR)}
	}
	return append(implied, "-llc-compat"), nil
}

func (inv *Invocation) isForDescribed(job *driver.Job, input string) bool {
	source := &mir.Source{}
	if input != standardStream {
		source, _ = inv.readSource(input)
	}
	target, _, err := job.TargetOfIR(inv.context(), source)
	return err == nil && described.Of(target) != nil
}
