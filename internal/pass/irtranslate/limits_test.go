package irtranslate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// chain names the types %t0 to %tN. In body, T stands for the one before.
func chain(n int, body string) string {
	var text strings.Builder
	for i := n; i > 0; i-- {
		fmt.Fprintf(&text, "%%t%d = type %s\n", i, strings.ReplaceAll(body, "T", fmt.Sprintf("%%t%d", i-1)))
	}
	return text.String() + "%t0 = type { i8 }\n"
}

func TestLimits(t *testing.T) {
	target, err := targets.New(targets.Spec{Triple: "tcele"})
	require.NoError(t, err)
	body := func(text string) string { return "define void @f(ptr %p) {\n" + text + "\nret void\n}" }
	nest := func(n int, open, inner, close string) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(close, n)
	}
	deep := nest(99, "[1 x ", "T", "]")
	for _, c := range [][2]string{
		{chain(800, "{ T }") + body("load %t800, ptr %p"), ""},
		{chain(99, "{"+deep+"}") + body("alloca %t99"), ""},
		{chain(100, "{"+deep+"}"), "more than 10000 levels deep"},
		{chain(70, "{ T, T }") + body("alloca %t70"), "a type as large as %t70"},
		{chain(70, "{ T, T }") + body("load %t70, ptr %p"), "as large as %t70 outside memory"},
		{body("alloca [4294967296 x [4294967296 x i8]]"), "a type as large as"},
		{body("alloca " + nest(201, "[1 x ", "i8", "]")), "more than 200 levels deep"},
		{"!0 = " + nest(201, "!{", "", "}"), "more than 200 levels deep"},
		{body("mul i8000000 1, 1"), "integers of more than 65504 bits"},
		{body("load [16000 x i1024], ptr %p"), "add up to more than 131072"},
		{"define void @f([16000 x i1024] %a) {\nret void\n}", "add up to more than 131072"},
		{"@g = global i8 " + strings.Repeat("9", 20_001), "more than 20000 digits"},
		{"@g = global ptr " + nest(4, "extractelement (<1024 x ptr> splat (ptr ", "@g", "), i32 ptrtoint (ptr @g to i32))"), "this constant has more than"},
	} {
		m, err := ir.Parse(&mir.Source{Name: "t.ll", Text: c[0]})
		if err == nil {
			_, err = Translate(m, target)
		}
		if c[1] == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c[1])
		}
	}
}
