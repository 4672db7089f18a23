package arith

// The elementary functions of finite numbers other than 0. Each brings its argument near 0
// and sums a series, by formulas in which no leading digits cancel. Each returns nil at a
// pole and outside its domain.

import (
	"math/big"
	"sync"
)

// A precision is the bits that each step is rounded to.
type precision uint

func exactly(n int) *big.Float { return new(big.Float).SetInt64(int64(n)) }

func shifted(x *big.Float, by int) *big.Float { return new(big.Float).SetMantExp(x, by) }
func magnitude(x *big.Float) *big.Float       { return new(big.Float).Abs(x) }

// signedAs gives z, which is positive, the sign of x.
func signedAs(x, z *big.Float) *big.Float {
	if x.Signbit() {
		return z.Neg(z)
	}
	return z
}

func (p precision) new() *big.Float                { return new(big.Float).SetPrec(uint(p)) }
func (p precision) add(x, y *big.Float) *big.Float { return p.new().Add(x, y) }
func (p precision) sub(x, y *big.Float) *big.Float { return p.new().Sub(x, y) }
func (p precision) mul(x, y *big.Float) *big.Float { return p.new().Mul(x, y) }
func (p precision) quo(x, y *big.Float) *big.Float { return p.new().Quo(x, y) }
func (p precision) sqrt(x *big.Float) *big.Float   { return p.new().Sqrt(x) }

// series returns 1 + t1 + t2 + …, where each term is the one before, times x, times a ratio.
// It works in fixed point, so the sum must not be far below 1.
func (p precision) series(x *big.Float, ratio func(n int64) (above, below int64)) *big.Float {
	step, _ := shifted(x, int(p)).Int(nil)
	sum, term := power(int(p)), power(int(p))
	var product, small, rest big.Int
	for n := int64(1); term.BitLen() > 1; n++ {
		above, below := ratio(n)
		term.Rsh(product.Mul(term, step), uint(p))
		term.QuoRem(product.Mul(term, small.SetInt64(above)), small.SetInt64(below), &rest)
		sum.Add(sum, term)
	}
	return shifted(p.new().SetInt(sum), -int(p))
}

// oddSeries is atanh for the sign 1, and atan for -1.
func (p precision) oddSeries(x *big.Float, sign int64) *big.Float {
	return p.mul(x, p.series(p.mul(x, x), func(n int64) (int64, int64) { return sign * (2*n - 1), 2*n + 1 }))
}

// constants are known to enough bits for all but the reduction of a huge angle.
var constants struct {
	once             sync.Once
	log2, rightAngle *big.Float
}

const constantBits precision = 512

func (p precision) constants() (log2, rightAngle *big.Float) {
	compute := func(p precision) (log2, rightAngle *big.Float) {
		of := func(n int, sign int64) *big.Float { return p.oddSeries(p.quo(exactly(1), exactly(n)), sign) }
		return shifted(of(3, 1), 1), p.sub(shifted(of(5, -1), 3), shifted(of(239, -1), 1))
	}
	if p > constantBits {
		return compute(p)
	}
	constants.once.Do(func() { constants.log2, constants.rightAngle = compute(constantBits) })
	return constants.log2, constants.rightAngle
}

// reduce returns the nearest whole number of units, and the rest.
func (p precision) reduce(x, unit *big.Float) (*big.Int, *big.Float) {
	n, _ := p.add(p.quo(x, unit), signedAs(x, big.NewFloat(0.5))).Int(nil)
	return n, p.sub(x, p.mul(p.new().SetInt(n), unit))
}

func (p precision) exp(x *big.Float) *big.Float {
	const beyondAnyFormat = 15
	if x.MantExp(nil) > beyondAnyFormat {
		x = exactly(x.Sign() << beyondAnyFormat)
	}
	log2, _ := p.constants()
	n, rest := p.reduce(x, log2)
	return shifted(p.add(exactly(1), p.expm1(rest)), int(n.Int64()))
}

func (p precision) expm1(x *big.Float) *big.Float {
	if x.MantExp(nil) > 0 {
		return p.sub(p.exp(x), exactly(1))
	}
	return p.mul(x, p.series(x, func(n int64) (int64, int64) { return 1, n + 1 }))
}

func (p precision) log(x *big.Float) *big.Float {
	if x.Sign() <= 0 {
		return nil
	}
	n := p.mul(x, big.NewFloat(0.7)).MantExp(nil)
	log2, _ := p.constants()
	return p.add(p.mul(exactly(n), log2), p.log1p(p.sub(shifted(x, -n), exactly(1))))
}

func (p precision) log1p(x *big.Float) *big.Float {
	if x.MantExp(nil) >= 0 && x.Sign() != 0 {
		return p.log(p.add(x, exactly(1)))
	}
	return shifted(p.oddSeries(p.quo(x, p.add(x, exactly(2))), 1), 1)
}

func logarithm(base int) func(precision, *big.Float) *big.Float {
	return func(p precision, x *big.Float) *big.Float {
		if x.Sign() < 0 {
			return nil
		}
		return p.quo(p.log(x), p.log(exactly(base)))
	}
}

func (p precision) pow(x, y *big.Float) *big.Float {
	if x.Sign() < 0 && !y.IsInt() {
		return nil
	}
	var z *big.Float
	if n, _ := y.Int64(); y.IsInt() && 0 < n && n <= 128 { // the result may be exactly halfway
		z = exactly(1)
		for square := magnitude(x); n > 0; n, square = n/2, p.mul(square, square) {
			if n%2 == 1 {
				z = p.mul(z, square)
			}
		}
	} else {
		z = p.exp(p.mul(y, p.log(magnitude(x))))
	}
	if shifted(y, -1).IsInt() {
		return z
	}
	return signedAs(x, z)
}

func (p precision) cbrt(x *big.Float) *big.Float {
	return signedAs(x, p.exp(p.quo(p.log(magnitude(x)), exactly(3))))
}

func (p precision) hypot(x, y *big.Float) *big.Float {
	return p.sqrt(p.add(p.mul(x, x), p.mul(y, y)))
}

// turned returns the sine of x and some right angles.
func (p precision) turned(x *big.Float, rightAngles int64) *big.Float {
	wide := 2*p + precision(max(x.MantExp(nil), 0))
	_, unit := wide.constants()
	n, rest := wide.reduce(x, unit)
	n.Add(n, big.NewInt(rightAngles))
	isSine := 1 - int64(n.Bit(0))
	z := p.series(p.mul(rest, rest), func(n int64) (int64, int64) { return -1, (2*n - 1 + isSine) * (2*n + isSine) })
	if isSine == 1 {
		z.Mul(z, rest)
	}
	if n.Bit(1) == 1 {
		z.Neg(z)
	}
	return z
}

func (p precision) sin(x *big.Float) *big.Float { return p.turned(x, 0) }
func (p precision) cos(x *big.Float) *big.Float { return p.turned(x, 1) }
func (p precision) tan(x *big.Float) *big.Float { return p.quo(p.sin(x), p.cos(x)) }

func (p precision) atan(x *big.Float) *big.Float {
	halvings := 0
	for ; x.Sign() != 0 && x.MantExp(nil) > -2; halvings++ {
		x = p.quo(x, p.add(exactly(1), p.hypot(exactly(1), x)))
	}
	return shifted(p.oddSeries(x, -1), halvings)
}

// atan2 may be given one 0.
func (p precision) atan2(y, x *big.Float) *big.Float {
	_, rightAngle := p.constants()
	if x.Sign() > 0 {
		return p.atan(p.quo(y, x))
	} else if y.Sign() == 0 {
		return shifted(rightAngle, 1)
	}
	return signedAs(y, p.sub(rightAngle, p.atan(p.quo(x, magnitude(y)))))
}

// leg returns the root of 1 - x², or nil.
func (p precision) leg(x *big.Float) *big.Float {
	if square := p.mul(p.sub(exactly(1), x), p.add(exactly(1), x)); square.Sign() >= 0 {
		return p.sqrt(square)
	}
	return nil
}

func (p precision) asin(x *big.Float) *big.Float {
	if leg := p.leg(x); leg != nil {
		return p.atan2(x, leg)
	}
	return nil
}

func (p precision) acos(x *big.Float) *big.Float {
	if leg := p.leg(x); leg != nil {
		return p.atan2(leg, x)
	}
	return nil
}

func (p precision) sinh(x *big.Float) *big.Float {
	return shifted(p.sub(p.expm1(x), p.expm1(new(big.Float).Neg(x))), -1)
}

func (p precision) cosh(x *big.Float) *big.Float {
	e := p.exp(x)
	return shifted(p.add(e, p.quo(exactly(1), e)), -1)
}

func (p precision) tanh(x *big.Float) *big.Float {
	e := p.expm1(shifted(x, 1))
	return p.quo(e, p.add(e, exactly(2)))
}

func (p precision) asinh(x *big.Float) *big.Float {
	return signedAs(x, p.log1p(p.add(magnitude(x), p.quo(p.mul(x, x), p.add(exactly(1), p.hypot(exactly(1), x))))))
}

func (p precision) acosh(x *big.Float) *big.Float {
	if above := p.sub(x, exactly(1)); above.Sign() >= 0 {
		return p.log1p(p.add(above, p.sqrt(p.mul(above, p.add(x, exactly(1))))))
	}
	return nil
}

func (p precision) atanh(x *big.Float) *big.Float {
	if below := p.sub(exactly(1), magnitude(x)); below.Sign() > 0 {
		return signedAs(x, shifted(p.log1p(p.quo(shifted(magnitude(x), 1), below)), -1))
	}
	return nil
}
