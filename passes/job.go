package passes

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/mirrun/mirrun/internal/check/lint"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// A job takes one function through a pipeline. It keeps all that it has to say,
// so that the order in which jobs finish never shows.
type job struct {
	Context
	pipeline *Pipeline
	compat   *compat.Reader // nil without LLCCompat

	pass    string // the pass at work; "" while loading
	text    string // the function as last printed, if changes are wanted
	changes []Change
	bug     *InternalError
}

func (j *job) run() {
	defer func() {
		r := recover()
		if lack, ok := r.(backend.Lack); ok && written.Open(j.function.Dialect) != nil {
			j.Report(j.function.Unsupportedf(mir.NoPos, "in this LLVM %s, which mirrun needs for function '%s'", lack, j.function.Name).
				WithFix("run your llc's pass, as llc:NAME"))
		} else if r != nil {
			j.bug = &InternalError{Pass: j.pass, Function: j.function.Name, Reason: fmt.Sprint(r), Detail: string(debug.Stack())}
		}
	}()
	defer j.dropEcho()
	// Checking comes before renumbering, so that errors use the author's numbers.
	if !j.sound() {
		return
	}
	if !j.NoWarnings && !j.LLCCompat && !j.NoVerify && verify.HasTables(j.function) {
		for _, warning := range lint.Function(j.function) {
			j.Report(warning)
		}
		if j.findings.Err() != nil {
			return
		}
	}
	if j.compat != nil && written.Open(j.function.Dialect) != nil {
		j.Report(j.function.Unsupportedf(mir.NoPos, "-llc-compat imitates LLVM 22, but this function is read as another LLVM's"))
		return
	} else if j.compat != nil {
		j.compat.Apply(j.function)
	}
	j.text = j.snapshot()
	mended := false
	for _, pass := range j.pipeline.Passes {
		if pass.Run == nil {
			pass, _ = pass.With("")
		}
		if pass.Run == nil {
			continue
		}
		if !mended && pass.Name != verifierPass {
			if d := verify.ForOurPasses(j.function); d != nil {
				d.Message = fmt.Sprintf("pass '%s' cannot run: %s", pass.Name, d.Message)
				j.Report(d.WithFix(useTheirs))
				return
			}
			mended = true
			restoreDropped(j.function)
		}
		j.apply(pass)
		if !j.sound() {
			return
		}
	}
}

const useTheirs = "run your llc's pass, as llc:NAME, or give mirrun that LLVM's tables with 'mirrun dump-llvm'"

// restoreDropped sees that llc can read what a pass writes, even if it could not read the input.
func restoreDropped(f *mir.Function) {
	hooks := machines.Hooks(f.Target)
	for in := range f.Instrs() {
		for _, o := range hooks.Dropped(f.Target, in) {
			in.Add(o)
		}
	}
}

// sound reports whether the function is fit for another pass. It is asked on
// loading and after each pass.
func (j *job) sound() bool {
	if j.findings.Err() != nil || j.NoVerify {
		return j.findings.Err() == nil
	}
	faults := verify.Function(j.function)
	if faults != nil && j.pass != "" {
		j.bug = &InternalError{
			Pass: j.pass, Function: j.function.Name,
			Reason: "its output does not verify: " + faults[0].Message,
			Detail: faults.Error() + "\n\n" + mirprint.Function(j.function, mirprint.AsWritten),
		}
	} else {
		j.findings = append(j.findings, faults...)
	}
	return faults == nil
}

func (j *job) apply(pass Pass) {
	f := j.function
	j.pass = pass.Name
	if missing := pass.Requires &^ f.Properties; missing != 0 {
		j.Report(f.Errorf(mir.NoPos, "pass '%s' requires %s, which function '%s' does not have", pass.Name, missing, f.Name).
			WithFix("%s", howToGain(missing)))
		return
	}
	// llc notes this on selecting instructions, and its verifier wants it once SSA form is gone.
	if pass.Clears.Has(mir.IsSSA) && !f.Frame.AdjustsStack {
		if setup := firstCallFrame(f); setup != nil && !j.LLCCompat {
			f.Frame.AdjustsStack = true
		} else if setup != nil && !j.NoVerify {
			j.Report(f.Errorf(setup.Pos, "%s adjusts the stack, which the header must say before pass '%s'", setup.Op.Name, pass.Name).
				WithFix("add adjustsStack: true under frameInfo:, or leave out -llc-compat"))
			return
		}
	}
	if err := pass.Run(f, &j.Context); err != nil {
		j.refuse(err)
		return
	}
	f.Properties = f.Properties&^pass.Clears | pass.Sets
	if text := j.snapshot(); text != j.text {
		j.changes = append(j.changes, Change{Pass: pass.Name, Function: f.Name, Before: j.text, After: text})
		j.text = text
	}
}

func firstCallFrame(f *mir.Function) *mir.Instr {
	for in := range f.Instrs() {
		if in.Op.Has(targets.FrameSetup) {
			return in
		}
	}
	return nil
}

// refuse reports a pass's error, at the function if it has no position itself.
func (j *job) refuse(err error) {
	if list, ok := errors.AsType[mir.Diagnostics](err); ok && list.Err() != nil {
		j.findings = append(j.findings, list...)
	} else if d, ok := errors.AsType[*mir.Diagnostic](err); ok && d.Severity == mir.Error {
		j.Report(d)
	} else {
		j.Report(j.function.Errorf(mir.NoPos, "pass '%s' refused function '%s': %v", j.pass, j.function.Name, err))
	}
}

// dropEcho drops the warning that a pass went on to repeat as its refusal.
func (j *job) dropEcho() {
	if last := len(j.findings) - 1; last > 0 && j.findings[last].Severity == mir.Error {
		echo := *j.findings[last]
		echo.Severity = mir.Warning
		j.findings = slices.DeleteFunc(j.findings, func(d *mir.Diagnostic) bool { return *d == echo })
	}
}

func (j *job) snapshot() string {
	if j.pipeline.OnChange == nil {
		return ""
	}
	return mirprint.Function(j.function, j.pipeline.ChangeStyle)
}
