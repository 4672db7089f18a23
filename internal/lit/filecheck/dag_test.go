package filecheck_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/lit/filecheck"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

func passes(t require.TestingT, checks, input string) bool {
	script, fault := filecheck.Parse("checks", checks, filecheck.Options{})
	require.Nil(t, fault)
	return len(script.Check("input", input)) == 0
}

// A pattern that ends in a mark of its own equals no other, so it is searched for from the start.
func TestEqualDAGsGoWhereDistinctOnesDo(t *testing.T) {
	patterns := []string{"a", "b", "ab", "ba", "{{a+}}", "{{.?b}}", "{{a.*b}}", "{{a?}}", "{{^.}}", "[[X:.]]", "[[X]]", "[[X]][[X:.]]"}
	harness.Property(t, func(t *rapid.T) {
		for range 50 {
			input := "a" + rapid.StringOfN(rapid.SampledFrom([]rune("aab\n")), 8, 24, -1).Draw(t, "input")
			few := rapid.SliceOfN(rapid.SampledFrom(patterns), 3, 3).Draw(t, "patterns")
			equal, distinct := "CHECK: [[X:a]]\n", "CHECK: [[X:a]]\n"
			for i, p := range rapid.SliceOfN(rapid.SampledFrom(few), 3, 10).Draw(t, "directives") {
				equal += fmt.Sprintf("CHECK-DAG: %s{{%c?}}\n", p, 'A')
				distinct += fmt.Sprintf("CHECK-DAG: %s{{%c?}}\n", p, 'A'+i)
				require.Equal(t, passes(t, distinct, input), passes(t, equal, input), equal)
			}
		}
	})
}

// Each match allocates the number that it defines, so allocations count the searches.
func TestEqualDAGsTakeLinearWork(t *testing.T) {
	work := func(n int) float64 {
		checks := strings.Repeat("CHECK-DAG: COPY\n", n) + strings.Repeat("CHECK-DAG: %[[#N:]] = {{[A-Z]+}}\n", n)
		input := strings.Repeat("%1 = COPY\n", n) + strings.Repeat("%2 = ADD\n", n)
		return testing.AllocsPerRun(1, func() { assert.True(t, passes(t, checks, input)) })
	}
	assert.Less(t, work(1000), 11*work(100))
}

func BenchmarkEqualDAGs(b *testing.B) {
	for _, n := range []int{800, 8000} {
		checks, input := strings.Repeat("CHECK-DAG: = COPY $edi\n", n), strings.Repeat("    %12:gr32 = COPY $edi\n", n)
		b.Run(fmt.Sprint(n, "/mirrun"), func(b *testing.B) {
			for b.Loop() {
				require.True(b, passes(b, checks, input))
			}
		})
		b.Run(fmt.Sprint(n, "/FileCheck"), func(b *testing.B) {
			tool, path := harness.Tool(b, "FileCheck"), filepath.Join(b.TempDir(), "checks")
			require.NoError(b, os.WriteFile(path, []byte(checks), 0o666))
			for b.Loop() {
				cmd := exec.Command(tool, path)
				cmd.Stdin = strings.NewReader(input)
				require.NoError(b, cmd.Run())
			}
		})
	}
}
