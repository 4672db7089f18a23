package irconst

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// spellings pairs a constant with what LLVM prints for it, if that differs.
var spellings = []struct{ text, printed string }{
	{"i32 010", "i32 10"},
	{"<2x i8>splat(i8-1)", "<2 x i8> splat (i8 -1)"},
	{"i8 255", "i8 -1"},
	{"i1 3", "i1 true"},
	{"i32 s0x0F", "i32 -1"},
	{"i32 u0xFF", "i32 255"},
	{"i32 null", "i32 0"},
	{"i128 -170141183460469231731687303715884105728", ""},
	{"double 3.25", "double 3.250000e+00"},
	{"float zeroinitializer", "float 0.000000e+00"},
	{"ptr addrspace(0) zeroinitializer", "ptr null"},
	{"ptr addrspace(1) poison", ""},
	{"<2 x i8> <i8 255, i8 -1>", "<2 x i8> splat (i8 -1)"},
	{"<2 x i8> splat (i8 0)", "<2 x i8> zeroinitializer"},
	{"<2 x i8> <i8 undef, i8 undef>", "<2 x i8> undef"},
	{"<2 x i8> <i8 undef, i8 poison>", ""},
	{"<2 x ptr> splat (ptr @g)", "<2 x ptr> <ptr @g, ptr @g>"},
	{"<vscale x 2 x i8> splat (i8 3)", ""},
	{"[3 x i8] [i8 92, i8 34, i8 65]", `[3 x i8] c"\\\22A"`},
	{`[1 x i8] c"\00"`, "[1 x i8] zeroinitializer"},
	{"[2 x i16] [i16 1, i16 1]", ""},
	{"<{i8,{}}> <{i8 1,{} {}}>", "<{ i8, {} }> <{ i8 1, {} zeroinitializer }>"},
	{"%pair { i8 1, ptr @0 }", ""},
	{`{ptr,ptr} {ptr @"\61", ptr no_cfi @"0"}`, `{ ptr, ptr } { ptr @a, ptr no_cfi @"0" }`},
	{`ptr blockaddress(@f, %"a b")`, ""},
	{`target("t", i8, 2) poison`, ""},
	{"i8 (i8)* null", "ptr null"},
	{"i8 ()* null", "ptr null"},
	{"i8* bitcast (i32* @g to i8*)", "ptr @g"},
	{"void (i32, ...) addrspace(3)* null", "ptr addrspace(3) null"},
	{"ptr getelementptr nuw nusw inbounds (i8, ptr @g, i64 1)", "ptr getelementptr inbounds nuw (i8, ptr @g, i64 1)"},
	{"ptr getelementptr ([2 x i8], ptr @g, i64 0, i32 0)", "ptr @g"},
	{"ptr getelementptr inrange(-8, 8) (i8, ptr @g, i64 0)", ""},
	{
		"<2 x ptr> getelementptr ([2 x i8], ptr @g, i64 1, <2 x i8> <i8 0, i8 1>)",
		"<2 x ptr> getelementptr ([2 x i8], ptr @g, <2 x i64> splat (i64 1), <2 x i8> <i8 0, i8 1>)",
	},
	{"ptr inttoptr (i64 5 to ptr)", ""},
	{"ptr inttoptr (i64 0 to ptr)", "ptr null"},
	{"ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1))", ""},
	{"i8 trunc (i64 ptrtoint (ptr @g to i64) to i8)", "i8 ptrtoint (ptr @g to i8)"},
	{"float bitcast (i32 1065353216 to float)", "float 1.000000e+00"},
	{"<2 x i32> bitcast (i64 -1 to <2 x i32>)", "<2 x i32> splat (i32 -1)"},
	{"i64 add nsw (i64 1, i64 ptrtoint (ptr @g to i64))", "i64 add (i64 ptrtoint (ptr @g to i64), i64 1)"},
	{"<2 x i8> add (<2 x i8> <i8 1, i8 2>, <2 x i8> splat (i8 127))", "<2 x i8> <i8 -128, i8 -127>"},
	{"i8 extractelement (<2 x i8> <i8 1, i8 2>, i32 1)", "i8 2"},
	{"<2 x i8> insertelement (<2 x i8> undef, i8 1, i32 1)", "<2 x i8> <i8 undef, i8 1>"},
	{"<1 x i8> shufflevector (<1 x i8> <i8 1>, <1 x i8> <i8 2>, <1 x i32> <i32 1>)", "<1 x i8> splat (i8 2)"},
	{"ptr ptrauth (ptr @g, i32 0, i64 0)", "ptr ptrauth (ptr @g, i32 0)"},
}

func TestPrintsAsLLVM(t *testing.T) {
	for _, s := range spellings {
		c, err := Parse(s.text)
		require.NoError(t, err, s.text)
		assert.Equal(t, cmp.Or(s.printed, s.text), c.String())
	}
}

func TestErrors(t *testing.T) {
	// ‸ marks where the error is expected.
	for marked, message := range map[string]string{
		"‸":                   "ends too early",
		"‸dub 1.0":            "'dub' is not a type",
		"‸i0 0":               "from 1 to",
		"‸void undef":         "no constants of type void",
		"i8 (..., ‸i8)* null": "no parameter can follow",
		"‸ptr* null":          "write ptr",
		"‸<0 x i8> undef":     "one or more",
		"i32 1 ‸2":            "unexpected '2'",
		"i32 ‸é":              "unexpected 'é'",
		"ptr @1‸a":            "unexpected 'a'",
		"i8 ‸" + strings.Repeat("1", maxDigits+1): "digits",
		"i32 ‸1.0":                 "not a constant of type i32",
		"i32 ‸true":                "type i1, not i32",
		"i32 ‸@g":                  "pointer type",
		"float ‸0.1":               "exactly",
		"<2 x i8> <i8 1,‸>":        "unexpected '>'",
		"<2 x i8> ‸<i8 1>":         "has 2 elements, but this has 1",
		"<1 x i8> ‸[i8 1]":         "brackets",
		"[1 x i8] [‸i9 1]":         "type i8, not i9",
		"i8 ‸mul (i8 1, i8 2)":     "cannot be used in a constant",
		"i8 ‸add (i8 1)":           "cannot take these operands",
		"i16 ‸trunc (i8 1 to i16)": "cannot turn i8 into i16",
		"ptr getelementptr ({i8}, ptr @g, i8 0, ‸i32 1)": "selects nothing",
		strings.Repeat("{", MaxNesting) + "‸{":           "nested more than 200",
	} {
		_, err := Parse(strings.Replace(marked, "‸", "", 1))
		var fault *Error
		require.ErrorAs(t, err, &fault, marked)
		assert.Contains(t, fault.Message, message, marked)
		assert.Equal(t, strings.Index(marked, "‸"), fault.Offset, marked)
	}
}

func TestGlobals(t *testing.T) {
	c, err := Parse(`[4 x ptr] [ptr @"a b", ptr getelementptr (i8, ptr @7, i8 1), ptr blockaddress(@f, %b), ptr @f]`)
	require.NoError(t, err)
	assert.Equal(t, []Name{{"a b", false}, {"7", true}, {"f", false}}, c.GlobalNames())
	n, isNumber := c.GlobalNames()[1].Number()
	assert.True(t, isNumber)
	assert.Equal(t, 7, n)
}

func FuzzParse(f *testing.F) {
	for _, s := range spellings {
		f.Add(s.text)
	}
	layout, err := ParseLayout("")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil {
			var fault *Error
			require.ErrorAs(t, err, &fault)
			require.LessOrEqual(t, fault.Offset, len(text))
			return
		}
		require.NotZero(t, layout.Sizes(Bodies(nil)).PreferredAlign(c.Type))
		again, err := Parse(c.String())
		require.NoError(t, err)
		require.Equal(t, c.String(), again.String())
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse("ptr getelementptr inbounds nuw (i8, ptr @table, i64 16)"); err != nil {
			b.Fatal(err)
		}
	}
}
