package meaning

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"d = a + b * 010 - c":              "d=sub(add(a,mul(b,10)),c)",
		"d = a << 8 | ~a >> 0x8 == -1":     "d=eq(-1,or(lshr(xor(a,-1),8),shl(a,8)))",
		"$sr = sgt(a, b) ? -a : sext8(a)":  "$sr=select(slt(b,a),sub(0,a),sext8(a))",
		"mem16[b + k] = a; if a goto to":   "goto to if a;mem2(add(b,k))=a",
		"call f; returned = mem8[$sp - 1]": "returned=mem1(sub($sp,1));call f",
		"":                                 "",
	} {
		list, err := Parse(text)
		require.Nil(t, err, text)
		assert.Equal(t, want, strings.ReplaceAll(list.String(), "#0", ""))
	}
}

func TestErrorsHavePositions(t *testing.T) {
	for text, want := range map[string]string{
		"d = a +«": "not complete", "d = a «b": `"b" cannot stand here`, "d = «plus(a, b)": "no function plus", "d = «slt(a)": "takes 2",
		"«1 = a": "can be assigned", "d = «mem24[a]": "mem8, mem16, mem32", "d = «1x": "not a number", "d = a «/ b": "cannot stand",
		"«d = " + strings.Repeat("(", MaxLength): "limit",
	} {
		_, err := Parse(strings.Replace(text, "«", "", 1))
		require.NotNil(t, err, text)
		assert.Contains(t, err.Message, want)
		assert.Equal(t, strings.Index(text, "«"), err.Offset, text)
	}
}

func TestConditions(t *testing.T) {
	for a := range 256 {
		for b := range 256 {
			x, y := int8(a), int8(b)
			flags := FlagsOfSum(uint64(a), ^uint64(b), 1, 8)
			if wide := FlagsOfSum(uint64(a)<<56, ^(uint64(b) << 56), 1, 64); wide != flags {
				t.Fatal(a, b, "in 64 bits")
			}
			for c, want := range []bool{a == b, a != b, a < b, a >= b, a > b, a <= b, x < y, x >= y, x > y, x <= y} {
				if Condition(c).Holds(flags) != want {
					t.Fatal(a, ConditionNames()[c], b)
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("d = holds($sr, cc) ? mem8[a + 1] : ~0x10; if d goto to")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text); err != nil {
			assert.LessOrEqual(t, err.Offset, len(text))
		}
	})
}

func FuzzParseWide(f *testing.F) {
	f.Add("let t = lanes(4, i, a[8 * i + 7:8 * i]); if t != 0 { d[3] = mem64[p] } else trap\nclear d; flags(~t, -1)")
	f.Add("c ? 0xffffffffffffffff : sgt(a, $x0)")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := ParseWide(text)
		e, notExpr := ParseExpr(text)
		for _, err := range []*Error{err, notExpr} {
			if err != nil {
				assert.True(t, 0 <= err.Offset && err.Offset <= len(text) && err.Message != "")
			}
		}
		if err == nil {
			list.Walk(func(e *Expr) { assert.NotContains(t, e.Args, (*Expr)(nil)) })
		}
		if notExpr == nil && len(text) < MaxLength {
			again, err := ParseExpr("(" + text + ")")
			require.Nil(t, err)
			assert.Equal(t, e, again)
		}
	})
}
