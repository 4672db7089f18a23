package cli

import (
	"cmp"
	"errors"
	"flag"
	"math"
	"strings"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/cli/view"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

func viewCommand() command {
	return command{
		name:     "view",
		synopsis: "[flags] FILE|-",
		summary:  "Write a web page that shows what each pass does",
		examples: []string{
			"mirrun view -run-pass=regalloc,prologepilog f.mir -o page.html",
			"mirrun view -mtriple=cpu74 f.ll -o page.html",
			"mirrun view -llc=build/bin/llc f.ll -o page.html",
			"mirrun view -dot -function=main f.mir | dot -Tsvg -o main.svg",
		},
		usesLLC:  true,
		forwards: true,
		declare: func(flags *flag.FlagSet) action {
			o := new(viewOptions)
			o.declare(flags)
			flags.StringVar(&o.output, "o", "", "write the output to `FILE` (default standard output)")
			flags.StringVar(&o.function, "function", "", "show only the function called `NAME`")
			flags.BoolVar(&o.dot, "dot", false, "write only the control-flow graph after the last pass, for Graphviz")
			flags.BoolVar(&o.validate, "validate", true, "validate each pass, with the solver too; =0 shows no verdicts (default: only test, unless there is much code)")
			o.solver.declare(flags)
			return o.run
		},
	}
}

type viewOptions struct {
	jobFlags
	output   string
	function string
	dot      bool
	validate bool
	solver   solverFlag
}

// casualInstructions is how many, in all columns together, are tested without being asked.
const casualInstructions = 5000

func (o *viewOptions) run(inv *Invocation, operands []string) error {
	job, input, err := o.prepare(inv, operands)
	if err != nil {
		return err
	}
	if err := inv.checkReportFile("-o", o.output, input, o.target.File); err != nil {
		return err
	}
	r := recorder{record: view.Record{Title: input, Style: job.Style, Only: o.function}}
	job.OnStage = r.add
	in, err := inv.input(input)
	if err != nil {
		return err
	}
	addVerdicts, err := o.watch(inv, in, &r.record)
	if err != nil {
		return err
	}
	w, err := inv.beginOn(job, in)
	switch _, inSource := errors.AsType[mir.Diagnostics](err); {
	case err != nil && r.hasCode: // llc failed part of the way through its pipeline
	case inSource && !o.dot:
		if !r.begun {
			r.add("input", nil, err)
		}
	case err != nil:
		return err
	case w.Module == nil:
		return w.NeedCode("show")
	case o.function != "" && w.Module.Function(o.function) == nil:
		var names []string
		for _, f := range w.Module.Functions {
			names = append(names, f.Name)
		}
		return usagef("there is no function '%s'", o.function).Suggest("", o.function, names)
	default:
		job.Report = func(findings ...*mir.Diagnostic) {
			r.findings = append(r.findings, findings...)
			inv.report(findings...)
		}
		err = w.Finish(inv.context())
	}
	addVerdicts()
	write := r.record.WritePage
	if o.dot {
		write = r.record.WriteDot
	}
	if writeErr := inv.writeFile(cmp.Or(o.output, standardStream), write); writeErr != nil {
		inv.reportError(err)
		return writeErr
	} else if bug := r.record.Bug(); bug != nil {
		inv.reportError(err)
		return exitStatus(inv.reportBug(bug.Error(), bug.Stack))
	}
	return err
}

// watch returns what adds the verdicts to record, once the passes have run.
func (o *viewOptions) watch(inv *Invocation, in driver.Input, record *view.Record) (addVerdicts func(), err error) {
	if !o.validate || o.dot {
		return func() {}, nil
	}
	var v driver.Validation
	limit := casualInstructions
	o.flags.Visit(func(f *flag.Flag) {
		if f.Name == "validate" || f.Name == solverName {
			limit = math.MaxInt
			v.Solver, err = o.solver.find(inv)
		}
	})
	if o.function != "" {
		v.Functions = []string{o.function}
	}
	history := o.job.Record(in, limit)
	return func() {
		err := history.Steps(inv.context(), v, func(stage int, v driver.Verdict) {
			record.Judge(v.Function, stage, view.Verdict{Kind: v.Kind.String(), Lines: append([]string{v.String()}, v.Details...)})
		})
		if errors.Is(err, driver.ErrTooLarge) {
			record.Remark(&mir.Diagnostic{Severity: mir.Remark, Message: err.Error() + " quickly", Fix: "add -validate to see each pass's verdict"})
		} else if o.solver.missing {
			record.Remark(noSolver())
		}
	}, err
}

// A recorder keeps the module, and what is reported, after each pass.
type recorder struct {
	record   view.Record
	findings mir.Diagnostics // since the last stage
	begun    bool            // there is a stage
	hasCode  bool            // there is one with a module
}

// add records a stage that ended in err.
func (r *recorder) add(stage string, m *mir.Module, err error) {
	if findings, ok := errors.AsType[mir.Diagnostics](err); ok {
		r.findings = append(r.findings, findings...)
	} else if bug, ok := errors.AsType[*passes.InternalError](err); ok && m.Function(bug.Function) != nil {
		f := m.Function(bug.Function)
		r.findings = append(append(r.findings, f.Errorf(mir.NoPos, "internal error: %v", bug)), faultsOfBroken(f)...)
	} else if failure, ok := errors.AsType[*llc.Error](err); ok {
		r.findings = append(r.findings, &mir.Diagnostic{Message: err.Error(), Fix: strings.TrimSpace(failure.Messages)})
	} else if err != nil {
		r.findings = append(r.findings, &mir.Diagnostic{Message: err.Error()})
	}
	r.record.Add(stage, m, r.findings)
	r.findings, r.begun, r.hasCode = nil, true, r.hasCode || m != nil
}

// faultsOfBroken verifies a function that a pass broke, perhaps too badly for the verifier.
func faultsOfBroken(f *mir.Function) (faults mir.Diagnostics) {
	defer func() {
		if r := recover(); r != nil {
			faults = mir.Diagnostics{f.Errorf(mir.NoPos, "the function is too broken to verify: %v", r)}
		}
	}()
	return verify.Function(f)
}
