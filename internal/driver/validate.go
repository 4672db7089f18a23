package driver

// Whether passes keep what code means: between two files, or through a job's passes.

import (
	"context"
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// A Validation says what is to be validated, and with what.
type Validation struct {
	Solver    string   // the path of z3, or ""
	Functions []string // nil for all
}

// A Verdict is on one function, through one pass or several.
type Verdict struct {
	validate.Verdict
	Pass      string // that differs or is undecided; "" if there is none to name
	Unchecked string // why selection was not checked; "" if it was, or is no part of the job

	before, after *version
}

// String returns what follows the function's name, such as "differs after legalizer".
func (v Verdict) String() string {
	text := v.Kind.String()
	if v.Pass != "" {
		text += " after " + v.Pass
	}
	if text += v.Summary; v.Unchecked != "" {
		text += "; selection was not checked: " + v.Unchecked
	}
	return text
}

// Fails reports whether v shows a fault, or if strict, leaves room for one.
func (v Verdict) Fails(strict bool) bool {
	return v.Kind == validate.Differs || strict && (v.Kind == validate.Unknown || v.Unchecked != "")
}

// A version is a module at one point of its way.
type version struct {
	module *mir.Module
	pass   string // that made it; "" for an input
	path   string // of the user's file that it is, or ""
}

// ValidatePair judges each function of before against its namesake in after. It only
// warns of what the verifier finds, for llc may have written either file.
func (j *Job) ValidatePair(ctx context.Context, before, after Input, v Validation) ([]Verdict, error) {
	pair := *j
	for _, in := range []Input{before, after} {
		if pair.Target.Triple == "" && pair.Target.Arch == "" {
			pair.takeTargetOf(ctx, in)
		}
	}
	var sides [2]*version
	for i, in := range []Input{before, after} {
		m, _, err := pair.Read(ctx, in)
		if err != nil {
			return nil, j.hinted(err)
		} else if err := j.doubt(m); err != nil {
			return nil, err
		}
		sides[i] = &version{module: m, path: in.Path}
	}
	if a, b := sides[0].module, sides[1].module; a.Target.Name() != b.Target.Name() {
		return nil, Usagef("%s is for %s, but %s is for %s", before.Name, a.Target.Name(), after.Name, b.Target.Name())
	}
	names, err := v.choose(sides[0].module)
	if err != nil {
		return nil, err
	}
	var verdicts []Verdict
	for _, found := range validate.Functions(ctx, sides[0].module, sides[1].module, names, validate.Options{Meanings: j.Meanings, Solver: v.Solver}) {
		verdicts = append(verdicts, Verdict{Verdict: found, before: sides[0], after: sides[1]})
	}
	return verdicts, ctx.Err()
}

// takeTargetOf completes j's target from in, if that names one. A pass drops the RUN lines,
// which may be all that does.
func (j *Job) takeTargetOf(ctx context.Context, in Input) {
	if m, spec, _ := j.Read(ctx, in); m != nil {
		if _, spec, err := runline.Choose(m.Source, irindex.Open(m.IR).Triple, spec); err == nil {
			j.Target.Triple, j.Target.Arch, j.Target.CPU, j.Target.Features = spec.Triple, spec.Arch, spec.CPU, spec.Features
		}
	}
}

// doubt reports as warnings the verifier's findings on m.
func (j *Job) doubt(m *mir.Module) error {
	if j.NoVerify || j.NoWarnings {
		return nil
	}
	faults, _ := passes.Pipeline{Settings: passes.Settings{NoWarnings: true}}.Run(m)
	if j.WarningsAreErrors {
		return faults.Err()
	}
	for _, d := range faults {
		d.Severity = mir.Warning
	}
	j.Report(faults...)
	return nil
}

// choose returns the names of the functions of m that are wanted, in its order.
func (v Validation) choose(m *mir.Module) ([]string, error) {
	names := make([]string, len(m.Functions))
	for i, f := range m.Functions {
		names[i] = f.Name
	}
	for _, name := range v.Functions {
		if !slices.Contains(names, name) {
			return nil, Usagef("there is no function '%s'", name).Suggest("", name, names)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return v.Functions != nil && !slices.Contains(v.Functions, name) }), nil
}

// Validate takes in through the job's passes, and judges each function on its whole way.
// It reports too whether llc had a part in that.
func (j *Job) Validate(ctx context.Context, in Input, v Validation) (verdicts []Verdict, usedLLC bool, err error) {
	job := *j
	job.validating = true
	job.CompileFully(in.Name)
	history := job.Record(in, math.MaxInt)
	w, err := job.Begin(ctx, in)
	if err != nil {
		return nil, true, err
	} else if err := w.NeedCode("validate"); err != nil {
		return nil, false, err
	} else if err := w.Finish(ctx); err != nil {
		return nil, w.UsesLLC(), err
	}
	verdicts, err = history.Verdicts(ctx, v)
	return verdicts, w.UsesLLC(), err
}
