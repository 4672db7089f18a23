package cli

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/mir"
)

func validateCommand() command {
	return command{
		name:     "validate",
		synopsis: "[flags] (BEFORE AFTER | FILE)",
		summary:  "Check that passes keep what each function computes",
		examples: []string{
			"mirrun validate before.mir after.mir",
			"mirrun validate -run-pass=regalloc,prologepilog f.mir",
			"mirrun validate -llc=build/bin/llc -run-pass=machine-cse f.mir",
			"mirrun validate -llc=build/bin/llc -O2 -global-isel f.ll",
		},
		usesLLC:  true,
		forwards: true,
		tolerant: true,
		declare: func(flags *flag.FlagSet) action {
			o := new(validateOptions)
			o.jobFlags.declare(flags)
			o.solver.declare(flags)
			declareFunctions(flags, &o.functions)
			flags.BoolVar(&o.strict, "strict", false, "fail too where a function, or its selection, cannot be judged")
			return o.run
		},
	}
}

type validateOptions struct {
	jobFlags
	solver    solverFlag
	functions []string
	strict    bool
}

func declareFunctions(flags *flag.FlagSet, names *[]string) {
	flags.Func("function", "validate only the function called `NAME`; repeatable", func(name string) error {
		*names = append(*names, name)
		return nil
	})
}

func (o *validateOptions) run(inv *Invocation, operands []string) error {
	if len(operands) > 2 {
		return usagef("want two files, or one and its passes, but got %d files", len(operands))
	}
	job, first, err := o.prepare(inv, operands[:min(len(operands), 1)])
	if err != nil {
		return err
	}
	judge := o.judgePasses
	if len(operands) == 2 {
		judge = o.judgePair
	} else {
		operands = []string{first}
	}
	v := driver.Validation{Functions: o.functions}
	if v.Solver, err = o.solver.find(inv); err != nil {
		return err
	}
	verdicts, err := judge(inv, job, operands, v)
	if err != nil {
		return err
	} else if len(verdicts) == 0 {
		return failf("there is no function to validate")
	}
	o.solver.noteAbsence(inv, job.NoWarnings)
	if err := o.writeVerdicts(inv, verdicts, inv.Getenv(tempVariable)); err != nil {
		return err
	} else if slices.ContainsFunc(verdicts, func(v driver.Verdict) bool { return v.Fails(o.strict) }) {
		return exitStatus(statusFailed)
	}
	return nil
}

func (o *validateOptions) judgePair(inv *Invocation, job *driver.Job, files []string, v driver.Validation) ([]driver.Verdict, error) {
	switch {
	case job.Passes != nil || job.Span.Given():
		return nil, usagef("passes run on one file, but there are two")
	case files[0] == standardStream && files[1] == standardStream:
		return nil, usagef("only one of the files can be standard input")
	case job.ReadsIR(files[0]) || job.ReadsIR(files[1]):
		return nil, usagef("two files are compared as machine IR, not as LLVM IR").WithFix("give the .ll file alone, with -llc=PATH")
	}
	before, err := inv.input(files[0])
	if err != nil {
		return nil, err
	}
	after, err := inv.input(files[1])
	if err != nil {
		return nil, err
	}
	if err := inv.ignoreForeign(job); err != nil {
		return nil, err
	}
	return job.ValidatePair(inv.context(), before, after, v)
}

func (o *validateOptions) judgePasses(inv *Invocation, job *driver.Job, files []string, v driver.Validation) ([]driver.Verdict, error) {
	if job.Passes == nil && !job.Span.Given() && !job.ReadsIR(files[0]) {
		return nil, usagef("there is nothing to compare the file with").WithFix("give a second file, or passes with -run-pass")
	} else if inv.llc == "" && inv.foreign.words != nil && !job.ReadsIR(files[0]) {
		return nil, inv.foreign.refuse(false)
	}
	in, err := inv.input(files[0])
	if err != nil {
		return nil, err
	}
	verdicts, usedLLC, err := job.Validate(inv.context(), in, v)
	if err == nil && !usedLLC {
		err = inv.foreign.refuse(inv.llc != "")
	}
	return verdicts, err
}

const tempVariable = "TMPDIR"

// writeVerdicts prints a line for each, with its details below. Code that differs is kept under temp.
func (o *jobFlags) writeVerdicts(inv *Invocation, verdicts []driver.Verdict, temp string) error {
	exhibit := driver.Exhibit{Job: &o.job, Temp: temp}
	if o.meanings != "" {
		exhibit.Flags = []string{"-meanings=" + inv.resolve(o.meanings)}
	}
	for _, v := range verdicts {
		fmt.Fprintf(inv.Stdout, "%s: %s\n", printable(v.Function), v)
		details := v.Details
		if v.Kind == validate.Differs {
			commands, err := exhibit.Commands(inv.context(), v)
			if err != nil {
				return err
			}
			details = append(details, commands...)
		}
		for _, line := range details {
			fmt.Fprintln(inv.Stdout, " ", line)
		}
	}
	return nil
}

// printable quotes a name that has control characters, as its YAML does.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

const solverName = "z3"

// A solverFlag is the user's choice of z3.
type solverFlag struct {
	name    *string // nil leaves it to PATH
	missing bool
}

func (s *solverFlag) declare(flags *flag.FlagSet) {
	flags.Func(solverName, "the `PATH` of the solver for proofs, or nothing to only test (default z3, if it is installed)", func(name string) error {
		s.name = &name
		return nil
	})
}

// find returns the solver's path, or "" if there is none.
func (s *solverFlag) find(inv *Invocation) (path string, err error) {
	if s.name == nil {
		path, err = inv.findProgram(solverName)
		s.missing = err != nil
	} else if *s.name != "" {
		if path, err = inv.findProgram(*s.name); err != nil {
			return "", usagef("invalid value '%s' for -%s: %v", *s.name, solverName, err)
		}
	}
	return path, nil
}

func (s *solverFlag) noteAbsence(inv *Invocation, quiet bool) {
	if s.missing && !quiet {
		inv.report(noSolver().WithFix("install it (on Debian: apt install z3) or give -z3=PATH; -z3= does without"))
	}
}

func noSolver() *mir.Diagnostic {
	return &mir.Diagnostic{Severity: mir.Remark, Message: "proofs need z3, which is not in PATH, so most functions can only be tested"}
}
