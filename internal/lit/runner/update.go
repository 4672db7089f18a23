package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/lit/checkgen"
	"github.com/mirrun/mirrun/internal/lit/expected"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/mir"
)

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func isMIR(text string) bool {
	return strings.HasPrefix(text, "---") && checkgen.HasMIR(text)
}

// update rewrites the expectations of t to what its RUN lines give. It works on drafts,
// which replace the user's files only once the test has passed with them.
func (r *Runner) update(ctx context.Context, t *test) Result {
	d, err := newDrafts(t)
	if err != nil {
		return notUpdated(Result{Verdict: Failed, Reason: err.Error()})
	}
	defer d.discard()
	result := r.rewrite(ctx, t, d)
	if result.Verdict != Passed {
		return notUpdated(result)
	}
	changed := d.changed()
	if err := d.commit(ctx, r.Deliver); err != nil {
		return notUpdated(Result{Verdict: Failed, Reason: err.Error()})
	} else if changed {
		result.Verdict = Updated
	}
	return result
}

func notUpdated(result Result) Result {
	result.Reason = "not updated: " + result.Reason
	return result
}

// correct keeps the first correction of the test's own "run:" lines.
func (a *attempt) correct(source *mir.Source, apply func(saved string) string) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.corrected == "" && source.Text == a.text {
		a.corrected = apply(a.saved)
	}
}

func (a *attempt) correction() string {
	a.lock.Lock()
	defer a.lock.Unlock()
	return a.corrected
}

// rewrite brings the drafts up to date, and returns how the test does with them.
func (r *Runner) rewrite(ctx context.Context, t *test, d *drafts) Result {
	a := r.attempt(ctx, t, d, true)
	// The results in "run:" lines come first, since a wrong one leaves no output to record.
	if corrected := a.correction(); corrected != "" {
		t, err := d.revise(t, corrected)
		if err != nil {
			return Result{Verdict: Failed, Reason: err.Error()}
		} else if result := r.attempt(ctx, t, d, false).judge(); result.Verdict == Passed && !r.Regenerate {
			return result
		}
		a = r.attempt(ctx, t, d, true)
	}
	if a.stopped() != nil {
		return a.explain(a.judge())
	}
	if err := a.verifyRecordings(ctx); err != nil {
		return a.refuse(err)
	} else if err := a.draftOutput(ctx); err != nil {
		return a.refuse(err)
	}
	result := a.try(ctx, checkgen.Exact)
	if result.Verdict == Failed && len(a.recordings) > 0 && ctx.Err() == nil {
		result = a.try(ctx, checkgen.Careful)
	}
	return result
}

func (a *attempt) refuse(err error) Result {
	return Result{Verdict: Failed, Reason: err.Error(), Log: a.log.String()}
}

// explain adds to the failure of a recording why rewriting cannot mend it.
func (a *attempt) explain(result Result) Result {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.unrecorded != "" && result.Verdict == Failed {
		result.Reason += "; edit these checks by hand: " + a.unrecorded
	}
	return result
}

// try makes what a recorded the expectations of its test, and returns how it does with them.
func (a *attempt) try(ctx context.Context, style checkgen.Style) Result {
	rewrite := checkgen.Rewrite{Text: a.text}
	if len(a.annotations) > 0 {
		rewrite.Text = expected.Update(a.text, a.findings)
	}
	var outputs []checkgen.Output
	for _, r := range a.recordings {
		outputs = append(outputs, r.Output)
	}
	var err error
	if outputs != nil {
		if rewrite, err = checkgen.Update(a.forChecks(rewrite.Text), outputs, style); err != nil {
			return a.refuse(err)
		}
	}
	result := a.judgeAs(ctx, rewrite.Note+rewrite.Text)
	// A test may count its own lines, or have NOTE for a prefix.
	if result.Verdict == Failed && style == checkgen.Careful && rewrite.Note != "" && ctx.Err() == nil {
		result = a.judgeAs(ctx, rewrite.Text)
	}
	if result.Verdict == Passed {
		if a.Regenerate && a.passedOver != "" {
			rewrite.Remarks = append(rewrite.Remarks, "some checks were not regenerated: "+a.passedOver)
		}
		result.Reason = strings.Join(rewrite.Remarks, "; ")
	}
	return result
}

// judgeAs runs the test with text in its draft.
func (a *attempt) judgeAs(ctx context.Context, text string) Result {
	t := a.test
	if text != a.text || a.drafts.standIn(a.path) != a.path {
		var err error
		if t, err = a.drafts.revise(t, edit.Rewrite(a.saved, text)); err != nil {
			return a.refuse(err)
		}
	}
	return a.attempt(ctx, t, a.drafts, false).judge()
}

func (a *attempt) verifyRecordings(ctx context.Context) error {
	for _, r := range a.recordings {
		if r.ours && isMIR(r.Text) {
			if err := a.verify(ctx, r.Text, r.command); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *attempt) draftOutput(ctx context.Context) error {
	path, output := a.expectationPath(), a.output()
	old, err := os.ReadFile(a.drafts.standIn(path))
	if err != nil || textfile.Same(string(old), output) {
		return nil
	}
	if isMIR(output) && strings.Count(output, "--- |\n") <= 1 && a.script.runs() == 1 && (a.LLC == "" || a.ranMirrun) {
		if err := a.verify(ctx, output, a.command); err != nil {
			return err
		}
	}
	return a.drafts.write(path, edit.Rewrite(string(old), output))
}

// verify refuses MIR that the command printed, if it is not well formed.
func (a *attempt) verify(ctx context.Context, output, command string) error {
	args := []string{"-w", "-"}
	target := runline.Target(string(run) + command)
	if target.Triple == "" && target.Arch == "" && target.File == "" && !strings.Contains(output, "target triple") {
		target = runline.Target(a.text)
	}
	for flag, value := range map[string]string{
		"mtriple": target.Triple, "march": target.Arch, "mcpu": target.CPU, "mattr": target.Features, "target-file": target.File,
	} {
		if value != "" {
			args = append(args, fmt.Sprintf("-%s=%s", flag, value))
		}
	}
	c := Command{
		Context: ctx, Args: args, Stdin: strings.NewReader(output), Stdout: io.Discard, Stderr: &a.log,
		Dir: filepath.Dir(a.path), Getenv: os.Getenv,
	}
	if a.Tools.Mirrun(c) != 0 {
		return errors.New("the output does not verify")
	}
	return nil
}
