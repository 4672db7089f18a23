package report

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
)

// at returns an error that points where marked has its "‸".
func at(marked string) *mir.Diagnostic {
	before, after, _ := strings.Cut(marked, "‸")
	return &mir.Diagnostic{Source: &mir.Source{Name: "f.mir", Text: before + after}, Pos: mir.Pos(len(before) + 1), Message: "bad"}
}

func show(d *mir.Diagnostic, color bool) string {
	var out strings.Builder
	Printer{Out: &out, Program: "mirrun", Color: color}.Print(d)
	return out.String()
}

func TestCaret(t *testing.T) {
	long := strings.Repeat("é", 1000)
	for name, c := range map[string]struct{ source, position, line, caret string }{
		"plain":      {"a\n  RET ‸x\nb\n", "2:7", "  RET x", "      ^"},
		"first byte": {"‸a\n", "1:1", "a", "^"},
		"line end":   {"ab‸\nc", "1:3", "ab", "  ^"},
		"file end":   {"ab\n‸", "2:1", "", "^"},
		"tabs":       {"\ta\t‸x", "1:4", "\ta\tx", "\t \t^"},
		"accents":    {"é e\u0301 ‸x", "1:6", "é e\u0301 x", "    ^"},
		"wide":       {"関数 ‸x", "1:4", "関数 x", "     ^"},
		"controls":   {"\x1b[2J\r\xff\u202e‸x\a", "1:8", "�[2J���x�", "       ^"},
		"long head":  {long + "‸x", "1:1001", "..." + long[:2*159] + "x", strings.Repeat(" ", 162) + "^"},
		"long tail":  {"x‸" + long, "1:2", "x" + long[:2*159] + "...", " ^"},
		"long both":  {long + "‸" + long, "1:1001", "..." + long[:2*160] + "...", strings.Repeat(" ", 83) + "^"},
	} {
		assert.Equal(t, "f.mir:"+c.position+": error: bad\n"+c.line+"\n"+c.caret+"\n", show(at(c.source), false), name)
	}
}

func TestWithoutPosition(t *testing.T) {
	d := &mir.Diagnostic{Severity: mir.Warning, Message: "odd\x1b", Fix: "mend it"}
	assert.Equal(t, "mirrun: warning: odd�\nfix: mend it\n", show(d, false))
	d.Source = &mir.Source{Name: "f.mir"}
	assert.Equal(t, "f.mir: warning: odd�\nfix: mend it\n", show(d, false))
}

func TestColor(t *testing.T) {
	assert.Equal(t, "\x1b[1mf.mir:1:2:\x1b[0m \x1b[1;31merror:\x1b[0m \x1b[1mbad\x1b[0m\nab\n \x1b[1;32m^\x1b[0m\n", show(at("a‸b"), true))
}

func TestColorNeedsATerminal(t *testing.T) {
	unset := func(string) string { return "" }
	assert.False(t, UseColor(new(strings.Builder), unset))

	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("needs a Linux pseudo-terminal")
	}
	defer terminal.Close()
	assert.True(t, UseColor(terminal, unset))
	for _, env := range []map[string]string{{"NO_COLOR": "1"}, {"TERM": "dumb"}} {
		assert.False(t, UseColor(terminal, func(name string) string { return env[name] }), env)
	}
}

func TestAnyBytesGiveThreeCleanLines(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))
		pos := mir.Pos(rapid.IntRange(1, len(text)+2).Draw(t, "pos"))
		out := show(&mir.Diagnostic{Source: &mir.Source{Text: text}, Pos: pos, Message: text}, false)
		require.Equal(t, 3, strings.Count(out, "\n"))
		require.True(t, utf8.ValidString(out))
		require.NotContains(t, out, "\x1b")
	})
}
