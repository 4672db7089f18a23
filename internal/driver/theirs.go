package driver

// The work that goes to the user's llc.

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

func (j *Job) tool(spec targets.Spec) llc.Tool {
	return llc.Tool{Path: j.LLC, Target: spec, OptLevel: j.OptLevel, Flags: j.LLCFlags}
}

// watchesPasses reports whether anyone looks at what each pass does.
func (w *Work) watchesPasses() bool {
	return w.job.OnStage != nil || w.job.OnChange != nil || w.lines != nil
}

// UsesLLC reports whether llc has a part in w.
func (w *Work) UsesLLC() bool {
	return w.origin == llcStage || slices.ContainsFunc(w.steps, func(s step) bool { return s.theirs != nil })
}

// beginInLLC has llc run its pipeline for one of LLVM's own targets. m is nil if source is IR.
func (j *Job) beginInLLC(ctx context.Context, source *mir.Source, m *mir.Module, t *targets.Target, spec targets.Spec) (*Work, error) {
	needsStop := j.Span.Stop.Pass == "" && j.OnStage == nil && !j.toTheEnd
	if j.LLC == "" {
		flags := "-llc=PATH"
		if needsStop {
			flags += " with -stop-before or -stop-after"
		}
		return nil, Usagef("the pipeline for %s is LLVM's, so it needs llc", t.Triple()).
			WithFix("give " + flags + ", or choose a described machine with -mtriple")
	} else if needsStop {
		return nil, Usagef("llc's whole pipeline gives assembly, not machine IR").WithFix("add -stop-before=PASS or -stop-after=PASS")
	}
	lines, err := j.runLines(source, t)
	if err != nil {
		return nil, err
	}
	w := &Work{Module: m, job: j, spec: spec, origin: llcStage, lines: lines}
	if !w.watchesPasses() {
		return w, w.follow(ctx, j.tool(spec).Pipeline(ctx, source, m, j.Span.forLLC()))
	}
	sequence, err := j.tool(spec).MachinePasses(ctx, source, m, j.Span.forLLC())
	if err != nil {
		return nil, err
	} else if j.validating {
		sequence = sequence.Changing(ctx)
	}
	if m != nil {
		w.broken = w.show(inputStage, w.checkLines(""))
	}
	return w, w.follow(ctx, sequence)
}

func (w *Work) runTheirs(ctx context.Context, names []string) error {
	sequence := w.job.tool(w.spec).List(ctx, w.Module, names)
	if !w.watchesPasses() {
		sequence = sequence.Joined()
	}
	err := w.follow(ctx, sequence)
	return cmp.Or(w.broken, err)
}

// follow takes w.Module, which is nil for IR, to the end of sequence.
func (w *Work) follow(ctx context.Context, sequence *llc.Sequence) error {
	j, first := w.job, 1
	if w.Module != nil && w.watchesPasses() {
		first = 0 // or the first pass would be blamed for llc's renumbering
	}
	last, err := sequence.Each(ctx, first, w.advance)
	if w.broken != nil { // that came first
		return nil
	} else if err != nil {
		if failure, ok := errors.AsType[*llc.Error](err); ok {
			j.suggestPass(failure)
		}
		return w.show(llvmPrefix+last.Name, err)
	}
	if last.Messages != "" && j.OnMessages != nil {
		j.OnMessages(last.Messages)
	}
	// Whether its output is valid is for llc to say.
	if last.Doubted && !j.NoVerify && !j.NoWarnings {
		faults := sequence.Faults(ctx)
		if j.WarningsAreErrors && faults != nil {
			return faults
		}
		for _, d := range faults {
			d.Severity = mir.Warning
		}
		j.Report(faults...)
	}
	return nil
}

// advance makes stage the present one.
func (w *Work) advance(stage llc.Stage) {
	if w.broken != nil {
		return
	}
	j, before := w.job, w.Module
	if w.Module = stage.Module; stage.Changed && stage.Name != llc.Reading {
		w.broken = w.checkLines(stage.Name)
	}
	if j.OnChange != nil && stage.Changed && stage.Name != llc.Reading {
		earlier := map[string]string{}
		for i := 0; before != nil && i < len(before.Functions); i++ {
			earlier[before.Functions[i].Name] = mirprint.Function(before.Functions[i], j.Style)
		}
		for _, f := range w.Module.Functions {
			if text := mirprint.Function(f, j.Style); text != earlier[f.Name] {
				j.OnChange(passes.Change{Pass: stage.Name, Function: f.Name, Before: earlier[f.Name], After: text})
			}
		}
	}
	// Most of a pipeline does nothing, but a pass that the user named is always shown.
	if stage.Changed || w.origin != llcStage {
		w.show(llvmPrefix+stage.Name, w.broken)
	}
}

// suggestPass words the failure of a pass that llc lacks, for it may be a slip for one of ours.
func (j *Job) suggestPass(failure *llc.Error) {
	if name := failure.UnknownPass; name != "" {
		slip := Usagef("llc has no pass '%s'", name).Suggest("", name, namesOf(Offered(j.Extra)))
		failure.Findings = mir.Diagnostics{{Message: slip.Message, Fix: slip.Fix}}
	}
}
