package cli

import (
	"cmp"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/cli/view"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/exec/runcheck"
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
			"mirrun view -dot -function=main f.mir | dot -Tsvg -o main.svg",
		},
		usesLLC: true,
		declare: func(flags *flag.FlagSet) action {
			o := &viewOptions{build: runOptions{settings: passes.Settings{OptLevel: 2}}}
			var ofRun flag.FlagSet
			o.build.declare(&ofRun)
			ofRun.VisitAll(func(f *flag.Flag) {
				if !slices.Contains([]string{"expect", "update", "print-changed", "version"}, f.Name) {
					flags.Var(f.Value, f.Name, f.Usage)
				}
			})
			flags.StringVar(&o.function, "function", "", "show only the function called `NAME`")
			flags.BoolVar(&o.dot, "dot", false, "write only the control-flow graph after the last pass, for Graphviz")
			return o.run
		},
	}
}

type viewOptions struct {
	build    runOptions
	function string
	dot      bool
}

func (o *viewOptions) run(inv *Invocation, operands []string) error {
	if err := o.build.checkPasses(inv); err != nil {
		return err
	}
	input, err := inv.inputName(operands)
	if err != nil {
		return err
	}
	if err := inv.checkReportFile("-o", o.build.output, input, o.build.target.File); err != nil {
		return err
	}
	r := recorder{Invocation: *inv, record: view.Record{Title: input, Style: o.build.style(), Only: o.function}}
	r.observe = func(d *mir.Diagnostic) {
		if r.findings = append(r.findings, d); inv.observe != nil {
			inv.observe(d)
		}
	}
	w, err := o.build.begin(inv, input)
	switch _, inSource := errors.AsType[mir.Diagnostics](err); {
	case inSource && !o.dot:
		r.add("input", nil, err)
	case err != nil:
		return err
	case w.module == nil:
		return usagef("there is no machine code to show before %s", translatorPass)
	case o.function != "" && w.module.Function(o.function) == nil:
		var names []string
		for _, f := range w.module.Functions {
			names = append(names, f.Name)
		}
		return usagef("there is no function '%s'", o.function).suggest("", o.function, names)
	default:
		err = r.follow(w, o.firstStage(w, input), o.build.pipeline(inv), o.build.target)
	}
	write := r.record.WritePage
	if o.dot {
		write = r.record.WriteDot
	}
	if writeErr := inv.writeFile(cmp.Or(o.build.output, standardStream), write); writeErr != nil {
		inv.reportError(err)
		return writeErr
	} else if bug := r.record.Bug(); bug != nil {
		inv.reportError(err)
		return exitStatus(inv.reportBug(bug.Error(), bug.Stack))
	}
	return err
}

func (o *viewOptions) firstStage(w work, input string) string {
	if w.byLLC {
		return "llc"
	} else if o.build.readsIR(input) {
		return translatorPass
	}
	return "input"
}

// A recorder is an invocation that keeps the module, and what is reported, after each pass.
type recorder struct {
	Invocation
	record   view.Record
	findings mir.Diagnostics // since the last stage
}

// follow is like transform, a pass at a time. LLVM's passes may share analyses, so
// those that are listed together stay one stage.
func (r *recorder) follow(w work, first string, pipeline passes.Pipeline, target targetFlags) error {
	m := w.module
	lines, err := runcheck.Find(m.Source, m.Target)
	if err != nil {
		return r.add(first, m, err)
	}
	run := func(stage, pass string, pipeline passes.Pipeline) error {
		err := r.runPipeline(m, pipeline)
		if err == nil {
			err = lines.Check(m, pass)
		}
		return r.add(stage, m, err)
	}
	if err := run(first, "", pipeline); err != nil {
		return err
	}
	for _, s := range w.steps {
		for _, pass := range s.ours {
			if pass.Run == nil {
				r.add(pass.Name, m, nil)
			} else if err := run(pass.Name, pass.Name, resumed(pipeline, pass)); err != nil {
				return err
			}
		}
		if s.theirs == nil {
			continue
		}
		names := strings.Join(s.theirs, ",")
		result, err := r.runLLC(m, s.theirs, pipeline, target)
		if err != nil {
			return r.add(llvmPrefix+names, m, err)
		}
		m = result
		if err := run(llvmPrefix+names, names, passes.Pipeline{Settings: passes.Settings{NoWarnings: true, NoVerify: pipeline.NoVerify}}); err != nil {
			return err
		}
	}
	return nil
}

// add records a stage that ended in err, which it returns.
func (r *recorder) add(stage string, m *mir.Module, err error) error {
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
	r.findings = nil
	return err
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
