package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/mir"
)

// A Fault is a function that differs after one of a job's passes.
type Fault struct {
	Verdict

	job        Job
	validation Validation
}

// FindFault returns the first in in. It is an error if there is none.
func (j *Job) FindFault(ctx context.Context, in Input, v Validation) (*Fault, error) {
	verdicts, _, err := j.Validate(ctx, in, v)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Kind == validate.Differs })
	if i < 0 {
		return nil, errors.New("no function of " + in.Name + " differs after these passes")
	}
	f := &Fault{Verdict: verdicts[i], job: *j, validation: Validation{Solver: v.Solver, Functions: []string{verdicts[i].Function}}}
	f.job.Language, f.job.NoWarnings, f.job.OnMessages, f.job.Report = MIR, true, nil, func(...*mir.Diagnostic) {}
	return f, nil
}

// IsIn reports whether, in another text, the same function differs after the same pass.
// It may be called from several goroutines.
func (f *Fault) IsIn(ctx context.Context, text string) bool {
	verdicts, _, err := f.job.Validate(ctx, Input{Name: "candidate", Text: []byte(text)}, f.validation)
	return err == nil && verdicts[0].Kind == validate.Differs && verdicts[0].Pass == f.Pass
}
