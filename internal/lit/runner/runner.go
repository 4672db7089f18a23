// Package runner runs tests that are written for LLVM's lit: files whose RUN lines
// are shell commands.
//
// The shell is an interpreter inside this process, and so are mirrun, FileCheck and
// not. A test that needs only those starts no process at all.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/lit/litconfig"
	"github.com/mirrun/mirrun/mir"
)

// A Runner runs tests, several at once if it is asked to. It must not be copied.
type Runner struct {
	Tools      Tools
	LLC        string        // the absolute path of the llc that llc lines run, or "" to imitate it
	Features   []string      // those that hold beyond what the machine and llc give
	Timeout    time.Duration // for each run through a test; 0 for none
	Update     bool          // rewrite the expectations of a test that fails
	Regenerate bool          // and of one that passes
	Validate   Validator     // may be nil

	Warn func(*mir.Diagnostic) // is told once of each doubt about the settings; may be nil

	// Deliver, if not nil, is given the new text of an updated test, whose file is left as it is.
	Deliver func(ctx context.Context, text string) error

	configs      litconfig.Tree
	environments sync.Map // from *litconfig.Config to expand.Environ
	folders      folders
	findBuild    sync.Once
	build        litconfig.Build
	buildErr     error
}

// Tools are the commands that run in this process.
type Tools interface {
	// Mirrun carries out a command line of mirrun's and returns its exit status.
	Mirrun(Command) int
	// LLC carries out a command line of llc's, or returns why it cannot.
	LLC(Command) (status int, cannot error)
}

// A Command is a call of a tool from a RUN line.
type Command struct {
	Context        context.Context
	Args           []string // without the tool's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Dir            string
	Getenv         func(name string) string
	Observe        func(*mir.Diagnostic) // is told of each diagnostic; may be nil
	Correct        Corrector             // may be nil
}

// A Corrector is told that the "run:" lines of a source have wrong results. apply puts
// them right in the source as it was saved.
type Corrector func(source *mir.Source, apply func(saved string) string)

// A Verdict is how a test ended.
type Verdict uint8

// The verdicts.
const (
	Passed         Verdict = iota
	Updated                // it passes now that its expectations are rewritten
	FailedAsMarked         // it is marked XFAIL
	Skipped
	Failed
)

func (v Verdict) String() string {
	return [...]string{"passed", "updated", "failed as expected", "skipped", "failed"}[v]
}

// A Result is the outcome of one test.
type Result struct {
	Path    string
	Verdict Verdict
	Reason  string // one line; for a test that passed, at most a remark
	Log     string // the commands and what they said
	Time    time.Duration
	Tally   Tally
}

// Run runs the test in the file path.
func (r *Runner) Run(ctx context.Context, path string) Result {
	start := time.Now()
	result := r.decide(ctx, path)
	if ctx.Err() != nil && result.Verdict == Failed {
		result = Result{Verdict: Skipped, Reason: "interrupted"}
	}
	result.Path, result.Time = path, time.Since(start)
	return result
}

func (r *Runner) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, r.Timeout, unresolvedError(fmt.Sprint("timeout: no end after ", r.Timeout)))
}

func (r *Runner) decide(ctx context.Context, path string) Result {
	path, err := filepath.Abs(path)
	if err != nil {
		return Result{Verdict: Failed, Reason: err.Error()}
	}
	config := r.configOf(ctx, path)
	if result, ok := ruledOut(config, path); ok {
		return result
	}
	t, err := load(path)
	if err != nil {
		return Result{Verdict: Failed, Reason: err.Error()}
	}
	marked, err := t.script.applies(r.featureList(ctx, config))
	if skip, ok := errors.AsType[skipError](err); ok {
		return Result{Verdict: Skipped, Reason: string(skip)}
	} else if err != nil {
		return Result{Verdict: Failed, Reason: err.Error()}
	}
	a := r.attempt(ctx, t, nil, false)
	result := a.judge()
	switch _, unresolved := errors.AsType[unresolvedError](a.stopped()); {
	case ctx.Err() != nil || unresolved:
	case marked && result.Verdict == Failed:
		result.Verdict = FailedAsMarked
	case marked && result.Verdict == Passed:
		result.Verdict, result.Reason = Failed, "it is marked XFAIL, but passes"
	case r.Update && result.Verdict == Failed, r.Regenerate && result.Verdict != Skipped,
		r.Update && result.Verdict == Passed && t.forChecks(t.text).Blank():
		return r.update(ctx, t)
	}
	return result
}

// A skipError says why a test cannot run here.
type skipError string

func (e skipError) Error() string { return string(e) }

// An unresolvedError is a failure that XFAIL does not excuse and no update can mend.
type unresolvedError string

func (e unresolvedError) Error() string { return string(e) }

// A test is a file as it was read.
type test struct {
	path   string // absolute
	saved  string // its bytes
	text   string // clean
	script script
	read   time.Time
}

func load(absolute string) (*test, error) {
	now := time.Now()
	contents, err := textfile.ReadFile(absolute)
	if err != nil {
		return nil, err
	}
	return test{path: absolute, read: now}.with(string(contents))
}

// with returns the test as it would be with other contents.
func (t test) with(saved string) (_ *test, err error) {
	t.saved, t.text = saved, textfile.Clean(saved)
	if strings.Contains(saved, "\x00") { // UTF-16 hides the RUN lines
		return nil, fmt.Errorf("the file is not UTF-8 text; %s", textfile.EncodingFix)
	}
	t.script, err = parseScript(t.text)
	return &t, err
}

// RunAll runs the tests, jobs at a time. It calls finished as each ends, and report
// in the order of paths, never two at once. Once ctx is done it starts no more.
func (r *Runner) RunAll(ctx context.Context, paths []string, jobs int, finished func(), report func(Result)) {
	var (
		lock           sync.Mutex
		next, reported int
		results        = make([]*Result, len(paths))
		workers        sync.WaitGroup
	)
	r.folders.beginBatch()
	defer r.folders.endBatch()
	for range min(jobs, len(paths)) {
		workers.Go(func() {
			lock.Lock()
			defer lock.Unlock()
			for next < len(paths) && ctx.Err() == nil {
				i := next
				next++
				lock.Unlock()
				result := r.Run(ctx, paths[i])
				lock.Lock()
				finished()
				for results[i] = &result; reported < len(paths) && results[reported] != nil; reported++ {
					report(*results[reported])
				}
			}
		})
	}
	workers.Wait()
}
