package irconst

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// FloatFormat is a floating-point type.
type FloatFormat uint8

// The floating-point types of LLVM IR.
const (
	Half FloatFormat = iota
	BFloat
	Single
	Double
	X86FP80
	FP128
	PPCFP128
)

var floatFormats = [...]struct {
	name      string
	bits      int
	fraction  int    // bits of it, for the formats that can be written as a double
	hexPrefix string // of a literal that gives the format's own bits
}{
	Half:     {"half", 16, 10, "0xH"},
	BFloat:   {"bfloat", 16, 7, "0xR"},
	Single:   {"float", 32, 23, ""},
	Double:   {"double", 64, doubleFraction, ""},
	X86FP80:  {"x86_fp80", 80, 0, "0xK"},
	FP128:    {"fp128", 128, 0, "0xL"},
	PPCFP128: {"ppc_fp128", 128, 0, "0xM"},
}

// FloatFormatNamed returns the format with the given IR type name.
func FloatFormatNamed(name string) (FloatFormat, bool) {
	for format := range floatFormats {
		if floatFormats[format].name == name {
			return FloatFormat(format), true
		}
	}
	return 0, false
}

// String returns the name of the IR type.
func (f FloatFormat) String() string { return floatFormats[f].name }

// Bits returns the width of the format.
func (f FloatFormat) Bits() int { return floatFormats[f].bits }

// Float is a floating-point value, as the bit pattern of its own format.
type Float struct {
	Format FloatFormat
	Hi, Lo uint64 // Hi is 0 for formats of up to 64 bits
}

// ParseFloat reads a literal such as 1.5, 0x3FF8000000000000 or 0xH3E00.
func ParseFloat(format FloatFormat, literal string) (Float, error) {
	prefix := floatFormats[format].hexPrefix
	if digits, ok := strings.CutPrefix(literal, prefix); ok && prefix != "" {
		return parseBitPattern(format, digits)
	}
	if format > Double {
		return Float{}, fmt.Errorf("a constant of type %s is written as %s and %d hexadecimal digits", format, prefix, format.Bits()/4)
	}
	double, ok := parseDouble(literal)
	if !ok {
		return Float{}, fmt.Errorf("'%s' is not a constant of type %s; write it like 1.0 or 0x3FF0000000000000", literal, format)
	}
	bits, exact := narrow(double, format)
	if !exact {
		return Float{}, fmt.Errorf("type %s cannot hold %s exactly", format, literal)
	}
	return Float{Format: format, Lo: bits}, nil
}

// parseDouble returns the bits of a decimal or plain hexadecimal literal.
func parseDouble(literal string) (uint64, bool) {
	if digits, ok := strings.CutPrefix(literal, "0x"); ok {
		bits, err := strconv.ParseUint(digits, 16, 64)
		return bits, err == nil
	}
	// Go takes more spellings than LLVM, which wants digits and then a point.
	whole, _, hasPoint := strings.Cut(strings.TrimLeft(literal, "+-"), ".")
	if !hasPoint || whole == "" || strings.ContainsAny(literal, "xX_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(literal, 64)
	return math.Float64bits(value), err == nil || errors.Is(err, strconv.ErrRange)
}

// parseBitPattern reads the digits after 0xH, 0xR, 0xK, 0xL or 0xM.
func parseBitPattern(format FloatFormat, digits string) (Float, error) {
	split := 0
	switch {
	case format == X86FP80:
		split = min(4, len(digits))
	case format > X86FP80 && len(digits) >= 16:
		split = 16
	}
	first, errFirst := strconv.ParseUint("0"+digits[:split], 16, 64)
	second, errSecond := strconv.ParseUint("0"+digits[split:], 16, 64)
	switch {
	case digits == "" || errFirst != nil || errSecond != nil || format.Bits() == 16 && second > math.MaxUint16:
		return Float{}, fmt.Errorf("type %s takes up to %d hexadecimal digits after %s", format, format.Bits()/4, floatFormats[format].hexPrefix)
	case format == X86FP80:
		return canonicalFP80(first, second), nil
	case format > X86FP80:
		return Float{Format: format, Lo: first, Hi: second}, nil
	}
	return Float{Format: format, Lo: second}, nil
}

// canonicalFP80 mends, as LLVM does, a value whose explicit integer bit is at
// odds with its exponent.
func canonicalFP80(signAndExponent, significand uint64) Float {
	const exponentMask = 0x7FFF
	switch exponent, integerBit := signAndExponent&exponentMask, significand>>63; {
	case exponent == 0:
		signAndExponent |= integerBit
	case integerBit == 0:
		signAndExponent |= exponentMask // not a number
	}
	return Float{Format: X86FP80, Hi: signAndExponent, Lo: significand}
}

// Append appends the literal that LLVM prints for f.
func (f Float) Append(b []byte) []byte {
	b = append(b, floatFormats[f.Format].hexPrefix...)
	switch f.Format {
	case Half, BFloat:
		return fmt.Appendf(b, "%04X", f.Lo)
	case Single:
		return appendDouble(b, widenSingle(uint32(f.Lo)))
	case Double:
		return appendDouble(b, f.Lo)
	case X86FP80:
		return fmt.Appendf(b, "%04X%016X", f.Hi, f.Lo)
	default:
		return fmt.Appendf(b, "%016X%016X", f.Lo, f.Hi)
	}
}

func (f Float) String() string { return string(f.Append(nil)) }
