// Package debugvalue edits DBG_VALUE and DBG_VALUE_LIST as their values move.
//
//	DBG_VALUE location, 0 if indirect or else $noreg, variable, expression
//	DBG_VALUE_LIST variable, expression, locations...
package debugvalue

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Locations returns the operands that say where in's value is. It returns nil if in
// is no debug value.
func Locations(in *mir.Instr) []mir.Operand {
	switch {
	case in.Is(targets.DbgValue):
		return in.Operands[:min(1, len(in.Operands))]
	case in.Is(targets.DbgValueList):
		return in.Operands[min(2, len(in.Operands)):]
	}
	return nil
}

// MoveToReg says that the value of from is in the physical register to, or nowhere
// if that is NoReg.
func MoveToReg(in *mir.Instr, from, to mir.Reg) {
	locations := Locations(in)
	for i := range locations {
		if o := &locations[i]; o.IsReg() && o.Reg == from {
			o.Reg, o.Sub = in.Block().Function().Target.SubReg(to, o.Sub), 0
			o.Set(mir.Renamable, to != mir.NoReg)
		}
	}
}

// Forget says that no register holds in's value.
func Forget(in *mir.Instr) {
	locations := Locations(in)
	for i := range locations {
		if locations[i].IsReg() {
			locations[i] = mir.Use(mir.NoReg)
		}
	}
}

// MoveToSlot says that the value of r is in memory. If the expression cannot be
// made to say so, the value is forgotten.
func MoveToSlot(in *mir.Instr, r mir.Reg, slot *mir.StackObject) {
	at := 1
	if in.Is(targets.DbgValue) {
		at = 3
	}
	var expression *mir.DIExpression
	if at < len(in.Operands) {
		expression, _ = in.Operands[at].Value.(*mir.DIExpression)
	}
	if expression == nil {
		Forget(in)
		return
	}
	deref, terms := mir.DITerm{Keyword: "DW_OP_deref"}, slices.Clone(expression.Terms)
	if in.Is(targets.DbgValue) {
		if in.Operands[1].IsImm() {
			terms = slices.Insert(terms, 0, deref)
		}
		in.Operands[1] = mir.Imm(0)
	}
	locations := Locations(in)
	for i := range locations {
		if !locations[i].IsReg() || locations[i].Reg != r {
			continue
		}
		locations[i] = mir.Ref(slot)
		for j := len(terms) - 1; j > 0 && in.Is(targets.DbgValueList); j-- {
			if terms[j-1].Keyword == "DW_OP_LLVM_arg" && terms[j].Number == uint64(i) {
				terms = slices.Insert(terms, j+1, deref)
			}
		}
	}
	in.Operands[at].Value = &mir.DIExpression{Terms: terms}
}
