package cli

// The way from an input file, of either language, to machine code and the passes that
// are still to run on it.

import (
	"cmp"
	"errors"
	"flag"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/pass/fppromote"
	"github.com/mirrun/mirrun/internal/pass/irtranslate"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// A language is a value of -x. The zero language leaves the choice to the file's name.
type language string

const (
	irLanguage  language = "ir"
	mirLanguage language = "mir"
)

const (
	promoterPass   = "fp-promote"
	translatorPass = "irtranslator"
)

// irPasses describes the passes that read IR. They work on whole modules, so begin runs them.
func irPasses() []passes.Pass {
	return []passes.Pass{
		{Name: promoterPass, Description: "Make LLVM IR compute in x86_fp80"},
		{Name: translatorPass, Description: "Turn LLVM IR into generic code for a described machine"},
	}
}

func isIRPass(name string) bool { return name == promoterPass || name == translatorPass }

// leavesIR reports whether a pass makes or needs machine code.
func leavesIR(name string) bool { return name != promoterPass && name != "none" }

func (o *runOptions) declareInput(flags *flag.FlagSet) {
	o.span.declare(flags)
	flags.Func("x", "the input's `LANGUAGE`: mir, or ir for LLVM IR (default ir for .ll files, else mir)", func(name string) error {
		if o.language = language(name); o.language != irLanguage && o.language != mirLanguage {
			return errors.New("want mir or ir")
		}
		return nil
	})
}

func (o *runOptions) readsIR(input string) bool {
	return o.language == irLanguage || o.language == "" && filepath.Ext(input) == ".ll"
}

// checkPasses finds the faults in the choice of passes that no input can excuse.
func (o *runOptions) checkPasses(inv *Invocation) error {
	if o.span.given() && o.passNames != nil {
		return usagef("-run-pass cannot be combined with %s", cmp.Or(o.span.start, o.span.stop))
	}
	_, err := inv.plan(slices.DeleteFunc(slices.Clone(o.passNames), isIRPass))
	return err
}

// work is an input that has been through the passes on IR.
type work struct {
	ir     *ir.Module  // if no pass made machine code of it
	module *mir.Module // otherwise
	steps  []step      // still to be taken
	byLLC  bool        // module is llc's output
}

func (o *runOptions) begin(inv *Invocation, input string) (work, error) {
	begin := o.beginMIR
	if o.readsIR(input) {
		begin = o.beginIR
	}
	w, err := begin(inv, input)
	if err != nil || w.module == nil || w.byLLC || o.settings.NoWarnings {
		return w, err
	}
	slips := o.target.slips(w.module.Target)
	if o.settings.WarningsAreErrors && slips != nil {
		return w, usagef("%s", slips[0].Message)
	}
	inv.report(slips...)
	return w, nil
}

func (o *runOptions) beginMIR(inv *Invocation, input string) (work, error) {
	m, err := inv.load(input, o.target)
	if err != nil {
		return work{}, withFaultsOfTheRest(err, m, o.pipeline(inv).Settings)
	}
	names, isDescribed := o.passNames, described.Of(m.Target) != nil
	if o.span.given() && !isDescribed {
		spec := targets.Spec{Triple: m.Target.Triple().String(), CPU: m.Target.CPU(), Features: m.Target.Features(), File: o.target.spec(inv).File}
		return o.beginInLLC(inv, m.Source, mirLanguage, m.Target, spec)
	} else if o.span.given() {
		if names, err = o.span.passes(1); err != nil {
			return work{}, err
		}
	}
	// LLVM's irtranslator takes the IR that is inside a .mir file.
	if slices.Contains(names, promoterPass) || slices.Contains(names, translatorPass) && (isDescribed || inv.llc == "") {
		return work{}, usagef("pass '%s' works on LLVM IR, but %s is machine IR", names[slices.IndexFunc(names, isIRPass)], m.Source.Name).
			withFix("give a .ll file, or add -x ir")
	}
	steps, err := inv.plan(names)
	return work{module: m, steps: steps}, err
}

func (o *runOptions) beginIR(inv *Invocation, input string) (work, error) {
	source, err := inv.readSource(input)
	if err != nil {
		return work{}, err
	}
	names := o.passNames
	var target *targets.Target
	if names == nil || slices.Contains(names, translatorPass) {
		var spec targets.Spec
		if target, spec, err = targetOfIR(source, o.target.spec(inv)); err != nil {
			return work{}, err
		} else if names == nil && described.Of(target) == nil {
			return o.beginInLLC(inv, source, irLanguage, target, spec)
		}
	}
	if names == nil {
		if names, err = o.span.passes(0); err != nil {
			return work{}, err
		}
	}
	onIR, onMachine, err := splitAtTranslator(names)
	if err != nil {
		return work{}, err
	}
	m, err := ir.Parse(source)
	for _, name := range onIR {
		if name == promoterPass && err == nil {
			err = o.promote(inv, m)
		}
	}
	if err != nil || len(onIR) == len(names) {
		return work{ir: m}, err
	}
	steps, err := inv.plan(onMachine)
	if err != nil {
		return work{}, err
	}
	module, err := irtranslate.Translate(m, target)
	return work{module: module, steps: steps}, err
}

// splitAtTranslator returns the passes before irtranslator and those after it.
func splitAtTranslator(names []string) (onIR, onMachine []string, err error) {
	i := slices.IndexFunc(names, leavesIR)
	if i < 0 {
		return names, nil, nil
	} else if names[i] != translatorPass {
		return nil, nil, usagef("pass '%s' works on machine IR, but the input is still LLVM IR", names[i]).
			withFix("run " + translatorPass + " before it, or make a .mir file with -stop-after")
	} else if late := slices.IndexFunc(names[i+1:], isIRPass); late >= 0 {
		return nil, nil, usagef("pass '%s' works on LLVM IR, but comes after %s", names[i+1+late], translatorPass)
	}
	return names[:i], names[i+1:], nil
}

func (o *runOptions) promote(inv *Invocation, m *ir.Module) error {
	if !o.printChanged {
		return fppromote.Run(m)
	}
	before := m.String()
	if err := fppromote.Run(m); err != nil {
		return err
	}
	inv.printDiff(inv.Stderr, diff.Unified("module before "+promoterPass, "module after "+promoterPass, before, m.String()))
	return nil
}

// beginInLLC has llc run its pipeline for one of LLVM's own targets.
func (o *runOptions) beginInLLC(inv *Invocation, source *mir.Source, in language, t *targets.Target, spec targets.Spec) (work, error) {
	if inv.llc == "" {
		return work{}, usagef("the pipeline for %s is LLVM's, so it needs llc", t.Triple()).
			withFix("give -llc=PATH with -stop-before or -stop-after, or choose a described machine with -mtriple")
	} else if o.span.stop.pass == "" {
		return work{}, usagef("llc's whole pipeline gives assembly, not machine IR").withFix("add -stop-before=PASS or -stop-after=PASS")
	}
	tool := llc.Tool{Path: inv.llc, Target: spec, OptLevel: o.settings.OptLevel}
	m, err := tool.Run(inv.context(), []byte(source.Text), "pipeline", append(o.span.llcFlags(), "-x", string(in))...)
	return work{module: m, steps: []step{{}}, byLLC: true}, inv.withLLCMessages(err)
}

func (inv *Invocation) readSource(input string) (*mir.Source, error) {
	text, name, err := inv.readInput(input)
	source := &mir.Source{Name: name, Text: textfile.Clean(string(text))}
	// Unlike YAML, IR may hold any byte in a comment or a string.
	if strings.Contains(source.Text, "\x00") {
		bad := textfile.CheckEncoding(source.Text)
		err = mir.Diagnostics{{Source: source, Pos: mir.Pos(bad.Offset + 1), Message: bad.Error(), Fix: textfile.EncodingFix}}
	}
	return source, err
}

// targetOfIR completes spec from the module's triple, or else from the first RUN line.
// It only skims the module, which may hold more than package ir reads.
func targetOfIR(source *mir.Source, spec targets.Spec) (*targets.Target, targets.Spec, error) {
	index, _ := irindex.Scan(source.Text)
	t, spec, err := runline.Choose(source, index.Triple, spec)
	return t, spec, targetError(err)
}
