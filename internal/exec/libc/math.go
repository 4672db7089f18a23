package libc

// The functions of math.h. None sets errno.

import (
	"math"
	"math/big"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

func (l *Library) mathRoutine(name string) *Routine {
	for _, form := range []struct {
		suffix string
		t      scalar
	}{{"", double}, {"f", float(32)}, {"l", l.longDouble}, {"f128", float(128)}} {
		if stem, ok := strings.CutSuffix(name, form.suffix); ok {
			if r := l.mathOf(stem, form.t); r != nil {
				return r
			}
		}
	}
	return nil
}

// rounding returns a function that makes a float whole, or nil.
func rounding(name string, t scalar) func(Value) Value {
	mode, ok := map[string]int64{"rint": 0, "nearbyint": 0, "roundeven": 0, "trunc": 1, "floor": 2, "ceil": 3, "round": 4}[name]
	if !ok {
		return nil
	}
	return func(v Value) Value {
		return t.apply("fround", t.number(v), arith.Number{Bits: 8, Value: big.NewInt(mode)})
	}
}

func (l *Library) mathOf(name string, t scalar) *Routine {
	one := func(f func(x Value) Value) *Routine {
		return declare(t, t).wide(Computes, func(a []Value) Value { return f(a[0]) })
	}
	two := func(f func(x, y Value) Value) *Routine {
		return declare(t, t, t).wide(Computes, func(a []Value) Value { return f(a[0], a[1]) })
	}
	switch name {
	case "sqrt", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
		"exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p":
		return exactly("f"+name, t, t)
	case "pow", "atan2", "hypot":
		return exactly("f"+name, t, t, t)
	case "fmod":
		return exactly("frem", t, t, t)
	case "fma":
		return exactly("fma", t, t, t, t)
	case "ldexp", "scalbn":
		return exactly("fldexp", t, t, l.int)
	case "scalbln":
		return exactly("fldexp", t, t, l.long)
	case "erf", "erfc", "tgamma", "lgamma":
		f := map[string]func(float64) float64{
			"erf": math.Erf, "erfc": math.Erfc, "tgamma": math.Gamma,
			"lgamma": func(x float64) float64 { y, _ := math.Lgamma(x); return y },
		}[name]
		return one(func(x Value) Value { return t.fromFloat64(f(t.float64(x))) })
	case "rint", "nearbyint", "roundeven", "trunc", "floor", "ceil", "round":
		return one(rounding(name, t))
	case "lrint", "lround", "llrint", "llround":
		result, round := l.integerOfLength(name[:strings.IndexByte(name, 'r')]), rounding(strings.TrimLeft(name, "l"), t)
		return declare(result, t).wide(Computes, func(a []Value) Value { return result.apply("ftos", t.number(round(a[0]))) })
	case "fabs":
		return one(func(x Value) Value { return t.withSign(x, false) })
	case "copysign":
		return two(func(x, y Value) Value { return t.withSign(x, t.isNegative(y)) })
	case "fmin", "fmax", "fminimum", "fmaximum", "fminimum_num", "fmaximum_num":
		greater, keepNaN := strings.HasPrefix(name, "fmax"), strings.HasSuffix(name, "mum")
		return two(func(x, y Value) Value { return t.extreme(x, y, greater, keepNaN) })
	case "fdim":
		subtract := t.arithmetic("fsub")
		return two(func(x, y Value) Value {
			if order, ordered := t.order(x, y); ordered && order <= 0 {
				return Value{}
			}
			return subtract(x, y)
		})
	case "remainder":
		return two(t.remainder)
	case "nextafter":
		return two(t.nextAfter)
	case "__fpclassify", "__isnan", "isnan", "__isinf", "isinf", "__finite", "finite", "__signbit":
		return declare(l.int, t).wide(Computes, func(a []Value) Value { return Value{Low: l.int.cut(t.classify(strings.TrimPrefix(name, "__"), a[0]))} })
	case "nan":
		return declare(t, l.ptr).wide(Computes, func([]Value) Value { return t.fromFloat(nil) })
	case "logb":
		return one(func(v Value) Value {
			if x := t.float(v); x == nil || x.IsInf() {
				return t.withSign(v, false)
			} else if x.Sign() != 0 {
				return t.fromFloat64(float64(x.MantExp(nil) - 1))
			}
			return t.fromFloat64(math.Inf(-1))
		})
	case "ilogb":
		logb := l.mathOf("logb", t)
		return declare(l.int, t).wide(Computes, func(a []Value) Value { return l.int.apply("ftos", t.number(logb.Run(a))) })
	case "frexp":
		return declare(t, t, l.ptr).wide(Touches, func(a []Value) Value {
			x, exponent := t.float(a[0]), 0
			if x != nil {
				exponent = x.MantExp(x)
			}
			l.store(a[1].Low, l.int, l.int.cut(uint64(exponent)))
			return t.fromFloat(x)
		})
	case "modf":
		truncate, subtract := rounding("trunc", t), t.arithmetic("fsub")
		return declare(t, t, l.ptr).wide(Touches, func(a []Value) (fraction Value) {
			whole := truncate(a[0])
			if l.storeWide(a[1].Low, t, whole); whole != a[0] || t.isNaN(whole) {
				fraction = subtract(a[0], whole)
			}
			return t.withSign(fraction, t.isNegative(a[0]))
		})
	case "sincos":
		return declare(void, t, l.ptr, l.ptr).wide(Touches, func(a []Value) Value {
			l.storeWide(a[1].Low, t, t.apply("fsin", t.number(a[0])))
			l.storeWide(a[2].Low, t, t.apply("fcos", t.number(a[0])))
			return Value{}
		})
	}
	return nil
}

// classify answers for the macro of that name, which glibc makes a call in code that is to be small.
func (s scalar) classify(name string, v Value) uint64 {
	const nan, infinite, zero, subnormal = 0, 1, 2, 3
	class := subnormal + truth(s.isNormal(v))
	if x := s.float(v); x == nil {
		class = nan
	} else if x.IsInf() {
		class = infinite
	} else if x.Sign() == 0 {
		class = zero
	}
	switch name {
	case "isnan":
		return truth(class == nan)
	case "isinf":
		return truth(class == infinite) * (1 - 2*truth(s.isNegative(v)))
	case "finite":
		return truth(class >= zero)
	case "signbit":
		return truth(s.isNegative(v))
	}
	return class
}

// extreme takes -0 to be less than 0.
func (s scalar) extreme(x, y Value, greater, keepNaN bool) Value {
	order, ordered := s.order(x, y)
	takeX := order > 0 == greater
	if !ordered {
		takeX = s.isNaN(x) == keepNaN
	} else if order == 0 {
		takeX = s.isNegative(y) == greater
	}
	if takeX {
		return x
	}
	return y
}

// remainder is that of the nearest quotient, or of the even one.
func (s scalar) remainder(a, b Value) Value {
	x, y := s.float(a), s.float(b)
	if x == nil || y == nil || x.IsInf() || y.Sign() == 0 {
		return s.fromFloat(nil)
	} else if y.IsInf() {
		return a
	}
	dividend, _ := x.Rat(nil)
	divisor, _ := y.Rat(nil)
	ratio := new(big.Rat).Quo(dividend, divisor)
	quotient, rest := new(big.Int).DivMod(ratio.Num(), ratio.Denom(), new(big.Int))
	if rest.Lsh(rest, 1).Cmp(ratio.Denom())+int(quotient.Bit(0)) > 0 {
		quotient.Add(quotient, big.NewInt(1))
	}
	if dividend.Sub(dividend, divisor.Mul(divisor, ratio.SetInt(quotient))).Sign() == 0 {
		return s.withSign(Value{}, x.Signbit())
	}
	return s.fromFloat(new(big.Float).SetRat(dividend))
}

func (s scalar) nextAfter(from, toward Value) Value {
	order, ordered := s.order(from, toward)
	if !ordered {
		return s.fromFloat(nil)
	} else if order == 0 {
		return toward
	}
	x, precision := s.float(from), arith.Precision(s.bits)
	if x.IsInf() {
		x.SetMantExp(big.NewFloat(float64(x.Sign())), 3-s.leastExponent())
	}
	// The step is a unit in the last place, or half of one down from a power of two.
	exponent := s.leastExponent()
	if x.Sign() != 0 {
		exponent = max(exponent, x.MantExp(nil)-int(truth(x.MinPrec() == 1 && x.Sign() == order)))
	}
	step := new(big.Float).SetMantExp(big.NewFloat(float64(order)), exponent-precision)
	next := new(big.Float).SetPrec(uint(precision)).Sub(x, step)
	return s.withSign(s.fromFloat(next), next.Sign() < 0 || next.Sign() == 0 && x.Signbit())
}
