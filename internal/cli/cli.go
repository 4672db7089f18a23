// Package cli is mirrun's command line. It reaches the outside only through an
// [Invocation], so several commands can run at once in one process.
package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/lit/runner"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// An Invocation is everything that a command would get from its process.
type Invocation struct {
	Args           []string // without the program's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Dir            string // what relative paths start from; "" for the process's directory
	Getenv         func(name string) string
	Passes         []passes.Pass // offered beside the built-in ones, and preferred to them

	json       bool                  // diagnostics are for an editor
	llc        string                // the absolute path that -llc gives, or ""
	llcDecided bool                  // llc is not to be taken from the environment
	foreign    foreignFlags          // for llc
	ctx        context.Context       // of the test that this is part of, or nil
	observe    func(*mir.Diagnostic) // is told of each diagnostic, if not nil
	correct    runner.Corrector      // is told how to put wrong run lines right, if not nil
}

func (inv *Invocation) context() context.Context { return cmp.Or(inv.ctx, context.Background()) }

// A command is one of the things that mirrun does.
type command struct {
	name     string
	synopsis string // what follows the name
	summary  string
	examples []string
	usesLLC  bool // it takes -llc
	forwards bool // it hands llc the flags that it lacks
	tolerant bool // it decides itself what becomes of those without llc

	flagsVariable string // the environment variable whose words go before the arguments, or ""

	// respell, if set, rewrites the arguments before they are parsed.
	respell func(*flag.FlagSet, []string) []string

	// declare declares the command's flags, and returns the action that uses them.
	declare func(*flag.FlagSet) action
}

// An action carries out a command on the arguments that are not flags.
type action func(inv *Invocation, operands []string) error

// commands lists every command. The first is the one that need not be named.
func commands() []command {
	return []command{runCommand(), testCommand(), fmtCommand(), filecheckCommand(), reduceCommand(), passesCommand(), describeCommand(), checkAllocCommand(), execCommand(), validateCommand(), viewCommand(), lspCommand(), dumpLLVMCommand()}
}

// Main carries out the command line inv.Args and returns the exit status.
func Main(inv Invocation) (status int) {
	defer func() {
		if r := recover(); r != nil {
			status = inv.reportPanic(r)
		}
	}()
	stdout := &watchedWriter{out: inv.Stdout}
	inv.Stdout = stdout
	err := inv.dispatch()
	if _, silent := errors.AsType[exitStatus](err); stdout.err != nil && (err == nil || silent) {
		return max(inv.reportError(err), inv.reportError(fileError("write", "standard output", stdout.err)))
	}
	return inv.reportError(err)
}

func (inv *Invocation) dispatch() error {
	if len(inv.Args) == 0 {
		return errNoInput()
	}
	args := inv.Args
	if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"-h"})
	}
	cmd, args, err := inv.selectCommand(args)
	if err != nil {
		return err
	}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	inv.declareCommon(flags, cmd.usesLLC)
	act := cmd.declare(flags)
	if cmd.respell != nil {
		args = cmd.respell(flags, args)
	}
	if cmd.flagsVariable != "" {
		args = append(splitWords(inv.Getenv(cmd.flagsVariable)), args...)
	}
	var foreign func(string, []string) []string
	if cmd.forwards {
		foreign, inv.foreign.own = inv.takeForeign, flags
	}
	operands, err := parseFlags(flags, args, foreign)
	if err == flag.ErrHelp {
		return writeHelp(inv.Stdout, cmd, flags)
	} else if err == nil && cmd.usesLLC {
		err = inv.defaultLLC()
	}
	if err == nil && inv.llc == "" && !cmd.tolerant {
		err = inv.foreign.refuse(false)
	}
	if err != nil {
		return err
	}
	if cmd.name != dumpLLVMName {
		inv.noteOutdatedDumps()
	}
	return inv.foreign.explain(act(inv, operands))
}

// declareCommon declares the flags that are no one command's.
func (inv *Invocation) declareCommon(flags *flag.FlagSet, usesLLC bool) {
	flags.Func("diagnostics", "the `FORM` of diagnostics: text, or json for editors (default text)", inv.setDiagnosticForm)
	if usesLLC {
		flags.Func("llc", "the `PATH` of your llc, whose MIR is read and whose passes can be run (default $"+llcVariable+")", inv.setLLC)
	}
}

// selectCommand returns the command that args ask for, and its own arguments.
func (inv *Invocation) selectCommand(args []string) (command, []string, error) {
	var names []string
	for _, cmd := range commands() {
		if cmd.name == args[0] {
			return cmd, args[1:], nil
		}
		names = append(names, cmd.name)
	}
	if !inv.isFlagOrFile(args[0]) {
		return command{}, nil, usagef("unknown command '%s'", args[0]).
			WithFix("run 'mirrun -h' for the commands").Suggest("", args[0], append(names, "help"))
	}
	return commands()[0], args, nil
}

func (inv *Invocation) isFlagOrFile(arg string) bool {
	if strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, `./\`) {
		return true
	}
	info, err := os.Stat(inv.resolve(arg))
	return err == nil && !info.IsDir()
}
