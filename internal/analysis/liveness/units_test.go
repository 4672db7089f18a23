package liveness_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func TestUnitsFollowABlockBackward(t *testing.T) {
	m, err := mirparse.Parse("t.mir", []byte(`name: f
frameInfo: {isCalleeSavedInfoValid: true}
body: |
  bb.0:
    CALL64pcrel32 &g, csr_64, implicit $rdi
    $al = MOV8rr $cl
  bb.1:
    liveins: $ax, $rbx
    RET64
`), mirparse.Options{Target: targets.Spec{Triple: "x86_64-linux-gnu"}})
	require.NoError(t, err)
	f, x86 := m.Functions[0], backend.Builder{Target: m.Target}
	live := liveness.NewUnits(f.Target)
	names := func() string {
		var names []string
		for _, r := range x86.Regs("al ah bl cl dil r12") {
			if live.IsLive(r) {
				names = append(names, x86.RegName(r))
			}
		}
		return strings.Join(names, " ")
	}
	live.AddLiveOuts(f.Entry(), liveness.CallerValuesOf(f, x86.Regs("r12")))
	assert.Equal(t, "al ah bl r12", names())
	live.StepBack(f.Entry().Last())
	assert.Equal(t, "ah bl cl r12", names())
	live.StepBack(f.Entry().First())
	assert.Equal(t, "bl dil r12", names())
}
