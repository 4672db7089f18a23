package libc

// Floats are printed exactly, and rounded to nearest even.

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

func (d directive) float(out []byte, t scalar, v Value) []byte {
	prefix, verb := d.sign(t.isNegative(v)), byte(toLower(uint64(d.verb)))
	v = t.withSign(v, false)
	x := t.float(v)
	var body string
	switch {
	case x == nil:
		body = "nan"
	case x.IsInf():
		body = "inf"
	case verb == 'a':
		prefix, body = prefix+"0x", d.hexadecimal(t, x)
	case t == double:
		body = d.decimal(verb, func(verb byte, digits int) string {
			return strconv.FormatFloat(math.Float64frombits(v.Low), verb, digits, 64)
		})
	default:
		body = d.decimal(verb, x.Text)
	}
	if verb != d.verb {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	return d.pad(out, prefix, body, x != nil && !x.IsInf())
}

// decimal is given the means to print in the styles e and f.
func (d directive) decimal(verb byte, text func(verb byte, digits int) string) string {
	digits, trim := d.precision, verb == 'g' && !d.has('#')
	if digits < 0 {
		digits = 6
	}
	if verb == 'g' {
		verb, digits = 'e', max(digits, 1)-1
		_, written, _ := strings.Cut(text(verb, digits), "e")
		if exponent, _ := strconv.Atoi(written); -4 <= exponent && exponent <= digits {
			verb, digits = 'f', digits-exponent
		}
	}
	number, exponent, _ := strings.Cut(text(verb, digits), "e")
	whole, fraction, _ := strings.Cut(number, ".")
	if trim {
		fraction = strings.TrimRight(fraction, "0")
	}
	if verb == 'e' {
		exponent = "e" + exponent
	}
	return d.point(whole, fraction) + exponent
}

func (d directive) point(whole, fraction string) string {
	if fraction == "" && !d.has('#') {
		return whole
	}
	return whole + "." + fraction
}

// hexadecimal shows the significand as it is stored: the first digit has one bit, or
// for x87 four, and is 0 in a subnormal number.
func (d directive) hexadecimal(t scalar, x *big.Float) string {
	precision := arith.Precision(t.bits)
	digits := (precision - 1) / 4
	unit := max(x.MantExp(nil), t.leastExponent()) - precision
	exponent := (unit + 4*digits) * x.Sign()
	if d.precision >= 0 && d.precision < digits {
		unit, digits = unit+4*(digits-d.precision), d.precision
	}
	significand, _ := new(big.Int).SetString(new(big.Float).SetMantExp(x, -unit).Text('f', 0), 10)
	text := fmt.Sprintf("%0*x", digits+1, significand)
	if len(text) > digits+1 { // rounding has carried out of the first digit
		text, exponent = text[:digits+1], exponent+4
	}
	fraction := strings.TrimRight(text[1:], "0")
	return fmt.Sprintf("%sp%+d", d.point(text[:1], fraction+zeros(d.precision-len(fraction))), exponent)
}
