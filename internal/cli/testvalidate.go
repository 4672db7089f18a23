package cli

// Validating the passes that the RUN lines of tests run.

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/lit/runner"
)

// A lineValidator is a [runner.Validator].
type lineValidator struct {
	tools
	solver string
	strict bool
	temp   string // as in a driver.Exhibit
}

func (l lineValidator) validate(c runner.Command, isLLC bool) (tally runner.Tally, err error) {
	inv := l.invocation(c)
	inv.observe, inv.correct = nil, nil
	o, input := inv.passesOfLine(isLLC)
	if o == nil {
		return tally, nil
	}
	var verdicts []driver.Verdict
	in, err := inv.input(input)
	if err == nil {
		verdicts, _, err = o.job.Validate(inv.context(), in, driver.Validation{Solver: l.solver})
	}
	if err == nil {
		err = o.writeVerdicts(&inv, verdicts, l.temp)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintln(inv.Stdout, "not validated:", reason)
		if tally.Lines++; l.strict {
			return tally, errors.New("its passes cannot be validated")
		}
		return tally, nil
	}
	for _, v := range verdicts {
		if tally.Functions[v.Kind]++; err == nil && v.Fails(l.strict) {
			err = fmt.Errorf("%s: %s", v.Function, v)
		}
	}
	return tally, err
}

// passesOfLine returns the job of a command line, and its input, or nil if it runs no pass
// on machine code. The command itself reports what is wrong with the line.
func (inv *Invocation) passesOfLine(isLLC bool) (*jobFlags, string) {
	args := inv.Args
	if isLLC && inv.llc == "" {
		implied, err := inv.imitateLLC()
		if err != nil {
			return nil, ""
		}
		args, isLLC = slices.Concat(implied, args), false
	} else if !isLLC && len(args) > 0 {
		cmd, own, err := inv.selectCommand(args)
		if args = own; err != nil || cmd.name != runCommand().name {
			return nil, ""
		}
	}
	var o runOptions
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	o.declare(flags)
	inv.declareCommon(flags, true)
	operands, err := parseFlags(flags, args, inv.takeForeign)
	if err != nil || o.version {
		return nil, ""
	}
	job, input, err := o.prepare(inv, operands)
	if err != nil {
		return nil, ""
	}
	job.NoWarnings, job.WarningsAreErrors, job.Remarks, job.Stats, job.OnMessages = true, false, false, false, nil
	if isLLC {
		if job.Language == "" && !strings.HasSuffix(input, ".mir") {
			job.Language = driver.IR
		}
		job.LLCFlags = withoutFileType(job.LLCFlags)
		job.GivePassesToLLC()
	}
	if !job.ChangesCode(input) {
		return nil, ""
	}
	return &o.jobFlags, input
}

// withoutFileType drops the flag that can keep llc from printing MIR.
func withoutFileType(flags []string) []string {
	i := slices.IndexFunc(flags, func(f string) bool { return llc.FlagName(f) == "filetype" })
	if i < 0 {
		return flags
	} else if strings.Contains(flags[i], "=") {
		return slices.Delete(flags, i, i+1)
	}
	return slices.Delete(flags, i, min(i+2, len(flags)))
}
