package notation

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// The operand of S_DELAY_ALU holds a dependency in bits 0-3, how many instructions
// to skip in bits 4-6, and a second dependency in bits 7-10.
var (
	dependencies = []string{
		"NONE", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
		"SALU_CYCLE_0", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3", "SALU_CYCLE_4", "SALU_CYCLE_5", "SALU_CYCLE_6", "SALU_CYCLE_7",
	}
	skips = []string{"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4", "SKIP_5", "SKIP_6"}
)

const delayOpcode = "S_DELAY_ALU"

func amdgpuMnemonic(op *targets.Opcode, n int64) string {
	if op.Name != delayOpcode || n>>11 != 0 {
		return ""
	}
	word := ".id0_" + dependencies[n&15]
	if n>>4 != 0 {
		word += "_skip_" + skips[n>>4&7] + "_id1_" + dependencies[n>>7]
	}
	return word
}

func parseAMDGPUMnemonic(op *targets.Opcode, word string) (int64, bool) {
	word, ok := strings.CutPrefix(word, ".id0_")
	first, rest, hasSecond := strings.Cut(word, "_skip_")
	skip, second, _ := strings.Cut(rest, "_id1_")
	n := slices.Index(dependencies, first)
	if hasSecond {
		n |= slices.Index(skips, skip)<<4 | slices.Index(dependencies, second)<<7
	}
	return int64(n), ok && n >= 0 && op.Name == delayOpcode
}
