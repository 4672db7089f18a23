package passes_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

var onX86 = mirparse.Options{Target: targets.Spec{Triple: "x86_64-linux-gnu"}}

const start = "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $edi\n    %0:gr32 = COPY $edi\n"

// A shape is the text before, the text that is repeated with %[1]d and %[2]d for
// its number and the one before, and the text after.
type shape struct{ name, before, each, after string }

func (s shape) text(n int) []byte {
	text := []byte(s.before)
	for i := range n {
		text = fmt.Appendf(text, s.each, i+1, i)
	}
	return append(text, s.after...)
}

// oneFunction is how many of the shapes are of one function, which passes can take.
const oneFunction = 3

var shapes = []shape{
	{"instructions", start, "    %%%[1]d:gr32 = ADD32rm %%%[2]d, $rsp, 1, $noreg, 8, $noreg, implicit-def dead $eflags :: (load (s32))\n    MOV32mr $rsp, 1, $noreg, 8, $noreg, %%0\n", "    RET 0\n"},
	{"blocks", start, "  bb.%[1]d:\n    %%%[1]d:gr32 = ADD32rr %%%[2]d, %%0, implicit-def $eflags\n    JCC_1 %%bb.%[1]d, 4, implicit $eflags\n", "  bb.999999:\n    RET 0\n"},
	{"calls", strings.Replace(start, "body:", "frameInfo: {adjustsStack: true}\nbody:", 1),
		"  bb.%[1]d:\n    %%x%[1]d:gr32 = NOT32r %%%[2]d\n    %%y%[1]d:gr32 = NOT32r %%x%[1]d\n    CALL64pcrel32 &g, csr_noregs, implicit $rsp, implicit $ssp\n" +
			"    %%%[1]d:gr32 = XOR32rr %%x%[1]d, %%y%[1]d, implicit-def dead $eflags\n    CMP32rr %%0, %%%[1]d, implicit-def $eflags\n    JCC_1 %%bb.%[1]d, 4, implicit $eflags\n",
		"  bb.999999:\n    RET 0\n"},
	{"functions", "", "---\nname: f%[1]d_%[2]d\nbody: |\n  bb.0:\n    RET64\n", ""},
}

// lists are passes to run in turn, each on what those before it leave.
var lists = []string{
	"dead-mi-elimination", "regalloc", "unfold-mem,fold-mem",
	"phi-node-elimination,twoaddressinstruction,regallocfast,prologepilog,postrapseudos,walk",
}

// walk only looks at each operand. Where it grows faster than the input, the function has
// outgrown a cache, and no pass that does as little can grow more slowly.
var walk = passes.Pass{Name: "walk", Run: func(f *mir.Function, _ *passes.Context) error {
	for in := range f.Instrs() {
		for i := range in.Operands {
			if in.Operands[i].Reg.IsVirtual() {
				return f.Errorf(in.Pos, "a virtual register is left")
			}
		}
	}
	return nil
}}

// A meter runs a stage, and notes what it costs.
type meter func(stage string, run func())

// roundTrip reads, verifies and prints text.
func roundTrip(t testing.TB, text []byte, measure meter) {
	var m *mir.Module
	var err error
	measure("parse", func() { m, err = mirparse.Parse("t.mir", text, onX86) })
	require.NoError(t, err)
	measure("verify", func() { _, err = passes.Pipeline{}.Run(m) })
	require.NoError(t, err)
	measure("print", func() { err = mirprint.Print(io.Discard, m, mirprint.AsWritten) })
	require.NoError(t, err)
}

func runEach(t testing.TB, text []byte, list string, measure meter) {
	m, err := mirparse.Parse("t.mir", text, onX86)
	require.NoError(t, err)
	for name := range strings.SplitSeq(list, ",") {
		pass, _ := passes.Lookup(name)
		if name == walk.Name {
			pass = walk
		}
		alone := passes.Pipeline{Passes: []passes.Pass{pass}, Settings: passes.Settings{NoVerify: true}}
		measure(name, func() { _, err = alone.Run(m) })
		require.NoError(t, err)
	}
}

// Ten times the input takes at most 12 times the allocations. It may take 20 times their bytes,
// for a table that doubles can be just full at one size and just begun at the other.
func TestAllocationGrowsInStepWithTheInput(t *testing.T) {
	const n, fewObjects, fewBytes = 500, 100, 64 << 10
	type cost struct{ objects, bytes uint64 }
	for i, shape := range shapes {
		costs := func(n int) map[string]cost {
			found := map[string]cost{}
			count := func(stage string, run func()) {
				var before, after runtime.MemStats
				runtime.GC()
				runtime.GC() // the second empties the pools
				runtime.ReadMemStats(&before)
				run()
				runtime.ReadMemStats(&after)
				found[stage] = cost{after.Mallocs - before.Mallocs, after.TotalAlloc - before.TotalAlloc}
			}
			roundTrip(t, shape.text(n), count)
			for k := 0; k < len(lists) && i < oneFunction; k++ {
				runEach(t, shape.text(n), lists[k], count)
			}
			return found
		}
		costs(1) // decodes the target's tables
		small := costs(n)
		for stage, large := range costs(10 * n) {
			assert.LessOrEqual(t, large.objects, 12*small[stage].objects+fewObjects, "allocations: %s of %s", stage, shape.name)
			assert.LessOrEqual(t, large.bytes, 20*small[stage].bytes+fewBytes, "bytes: %s of %s", stage, shape.name)
		}
	}
}

// BenchmarkScaling times reading, verifying and printing, on some input and on ten times as much.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{10_000, 100_000} {
			text := shape.text(n)
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					roundTrip(b, text, func(_ string, run func()) { run() })
				}
			})
		}
	}
}

// BenchmarkPasses does the same for each pass alone.
func BenchmarkPasses(b *testing.B) {
	for _, shape := range shapes[:oneFunction] {
		for _, list := range lists {
			for _, n := range []int{5_000, 50_000} {
				b.Run(fmt.Sprint(shape.name, "/", strings.Split(list, ",")[0], "/", n), func(b *testing.B) {
					timePasses(b, shape.text(n), list)
				})
			}
		}
	}
}

func timePasses(b *testing.B, text []byte, list string) {
	spent := map[string]time.Duration{}
	for b.Loop() {
		runEach(b, text, list, func(name string, run func()) {
			runtime.GC()
			start := time.Now()
			run()
			spent[name] += time.Since(start)
		})
	}
	for name, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms/"+name)
	}
}

// FuzzRoundTrip parses, verifies, prints and parses again.
func FuzzRoundTrip(f *testing.F) {
	for _, shape := range shapes {
		f.Add(shape.before + fmt.Sprintf(shape.each, 1, 0) + shape.after)
	}
	f.Add("name: g\nstack: [{id: 0, size: 8, type: spill-slot}]\nbody: |\n  bb.0:\n    %0:_(<2 x s32>) = G_IMPLICIT_DEF\n    %1:_(p0) = G_FRAME_INDEX %stack.0\n" +
		"    G_STORE %0, %1 :: (store (<2 x s32>) into %stack.0)\n  bb.1:\n    %2:_(p0) = G_PHI %1, %bb.0\n    INLINEASM &\"\", 1, 10, def $eax\n    PATCHABLE_RET 3736\n")
	f.Add("name: h\ntracksRegLiveness: true\nframeInfo: {adjustsStack: true}\nbody: |\n  bb.0:\n    BUNDLE implicit-def $eax {\n $eax = MOV32ri 1\n }\n" +
		"    CALL64pcrel32 &f, csr_64, implicit $rsp\n    CFI_INSTRUCTION offset $rbx, -16\n    DBG_VALUE $eax, $noreg\n    STACKMAP 0, 0\n")
	f.Fuzz(func(t *testing.T, text string) {
		print := func(text string) (string, error) {
			m, err := mirparse.Parse("t.mir", []byte(text), onX86)
			if err == nil {
				_, err = passes.Pipeline{}.Run(m)
			}
			var out strings.Builder
			if err == nil {
				err = mirprint.Print(&out, m, mirprint.AsWritten)
			}
			return out.String(), err
		}
		once, err := print(text)
		if err != nil {
			require.ErrorAs(t, err, new(mir.Diagnostics))
			return
		}
		twice, err := print(once)
		require.NoError(t, err, once)
		require.Equal(t, once, twice)
	})
}
