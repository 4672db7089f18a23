package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/internal/checkgen"
	"github.com/mirrun/mirrun/internal/expected"
	"github.com/mirrun/mirrun/internal/runline"
	"github.com/mirrun/mirrun/internal/textfile"
	"github.com/mirrun/mirrun/mir"
)

// A recording is the MIR that a RUN line gave to FileCheck.
type recording struct {
	checkgen.Output
	command string
}

// record takes the input of a FileCheck that holds MIR against the test. Any other
// is left to run, and record reports false.
func (a *attempt) record(c *Command) bool {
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
			checksTest = checksTest || resolve(c.Dir, arg) == a.path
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
		return false
	}
	if prefixes == nil {
		prefixes = []string{"CHECK"}
	}
	a.lock.Lock()
	defer a.lock.Unlock()
	a.recordings = append(a.recordings, recording{checkgen.Output{Prefixes: prefixes, Text: string(input)}, a.command})
	return true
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

// An edit replaces the contents of a file.
type edit struct{ path, old, new string }

// update rewrites the expectations of t to what its RUN lines give, and runs it again.
// If it still fails, the files are put back.
func (r *Runner) update(ctx context.Context, t *test) Result {
	a := r.attempt(ctx, t, true)
	corrected := a.correction()
	if corrected == "" {
		return r.rewrite(ctx, a)
	}
	// The results in "run:" lines come first, since a wrong one leaves no output to record.
	edits := []edit{{t.path, t.saved, corrected}}
	t, err := save(t.path, edits)
	if err != nil {
		return undo(edits, Result{Verdict: Failed, Reason: err.Error()})
	}
	result := r.attempt(ctx, t, false).judge()
	if result.Verdict == Passed {
		result.Verdict = Updated
	} else if result = r.rewrite(ctx, r.attempt(ctx, t, true)); result.Verdict != Updated {
		return undo(edits, result)
	}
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

// rewrite makes what a recorded the expectations of its test.
func (r *Runner) rewrite(ctx context.Context, a *attempt) Result {
	if a.stopped() != nil {
		return a.judge()
	}
	edits, err := a.edits(ctx)
	if err != nil {
		return Result{Verdict: Failed, Reason: "not updated: " + err.Error(), Log: a.log.String()}
	}
	result := r.prove(ctx, a.path, edits)
	if result.Verdict == Passed {
		result.Verdict = Updated
		return result
	}
	result.Reason = "not updated: " + result.Reason
	return undo(edits, result)
}

// undo puts the files back, and adds to result what goes wrong with that.
func undo(edits []edit, result Result) Result {
	for _, e := range edits {
		if err := textfile.Replace(e.path, strings.NewReader(e.old)); err != nil {
			result.Reason += "; " + err.Error()
		}
	}
	return result
}

// save makes the edits, and reads the test at path again.
func save(path string, edits []edit) (*test, error) {
	for _, e := range edits {
		if err := textfile.Replace(e.path, strings.NewReader(e.new)); err != nil {
			return nil, err
		}
	}
	return load(path)
}

func (r *Runner) prove(ctx context.Context, path string, edits []edit) Result {
	t, err := save(path, edits)
	if err != nil {
		return Result{Verdict: Failed, Reason: err.Error()}
	}
	return r.attempt(ctx, t, false).judge()
}

func (a *attempt) edits(ctx context.Context) (edits []edit, err error) {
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
	if text != a.text {
		edits = append(edits, edit{a.path, a.saved, textfile.SavedLike(a.saved, text)})
	}
	old, err := os.ReadFile(a.expectationPath())
	if output := a.stdout.String(); err == nil && !textfile.Same(string(old), output) {
		if isMIR(output) && strings.Count(output, "--- |\n") <= 1 && a.script.runs() == 1 {
			err = a.verify(ctx, output, a.command)
		}
		return append(edits, edit{a.expectationPath(), string(old), textfile.SavedLike(string(old), output)}), err
	}
	return edits, nil
}

func (s script) runs() (n int) {
	for _, d := range s {
		if d.keyword == run {
			n++
		}
	}
	return n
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
