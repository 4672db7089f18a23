package micro

import (
	"math"
	"math/bits"

	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// Compute returns the result of o on operands that are cut to its width, perhaps with
// bits above Out. No divisor is 0.
func (o *Op) Compute(a, b, c uint64) uint64 {
	w := int(o.In)
	switch o.Code {
	case Move, AnyExt, Freeze, Settle, Doubt:
		return a
	case Poison, Undefine:
		return b
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << b
	case LShr:
		return a >> b
	case AShr:
		return uint64(Signed(a, w) >> b)
	case SExt:
		return uint64(Signed(a, w))
	case Eq:
		return Truth(a == b)
	case Ne:
		return Truth(a != b)
	case ULT:
		return Truth(a < b)
	case ULE:
		return Truth(a <= b)
	case SLT:
		return Truth(Signed(a, w) < Signed(b, w))
	case SLE:
		return Truth(Signed(a, w) <= Signed(b, w))
	case Select:
		if a&1 != 0 {
			return b
		}
		return c
	case Extract:
		return a >> uint(o.N)
	case Insert:
		field := Ones(int(o.Whole)) << uint(o.N)
		return a&^field | b<<uint(o.N)&field
	case SAddO:
		return (a ^ (a + b)) & (b ^ (a + b)) >> uint(w-1)
	case SSubO:
		return (a ^ b) & (a ^ (a - b)) >> uint(w-1)
	case SumFlags:
		return uint64(meaning.FlagsOfSum(a, b, c, w))
	case Compare:
		return uint64(meaning.FlagsOfSum(a, ^b, 1, w))
	case Holds:
		return Truth(meaning.Condition(o.N).Holds(meaning.Flags(a)))
	case UMulH, SMulH:
		return highProduct(a, b, w, o.Code == SMulH)
	case BSwap:
		return bits.ReverseBytes64(a) >> uint(64-w)
	case BitReverse:
		return bits.Reverse64(a) >> uint(64-w)
	case Clz:
		return uint64(w - bits.Len64(a))
	case Ctz:
		return uint64(min(bits.TrailingZeros64(a), w))
	case Popcount:
		return uint64(bits.OnesCount64(a))
	case SDiv:
		return uint64(Signed(a, w) / Signed(b, w))
	case UDiv:
		return a / b
	case SRem:
		return uint64(Signed(a, w) % Signed(b, w))
	case URem:
		return a % b
	}
	return o.computeFloat(a, b)
}

func highProduct(a, b uint64, width int, isSigned bool) uint64 {
	var excess uint64
	if isSigned {
		a, b = uint64(Signed(a, width)), uint64(Signed(b, width))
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

// fromFloat gives the same NaN on every host.
func fromFloat(x float64, width int) uint64 {
	switch {
	case math.IsNaN(x):
		return NaN(width)
	case width == 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// NaN returns the one that operations give, in 32 or 64 bits.
func NaN(width int) uint64 {
	if width == 32 {
		return 0x7fc << 20
	}
	return 0x7ff8 << 48
}

// computeFloat works in double precision, which is enough for single to round rightly.
func (o *Op) computeFloat(a, b uint64) uint64 {
	w, from := int(o.Out), int(o.In)
	x, y := toFloat(a, from), toFloat(b, from)
	switch o.Code {
	case FAdd:
		x += y
	case FSub:
		x -= y
	case FMul:
		x *= y
	case FDiv:
		x /= y
	case FSqrt:
		x = math.Sqrt(x)
	case FCmp:
		outcome := Truth(x == y) | Truth(x > y)<<1 | Truth(x < y)<<2 | Truth(math.IsNaN(x) || math.IsNaN(y))<<3
		return Truth(outcome&uint64(o.N) != 0)
	case FToS, FToU:
		return saturate(x, w, o.Code == FToS)
	case SToF:
		if x = float64(Signed(a, from)); w == 32 {
			x = float64(float32(Signed(a, from)))
		}
	case UToF:
		if x = float64(a); w == 32 {
			x = float64(float32(a))
		}
	}
	return fromFloat(x, w)
}

// saturate converts alike on every host.
func saturate(x float64, width int, isSigned bool) uint64 {
	limit := math.Ldexp(1, width-int(Truth(isSigned)))
	switch {
	case x >= limit:
		return Ones(width) >> Truth(isSigned)
	case x >= 0:
		return uint64(x)
	case !isSigned || math.IsNaN(x):
		return 0
	}
	return uint64(int64(max(x, -limit)))
}
