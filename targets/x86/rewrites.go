package x86

import (
	"math"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// A sum is an operation that LEA can do: operand 1 times a scale, plus an offset or operand 2.
type sum struct {
	scale    int64
	offset   mir.Operand
	addsBoth bool
}

// asSum reads an addition or a small shift whose flags are dead.
func (m machine) asSum(in *mir.Instr) (s sum, ok bool) {
	if !m.is64Bit() || len(in.Operands) != len(in.Op.Operands)+1 || !in.Operands[len(in.Operands)-1].Has(mir.Dead) || in.Op.NumDefs != 1 || len(in.Op.Operands) < 2 {
		return s, false
	}
	s, second := sum{scale: 1, offset: mir.Imm(0)}, in.Operands[2]
	switch strings.TrimSuffix(in.Op.Name, "_DB") {
	case "ADD32rr", "ADD64rr":
		s.addsBoth = true
	case "ADD32ri", "ADD64ri32":
		s.offset = second
	case "SUB32ri", "SUB64ri32":
		s.offset = mir.Imm(-second.Imm)
	case "INC32r", "INC64r":
		s.offset = mir.Imm(1)
	case "DEC32r", "DEC64r":
		s.offset = mir.Imm(-1)
	case "SHL32ri", "SHL64ri":
		if s.scale <<= second.Imm & 63; second.Imm < 1 || second.Imm > 3 {
			return s, false
		}
	default:
		return s, false
	}
	// The stack pointer cannot be an index.
	isStack := func(o mir.Operand) bool { return o.Reg == m.R("rsp") || o.Reg == m.R("esp") }
	if isStack(in.Operands[1]) && (s.scale > 1 || s.addsBoth && isStack(second)) {
		return s, false
	}
	return s, second.Value == nil && !in.Operands[1].Has(mir.Undef) && !second.Has(mir.Undef) && s.offset.Imm >= math.MinInt32 && s.offset.Imm <= math.MaxInt32
}

func (m machine) CanUntie(in *mir.Instr) bool {
	_, ok := m.asSum(in)
	return ok
}

// Untied is an LEA, which reads whole registers also for a result of 32 bits.
func (m machine) Untied(in *mir.Instr) *mir.Instr {
	s, ok := m.asSum(in)
	if !ok {
		return nil
	}
	whole := func(i int) mir.Operand {
		return mir.Use(m.widenedTo("gr64", in.Operands[i].Reg)).With(in.Operands[i].Flags & mir.Renamable)
	}
	base, index, opcode := whole(1), mir.Use(mir.NoReg), "LEA64_32r"
	if s.addsBoth {
		index = whole(2)
	} else if s.scale > 1 {
		base, index = index, base
	}
	if index.Reg == m.R("rsp") {
		base, index = index, base
	}
	if m.Class("gr64").Contains(in.Operands[0].Reg) {
		opcode = "LEA64r"
	}
	return m.Instr(opcode, in.Operands[0], base, mir.Imm(s.scale), index, s.offset, mir.Use(mir.NoReg))
}

// Commuted turns the condition of a conditional move round.
func (m machine) Commuted(in *mir.Instr) *mir.Instr {
	if name := in.Op.Name; name != "CMOV16rr" && name != "CMOV32rr" && name != "CMOV64rr" {
		return nil
	}
	o := in.Operands
	commuted := &mir.Instr{Op: in.Op}
	commuted.Add(append([]mir.Operand{o[0], o[2], o[1], mir.Imm(o[3].Imm ^ 1)}, o[4:]...)...)
	return commuted
}

func (m machine) KeepingFlags(in *mir.Instr) *mir.Instr {
	if n := slices.Index([]string{"MOV32r_1", "MOV32r0", "MOV32r1"}, in.Op.Name); n >= 0 {
		return m.Instr("MOV32ri", in.Operands[0], mir.Imm(int64(n-1)))
	}
	return nil
}
