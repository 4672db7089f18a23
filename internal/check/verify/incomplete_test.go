package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func TestIncompleteBlamesNothingThatIsMissing(t *testing.T) {
	m, err := mirparse.Parse("t.mir", []byte(`name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:gr32, $ecx = NOPE
    %1:gr33 = MOV32rr %0
    $eax = MOV32rr %1
    $eax = MOV32rr $ecx
    $rax = MOV64rr %0
    $eax = XOR32rr $eax $eax
    JMP_1 %bb.7
`), mirparse.Options{Target: targets.Spec{Arch: "x86_64"}})
	require.Error(t, err)
	require.Len(t, m.Incomplete, 1)
	found := verify.Incomplete(m.Incomplete[0])
	require.Len(t, found, 1, "%v", found)
	assert.Equal(t, 9, found[0].Position().Line)
}
