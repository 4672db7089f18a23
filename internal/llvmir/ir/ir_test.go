package ir_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
)

func parse(text string) (*ir.Module, error) { return ir.Parse(&mir.Source{Name: "in.ll", Text: text}) }

func sample(t testing.TB) (string, *ir.Module) {
	text, err := os.ReadFile("testdata/all.ll")
	require.NoError(t, err)
	m, err := parse(string(text))
	require.NoError(t, err)
	return string(text), m
}

func TestRoundTrip(t *testing.T) {
	text, m := sample(t)
	assert.Equal(t, text, m.String())
	m.Functions[0] = m.Functions[0].Clone()
	assert.Equal(t, text, m.String())
}

func TestOtherSpellings(t *testing.T) {
	m, err := parse("; RUN: {\ndefine i32 @f(i32*)\n{ go: ; CHECK: (\nload i32, ; more\n i32* %0\nret i32 010 }")
	require.NoError(t, err)
	assert.Equal(t, "define i32 @f(ptr %0) {\ngo:\n  %1 = load i32, ptr %0\n  ret i32 10\n}\n", m.String())
}

func TestLayout(t *testing.T) {
	_, m := sample(t)
	pair := m.Globals[0].ValueType
	assert.Equal(t, []uint64{16, 8, 8}, []uint64{m.SizeOf(pair), m.AlignOf(pair), m.FieldOffset(pair, 1)})
}

func TestErrors(t *testing.T) {
	body := func(text string) string { return "define void @f(i32 %x) {\n" + text + "\nret void\n}" }
	for _, c := range [][2]string{ // ‸ marks the position
		{body("add i32 %x, ‸%y"), "'%y' is not defined"},
		{body("add i64 ‸%x, 1"), "has type i32, not i64"},
		{body("add i32 %x ‸1"), "unexpected '1' in this add"},
		{body("add i32 %x,‸ }"), "ends too early"},
		{body("add i32 %x, ‸1.5"), "not a constant of type i32"},
		{body("‸fadd i32 %x, 1"), "needs floating-point operands"},
		{body("‸zext i32 %x to i8"), "cannot turn i32 into i8"},
		{body("‸%x = add i32 1, 1"), "defined twice"},
		{body("‸ret i32 %x"), "must give void"},
		{body("‸phi i32 [ 1, %0 ]"), "one value for each branch"},
		{body("‸invoke void @f() to label %a unwind label %b"), "'invoke' is not supported"},
		{body("call void ‸@g()"), "'@g' is not defined"},
		{body("fence seq_cst, !dbg ‸!3"), "'!3' is not defined"},
		{"@g = external global ‸%t", "'%t' is not defined"},
		{"‸%t = type { %t }", "holds itself"},
		{"@g = global ‸[1 x i8", "never closed"},
	} {
		_, err := parse(strings.Replace(c[0], "‸", "", 1))
		var found mir.Diagnostics
		require.ErrorAs(t, err, &found, c[0])
		assert.Contains(t, found[0].Message, c[1], c[0])
		assert.Equal(t, mir.Pos(strings.Index(c[0], "‸")+1), found[0].Pos, c[0])
	}
}

func TestDeepNesting(t *testing.T) {
	_, err := parse("%t = type " + strings.Repeat("{", 5000) + strings.Repeat("}", 5000))
	assert.ErrorContains(t, err, "levels deep")
}

func FuzzParse(f *testing.F) {
	text, _ := sample(f)
	f.Add(text)
	for line := range strings.Lines(text) {
		f.Add(line)
		f.Add("define void @f(ptr %0) {\n" + line + "ret void\n}")
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := parse(text); err == nil {
			again, err := parse(m.String())
			require.NoError(t, err)
			assert.Equal(t, m.String(), again.String())
		}
	})
}

// BenchmarkParse reads what clang makes of the project's C programs.
func BenchmarkParse(b *testing.B) {
	programs, err := filepath.Glob("../../../testdata/c/*.c")
	require.NoError(b, err)
	require.NotEmpty(b, programs)
	for _, flags := range []string{"-O0", "-O2", "-O2 -g"} {
		b.Run(flags, func(b *testing.B) {
			var modules []string
			for _, program := range programs {
				text, err := exec.Command(harness.Tool(b, "clang"), append(strings.Fields(flags), "-S", "-emit-llvm", "-o", "-", program)...).Output()
				require.NoError(b, err)
				modules = append(modules, string(text))
			}
			b.SetBytes(int64(len(strings.Join(modules, ""))))
			for b.Loop() {
				for _, text := range modules {
					_, err := parse(text)
					require.NoError(b, err)
				}
			}
		})
	}
}
