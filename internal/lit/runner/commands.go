package runner

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/internal/base/stack"
	"github.com/mirrun/mirrun/internal/lit/expected"
	"github.com/mirrun/mirrun/mir"
)

// The exit statuses that the runner tells apart.
const (
	refused = 1
	ourBug  = 3
	aborted = 134 // as a shell reports SIGABRT
)

// A hope is how the test wants a command to end.
type hope uint8

const (
	success hope = iota
	failure
	crash
)

// A call is a command of a RUN line, with what any not and env before it have said.
type call struct {
	ctx  context.Context // of the shell's handler
	args []string
	env  map[string]string // in place of the shell's, or nil
	hope hope

	stdin io.Reader // in place of the shell's, or nil
}

// handle puts the commands of this process before those of the system.
func (a *attempt) handle(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		stack.Reserve() // each command of a pipeline has a goroutine of its own
		shell := interp.HandlerCtx(ctx)
		return a.execute(call{ctx: ctx, args: a.drafts.redirect(shell.Dir, args)}).Err()
	}
}

func (a *attempt) execute(c call) process.Outcome {
	if a.validates(c) {
		return a.validated(c)
	}
	return a.start(c)
}

func (a *attempt) start(c call) process.Outcome {
	switch name := c.args[0]; {
	case name == "not":
		return a.not(c)
	case name == "env":
		if inner, ok := c.withoutEnv(); ok {
			return a.execute(inner)
		}
	case name == "mirrun":
		return ours(a.mirrun(c.command(c.args[1:]), c.hope != success))
	case name == "FileCheck":
		return ours(a.mirrun(c.command(append([]string{"filecheck"}, c.args[1:]...)), true))
	case name == "llc" && a.LLC == "":
		return ours(a.imitateLLC(c.command(c.args[1:]), c.hope))
	case name == "llc":
		c.args = append([]string{a.LLC}, c.args[1:]...)
	}
	outcome := a.programs.Exec(c.shell(), c.variables(), c.args)
	if outcome.Status == process.NotFound && a.LLC == "" && isLLVMTool(c.args[0]) {
		a.stop(skipError("it needs LLVM's " + c.args[0]))
	}
	return outcome
}

// ours returns the outcome of a command in this process, where a bug counts as a crash.
func ours(status int) process.Outcome {
	if status == ourBug {
		return process.Outcome{Status: aborted, End: process.Crashed}
	}
	return process.Outcome{Status: status}
}

// withoutEnv returns the call that env would make. It leaves to the system's env the
// forms that lit's lacks, and those without a command.
func (c call) withoutEnv() (inner call, ok bool) {
	c.env = maps.Clone(c.variables())
	for c.args = c.args[1:]; len(c.args) > 0; c.args = c.args[1:] {
		switch name, value, assigns := strings.Cut(c.args[0], "="); {
		case c.args[0] == "-i":
			clear(c.env)
		case c.args[0] == "-u" && len(c.args) > 1:
			c.args = c.args[1:]
			delete(c.env, c.args[0])
		case strings.HasPrefix(name, "-"):
			return c, false
		case assigns:
			c.env[name] = value
		default:
			return c, true
		}
	}
	return c, false
}

func isLLVMTool(name string) bool {
	return strings.HasPrefix(name, "llvm-") || slices.Contains([]string{"opt", "lli", "split-file", "count"}, name)
}

// shell returns the surroundings of c.
func (c call) shell() interp.HandlerContext {
	shell := interp.HandlerCtx(c.ctx)
	if file, isFile := shell.Stdin.(*os.File); c.stdin != nil || isFile && file == nil {
		shell.Stdin = c.stdin
	}
	return shell
}

func (c call) variables() map[string]string {
	if c.env != nil {
		return c.env
	}
	return process.Exported(c.shell().Env)
}

func (c call) getenv(name string) string {
	if c.env != nil {
		return c.env[name]
	} else if v := c.shell().Env.Get(name); process.IsExported(v) {
		return v.String()
	}
	return ""
}

func (c call) command(args []string) Command {
	shell := c.shell()
	command := Command{
		Context: c.ctx, Args: args, Stdin: shell.Stdin, Stdout: shell.Stdout, Stderr: shell.Stderr, Dir: shell.Dir,
		Getenv: c.getenv,
	}
	if shell.Stdin == nil {
		command.Stdin = strings.NewReader("")
	}
	return command
}

// not succeeds if its command fails without crashing; with --crash, if it crashes. A
// second not makes no success of a crash, or of a command that is missing.
func (a *attempt) not(c call) process.Outcome {
	c.args, c.hope = c.args[1:], failure
	if len(c.args) > 0 && c.args[0] == "--crash" {
		c.args, c.hope = c.args[1:], crash
	}
	void := process.Outcome{Status: refused, End: process.Void}
	if len(c.args) == 0 {
		fmt.Fprintln(&a.log, "not needs a command")
		return void
	}
	switch outcome := a.execute(c); {
	case outcome.End == process.Void || outcome.Status == process.NotFound:
		return void
	case outcome.End == process.Crashed && c.hope == failure:
		fmt.Fprintf(&a.log, "%s crashed, with status %d\n", c.args[0], outcome.Status)
		return void
	case outcome.End == process.Exited && c.hope == crash:
		fmt.Fprintf(&a.log, "%s did not crash, but exited with status %d\n", c.args[0], outcome.Status)
		return process.Outcome{Status: refused}
	case outcome.Status == 0:
		return process.Outcome{Status: refused}
	}
	return process.Outcome{}
}

// mirrun runs one of our commands. In a test that lists the errors it expects, to
// report errors in the test is no failure.
func (a *attempt) mirrun(c Command, negated bool) int {
	if len(c.Args) > 0 && c.Args[0] == "filecheck" {
		if a.recording {
			return a.record(c)
		}
		return a.Tools.Mirrun(c)
	}
	a.lock.Lock()
	a.ranMirrun = true
	a.lock.Unlock()
	if a.recording && !negated {
		c.Args = a.recordExpectation(c)
		c.Correct = a.correct
	}
	blamesTest := false
	c.Observe = func(d *mir.Diagnostic) {
		if d.Source != nil && d.Source.Text == a.text {
			blamesTest = blamesTest || d.Severity == mir.Error
			a.note(expected.Finding{Line: d.Position().Line, Severity: d.Severity, Message: d.Message})
		}
	}
	status := a.Tools.Mirrun(c)
	if status == refused && blamesTest && len(a.annotations) > 0 && !negated {
		return 0
	}
	return status
}

func isFlag(arg, name string) bool {
	given, _, _ := strings.Cut(arg, "=")
	return given == "-"+name || given == "--"+name
}

// note keeps a finding once, however many RUN lines report it.
func (a *attempt) note(f expected.Finding) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if len(a.annotations) > 0 && !slices.Contains(a.findings, f) {
		a.findings = append(a.findings, f)
	}
}

func (a *attempt) imitateLLC(c Command, hope hope) int {
	if hope == crash {
		a.stop(skipError("it expects llc to crash"))
		return refused
	} else if hope == failure && c.Stderr != io.Writer(&a.log) {
		a.stop(skipError("it checks the wording of llc's messages"))
		return refused
	}
	status, cannot := a.Tools.LLC(c)
	if cannot != nil {
		a.stop(skipError(cannot.Error()))
		return refused
	}
	return status
}
