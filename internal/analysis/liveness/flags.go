package liveness

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/mir"
)

// MarkKilled says that in is the last to read any part of the physical register r.
// It adds an implicit use if no operand is r.
func MarkKilled(in *mir.Instr, r mir.Reg) {
	mark(in, r, mir.Killed, func(o *mir.Operand) bool { return o.IsUse() && !o.Has(mir.Undef|mir.DebugUse) }, mir.Use(r))
}

// MarkDead is like MarkKilled, for a register that in writes and nothing reads.
func MarkDead(in *mir.Instr, r mir.Reg) { mark(in, r, mir.Dead, (*mir.Operand).IsDef, mir.Def(r)) }

// mark leaves flag on r alone among r's parts, unless a wider register has it.
func mark(in *mir.Instr, r mir.Reg, flag mir.RegFlags, counts func(*mir.Operand) bool, missing mir.Operand) {
	t := in.Block().Function().Target
	var parts []int
	found := false
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case !counts(o):
		case o.Reg == r && !(found && flag == mir.Killed):
			if _, tied := o.TiedDef(); flag == mir.Killed && (tied || o.Has(flag)) {
				return
			}
			o.Flags, found = o.Flags|flag, true
		case !o.Has(flag):
		case slices.Contains(t.SuperRegs(r), o.Reg):
			return
		case slices.Contains(t.SubRegs(r), o.Reg):
			parts = append(parts, i)
		}
	}
	for _, i := range slices.Backward(parts) {
		if in.Operands[i].Has(mir.Implicit) && !isInAsmGroup(in, i) {
			in.RemoveOperand(i)
		} else {
			in.Operands[i].Flags &^= flag
		}
	}
	if !found {
		in.Add(missing.With(mir.Implicit | flag))
	}
}

func isInAsmGroup(in *mir.Instr, i int) bool {
	if !in.IsInlineAsm() {
		return false
	}
	for start, flag := range inlineasm.Groups(in) {
		if i <= start+flag.Operands() {
			return true
		}
	}
	return false
}

// MarkDefined adds an implicit def of the physical register r, unless in already
// writes all of it.
func MarkDefined(in *mir.Instr, r mir.Reg) {
	wider := in.Block().Function().Target.SuperRegs(r)
	if !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsDef() && (o.Reg == r || slices.Contains(wider, o.Reg)) }) {
		in.Add(mir.Def(r).With(mir.Implicit))
	}
}
