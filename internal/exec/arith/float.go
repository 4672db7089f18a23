package arith

import (
	"math"
	"math/big"
)

// An exact operation computes from floats that are not NaN. It returns nil for a NaN, and
// else the result: exactly, or cut toward zero to no less than the precision of z, which it may use.
type exact func(z *big.Float, x []*big.Float) (result *big.Float, inexact bool)

func floatFunctions() []Function {
	return []Function{
		quick(rounded("fadd", 2, add), func(a, b float64) float64 { return a + b }),
		quick(rounded("fsub", 2, subtract), func(a, b float64) float64 { return a - b }),
		quick(rounded("fmul", 2, multiply), func(a, b float64) float64 { return a * b }),
		quick(rounded("fdiv", 2, divide), func(a, b float64) float64 { return a / b }),
		quick(rounded("frem", 2, remainder), math.Mod),
		quick(rounded("fsqrt", 1, squareRoot), func(a, _ float64) float64 { return math.Sqrt(a) }),
		quickFused(rounded("fma", 3, fused)),
		toward("fadd", 2, add), toward("fsub", 2, subtract), toward("fmul", 2, multiply), toward("fdiv", 2, divide),
		toward("fsqrt", 1, squareRoot), toward("fma", 3, fused),
		// The first argument only gives the result its width.
		{"fconvert_toward", 3, func(bits int, args []Number) *big.Int {
			return formatOf(bits).encode(args[1].Float(), false, modeOf(args[2]))
		}},
		{"fpowi", 2, raise},
		{"fcmp", 3, func(_ int, args []Number) *big.Int {
			return truth(args[0].Value.Bit(outcome(args[1], args[2])) == 1)
		}},
		{"fround", 2, whole},
		{"fconvert", 1, func(bits int, args []Number) *big.Int {
			if fitsFloat64(args[0].Bits) {
				return FromFloat64(args[0].Float64(), bits).Value
			}
			return FromFloat(args[0].Float(), bits).Value
		}},
		fromInteger("stof", Number.Signed),
		fromInteger("utof", unsigned),
		{"ftos", 1, func(bits int, args []Number) *big.Int {
			return cut(truncate(args[0], new(big.Int).Neg(power(bits-1)), ones(bits-1)), bits)
		}},
		{"ftou", 1, func(bits int, args []Number) *big.Int { return truncate(args[0], new(big.Int), ones(bits)) }},
		{"fldexp", 2, scale},
		{"fexponent", 1, func(bits int, args []Number) *big.Int {
			if x := args[0].Float(); x != nil {
				return cut(big.NewInt(int64(x.MantExp(nil))), bits)
			}
			return new(big.Int)
		}},
	}
}

func fitsFloat64(bits int) bool { return bits == 32 || bits == 64 }

func rounded(name string, arity int, op exact) Function {
	return Function{name, arity, func(bits int, args []Number) *big.Int {
		return formatOf(bits).compute(op, args, nearestEven)
	}}
}

// toward is like rounded, with a mode as one more argument.
func toward(name string, arity int, op exact) Function {
	return Function{name + "_toward", arity + 1, func(bits int, args []Number) *big.Int {
		return formatOf(bits).compute(op, args[:arity], modeOf(args[arity]))
	}}
}

func (f format) compute(op exact, args []Number, m mode) *big.Int {
	x := make([]*big.Float, len(args))
	for i, arg := range args {
		if x[i] = arg.Float(); x[i] == nil {
			return f.encode(nil, false, m)
		}
	}
	cutting := func(direction big.RoundingMode) *big.Float {
		return new(big.Float).SetMode(direction).SetPrec(uint(f.precision + 2))
	}
	z, inexact := op(cutting(big.ToZero), x)
	if m == down && z != nil && z.Sign() == 0 { // what cancels is then -0
		z, inexact = op(cutting(big.ToNegativeInf), x)
	}
	return f.encode(z, inexact, m)
}

// quick lets the host do 32 and 64 bits. A float64 has over twice the precision of a
// float32, so rounding twice does no harm. An operation of one argument gets it twice.
func quick(f Function, op func(a, b float64) float64) Function {
	return Function{f.Name, f.Args, func(bits int, args []Number) *big.Int {
		if !fitsFloat64(bits) {
			return f.Apply(bits, args)
		}
		return FromFloat64(op(args[0].Float64(), args[f.Args-1].Float64()), bits).Value
	}}
}

func quickFused(f Function) Function {
	return Function{f.Name, f.Args, func(bits int, args []Number) *big.Int {
		if !fitsFloat64(bits) {
			return f.Apply(bits, args)
		}
		sum := math.FMA(args[0].Float64(), args[1].Float64(), args[2].Float64())
		// Rounding again errs only from halfway between two float32s, where these bits are 0.
		const belowHalf = 1<<28 - 1
		if bits == 32 && math.Float64bits(sum)&belowHalf == 0 {
			return f.Apply(bits, args)
		}
		return FromFloat64(sum, bits).Value
	}}
}

func withAccuracy(z *big.Float) (*big.Float, bool) { return z, z.Acc() != big.Exact }

func add(z *big.Float, x []*big.Float) (*big.Float, bool) {
	if x[0].IsInf() && x[1].IsInf() && x[0].Signbit() != x[1].Signbit() {
		return nil, false
	}
	if x[0].Sign() == 0 && x[1].Sign() == 0 && z.Mode() == big.ToNegativeInf && x[0].Signbit() != x[1].Signbit() {
		return z.Neg(z), false // which package big gets wrong
	}
	return withAccuracy(z.Add(x[0], x[1]))
}

func subtract(z *big.Float, x []*big.Float) (*big.Float, bool) {
	return add(z, []*big.Float{x[0], new(big.Float).Neg(x[1])})
}

func multiply(z *big.Float, x []*big.Float) (*big.Float, bool) {
	if x[0].IsInf() && x[1].Sign() == 0 || x[1].IsInf() && x[0].Sign() == 0 {
		return nil, false
	}
	return z.SetPrec(x[0].Prec()+x[1].Prec()).Mul(x[0], x[1]), false
}

func fused(z *big.Float, x []*big.Float) (*big.Float, bool) {
	product, _ := multiply(new(big.Float), x)
	if product == nil {
		return nil, false
	}
	return add(z, []*big.Float{product, x[2]})
}

func divide(z *big.Float, x []*big.Float) (*big.Float, bool) {
	if x[0].IsInf() && x[1].IsInf() || x[0].Sign() == 0 && x[1].Sign() == 0 {
		return nil, false
	}
	return withAccuracy(z.Quo(x[0], x[1]))
}

// unit is the exponent of the last place of x.
func unit(x *big.Float) int { return x.MantExp(nil) - int(x.Prec()) }

// inUnits returns the magnitude of x in units of 2^exponent.
func inUnits(x *big.Float, exponent int) *big.Int {
	z, _ := new(big.Float).SetMantExp(x, -exponent).Int(nil)
	return z.Abs(z)
}

func fromUnits(units *big.Int, exponent int, negative bool) *big.Float {
	z := new(big.Float).SetInt(units)
	if negative {
		z.Neg(z)
	}
	return z.SetMantExp(z, exponent)
}

func remainder(_ *big.Float, x []*big.Float) (*big.Float, bool) {
	switch {
	case x[0].IsInf() || x[1].Sign() == 0:
		return nil, false
	case x[1].IsInf():
		return x[0], false
	}
	exponent := min(unit(x[0]), unit(x[1]))
	rest := new(big.Int).Rem(inUnits(x[0], exponent), inUnits(x[1], exponent))
	return fromUnits(rest, exponent, x[0].Signbit()), false
}

func squareRoot(z *big.Float, x []*big.Float) (*big.Float, bool) {
	switch {
	case x[0].Sign() < 0:
		return nil, false
	case x[0].Sign() == 0 || x[0].IsInf():
		return x[0], false
	}
	exponent := unit(x[0])>>1 - int(z.Prec())
	square := inUnits(x[0], 2*exponent)
	root := new(big.Int).Sqrt(square)
	return fromUnits(root, exponent, false), new(big.Int).Mul(root, root).Cmp(square) != 0
}

// The outcomes of a comparison, by their bits in a predicate.
const (
	equal = iota
	greater
	lesser
	unordered
)

func outcome(a, b Number) int {
	x, y := a.Float(), b.Float()
	if x == nil || y == nil {
		return unordered
	}
	return [...]int{lesser, equal, greater}[x.Cmp(y)+1]
}

func whole(bits int, args []Number) *big.Int {
	m := modeOf(args[1])
	if fitsFloat64(bits) {
		round := [...]func(float64) float64{math.RoundToEven, math.Trunc, math.Floor, math.Ceil, math.Round}[m]
		return FromFloat64(round(args[0].Float64()), bits).Value
	}
	x := args[0].Float()
	if x == nil || x.IsInf() || x.IsInt() {
		return FromFloat(x, bits).Value
	}
	magnitude := m.drop(inUnits(x, -1), x.Signbit(), !new(big.Float).SetMantExp(x, 1).IsInt())
	return FromFloat(fromUnits(magnitude, 0, x.Signbit()), bits).Value
}

func fromInteger(name string, read reading) Function {
	return Function{name, 1, func(bits int, args []Number) *big.Int {
		n := read(args[0])
		if n.BitLen() <= Precision(64) {
			return FromFloat64(float64(n.Int64()), bits).Value
		}
		return FromFloat(new(big.Float).SetInt(n), bits).Value
	}}
}

// truncate drops the fraction of a float, and keeps the rest within bounds.
func truncate(n Number, least, most *big.Int) *big.Int {
	x := n.Float()
	switch {
	case x == nil:
		return new(big.Int)
	case x.IsInf() && x.Signbit():
		return least
	case x.IsInf():
		return most
	}
	z, _ := x.Int(nil)
	return clamp(z, least, most)
}

func clamp(x, least, most *big.Int) *big.Int {
	switch {
	case x.Cmp(least) < 0:
		return least
	case x.Cmp(most) > 0:
		return most
	}
	return x
}

// scale multiplies a float by 2 to the power of a signed integer.
func scale(bits int, args []Number) *big.Int {
	const beyondAnyFormat = 1 << 16
	x := args[0].Float()
	if x != nil {
		x.SetMantExp(x, int(clamp(args[1].Signed(), big.NewInt(-beyondAnyFormat), big.NewInt(beyondAnyFormat)).Int64()))
	}
	return FromFloat(x, bits).Value
}

// raise takes a float to the power of a signed integer by squaring, as compilers' runtimes do.
func raise(bits int, args []Number) *big.Int {
	apply := func(name string, a, b Number) Number { return Number{bits, Lookup(name).Apply(bits, []Number{a, b})} }
	one, n := FromFloat64(1, bits), new(big.Int).Abs(args[1].Signed())
	result, square := one, args[0]
	for i := range n.BitLen() {
		if n.Bit(i) == 1 {
			result = apply("fmul", result, square)
		}
		square = apply("fmul", square, square)
	}
	if args[1].Negative() {
		result = apply("fdiv", one, result)
	}
	return result.Value
}
