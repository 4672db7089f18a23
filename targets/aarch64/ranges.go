package aarch64

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// Range knows the common families by their names, for LLVM gives their operands no types.
func (m machine) Range(in *mir.Instr, i int) (backend.Range, bool) {
	name, last := in.Op.Name, len(in.Op.Operands)-1
	switch {
	case name == "Bcc" && i == 0, i == last && hasAnyPrefix(name, "CSEL", "CSINC", "CSINV", "CSNEG", "FCSEL", "CCMP", "CCMN", "FCCMP"):
		return backend.Range{Field: "a condition code", Max: 15}, true
	case i == 2 && m.HasType(in.Op, i, "ADDXri", 2) && in.Operands[1].IsReg():
		return backend.Range{Field: "a 12-bit immediate", Max: 4095}, true
	case i == last-1 && hasAnyPrefix(name, "MOVZ", "MOVN", "MOVK") && len(name) == len("MOVZWi"):
		return backend.Range{Field: "a 16-bit immediate", Max: 65535}, true
	}
	return backend.Range{}, false
}
