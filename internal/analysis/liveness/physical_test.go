package liveness_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func TestLiveIns(t *testing.T) {
	for _, c := range []struct {
		instr, liveOut string
		want           []string
	}{
		{"$eax = MOV32rr $edi", "$eax, $rbx", []string{"$edi", "$rbx"}},
		{"$eax = MOV32rr undef $edi", "$eax", nil},
		{"$al = MOV8ri 1", "$ax", []string{"$ah"}},
		{"$eax = INC32r $eax, implicit-def $eflags", "$eax, $eflags", []string{"$eax"}},
		{"CALL64r $rdi, csr_64, implicit $rsp, implicit $ssp", "$rcx, $rbx", []string{"$rbx", "$rdi"}},
		{"DBG_PHI $rdi, 1", "$rbx", []string{"$rbx"}},
	} {
		text := "name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    " + c.instr + "\n  bb.1:\n    liveins: " + c.liveOut + "\n"
		m, err := mirparse.Parse("f.mir", []byte("---\n"+text), mirparse.Options{Target: targets.Spec{Triple: "x86_64"}})
		require.NoError(t, err)
		f := m.Functions[0]
		var got []string
		for _, in := range liveness.LiveIns(f.Entry()) {
			got = append(got, f.RegName(in.Reg))
		}
		assert.ElementsMatch(t, c.want, got, c.instr)
	}
}
