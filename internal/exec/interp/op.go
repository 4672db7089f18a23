package interp

import (
	"math"
	"math/bits"

	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// A cell holds a register, a constant or a temporary, zero-extended.
type cell struct {
	bits, undefined uint64
	origin          siteID // of the undefined bits; or of the clobber, if it is empty
	empty           bool   // reading it is an error; all its bits are undefined
}

func emptied(by siteID) cell { return cell{undefined: ones(64), origin: by, empty: true} }

type (
	siteID int32 // an index of Program.sites
	slot   int32 // an index of an activation's cells; the first holds 0 for ever
)

// An op is a micro-operation: d = code(a, b, c).
type op struct {
	code       opcode
	steps      uint8 // 1 for the first op of an instruction
	width      uint8 // in bits: of the operands of a comparison, and else of the result
	from       uint8 // the bits that are converted, loaded or stored
	d, a, b, c slot
	n          int32 // as the opcode says
	site       siteID
}

type opcode uint8

const (
	opMove opcode = iota
	opAdd
	opSub
	opMul
	opAnd
	opOr
	opXor
	opShl
	opLShr
	opAShr
	opSignExtend
	opEq
	opNe
	opULT
	opULE
	opSLT
	opSLE
	opSelect
	opSumFlags
	opCompare
	opHolds // n is a meaning.Condition
	opFreeze
	opUMulH
	opSMulH
	opSwapBytes
	opReverseBits
	opLeadingZeros
	opTrailingZeros
	opCountOnes
	opFAdd
	opFSub
	opFMul
	opFDiv
	opFRem
	opFSqrt
	opFCompare // n is a mir.Predicate
	opFConvert
	opFToSigned
	opFToUnsigned
	opSignedToF
	opUnsignedToF

	// These may fail.
	opSDiv
	opUDiv
	opSRem
	opURem

	// These do more than compute.
	opLoad  // at a + b, aligned to n
	opStore // c, likewise
	opCopyBytes
	opFillBytes
	opUndefine
	opClobber
	opMovedStack // to a
	opJump       // to the op n
	opJumpIf
	opJumpTo // the address a
	opCall   // the address a; n is an index of function.calls
	opReturn
	opFail // n is an index of function.failures
	opTrace
	opNothing
)

func ones(width int) uint64 { return ^uint64(0) >> (uint(64-width) & 63) }

func signed(n uint64, width int) int64 {
	spare := uint(64-width) & 63
	return int64(n<<spare) >> spare
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// compute returns the result of o, perhaps with bits above its width. No divisor is 0.
func (o *op) compute(a, b, c uint64) uint64 {
	w := int(o.width)
	switch o.code {
	case opMove, opFreeze:
		return a
	case opAdd:
		return a + b
	case opSub:
		return a - b
	case opMul:
		return a * b
	case opAnd:
		return a & b
	case opOr:
		return a | b
	case opXor:
		return a ^ b
	case opShl:
		return a << b
	case opLShr:
		return a >> b
	case opAShr:
		return uint64(signed(a, w) >> b)
	case opSignExtend:
		return uint64(signed(a, int(o.from)))
	case opEq:
		return truth(a == b)
	case opNe:
		return truth(a != b)
	case opULT:
		return truth(a < b)
	case opULE:
		return truth(a <= b)
	case opSLT:
		return truth(signed(a, w) < signed(b, w))
	case opSLE:
		return truth(signed(a, w) <= signed(b, w))
	case opSelect:
		if a != 0 {
			return b
		}
		return c
	case opSumFlags:
		return uint64(meaning.FlagsOfSum(a, b, c, w))
	case opCompare:
		return uint64(meaning.FlagsOfSum(a, ^b, 1, w))
	case opHolds:
		return truth(meaning.Condition(o.n).Holds(meaning.Flags(a)))
	case opUMulH, opSMulH:
		return highProduct(a, b, w, o.code == opSMulH)
	case opSwapBytes:
		return bits.ReverseBytes64(a) >> (64 - w)
	case opReverseBits:
		return bits.Reverse64(a) >> (64 - w)
	case opLeadingZeros:
		return uint64(int(o.from) - bits.Len64(a))
	case opTrailingZeros:
		return uint64(min(bits.TrailingZeros64(a), int(o.from)))
	case opCountOnes:
		return uint64(bits.OnesCount64(a))
	case opSDiv:
		return uint64(signed(a, w) / signed(b, w))
	case opUDiv:
		return a / b
	case opSRem:
		return uint64(signed(a, w) % signed(b, w))
	case opURem:
		return a % b
	}
	return o.computeFloat(a, b)
}

func highProduct(a, b uint64, width int, isSigned bool) uint64 {
	var excess uint64
	if isSigned {
		a, b = uint64(signed(a, width)), uint64(signed(b, width))
		excess = a>>63*b + b>>63*a
	}
	high, low := bits.Mul64(a, b)
	return (high-excess)<<(64-width) | low>>width
}

func toFloat(n uint64, width int) float64 {
	if width == 32 {
		return float64(math.Float32frombits(uint32(n)))
	}
	return math.Float64frombits(n)
}

func fromFloat(x float64, width int) uint64 {
	if width == 32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// computeFloat works in double precision, which is enough for single to round rightly.
func (o *op) computeFloat(a, b uint64) uint64 {
	w, from := int(o.width), int(o.from)
	x, y := toFloat(a, from), toFloat(b, from)
	switch o.code {
	case opFAdd:
		x += y
	case opFSub:
		x -= y
	case opFMul:
		x *= y
	case opFDiv:
		x /= y
	case opFRem:
		x = math.Mod(x, y)
	case opFSqrt:
		x = math.Sqrt(x)
	case opFCompare: // a predicate has a bit for each of equal, greater, less and unordered
		outcome := truth(x == y) | truth(x > y)<<1 | truth(x < y)<<2 | truth(math.IsNaN(x) || math.IsNaN(y))<<3
		return truth(outcome&uint64(mir.Predicate(o.n)-mir.FloatFalse) != 0)
	case opFToSigned, opFToUnsigned:
		return saturate(x, w, o.code == opFToSigned)
	case opSignedToF:
		if x = float64(signed(a, from)); w == 32 {
			x = float64(float32(signed(a, from)))
		}
	case opUnsignedToF:
		if x = float64(a); w == 32 {
			x = float64(float32(a))
		}
	}
	return fromFloat(x, w)
}

// saturate converts alike on every host.
func saturate(x float64, width int, isSigned bool) uint64 {
	limit := math.Ldexp(1, width-int(truth(isSigned)))
	switch {
	case x >= limit:
		return ones(width) >> truth(isSigned)
	case x >= 0:
		return uint64(x)
	case !isSigned || math.IsNaN(x):
		return 0
	}
	return uint64(int64(max(x, -limit)))
}
