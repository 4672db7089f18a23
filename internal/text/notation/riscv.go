package notation

import (
	"fmt"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// riscvOperands finds each type of operand that gets a comment by an instruction
// that has it, for the types' numbers differ between builds of LLVM.
var riscvOperands = []struct {
	opcode   string
	fromEnd  int
	describe func(n int64) string
}{
	{"PseudoVSETVLI", 1, vectorType},
	{"PseudoVSETIVLI", 1, vectorType},
	{"PseudoVADD_VV_M1", 2, elementWidth},
	{"PseudoVMAND_MM_B1", 1, elementWidth},
	{"PseudoVADD_VV_M1", 1, policy},
	{"PseudoSF_VSETTNT", 1, tileType},
	{"PseudoSF_VTZERO_T", 1, func(n int64) string { return fmt.Sprint("w", n) }},
}

func riscvComment(t *targets.Target, in *mir.Instr, i int) string {
	info := &in.Op.Operands[i]
	if info.Type != targets.TargetOperand || in.Op.Name[0] != 'P' && in.Op.Name[0] != 'V' {
		return ""
	}
	for _, model := range riscvOperands {
		op := t.Opcode(model.opcode)
		if op != nil && len(op.Operands) >= model.fromEnd && op.Operands[len(op.Operands)-model.fromEnd].TargetType == info.TargetType {
			return model.describe(in.Operands[i].Imm)
		}
	}
	return ""
}

func vectorType(n int64) string {
	multiplier := pick(n&7, "m1", "m2", "m4", "m8", "m?", "mf8", "mf4", "mf2")
	return fmt.Sprintf("e%d%s, %s, %s", 8<<(n>>3&7), pick(n>>8&1, "", "alt"), multiplier, policy(n>>6))
}

func tileType(n int64) string {
	return fmt.Sprintf("e%d%s, w%d", 8<<(n>>3&7), pick(n>>8&1, "", "alt"), 1<<(n>>9&3)>>1)
}

// elementWidth describes the logarithm of a width, where 0 stands for a mask.
func elementWidth(n int64) string {
	if n == 0 {
		return "e8"
	}
	return fmt.Sprint("e", 1<<(n&31))
}

func policy(n int64) string { return pick(n&1, "tu", "ta") + ", " + pick(n>>1&1, "mu", "ma") }
