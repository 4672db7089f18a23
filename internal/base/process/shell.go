package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// An Outcome is how a command ended. The zero Outcome is success.
type Outcome struct {
	Status int // as a shell reports it
	End    End
}

// An End tells what a status cannot, since a program may exit with any.
type End uint8

// The ends.
const (
	Exited  End = iota
	Crashed     // by a signal
	Void        // it gave no answer: it could not start, or was stopped
)

// The statuses of a command that could not start.
const (
	CannotRun = 126
	NotFound  = 127
)

// Err returns the outcome as the interpreter takes it from a handler.
func (o Outcome) Err() error {
	if o.Status == 0 {
		return nil
	}
	return interp.ExitStatus(o.Status)
}

// Handler is for [interp.ExecHandlers]. It makes a shell's programs part of f.
func (f *Family) Handler(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		shell := interp.HandlerCtx(ctx)
		return f.Exec(shell, Exported(shell.Env), args).Err()
	}
}

// IsExported reports whether a shell hands v to a program.
func IsExported(v expand.Variable) bool { return v.IsSet() && v.Exported && v.Kind == expand.String }

// Exported returns the variables that a shell hands to a program.
func Exported(env expand.Environ) map[string]string {
	variables := map[string]string{}
	for name, v := range env.Each {
		if IsExported(v) {
			variables[name] = v.String()
		} else {
			delete(variables, name) // an inner scope hides an outer one
		}
	}
	return variables
}

// Exec runs a program for a shell, with the given variables.
func (f *Family) Exec(shell interp.HandlerContext, variables map[string]string, args []string) Outcome {
	env := make([]string, 0, len(variables))
	for name, value := range variables {
		env = append(env, name+"="+value)
	}
	search := shell.Env
	if _, ok := variables["PATH"]; ok {
		search = expand.ListEnviron(env...)
	}
	path, err := interp.LookPathDir(shell.Dir, search, args[0])
	if err != nil {
		fmt.Fprintln(shell.Stderr, err)
		return Outcome{NotFound, Void}
	}
	// A script that the shell has just written is busy while another goroutine's child,
	// between fork and exec, still has it open.
	for delay := time.Millisecond; ; delay *= 2 {
		err = f.Run(&exec.Cmd{Path: path, Args: args, Env: env, Dir: shell.Dir, Stdin: shell.Stdin, Stdout: shell.Stdout, Stderr: shell.Stderr})
		if !errors.Is(err, syscall.ETXTBSY) || delay > time.Second/4 {
			break
		}
		time.Sleep(delay)
	}
	if errors.Is(err, syscall.ENOEXEC) {
		err = f.runScript(shell, env, path, args[1:])
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return outcomeOf(exit.ProcessState)
	} else if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
		return Outcome{Status: int(status)}
	} else if f.ctx.Err() == nil {
		fmt.Fprintln(shell.Stderr, err)
	}
	return Outcome{CannotRun, Void}
}

// runScript interprets a file that has no #! line, as a shell does.
func (f *Family) runScript(outer interp.HandlerContext, env []string, path string, args []string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	} else if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.Contains(first, []byte{0}) {
		return fmt.Errorf("%s is not a program for this machine", path)
	}
	program, err := syntax.NewParser().Parse(bytes.NewReader(text), path)
	if err != nil {
		return err
	}
	shell, err := interp.New(interp.Dir(outer.Dir), interp.Env(expand.ListEnviron(env...)),
		interp.StdIO(outer.Stdin, outer.Stdout, outer.Stderr), interp.ExecHandlers(f.Handler))
	if err != nil {
		return err
	}
	shell.Params = args
	return shell.Run(f.ctx, program)
}
