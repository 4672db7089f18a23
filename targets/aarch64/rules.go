package aarch64

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// The shifts that fill with ones, as an operand encodes them.
const (
	maskingShift8  = 264
	maskingShift16 = 272
)

// Check looks at the offset of a load or store, and at the two types of immediate
// that llc checks. An offset from a frame index is for frame lowering to make fit.
func (m machine) Check(in *mir.Instr) *mir.Diagnostic {
	f := in.Block().Function()
	if a, ok := accessOf(in.Op); ok && in.Operands[a.offset-1].StackObject() == nil {
		if o := &in.Operands[a.offset]; o.IsImm() && (o.Imm < a.min || o.Imm > a.max) {
			return f.Errorf(o.Pos, "%s cannot encode the offset %d", in.Op.Name, o.Imm).
				WithFix("use %d to %d, in units of %d bytes", a.min, a.max, a.scale)
		}
	}
	for i := range min(len(in.Op.Operands), len(in.Operands)) {
		switch o := &in.Operands[i]; {
		case o.IsReg():
		case m.HasType(in.Op, i, "UMOVvi8_idx0", 2) && (!o.IsImm() || o.Imm != 0):
			return f.Errorf(o.Pos, "%s takes only 0 here", in.Op.Name)
		case m.HasType(in.Op, i, "MOVIv2s_msl", 2) && (!o.IsImm() || o.Imm != maskingShift8 && o.Imm != maskingShift16):
			return f.Errorf(o.Pos, "%s takes a masking shift here", in.Op.Name).
				WithFix("write %d for msl #8, or %d for msl #16", maskingShift8, maskingShift16)
		}
	}
	return nil
}

func (m machine) IsPlainBranch(in *mir.Instr) bool {
	name := in.Op.Name
	return name == "B" || name == "Bcc" || hasAnyPrefix(name, "CBZ", "CBNZ", "TBZ", "TBNZ", "CBWP", "CBXP")
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
