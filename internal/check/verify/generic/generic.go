// Package generic holds the type rules of GlobalISel's G_* opcodes.
//
// The rules that all of them share come from the opcode's list of operands. Those
// of one opcode are a function, in the file of its family, that ruleOf finds.
package generic

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Check returns the error in a generic instruction, or nil. The instruction must be
// in a function, and have the operands that its opcode lists.
func Check(in *mir.Instr) *mir.Diagnostic {
	c := instr{in, in.Block().Function()}
	if d := cmp.Or(c.branchFault(), c.physicalFault(), c.typeIndexFault()); d != nil {
		if IsStandard(c.f.Target, in.Op) {
			return d
		}
		return nil
	}
	if check := ruleOf(gop.Op(in.Op.Name)); check != nil {
		return check(c)
	}
	return nil
}

// IsStandard reports whether the generic opcode op is one that every machine has.
// LLVM does not hold a machine's own to the rules.
func IsStandard(t *targets.Target, op *targets.Opcode) bool {
	last := t.Opcode(string(gop.UBFX))
	return last != nil && op.ID <= last.ID
}

func (c instr) branchFault() *mir.Diagnostic {
	if !c.Op.Has(targets.Branch) || c.Op.Has(targets.IndirectBranch) ||
		slices.ContainsFunc(c.Operands, func(o mir.Operand) bool { return o.Block() != nil }) {
		return nil
	}
	return c.errorf("needs a block to branch to, such as %%bb.1")
}

func (c instr) physicalFault() *mir.Diagnostic {
	for i := range c.Operands {
		if o := &c.Operands[i]; o.Reg.IsPhysical() {
			d := c.errorAt(i, "cannot use the physical register %s", c.f.RegName(o.Reg))
			if o.Has(mir.Implicit) {
				return d.WithFix("remove this operand")
			}
			return d.WithFix("COPY it to or from a virtual register")
		}
	}
	return nil
}

// typeIndexFault checks that the operands that share a type index share a type.
func (c instr) typeIndexFault() *mir.Diagnostic {
	listed := c.Op.Operands[:min(len(c.Op.Operands), len(c.Operands))]
	for i := range listed {
		if listed[i].Type != targets.GenericOperand {
			continue
		}
		if d := c.want(i, typed); d != nil {
			return d
		}
		for j := range i {
			if listed[j].Type == targets.GenericOperand && listed[j].TypeIndex == listed[i].TypeIndex && c.typ(j) != c.typ(i) {
				return c.mismatch(j, i, "one type")
			}
		}
	}
	return nil
}
