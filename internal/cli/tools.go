package cli

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/lit/runner"
	"github.com/mirrun/mirrun/internal/machine/described"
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
	operands, err := parseFlags(flags, inv.Args)
	if err == nil {
		err = o.checkPasses(&inv)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it needs llc: %s", strings.Replace(err.Error(), "unknown", "mirrun has no", 1))
	case o.needsTranslator(operands) && !o.isForDescribed(&inv, operands):
		return nil, errors.New("it needs llc's pipeline for this target")
	case len(o.passNames) == 0 && o.span.stop.pass == "":
		return nil, errors.New("it needs llc's pipeline, not single passes")
	case o.output == "" && len(operands) > 0 && operands[0] != standardStream:
		return nil, errors.New("it needs llc to name the output file")
	}
	if readsStdin := len(operands) == 0 || operands[0] == standardStream; readsStdin && o.needsTranslator(operands) {
		implied = []string{"-x", string(irLanguage)}
	}
	return append(implied, "-llc-compat"), nil
}

// needsTranslator reports whether the command is one that only a described machine
// can do without llc.
func (o *runOptions) needsTranslator(operands []string) bool {
	return o.span.given() || o.language == irLanguage || slices.ContainsFunc(operands, o.readsIR) || slices.ContainsFunc(o.passNames, isIRPass)
}

func (o *runOptions) isForDescribed(inv *Invocation, operands []string) bool {
	source := &mir.Source{}
	if len(operands) > 0 && operands[0] != standardStream {
		if read, err := inv.readSource(operands[0]); err == nil {
			source = read
		}
	}
	target, _, err := targetOfIR(source, o.target.spec(inv))
	return err == nil && described.Of(target) != nil
}
