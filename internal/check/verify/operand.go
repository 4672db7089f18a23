package verify

import (
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// operandFault checks operand i of in, which has as many as its opcode lists.
func (v *verifier) operandFault(in *mir.Instr, i int) *mir.Diagnostic {
	o := &in.Operands[i]
	if i < len(in.Op.Operands) {
		if d := v.roleFault(in, i); d != nil {
			return d
		}
	}
	switch {
	case o.Reg == mir.NoReg:
		return nil
	case o.Has(mir.DebugUse):
		return v.f.Errorf(at(in, o), "only an operand of a debug instruction can be debug-use")
	case o.Reg.IsPhysical():
		return v.physicalFault(in, i)
	case o.IsDef() && o.Has(mir.Undef) && o.Sub == 0:
		d := v.f.Errorf(at(in, o), "undef on a def says that the other parts of the register are unset, but this defines all of %s", v.name(o.Reg))
		return d.WithFix("remove undef").WithEdits(edit.RemoveFlag(d.Source, o.Pos, "undef"))
	case v.f.VReg(o.Reg).Class == nil:
		return v.genericFault(in, i)
	}
	return v.classFault(in, i)
}

// roleFault holds a listed operand to what the opcode says of it.
func (v *verifier) roleFault(in *mir.Instr, i int) *mir.Diagnostic {
	o, info := &in.Operands[i], &in.Op.Operands[i]
	fault := func(must string) *mir.Diagnostic {
		return v.f.Errorf(at(in, o), "operand %d of %s must be %s", i, in.Op.Name, must).WithFix("its form is %s", v.signature(in.Op))
	}
	if i < in.Op.NumDefs && (o.IsReg() || !in.Is(targets.PatchPoint)) {
		if !o.IsReg() || !o.IsDef() && !info.OptionalDef || o.Has(mir.Implicit) {
			return fault("a register that it defines")
		}
		return nil
	}
	isOptional := in.Op.Has(targets.Variadic) && i == len(in.Op.Operands)-1
	switch {
	case isOptional:
	case o.IsDef() && !info.OptionalDef && !in.Op.Has(targets.VariadicDefs):
		return fault("read, not defined")
	case info.Type == targets.RegisterOperand && !o.IsReg() && o.StackObject() == nil:
		return fault("a register")
	case o.IsReg() && (info.Type == targets.ImmediateOperand || info.Type == targets.PCRelOperand && v.rules != nil):
		return fault("a constant or a label, not a register")
	}
	if _, tied := o.TiedDef(); !tied && info.TiedTo < 0 {
		return nil
	}
	return v.tieFault(in, i)
}

func (v *verifier) tieFault(in *mir.Instr, i int) *mir.Diagnostic {
	o, want := &in.Operands[i], in.Op.Operands[i].TiedTo
	switch got, _ := o.TiedDef(); {
	case want < 0:
		return v.f.Errorf(at(in, o), "%s does not tie operand %d to a def", in.Op.Name, i)
	case got != want:
		return v.f.Errorf(at(in, o), "operand %d of %s must be a register that is tied to operand %d", i, in.Op.Name, want)
	case o.Reg.IsPhysical() && in.Operands[want].Reg.IsPhysical() && in.Operands[want].Reg != o.Reg:
		return v.f.Errorf(at(in, o), "%s writes its result over this operand, so %s and %s must be the same register",
			in.Op.Name, v.name(in.Operands[want].Reg), v.name(o.Reg))
	}
	return nil
}

func (v *verifier) physicalFault(in *mir.Instr, i int) *mir.Diagnostic {
	o := &in.Operands[i]
	if o.Sub != 0 {
		return v.f.Errorf(at(in, o), "only a virtual register can have a sub-register index")
	}
	if class := v.target.OperandClass(in.Op, i); class != nil && !class.Contains(o.Reg) {
		d := v.f.Errorf(at(in, o), "operand %d of %s must be in class %s, and %s is not", i, in.Op.Name, class.Name, v.name(o.Reg))
		for _, relatives := range [][]mir.Reg{v.target.SubRegs(o.Reg), v.target.SuperRegs(o.Reg)} {
			for _, r := range relatives {
				if class.Contains(r) {
					return d.WithFix("did you mean %s?", v.name(r)).WithEdits(edit.Respell(d.Source, o.Pos, v.name(o.Reg), v.name(r)))
				}
			}
		}
		return d
	}
	if o.Has(mir.Renamable) && v.rules != nil && v.target.Reserved(o.Reg) {
		return v.f.Errorf(at(in, o), "%s is reserved, so it cannot be renamable", v.name(o.Reg))
	}
	return nil
}

// genericFault checks a virtual register that has no class.
func (v *verifier) genericFault(in *mir.Instr, i int) *mir.Diagnostic {
	o := &in.Operands[i]
	if o.IsUse() && o.Has(mir.Undef) {
		return v.f.Errorf(at(in, o), "a generic register cannot be read as undef").WithFix("define it with G_IMPLICIT_DEF")
	}
	state := &v.vregs[o.Reg.Index()]
	isLostVariable := in.IsDebug() && state.def == nil && !v.has(mir.TracksDebugUserValues)
	if !isLostVariable && !state.blamed {
		if d := v.declarationFault(o.Reg, at(in, o)); d != nil {
			state.blamed = true
			return d
		}
	}
	if o.Sub != 0 {
		return v.f.Errorf(at(in, o), "%s has no class, so it has no sub-registers", v.name(o.Reg))
	}
	if class := v.target.OperandClass(in.Op, i); class != nil && !in.Op.Has(targets.Generic) {
		return v.f.Errorf(at(in, o), "operand %d of %s must be in class %s, but %s is generic", i, in.Op.Name, class.Name, v.name(o.Reg))
	}
	return nil
}

func (v *verifier) declarationFault(r mir.Reg, pos mir.Pos) *mir.Diagnostic {
	switch info := v.f.VReg(r); {
	case v.has(mir.Selected):
		return v.f.Errorf(pos, "%s has no class, but the header says selected: true", v.name(r))
	case !info.Type.IsValid():
		return v.f.Errorf(pos, "%s has no class, so it needs a type", v.name(r)).WithFix("write one after its def, such as (s32)")
	case info.Bank == nil && v.has(mir.RegBankSelected):
		return v.f.Errorf(pos, "%s has no bank, but the header says regBankSelected: true", v.name(r))
	case info.Bank != nil && !info.Type.Scalable && v.target.BankBits(info.Bank) < info.Type.Bits():
		return v.f.Errorf(pos, "%s is of type %s, but bank %s holds at most %d bits", v.name(r), info.Type, info.Bank.Name, v.target.BankBits(info.Bank))
	}
	return nil
}

// classFault checks a virtual register that has a class.
func (v *verifier) classFault(in *mir.Instr, i int) *mir.Diagnostic {
	o, t := &in.Operands[i], v.target
	class, want := v.f.VReg(o.Reg).Class, t.OperandClass(in.Op, i)
	if o.Sub != 0 {
		part := t.SubIndexName(o.Sub)
		if with := t.SubClassWith(class, o.Sub); with != class {
			d := v.f.Errorf(at(in, o), "%s is of class %s, where not every register has a part %s", v.name(o.Reg), class.Name, part)
			if with != nil {
				d.WithFix("give it class %s", with.Name)
			}
			return d
		}
		if want == nil {
			return nil
		}
		if whole := t.MatchingSuperClass(t.LargestLegalSuperClass(class), want, o.Sub); whole == nil || !whole.HasSubClass(class) {
			return v.f.Errorf(at(in, o), "operand %d of %s must be in class %s, and the part %s of a %s is not", i, in.Op.Name, want.Name, part, class.Name)
		}
		return nil
	}
	if want == nil || want.HasSubClass(class) {
		return nil
	}
	d := v.f.Errorf(at(in, o), "operand %d of %s must be in class %s, but %s is of class %s", i, in.Op.Name, want.Name, v.name(o.Reg), class.Name)
	if common := t.CommonSubClass(class, want); common != nil {
		return d.WithFix("give %s class %s", v.name(o.Reg), common.Name)
	}
	return d.WithFix("COPY it to or from a register of class %s", want.Name)
}
