package verify

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
)

// Incomplete returns the errors in a function that lacks the lines that could not be
// read. It judges each instruction alone, for anything more might blame what is missing.
func Incomplete(f *mir.Function) mir.Diagnostics {
	if f.Properties.Has(mir.FailedISel) || !HasTables(f) {
		return nil
	}
	hooks := machines.Hooks(f.Target)
	v := &verifier{f: f, target: f.Target, rules: hooks.Rules, hooks: hooks}
	v.surveyVRegs()
	for in := range f.Instrs() {
		if !slices.ContainsFunc(in.Operands, v.isUndeclared) {
			v.report(v.instrFault(in))
		}
	}
	return v.errors
}

// isUndeclared reports whether o names something that a missing line may declare.
func (v *verifier) isUndeclared(o mir.Operand) bool {
	if b, ok := o.Value.(*mir.Block); ok {
		return b.Function() == nil
	} else if !o.Reg.IsVirtual() {
		return false
	}
	r := v.f.VReg(o.Reg)
	return r.Class == nil && (!r.Type.IsValid() || r.Bank == nil && v.has(mir.RegBankSelected))
}
