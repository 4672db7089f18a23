package libc

// These are the methods of a scalar that is a float.

import (
	"math"
	"math/big"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

// float and fromFloat have nil for a NaN.
func (s scalar) float(v Value) *big.Float     { return s.number(v).Float() }
func (s scalar) fromFloat(x *big.Float) Value { return s.value(arith.FromFloat(x, s.bits).Value) }

// isNative reports whether Go has the type.
func (s scalar) isNative() bool { return s.bits == 32 || s.bits == 64 }

func (s scalar) float64(v Value) float64 {
	switch s.bits {
	case 32:
		return float64(math.Float32frombits(uint32(v.Low)))
	case 64:
		return math.Float64frombits(v.Low)
	}
	return s.number(v).Float64()
}

func (s scalar) fromFloat64(x float64) Value {
	switch {
	case math.IsNaN(x):
		return s.fromFloat(nil)
	case s.bits == 32:
		return Value{Low: uint64(math.Float32bits(float32(x)))}
	case s.bits == 64:
		return Value{Low: math.Float64bits(x)}
	}
	return s.fromFloat(big.NewFloat(x))
}

func (s scalar) isNegative(v Value) bool { return v != s.withSign(v, false) }

func (s scalar) withSign(v Value, negative bool) Value {
	half, bit := &v.Low, (s.bits-1)%64
	if s.bits > 64 {
		half = &v.High
	}
	*half = *half&^(1<<bit) | truth(negative)<<bit
	return v
}

// leastExponent is C's DBL_MIN_EXP and its like.
func (s scalar) leastExponent() int {
	return 3 - 1<<(min(s.bits-arith.Precision(s.bits), 15)-1)
}

func (s scalar) isNormal(v Value) bool {
	x := s.float(v)
	return x != nil && !x.IsInf() && x.Sign() != 0 && x.MantExp(nil) >= s.leastExponent()
}

// order returns -1, 0 or 1, unless either is a NaN.
func (s scalar) order(a, b Value) (order int, ordered bool) {
	if s.isNative() {
		x, y := s.float64(a), s.float64(b)
		return int(truth(x > y)) - int(truth(x < y)), !math.IsNaN(x) && !math.IsNaN(y)
	} else if x, y := s.float(a), s.float(b); x != nil && y != nil {
		return x.Cmp(y), true
	}
	return 0, false
}

func (s scalar) isNaN(v Value) bool {
	_, ordered := s.order(v, v)
	return !ordered
}

// arithmetic returns fadd, fsub, fmul or fdiv. A float64 has over twice the precision of
// a float32, so rounding twice does no harm.
func (s scalar) arithmetic(name string) func(a, b Value) Value {
	if !s.isNative() {
		return func(a, b Value) Value { return s.apply(name, s.number(a), s.number(b)) }
	}
	op := map[string]func(x, y float64) float64{
		"fadd": func(x, y float64) float64 { return x + y },
		"fsub": func(x, y float64) float64 { return x - y },
		"fmul": func(x, y float64) float64 { return x * y },
		"fdiv": func(x, y float64) float64 { return x / y },
	}[name]
	return func(a, b Value) Value { return s.fromFloat64(op(s.float64(a), s.float64(b))) }
}
