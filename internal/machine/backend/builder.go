package backend

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Builder is a target as its hooks use it: they name its opcodes and registers,
// and it panics with a [Lack] at one that it does not have.
type Builder struct{ *targets.Target }

// A Lack says which name is missing. That is a bug, unless the tables are another release's.
type Lack string

// Instr builds an instruction from the name of its opcode.
func (m Builder) Instr(opcode string, operands ...mir.Operand) *mir.Instr {
	op := m.Opcode(opcode)
	if op == nil {
		panic(Lack(m.Name() + " has no opcode " + opcode))
	}
	return mir.NewInstr(op, operands...)
}

// R returns the register of the given name.
func (m Builder) R(name string) mir.Reg {
	r, ok := m.Reg(name)
	if !ok {
		panic(Lack(m.Name() + " has no register " + name))
	}
	return r
}

// Class returns the class of the given name. One that another release lacks is empty.
func (m Builder) Class(name string) *targets.Class {
	if c := m.Target.Class(name); c != nil {
		return c
	}
	return &targets.Class{ID: -1, Name: name}
}

// Regs returns the registers that names lists, with spaces between them.
func (m Builder) Regs(names string) []mir.Reg {
	regs := make([]mir.Reg, 0, strings.Count(names, " ")+1)
	for name := range strings.FieldsSeq(names) {
		regs = append(regs, m.R(name))
	}
	return regs
}

// HasType reports whether operand i of op has the type that operand j of the model
// has. The numbers of a machine's own types differ between builds of LLVM.
func (m Builder) HasType(op *targets.Opcode, i int, model string, j int) bool {
	like := m.Opcode(model)
	return like != nil && op.Operands[i].Type == targets.TargetOperand && op.Operands[i].TargetType == like.Operands[j].TargetType
}
