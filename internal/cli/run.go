package cli

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/cli/report"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
)

func runCommand() command {
	return command{
		name:     "run",
		synopsis: "[flags] FILE|-",
		summary:  "Read a file of LLVM's machine IR, run passes on it and print the result",
		examples: []string{
			"mirrun -run-pass=xray-expand f.mir",
			"mirrun -run-pass=xray-instrumentation,xray-expand -print-changed f.mir -o out.mir",
			"mirrun -run-pass=xray-expand f.mir -expect f.expected",
			"mirrun -mtriple=cpu74 f.ll -stop-after=instruction-select",
		},
		usesLLC:  true,
		forwards: true,
		declare: func(flags *flag.FlagSet) action {
			options := new(runOptions)
			options.declare(flags)
			return options.run
		},
	}
}

type runOptions struct {
	jobFlags
	printChanged bool
	output       string
	expect       string
	update       bool
	version      bool
}

func (o *runOptions) declare(flags *flag.FlagSet) {
	o.jobFlags.declare(flags)
	flags.BoolVar(&o.printChanged, "print-changed", false, "show on standard error a diff of what each pass changed")
	flags.StringVar(&o.output, "o", "", "write the output to `FILE` (default standard output)")
	flags.StringVar(&o.expect, "expect", "", "compare the output with `FILE`; print a diff and exit 1 if they differ")
	flags.BoolVar(&o.update, "update", false, "rewrite the file of -expect to match the output, or else the results in the input's run: lines")
	flags.BoolVar(&o.version, "version", false, "print mirrun's version")
}

func (o *runOptions) run(inv *Invocation, operands []string) error {
	if o.version {
		return writeVersion(inv.Stdout)
	}
	job, input, err := o.prepare(inv, operands)
	if err != nil {
		return err
	}
	if err := o.checkExpectFlags(inv, input); err != nil {
		return err
	}
	if inv.sameFile(o.output, o.target.File) {
		return usagef("-o would overwrite the target file %s", o.target.File)
	}
	if o.update && o.expect == "" {
		if err := inv.updateRunLines(job, input); err != nil {
			return err
		}
	}
	if o.printChanged {
		job.OnChange = inv.printChange
	}
	in, err := inv.input(input)
	if err != nil {
		return err
	} else if write := inv.stream(job, in); write != nil {
		return o.emit(inv, input, write)
	}
	w, err := inv.beginOn(job, in)
	if err != nil {
		return err
	} else if w.Module == nil {
		return o.emit(inv, input, func(out io.Writer) error {
			_, err := io.WriteString(out, w.IR.String())
			return err
		})
	} else if err := w.Finish(inv.context()); err != nil {
		return err
	}
	if job.LLCCompat {
		compat.AddBodiless(w.Module)
	}
	return o.emit(inv, input, func(out io.Writer) error { return mirprint.Print(out, w.Module, job.Style) })
}

// emit prints the output, or holds it against the expectation.
func (o *runOptions) emit(inv *Invocation, input string, produce func(io.Writer) error) error {
	inPlace := inv.sameFile(o.output, input) && !inv.isStream(o.output)
	if o.expect == "" && o.update && o.output == "" {
		return nil
	} else if o.expect == "" && !inPlace {
		return inv.writeFile(cmp.Or(o.output, standardStream), produce)
	}
	var output strings.Builder
	err := produce(&output)
	if err == nil && o.expect != "" {
		err = inv.expect(o.expect, output.String(), o.update)
	}
	if err == nil && inPlace && !o.job.NoWarnings {
		err = o.warnOfLostComments(inv, input, output.String())
	}
	if err != nil || o.output == "" {
		return err
	}
	return inv.writeText(o.output, output.String())
}

func (o *runOptions) warnOfLostComments(inv *Invocation, input, output string) error {
	source, err := inv.readSource(input)
	offset, lost := mirfmt.LostComment(source.Text, output)
	if err != nil || !lost {
		return err
	}
	warning := &mir.Diagnostic{
		Source: source, Pos: mir.Pos(offset + 1), Severity: mir.Warning,
		Message: "-o replaces the input, and drops this comment and any later ones", Fix: "give -o another file to keep them",
	}
	if o.job.WarningsAreErrors {
		warning.Severity = mir.Error
		return mir.Diagnostics{warning}
	}
	inv.report(warning)
	return nil
}

// inputName returns the one input file. Like llc, it falls back on standard
// input, but not where that would wait for someone to type.
func (inv *Invocation) inputName(operands []string) (string, error) {
	if len(operands) > 1 {
		return "", usagef("want one input file, but got %d: %s", len(operands), strings.Join(operands, ", "))
	}
	if len(operands) == 1 {
		return operands[0], nil
	}
	if file, ok := inv.Stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return "", errNoInput()
	}
	return standardStream, nil
}

func errNoInput() error { return usagef("no input file").WithFix("run 'mirrun -h' for usage") }

func (inv *Invocation) printChange(c passes.Change) {
	inv.printDiff(inv.Stderr, diff.Unified(
		fmt.Sprintf("%s before %s", c.Function, c.Pass), fmt.Sprintf("%s after %s", c.Function, c.Pass), c.Before, c.After))
}

func (inv *Invocation) printDiff(w io.Writer, unified string) {
	if report.UseColor(unwatched(w), inv.Getenv) {
		unified = diff.Colorize(unified)
	}
	io.WriteString(w, unified)
}

// stream is [driver.Job.Stream], unless there are flags for llc to complain of.
func (inv *Invocation) stream(job *driver.Job, in driver.Input) func(io.Writer) error {
	if inv.foreign.words != nil {
		return nil
	}
	return job.Stream(in)
}
