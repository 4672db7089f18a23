package diff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func TestUnified(t *testing.T) {
	lines := func(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") + "\n" }
	assert.Empty(t, Unified("a", "b", "x\n", "x\n"))
	for _, c := range []struct{ name, old, new, hunks string }{
		{"from nothing", "", "x\n", "@@ -0,0 +1 @@\n+x\n"},
		{"to nothing", "x\ny\n", "", "@@ -1,2 +0,0 @@\n-x\n-y\n"},
		{"last newline", "x\ny", "x\ny\n", "@@ -1,2 +1,2 @@\n x\n-y\n\\ No newline at end of file\n+y\n"},
		{"near changes", lines("a123456b"), lines("A123456B"), "@@ -1,8 +1,8 @@\n-a\n+A\n 1\n 2\n 3\n 4\n 5\n 6\n-b\n+B\n"},
		{"far changes", lines("a1234567b"), lines("1234567B"), "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n+B\n"},
	} {
		assert.Equal(t, "--- a\n+++ b\n"+c.hunks, Unified("a", "b", c.old, c.new), c.name)
	}
}

func TestColorize(t *testing.T) {
	assert.Equal(t,
		"\x1b[1m--- a\x1b[0m\n\x1b[1m+++ b\x1b[0m\n\x1b[36m@@ -1,2 +1,2 @@\x1b[0m\n x\n\x1b[31m----\x1b[0m\n\x1b[32m+y\x1b[0m\n",
		Colorize(Unified("a", "b", "x\n---\n", "x\ny\n")))
}

// apply is a patch that allows no offset and no fuzz.
func apply(t require.TestingT, old, unified string) string {
	if unified == "" {
		return old
	}
	source := slices.Collect(strings.Lines(old))
	var result []string
	next := 0
	lines := slices.Collect(strings.Lines(unified))[2:]
	for i, line := range lines {
		text := line[1:]
		if i+1 < len(lines) && lines[i+1][0] == '\\' {
			text = strings.TrimSuffix(text, "\n")
		}
		if line[0] == '@' {
			number, count, _ := strings.Cut(strings.Fields(line)[1][1:], ",")
			start, err := strconv.Atoi(number)
			require.NoError(t, err)
			if count != "0" {
				start--
			}
			result, next = append(result, source[next:start]...), start
		}
		if line[0] == ' ' || line[0] == '-' {
			require.Equal(t, source[next], text)
			next++
		}
		if line[0] == ' ' || line[0] == '+' {
			result = append(result, text)
		}
	}
	return strings.Join(append(result, source[next:]...), "")
}

func drawText(t *rapid.T, name string) string {
	line := rapid.SampledFrom([]string{"a", "b", "c", "", "-- x", "@@", "\\", "\xff"})
	return strings.Join(rapid.SliceOfN(line, 0, 40).Draw(t, name), "\n")
}

func TestDiffApplies(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		old, new := drawText(t, "old"), drawText(t, "new")
		require.Equal(t, new, apply(t, old, Unified("a", "b", old, new)))
	})
}

func TestPatchAcceptsDiff(t *testing.T) {
	if _, err := exec.LookPath("patch"); err != nil {
		t.Skip("patch is not installed")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "a b.mir")
	harness.Property(t, func(t *rapid.T) {
		old, new := drawText(t, "old"), drawText(t, "new")
		require.NoError(t, os.WriteFile(path, []byte(old), 0o600))
		patch := exec.Command("patch", "--fuzz=0", "--batch", "-p0")
		patch.Dir, patch.Stdin = dir, strings.NewReader(Unified("a b.mir", "a b.mir", old, new))
		output, err := patch.CombinedOutput()
		require.NoError(t, err, "%s", output)
		patched, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, new, string(patched))
	})
}

// edited returns a text of n lines drawn from some distinct ones, a copy in
// which about one line in ten is replaced, dropped or added, and the number of
// lines that those edits remove and add.
func edited(n, distinct int) (old, new string, edits int) {
	random := rand.New(rand.NewPCG(1, 2))
	var a, b strings.Builder
	for range n {
		line := fmt.Sprintln(random.IntN(distinct))
		a.WriteString(line)
		switch random.IntN(30) {
		case 0:
			fmt.Fprintln(&b, random.IntN(distinct))
			edits += 2
		case 1:
			edits++
		case 2:
			fmt.Fprint(&b, line, random.IntN(distinct), "\n")
			edits++
		default:
			b.WriteString(line)
		}
	}
	return a.String(), b.String(), edits
}

func TestLongTextsGetShortDiffs(t *testing.T) {
	for _, distinct := range []int{3, 100, 5000, 1 << 30} {
		old, new, edits := edited(20_000, distinct)
		unified := Unified("a", "b", old, new)
		require.Equal(t, new, apply(t, old, unified))
		changed := strings.Count(unified, "\n-") + strings.Count(unified, "\n+")
		assert.Less(t, changed, edits*11/10, "%d distinct lines", distinct)
	}
}

func TestMoreDistinctLinesThanRunes(t *testing.T) {
	const n = 600_000
	var old, new []byte
	for i := range int64(n) {
		old = append(strconv.AppendInt(old, i, 36), '\n')
		new = append(strconv.AppendInt(new, n+i, 36), '\n')
	}
	unified := Unified("a", "b", string(old), string(new))
	assert.True(t, string(new) == apply(t, string(old), unified))
}

func BenchmarkUnified(b *testing.B) {
	for _, distinct := range []int{10, 1000, 1 << 30} {
		old, new, _ := edited(200_000, distinct)
		b.Run(fmt.Sprint(distinct, " distinct lines"), func(b *testing.B) {
			for b.Loop() {
				Unified("a", "b", old, new)
			}
		})
	}
}
