package cli

import (
	"bufio"
	"flag"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

func execCommand() command {
	return command{
		name:     "exec",
		synopsis: "[flags] FILE|- -call CALL",
		summary:  "Run a function of a described machine and print its result",
		examples: []string{
			"mirrun exec -mtriple=cpu74 f.mir -call='@f(1, 2)'",
			"mirrun exec -mtriple=tce -run-pass=regallocfast -trace f.mir -call='@f(@table)'",
			"mirrun exec -mtriple=mem3 f.ll -call='@main()'",
		},
		declare: func(flags *flag.FlagSet) action {
			o := &execOptions{build: runOptions{settings: passes.Settings{OptLevel: 2}}}
			o.build.target.declare(flags)
			o.build.declareInput(flags)
			flags.Func("run-pass", "first run the passes in `LIST`, separated by commas; repeatable (default none)", o.build.addPasses)
			flags.BoolVar(&o.build.verify, "verify-machineinstrs", true, "verify on loading and after each pass; =0 turns that off")
			flags.StringVar(&o.call, "call", "", "the `CALL` to make, such as '@f(1, -2, @global)'")
			flags.BoolVar(&o.trace, "trace", false, "show on standard error each step and what it wrote")
			flags.Int64Var(&o.maxSteps, "max-steps", interp.DefaultMaxSteps, "give up after `N` instructions")
			return o.run
		},
	}
}

type execOptions struct {
	build    runOptions
	call     string
	trace    bool
	maxSteps int64
}

func (o *execOptions) run(inv *Invocation, operands []string) error {
	if o.call == "" {
		return usagef("no function to run").withFix("name one, as in -call='@f(1, 2)'")
	} else if o.maxSteps <= 0 {
		return usagef("-max-steps must be at least 1")
	}
	call, err := interp.ParseCall(o.call)
	if err != nil {
		return usagef("-call: %v", err)
	}
	input, err := inv.inputName(operands)
	if err != nil {
		return err
	}
	module, err := o.module(inv, input)
	if err != nil {
		return err
	}
	options := interp.Options{MaxSteps: o.maxSteps}
	trace := bufio.NewWriter(inv.Stderr)
	if o.trace {
		options.Trace = trace
	}
	program, err := interp.Load(module, options)
	if err != nil {
		return err
	}
	result, err := program.Run(call)
	trace.Flush()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(inv.Stdout, result)
	return err
}

// module returns the input as the passes leave it.
func (o *execOptions) module(inv *Invocation, input string) (*mir.Module, error) {
	if err := o.build.checkPasses(inv); err != nil {
		return nil, err
	}
	if names := o.build.passNames; names != nil && o.build.readsIR(input) && !slices.ContainsFunc(names, leavesIR) {
		o.build.passNames = append(names, pipelinePasses()...)
	}
	w, err := o.build.begin(inv, input)
	if err != nil {
		return nil, err
	} else if w.module == nil {
		return nil, usagef("there is no machine code to run before %s", translatorPass)
	}
	return inv.transform(w.module, w.steps, o.build.pipeline(inv), o.build.target)
}
