package x86

import (
	"strings"

	"github.com/mirrun/mirrun/internal/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m machine) SlotPartsOf(in *mir.Instr) []backend.SlotPart {
	plain, ok := m.PlainAccess(in)
	if !ok || !in.Operands[plain.Address+addressOffset].IsImm() {
		return nil
	}
	atStart := in.Clone()
	atStart.Operands[plain.Address+addressOffset].Imm = 0
	if access, ok := m.SlotAccess(atStart); ok {
		return []backend.SlotPart{{SlotAccess: access, Offset: in.Operands[plain.Address+addressOffset].Imm}}
	}
	return nil
}

func (m machine) StackedRegisters() []mir.Reg { return m.Class("rfp80").Regs }

func (machine) Fill(in *mir.Instr) (byte, bool) {
	if strings.HasSuffix(in.Op.Name, "_SETALLONES") {
		return 0xff, true
	}
	return 0, strings.HasSuffix(in.Op.Name, "_SET0") || strings.Contains(in.Op.Name, "FsFLD0")
}
