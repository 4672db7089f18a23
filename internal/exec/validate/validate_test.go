package validate_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
)

// sides reads a file in which a line that starts with - is Before's alone, and one with + After's.
func sides(t testing.TB, path string) (before, after *mir.Module, text string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	side := func(own, other string) *mir.Module {
		kept := regexp.MustCompile(`(?m)^[`+other+`] .*\n`).ReplaceAllString(string(data), "")
		m, err := mirparse.Parse(path, []byte(regexp.MustCompile(`(?m)^[`+own+`] `).ReplaceAllString(kept, "  ")), mirparse.Options{})
		require.NoError(t, err)
		return m
	}
	return side("-", "+"), side("+", "-"), string(data)
}

var wanted = regexp.MustCompile(`(?m)^name: (\S+) +# (.*)$`)

// Each function has, after its name, a pattern for its verdict. None may depend on the solver.
func TestVerdicts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.diff")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		before, after, text := sides(t, path)
		cases := wanted.FindAllStringSubmatch(text, -1)
		require.Len(t, cases, len(before.Functions), path)
		for _, c := range cases {
			t.Run(c[1], func(t *testing.T) {
				check := func(t *testing.T, o validate.Options) {
					v := validate.Functions(t.Context(), before, after, c[1:2], o)[0]
					assert.Regexp(t, "^("+strings.Replace(c[2], "right", "proved|tested", 1)+")", v.Kind.String()+v.Summary+"; "+strings.Join(v.Details, "; "))
				}
				check(t, validate.Options{})
				t.Run("solver", func(t *testing.T) { check(t, validate.Options{Solver: harness.Solver(t)}) })
			})
		}
	}
}

// BenchmarkTested is a function of a typical test's size, which only tests can decide.
func BenchmarkTested(b *testing.B) {
	before, after, _ := sides(b, "testdata/x86.diff")
	for b.Loop() {
		v := validate.Functions(b.Context(), before, after, []string{"typical"}, validate.Options{})[0]
		require.Equal(b, validate.Tested, v.Kind)
	}
}
