package libc

import (
	"math"
	"math/cmplx"
)

// complexHelper returns the product and quotient of complex floats and doubles.
func (l *Library) complexHelper(name string) *Routine {
	t := map[string]scalar{"__mulsc3": float(32), "__divsc3": float(32), "__muldc3": double, "__divdc3": double}[name]
	if t == void {
		return nil
	}
	p := declare(void, t, t, t, t)
	p.Result.Type = l.convention.Complex(t.irType())
	return p.wide(Computes, func(a []Value) Value {
		x, y := complex(t.float64(a[0]), t.float64(a[1])), complex(t.float64(a[2]), t.float64(a[3]))
		z := x / y // Go's follows C's rules for infinities
		if name[:5] == "__mul" {
			z = t.complexProduct(x, y)
		}
		re, im := t.fromFloat64(real(z)).Low, t.fromFloat64(imag(z)).Low
		if t == double {
			return Value{re, im}
		}
		return Value{Low: re | im<<32}
	})
}

// complexProduct is infinite if one factor is and the other is not 0, whatever NaNs arise on the way.
func (s scalar) complexProduct(x, y complex128) complex128 {
	times := func(a, b float64) float64 { return s.float64(s.fromFloat64(a * b)) }
	product := func(x, y complex128) complex128 {
		return complex(times(real(x), real(y))-times(imag(x), imag(y)), times(real(x), imag(y))+times(imag(x), real(y)))
	}
	z := product(x, y)
	if !math.IsNaN(real(z)) || !math.IsNaN(imag(z)) || !cmplx.IsInf(x) && !cmplx.IsInf(y) {
		return z
	}
	z = product(direction(x), direction(y))
	return complex(real(z)*math.Inf(1), imag(z)*math.Inf(1))
}

// direction returns a finite number that points as z does.
func direction(z complex128) complex128 {
	part := func(x float64) float64 {
		if cmplx.IsInf(z) || math.IsNaN(x) {
			return math.Copysign(float64(truth(math.IsInf(x, 0))), x)
		}
		return x
	}
	return complex(part(real(z)), part(imag(z)))
}
