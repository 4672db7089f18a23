package allocatable

// An undef read has no value to keep, but its register is not a free choice. The undef
// reads of one virtual register in an instruction get one register, for the instruction may
// count on their being equal. And no early clobber overlaps one, unless the two are tied.

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// ClobbersEarly reports whether in has an early clobber.
func ClobbersEarly(in *mir.Instr) bool {
	return slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Has(mir.EarlyClobber) })
}

// ForUndefined returns the register for the untied undef reads of vreg in an instruction
// whose defs have theirs. It is preferred if that will do, which may be NoReg.
func (r *Registers) ForUndefined(in *mir.Instr, vreg, preferred mir.Reg) (mir.Reg, error) {
	suits := func(reg mir.Reg) bool {
		return !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Has(mir.EarlyClobber) && r.target.Overlap(o.Reg, reg) })
	}
	if preferred != mir.NoReg && suits(preferred) {
		return preferred, nil
	}
	class := r.f.VReg(vreg).Class
	for _, regs := range [...][]mir.Reg{r.Order(class), class.Regs} { // a reserved one can be read too
		if i := slices.IndexFunc(regs, suits); i >= 0 {
			return regs[i], nil
		}
	}
	return mir.NoReg, RanOut(in, vreg)
}
