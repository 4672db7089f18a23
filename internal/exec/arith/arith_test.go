package arith

import (
	"math"
	"math/big"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func number(bits int, x uint64) Number { return Number{bits, new(big.Int).SetUint64(x)} }

func hex(digits string) Number {
	value, _ := new(big.Int).SetString(digits, 16)
	return Number{4 * len(digits), value}
}

func apply(name string, bits int, args ...Number) Number {
	return Number{bits, Lookup(name).Apply(bits, args)}
}

func TestIntegersAgreeWithTheHost(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		a, b := uint64(rapid.Int64().Draw(t, "a")), uint64(rapid.Int64().Draw(t, "b"))
		high, _ := bits.Mul64(a, b)
		want := map[string]uint64{
			"add": a + b, "sub": a - b, "mul": a * b, "umulh": high,
			"smulh": high - a>>63*b - b>>63*a,
			"shl":   a << b, "lshr": a >> b, "ashr": uint64(int64(a) >> b),
			"ult": truth(a < b).Uint64(), "slt": truth(int64(a) < int64(b)).Uint64(),
			"clz": uint64(bits.LeadingZeros64(a)), "ctz": uint64(bits.TrailingZeros64(a)), "popcount": uint64(bits.OnesCount64(a)),
			"udiv": 0, "urem": 0, "sdiv": 0, "srem": 0,
		}
		if b != 0 {
			want["udiv"], want["urem"] = a/b, a%b
			want["sdiv"], want["srem"] = uint64(int64(a)/int64(b)), uint64(int64(a)%int64(b))
		}
		for name, value := range want {
			got := apply(name, 64, []Number{number(64, a), number(64, b)}[:Lookup(name).Args]...)
			require.Equal(t, new(big.Int).SetUint64(value).String(), got.Value.String(), name)
		}
	})
}

// drawFloat favours the ends of the exponent's range, its middle, and sparse significands.
func drawFloat(t *rapid.T, bits int) Number {
	f := formatOf(bits)
	field := rapid.SampledFrom([]int{0, f.special() / 2, f.special()}).Draw(t, "near") + rapid.IntRange(-60, 60).Draw(t, "off")
	significand := new(big.Int).SetUint64(rapid.Uint64().Draw(t, "significand"))
	significand.Lsh(significand, uint(rapid.IntRange(0, f.precision).Draw(t, "shift")))
	return Number{bits, f.pack(rapid.Bool().Draw(t, "negative"), min(max(field, 0), f.special()), significand)}
}

// The host is the reference for the code that serves the formats which it lacks.
func TestRoundingAgreesWithTheHost(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		for range 10 {
			bits := rapid.SampledFrom([]int{32, 64}).Draw(t, "bits")
			args := []Number{drawFloat(t, bits), drawFloat(t, bits), drawFloat(t, bits)}
			for name, op := range map[string]exact{
				"fadd": add, "fsub": subtract, "fmul": multiply, "fdiv": divide, "frem": remainder, "fsqrt": squareRoot, "fma": fused,
			} {
				n := Lookup(name).Args
				require.Equal(t, apply(name, bits, args[:n]...).Value.Text(16), rounded(name, n, op).Apply(bits, args[:n]).Text(16), name)
			}
		}
	})
}

func TestWideFormatsHoldEveryDouble(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		x := drawFloat(t, 64)
		bits := rapid.SampledFrom([]int{80, 128}).Draw(t, "bits")
		wide := apply("fconvert", bits, x)
		require.Equal(t, apply("fconvert", 32, x).Value.Text(16), apply("fconvert", 32, wide).Value.Text(16))
		for mode := range uint64(5) {
			back := apply("fconvert", 64, apply("fround", bits, wide, number(8, mode)))
			require.Equal(t, apply("fround", 64, x, number(8, mode)).Value.Text(16), back.Value.Text(16), "mode %d", mode)
		}
	})
}

func TestKnownValues(t *testing.T) {
	for _, c := range []struct {
		name, want string
		args       []string
	}{
		{"fdiv", "3555", []string{"3c00", "4200"}},
		{"fdiv", "3ffdaaaaaaaaaaaaaaab", []string{"3fff8000000000000000", "4000c000000000000000"}},
		{"fsqrt", "3fff6a09e667f3bcc908b2fb1366ea95", []string{"40000000000000000000000000000000"}},
		{"fadd", "7c00", []string{"7bff", "4c00"}},
		{"fadd", "0400", []string{"03ff", "0001"}},
		{"fadd", "00018000000000000000", []string{"00007fffffffffffffff", "00000000000000000001"}},
		{"fmul", "8000", []string{"8001", "3800"}},
		{"fmul", "0002", []string{"0003", "3800"}},
		{"fsub", "7e00", []string{"7c00", "7c00"}},
		{"fma", "3f800001", []string{"33800001", "3f7fffff", "3f800000"}},
		{"fconvert", "7fff8000000000000000", []string{"7c00"}},
		{"fconvert", "7e00", []string{"3fff4000000000000000"}},
		{"stof", "bc00", []string{"ff"}},
		{"utof", "5f800000", []string{"ffffffffffffffff"}},
		{"ftos", "80", []string{"fc00"}},
		{"ftos", "fe", []string{"c100"}},
		{"ftou", "00", []string{"c100"}},
		{"ftou", "ff", []string{"7bff"}},
		{"ftos", "00", []string{"7e00"}},
		{"fcmp", "1", []string{"1", "8000", "0000"}},
		{"fcmp", "1", []string{"4", "bc00", "0000"}},
		{"fcmp", "0", []string{"7", "7e00", "7e00"}},
		{"fldexp", "0001", []string{"3c00", "e8"}},
		{"fexponent", "e9", []string{"0001"}},
		{"fpowi", "b000", []string{"c000", "fd"}},
		{"fpowi", "3c00", []string{"7e00", "00"}},
		{"fdiv_toward", "3555", []string{"3c00", "4200", "1"}},
		{"fdiv_toward", "3556", []string{"3c00", "4200", "3"}},
		{"fdiv_toward", "b556", []string{"bc00", "4200", "2"}},
		{"fadd_toward", "3c01", []string{"3c00", "1000", "4"}},
		{"fadd_toward", "7bff", []string{"7bff", "7bff", "2"}},
		{"fadd_toward", "7c00", []string{"7bff", "0001", "3"}},
		{"fadd_toward", "8000", []string{"0000", "8000", "2"}},
		{"fadd_toward", "0000", []string{"0000", "0000", "2"}},
		{"fsub_toward", "8000", []string{"3c00", "3c00", "2"}},
		{"fsub_toward", "0000", []string{"3c00", "3c00", "3"}},
		{"fmul_toward", "0001", []string{"0001", "0001", "3"}},
		{"fma_toward", "8000", []string{"3c00", "3c00", "bc00", "2"}},
		{"fsqrt_toward", "3da9", []string{"4000", "3"}},
		{"fconvert_toward", "fbff", []string{"0000", "ff000000", "1"}},
	} {
		var args []Number
		for _, arg := range c.args {
			args = append(args, hex(arg))
		}
		want := hex(c.want)
		assert.Equal(t, want.Value.Text(16), apply(c.name, want.Bits, args...).Value.Text(16), "%s%v", c.name, c.args)
	}
	assert.Equal(t, 15.0, apply("flog10", 64, FromFloat64(1e15, 64)).Float64())
	assert.Equal(t, 1024.0, apply("fpow", 80, FromFloat64(2, 80), FromFloat64(10, 80)).Float64())
	assert.True(t, math.IsNaN(apply("flog", 16, FromFloat64(-1, 16)).Float64()))
	assert.Nil(t, Lookup("nothing"))
}
