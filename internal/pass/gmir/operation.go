package gmir

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

var opcodes = [...]gop.Op{
	meaning.Add: gop.Add, meaning.Sub: gop.Sub, meaning.Mul: gop.Mul, meaning.SDiv: gop.SDiv, meaning.UDiv: gop.UDiv,
	meaning.SRem: gop.SRem, meaning.URem: gop.URem, meaning.And: gop.And, meaning.Or: gop.Or, meaning.Xor: gop.Xor,
	meaning.Shl: gop.Shl, meaning.LShr: gop.LShr, meaning.AShr: gop.AShr, meaning.Select: gop.Select,
	meaning.RotL: gop.RotL, meaning.RotR: gop.RotR,
}

// Opcode returns the generic opcode that does op.
func Opcode(op meaning.Op) gop.Op { return opcodes[op] }

// Operation is the inverse of Opcode.
func Operation(opcode gop.Op) (meaning.Op, bool) {
	i := slices.Index(opcodes[:], opcode)
	return meaning.Op(max(i, 0)), i >= 0
}
