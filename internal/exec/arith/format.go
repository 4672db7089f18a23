package arith

// This file reads and writes floats. A float is read into a big.Float exactly, with
// nil for every NaN. All rounding happens in encode: an operation hands it either the
// exact result, or one cut toward zero with bits to spare and a note that it was cut.

import (
	"fmt"
	"math"
	"math/big"
)

type format struct {
	bits      int
	precision int // of the significand, with its leading bit
	stored    int // how many of those bits are in the encoding
}

// IsFloat reports whether there is a float of that width. The functions on floats take no other.
func IsFloat(bits int) bool { return Precision(bits) != 0 }

// Precision returns the number of significant bits in a float of that width, or 0 if there is none.
func Precision(bits int) int {
	switch bits {
	case 16:
		return 11
	case 32:
		return 24
	case 64:
		return 53
	case 80:
		return 64
	case 128:
		return 113
	}
	return 0
}

func formatOf(bits int) format {
	p := Precision(bits)
	switch {
	case p == 0:
		panic(fmt.Sprintf("arith: no float has %d bits", bits))
	case bits == 80:
		return format{bits, p, p}
	}
	return format{bits, p, p - 1}
}

// special is the exponent field of infinities and NaNs.
func (f format) special() int { return 1<<(f.bits-1-f.stored) - 1 }

// tiniest is the exponent of the least subnormal.
func (f format) tiniest() int { return 2 - f.special()/2 - f.precision }

// Float reads n as the float of its width. It returns nil for a NaN, and for the
// encodings that x87 refuses.
func (n Number) Float() *big.Float {
	f := formatOf(n.Bits)
	significand := new(big.Int).And(n.Value, ones(f.stored))
	field := int(new(big.Int).Rsh(n.Value, uint(f.stored)).Int64()) & f.special()
	if field != 0 && f.stored < f.precision {
		significand.SetBit(significand, f.stored, 1)
	}
	z := new(big.Float).SetPrec(uint(f.precision))
	switch {
	case field != 0 && significand.BitLen() < f.precision:
		return nil
	case field == f.special() && int(significand.TrailingZeroBits()) < f.precision-1:
		return nil
	case field == f.special():
		z.SetInf(false)
	default:
		z.SetMantExp(z.SetInt(significand), f.tiniest()+max(field, 1)-1)
	}
	if n.Negative() {
		z.Neg(z)
	}
	return z
}

// FromFloat returns the float of that width that is nearest to x, or a quiet NaN for nil.
func FromFloat(x *big.Float, bits int) Number {
	return Number{bits, formatOf(bits).encode(x, false, nearestEven)}
}

// A mode is a way to round, numbered as meanings number them.
type mode uint8

const (
	nearestEven mode = iota
	towardZero
	down
	up
	nearestAway
)

func modeOf(n Number) mode { return mode(min(n.Value.Uint64(), uint64(nearestAway))) }

// drop removes the last bit of a magnitude, and rounds. If inexact, more bits followed it.
func (m mode) drop(halves *big.Int, negative, inexact bool) *big.Int {
	kept := new(big.Int).Rsh(halves, 1)
	return kept.Add(kept, truth(m.away(negative, kept.Bit(0) == 1, halves.Bit(0) == 1, inexact)))
}

func (m mode) away(negative, odd, half, more bool) bool {
	switch m {
	case nearestEven:
		return half && (more || odd)
	case down, up:
		return (half || more) && negative == (m == down)
	}
	return half && m == nearestAway
}

// encode rounds x. If inexact, the true value is a little further from zero.
func (f format) encode(x *big.Float, inexact bool, m mode) *big.Int {
	switch {
	case x == nil:
		return f.pack(false, f.special(), new(big.Int).Lsh(big.NewInt(3), uint(f.precision-2)))
	case x.IsInf():
		return f.infinity(x.Signbit())
	case x.Sign() == 0:
		return f.pack(x.Signbit(), 0, new(big.Int))
	}
	unit := max(x.MantExp(nil)-f.precision, f.tiniest())
	halves, accuracy := new(big.Float).SetMantExp(x, 1-unit).Int(nil)
	significand := m.drop(halves.Abs(halves), x.Signbit(), inexact || accuracy != big.Exact)
	field := unit - f.tiniest() + 1
	switch length := significand.BitLen(); {
	case length > f.precision:
		significand.Rsh(significand, 1)
		field++
	case length < f.precision:
		field = 0
	}
	switch {
	case field < f.special():
		return f.pack(x.Signbit(), field, significand)
	case m.away(x.Signbit(), true, true, true):
		return f.infinity(x.Signbit())
	}
	return f.pack(x.Signbit(), f.special()-1, ones(f.precision))
}

func (f format) infinity(negative bool) *big.Int {
	return f.pack(negative, f.special(), power(f.precision-1))
}

func (f format) pack(negative bool, field int, significand *big.Int) *big.Int {
	if negative {
		field += f.special() + 1
	}
	z := big.NewInt(int64(field))
	return z.Or(z.Lsh(z, uint(f.stored)), cut(significand, f.stored))
}

// Float64 reads n as the float of its width, and rounds that to a float64.
func (n Number) Float64() float64 {
	switch n.Bits {
	case 32:
		return float64(math.Float32frombits(uint32(n.Value.Uint64())))
	case 64:
		return math.Float64frombits(n.Value.Uint64())
	}
	x := n.Float()
	if x == nil {
		return math.NaN()
	}
	nearest, _ := x.Float64()
	return nearest
}

// FromFloat64 returns the float of that width that is nearest to x.
func FromFloat64(x float64, bits int) Number {
	switch {
	case math.IsNaN(x):
		return FromFloat(nil, bits)
	case bits == 32:
		return Number{bits, new(big.Int).SetUint64(uint64(math.Float32bits(float32(x))))}
	case bits == 64:
		return Number{bits, new(big.Int).SetUint64(math.Float64bits(x))}
	}
	return FromFloat(big.NewFloat(x), bits)
}
