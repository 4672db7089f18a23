package aarch64

// An event's room keeps the argument registers on the stack around a call:
//
//	$sp = STPXpre $x0, $x1, $sp, -2
//	$x0 = ORRXrs $xzr, $x2, 0
//	$x1 = ORRXrs $xzr, $x3, 0
//	BL &__xray_CustomEvent
//	$sp, $x0, $x1 = LDPXpost $sp, 2

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m machine) EventRegs() backend.EventRegs {
	return backend.EventRegs{To: m.Regs("x0 x1 x2"), From: m.Class("gpr64all"), StackPointer: m.R("sp")}
}

func (m machine) EventSled(trampoline mir.ExternalSymbol, arguments []backend.EventArgument) backend.Sled {
	const pair = 2
	sp, first, second := m.R("sp"), arguments[0].To, arguments[1].To
	slots := backend.AlignUp(int64(len(arguments)), pair)
	room := []*mir.Instr{m.Instr("STPXpre", mir.Def(sp), mir.Use(first), mir.Use(second), mir.Use(sp), mir.Imm(-slots))}
	for i, a := range arguments[pair:] {
		room = append(room, m.Instr("STRXui", mir.Use(a.To), mir.Use(sp), mir.Imm(int64(pair+i))))
	}
	for _, a := range arguments {
		if a.From == sp { // in this instruction, its number is that of $xzr
			a.From = m.R("xzr")
		}
		room = append(room, m.Instr("ORRXrs", mir.Def(a.To), mir.Use(m.R("xzr")), mir.Use(a.From), mir.Imm(0)))
	}
	room = append(room, backend.PassEvent(m.Instr("BL", mir.Ref(trampoline)), arguments))
	for i, a := range arguments[pair:] {
		room = append(room, m.Instr("LDRXui", mir.Def(a.To), mir.Use(sp), mir.Imm(int64(pair+i))))
	}
	room = append(room, m.Instr("LDPXpost", mir.Def(sp), mir.Def(first), mir.Def(second), mir.Use(sp), mir.Imm(slots)))
	return backend.Sled{Align: instrSize, Room: room}
}
