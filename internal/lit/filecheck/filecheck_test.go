package filecheck_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/lit/filecheck"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
)

type verdict struct {
	status               int
	checks, input, flags string
}

func verdicts() []verdict {
	return []verdict{
		{0, "C: a  b\nC-NEXT: c\nC-SAME: d\nC-EMPTY:", "a\tb\r\nc d\n\n", ""},
		{1, "C: a\nC-NEXT: c", "a\nb\nc", ""},
		{1, "C: a\nC-SAME: c", "a\nc", ""},
		{1, "C: a\nC-NOT: b\nC: c", "a b c", ""},
		{0, "C-DAG: b\nC-DAG: a\nC-NOT: x\nC-DAG: c", "a x b c", ""},
		{1, "C-DAG: a\nC-DAG: a", "a", ""},
		{0, "C-DAG: c\nC-DAG: {{a.*c|b}}\nC-DAG: a\nC-DAG: {{a.*c|b}}", "abc\nb", ""},
		{1, "C-DAG: c\nC-DAG: {{a.*c|b}}\nC-DAG: {{a.*c|b}}", "abc\nb", ""},
		{1, "C: [[X:a]]\nC-DAG: a[[Y:.]]\nC-DAG: a[[Y:.]]\nC-DAG: [[X]][[X:.]]", "a ab aa ac", ""},
		{0, "C-DAG: a\nC-DAG: a", "a", "-allow-deprecated-dag-overlap"},
		{1, "C-LABEL: f\nC: x\nC-LABEL: g", "f g x", ""},
		{0, "C-COUNT-2: a\nC-NOT: a", "a a", ""},
		{1, "C-COUNT-3: a", "a a", ""},
		{0, "C{LITERAL}: [[a]]\nCOM: C: x\nXC: y", "[[a]]", ""},
		{0, "C: [[X:a|ab]]\nC: <[[X]]>", "ab <ab>", ""},
		{0, `C: {{[\d]+\d}}`, `\dd`, ""},
		{1, `C: {{\d}}`, "1", ""},
		{0, "C: a{{[[:space:]]+(b|c){2,3}$}}", "a\n bcb\n", ""},
		{0, "C: [[R:r[0-9]+]], [[R]];", "r1, r2; r12, r12;", ""},
		{1, "C: [[R:r[0-9]+]], [[R]];", "r1, r2;", ""},
		{0, "C: [[[X:.*]]]\nC: [[X]]", "[q] q", ""},
		{1, "C: [[X]]", "a", ""},
		{0, "C: [[#%#.4x,N:]]\nC: [[#N+1]] [[#%d,sub(1,mul(N,2))]]", "0x00ff 0x0100 -509", ""},
		{0, "C: <[[#010]] [[#0x10 - -1]] [[#max(1,div(9,2))]]>", "<8 17 4>", ""},
		{0, "\nC: [[@LINE+010]] [[#@LINE-1]]", "12 1", ""},
		{1, "C: [[#1-2]]", "-1", ""},
		{1, "C: [[#div(1,0)]]", "0", ""},
		{0, "C: [[X]] [[#N]]", "v B", "-DX=v -D#%X,N=10+1"},
		{1, "C: [[X:a]]\nC-LABEL: f\nC: [[X]]", "a f a", "-enable-var-scope"},
		{0, "C: [[$X:a]]\nC-LABEL: f\nC: [[$X]]", "a f a", "-enable-var-scope"},
		{1, "C: a", "a b", "-implicit-check-not=b"},
		{1, "C: a", "a b", "-match-full-lines"},
		{0, "C: [[X:.]] [[X]]", " a a \n", "-match-full-lines"},
		{1, "C{LITERAL}: b", "a", "-match-full-lines"},
		{0, "C{LITERAL}: a", "a b", "-match-full-lines"},
		{1, "C: a b", "a  b", "-strict-whitespace"},
		{0, "C: A{{[B]}}c", "abC", "-ignore-case"},
		{0, "C-NOT: a", "", "-allow-empty"},
		{0, "C: a", "a", "-check-prefix=D -allow-unused-prefixes"},
		{0, "C: [[V]]", "a", "-DV=a -DV=b"},
		{1, "C: [[V]]", "b", "-DV=a -DV=b"},
		{0, "C: [[#N]]", "2", "-D#N=1 -D#N=2"},
		{0, "C: [[R:[a-z]+]] = [[R]];", "Ax = Ax;", "-ignore-case"},
		{1, "C: [[R:[a-z]+]] = [[R]];", "ax = AX;", "-ignore-case"},
		{0, "C: [[R:a]]\nC: [[R]]", "a A", "-ignore-case"},
		{1, "C: [[#%#x,N:]]\nC: [[#N]]", "0XA 0xa", "-ignore-case"},
		{1, "C: {{^}}a", "\ufeffa", ""},
		{0, "\ufeffC: a\r\nC-NEXT: b\r", "a\nb", ""},
		{1, "C: a{{$}}", "a\rb", ""},
		{1, "C: a{{$}}", "a\r\r\n", ""},
		{0, "C: a\nC-NEXT: b\nC-NEXT: c\nC-NEXT: d", "a\rb\n\rc\r\r\nd", ""},
		{1, "C: a\nC-NEXT: b", "a\r\r\r\nb", ""},
		{1, "C: a\nC-EMPTY:", "a\r\rb", ""},
		{0, "x\rC: [[@LINE]]", "1", ""},
		{0, `C: {{([a-z]+) \1+;}}`, "ab ac; ab abab;", ""},
		{1, `C: {{([a-z]+) \1;}}`, "ab ac;", ""},
		{1, `C: {{(a)*b\1}}`, "b", ""},
		{0, `C: {{(a*)*b\1c}}`, "bc", ""},
		{1, `C: {{(a)\1}}`, "aA", "-ignore-case"},
		{0, `C: {{x}} {{(a)\1}}`, "x aa", ""},
		{0, `C: {{x|y}} {{(a)\1}}`, "x ax", ""},
		{0, `C: [[#N:1]] {{(a)\1}}`, "1 a1", ""},
		{1, `C: {{(a|b)\1}}`, "aa", ""},
		{0, `C: [[X:(.)(b*)\2]][[Y:.*]]` + "\nC: <[[X]]>", "abbac\n<abba>", ""},
		{1, "C: [[V]]", "a", "-DV="},
		{0, "C: a[[V]]", "a", "-DV="},
		{0, "C: [[V:]]", "a", ""},
		{2, `C: [[X:a]] {{\1}}`, "a a", ""},
		{2, `C: {{(a\1)}}`, "aa", ""},
		{0, "C: " + strings.Repeat("{{(a)}}", 8) + "[[X:b]][[X]]", "aaaaaaaabb", ""},
		{2, "C: " + strings.Repeat("{{(a)}}", 9) + "[[X:b]][[X]]", "aaaaaaaaabb", ""},
		{2, "C: a", "a", "-check-prefix=D"},
		{2, "C: a", "", ""},
		{2, "C:", "a", ""},
		{2, "C-NEXT: a", "a", ""},
		{2, "C: a\nC_NEXT: a", "a", ""},
		{2, "C-DAG-NOT: a", "a", ""},
		{2, "C-COUNT-0: a", "a", ""},
		{2, "C-LABEL: [[X:a]]", "a", ""},
		{2, "C: {{a**}}", "a", ""},
		{2, "C: {{a|}}", "a", ""},
		{2, "C: [[#N:]] [[#N]]", "1 1", ""},
		{2, "C: [[#f(1,2)]]", "1", ""},
	}
}

func (v verdict) arguments(t *testing.T) []string {
	path := filepath.Join(t.TempDir(), "checks")
	require.NoError(t, os.WriteFile(path, []byte(v.checks+"\n"), 0o666))
	return append(strings.Fields(v.flags), "-check-prefix=C", path)
}

func TestVerdicts(t *testing.T) {
	for _, v := range verdicts() {
		var out bytes.Buffer
		status := cli.Main(cli.Invocation{
			Args:  append([]string{"filecheck"}, v.arguments(t)...),
			Stdin: strings.NewReader(v.input), Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" },
		})
		assert.Equal(t, v.status, status, "%+v\n%s", v, &out)
	}
}

func TestVerdictsAreFileChecks(t *testing.T) {
	tool := harness.Tool(t, "FileCheck")
	for _, v := range verdicts() {
		cmd := exec.Command(tool, v.arguments(t)...)
		cmd.Stdin = strings.NewReader(v.input)
		out, _ := cmd.CombinedOutput()
		assert.Equal(t, v.status, cmd.ProcessState.ExitCode(), "%+v\n%s", v, out)
	}
}

func TestFlagsFromTheEnvironment(t *testing.T) {
	for flags, want := range map[string]int{
		"": 1, `-DV='a $b'`: 0, ` -v  "-DV=a \$b"`: 0, `-DV=a\ $b`: 0, "-DV=a -implicit-check-not=b": 1, "-nope": 2,
	} {
		var out bytes.Buffer
		status := cli.Main(cli.Invocation{
			Args:  append([]string{"filecheck"}, verdict{checks: "C: [[V]]", flags: "-DV=late"}.arguments(t)...),
			Stdin: strings.NewReader("a $b"), Stdout: &out, Stderr: &out,
			Getenv: func(name string) string { return map[string]string{"FILECHECK_OPTS": flags}[name] },
		})
		assert.Equal(t, want, status, "%s\n%s", flags, &out)
	}
}

func FuzzCheck(f *testing.F) {
	for _, v := range verdicts() {
		f.Add(v.checks, v.input, false)
	}
	f.Fuzz(func(t *testing.T, checks, input string, strict bool) {
		o := filecheck.Options{Prefixes: []string{"C"}, MatchFullLines: strict, StrictWhitespace: strict, IgnoreCase: !strict}
		script, fault := filecheck.Parse("checks", checks, o)
		if fault != nil {
			require.NotEmpty(t, fault.Error())
		} else if findings := script.Check("input", input); len(findings) > 0 {
			require.Equal(t, mir.Error, findings[0].Severity)
			require.Positive(t, findings[0].Position().Line)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	checks := strings.Repeat("; CHECK: [[R:%[0-9]+]]:gr32 = COPY $edi\n; CHECK-NEXT: RET [[R]]{{$}}\n", 1000)
	input := strings.Repeat("    %12:gr32 = COPY $edi\n    RET %12\n", 1000)
	for b.Loop() {
		script, fault := filecheck.Parse("checks", checks, filecheck.Options{})
		require.Nil(b, fault)
		require.Empty(b, script.Check("input", input))
	}
}
