package x86

import (
	"math"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// The values of the immediateMask field that are not relative to the instruction.
const (
	immediate8        = 1 << 18
	immediate16       = 4 << 18
	immediate32       = 6 << 18
	immediate32Signed = 8 << 18 // extended to 64 bits
)

// Range takes the width of an immediate from the opcode's encoding. llc prints
// most of them signed, and people write them either way.
func (m machine) Range(in *mir.Instr, i int) (backend.Range, bool) {
	info := &in.Op.Operands[i]
	if m.HasType(in.Op, i, "JCC_1", 1) {
		return backend.Range{Field: "a condition code", Max: 15}, true
	}
	if info.Type != targets.ImmediateOperand {
		return backend.Range{}, false
	}
	switch in.Op.TargetFlags & immediateMask {
	case immediate8:
		return backend.Range{Field: "an 8-bit immediate", Min: math.MinInt8, Max: math.MaxUint8}, true
	case immediate16:
		return backend.Range{Field: "a 16-bit immediate", Min: math.MinInt16, Max: math.MaxUint16}, true
	case immediate32:
		return backend.Range{Field: "a 32-bit immediate", Min: math.MinInt32, Max: math.MaxUint32}, true
	case immediate32Signed:
		return backend.Range{Field: "a sign-extended 32-bit immediate", Min: math.MinInt32, Max: math.MaxInt32}, true
	}
	return backend.Range{}, false
}
