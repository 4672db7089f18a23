package arith

import (
	"math"
	"math/big"
)

// spareBits is how many more bits than a format has its elementary functions compute with.
const spareBits = 64

// mathFunctions are those that no standard requires to be correctly rounded. They are, but
// in the rarest cases: that is the same on every host, and nearest to a good C library.
func mathFunctions() []Function {
	// The host knows the special cases, and is exact enough for the narrow formats.
	two := func(name string, host func(a, b float64) float64, exact func(p precision, x, y *big.Float) *big.Float) Function {
		return Function{name, 2, func(bits int, args []Number) *big.Int {
			a, b := args[0], args[len(args)-1]
			if bits >= 64 {
				if x, y := a.Float(), b.Float(); isOrdinary(x) && isOrdinary(y) {
					if z := exact(precision(Precision(bits)+spareBits), x, y); z != nil {
						return FromFloat(z, bits).Value
					}
				}
			}
			z := host(a.like(), b.like())
			if halves := z / (math.Pi / 4); bits > 64 && halves == math.Trunc(halves) && z != 0 { // a special angle
				_, rightAngle := constantBits.constants()
				return FromFloat(constantBits.mul(rightAngle, big.NewFloat(halves/2)), bits).Value
			}
			return FromFloat64(z, bits).Value
		}}
	}
	one := func(name string, host func(float64) float64, exact func(precision, *big.Float) *big.Float) Function {
		f := two(name, func(a, _ float64) float64 { return host(a) }, func(p precision, x, _ *big.Float) *big.Float { return exact(p, x) })
		f.Args = 1
		return f
	}
	return []Function{
		one("fsin", math.Sin, precision.sin), one("fcos", math.Cos, precision.cos), one("ftan", math.Tan, precision.tan),
		one("fasin", math.Asin, precision.asin), one("facos", math.Acos, precision.acos), one("fatan", math.Atan, precision.atan),
		one("fsinh", math.Sinh, precision.sinh), one("fcosh", math.Cosh, precision.cosh), one("ftanh", math.Tanh, precision.tanh),
		one("fasinh", math.Asinh, precision.asinh), one("facosh", math.Acosh, precision.acosh), one("fatanh", math.Atanh, precision.atanh),
		one("fexp", math.Exp, precision.exp), one("fexpm1", math.Expm1, precision.expm1),
		one("fexp2", math.Exp2, func(p precision, x *big.Float) *big.Float { return p.pow(exactly(2), x) }),
		one("fexp10", func(x float64) float64 { return math.Pow(10, x) }, func(p precision, x *big.Float) *big.Float { return p.pow(exactly(10), x) }),
		one("flog", math.Log, precision.log), one("flog1p", math.Log1p, precision.log1p),
		one("flog2", math.Log2, logarithm(2)), one("flog10", math.Log10, logarithm(10)), one("fcbrt", math.Cbrt, precision.cbrt),
		two("fatan2", math.Atan2, precision.atan2), two("fpow", math.Pow, precision.pow), two("fhypot", math.Hypot, precision.hypot),
	}
}

func isOrdinary(x *big.Float) bool { return x != nil && !x.IsInf() && x.Sign() != 0 }

// like returns a float64 next to n that is 0, ±1 or infinite only if n is.
func (n Number) like() float64 {
	if n.Bits <= 64 || n.Float() == nil {
		return n.Float64()
	}
	near, accuracy := n.Float().Float64()
	if size := math.Abs(near); accuracy != big.Exact && (size == 0 || size == 1 || size > math.MaxFloat64) {
		return math.Nextafter(near, math.Inf(-int(accuracy)))
	}
	return near
}
