package x86

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (x *sysVFrame) Locate(o *mir.StackObject) (base mir.Reg, offset int64) {
	if x.framePointer && (o.Fixed || !x.realigns) {
		return x.rbp, o.Offset + 2*slotSize
	}
	offset = o.Offset + slotSize + int64(x.f.Frame.StackSize)
	if x.basePointer {
		return x.rbx, offset
	}
	return x.rsp, offset
}

func (x *sysVFrame) Resolve(use backend.FrameUse) error {
	in, address := use.Instr, use.Instr.Operands[use.Operand:]
	object := address[addressBase].StackObject()
	base, offset := x.Locate(object)
	if in.Op.Has(targets.Return) { // the frame is gone
		if x.realigns && !object.Fixed {
			return x.f.Unsupportedf(in.Pos, "prologepilog does not support a tail call through a local of a realigned frame")
		}
		base, offset = x.rsp, object.Offset+slotSize
	}
	if in.Is(targets.LocalEscape) {
		address[addressBase] = mir.Imm(offset)
		return nil
	}
	if base == x.rsp {
		offset += use.Growth
	}
	if (in.Is(targets.StackMap) || in.Is(targets.PatchPoint)) && len(address) > 1 && address[1].IsImm() {
		address[0], address[1].Imm = mir.Use(base), address[1].Imm+offset
		return nil
	}
	if len(address) < addressLength || !address[addressScale].IsImm() || !address[addressIndex].IsReg() || address[addressOffset].IsReg() {
		return x.f.Errorf(address[addressBase].Pos, "%s is not the base of an address here", object).
			WithFix("write it as %s, 1, $noreg, 0, $noreg in an instruction that takes an address", object)
	}
	displacement := &address[addressOffset]
	if offset == 0 && isPlainLEA(in, address) {
		x.replaceLEA(in, base)
		return nil
	}
	offset += displacement.Imm
	if displacement.IsImm() && offset != int64(int32(offset)) {
		if err := x.indexBy(use, offset); err != nil {
			return err
		}
		offset = 0
	}
	address[addressBase], displacement.Imm = mir.Use(base), offset
	return nil
}

// isPlainLEA reports whether in only copies the base of its address.
func isPlainLEA(in *mir.Instr, address []mir.Operand) bool {
	return (in.Op.Name == "LEA64r" || in.Op.Name == "LEA64_32r") &&
		address[addressScale].Imm == 1 && address[addressIndex].Reg == mir.NoReg &&
		address[addressOffset].IsImm() && address[addressOffset].Imm == 0 && address[addressSegment].Reg == mir.NoReg
}

func (x *sysVFrame) replaceLEA(lea *mir.Instr, base mir.Reg) {
	opcode := "MOV64rr"
	if lea.Op.Name == "LEA64_32r" {
		low, _ := x.SubIndex("sub_32bit")
		opcode, base = "MOV32rr", x.SubReg(base, low)
	}
	lea.Replace(x.Instr(opcode, mir.Def(lea.Operands[0].Reg), mir.Use(base)).At(lea))
}

// indexBy puts an offset that no displacement can hold in the address's index register.
func (x *sysVFrame) indexBy(use backend.FrameUse, offset int64) error {
	in, address := use.Instr, use.Instr.Operands[use.Operand:]
	if address[addressIndex].Reg != mir.NoReg {
		return x.f.Unsupportedf(in.Pos, "prologepilog does not support an indexed address more than 2 GiB into the frame")
	}
	index, ok := use.Free(in, x.Class("gr64"))
	if !ok {
		return x.f.Unsupportedf(in.Pos, "prologepilog does not support an address more than 2 GiB into the frame where no register is known to be free")
	}
	in.InsertBefore(x.Instr("MOV64ri", mir.Def(index), mir.Imm(offset)).At(in))
	address[addressScale].Imm, address[addressIndex] = 1, mir.Use(index)
	return nil
}
