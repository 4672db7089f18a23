package cli

import (
	"cmp"
	"errors"
	"flag"
	"strings"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/cli/view"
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
			return o.run
		},
	}
}

type viewOptions struct {
	jobFlags
	output   string
	function string
	dot      bool
}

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
	w, err := inv.begin(job, input)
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
