package described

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
	meaning.FAdd: gop.FAdd, meaning.FSub: gop.FSub, meaning.FMul: gop.FMul, meaning.FDiv: gop.FDiv, meaning.FSqrt: gop.FSqrt,
	meaning.FNeg: gop.FNeg, meaning.FAbs: gop.FAbs, meaning.FMA: gop.FMA, meaning.FCmp: gop.FCmp, meaning.FConvert: gop.FPExt,
	meaning.SToF: gop.SIToFP, meaning.UToF: gop.UIToFP, meaning.FToS: gop.FPToSI, meaning.FToU: gop.FPToUI,
	meaning.Pack: gop.BuildVector, meaning.Lane: gop.ExtractVectorElt,
}

// OpcodeOf returns the generic opcode that does op.
func OpcodeOf(op meaning.Op) gop.Op { return opcodes[op] }

// OperationOf is the inverse of OpcodeOf.
func OperationOf(opcode gop.Op) (meaning.Op, bool) {
	switch opcode {
	case "":
		return 0, false
	case gop.FPTrunc:
		return meaning.FConvert, true
	case gop.BuildVectorTrunc:
		return meaning.Pack, true
	}
	i := slices.Index(opcodes[:], opcode)
	return meaning.Op(max(i, 0)), i >= 0
}
