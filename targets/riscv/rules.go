package riscv

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A field is a type of immediate, known by an operand that has it.
type field struct {
	opcode   string
	operand  int
	min, max int64
	step     int64 // what the value is a multiple of, if not 0
	nonZero  bool
	symbolic bool // a relocation may stand for it
}

var fields = [...]field{
	{opcode: "ADDI", operand: 2, min: -2048, max: 2047, symbolic: true},
	{opcode: "LUI", operand: 1, max: 1<<20 - 1, symbolic: true},
	{opcode: "AUIPC", operand: 1, max: 1<<20 - 1, symbolic: true},
	{opcode: "SLLIW", operand: 2, max: 31},
	{opcode: "CSRRW", operand: 1, max: 4095},
	{opcode: "FENCE", operand: 0, max: 15},
	{opcode: "SM4ED", operand: 3, max: 3},
	{opcode: "PREFETCH_R", operand: 1, min: -2048, max: 2016, step: 32},
	{opcode: "C_LI", operand: 1, min: -32, max: 31},
	{opcode: "C_LW", operand: 2, max: 124, step: 4},
	{opcode: "C_LD", operand: 2, max: 248, step: 8},
	{opcode: "C_LWSP", operand: 2, max: 252, step: 4},
	{opcode: "C_LDSP", operand: 2, max: 504, step: 8},
	{opcode: "C_ADDI4SPN", operand: 2, max: 1020, step: 4, nonZero: true},
	{opcode: "C_ADDI16SP", operand: 2, min: -512, max: 496, step: 16, nonZero: true},
	{opcode: "VOR_VI", operand: 2, min: -16, max: 15},
	{opcode: "VSETIVLI", operand: 2, max: 1023},
	{opcode: "VSETVLI", operand: 2, max: 2047},
	{opcode: "PseudoVADD_VV_M1", operand: 5, min: 3, max: 6}, // the logarithm of the element width
	{opcode: "PseudoVADD_VV_M1", operand: 6, max: 3},         // the policy
	{opcode: "PseudoVLM_V_B1", operand: 4},                   // the element width of a mask
}

const dynamicRounding = 7

// Check holds each immediate to the range of its type.
func (m machine) Check(in *mir.Instr) *mir.Diagnostic {
	f := in.Block().Function()
	for i := range min(len(in.Op.Operands), len(in.Operands)) {
		if in.Op.Operands[i].Type != targets.TargetOperand {
			continue
		}
		o := &in.Operands[i]
		if want, known := m.fieldOf(in.Op, i); known && !want.holds(o) {
			return f.Errorf(o.Pos, "operand %d of %s is not an immediate that it can encode", i, in.Op.Name).WithFix("use %s", want)
		}
		if vector := m.HasType(in.Op, i, "PseudoVFADD_VV_M1_E32", 4); vector || m.HasType(in.Op, i, "FADD_D", 3) {
			if d := m.roundingFault(in, o, vector); d != nil {
				return d
			}
		}
	}
	return nil
}

func (m machine) fieldOf(op *targets.Opcode, i int) (field, bool) {
	for _, candidate := range &fields {
		if m.HasType(op, i, candidate.opcode, candidate.operand) {
			return candidate, true
		}
	}
	return field{max: int64(m.PointerBits()) - 1}, m.HasType(op, i, "SLLI", 2)
}

func (want field) holds(o *mir.Operand) bool {
	if !o.IsImm() {
		return want.symbolic && !o.IsReg()
	}
	return want.min <= o.Imm && o.Imm <= want.max && o.Imm%max(want.step, 1) == 0 && (o.Imm != 0 || !want.nonZero)
}

func (want field) String() string {
	text := fmt.Sprintf("a number from %d to %d", want.min, want.max)
	if want.step != 0 {
		text = fmt.Sprintf("a multiple of %d from %d to %d", want.step, want.min, want.max)
	}
	if want.nonZero {
		text += ", other than 0"
	}
	return text
}

func (m machine) roundingFault(in *mir.Instr, mode *mir.Operand, vector bool) *mir.Diagnostic {
	f, register := in.Block().Function(), m.R("frm")
	switch {
	case !mode.IsImm() || mode.Imm < 0 || mode.Imm > 4 && mode.Imm != dynamicRounding:
		return f.Errorf(mode.Pos, "this is not a rounding mode").WithFix("use 0 to 4, or %d for the mode in $frm", dynamicRounding)
	case vector && mode.Imm == dynamicRounding && !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == register && o.IsUse() }):
		return f.Errorf(mode.Pos, "%s takes its rounding mode from $frm, but does not read it", in.Op.Name).WithFix("add at the end: implicit $frm")
	}
	return nil
}

func (m machine) IsPlainBranch(in *mir.Instr) bool {
	return in.Op.Has(targets.Branch) && !in.Op.Has(targets.IndirectBranch|targets.Generic) && in.Op.Pseudo == targets.NotPseudo
}
