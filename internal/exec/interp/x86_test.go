package interp

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkX86 sorts 200 numbers, in loops that load, store, compare, branch and call.
func BenchmarkX86(b *testing.B) {
	text, err := os.ReadFile("../../../testdata/mir/exec/x86-sort.mir")
	require.NoError(b, err)
	p, steps := load(b, "x86_64", string(text)), int64(0)
	for b.Loop() {
		result, err := p.Run(Call{Function: "sorted", Arguments: []Argument{{Int: 200}}})
		require.NoError(b, err)
		steps += result.Steps
	}
	b.ReportMetric(float64(steps)/b.Elapsed().Seconds()/1e6, "Minstr/s")
}
