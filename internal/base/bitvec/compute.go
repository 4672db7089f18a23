package bitvec

import "math/bits"

func truth(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// Compute returns the value of t, which is no Apply, from those of its Args.
func (t *Term) Compute(value func(*Term) uint64) uint64 {
	n := t.N
	switch t.Op {
	case Const:
	case Concat:
		at := 0
		for _, part := range t.Args {
			n, at = n|value(part)<<at, at+part.Bits
		}
	case Extract:
		n = value(t.Args[0]) >> t.N
	case Fill:
		n = -value(t.Args[0])
	case Sum:
		for i, arg := range t.Args {
			n += t.Factors[i] * value(arg)
		}
	case Ite:
		n = value(t.Args[2-value(t.Args[0])])
	case Reverse:
		n = bits.Reverse64(value(t.Args[0])) >> (64 - t.Bits)
	case Clz:
		n = uint64(t.Bits - bits.Len64(value(t.Args[0])))
	case Popcount:
		n = uint64(bits.OnesCount64(value(t.Args[0])))
	default:
		n = value(t.Args[0])
		for _, arg := range t.Args[1:] {
			n = combine(t.Op, n, value(arg), arg.Bits)
		}
	}
	return n & mask(t.Bits)
}

func combine(op Op, x, y uint64, width int) uint64 {
	sx, sy := signed(x, width), signed(y, width)
	switch {
	case y == 0 && (op == URem || op == SRem):
		return x
	case y == 0 && op == SDiv && sx < 0:
		return 1
	case y == 0 && (op == UDiv || op == SDiv):
		return mask(width)
	}
	switch op {
	case Mul:
		return x * y
	case And:
		return x & y
	case Xor:
		return x ^ y
	case Eq:
		return truth(x == y)
	case ULT:
		return truth(x < y)
	case SLT:
		return truth(sx < sy)
	case Shl:
		return x << y
	case LShr:
		return x >> y
	case AShr:
		return uint64(sx >> y)
	case UDiv:
		return x / y
	case URem:
		return x % y
	case SDiv:
		return uint64(sx / sy)
	case SRem:
		return uint64(sx % sy)
	case SMulH:
		high, low := bits.Mul64(uint64(sx), uint64(sy))
		return (high-uint64(sx>>63&sy+sy>>63&sx))<<(64-width) | low>>width
	}
	high, low := bits.Mul64(x, y)
	return high<<(64-width) | low>>width
}

// Values has the value of each term in a cone.
type Values map[*Term]uint64

// Evaluate works out a cone. It asks unknown for each Apply, whose Args are then among the values.
func Evaluate(cone []*Term, unknown func(*Term, Values) uint64) Values {
	values := make(Values, len(cone))
	of := func(t *Term) uint64 { return values[t] }
	for _, t := range cone {
		if t.Op == Apply {
			values[t] = unknown(t, values) & mask(t.Bits)
		} else {
			values[t] = t.Compute(of)
		}
	}
	return values
}
