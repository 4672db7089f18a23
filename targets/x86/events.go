package x86

// An event's room has the same size wherever the arguments are. Here the first is
// in place, and the second is not:
//
//	NOOPL ...                       4 bytes, for a push and a move
//	PUSH64r $rsi
//	$rsi = MOV64rr $rcx
//	CALL64pcrel32 &__xray_CustomEvent
//	$rsi = POP64r
//	NOOP                            for a pop

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	pushAndMoveSize = 4
	popSize         = 1
)

func (m machine) EventRegs() backend.EventRegs {
	return backend.EventRegs{To: m.Regs("rdi rsi rdx"), From: m.Class("gr64"), StackPointer: m.R("rsp")}
}

func (m machine) EventSled(trampoline mir.ExternalSymbol, arguments []backend.EventArgument) backend.Sled {
	var pushes, moves, pops []*mir.Instr
	for _, a := range arguments {
		if a.From == a.To {
			pushes = append(pushes, m.nop(pushAndMoveSize)...)
			pops = slices.Insert(pops, 0, m.nop(popSize)...)
			continue
		}
		pushes = append(pushes, m.Instr("PUSH64r", mir.Use(a.To)))
		moves = append(moves, m.Instr("MOV64rr", mir.Def(a.To), mir.Use(a.From)))
		pops = slices.Insert(pops, 0, m.Instr("POP64r", mir.Def(a.To)))
	}
	call := backend.PassEvent(m.Instr("CALL64pcrel32", mir.Ref(trampoline)), arguments)
	return backend.Sled{Align: sledAlign, Room: slices.Concat(pushes, moves, []*mir.Instr{call}, pops)}
}
