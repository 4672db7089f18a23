package abi

// The instructions that make a call or return on one of LLVM's machines, as llc's
// selectors write them. A description names its own.

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Instrs builds those instructions. They list no arguments or results yet.
type Instrs struct {
	backend.Builder
	Stack       mir.Reg        // the stack pointer
	CalleeClass *targets.Class // of the register that an indirect call takes

	open, close, direct, indirect, leave string
	openZeros, leaveZeros                int // how many more immediates these take
	mask, relocation                     string
}

// Instrs panics on a described machine.
func (c *Convention) Instrs() Instrs {
	m := backend.Builder{Target: c.target}
	s := Instrs{Builder: m, open: "ADJCALLSTACKDOWN", openZeros: 1, close: "ADJCALLSTACKUP"}
	switch rules := c.rules.(type) {
	case x86:
		s.Stack, s.CalleeClass, s.mask = m.R("rsp"), m.Class("gr64"), "csr_64"
		s.open, s.openZeros, s.close = "ADJCALLSTACKDOWN64", 2, "ADJCALLSTACKUP64"
		s.direct, s.indirect, s.leave, s.leaveZeros = "CALL64pcrel32", "CALL64r", "RET", 1
	case aarch64:
		s.Stack, s.CalleeClass, s.mask = m.R("sp"), m.Class("gpr64"), "csr_aarch64_aapcs"
		if s.direct, s.indirect, s.leave = "BL", "BLR", "RET_ReallyLR"; rules.darwin {
			s.mask = "csr_darwin_aarch64_aapcs"
		}
	case riscv:
		s.Stack, s.CalleeClass, s.mask = m.R("x2"), m.Class("gprjalr"), "csr_ilp32_lp64"
		s.direct, s.indirect, s.leave, s.relocation = "PseudoCALL", "PseudoCALLIndirect", "PseudoRET", "riscv-call"
		if letter := string(rules.variant); rules.variant != 0 {
			s.mask = "csr_ilp32" + letter + "_lp64" + letter
		}
	default:
		panic("abi: a described machine has its own instructions for calls")
	}
	return s
}

func zeros(n int) []mir.Operand {
	return []mir.Operand{mir.Imm(0), mir.Imm(0)}[:n]
}

// Open makes room for that many bytes of stack arguments.
func (s Instrs) Open(bytes int64) *mir.Instr {
	return s.Instr(s.open, append([]mir.Operand{mir.Imm(bytes)}, zeros(s.openZeros)...)...)
}

// Close gives that room back.
func (s Instrs) Close(bytes int64) *mir.Instr { return s.Instr(s.close, mir.Imm(bytes), mir.Imm(0)) }

// Call calls a symbol, or a register of CalleeClass.
func (s Instrs) Call(callee mir.Operand) *mir.Instr {
	mask := s.RegMask(s.mask)
	if mask == nil {
		panic(backend.Lack(s.Name() + " has no register mask " + s.mask))
	} else if callee.IsReg() {
		return s.Instr(s.indirect, callee, mir.Ref(mir.RegMask{RegMask: mask}))
	}
	flags, _, _ := s.OperandFlags()
	for _, flag := range flags {
		if flag.Name == s.relocation {
			callee.TargetFlags = uint16(flag.Value)
		}
	}
	return s.Instr(s.direct, callee, mir.Ref(mir.RegMask{RegMask: mask}))
}

// Return returns.
func (s Instrs) Return() *mir.Instr { return s.Instr(s.leave, zeros(s.leaveZeros)...) }
