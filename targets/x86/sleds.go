package x86

// A sled has 11 bytes, which the runtime overwrites with
//
//	mov $id, %r10d          6 bytes
//	call/jmp trampoline     5 bytes
//
// It writes the first two last, in one store, so they must be aligned.

import (
	"errors"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	sledAlign       = 2
	roomAfterJump   = 9
	roomAfterReturn = 10

	numConditions = 16 // each differs from its opposite in the lowest bit
)

func (m machine) Shape(pseudo *mir.Instr, kind backend.SledKind) (backend.Sled, error) {
	f := pseudo.Block().Function()
	isEntry := pseudo.Is(targets.PatchableFunctionEnter)
	if !isEntry && pseudo.NumExplicit() == 0 {
		return backend.Sled{}, f.Errorf(pseudo.Pos, "x86 has no sled for a bare %s", pseudo.Op.Name).
			WithFix("wrap the exit in PATCHABLE_RET or PATCHABLE_TAIL_CALL, as xray-instrumentation does")
	}
	// llc adds a trap after a hardened exit, and that would land inside the sled.
	for _, feature := range []string{"harden-sls-ret", "harden-sls-ijmp"} {
		if !isEntry && m.HasFeature(feature) {
			return backend.Sled{}, f.Unsupportedf(pseudo.Pos, "xray-expand does not handle %s with the feature '%s'", pseudo.Op.Name, feature)
		}
	}
	size := roomAfterJump
	if kind == backend.ExitSled {
		size = roomAfterReturn
	}
	room, err := m.Nops(pseudo, size)
	return backend.Sled{Align: sledAlign, OpensWithReturn: kind == backend.ExitSled, Room: room}, err
}

func (m machine) Jump(to *mir.Block) *mir.Instr { return m.Instr("JMP_1", mir.Ref(to)) }

func (m machine) DropCondition(call *mir.Instr) (func(*mir.Block) *mir.Instr, error) {
	switch call.Op.Name {
	case "TAILJMPd64_CC":
		call.Op = m.Opcode("TAILJMPd64")
	case "TAILJMPd_CC":
		call.Op = m.Opcode("TAILJMPd")
	default:
		if call.Op.TargetFlags&formMask == pseudoForm && !isTailJump(call.Op) {
			return nil, errors.New("xray-expand does not handle " + call.Op.Name + ", which must first become a TAILJMP")
		}
		return nil, nil
	}
	condition := call.Operands[1]
	if !condition.IsImm() || condition.Imm < 0 || condition.Imm >= numConditions {
		return nil, errors.New("a conditional tail call needs a condition code from 0 to 15 after its callee")
	}
	call.RemoveOperand(1)
	m.dropLiveThrough(call)
	return func(to *mir.Block) *mir.Instr { return m.Instr("JCC_1", mir.Ref(to), mir.Imm(condition.Imm^1)) }, nil
}

// dropLiveThrough removes the operands that a conditional call has for the path
// that goes on: the flags, and a use and a def of each register that stays live.
func (m machine) dropLiveThrough(call *mir.Instr) {
	drop := func(r mir.Reg, role mir.RegFlags) {
		for i, o := range slices.Backward(call.Operands) {
			if o.Reg == r && o.Flags&(mir.Implicit|mir.Define) == mir.Implicit|role {
				call.RemoveOperand(i)
				return
			}
		}
	}
	for _, o := range slices.Clone(call.Operands) {
		if o.IsDef() {
			drop(o.Reg, mir.Define)
			drop(o.Reg, 0)
		}
	}
	flags := m.R("eflags")
	call.Operands = slices.DeleteFunc(call.Operands, func(o mir.Operand) bool { return o.Reg == flags })
}
