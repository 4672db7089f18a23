package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/internal/base/stack"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/lit/expected"
	"github.com/mirrun/mirrun/internal/lit/litconfig"
)

// An attempt is one run through the RUN lines of a test.
type attempt struct {
	*Runner
	*test
	config      *litconfig.Config
	drafts      *drafts // what stands in for the files that are being updated; may be nil
	programs    *process.Family
	temp        string // the folder that the lines run in
	recording   bool   // FileCheck notes its input instead of checking it
	annotations []expected.Finding
	stdout, log transcript

	lock       sync.Mutex // the commands of a pipeline run at once
	command    string     // the RUN line at hand
	err        error      // why it stopped early
	findings   []expected.Finding
	recordings []recording
	unrecorded string // why no checks can be written for a FileCheck that failed
	passedOver string // the same for the first such FileCheck, failed or not
	ranMirrun  bool
	tally      Tally
	corrected  string // the test with the right results in its "run:" lines, if any was wrong
}

const gracePeriod = 250 * time.Millisecond

// attempt returns when the lines have run or ctx is done. A pass that hangs in this
// process cannot be stopped, and is left behind.
func (r *Runner) attempt(ctx context.Context, t *test, d *drafts, recording bool) *attempt {
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	a := &attempt{Runner: r, test: t, config: r.configOf(ctx, t.path), drafts: d, recording: recording, annotations: expected.Find(t.text), programs: process.NewFamily(ctx)}
	defer a.programs.End()
	a.stdout.limit, a.log.limit = maxOutput, maxLog
	done := make(chan struct{})
	go func() {
		defer close(done)
		stack.Reserve()
		a.stop(a.runLines(ctx))
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select { // the commands that can be stopped need a moment, and so does cleaning up
		case <-done:
		case <-time.After(gracePeriod):
		}
		a.stop(context.Cause(ctx))
	}
	return a
}

// stop keeps the first reason that it is given.
func (a *attempt) stop(err error) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.err == nil {
		a.err = err
	}
}

func (a *attempt) stopped() error {
	a.lock.Lock()
	defer a.lock.Unlock()
	return a.err
}

func (a *attempt) runLines(ctx context.Context) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the runner crashed: %v", r)
		}
	}()
	if a.temp, err = a.folders.take(); err != nil {
		return err
	}
	settled := false
	defer func() { a.folders.release(a.temp, settled) }()
	lines, err := a.prepare(ctx)
	if err != nil {
		return err
	}
	pipefail := "-o"
	if a.config.NoPipefail {
		pipefail = "+o"
	}
	shell, err := interp.New(
		interp.Dir(a.temp), interp.Env(a.environment()), interp.Params(pipefail, "pipefail"),
		interp.StdIO(nil, &a.stdout, &a.log),
		interp.CallHandler(insertFiles), interp.ExecHandlers(a.handle))
	if err != nil {
		return err
	}
	for _, line := range lines {
		err := a.runLine(ctx, shell, line)
		if err = cmp.Or(context.Cause(ctx), a.stopped(), err); err != nil {
			return fmt.Errorf("line %d: %w", line.number, err)
		}
	}
	settled = a.settles(lines)
	return nil
}

// A runLine is ready for the shell.
type runLine struct {
	number  int
	command string
	program *syntax.File
}

// prepare expands and parses every RUN line, so that a failure cannot hide a malformed one.
func (a *attempt) prepare(ctx context.Context) (lines []runLine, err error) {
	s := substituter{source: a.drafts.standIn(a.path), folder: filepath.Dir(a.path), temp: a.temp, features: a.featureList(ctx, a.config)}
	for _, given := range a.config.Substitutions {
		s.definitions = append(s.definitions, definition{given.Pattern.String(), given.Text, given.Pattern})
	}
	for _, d := range a.script {
		switch d.keyword {
		case define, redefine:
			err = s.define(d)
		case run:
			line := runLine{number: d.line}
			if line.command, err = s.expand(d.text); err == nil {
				line.program, err = parseCommand(line.command)
			}
			lines = append(lines, line)
		}
		if err != nil {
			return nil, unresolvedError(fmt.Sprintf("line %d: %v", d.line, err))
		}
	}
	return lines, nil
}

// environment returns the variables that the lines start with, as do all under the same settings.
func (a *attempt) environment() expand.Environ {
	if known, ok := a.environments.Load(a.config); ok {
		return known.(expand.Environ)
	}
	variables := append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1") // a crash is then quick
	if a.LLC != "" {
		variables = append(variables, "PATH="+strings.Join(append(a.toolFolders(), os.Getenv("PATH")), string(os.PathListSeparator)))
	}
	for name, value := range a.config.Environment {
		variables = append(variables, name+"="+value)
	}
	fresh := expand.ListEnviron(variables...)
	a.environments.Store(a.config, fresh)
	return fresh
}

func (a *attempt) runLine(ctx context.Context, shell *interp.Runner, line runLine) error {
	a.lock.Lock()
	a.command = line.command
	a.lock.Unlock()
	fmt.Fprintf(&a.log, "$ %s\n", line.command)
	err := shell.Run(ctx, line.program)
	if status, ok := errors.AsType[interp.ExitStatus](err); ok {
		return fmt.Errorf("the command exits with status %d", status)
	}
	return err
}

// expectationPath returns the name of the file that may hold the test's whole output.
func (t *test) expectationPath() string {
	return strings.TrimSuffix(t.path, filepath.Ext(t.path)) + ".expected"
}

// judge holds the attempt against all the test's expectations.
func (a *attempt) judge() Result {
	a.lock.Lock()
	tally := a.tally
	a.lock.Unlock()
	err := a.stopped()
	if err == nil {
		err = errors.Join(a.checkAnnotations(), a.checkOutput())
	}
	if skip, ok := errors.AsType[skipError](err); ok {
		return Result{Verdict: Skipped, Reason: string(skip)}
	} else if err != nil {
		return Result{Verdict: Failed, Reason: strings.ReplaceAll(err.Error(), "\n", "; "), Log: a.log.String(), Tally: tally}
	}
	return Result{Log: a.log.String(), Tally: tally}
}

func (a *attempt) checkAnnotations() error {
	if len(a.annotations) == 0 {
		return nil
	}
	missing, unexpected := expected.Compare(a.annotations, a.findings)
	for _, f := range missing {
		fmt.Fprintf(&a.log, "%s:%d: expected, but not reported: %s: %s\n", a.path, f.Line, f.Severity, f.Message)
	}
	for _, f := range unexpected {
		fmt.Fprintf(&a.log, "%s:%d: reported, but not expected: %s: %s\n", a.path, f.Line, f.Severity, f.Message)
	}
	if len(missing)+len(unexpected) > 0 {
		return errors.New("the diagnostics are not the expected ones")
	}
	return nil
}

// output returns what the lines printed, as if they had read the test itself.
func (a *attempt) output() string { return a.drafts.restoreName(a.stdout.String()) }

func (a *attempt) checkOutput() error {
	name := a.expectationPath()
	want, err := os.ReadFile(a.drafts.standIn(name))
	if errors.Is(err, os.ErrNotExist) || err == nil && textfile.Same(string(want), a.output()) {
		return nil
	} else if err != nil {
		return err
	}
	fmt.Fprint(&a.log, diff.Unified(name+"\texpected", name+"\tactual", textfile.Clean(string(want)), a.output()))
	return fmt.Errorf("the output differs from %s", filepath.Base(name))
}
