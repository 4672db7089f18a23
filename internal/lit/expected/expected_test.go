package expected

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
)

func TestFind(t *testing.T) {
	require.Equal(t, []Finding{{2, mir.Error, "a; b #c"}, {2, mir.Remark, "d"}},
		Find("ASM \"; expected-error: no\"\nRET ; it's ; expected-error: a; b #c ; expected-remark: d\n"))
}

func TestCompareIsOneToOne(t *testing.T) {
	a, ab, ac := Finding{1, mir.Error, "a"}, Finding{1, mir.Error, "ab"}, Finding{1, mir.Error, "ac"}
	warning := Finding{1, mir.Warning, "ab"}
	missing, unexpected := Compare([]Finding{a, ab, ab}, []Finding{ab, ac, warning})
	require.Equal(t, []Finding{ab}, missing)
	require.Equal(t, []Finding{warning}, unexpected)
}

func TestUpdate(t *testing.T) {
	for _, c := range []struct{ before, after string }{
		{"---\nname: f\n", "---\nname: f # expected-error: a; #b\n"},
		{"---\nbody: |\n  bb.0:", "---\nbody: | # expected-error: a; #b\n  bb.0:"},
		{"--- |\n  f() #0\n", "--- |\n  f() #0 ; expected-error: a; #b\n"},
		{"body: |\n\n  bb.0:\n", "body: |\n  ; expected-error: a; #b\n  bb.0:\n"},
		{"body: |\n  RET ; why ; expected-error: old\n", "body: |\n  RET ; why ; expected-error: a; #b\n"},
		{"a: 1 # expected-error: a\nb: 2  # expected-error: a\n", "a: 1\nb: 2  # expected-error: a\n"},
	} {
		require.Equal(t, c.after, Update(c.before, []Finding{{2, mir.Error, "a; #b"}}))
	}
}

func TestUpdateSatisfiesCompare(t *testing.T) {
	lines := rapid.SampledFrom([]string{"", "--- |", "body: |", "a: 'b", "# it's", "  RET ; c", `  A "x;y"`, `  A "x`})
	words := rapid.SampledFrom([]string{"a", "b", " ", ";", "#", `"`, "'", "\n", "expected-error:"})
	harness.Property(t, func(t *rapid.T) {
		original := rapid.SliceOfN(lines, 1, 5).Draw(t, "lines")
		test := strings.Join(original, "\n") + "\n"
		finding := rapid.Custom(func(t *rapid.T) Finding {
			return Finding{
				rapid.IntRange(1, len(original)).Draw(t, "line"), mir.Severity(rapid.IntRange(0, 2).Draw(t, "severity")),
				strings.Join(rapid.SliceOf(words).Draw(t, "message"), ""),
			}
		})
		updated := test
		for range 3 {
			got := rapid.SliceOf(finding).Draw(t, "got")
			updated = Update(updated, got)
			missing, unexpected := Compare(Find(updated), got)
			require.Empty(t, missing)
			require.Empty(t, unexpected)
			require.Equal(t, updated, Update(updated, got))
		}
		require.Equal(t, test, Update(updated, nil))
	})
}
