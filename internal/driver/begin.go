package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/exec/runcheck"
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

// An Input is a file's contents, and what messages call it.
type Input struct {
	Name string
	Text []byte
	Path string // by which a later command can read it again, or ""
}

// Work is an input that has been through the passes on IR.
type Work struct {
	IR     *ir.Module  // if no pass made machine code of it
	Module *mir.Module // otherwise

	job    *Job
	spec   targets.Spec // what llc's output is read with
	origin string       // the stage that made Module
	steps  []step       // still to be taken

	lines     runcheck.Lines
	reference *mir.Module // the first code that the lines were run on
	broken    error       // how the lines failed after a pass of llc's
}

const (
	inputStage = "input"
	llcStage   = "llc"
)

// Begin reads the input, and takes it as far as machine code if the job asks for that.
func (j *Job) Begin(ctx context.Context, in Input) (*Work, error) {
	begin := j.beginMIR
	if j.ReadsIR(in.Name) {
		begin = j.beginIR
	}
	w, err := begin(ctx, in)
	if err != nil || w.Module == nil || w.origin == llcStage || w.spec.Lenient || j.NoWarnings {
		return w, err
	}
	slips := j.slips(w.Module.Target)
	if j.WarningsAreErrors && slips != nil {
		return nil, Usagef("%s", slips[0].Message)
	}
	j.Report(slips...)
	return w, nil
}

func (j *Job) beginMIR(ctx context.Context, in Input) (*Work, error) {
	m, spec, err := j.Read(ctx, in)
	if err != nil {
		return nil, j.hinted(j.withFaultsOfTheRest(err, m))
	}
	names, isDescribed := j.Passes, described.Of(m.Target) != nil
	if j.Span.Given() && !isDescribed {
		return j.beginInLLC(ctx, m.Source, m, m.Target, j.tool(spec).For(m.Target).Target)
	} else if j.Span.Given() {
		if names, err = j.Span.passes(j.pipelinePasses(), 1); err != nil {
			return nil, err
		}
	}
	// LLVM's irtranslator takes the IR that is inside a .mir file.
	if slices.Contains(names, promoterPass) || slices.Contains(names, translatorPass) && (isDescribed || j.LLC == "") {
		return nil, Usagef("pass '%s' works on LLVM IR, but %s is machine IR", names[slices.IndexFunc(names, isIRPass)], m.Source.Name).
			WithFix("give a .ll file, or add -x ir")
	}
	steps, err := j.plan(names)
	return &Work{Module: m, job: j, spec: spec, origin: inputStage, steps: steps}, err
}

// withFaultsOfTheRest adds to the errors of reading what is wrong with the functions
// that could be read, so that one run shows all.
func (j *Job) withFaultsOfTheRest(err error, rest *mir.Module) error {
	findings, inSource := errors.AsType[mir.Diagnostics](err)
	if !inSource || rest == nil {
		return err
	}
	more, _ := passes.Pipeline{Settings: j.Settings}.Run(rest)
	findings = append(findings, more...)
	findings.Sort()
	return findings
}

func (j *Job) beginIR(ctx context.Context, in Input) (*Work, error) {
	source, err := in.Source()
	if err != nil {
		return nil, err
	}
	names := j.Passes
	var target *targets.Target
	var spec targets.Spec
	if names == nil || slices.Contains(names, translatorPass) {
		if target, spec, err = j.TargetOfIR(ctx, source); err != nil {
			return nil, err
		} else if names == nil && described.Of(target) == nil {
			return j.beginInLLC(ctx, source, nil, target, spec)
		}
	}
	if names == nil {
		if names, err = j.Span.passes(j.pipelinePasses(), 0); err != nil {
			return nil, err
		}
	}
	onIR, onMachine, err := splitAtTranslator(names)
	if err != nil {
		return nil, err
	}
	m, err := ir.Parse(source)
	for _, name := range onIR {
		if name == promoterPass && err == nil {
			err = j.promote(m)
		}
	}
	if err != nil || len(onIR) == len(names) {
		return &Work{IR: m, job: j}, err
	}
	steps, err := j.plan(onMachine)
	if err != nil {
		return nil, err
	}
	module, err := irtranslate.Translate(m, target)
	return &Work{Module: module, job: j, spec: spec, origin: translatorPass, steps: steps}, err
}

func (j *Job) promote(m *ir.Module) error {
	if j.OnChange == nil {
		return fppromote.Run(m)
	}
	before := m.String()
	err := fppromote.Run(m)
	if err == nil {
		j.OnChange(passes.Change{Pass: promoterPass, Function: "module", Before: before, After: m.String()})
	}
	return err
}

// Source returns in as text that diagnostics can point into.
func (in Input) Source() (*mir.Source, error) {
	source := &mir.Source{Name: in.Name, Text: textfile.Clean(string(in.Text))}
	// Unlike YAML, IR may hold any byte in a comment or a string.
	if strings.Contains(source.Text, "\x00") {
		bad := textfile.CheckEncoding(source.Text)
		return source, mir.Diagnostics{{Source: source, Pos: mir.Pos(bad.Offset + 1), Message: bad.Error(), Fix: textfile.EncodingFix}}
	}
	return source, nil
}

// TargetOfIR completes j's target from the module's triple, or else from the first RUN
// line. It only skims the module, which may hold more than package ir reads.
func (j *Job) TargetOfIR(ctx context.Context, source *mir.Source) (*targets.Target, targets.Spec, error) {
	index, _ := irindex.Scan(source.Text)
	t, spec, err := runline.Choose(source, index.Triple, j.Target)
	if j.LLC != "" && (err != nil || described.Of(t) == nil) {
		theirs := j.Spec(ctx)
		theirs.Lenient = theirs.Lenient || err != nil // llc may have a target that we lack
		t, spec, err = runline.Choose(source, index.Triple, theirs)
	}
	return t, spec, TargetError(err)
}

// slips returns a warning for each processor or feature that j names and target lacks.
func (j *Job) slips(target *targets.Target) (warnings mir.Diagnostics) {
	warn := func(flag, kind, name string) {
		message := fmt.Sprintf("%s has no %s '%s', so %s ignores it", target.Name(), kind, name, flag)
		warnings = append(warnings, &mir.Diagnostic{Severity: mir.Warning, Message: message})
	}
	if cpu := j.Target.CPU; cpu != "" && !target.KnowsCPU(cpu) {
		warn("-mcpu", "processor", cpu)
	}
	for flag := range strings.SplitSeq(j.Target.Features, ",") {
		if name := strings.TrimLeft(flag, "+-"); name != "" && !target.KnowsFeature(name) {
			warn("-mattr", "feature", name)
		}
	}
	return warnings
}
