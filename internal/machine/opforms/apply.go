package opforms

import (
	"fmt"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// checkOperands returns why an operand does not fit its place in built.
func (d *Draft) checkOperands(built *mir.Instr) error {
	f := d.in.Block().Function()
	for i := range built.Op.Operands {
		o := &built.Operands[i]
		if o.IsReg() && !fits(f, o, f.Target.OperandClass(built.Op, i)) {
			return fmt.Errorf("%s cannot take %s", built.Op.Name, f.RegName(o.Reg))
		}
		if def, tied := o.TiedDef(); tied && !f.Properties.Has(mir.IsSSA) && o.Reg != built.Operands[def].Reg ||
			tied && o.Reg.IsPhysical() && o.Reg != built.Operands[def].Reg {
			return fmt.Errorf("%s overwrites %s with its result", built.Op.Name, f.RegName(o.Reg))
		}
		if o.Value != nil && o.StackObject() == nil && d.hooks.Ranges != nil {
			if r, known := d.hooks.Ranges.Range(built, i); known && r.Max < 1<<15 {
				return fmt.Errorf("an address is not %s, which %s takes", r.Field, built.Op.Name)
			}
		}
		if o.IsImm() && d.hooks.Ranges != nil {
			if r, known := d.hooks.Ranges.Range(built, i); known && (o.Imm < r.Min || o.Imm > r.Max) {
				return fmt.Errorf("%d is not %s, which %s takes", o.Imm, r.Field, built.Op.Name)
			}
		}
	}
	return nil
}

func fits(f *mir.Function, o *mir.Operand, class *targets.Class) bool {
	switch {
	case class == nil || o.Reg == mir.NoReg:
		return true
	case o.Reg.IsPhysical():
		return class.Contains(o.Reg)
	}
	return narrowed(f, o, class) != nil
}

// narrowed returns the class that o's register must have to stand where class is asked for.
func narrowed(f *mir.Function, o *mir.Operand, class *targets.Class) *targets.Class {
	own := f.VReg(o.Reg).Class
	if own == nil {
		return nil
	}
	if o.Sub == 0 {
		return f.Target.CommonSubClass(own, class)
	}
	return f.Target.MatchingSuperClass(own, class, o.Sub)
}

// Apply makes the instruction of d into built, which d.Build returned. It keeps its
// place, flags and debug location.
func (d *Draft) Apply(built *mir.Instr) {
	in := d.in
	if in.Extra != nil && built.Op.NumDefs != in.Op.NumDefs {
		in.Extra.DebugNumber = 0 // what referred to the result would now find something else
	}
	in.Op, in.Operands, in.Mem = built.Op, built.Operands, built.Mem
	Constrain(in)
}

// Constrain narrows the classes of in's virtual registers to those that it takes.
func Constrain(in *mir.Instr) {
	f := in.Block().Function()
	for i := range in.Op.Operands {
		if o, class := &in.Operands[i], f.Target.OperandClass(in.Op, i); o.Reg.IsVirtual() && class != nil {
			if both := narrowed(f, o, class); both != nil {
				f.VReg(o.Reg).Class = both
			}
		}
	}
}
