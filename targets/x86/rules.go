package x86

import (
	"math"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// The operands of an address, from its first.
const (
	addressBase = iota
	addressScale
	addressIndex
	addressOffset
	addressSegment
	addressLength
)

// addressStart returns the index of the first operand of op's address, or -1.
func (m machine) addressStart(op *targets.Opcode) int {
	for i := 0; i+addressLength <= len(op.Operands); i++ {
		if op.Operands[i+addressScale].Type == targets.RegisterOperand || m.OperandClass(op, i+addressScale) != nil {
			continue
		}
		if segment := m.OperandClass(op, i+addressSegment); segment != nil && segment.Name == "segment_reg" &&
			m.OperandClass(op, i+addressIndex) != nil && m.OperandClass(op, i+addressOffset) == nil {
			return i
		}
	}
	return -1
}

// Check looks at an address that is made of registers and numbers alone.
func (m machine) Check(in *mir.Instr) *mir.Diagnostic {
	start := m.addressStart(in.Op)
	if start < 0 || in.Op.TargetFlags&formMask == pseudoForm {
		return nil
	}
	f, address := in.Block().Function(), in.Operands[start:]
	scale, offset := &address[addressScale], &address[addressOffset]
	switch {
	case !address[addressBase].IsReg() || !offset.IsImm():
	case address[addressIndex].Reg != mir.NoReg && scale.Imm != 1 && scale.Imm != 2 && scale.Imm != 4 && scale.Imm != 8:
		return f.Errorf(scale.Pos, "an index cannot be scaled by %d", scale.Imm).WithFix("use 1, 2, 4 or 8")
	case offset.Imm < math.MinInt32 || offset.Imm > math.MaxInt32:
		return f.Errorf(offset.Pos, "the displacement %d does not fit in 32 signed bits", offset.Imm)
	}
	return nil
}

func (m machine) IsPlainBranch(in *mir.Instr) bool {
	if in.Op.Name == "JCC_1" {
		flags := &in.Operands[len(in.Operands)-1]
		return !flags.Has(mir.Undef) && in.Operands[1].Imm >= 0 && in.Operands[1].Imm < numConditions
	}
	return in.Op.Name == "JMP_1"
}

// DropsUseOf holds for the x87 stack, which llc leaves out as it makes a comparison real.
func (m machine) DropsUseOf(r mir.Reg) bool { return m.Class("rst").Contains(r) }
