// Package lint finds code that llc accepts and that is surely wrong.
//
// A warning must never fall on sound output of a compiler, so each check gives the
// function the benefit of any doubt.
package lint

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/machine/patchable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Function returns the warnings about f, which must have passed the verifier.
func Function(f *mir.Function) mir.Diagnostics {
	hooks := machines.Hooks(f.Target)
	l := &linter{f: f, target: f.Target, ranges: hooks.Ranges}
	for in := range f.Instrs() {
		switch in.Op.Pseudo {
		case targets.NotPseudo:
			l.checkImmediates(in)
			for _, o := range hooks.Dropped(f.Target, in) {
				word := "implicit"
				if o.IsDef() {
					word = "implicit-def"
				}
				l.warnf(in.Pos, "llc writes %s without %s %s, but does not read it so", in.Op.Name, word, f.RegName(o.Reg)).
					WithFix("add that operand at the end; any pass that may change the function does")
			}
		case targets.Copy:
			l.checkCopy(in)
		case targets.InlineAsm, targets.InlineAsmBr:
			l.checkGroups(in)
		case targets.RegSequence:
			l.checkSequence(in)
		case targets.StackMap, targets.PatchPoint, targets.Statepoint:
			if fault := patchable.CheckEmittable(in); fault != nil {
				l.warn(fault)
			}
		case targets.PatchableRet, targets.PatchableTailCall:
			l.checkWrapper(in)
		}
		l.checkEarlyClobbers(in)
		l.checkSlotAccess(in)
	}
	l.checkLiveIns()
	l.checkSlotsWritten()
	l.checkEnd()
	return l.warnings
}

type linter struct {
	f        *mir.Function
	target   *targets.Target
	ranges   backend.Ranges // nil if the machine has none
	slots    map[*mir.StackObject]slotUse
	readers  map[mir.Reg]*bitset.BitSet // what readersOf has found
	warnings mir.Diagnostics
}

func (l *linter) warnf(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	return l.warn(l.f.Errorf(pos, format, args...))
}

func (l *linter) warn(d *mir.Diagnostic) *mir.Diagnostic {
	d.Severity = mir.Warning
	l.warnings = append(l.warnings, d)
	return d
}

func (l *linter) checkImmediates(in *mir.Instr) {
	if l.ranges == nil {
		return
	}
	for i := range min(len(in.Op.Operands), len(in.Operands)) {
		o := &in.Operands[i]
		if !o.IsImm() || o.Imm == 0 || o.Imm == 1 { // most are these, which fit anything
			continue
		}
		if r, known := l.ranges.Range(in, i); known && (o.Imm < r.Min || o.Imm > r.Max) {
			l.warnf(cmp.Or(o.Pos, in.Pos), "%d is not %s, which %s takes here", o.Imm, r.Field, in.Op.Name).
				WithFix("use a value from %d to %d", r.Min, r.Max)
		}
	}
}

func (l *linter) checkWrapper(in *mir.Instr) {
	if _, fault := patchable.Unwrap(in); fault != nil {
		l.warn(fault)
	}
}

// checkEnd warns if control can run past the last instruction. A compiler leaves
// such a block for an unreachable: it is then empty, comes from IR, or follows a
// call or trap that need not return. Tests of GlobalISel leave out returns by custom.
func (l *linter) checkEnd() {
	b := l.f.LastBlock()
	if b == nil || b.Last() == nil || !b.FallsThrough() || b.IRBlock.Present || l.f.IsOutlined {
		return
	}
	for in := range b.Instrs() {
		if in.Op.Has(targets.Call|targets.Trap|targets.Terminator) || in.IsInlineAsm() {
			return
		}
	}
	generic := slices.ContainsFunc(l.f.VRegs, func(v mir.VReg) bool { return v.Type.IsValid() })
	if !generic && cfg.NewOrder(l.f).Reachable(b) {
		l.warnf(b.Last().Pos, "control runs off the end of function '%s' after this instruction", l.f.Name).
			WithFix("end the block with a return or a jump")
	}
}
