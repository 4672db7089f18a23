package driver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/runcheck"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// Finish takes w.Module through the passes that are left.
func (w *Work) Finish(ctx context.Context) error { return w.job.hinted(w.finish(ctx)) }

func (w *Work) finish(ctx context.Context) error {
	if w.origin == llcStage { // Begin has done the work, and its result is not ours to refuse
		isForeign := func(f *mir.Function) bool { return written.Open(f.Dialect) != nil }
		compat := w.job.LLCCompat && !slices.ContainsFunc(w.Module.Functions, isForeign)
		return w.run(passes.Settings{LLCCompat: compat, NoVerify: true, NoWarnings: true})
	}
	lines, err := runcheck.Find(w.Module.Source, w.Module.Target)
	if err != nil {
		return w.show(w.origin, err)
	}
	// Where nobody looks between passes, each function goes through a whole step at once.
	watched := lines != nil || w.job.OnStage != nil
	if watched {
		err = w.show(w.origin, w.load(lines))
	}
	for _, s := range w.steps {
		switch {
		case err != nil:
			return err
		case s.theirs != nil:
			if err = w.runTheirs(ctx, s.theirs); err == nil {
				err = lines.Check(w.Module, strings.Join(s.theirs, ","))
			}
		case !watched:
			err = w.run(w.job.Settings, s.ours...)
		default:
			for i := 0; i < len(s.ours) && err == nil; i++ {
				err = w.show(s.ours[i].Name, w.resume(s.ours[i], lines))
			}
		}
	}
	return err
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
func (w *Work) load(lines runcheck.Lines) error {
	if err := w.run(w.job.Settings); err != nil {
		return err
	}
	err := lines.Check(w.Module, "")
	if err != nil && w.job.OnWrongResults != nil {
		if corrections, err := lines.Correct(w.Module); err == nil {
			w.job.OnWrongResults(w.Module.Source, corrections.Apply)
		}
	}
	return err
}

// resume runs one pass, and does not repeat what is done on loading: the warnings and
// llc's renumbering. The pass still sees the user's settings.
func (w *Work) resume(pass passes.Pass, lines runcheck.Lines) error {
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
	return lines.Check(w.Module, pass.Name)
}

// NeedCode refuses work that is still IR. The purpose is a verb, such as "run".
func (w *Work) NeedCode(purpose string) error {
	if w.Module == nil {
		return Usagef("there is no machine code to %s before %s", purpose, translatorPass)
	}
	return nil
}

// Corrections returns what puts the results in the input's run: lines right.
func (w *Work) Corrections() (runcheck.Corrections, error) {
	if w.Module == nil || w.origin == llcStage {
		return nil, Usagef("-update needs -expect FILE, or machine code of a described machine to run")
	}
	lines, err := runcheck.Find(w.Module.Source, w.Module.Target)
	if err != nil {
		return nil, err
	} else if lines == nil {
		return nil, Usagef("-update needs -expect FILE, or an input with 'run:' lines")
	} else if err := w.run(passes.Settings{NoWarnings: true}); err != nil {
		return nil, err
	}
	return lines.Correct(w.Module)
}
