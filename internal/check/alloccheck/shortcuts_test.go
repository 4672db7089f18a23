package alloccheck_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/mir"
)

// A pair is the text of a function before and after allocation.
type pair struct{ before, after strings.Builder }

// add formats a line of each. Both name their arguments by index, and may leave some out.
func (p *pair) add(before, after string, args ...any) {
	for text, format := range map[*strings.Builder]string{&p.before: before, &p.after: after} {
		if strings.Contains(format, "%[") {
			fmt.Fprintf(text, format+"; ", args...)
		} else if format != "" {
			text.WriteString(format + "; ")
		}
	}
}

func (p *pair) both(line string, args ...any) { p.add(line, line, args...) }

// tangle has any edges, and a value in $eax that a few blocks set, lose or read.
func tangle(t testing.TB, random *rand.Rand) (before, after *mir.Function) {
	n := 2 + random.IntN(16)
	succs, preds := make([][]string, n+1), make([][]int, n+1)
	for b := range n {
		for to := range n + 1 {
			if to == b+1 && random.IntN(12) > 0 || random.IntN(2*n) == 0 {
				succs[b], preds[to] = append(succs[b], fmt.Sprintf("%%bb.%d", to)), append(preds[to], b)
			}
		}
	}
	var p pair
	for b := range n + 1 {
		if b > 0 {
			p.both("bb.%[1]d:", b)
		}
		p.both("successors: %[1]s", strings.Join(succs[b], ", "))
		switch choice := random.IntN(16); {
		case b == 0 || choice == 0:
			p.add("%0:gr32 = MOVZX32rr16 $di", "$eax = MOVZX32rr16 $di")
		case choice == 1:
			p.add("", "$eax = COPY $esi")
		case choice == 2 && len(preds[b]) > 0:
			phi, other := "%0 = PHI", random.IntN(len(preds[b]))
			for i, pred := range preds[b] {
				value := "%0"
				if i == other {
					value = "$esi"
				}
				phi += fmt.Sprintf(" %s, %%bb.%d,", value, pred)
			}
			p.add(strings.TrimSuffix(phi, ","), "")
		case choice < 8:
			p.add("NOOP implicit %0", "NOOP implicit $eax")
		}
	}
	return function(t, p.before.String()), function(t, p.after.String())
}

func TestShortcutsKeepVerdicts(t *testing.T) {
	random, wrong, shortened := rand.New(rand.NewPCG(1, 2)), 0, 0
	for trial := range 3000 {
		before, after := tangle(t, random)
		want, long := alloccheck.ProveReadings(before, after, false)
		have, short := alloccheck.ProveReadings(before, after, true)
		require.Equal(t, want, have, "trial %d", trial)
		wrong, shortened = wrong+min(len(want), 1), shortened+min(max(long-short, 0), 1)
	}
	require.InDelta(t, 1500, wrong, 1000)
	require.Greater(t, shortened, 500)
}

// nest has loops inside one another, each with a counter in a slot of its own. Each is
// left from its header if testsFirst, or else from its latch.
func nest(t testing.TB, depth int, testsFirst bool) (before, after *mir.Function) {
	const slot = "%%stack.%[1]d, 1, $noreg, 0, $noreg"
	var p pair
	var slots []string
	p.add("%0:gr32 = COPY $edi", "")
	for i := range depth {
		header, latch := 2*i+1, 3*depth-i
		slots = append(slots, fmt.Sprintf("{ id: %d, type: spill-slot, size: 4, alignment: 4 }", i))
		p.add("", "MOV32mr "+slot+", $edi", i)
		p.both("bb.%[1]d:", header)
		p.add("%%i%[1]d:gr32 = PHI %%0, %%bb.%[2]d, %%j%[1]d, %%bb.%[3]d", "", i, header-1, latch)
		p.add("CMP32ri %%i%[1]d, 0, FLAGS", "CMP32mi "+slot+", 0, FLAGS", i)
		if testsFirst {
			p.both("JCC_1 %%bb.%[1]d, 4, implicit $eflags", latch+1)
		}
		p.both("bb.%[1]d:", header+1)
	}
	for i := depth - 1; i >= 0; i-- {
		p.both("bb.%[1]d:", 3*depth-i)
		p.add("%%j%[1]d:gr32 = DEC32r %%i%[1]d, FLAGS", "DEC32m "+slot+", FLAGS", i)
		if testsFirst {
			p.both("JMP_1 %%bb.%[1]d", 2*i+1)
		} else {
			p.both("JCC_1 %%bb.%[1]d, 5, implicit $eflags", 2*i+1)
		}
	}
	p.both("bb.%[1]d:; RET 0", 3*depth+1)
	return function(t, p.before.String()), withSlots(t, strings.Join(slots, ", "), p.after.String())
}

func TestWorkGrowsWithNesting(t *testing.T) {
	for _, testsFirst := range []bool{false, true} {
		work := func(depth int) int {
			before, after := nest(t, depth, testsFirst)
			faults, visits := alloccheck.ProveReadings(before, after, true)
			require.NoError(t, faults.Err())
			return visits
		}
		require.Less(t, work(500), 11*work(50))
	}
}

func BenchmarkNestedLoops(b *testing.B) {
	for _, depth := range []int{200, 2000, 20000} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			before, after := nest(b, depth, false)
			for b.Loop() {
				require.Empty(b, alloccheck.Check(before, after))
			}
		})
	}
}
