package x86

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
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
	} else if slices.Contains([]string{"MOV32ri", "MOV64ri32"}, in.Op.Name) {
		return 0, len(in.Operands) > 1 && in.Operands[1].IsImm() && in.Operands[1].Imm == 0
	}
	return 0, in.Op.Name == "MOV32r0" || strings.HasSuffix(in.Op.Name, "_SET0") || strings.Contains(in.Op.Name, "FsFLD0")
}

// ForFolding turns a test of a register with itself into a comparison with zero.
func (m machine) ForFolding(in *mir.Instr) *mir.Instr {
	n, o := slices.Index([]string{"TEST8rr", "TEST16rr", "TEST32rr", "TEST64rr"}, in.Op.Name), in.Operands
	if n < 0 || len(o) < 2 || o[0].Reg != o[1].Reg || o[0].Sub != o[1].Sub || o[0].Has(mir.Undef) != o[1].Has(mir.Undef) {
		return nil
	}
	compare := &mir.Instr{Op: m.Opcode([]string{"CMP8ri", "CMP16ri", "CMP32ri", "CMP64ri32"}[n]), Pos: in.Pos}
	zero := mir.Imm(0)
	zero.Pos = o[1].Pos
	compare.Add(append([]mir.Operand{o[0], zero}, o[2:]...)...)
	return compare
}
