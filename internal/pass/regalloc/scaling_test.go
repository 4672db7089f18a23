package regalloc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

const (
	head = "---\nname: f\ntracksRegLiveness: true\nframeInfo: {adjustsStack: true}\nbody: |\n  bb.0:\n    liveins: $edi, $rsi\n    %0:gr32 = COPY $edi\n    %p:gr64 = COPY $rsi\n"
	few  = 20 // values that live throughout
)

func repeat(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i))
	}
	return text.String()
}

func load(i int) string {
	return fmt.Sprintf("    %%v%d:gr32 = MOV32rm %%p, 1, $noreg, %d, $noreg :: (volatile load (s32))\n", i, 4*i)
}

func store(i int) string {
	return fmt.Sprintf("    MOV32mr %%p, 1, $noreg, %d, $noreg, %%v%d :: (volatile store (s32))\n", 4*i, i)
}

// hardShapes give the body of a function, at a size.
var hardShapes = []struct {
	name string
	size int
	body func(n int) string
}{
	{"loops", 2000, func(n int) string {
		return repeat(few, load) + repeat(n, func(i int) string {
			return fmt.Sprintf("  bb.%[1]d:\n    %%i%[1]d:gr32 = PHI %%0, %%bb.%[2]d, %%j%[1]d, %%bb.%[1]d\n"+
				"    %%j%[1]d:gr32 = ADD32rr %%i%[1]d, %%v%[3]d, implicit-def $eflags\n    JCC_1 %%bb.%[1]d, 4, implicit $eflags\n", i+1, i, i%few)
		}) + "  bb.999999:\n" + repeat(few, store)
	}},
	{"nested", 2000, func(n int) string {
		return repeat(few, load) + repeat(n, func(i int) string { return fmt.Sprintf("  bb.%d:\n", i+1) + store(i%few) }) + repeat(n, func(i int) string {
			return fmt.Sprintf("  bb.%d:\n    TEST32rr %%v%d, %%0, implicit-def $eflags\n    JCC_1 %%bb.%d, 5, implicit $eflags\n", n+1+i, i%few, n-i)
		}) + "  bb.999999:\n"
	}},
	{"live", 8000, func(n int) string {
		return repeat(n, load) + repeat(n, func(i int) string { return store(n - 1 - i) })
	}},
	{"sum", 8000, func(n int) string {
		return repeat(n, load) + "    %s0:gr32 = COPY %0\n" + repeat(n, func(i int) string {
			return fmt.Sprintf("    %%s%d:gr32 = ADD32rr %%s%d, %%v%[2]d, implicit-def dead $eflags\n", i+1, i)
		})
	}},
	{"calls", 8000, func(n int) string {
		return repeat(few, load) + repeat(n, func(i int) string {
			return "    CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp\n" + store(i%few)
		})
	}},
}

func function(t testing.TB, body string) *mir.Function {
	m, err := mirparse.Parse("t.mir", []byte(head+body+"    RET 0\n"), mirparse.Options{Target: targets.Spec{Triple: "x86_64-linux-gnu"}})
	require.NoError(t, err)
	return m.Functions[0]
}

func TestWorkGrowsInStepWithTheFunction(t *testing.T) {
	for _, shape := range hardShapes {
		work := func(n int) int {
			a := newAllocator(function(t, shape.body(n)))
			require.NoError(t, a.allocate())
			return a.occupancy.changes + a.regions.spent + a.hinted
		}
		assert.LessOrEqual(t, work(shape.size), 6*work(shape.size/4), shape.name)
	}
}

func BenchmarkHardShapes(b *testing.B) {
	for _, shape := range hardShapes {
		for _, n := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				f := function(b, shape.body(n))
				for b.Loop() {
					require.NoError(b, Allocate(f.Clone()))
				}
			})
		}
	}
}
