package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func TestIncompleteBlamesNothingThatIsMissing(t *testing.T) {
	_, err := mirparse.Parse("t.mir", []byte(`name: f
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
	var found mir.Diagnostics
	require.ErrorAs(t, err, &found)
	var lines []int
	for _, d := range found {
		lines = append(lines, d.Position().Line)
	}
	assert.Equal(t, []int{5, 6, 9, 10, 11}, lines, "only line 9 is read and malformed: %v", found)
}
