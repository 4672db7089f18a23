package x86

// mirrun has no encoder, but PATCHABLE_OP needs to know whether an instruction
// is shorter than a few bytes. The opcode's encoding flags give a lower bound,
// which is exact for the legacy instructions that have only register operands.
// Those include every instruction of one byte.

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// The fields of Opcode.TargetFlags.
const (
	formMask        = 0x7f
	operandSizeMask = 3 << 7
	operandSize16   = 1 << 7
	addressSizeMask = 3 << 9
	prefixMask      = 3 << 11 // a mandatory 66, F3 or F2
	opcodeMapMask   = 15 << 13
	wideFlag        = 1 << 17 // REX.W
	immediateMask   = 15 << 18
	lockFlag        = 1 << 25
	repeatFlag      = 1 << 26
	encodingMask    = 3 << 29 // VEX, XOP or EVEX
)

// The forms, which say what follows the opcode byte.
const (
	pseudoForm     = 0
	bareForm       = 1  // nothing
	addRegForm     = 2  // nothing; the register is part of the opcode
	prefixForm     = 10 // the instruction is itself a prefix; all later forms have a ModRM byte
	destRegForm    = 40
	sourceRegForm  = 41
	firstGroupForm = 48 // one register, and more of the opcode, in the ModRM byte
	lastGroupForm  = 55
)

// A length is what is known of the size of an instruction in bytes.
type length struct {
	least int
	exact bool
}

// length gives the size that llc reckons with for PATCHABLE_OP. That is 0 if
// there is no instruction, or one that is only expanded as it is emitted.
func (m machine) length(in *mir.Instr) length {
	if in == nil || in.Op.Pseudo != targets.NotPseudo {
		return length{0, in == nil || !in.Is(targets.Bundle)}
	}
	flags := in.Op.TargetFlags
	form := flags & formMask
	switch {
	case isTailJump(in.Op):
		return length{2, false}
	case form == pseudoForm, m.Triple().Env == "code16":
		return length{}
	case m.shrinksToOneByte(in):
		return length{1, true}
	case flags&encodingMask != 0:
		return length{3, false}
	case flags&immediateMask != 0: // llc may choose a shorter immediate, or drop the ModRM byte
		return length{2, false}
	}
	size := 1 + count(form > prefixForm, flags&opcodeMapMask != 0, flags&operandSizeMask == operandSize16,
		flags&prefixMask != 0, flags&lockFlag != 0, flags&repeatFlag != 0, flags&wideFlag != 0 || m.needsREX(in))
	if strings.HasPrefix(in.Op.Name, "MOVSX") || !m.is64Bit() && form > prefixForm {
		return length{2, false} // some have a shorter form
	}
	onlyRegisters := form == bareForm || form == addRegForm || form == prefixForm || form == destRegForm ||
		form == sourceRegForm || firstGroupForm <= form && form <= lastGroupForm
	return length{size, onlyRegisters && flags&(opcodeMapMask|addressSizeMask) == 0 && !m.usesAPX(in)}
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

func isTailJump(op *targets.Opcode) bool { return strings.HasPrefix(op.Name, "TAILJMP") }

// shrinksToOneByte reports whether llc emits in as cwde, or as the inc or dec
// that only 32-bit code has.
func (m machine) shrinksToOneByte(in *mir.Instr) bool {
	switch in.Op.Name {
	case "MOVSX32rr16":
		return len(in.Operands) >= 2 && in.Operands[0].Reg == m.R("eax") && in.Operands[1].Reg == m.R("ax")
	case "INC32r", "DEC32r":
		return !m.is64Bit()
	}
	return false
}

// needsREX reports whether in names a register that the 80386 lacked.
func (m machine) needsREX(in *mir.Instr) bool {
	return m.namesRegister(in, func(name string) bool {
		return registerNumber(name) >= 8 || name == "sil" || name == "dil" || name == "bpl" || name == "spl"
	})
}

// usesAPX reports whether in may need the two-byte REX prefix.
func (m machine) usesAPX(in *mir.Instr) bool {
	return in.Op.Name == "POPP64r" || in.Op.Name == "PUSHP64r" ||
		m.namesRegister(in, func(name string) bool { return registerNumber(name) >= 16 })
}

func (m machine) namesRegister(in *mir.Instr, matches func(name string) bool) bool {
	for _, o := range in.Operands[:min(len(in.Op.Operands), in.NumExplicit())] {
		if o.Reg.IsPhysical() && matches(m.RegName(o.Reg)) {
			return true
		}
	}
	return false
}

// registerNumber returns the 12 of r12d or xmm12, and 0 for a name without digits.
func registerNumber(name string) int {
	n, _ := strconv.Atoi(strings.TrimFunc(name, unicode.IsLetter))
	return n
}
