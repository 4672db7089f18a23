// Package verify checks that a function is well formed.
//
// It refuses what LLVM's machine verifier refuses, and nothing that llc accepts:
// where the target's facts leave a doubt, the function gets the benefit of it. Each
// fault is reported once, at the user's own line and in their own numbering. An
// instruction gets at most one error about its shape, and a register that was found
// undefined counts as defined from there on.
package verify

import (
	"github.com/mirrun/mirrun/internal/base/reuse"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxErrors is how many errors are reported for one function.
const maxErrors = 100

var (
	vregTables  reuse.Pool[vreg]
	stateTables reuse.Pool[vregState]
	eventTables reuse.Pool[event]
)

// Function returns the errors in f, in source order.
func Function(f *mir.Function) mir.Diagnostics { return function(f, HasTables(f)) }

func function(f *mir.Function, hasTables bool) mir.Diagnostics {
	hooks := machines.Hooks(f.Target)
	v := &verifier{f: f, target: f.Target, rules: hooks.Rules, hooks: hooks}
	v.surveyVRegs()
	defer vregTables.Give(v.vregs)
	v.checkProperties()
	if v.has(mir.FailedISel) { // half translated, and about to be thrown away
		v.errors.Sort()
		return v.errors
	} else if !hasTables {
		v.withoutTables()
		v.errors.Sort()
		return v.errors
	}
	live := newLiveness(v)
	for b := range f.Blocks() {
		v.checkBlock(b)
		live.checkBlock(b)
	}
	live.checkAcrossBlocks()
	live.release()
	v.checkPHIs()
	v.checkCallFrames()
	v.checkConvergence()
	v.checkStackProtector()
	v.checkDebugNumbers()
	v.errors.Sort()
	return v.errors
}

type verifier struct {
	f      *mir.Function
	target *targets.Target
	rules  backend.Rules // nil for a machine that has only facts
	hooks  backend.Hooks
	errors mir.Diagnostics

	vregs      []vreg // by index
	flow       flow
	hasCallSeq bool // some instruction sets up or destroys a call frame
	hasTokens  bool // some instruction makes a convergence token
}

// errorf records an error, and returns it so that a fix can be added.
func (v *verifier) errorf(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	d := v.f.Errorf(pos, format, args...)
	v.report(d)
	return d
}

// report records d unless it is nil, and says whether it was not.
func (v *verifier) report(d *mir.Diagnostic) bool {
	if d != nil && len(v.errors) < maxErrors {
		d.End = edit.End(d.Source, d.Pos)
		v.errors = append(v.errors, d)
	}
	return d != nil
}

func (v *verifier) name(r mir.Reg) string { return v.f.RegName(r) }

func (v *verifier) has(p mir.Properties) bool { return v.f.Properties.Has(p) }

// at returns the position of o, or of its instruction if a pass made o.
func at(in *mir.Instr, o *mir.Operand) mir.Pos {
	if o.Pos != mir.NoPos {
		return o.Pos
	}
	return in.Pos
}

func (v *verifier) line(pos mir.Pos) int { return v.f.Module.Source.Position(pos).Line }
