package arith

import (
	"math"
	"math/big"
)

// mathFunctions are those that no standard requires to be correctly rounded. They compute
// in float64, whatever the format, and may differ from a C library in the last places.
func mathFunctions() []Function {
	one := func(name string, op func(float64) float64) Function {
		return Function{name, 1, func(bits int, args []Number) *big.Int {
			return FromFloat64(op(args[0].Float64()), bits).Value
		}}
	}
	two := func(name string, op func(a, b float64) float64) Function {
		return Function{name, 2, func(bits int, args []Number) *big.Int {
			return FromFloat64(op(args[0].Float64(), args[1].Float64()), bits).Value
		}}
	}
	return []Function{
		one("fsin", math.Sin), one("fcos", math.Cos), one("ftan", math.Tan),
		one("fasin", math.Asin), one("facos", math.Acos), one("fatan", math.Atan), two("fatan2", math.Atan2),
		one("fsinh", math.Sinh), one("fcosh", math.Cosh), one("ftanh", math.Tanh),
		one("fasinh", math.Asinh), one("facosh", math.Acosh), one("fatanh", math.Atanh),
		one("fexp", math.Exp), one("fexp2", math.Exp2), one("fexpm1", math.Expm1),
		one("fexp10", func(x float64) float64 { return math.Pow(10, x) }),
		one("flog", math.Log), one("flog2", math.Log2), one("flog10", log10), one("flog1p", math.Log1p),
		two("fpow", math.Pow), one("fcbrt", math.Cbrt), two("fhypot", math.Hypot),
	}
}

// log10 is exact at the powers of ten, which Go's is not.
func log10(x float64) float64 {
	y := math.Log10(x)
	if near := math.Round(y); math.Abs(near) < 400 && math.Pow10(int(near)) == x {
		return near
	}
	return y
}
