package irconst

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func parseTypedFloat(t *testing.T, text string) (Float, error) {
	name, literal, _ := strings.Cut(text, " ")
	format, ok := FloatFormatNamed(name)
	require.True(t, ok, name)
	return ParseFloat(format, literal)
}

func TestFloatSpelling(t *testing.T) {
	for text, printed := range map[string]string{
		"double -0.0":                      "-0.000000e+00",
		"double 0.3":                       "3.000000e-01",
		"double 0.7":                       "0x3FE6666666666666",
		"double 1.0e100":                   "1.000000e+100",
		"double 1234567.0":                 "0x4132D68700000000",
		"double 0x1":                       "4.940660e-324",
		"double 1.e400":                    "0x7FF0000000000000",
		"float +1.5":                       "1.500000e+00",
		"float 0x7FF0000020000000":         "0x7FF0000020000000",
		"float 0x36A0000000000000":         "0x36A0000000000000",
		"half 1.0":                         "0xH3C00",
		"half 5.9604644775390625e-08":      "0xH0001",
		"half 0x7FF8000000000000":          "0xH7E00",
		"bfloat 1.5":                       "0xR3FC0",
		"fp128 0xL1":                       "0xL00000000000000000000000000000001",
		"x86_fp80 0xK3FFF0000000000000001": "0xK7FFF0000000000000001",
	} {
		f, err := parseTypedFloat(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, printed, f.String(), text)
	}
}

func TestFloatBits(t *testing.T) {
	for text, want := range map[string]Float{
		"float 1.0":                                 {Single, 0, 0x3F800000},
		"x86_fp80 0xK3FFF8000000000000000":          {X86FP80, 0x3FFF, 1 << 63},
		"fp128 0xL00000000000000013FFF000000000000": {FP128, 0x3FFF << 48, 1},
	} {
		f, err := parseTypedFloat(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, f, text)
	}
}

func TestFloatRefusals(t *testing.T) {
	for _, text := range []string{
		"float 0.1", "float 1", "float 1e3", "float .5", "float 0xH3C00", "float 0x7FF0000000000001", "float 1.0e-300",
		"half 65536.0", "half 0xH", "half 0xH10000", "double inf", "double 0x", "double -0x1.0p0", "fp128 1.0",
	} {
		_, err := parseTypedFloat(t, text)
		assert.Error(t, err, text)
	}
}

func TestFloatsReadBack(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		f := Float{Format: FloatFormat(rapid.IntRange(int(Half), int(Double)).Draw(t, "format"))}
		f.Lo = rapid.Uint64().Draw(t, "bits") & (1<<f.Format.Bits() - 1)
		back, err := ParseFloat(f.Format, f.String())
		require.NoError(t, err)
		require.Equal(t, f, back)
	})
}
