package gmir

import (
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// Unmerge cuts r into n registers of type t.
func (b *Builder) Unmerge(r mir.Reg, t mir.Type, n int) []mir.Reg {
	parts, operands := make([]mir.Reg, n), make([]mir.Operand, n, n+1)
	for i := range parts {
		parts[i] = b.F.NewGenericVReg(t)
		operands[i] = mir.Def(parts[i])
	}
	b.Do(gop.UnmergeValues, append(operands, mir.Use(r))...)
	return parts
}

// ConstantIn returns the signed value of r, if a G_CONSTANT defines it.
func ConstantIn(defs defuse.Counts, r mir.Reg) (int64, bool) {
	def := defs.OnlyDef(r)
	if def == nil || gop.Op(def.Op.Name) != gop.Constant {
		return 0, false
	}
	c := def.Operands[1].Value.(mir.TypedInt)
	spare := max(64-c.Bits, 0)
	return c.Value.Int64() << spare >> spare, c.Value.IsInt64()
}

// Displaced returns the access that lies offset bytes further on.
func Displaced(access mir.MemOperand, offset int64) mir.MemOperand {
	if access.Offset += offset; access.Base == nil {
		access.BaseAlign, access.Offset = access.Align(), 0
	}
	return access
}
