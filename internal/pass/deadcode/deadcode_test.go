package deadcode_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/pass/deadcode"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// backwardChain has n loops, each of which reads a value of the next one through a
// PHI and the flags. Repeated sweeps would remove one link at a time.
func backwardChain(t testing.TB, n int) *mir.Function {
	text := []byte("name: f\nbody: |\n  bb.0:\n    %start:gr8 = MOV8ri 0\n")
	for i := 1; i <= n; i++ {
		text = fmt.Appendf(text, `  bb.%[1]d:
    %%in%[1]d:gr8 = PHI %%start, %%bb.%[2]d, %%out%[3]d, %%bb.%[3]d
    CMP8ri %%in%[1]d, 0, implicit-def $eflags
    %%out%[1]d:gr8 = SETCCr 4, implicit $eflags
    JMP_1 %%bb.%[3]d
`, i, i-1, i+1)
	}
	text = fmt.Appendf(text, "  bb.%[1]d:\n    %%out%[1]d:gr8 = MOV8ri 1\n    RET 0\n", n+1)
	m, err := mirparse.Parse("t.mir", text, mirparse.Options{Target: targets.Spec{Triple: "x86_64-linux-gnu"}})
	require.NoError(t, err)
	f := m.Functions[0]
	for b := range f.Blocks() {
		if b.Number > 1 {
			b.AddSucc(mir.Edge{To: b.Prev()})
		}
	}
	return f
}

func TestChainAgainstTheSweepGoesWhole(t *testing.T) {
	const n = 50
	f := backwardChain(t, n)
	require.NoError(t, deadcode.Eliminate(f))
	require.Len(t, slices.Collect(f.Instrs()), n+1, "only the terminators are left")
}

func BenchmarkChain(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				f := backwardChain(b, n)
				b.StartTimer()
				require.NoError(b, deadcode.Eliminate(f))
			}
		})
	}
}
