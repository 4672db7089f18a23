package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"

	"github.com/mirrun/mirrun/internal/expected"
	"github.com/mirrun/mirrun/mir"
)

// The exit statuses that the runner tells apart.
const (
	refused  = 1
	ourBug   = 3
	notFound = 127
	aborted  = 134 // as a shell reports SIGABRT; any above notFound is a crash
)

// handle puts the commands of this process before those of the system.
func (a *attempt) handle(system interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		if status := a.execute(ctx, system, args, false); status != 0 {
			return interp.ExitStatus(status)
		}
		return nil
	}
}

func (a *attempt) execute(ctx context.Context, system interp.ExecHandlerFunc, args []string, negated bool) int {
	switch {
	case args[0] == "not":
		return a.not(ctx, system, args[1:])
	case args[0] == "mirrun":
		return a.mirrun(a.newCommand(ctx, args[1:]), negated)
	case args[0] == "FileCheck":
		return a.mirrun(a.newCommand(ctx, append([]string{"filecheck"}, args[1:]...)), true)
	case args[0] == "llc" && a.LLC == "":
		return a.imitateLLC(a.newCommand(ctx, args[1:]), negated)
	case args[0] == "llc":
		args = append([]string{a.LLC}, args[1:]...)
	}
	err := system(ctx, args)
	status, exited := errors.AsType[interp.ExitStatus](err)
	switch {
	case status == notFound && a.LLC == "" && isLLVMTool(args[0]):
		a.stop(skipError("it needs LLVM's " + args[0]))
	case err != nil && !exited:
		fmt.Fprintln(&a.log, err)
		return notFound
	}
	return int(status)
}

func isLLVMTool(name string) bool {
	return strings.HasPrefix(name, "llvm-") || slices.Contains([]string{"opt", "lli", "split-file", "count"}, name)
}

func (a *attempt) newCommand(ctx context.Context, args []string) Command {
	shell := interp.HandlerCtx(ctx)
	c := Command{
		Context: ctx, Args: args, Stdin: shell.Stdin, Stdout: shell.Stdout, Stderr: shell.Stderr, Dir: shell.Dir,
		Getenv: func(name string) string { return shell.Env.Get(name).String() },
	}
	if file, isFile := c.Stdin.(*os.File); c.Stdin == nil || isFile && file == nil {
		c.Stdin = strings.NewReader("")
	}
	return c
}

// not succeeds if its command fails without crashing; with --crash, if it crashes.
func (a *attempt) not(ctx context.Context, system interp.ExecHandlerFunc, args []string) int {
	wantsCrash := len(args) > 0 && args[0] == "--crash"
	if wantsCrash {
		args = args[1:]
	}
	if len(args) == 0 {
		fmt.Fprintln(&a.log, "not needs a command")
		return refused
	}
	if wantsCrash && args[0] == "llc" && a.LLC == "" {
		a.stop(skipError("it expects llc to crash"))
		return refused
	}
	status := a.execute(ctx, system, args, true)
	if status == 0 || status == notFound || wantsCrash != (status > notFound) {
		return refused
	}
	return 0
}

// mirrun runs one of our commands. In a test that lists the errors it expects, to
// report errors in the test is no failure.
func (a *attempt) mirrun(c Command, negated bool) int {
	if len(c.Args) > 0 && c.Args[0] == "filecheck" {
		if a.recording && a.record(&c) {
			return 0
		}
		return a.Tools.Mirrun(c)
	}
	if a.recording && slices.ContainsFunc(c.Args, func(arg string) bool { return isFlag(arg, "expect") }) {
		c.Args = append(slices.Clone(c.Args), "-update")
	}
	if a.recording && !negated {
		c.Correct = a.correct
	}
	blamesTest := false
	c.Observe = func(d *mir.Diagnostic) {
		if d.Source != nil && d.Source.Text == a.text {
			blamesTest = blamesTest || d.Severity == mir.Error
			a.note(expected.Finding{Line: d.Position().Line, Severity: d.Severity, Message: d.Message})
		}
	}
	switch status := a.Tools.Mirrun(c); {
	case status == ourBug:
		return aborted
	case status == refused && blamesTest && len(a.annotations) > 0 && !negated:
		return 0
	default:
		return status
	}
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

func (a *attempt) imitateLLC(c Command, negated bool) int {
	if negated && c.Stderr != io.Writer(&a.log) {
		a.stop(skipError("it checks the wording of llc's messages"))
		return refused
	}
	status, cannot := a.Tools.LLC(c)
	if cannot != nil {
		a.stop(skipError(cannot.Error()))
		return refused
	} else if status == ourBug {
		return aborted
	}
	return status
}
