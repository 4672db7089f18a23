package passes_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

var settable = passes.Pass{Name: "p", Options: func(flags *flag.FlagSet) runFunc {
	limit, merge := flags.Int("limit", 8, ""), flags.Bool("merge", true, "")
	return func(_ *mir.Function, c *passes.Context) error {
		c.Remarkf(mir.NoPos, "%d %t", *limit, *merge)
		return nil
	}
}}

func TestEachUseOfAPassHasItsOwnOptions(t *testing.T) {
	p := passes.Pipeline{Passes: []passes.Pass{settable}}
	for _, options := range []string{"limit=2;no-merge", "merge=0;merge", ""} {
		pass, err := settable.With(options)
		require.NoError(t, err)
		p.Passes = append(p.Passes, pass)
	}
	findings, err := p.Run(module(t, 1))
	require.NoError(t, err)
	var seen []string
	for _, d := range findings {
		seen = append(seen, d.Message)
	}
	assert.Equal(t, []string{"8 true", "2 false", "8 true", "8 true"}, seen)
}

func ExamplePass_With() {
	unroll := passes.Pass{
		Name: "unroll",
		Options: func(flags *flag.FlagSet) func(*mir.Function, *passes.Context) error {
			count := flags.Int("count", 2, "make `N` copies")
			return func(f *mir.Function, _ *passes.Context) error {
				return f.Unsupportedf(mir.NoPos, "cannot make %d copies", *count)
			}
		},
	}
	for _, options := range []string{"count=4", "count=many", "count", "fast"} {
		_, err := unroll.With(options)
		fmt.Println(err)
	}
	// Output:
	// <nil>
	// invalid value 'many' for option 'count' of pass 'unroll': parse error
	// option 'count' of pass 'unroll' needs a value
	// unknown option 'fast' of pass 'unroll'
}
