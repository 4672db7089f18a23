package aarch64

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m machine) SlotPartsOf(in *mir.Instr) (parts []backend.SlotPart) {
	a, ok := accessOf(in.Op)
	if !ok || !strings.HasSuffix(in.Op.Name, "i") || len(in.Operands) <= a.offset {
		return nil
	}
	slot, offset := in.Operands[a.offset-1].StackObject(), &in.Operands[a.offset]
	if slot == nil || !offset.IsImm() {
		return nil
	}
	// A width of one letter is that of the register. The others extend or truncate.
	width := strings.TrimRight(in.Op.Name[2:], "ui")
	for _, family := range [...]string{"UR", "NP", "R", "P"} {
		width = strings.TrimPrefix(width, family)
	}
	if len(width) != 1 {
		return nil
	}
	bytes := widthOf(width)
	for i := range a.offset - 1 {
		access := backend.SlotAccess{Slot: slot, Operand: i, Bytes: int(bytes), IsStore: in.Op.NumDefs == 0}
		parts = append(parts, backend.SlotPart{SlotAccess: access, Offset: offset.Imm*a.scale + int64(i)*bytes})
	}
	return parts
}
