package gmir

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/meaning"
)

var opcodes = [...]string{
	meaning.Add: "G_ADD", meaning.Sub: "G_SUB", meaning.Mul: "G_MUL", meaning.SDiv: "G_SDIV", meaning.UDiv: "G_UDIV",
	meaning.SRem: "G_SREM", meaning.URem: "G_UREM", meaning.And: "G_AND", meaning.Or: "G_OR", meaning.Xor: "G_XOR",
	meaning.Shl: "G_SHL", meaning.LShr: "G_LSHR", meaning.AShr: "G_ASHR", meaning.Select: "G_SELECT",
}

// Opcode returns the generic opcode that does op.
func Opcode(op meaning.Op) string { return opcodes[op] }

// Operation is the inverse of Opcode.
func Operation(opcode string) (meaning.Op, bool) {
	i := slices.Index(opcodes[:], opcode)
	return meaning.Op(max(i, 0)), i >= 0
}
