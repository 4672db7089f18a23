package cli

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/mir"
)

func execCommand() command {
	return command{
		name:     "exec",
		synopsis: "[flags] FILE|-",
		summary:  "Run a program, a function or a fragment of machine IR",
		examples: []string{
			"mirrun exec f.mir",
			"mirrun exec f.mir -call='@f(3, 4)'",
			"mirrun exec f.mir -call=@f -set='$w0=3' -seed=7 -trace",
			"mirrun exec -llc=llc -stop-after=greedy -count f.ll",
		},
		usesLLC:  true,
		forwards: true,
		declare: func(flags *flag.FlagSet) action {
			o := new(execOptions)
			o.declare(flags)
			return o.run
		},
	}
}

type execOptions struct {
	jobFlags
	options      interp.Options
	inputs       interp.Inputs
	call         string
	trace, count bool
}

func (o *execOptions) declare(flags *flag.FlagSet) {
	o.declareInput(flags)
	o.declareLevel(flags)
	flags.StringVar(&o.call, "call", "", "the `CALL` to make: '@f(1, -2, @global)' for its result, or @f for all that can be observed (default: run main)")
	flags.Func("set", "give registers their first values, from a `LIST` such as '$w0=3,%1=0xff'; repeatable", o.inputs.AddRegisters)
	flags.Func("mem", "give memory its first bytes, as `ADDRESS=BYTES` such as 0x1000=01ff; repeatable", o.inputs.AddMemory)
	flags.Func("seed", "have the seed `N` supply whatever else is read, and stand in for what has no meaning", func(text string) (err error) {
		if o.inputs.Seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New("want a whole number from 0 up")
		}
		o.options.Seeded = true
		return nil
	})
	flags.BoolVar(&o.options.Alone, "alone", false, "have the seed stand in for the module's other functions and its variables too")
	flags.BoolVar(&o.trace, "trace", false, "show on standard error each step and what it wrote")
	flags.BoolVar(&o.count, "count", false, "show on standard error how many instructions were run, by opcode")
	flags.Int64Var(&o.options.MaxSteps, "max-steps", interp.DefaultMaxSteps, "give up after `N` instructions")
}

func (o *execOptions) run(inv *Invocation, operands []string) error {
	if o.options.MaxSteps <= 0 {
		return usagef("-max-steps must be at least 1")
	}
	o.options.Seeded = o.options.Seeded || o.options.Alone
	call, err := interp.ParseCall(o.call)
	if o.call != "" && err != nil {
		return usagef("-call: %v", err)
	}
	// What a fragment lacks is no slip.
	o.job.NoWarnings = call.Manner == interp.Bare || o.call == "" && o.hasInputs()
	module, err := o.module(inv, operands)
	if err == nil && o.call == "" {
		call, err = o.defaultCall(module)
	}
	if err != nil {
		return err
	}
	call.Inputs = o.inputs
	result, err := o.execute(inv, module, call)
	if call.Manner != interp.AsProgram {
		return err
	}
	switch inv.reportError(err); {
	case result.End == interp.Aborted:
		return exitStatus(statusAborted)
	case err != nil:
		return exitStatus(statusStopped)
	}
	return exitStatus(uint8(result.Status))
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

func (o *execOptions) hasInputs() bool {
	return o.options.Seeded || o.inputs.Registers != nil || o.inputs.Memory != nil
}

// defaultCall runs main, or else a file's only function on the inputs that are given.
func (o *execOptions) defaultCall(m *mir.Module) (interp.Call, error) {
	switch {
	case slices.ContainsFunc(m.Functions, func(f *mir.Function) bool { return f.Name == "main" }):
		return interp.Call{Function: "main", Manner: interp.AsProgram}, nil
	case o.hasInputs() && len(m.Functions) == 1:
		return interp.Call{Function: m.Functions[0].Name, Manner: interp.Bare}, nil
	}
	name := "f"
	if len(m.Functions) > 0 {
		name = m.Functions[0].Name
	}
	return interp.Call{}, usagef("no function to run: there is no main").
		WithFix(fmt.Sprintf("name one, as in -call='@%s(1, 2)' or -call=@%[1]s -seed=1", name))
}

// execute makes the call, and prints what it has done even if it is stopped.
func (o *execOptions) execute(inv *Invocation, m *mir.Module, call interp.Call) (interp.Result, error) {
	options, trace := o.options, bufio.NewWriter(inv.Stderr)
	options.Stdout, options.Stderr = after{trace, inv.Stdout}, after{trace, inv.Stderr}
	options.Meanings, options.Count = o.job.Meanings, o.count || call.Manner == interp.Bare
	if o.trace {
		options.Trace = trace
	}
	program, err := interp.Load(m, options)
	if err != nil {
		return interp.Result{}, err
	}
	result, err := program.Run(call)
	trace.Flush()
	observations := inv.Stdout
	if call.Manner == interp.AsProgram {
		observations = inv.Stderr
	}
	for _, seen := range result.Observed {
		if seen.Kind != interp.EndKind || call.Manner == interp.Bare || len(seen.Memory) > 0 {
			fmt.Fprintln(observations, seen)
		}
	}
	if err == nil && call.Manner == interp.ByConvention {
		fmt.Fprintln(inv.Stdout, result)
	}
	if o.count {
		writeCounts(inv.Stderr, result)
	}
	stops, ok := errors.AsType[mir.Diagnostics](err)
	if !ok {
		return result, err
	}
	stops[0].Fix = cmp.Or(stops[0].Fix, o.remedy(call, result, stops[0]))
	for _, line := range result.Backtrace() {
		stops = append(stops, &mir.Diagnostic{Source: m.Source, Severity: mir.Remark, Message: line})
	}
	return result, stops
}

// remedy returns the flag that may get a run past a stop, or "".
func (o *execOptions) remedy(call interp.Call, result interp.Result, stop *mir.Diagnostic) string {
	switch {
	case result.Steps > o.options.MaxSteps:
		return "if the code does end, raise -max-steps"
	case o.options.Seeded:
	case result.End == interp.Misbehaved && call.Manner == interp.Bare:
		return "if that is an input, give it with -set or -mem, or let -seed=1 supply it"
	case result.End == interp.Refused && result.Steps > 0 && stop.Pos != mir.NoPos:
		return "-seed=1 makes it an unknown function, and -meanings=FILE can say what an opcode does"
	}
	return ""
}

// after is a writer that keeps its place among the lines of a trace.
type after struct {
	trace *bufio.Writer
	out   io.Writer
}

func (a after) Write(text []byte) (int, error) {
	a.trace.Flush()
	return a.out.Write(text)
}

func writeCounts(w io.Writer, result interp.Result) {
	counts, total := map[string]int64{}, int64(0)
	for in, n := range result.Counts {
		counts[in.Op.Name] += n
		total += n
	}
	width := len(fmt.Sprint(total))
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }) {
		fmt.Fprintf(w, "%*d %s\n", width, counts[name], name)
	}
	fmt.Fprintln(w, total, "in all")
}
