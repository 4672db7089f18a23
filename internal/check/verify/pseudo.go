package verify

import (
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/machine/patchable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// pseudoFault applies the rules of the instructions that every target has.
func (v *verifier) pseudoFault(in *mir.Instr) *mir.Diagnostic {
	switch in.Op.Pseudo {
	case targets.Copy:
		return v.copyFault(in)
	case targets.CopyLaneMask:
		return v.laneCopyFault(in)
	case targets.InsertSubreg:
		return v.insertSubregFault(in)
	case targets.RegSequence:
		return v.regSequenceFault(in)
	case targets.InlineAsm, targets.InlineAsmBr:
		return v.inlineAsmFault(in)
	case targets.Statepoint:
		return patchable.CheckStatepoint(in)
	case targets.DbgValue, targets.DbgValueList:
		if in.DebugLoc == nil && len(in.Operands) == 4 {
			return v.f.Errorf(in.Pos, "%s needs a debug-location", in.Op.Name)
		}
	}
	return nil
}

func (v *verifier) typeOf(o *mir.Operand) mir.Type {
	if o.Reg.IsVirtual() {
		return v.f.VReg(o.Reg).Type
	}
	return mir.Type{}
}

// bitsOf returns the size of a register, or 0 if it is unknown.
func (v *verifier) bitsOf(o *mir.Operand) int {
	switch t := v.typeOf(o); {
	case t.IsValid():
		return t.Bits()
	case o.Reg.IsPhysical():
		return v.target.RegBits(o.Reg)
	case o.Reg.IsVirtual() && v.f.VReg(o.Reg).Class != nil:
		return v.target.ClassBits(v.f.VReg(o.Reg).Class)
	}
	return 0
}

// copyFault checks a COPY to or from a register that has a type. Others may change size.
func (v *verifier) copyFault(in *mir.Instr) *mir.Diagnostic {
	to, from := &in.Operands[0], &in.Operands[1]
	toType, fromType := v.typeOf(to), v.typeOf(from)
	switch {
	case !from.IsReg():
		return v.f.Errorf(at(in, from), "COPY reads a register")
	case toType.IsValid() && fromType.IsValid():
		if toType != fromType {
			return v.f.Errorf(in.Pos, "COPY cannot change the type %s to %s", fromType, toType).
				WithFix("use a cast, such as G_BITCAST, G_TRUNC or G_ANYEXT")
		}
	case toType.IsValid() || fromType.IsValid():
		typed, other := toType, from
		if fromType.IsValid() {
			typed, other = fromType, to
		}
		if to.Sub == 0 && from.Sub == 0 && !v.canHold(other, typed) {
			return v.f.Errorf(in.Pos, "COPY cannot change size, but %s has %d bits and %s has %d",
				v.name(from.Reg), v.bitsOf(from), v.name(to.Reg), v.bitsOf(to))
		}
	}
	return nil
}

// canHold reports whether the register o, which has no type, may be the size of t.
func (v *verifier) canHold(o *mir.Operand, t mir.Type) bool {
	if bits := v.bitsOf(o); bits == t.Bits() || bits == 0 || t.Scalable && o.Reg.IsPhysical() {
		return true
	}
	if o.Reg.IsPhysical() { // it counts as a member of whichever class suits the type
		for _, class := range v.target.Classes() {
			if class.Contains(o.Reg) && v.target.ClassBits(class) == t.Bits() {
				return true
			}
		}
	}
	return false
}

func (v *verifier) laneCopyFault(in *mir.Instr) *mir.Diagnostic {
	for i := range in.Operands[:2] {
		if o := &in.Operands[i]; o.Sub != 0 {
			return v.f.Errorf(at(in, o), "COPY_LANEMASK takes whole registers, for its mask names the parts")
		}
	}
	if mask := &in.Operands[2]; mask.Value == mir.LaneMask(0) {
		return v.f.Errorf(at(in, mask), "this mask leaves COPY_LANEMASK nothing to copy")
	}
	return nil
}

func (v *verifier) insertSubregFault(in *mir.Instr) *mir.Diagnostic {
	value, index := &in.Operands[2], &in.Operands[3]
	if !v.isSubIndex(index) {
		return v.f.Errorf(at(in, index), "expected a sub-register index, such as %%subreg.NAME")
	}
	bits := v.bitsOf(value)
	if value.Sub != 0 {
		_, bits = v.target.SubIndexRange(value.Sub)
	}
	if _, room := v.target.SubIndexRange(targets.SubIndex(index.Imm)); room > 0 && bits > room {
		return v.f.Errorf(at(in, value), "this has %d bits, and the part %s has only %d", bits, v.target.SubIndexName(targets.SubIndex(index.Imm)), room)
	}
	return nil
}

func (v *verifier) isSubIndex(o *mir.Operand) bool {
	return o.IsImm() && o.Imm > 0 && o.Imm < int64(v.target.NumSubIndices())
}

func (v *verifier) regSequenceFault(in *mir.Instr) *mir.Diagnostic {
	if len(in.Operands)%2 == 0 {
		return v.f.Errorf(in.Pos, "REG_SEQUENCE takes pairs of a register and a sub-register index")
	}
	for i := 1; i < len(in.Operands); i += 2 {
		if value := &in.Operands[i]; !value.IsReg() {
			return v.f.Errorf(at(in, value), "operand %d of REG_SEQUENCE must be a register", i)
		}
		if index := &in.Operands[i+1]; !v.isSubIndex(index) {
			return v.f.Errorf(at(in, index), "expected a sub-register index, such as %%subreg.NAME")
		}
	}
	if result := &in.Operands[0]; result.Reg.IsPhysical() || result.Sub != 0 {
		return v.f.Errorf(at(in, result), "REG_SEQUENCE must define the whole of a virtual register")
	}
	return nil
}

func (v *verifier) inlineAsmFault(in *mir.Instr) *mir.Diagnostic {
	if len(in.Operands) < inlineasm.FirstGroup {
		return v.f.Errorf(in.Pos, "%s needs its text and its properties", in.Op.Name).WithFix(`write %s &"text", 0`, in.Op.Name)
	}
	text, properties := &in.Operands[inlineasm.TextOperand], &in.Operands[inlineasm.PropertiesOperand]
	if _, ok := text.Value.(mir.ExternalSymbol); !ok {
		return v.f.Errorf(at(in, text), `the text of inline assembly is written &"text"`)
	}
	if !properties.IsImm() || uint64(properties.Imm) >= uint64(inlineasm.MayUnwind<<1) {
		return v.f.Errorf(at(in, properties), "the properties of inline assembly are a number below %d", inlineasm.MayUnwind<<1)
	}
	end := inlineasm.FirstGroup
	for i, flag := range inlineasm.Groups(in) {
		if end = i + 1 + flag.Operands(); end > len(in.Operands) {
			return v.f.Errorf(at(in, &in.Operands[i]), "this flag announces %d operands, but %d follow", flag.Operands(), len(in.Operands)-i-1)
		}
	}
	for i := end; i < len(in.Operands); i++ {
		o := &in.Operands[i]
		if _, isMetadata := o.Value.(mir.Metadata); !o.Has(mir.Implicit) && (!isMetadata || i > end) {
			return v.f.Errorf(at(in, o), "no flag announces this operand, so it must be an implicit register")
		}
	}
	return v.asmTargetFault(in)
}

func (v *verifier) asmTargetFault(in *mir.Instr) *mir.Diagnostic {
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case o.Block() == nil || !in.Is(targets.InlineAsmBr):
		case !in.Block().HasSucc(o.Block()):
			return v.f.Errorf(at(in, o), "this may branch to %s, which is not a successor of bb.%d", o.Block(), in.Block().Number)
		}
	}
	return nil
}
