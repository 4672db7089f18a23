// Package x86 holds the steps of the generic passes that are particular to x86.
package x86

import (
	"github.com/mirrun/mirrun/internal/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Hooks returns the hooks for t, which must be an x86 target. They serve mirrun's
// own passes; what they hold is not part of the API.
func Hooks(t *targets.Target) backend.Hooks {
	m := machine{t}
	hooks := backend.Hooks{Ranges: m, Padding: m}
	if m.is64Bit() {
		hooks.Sleds = m
	}
	return hooks
}

type machine struct{ *targets.Target }

// is64Bit holds for x32 too, whose pointers have 32 bits.
func (m machine) is64Bit() bool { return m.Triple().Arch == "x86_64" }

func (m machine) instr(opcode string, operands ...mir.Operand) *mir.Instr {
	return mir.NewInstr(m.Opcode(opcode), operands...)
}

func (m machine) reg(name string) mir.Reg {
	r, ok := m.Reg(name)
	if !ok {
		panic("x86: the target has no register " + name)
	}
	return r
}
