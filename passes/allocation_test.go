package passes_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// An allocator is a pipeline from SSA form to physical registers.
type allocator struct {
	name     string
	optLevel int
	passes   []string
}

func allocators() []allocator {
	return []allocator{
		{"fast", 0, []string{"phi-node-elimination", "twoaddressinstruction", "regallocfast"}},
		{"optimizing", 2, []string{"regalloc"}},
	}
}

func (a allocator) allocate(t require.TestingT, spec targets.Spec, text string) (before, after *mir.Function) {
	parse := func(name string) *mir.Function {
		m, err := mirparse.Parse(name, []byte(text), mirparse.Options{Target: spec})
		require.NoError(t, err, text)
		return m.Functions[0]
	}
	before, after = parse("before.mir"), parse("after.mir")
	pipeline := passes.Pipeline{Settings: passes.Settings{OptLevel: a.optLevel, NoWarnings: true}}
	for _, name := range a.passes {
		pass, ok := passes.Lookup(name)
		require.True(t, ok, name)
		pipeline.Passes = append(pipeline.Passes, pass)
	}
	_, err := pipeline.Run(after.Module)
	require.NoError(t, err, text)
	return before, after
}

func TestAllocationKeepsEveryValue(t *testing.T) {
	for _, c := range []struct {
		name      string
		spec      targets.Spec
		functions *rapid.Generator[string]
	}{
		{"plain", targets.Spec{Triple: mirgen.Triple}, mirgen.Function()},
		{"x86", targets.Spec{Triple: mirgen.Triple}, mirgen.Awkward("x86_64")},
		{"aarch64", targets.Spec{Triple: "aarch64-linux-gnu", Features: "+lse"}, mirgen.Awkward("aarch64")},
		{"riscv", targets.Spec{Triple: "riscv64-linux-gnu", Features: "+d"}, mirgen.Awkward("riscv64")},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness.Property(t, func(t *rapid.T) {
				text := c.functions.Draw(t, "function")
				for _, a := range allocators() {
					before, after := a.allocate(t, c.spec, text)
					if err := cmp.Or(alloccheck.Check(before, after).Err(), checkLiveInsAreRead(after)); err != nil {
						t.Fatalf("%s: %v\n%s\n%s", a.name, err, text, mirprint.Function(after, mirprint.Simplified))
					}
				}
			})
		})
	}
}

// checkLiveInsAreRead holds for the blocks after the entry, whose lists the allocator writes.
func checkLiveInsAreRead(f *mir.Function) error {
	for b := f.Entry().Next(); b != nil; b = b.Next() {
		read := liveness.LiveIns(b)
		for _, listed := range b.LiveIns {
			if !slices.ContainsFunc(read, func(r mir.LiveIn) bool { return f.Target.Overlap(r.Reg, listed.Reg) }) {
				return fmt.Errorf("bb.%d lists %s as live-in, and nothing reads it", b.ID(), f.RegName(listed.Reg))
			}
		}
	}
	return nil
}

func TestCheckerRefusesDroppedSpill(t *testing.T) {
	const acrossCall = `---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $xmm0
    %0:vr128 = COPY $xmm0
    CALL64pcrel32 &callee, csr_64, implicit $rsp, implicit $ssp
    $xmm0 = COPY %0
    RET 0, $xmm0
`
	for _, a := range allocators() {
		t.Run(a.name, func(t *testing.T) {
			before, after := a.allocate(t, targets.Spec{Triple: mirgen.Triple}, acrossCall)
			require.Empty(t, alloccheck.Check(before, after))
			for in := range after.Instrs() {
				if access, ok := machines.Hooks(after.Target).Moves.SlotAccess(in); ok && access.IsStore {
					in.Erase()
				}
			}
			require.ErrorContains(t, alloccheck.Check(before, after).Err(), "a spill slot that was not written")
		})
	}
}
