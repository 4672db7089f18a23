package alloccheck

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// checkConstraints judges the registers that one instruction was given, whatever they
// hold. plain is after, with the operands of before.
func (c *checker) checkConstraints(before, after, plain *mir.Instr, untied bool) {
	for i := range before.Operands {
		want, have := &before.Operands[i], &plain.Operands[i]
		if want.Reg.IsVirtual() && have.IsReg() {
			c.checkRegister(before, i, have)
		}
		if def, tied := want.TiedDef(); tied && !untied && have.IsReg() && have.Reg != mir.NoReg && have.Reg != plain.Operands[def].Reg {
			c.errorf(have.Pos, "%s is tied to the result in %s, so they must be one register", c.after.name(have), c.after.name(&plain.Operands[def]))
		}
		if want.IsDef() {
			c.checkDef(before, after, plain, i)
		}
	}
}

// checkRegister judges have as the register of before's operand i.
func (c *checker) checkRegister(before *mir.Instr, i int, have *mir.Operand) {
	t, want := c.before.f.Target, &before.Operands[i]
	fits := func(want *mir.Operand) bool {
		if !want.Reg.IsVirtual() {
			return false
		}
		class := c.before.f.VReg(want.Reg).Class
		if want.Sub == 0 {
			return class.Contains(have.Reg)
		}
		return slices.ContainsFunc(class.Regs, func(r mir.Reg) bool { return t.SubReg(r, want.Sub) == have.Reg })
	}
	x, y, commutable := t.CommutableOperands(before.Op)
	switch {
	case have.Reg.IsVirtual():
		c.errorf(have.Pos, "%s has been given no register", c.after.name(have))
	case have.IsDef() && c.after.isReserved(have.Reg): // a use may read one that before has copied
		c.errorf(have.Pos, "%s is reserved, so it cannot hold %s", c.after.name(have), c.before.name(want))
	case c.after.isReserved(have.Reg) && t.OperandClass(before.Op, i) != nil && t.OperandClass(before.Op, i).Contains(have.Reg):
	case !fits(want) && !(commutable && (i == x || i == y) && y < len(before.Operands) && fits(&before.Operands[x+y-i])):
		c.errorf(have.Pos, "%s cannot hold %s, whose class is %s", c.after.name(have), c.before.name(want), c.before.f.VReg(want.Reg).Class.Name)
	}
}

// checkDef looks for operands that must not share the register of the def at i.
func (c *checker) checkDef(before, after, plain *mir.Instr, i int) {
	def, reg := &before.Operands[i], &plain.Operands[i]
	for j := range before.Operands {
		other, have := &before.Operands[j], &plain.Operands[j]
		if def.Reg == other.Reg && !(other.IsUse() && other.Has(mir.Undef)) || !def.Reg.IsVirtual() && !other.Reg.IsVirtual() || !c.overlap(reg, have) {
			continue
		}
		tiedTo, tied := other.TiedDef()
		if other.IsDef() && j > i {
			c.errorf(have.Pos, "%s writes both %s and %s to %s", after.Op.Name, c.before.name(def), c.before.name(other), c.after.name(have))
		} else if other.IsUse() && def.Has(mir.EarlyClobber) && !(tied && tiedTo == i) {
			c.errorf(have.Pos, "%s should hold %s, but the early clobber of %s overwrites it", c.after.name(have), c.before.name(other), c.after.name(reg))
		}
	}
}

// splitUndef returns two undef reads of one virtual register that would not read the same
// bits if each operand i of before had become have(i). They must: the XOR of them is zero.
func (c *checker) splitUndef(before *mir.Instr, have func(i int) *mir.Operand) (first, second *mir.Operand) {
	t := c.before.f.Target
	var reads []use
	for i := range before.Operands {
		want := &before.Operands[i]
		if def, tied := want.TiedDef(); !want.IsUse() || !want.Has(mir.Undef) || !want.Reg.IsVirtual() || tied && before.Operands[def].Has(mir.EarlyClobber) {
			continue // nothing else may be read from the register of an early clobber
		}
		for _, earlier := range reads {
			if earlier.want.Reg != want.Reg || want.Sub != 0 && earlier.want.Sub != 0 && t.SubIndexLanes(want.Sub)&t.SubIndexLanes(earlier.want.Sub) == 0 {
				continue
			}
			holdsBoth := func(r mir.Reg) bool {
				return t.SubReg(r, want.Sub) == have(i).Reg && t.SubReg(r, earlier.want.Sub) == earlier.have.Reg
			}
			same := want.Sub == earlier.want.Sub && have(i).Reg == earlier.have.Reg && have(i).StackObject() == earlier.have.StackObject()
			if !same && !slices.ContainsFunc(c.before.f.VReg(want.Reg).Class.Regs, holdsBoth) {
				return earlier.have, have(i)
			}
		}
		reads = append(reads, use{want, have(i)})
	}
	return nil, nil
}

func (c *checker) overlap(a, b *mir.Operand) bool {
	return a.Reg.IsPhysical() && b.Reg.IsPhysical() && c.after.f.Target.Overlap(a.Reg, b.Reg)
}

// checkClasses judges the registers of after by what its own opcode takes.
func (c *checker) checkClasses(in *mir.Instr) {
	for i := range in.Operands {
		o := &in.Operands[i]
		if class := c.after.f.Target.OperandClass(in.Op, i); o.Reg.IsPhysical() && class != nil && !class.Contains(o.Reg) {
			c.errorf(o.Pos, "%s needs a register of class %s here, not %s", in.Op.Name, class.Name, c.after.name(o))
		}
	}
}

// checkFree judges the registers of an instruction of after that has no counterpart.
func (c *checker) checkFree(in *mir.Instr) {
	if in.IsDebug() {
		return
	}
	for _, part := range c.after.spillParts(in) {
		if part.Offset < 0 || part.IsStore && uint64(part.Offset)+uint64(part.Bytes) > part.Slot.Size {
			c.errorf(in.Pos, "%s reaches outside the %d bytes of %s", in.Op.Name, part.Slot.Size, part.Slot)
		}
	}
	for i := range in.Operands {
		o := &in.Operands[i]
		if o.Reg.IsVirtual() {
			c.errorf(o.Pos, "%s has been given no register", c.after.name(o))
		} else if class := c.after.f.Target.OperandClass(in.Op, i); o.Reg.IsPhysical() && class != nil && !class.Contains(o.Reg) && !c.after.isReserved(o.Reg) {
			c.errorf(o.Pos, "%s needs a register of class %s here, not %s", in.Op.Name, class.Name, c.after.name(o))
		}
	}
}
