package unssa

// An instruction that overwrites one of its operands works on a copy, and the pseudos
// that build a register from parts become copies to those parts:
//
//	%2 = ADD %0, %1                       %2 = COPY %0
//	                                      %2 = ADD %2, %1
//	%4 = INSERT_SUBREG %2, %3, sub   =>   %4 = COPY %2
//	                                      %4.sub = COPY %3

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// RewriteTies gives each tied use of f the register of its def.
func RewriteTies(f *mir.Function) error {
	for in := range f.Instrs() {
		if err := requireParts(f, in); err != nil {
			return err
		}
		if in.Is(targets.RegSequence) {
			expandSequence(f, in)
			continue
		}
		if err := rewriteTies(f, in); err != nil {
			return err
		}
		if in.Is(targets.InsertSubreg) {
			whole := &in.Operands[0]
			whole.Sub = targets.SubIndex(in.Operands[3].Imm)
			whole.Set(mir.Undef, in.Operands[1].Has(mir.Undef))
			in.RemoveOperand(3)
			in.RemoveOperand(1)
			in.Op = f.Target.Pseudo(targets.Copy)
		}
	}
	return nil
}

// requireParts sees that a register which in builds from parts has them.
func requireParts(f *mir.Function, in *mir.Instr) error {
	first := 2
	if in.Is(targets.InsertSubreg) {
		first = 3
	} else if !in.Is(targets.RegSequence) {
		return nil
	}
	whole := in.Operands[0].Reg
	for i := first; i < len(in.Operands) && in.Operands[i].IsImm() && whole.IsVirtual(); i += 2 {
		v := f.VReg(whole)
		if v.Class == nil {
			return f.Unsupportedf(in.Pos, "twoaddressinstruction does not handle generic registers").WithFix("select instructions first")
		}
		narrowed := f.Target.SubClassWith(v.Class, targets.SubIndex(in.Operands[i].Imm))
		if narrowed == nil {
			return f.Errorf(cmp.Or(in.Operands[i].Pos, in.Pos), "%s is of class %s, which has no such part", f.RegName(whole), v.Class.Name)
		}
		v.Class = narrowed
	}
	return nil
}

func rewriteTies(f *mir.Function, in *mir.Instr) error {
	var buffer [4]int
	uses := buffer[:0]
	for i := range in.Operands {
		use := &in.Operands[i]
		index, tied := use.TiedDef()
		if !tied || use.Reg == in.Operands[index].Reg {
			continue
		}
		switch def := &in.Operands[index]; {
		case effects.InBundle(in):
			return f.Unsupportedf(in.Pos, "twoaddressinstruction does not handle ties in a bundle")
		case in.Is(targets.Statepoint):
			return f.Unsupportedf(in.Pos, "twoaddressinstruction does not handle ties in a STATEPOINT")
		case !use.Reg.IsVirtual() || def.Sub != 0:
			return f.Unsupportedf(use.Pos, "twoaddressinstruction handles only a virtual register that is tied to a whole one")
		case use.Has(mir.Undef):
			tieUndefined(f, in, use, def)
		case slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { _, tied := o.TiedDef(); return tied && o.Reg == def.Reg && o.Reads() }):
			return f.Unsupportedf(use.Pos, "twoaddressinstruction does not handle a result that is also another tied source")
		default:
			uses = append(uses, i)
		}
	}
	for _, first := range uses {
		if index, _ := in.Operands[first].TiedDef(); in.Operands[first].Reg != in.Operands[index].Reg {
			copyTiedUses(f, in, in.Operands[first].Reg, uses)
		}
	}
	return nil
}

// tieUndefined gives the undef use the register of def. So it does the other undef reads of
// that register, for in may count on their being equal.
func tieUndefined(f *mir.Function, in *mir.Instr, use, def *mir.Operand) {
	source, part := use.Reg, use.Sub
	constrain(f, def.Reg, source)
	use.Reg, use.Sub = def.Reg, 0
	for i := range in.Operands {
		o := &in.Operands[i]
		switch _, tied := o.TiedDef(); {
		case o.Reg != source || o.IsDef() || !o.Has(mir.Undef) || tied || def.Has(mir.EarlyClobber) || in.Is(targets.InsertSubreg):
		case o.Sub == part:
			o.Reg, o.Sub = def.Reg, 0
			narrow(f, def.Reg, f.Target.OperandClass(in.Op, i))
		case part == 0 && def.Reg.IsVirtual() && f.Target.CommonSubClass(f.VReg(def.Reg).Class, f.VReg(source).Class) != nil:
			o.Reg = def.Reg
		}
	}
}

// readOld has in read a copy of r, which is about to be written ahead of in. Only code that
// is already out of SSA form reads its own result.
func readOld(f *mir.Function, in *mir.Instr, r mir.Reg) {
	old := mir.NoReg
	for i := range in.Operands {
		o := &in.Operands[i]
		if _, tied := o.TiedDef(); o.Reg == r && r.IsVirtual() && o.IsUse() && o.Reads() && !tied {
			if old == mir.NoReg {
				old = f.NewVReg(f.VReg(r).Class)
				in.InsertBefore(newCopy(f, mir.Def(old), mir.Use(r)).At(in))
			}
			o.Reg = old
		}
	}
}

// copyTiedUses serves those of the tied uses that read source.
func copyTiedUses(f *mir.Function, in *mir.Instr, source mir.Reg, uses []int) {
	var lastCopy mir.Reg
	var part targets.SubIndex
	clobbersEarly := false
	for _, i := range uses {
		use := &in.Operands[i]
		if use.Reg != source {
			continue
		}
		index, _ := use.TiedDef()
		lastCopy, part = in.Operands[index].Reg, use.Sub
		clobbersEarly = clobbersEarly || in.Operands[index].Has(mir.EarlyClobber)
		readOld(f, in, lastCopy)
		in.InsertBefore(newCopy(f, mir.Def(lastCopy), mir.Operand{Reg: source, Sub: part}).At(in))
		if part == 0 {
			constrain(f, lastCopy, source)
		}
		use.Reg, use.Sub, use.Flags = lastCopy, 0, use.Flags&^mir.Killed
	}
	// The other uses may read the copy too, which lets the source die sooner.
	for i := range in.Operands {
		o := &in.Operands[i]
		if _, tied := o.TiedDef(); o.IsUse() && o.Reg == source && o.Sub == part && !clobbersEarly && !tied {
			o.Reg, o.Sub, o.Flags = lastCopy, 0, o.Flags&^mir.Killed
		}
	}
}

// constrain narrows the class of r to what it has in common with that of other.
func constrain(f *mir.Function, r, other mir.Reg) { narrow(f, r, f.VReg(other).Class) }

func narrow(f *mir.Function, r mir.Reg, class *targets.Class) {
	if r.IsVirtual() {
		if common := f.Target.CommonSubClass(f.VReg(r).Class, class); common != nil {
			f.VReg(r).Class = common
		}
	}
}

// expandSequence replaces a REG_SEQUENCE with a copy to each part that it defines.
func expandSequence(f *mir.Function, in *mir.Instr) {
	readOld(f, in, in.Operands[0].Reg)
	var copies []*mir.Instr
	for i := 1; i+1 < len(in.Operands); i += 2 {
		source := in.Operands[i]
		if source.Has(mir.Undef) {
			continue
		}
		rest := in.Operands[i+1:]
		if again := slices.IndexFunc(rest, func(o mir.Operand) bool { return o.Reg == source.Reg }); again >= 0 && source.Has(mir.Killed) {
			rest[again].Flags |= mir.Killed
			source.Flags &^= mir.Killed
		}
		part := mir.Operand{Reg: in.Operands[0].Reg, Sub: targets.SubIndex(rest[0].Imm), Flags: mir.Define}
		part.Set(mir.Undef, copies == nil)
		copies = append(copies, newCopy(f, part, source).At(in))
	}
	if copies == nil {
		in.Op, in.Operands = f.Target.Pseudo(targets.ImplicitDef), in.Operands[:1]
		return
	}
	in.Replace(copies...)
}
