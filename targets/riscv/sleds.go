package riscv

// A sled has 68 bytes: a compressed jump and 33 compressed nops. The runtime
// writes the first four last, in one store, so they must be aligned.

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	sledAlign = 4
	sledNops  = 33
)

func (m sleds) Shape(pseudo *mir.Instr, _ backend.SledKind) (backend.Sled, error) {
	f := pseudo.Block().Function()
	if !m.HasFeature("zca") {
		return backend.Sled{}, f.Unsupportedf(pseudo.Pos, "xray-expand does not handle RISC-V without compressed instructions").
			WithFix("add the feature +c, which XRay's runtime needs")
	}
	if pseudo.NumExplicit() > 0 {
		return backend.Sled{}, f.Errorf(pseudo.Pos, "RISC-V has no sled that wraps an instruction").
			WithFix("put a bare PATCHABLE_FUNCTION_EXIT or PATCHABLE_TAIL_CALL before the exit, as xray-instrumentation does")
	}
	room, err := m.Nops(pseudo, sledNops)
	return backend.Sled{Align: sledAlign, Room: room}, err
}

// sleds is the machine as the hook for sleds, whose jump has a fixed size.
type sleds struct{ machine }

func (m sleds) Jump(to *mir.Block) *mir.Instr { return m.Instr("C_J", mir.Ref(to)) }

// DropCondition has nothing to do, for no tail call has a condition.
func (m sleds) DropCondition(*mir.Instr) (func(*mir.Block) *mir.Instr, error) { return nil, nil }

// Nops returns count instructions. llc compresses them as it emits them, if it can.
func (m machine) Nops(_ *mir.Instr, count int) ([]*mir.Instr, error) {
	nops, zero := make([]*mir.Instr, count), m.R("x0")
	for i := range nops {
		nops[i] = m.Instr("ADDI", mir.Def(zero), mir.Use(zero), mir.Imm(0))
	}
	return nops, nil
}

func (m machine) Widen(pseudo, _ *mir.Instr, _ int) ([]*mir.Instr, error) {
	return nil, pseudo.Block().Function().Unsupportedf(pseudo.Pos, "xray-expand does not handle PATCHABLE_OP on RISC-V")
}
