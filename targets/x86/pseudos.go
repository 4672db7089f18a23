package x86

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// Expand rewrites a pseudo in place, so that it keeps its flags and implicit operands.
// Returns, tail calls and the like are for a later pass, x86-pseudo.
func (m machine) Expand(in *mir.Instr) (bool, error) {
	switch name := in.Op.Name; name {
	case "MOV32r0":
		m.combineWithItself(in, "XOR32rr")
	case "SETB_C32r":
		m.combineWithItself(in, "SBB32rr")
	case "SETB_C64r":
		m.combineWithItself(in, "SBB64rr")
	case "MOV32r1":
		m.stepFromZero(in, "INC32r")
	case "MOV32r_1":
		m.stepFromZero(in, "DEC32r")
	case "MOV32ri64":
		m.narrowResult(in, "sub_32bit")
		m.become(in, "MOV32ri")
	case "ADD8rr_DB", "ADD16rr_DB", "ADD32rr_DB", "ADD64rr_DB", "ADD8ri_DB", "ADD16ri_DB", "ADD32ri_DB", "ADD64ri32_DB":
		m.become(in, "OR"+strings.TrimSuffix(strings.TrimPrefix(name, "ADD"), "_DB"))
	case "SHLDROT32ri", "SHLDROT64ri", "SHRDROT32ri", "SHRDROT64ri":
		value, count := in.Operands[1], in.Operands[2]
		in.RemoveOperand(2)
		m.become(in, strings.NewReplacer("ROT", "", "ri", "rri8").Replace(name), mir.Use(value.Reg).With(value.Flags&mir.Undef), count)
	case "MOV32ImmSExti8", "MOV64ImmSExti8":
		m.expandSmallConstants(in.Block().Function())
	case "RDFLAGS32", "RDFLAGS64":
		m.readFlags(in, strings.TrimPrefix(name, "RDFLAGS"))
	case "WRFLAGS32", "WRFLAGS64":
		bits := strings.TrimPrefix(name, "WRFLAGS")
		in.Replace(m.Instr("PUSH"+bits+"r", mir.Use(in.Operands[0].Reg)).At(in), m.Instr("POPF"+bits).At(in))
	case "XOR32_FP":
		m.xorWithFrame(in, "XOR32rr", "ebp", "esp")
	case "XOR64_FP":
		m.xorWithFrame(in, "XOR64rr", "rbp", "rsp")
	case "LOAD_STACK_GUARD":
		return true, m.loadStackGuard(in)
	default:
		return m.expandVector(in), nil
	}
	return true, nil
}

// become gives in another opcode and more explicit operands.
func (m machine) become(in *mir.Instr, opcode string, operands ...mir.Operand) {
	in.Op = m.Instr(opcode).Op
	in.Add(operands...)
}

// combineWithItself makes in an operation whose result does not depend on its two
// inputs, provided that they are the same register.
func (m machine) combineWithItself(in *mir.Instr, opcode string) {
	input := undefined(in.Operands[0].Reg)
	m.become(in, opcode, input, input)
}

func (m machine) stepFromZero(in *mir.Instr, opcode string) {
	r := in.Operands[0].Reg
	in.InsertBefore(m.Instr("XOR32rr", mir.Def(r), undefined(r), undefined(r)).At(in))
	m.become(in, opcode, mir.Use(r))
}

// narrowResult has in write only a low part of its result, which clears the rest.
func (m machine) narrowResult(in *mir.Instr, part string) {
	whole := in.Operands[0].Reg
	index, _ := m.SubIndex(part)
	rename(&in.Operands[0], m.SubReg(whole, index))
	in.Add(mir.Def(whole).With(mir.Implicit))
}

func undefined(r mir.Reg) mir.Operand { return mir.Use(r).With(mir.Undef) }

// rename puts r in o. A register that the allocator did not choose is not renamable.
func rename(o *mir.Operand, r mir.Reg) {
	if o.Reg != r {
		o.Reg = r
		o.Set(mir.Renamable, false)
	}
}
