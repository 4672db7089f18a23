// Package zero is an example of a pass.
package zero

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// andZero replaces "AND r, 0" with a move of 0, if nothing reads its flags.
func andZero() passes.Pass {
	return passes.Pass{
		Name:        "and-zero",
		Description: "Turn an AND with 0 into a move",
		Requires:    mir.IsSSA,
		Run:         run,
	}
}

func run(f *mir.Function, c *passes.Context) error {
	for in := range f.Instrs() {
		if in.Op.Name != "AND32ri" {
			continue
		}
		result, mask, flags := in.Operands[0], in.Operands[2], in.Operands[3]
		switch {
		case !mask.IsImm() || mask.Imm != 0:
		case !flags.Has(mir.Dead):
			c.Remarkf(in.Pos, "kept, for its flags are live")
		default:
			in.Replace(mir.NewInstr(f.Target.Opcode("MOV32ri"), result, mir.Imm(0)).At(in))
		}
	}
	return nil
}
