package aarch64

// A sled has eight instructions, a branch and seven nops. The runtime overwrites them
// with code that saves $x0 and $lr and calls the trampoline. It writes the branch last.

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	instrSize  = 4
	nopsInSled = 7
)

func (m machine) Shape(pseudo *mir.Instr, _ backend.SledKind) (backend.Sled, error) {
	room, err := m.Nops(pseudo, nopsInSled)
	return backend.Sled{Align: instrSize, Room: room}, err
}

// DropCondition has nothing to do, for AArch64 has no conditional tail call.
func (m machine) DropCondition(*mir.Instr) (func(*mir.Block) *mir.Instr, error) { return nil, nil }

func (m machine) Nops(_ *mir.Instr, count int) ([]*mir.Instr, error) {
	nops := make([]*mir.Instr, count)
	for i := range nops {
		nops[i] = m.Instr("NOP")
	}
	return nops, nil
}

func (m machine) Widen(pseudo, next *mir.Instr, size int) ([]*mir.Instr, error) {
	switch {
	case size > instrSize:
		return nil, pseudo.Block().Function().Errorf(pseudo.Pos, "no AArch64 instruction has %d bytes", size)
	case size > 0 && (next == nil || next.IsInlineAsm()):
		return m.Nops(pseudo, 1)
	}
	return nil, nil
}
