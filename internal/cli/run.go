package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/cli/report"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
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
		usesLLC: true,
		declare: func(flags *flag.FlagSet) action {
			options := &runOptions{settings: passes.Settings{OptLevel: 2}}
			options.declare(flags)
			return options.run
		},
	}
}

type runOptions struct {
	target       targetFlags
	passNames    []string
	span         span
	language     language
	settings     passes.Settings
	verify       bool
	simplify     bool
	printChanged bool
	output       string
	expect       string
	update       bool
	version      bool
}

func (o *runOptions) declare(flags *flag.FlagSet) {
	o.target.declare(flags)
	flags.Func("run-pass", "run the passes in `LIST`, separated by commas; repeatable (default none)", o.addPasses)
	flags.Func("passes", "the same as -run-pass `LIST`", o.addPasses)
	flags.Func("O", "the optimization `LEVEL` that passes see: -O0 to -O3 (default 2)", o.setOptLevel)
	o.declareInput(flags)
	flags.BoolVar(&o.settings.LLCCompat, "llc-compat", false, "renumber and print every key, as llc does")
	flags.BoolVar(&o.verify, "verify-machineinstrs", true, "verify on loading and after each pass; =0 turns that off")
	flags.BoolVar(&o.settings.NoWarnings, "w", false, "show no warnings")
	flags.BoolVar(&o.settings.WarningsAreErrors, "Werror", false, "make warnings errors")
	flags.BoolVar(&o.settings.Remarks, "remarks", false, "say why a pass leaves a candidate alone")
	flags.BoolVar(&o.settings.Stats, "stats", false, "have an allocator count the spills, reloads and copies of each function")
	flags.BoolVar(&o.settings.FoldAllUsers, "fold-all-users", false, "have fold-mem put a load into all of its users")
	acceptCallSiteFlag(flags)
	flags.BoolVar(&o.simplify, "simplify-mir", false, "leave out what a reader can infer")
	flags.BoolVar(&o.printChanged, "print-changed", false, "show on standard error a diff of what each pass changed")
	flags.StringVar(&o.output, "o", "", "write the output to `FILE` (default standard output)")
	flags.StringVar(&o.expect, "expect", "", "compare the output with `FILE`; print a diff and exit 1 if they differ")
	flags.BoolVar(&o.update, "update", false, "rewrite the file of -expect to match the output, or else the results in the input's run: lines")
	flags.BoolVar(&o.version, "version", false, "print mirrun's version")
}

func (o *runOptions) addPasses(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		o.passNames = append(o.passNames, strings.TrimSpace(name))
	}
	return nil
}

func (o *runOptions) setOptLevel(level string) error {
	if len(level) != 1 || level < "0" || level > "3" {
		return errors.New("want 0, 1, 2 or 3")
	}
	o.settings.OptLevel = int(level[0] - '0')
	return nil
}

func (o *runOptions) run(inv *Invocation, operands []string) error {
	if o.version {
		return writeVersion(inv.Stdout)
	}
	if err := o.checkPasses(inv); err != nil {
		return err
	}
	input, err := inv.inputName(operands)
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
		if err := o.updateRunLines(inv, input); err != nil {
			return err
		}
	}
	w, err := o.begin(inv, input)
	if err != nil {
		return err
	} else if w.module == nil {
		return o.emit(inv, input, func(out io.Writer) error {
			_, err := io.WriteString(out, w.ir.String())
			return err
		})
	}
	module, err := inv.transform(w.module, w.steps, o.pipeline(inv), o.target)
	if err != nil {
		return err
	}
	if o.settings.LLCCompat {
		compat.AddBodiless(module)
	}
	return o.emit(inv, input, func(out io.Writer) error { return mirprint.Print(out, module, o.style()) })
}

func (o *runOptions) pipeline(inv *Invocation) passes.Pipeline {
	pipeline := passes.Pipeline{Settings: o.settings, ChangeStyle: o.style()}
	pipeline.NoVerify = !o.verify
	if o.printChanged {
		pipeline.OnChange = inv.printChange
	}
	return pipeline
}

func (o *runOptions) style() mirprint.Style {
	switch {
	case o.simplify:
		return mirprint.Simplified
	case o.settings.LLCCompat:
		return mirprint.Full
	}
	return mirprint.AsWritten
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
	if err == nil && inPlace && !o.settings.NoWarnings {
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
	if o.settings.WarningsAreErrors {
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

func errNoInput() error { return usagef("no input file").withFix("run 'mirrun -h' for usage") }

func (inv *Invocation) load(name string, target targetFlags) (*mir.Module, error) {
	text, name, err := inv.readInput(name)
	if err != nil {
		return nil, err
	}
	module, err := mirparse.Parse(name, text, mirparse.Options{Target: target.spec(inv)})
	return module, targetError(err)
}

// withFaultsOfTheRest adds to the errors of reading what is wrong with the functions
// and lines that could be read, so that one run shows all.
func withFaultsOfTheRest(err error, rest *mir.Module, settings passes.Settings) error {
	findings, inSource := errors.AsType[mir.Diagnostics](err)
	if !inSource || rest == nil {
		return err
	}
	more, _ := passes.Pipeline{Settings: settings}.Run(rest)
	findings = append(findings, more...)
	for _, f := range rest.Incomplete {
		findings = append(findings, verify.Incomplete(f)...)
	}
	findings.Sort()
	return findings
}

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
