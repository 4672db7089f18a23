package irconst

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// LLVM reads every plain literal as a double and prints floats as doubles.
// This file converts between the formats, and chooses a double's spelling.

const (
	doubleFraction    = 52
	doubleMaxExponent = 0x7FF
	doubleBias        = 1023
)

func splitDouble(double uint64) (sign uint64, exponent int, fraction uint64) {
	return double >> 63, int(double >> doubleFraction & doubleMaxExponent), double & (1<<doubleFraction - 1)
}

// narrow converts a double to a format of at most 64 bits, and reports whether
// nothing is lost, the payload of a NaN included.
func narrow(double uint64, format FloatFormat) (narrowed uint64, exact bool) {
	if format == Double {
		return double, true
	}
	fractionBits := floatFormats[format].fraction
	maxExponent := 1<<(format.Bits()-1-fractionBits) - 1
	dropped := doubleFraction - fractionBits
	sign, exponent, fraction := splitDouble(double)
	switch rebiased := exponent - doubleBias + maxExponent/2; {
	case exponent == 0 && fraction == 0:
	case exponent == doubleMaxExponent:
		exponent = maxExponent
	case rebiased >= maxExponent:
		return 0, false
	case rebiased > 0:
		exponent = rebiased
	default: // subnormal
		exponent, fraction, dropped = 0, fraction|1<<doubleFraction, dropped+1-rebiased
	}
	narrowed = sign<<(format.Bits()-1) | uint64(exponent)<<fractionBits | fraction>>dropped
	return narrowed, fraction>>dropped<<dropped == fraction
}

// widenSingle converts a float to a double, and leaves a signalling NaN so.
func widenSingle(single uint32) uint64 {
	value := float64(math.Float32frombits(single))
	if !math.IsNaN(value) {
		return math.Float64bits(value)
	}
	const fraction = 23
	payload := uint64(single) & (1<<fraction - 1)
	return uint64(single>>31)<<63 | doubleMaxExponent<<doubleFraction | payload<<(doubleFraction-fraction)
}

// appendDouble appends six significant digits if they read back as the same
// value, and otherwise the bits.
func appendDouble(b []byte, double uint64) []byte {
	value := math.Float64frombits(double)
	if math.Abs(value) < 1e6 && value == math.Trunc(value) {
		return strconv.AppendFloat(b, value, 'e', 6, 64)
	}
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		text := sixDigits(double)
		if back, _ := strconv.ParseFloat(text, 64); back == value {
			return append(b, text...)
		}
	}
	return fmt.Appendf(b, "0x%X", double)
}

// sixDigits spells a finite, nonzero double as LLVM does. LLVM cuts the exact
// decimal expansion down to about 20 bits before it rounds, and that may leave
// no digit to round by: 0.7 becomes 6.999990e-01, and so is printed in
// hexadecimal, while 0.3 becomes 3.000000e-01.
func sixDigits(double uint64) string {
	const keptBits = 20
	n, power := exactDecimal(double)
	if excess := (n.BitLen() - keptBits) * 59 / 196; excess > 0 { // 59/196 is just under log10(2)
		n.Quo(n, pow(10, excess))
		power += excess
	}
	digits := n.Uint64()
	for digits >= 1e6 {
		if digits < 1e7 {
			digits += 5
		}
		digits /= 10
		power++
	}
	text := strconv.FormatUint(digits, 10)
	sign := "-"[:double>>63]
	return fmt.Sprintf("%s%c.%se%+03d", sign, text[0], (text[1:] + "000000")[:6], power+len(text)-1)
}

// exactDecimal returns the magnitude of a double as n × 10^power.
func exactDecimal(double uint64) (n *big.Int, power int) {
	_, exponent, significand := splitDouble(double)
	if exponent > 0 {
		significand |= 1 << doubleFraction
	}
	zeros := bits.TrailingZeros64(significand)
	exponent = max(exponent, 1) - doubleBias - doubleFraction + zeros
	n = new(big.Int).SetUint64(significand >> zeros)
	if exponent >= 0 {
		return n.Lsh(n, uint(exponent)), 0
	}
	return n.Mul(n, pow(5, -exponent)), exponent
}

func pow(base int64, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
}
