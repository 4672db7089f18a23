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

// A recording is the MIR that a RUN line gave to FileCheck.
type recording struct {
	checkgen.Output
	command string
}

// record takes the input of a FileCheck that holds MIR against the test, and runs any other.
func (a *attempt) record(c Command) int {
	var prefixes []string
	checksTest, inputFile := false, ""
	for i, arg := range c.Args {
		_, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
		switch {
		case isFlag(arg, "check-prefix") || isFlag(arg, "check-prefixes"):
			prefixes = append(prefixes, strings.Split(value, ",")...)
		case isFlag(arg, "input-file") && value != "-":
			inputFile = value
		default:
			checksTest = checksTest || resolve(c.Dir, arg) == a.drafts.standIn(a.path)
		}
	}
	var input []byte
	var err error
	if inputFile != "" {
		input, err = os.ReadFile(resolve(c.Dir, inputFile))
	} else {
		input, err = io.ReadAll(io.LimitReader(c.Stdin, maxOutput))
		c.Stdin = strings.NewReader(string(input))
	}
	if err != nil || !checksTest || !isMIR(string(input)) {
		status := a.Tools.Mirrun(c)
		a.lock.Lock()
		defer a.lock.Unlock()
		a.unrecorded = a.unrecorded || status == refused
		return status
	}
	if prefixes == nil {
		prefixes = []string{"CHECK"}
	}
	a.lock.Lock()
	defer a.lock.Unlock()
	a.recordings = append(a.recordings, recording{checkgen.Output{Prefixes: prefixes, Text: a.drafts.restoreName(string(input))}, a.command})
	return 0
}

// recordExpectation returns the arguments with which c writes to a draft of the file that
// its -expect names.
func (a *attempt) recordExpectation(c Command) []string {
	for i, arg := range c.Args {
		if !isFlag(arg, "expect") {
			continue
		}
		_, name, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.Args) {
			name = c.Args[i+1]
		}
		path := resolve(c.Dir, name)
		if name == "" || name == "-" {
			break
		} else if !isWithin(a.temp, path) {
			if err := a.drafts.open(path); err != nil {
				a.stop(err)
				break
			}
		}
		return append(a.drafts.redirect(c.Dir, c.Args), "-update")
	}
	return c.Args
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func isMIR(text string) bool {
	return strings.HasPrefix(text, "---") && strings.Contains(text, "---\nname:")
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
	} else if err := d.commit(); err != nil {
		return notUpdated(Result{Verdict: Failed, Reason: err.Error()})
	}
	result.Verdict = Updated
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
		} else if result := r.attempt(ctx, t, d, false).judge(); result.Verdict == Passed {
			return result
		}
		a = r.attempt(ctx, t, d, true)
	}
	if a.stopped() != nil {
		return a.explain(a.judge())
	}
	t, err := a.draftExpectations(ctx)
	if err != nil {
		return Result{Verdict: Failed, Reason: err.Error(), Log: a.log.String()}
	}
	return r.attempt(ctx, t, d, false).judge()
}

// explain adds to the failure of a recording why rewriting cannot mend it.
func (a *attempt) explain(result Result) Result {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.unrecorded && result.Verdict == Failed {
		result.Reason += "; edit these checks by hand: only those in the test itself, on whole MIR, can be written"
	}
	return result
}

// draftExpectations makes what a recorded the expectations of its test, and returns that test.
func (a *attempt) draftExpectations(ctx context.Context) (_ *test, err error) {
	text := a.text
	if len(a.annotations) > 0 {
		text = expected.Update(text, a.findings)
	}
	var outputs []checkgen.Output
	for _, r := range a.recordings {
		if err := a.verify(ctx, r.Text, r.command); err != nil {
			return nil, err
		}
		outputs = append(outputs, r.Output)
	}
	if outputs != nil {
		if text, err = checkgen.Update(text, outputs); err != nil {
			return nil, err
		}
	}
	if err := a.draftOutput(ctx); err != nil || text == a.text {
		return a.test, err
	}
	return a.drafts.revise(a.test, edit.Rewrite(a.saved, text))
}

func (a *attempt) draftOutput(ctx context.Context) error {
	path, output := a.expectationPath(), a.output()
	old, err := os.ReadFile(a.drafts.standIn(path))
	if err != nil || textfile.Same(string(old), output) {
		return nil
	}
	if isMIR(output) && strings.Count(output, "--- |\n") <= 1 && a.script.runs() == 1 {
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
