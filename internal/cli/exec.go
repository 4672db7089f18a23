package cli

import (
	"bufio"
	"flag"
	"fmt"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/mir"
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
		usesLLC: true,
		declare: func(flags *flag.FlagSet) action {
			o := new(execOptions)
			o.declareInput(flags)
			flags.StringVar(&o.call, "call", "", "the `CALL` to make, such as '@f(1, -2, @global)'")
			flags.BoolVar(&o.trace, "trace", false, "show on standard error each step and what it wrote")
			flags.Int64Var(&o.maxSteps, "max-steps", interp.DefaultMaxSteps, "give up after `N` instructions")
			return o.run
		},
	}
}

type execOptions struct {
	jobFlags
	call     string
	trace    bool
	maxSteps int64
}

func (o *execOptions) run(inv *Invocation, operands []string) error {
	if o.maxSteps <= 0 {
		return usagef("-max-steps must be at least 1")
	}
	call, err := interp.ParseCall(o.call)
	if o.call == "" {
		call = interp.Call{Function: "main", Manner: interp.AsProgram}
	} else if err != nil {
		return usagef("-call: %v", err)
	}
	module, err := o.module(inv, operands)
	if err != nil {
		return err
	}
	options := interp.Options{MaxSteps: o.maxSteps, Stdout: inv.Stdout, Stderr: inv.Stderr, Count: call.Manner == interp.Bare}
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
	for _, seen := range result.Observed {
		fmt.Fprintln(inv.Stdout, seen)
	}
	if call.Manner == interp.ByConvention {
		_, err = fmt.Fprintln(inv.Stdout, result)
	}
	return err
}

// module returns the input as the passes leave it.
func (o *execOptions) module(inv *Invocation, operands []string) (*mir.Module, error) {
	job, input, err := o.prepare(inv, operands)
	if err != nil {
		return nil, err
	}
	job.CompileFully(input)
	w, err := inv.begin(job, input)
	if err != nil {
		return nil, err
	} else if err := w.NeedCode("run"); err != nil {
		return nil, err
	}
	err = w.Finish(inv.context())
	return w.Module, err
}
