package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/mirrun/mirrun/internal/cli/reduce"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func reduceCommand() command {
	return command{
		name:     "reduce",
		synopsis: "(-test COMMAND | -validate) [flags] FILE",
		summary:  "Shrink a file for as long as a command still exits 0 on it, or a pass is still wrong",
		examples: []string{
			"mirrun reduce -test=./crashes.sh f.mir -o small.mir",
			"mirrun reduce -test='grep -q IMUL' f.mir",
			"mirrun reduce -validate -llc=build/bin/llc -run-pass=machine-cse f.mir",
		},
		usesLLC:  true,
		forwards: true,
		declare: func(flags *flag.FlagSet) action {
			o := new(reduceOptions)
			o.declareInput(flags)
			o.declareLevel(flags)
			o.solver.declare(flags)
			declareFunctions(flags, &o.functions)
			flags.BoolVar(&o.validate, "validate", false, "in place of -test, keep a function that differs after the same one of the passes")
			flags.StringVar(&o.test.Line, "test", "", "the shell `COMMAND`, which gets a candidate's path as its last argument")
			flags.DurationVar(&o.test.Timeout, "timeout", time.Minute, "give up on a candidate after this `TIME`, or never if it is 0 (default 1m)")
			flags.IntVar(&o.jobs, "j", min(runtime.GOMAXPROCS(0), 4), "try `N` candidates at once (default one for each core, up to 4)")
			flags.StringVar(&o.output, "o", "", "keep the best result in `FILE` (default standard output, at the end)")
			return o.run
		},
	}
}

type reduceOptions struct {
	jobFlags
	validate  bool
	solver    solverFlag
	functions []string
	test      reduce.Command
	jobs      int
	output    string
}

func (o *reduceOptions) run(inv *Invocation, operands []string) error {
	job, input, err := o.prepare(inv, operands)
	hasTest := strings.TrimSpace(o.test.Line) != ""
	switch {
	case err != nil:
		return err
	case !o.validate && inv.foreign.words != nil:
		return inv.foreign.refuse(false)
	case !hasTest && !o.validate:
		return usagef("'reduce' needs -test=COMMAND").WithFix("give a command that exits 0 on a file that is still interesting, or -validate and passes")
	case hasTest && o.validate:
		return usagef("-test cannot be combined with -validate")
	case o.validate && job.ReadsIR(input):
		return usagef("'reduce' works on machine IR").WithFix("give it the first of the two files that 'mirrun validate' keeps, and the pass with -run-pass")
	case o.validate && !job.ChangesCode(input):
		return usagef("-validate needs passes").WithFix("name them with -run-pass")
	case hasTest && (job.Passes != nil || job.Span.Given() || o.functions != nil):
		return usagef("passes and functions are chosen only with -validate").WithFix("have the command of -test run the passes")
	case o.jobs < 1:
		return usagef("-j needs a number above 0")
	case inv.sameFile(o.output, input), inv.sameFile(o.output, o.target.File):
		return usagef("-o would overwrite the input %s", o.output)
	}
	m, spec, err := inv.load(input, o.target)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(inv.context(), os.Interrupt)
	defer stop()
	o.test.Dir, o.test.FileName = inv.Dir, strings.TrimSuffix(filepath.Base(input), ".mir")+".mir"
	r := &reduce.Reducer{Target: spec, Jobs: o.jobs, Test: o.test.Test}
	if o.validate {
		if r.Test, err = o.stillDiffers(ctx, inv, m, spec); err != nil {
			return err
		}
	}
	bar := inv.newSpinner()
	r.Improved = func(step, text string) error {
		bar.describe(fmt.Sprintf("%d lines after %d runs, dropping %s", strings.Count(text, "\n"), r.Runs(), step))
		if o.output == "" || inv.isStream(o.output) {
			return nil
		}
		return inv.writeText(o.output, text)
	}
	result, err := r.Reduce(ctx, m)
	if bar.clear(); errors.Is(err, reduce.ErrNotInteresting) && hasTest {
		return failf("%v", err).WithFix("check that this exits 0: %s %s", o.test.Line, input)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(inv.Stderr, "%d lines to %d, in %d runs of the test\n", strings.Count(m.Source.Text, "\n"), strings.Count(result, "\n"), r.Runs())
	if err := inv.writeText(cmp.Or(o.output, standardStream), result); err != nil || ctx.Err() == nil {
		return err
	}
	return failf("interrupted; the result is the best so far")
}

// stillDiffers returns the test of -validate.
func (o *reduceOptions) stillDiffers(ctx context.Context, inv *Invocation, m *mir.Module, spec targets.Spec) (func(context.Context, string) (bool, error), error) {
	solver, err := o.solver.find(inv)
	if err != nil {
		return nil, err
	}
	o.solver.noteAbsence(inv, false)
	o.job.Target = spec
	fault, err := o.job.FindFault(ctx, driver.Input{Name: m.Source.Name, Text: []byte(m.Source.Text)}, driver.Validation{Solver: solver, Functions: o.functions})
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(inv.Stderr, "keeping %s: %s\n", fault.Function, fault)
	return func(ctx context.Context, candidate string) (bool, error) {
		if o.test.Timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, o.test.Timeout)
			defer cancel()
		}
		return fault.IsIn(ctx, candidate), nil
	}, nil
}
