package cli

import (
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/exec/runcheck"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// runChecked is runPipeline, with the lines checked after each pass. With first set, they
// are also checked before any.
func (inv *Invocation) runChecked(m *mir.Module, pipeline passes.Pipeline, lines runcheck.Lines, first bool) error {
	if lines == nil {
		return inv.runPipeline(m, pipeline)
	}
	if err := inv.runPipeline(m, passes.Pipeline{Settings: pipeline.Settings}); err != nil {
		return err
	}
	if first {
		if err := inv.checkInput(m, lines); err != nil {
			return err
		}
	}
	for _, pass := range pipeline.Passes {
		if pass.Run == nil {
			continue
		}
		if err := inv.runPipeline(m, resumed(pipeline, pass)); err != nil {
			return err
		}
		if err := lines.Check(m, pass.Name); err != nil {
			return err
		}
	}
	return nil
}

// resumed returns a pipeline of one pass that does not repeat what is done on loading:
// the warnings and llc's renumbering. The pass still sees the user's settings.
func resumed(pipeline passes.Pipeline, pass passes.Pass) passes.Pipeline {
	settings, run := pipeline.Settings, pass.Run
	pass.Run = func(f *mir.Function, c *passes.Context) error {
		c.Settings = settings
		return run(f, c)
	}
	pipeline.Passes, pipeline.NoWarnings, pipeline.LLCCompat = []passes.Pass{pass}, true, false
	return pipeline
}

// checkInput checks the lines before any pass, and tells a test that is being updated
// how to correct them.
func (inv *Invocation) checkInput(m *mir.Module, lines runcheck.Lines) error {
	err := lines.Check(m, "")
	if err != nil && inv.correct != nil {
		if corrections, err := lines.Correct(m); err == nil {
			inv.correct(m.Source, corrections.Apply)
		}
	}
	return err
}

// updateRunLines corrects the results in the run lines of the file called name.
func (o *runOptions) updateRunLines(inv *Invocation, name string) error {
	w, err := o.begin(inv, name)
	if err != nil {
		return err
	} else if w.module == nil || w.byLLC {
		return usagef("-update needs -expect FILE, or machine code of a described machine to run")
	}
	m := w.module
	lines, err := runcheck.Find(m.Source, m.Target)
	if err != nil {
		return err
	} else if lines == nil {
		return usagef("-update needs -expect FILE, or an input with 'run:' lines")
	}
	if err := inv.runPipeline(m, passes.Pipeline{Settings: passes.Settings{NoWarnings: true}}); err != nil {
		return err
	}
	corrections, err := lines.Correct(m)
	if err != nil || corrections == nil {
		return err
	}
	saved, _, err := inv.readInput(name)
	if err != nil {
		return err
	} else if !textfile.Same(string(saved), m.Source.Text) {
		return failf("not updated: %s was changed meanwhile", name)
	}
	return inv.writeText(name, corrections.Apply(string(saved)))
}
