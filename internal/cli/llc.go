package cli

// Choosing the user's llc, and the flags that go to it.

import (
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/mir"
)

// llcVariable is the environment variable that stands in for -llc.
const llcVariable = "MIRRUN_LLC"

// defaultLLC takes llc from the environment, unless -llc or the test runner has decided.
func (inv *Invocation) defaultLLC() error {
	if inv.llcDecided {
		return nil
	}
	name := inv.Getenv(llcVariable)
	if err := inv.setLLC(name); err != nil {
		return usagef("invalid value '%s' for %s: %v", name, llcVariable, err).WithFix("correct it, or add -llc= to do without llc")
	}
	return nil
}

// setLLC takes the value of -llc: a path, a name to look for in PATH, or "" for none.
func (inv *Invocation) setLLC(name string) (err error) {
	inv.llc, inv.llcDecided = "", true
	if name == "" {
		return nil
	}
	inv.llc, err = inv.findProgram(name)
	return err
}

// findProgram returns the absolute path of a program, given a path or a name in PATH.
func (inv *Invocation) findProgram(name string) (string, error) {
	if filepath.Base(name) != name {
		name = inv.resolve(name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", errors.New("there is no such program")
	}
	return filepath.Abs(path)
}

// foreignFlags are the flags of a command line that the command lacks.
type foreignFlags struct {
	words []string      // as typed, with their values
	own   *flag.FlagSet // what the command has
}

// takeForeign keeps the flag arg for llc, and returns rest without its value. Only llc knows
// whether it has one, so the next word counts as that unless it could be the input.
func (inv *Invocation) takeForeign(arg string, rest []string) []string {
	inv.foreign.words = append(inv.foreign.words, arg)
	if strings.Contains(arg, "=") || len(rest) == 0 || strings.HasPrefix(rest[0], "-") {
		return rest
	}
	info, err := os.Stat(inv.resolve(rest[0]))
	if extension := filepath.Ext(rest[0]); extension == ".mir" || extension == ".ll" || err == nil && !info.IsDir() {
		return rest
	}
	inv.foreign.words = append(inv.foreign.words, rest[0])
	return rest[1:]
}

// refuse returns the error for the first of f, if there is one, where no llc would see it.
func (f foreignFlags) refuse(hasLLC bool) error {
	if f.words == nil {
		return nil
	}
	name, _, _ := splitFlag(f.words[0])
	err := unknownFlag(f.own, name)
	if hasLLC && !strings.HasPrefix(err.Fix, "did you mean") {
		err.Fix = "it would go to llc, but llc has no pass to run"
	}
	return err
}

// ignoreForeign warns of the flags that are llc's, where it has nothing to do. A command
// line that has made a file may so be used to judge it.
func (inv *Invocation) ignoreForeign(job *driver.Job) error {
	if job.WarningsAreErrors {
		return inv.foreign.refuse(false)
	}
	for _, word := range inv.foreign.words {
		if strings.HasPrefix(word, "-") && !job.NoWarnings {
			name, _, _ := splitFlag(word)
			misuse := unknownFlag(inv.foreign.own, name)
			inv.report(&mir.Diagnostic{Severity: mir.Warning, Message: misuse.Message + " is ignored", Fix: misuse.Fix})
		}
	}
	job.LLCFlags = nil
	return nil
}

// explain makes wrong usage of a flag that llc lacks too.
func (f foreignFlags) explain(err error) error {
	if failure, ok := errors.AsType[*llc.Error](err); ok && failure.UnknownFlag != "" && f.words != nil {
		misuse := unknownFlag(f.own, failure.UnknownFlag)
		misuse.Message += ", which llc lacks too"
		return misuse
	}
	return err
}

// showMessages passes on what llc said in a run that succeeded.
func (inv *Invocation) showMessages(messages string) {
	if inv.json {
		inv.report(&mir.Diagnostic{Severity: mir.Remark, Message: "llc: " + strings.TrimSpace(messages)})
	} else {
		io.WriteString(inv.Stderr, messages)
	}
}
