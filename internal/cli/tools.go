package cli

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/runner"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// NewRunner returns a runner whose RUN lines have these commands, with extra beside
// the built-in passes. llc is a path or a name in PATH, or "" for none.
func NewRunner(extra []passes.Pass, llc string) (*runner.Runner, error) {
	var inv Invocation
	if llc != "" {
		if err := inv.setLLC(llc); err != nil {
			return nil, fmt.Errorf("cannot use %s as llc: %w", llc, err)
		}
	}
	return &runner.Runner{Tools: tools{extra, inv.llc}, LLC: inv.llc}, nil
}

type tools struct {
	passes []passes.Pass
	llc    string
}

func (t tools) invocation(c runner.Command) Invocation {
	return Invocation{
		Args: c.Args, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, Dir: c.Dir, Getenv: c.Getenv, Passes: t.passes,
		llc: t.llc, ctx: c.Context, observe: c.Observe, correct: c.Correct,
	}
}

func (t tools) Mirrun(c runner.Command) int { return Main(t.invocation(c)) }

func (t tools) LLC(c runner.Command) (status int, cannot error) {
	inv := t.invocation(c)
	if err := inv.canImitateLLC(); err != nil {
		return 0, err
	}
	inv.Args = append([]string{"run", "-llc-compat"}, c.Args...)
	inv.observe = func(d *mir.Diagnostic) {
		if d.Unsupported && cannot == nil {
			cannot = errors.New(d.Message)
		}
	}
	return Main(inv), cannot
}

// canImitateLLC returns what keeps us from carrying out inv as a command of llc's.
func (inv Invocation) canImitateLLC() error {
	var o runOptions
	flags := flag.NewFlagSet("llc", flag.ContinueOnError)
	o.declare(flags)
	operands, err := parseFlags(flags, inv.Args)
	if err == nil {
		_, err = inv.plan(o.passNames)
	}
	switch {
	case err != nil:
		return fmt.Errorf("it needs llc: %s", strings.Replace(err.Error(), "unknown", "mirrun has no", 1))
	case len(o.passNames) == 0:
		return errors.New("it needs llc's pipeline, not single passes")
	case o.output == "" && len(operands) > 0 && operands[0] != standardStream:
		return errors.New("it needs llc to name the output file")
	}
	return nil
}
