package notation

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// armComment names the condition of a predicable instruction.
func armComment(_ *targets.Target, in *mir.Instr, i int) string {
	first := slices.IndexFunc(in.Op.Operands, func(o targets.OperandInfo) bool { return o.Predicate })
	condition := pick(in.Operands[i].Imm, "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al")
	if i != first || !in.Op.Has(targets.Predicable) || condition == "" {
		return ""
	}
	return "CC::" + condition
}
