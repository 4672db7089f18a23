package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/runcheck"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// Finish takes w.Module through the passes that are left.
func (w *Work) Finish(ctx context.Context) error { return w.job.hinted(w.finish(ctx)) }

func (w *Work) finish(ctx context.Context) error {
	if w.broken != nil {
		return w.broken
	} else if w.origin == llcStage { // Begin has done the work, and its result is not ours to refuse
		isForeign := func(f *mir.Function) bool { return written.Open(f.Dialect) != nil }
		compat := w.job.LLCCompat && !slices.ContainsFunc(w.Module.Functions, isForeign)
		return w.run(passes.Settings{LLCCompat: compat, NoVerify: true, NoWarnings: true})
	}
	var err error
	if w.lines, err = w.job.runLines(w.Module.Source, w.Module.Target); err != nil {
		return w.show(w.origin, err)
	}
	// Where nobody looks between passes, each function goes through a whole step at once.
	watched := w.lines != nil || w.job.OnStage != nil
	if watched {
		err = w.show(w.origin, w.load())
	}
	for _, s := range w.steps {
		switch {
		case err != nil:
			return err
		case s.theirs != nil:
			err = w.runTheirs(ctx, s.theirs)
		case !watched:
			err = w.run(w.job.Settings, s.ours...)
		default:
			for i := 0; i < len(s.ours) && err == nil; i++ {
				err = w.show(s.ours[i].Name, w.resume(s.ours[i]))
			}
		}
	}
	return err
}

// runLines returns the run: lines that are to be checked after each pass.
func (j *Job) runLines(source *mir.Source, t *targets.Target) (runcheck.Lines, error) {
	if j.validating {
		return nil, nil
	}
	return runcheck.Find(source, t)
}

func (w *Work) show(stage string, err error) error {
	if w.job.OnStage != nil {
		w.job.OnStage(stage, w.Module, err)
	}
	return err
}

func (w *Work) run(settings passes.Settings, list ...passes.Pass) error {
	findings, err := passes.Pipeline{Passes: list, Settings: settings, OnChange: w.job.OnChange, ChangeStyle: w.job.Style}.Run(w.Module)
	// An error that consists of the findings is the caller's to show.
	if _, shownLater := errors.AsType[mir.Diagnostics](err); !shownLater {
		w.job.Report(findings...)
	}
	return err
}

// load does what comes before the first pass.
func (w *Work) load() error {
	if err := w.run(w.job.Settings); err != nil {
		return err
	}
	return w.checkLines("")
}

// checkLines runs the run: lines after a pass, or before any. Only the first code that
// they meet may correct them.
func (w *Work) checkLines(pass string) error {
	if w.lines == nil {
		return nil
	}
	err := w.lines.Check(w.Module, pass, w.job.Meanings)
	if w.reference != nil {
		return err
	} else if w.reference = w.Module; err != nil && w.job.OnWrongResults != nil {
		if corrections, err := w.lines.Correct(w.Module, w.job.Meanings); err == nil {
			w.job.OnWrongResults(w.lines.Source(), corrections.Apply)
		}
	}
	return err
}

// resume runs one pass, and does not repeat what is done on loading: the warnings and
// llc's renumbering. The pass still sees the user's settings.
func (w *Work) resume(pass passes.Pass) error {
	run, quiet := pass.Run, w.job.Settings
	if run == nil {
		return nil
	}
	pass.Run = func(f *mir.Function, c *passes.Context) error {
		c.Settings = w.job.Settings
		return run(f, c)
	}
	quiet.NoWarnings, quiet.LLCCompat = true, false
	if err := w.run(quiet, pass); err != nil {
		return err
	}
	return w.checkLines(pass.Name)
}

// NeedCode refuses work that is still IR. The purpose is a verb, such as "run".
func (w *Work) NeedCode(purpose string) error {
	if w.Module == nil {
		return Usagef("there is no machine code to %s before %s", purpose, translatorPass)
	}
	return nil
}

// Corrections returns what puts the results in the input's run: lines right, and that input.
func (w *Work) Corrections() (corrections runcheck.Corrections, source *mir.Source, err error) {
	if w.Module == nil {
		return nil, nil, Usagef("-update needs -expect FILE, or machine code to run")
	} else if w.origin != llcStage {
		w.reference = w.Module
		if w.lines, err = runcheck.Find(w.Module.Source, w.Module.Target); w.lines != nil {
			err = w.run(passes.Settings{NoWarnings: true})
		}
	}
	if err != nil {
		return nil, nil, err
	} else if w.lines == nil {
		return nil, nil, Usagef("-update needs -expect FILE, or an input with 'run:' lines")
	}
	corrections, err = w.lines.Correct(w.reference, w.job.Meanings)
	return corrections, w.lines.Source(), err
}
