package alloccheck_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// A setting is what a function needs besides its body.
type setting struct{ triple, ir, header string }

func (s setting) check(t *testing.T, before, after string) error {
	parse := func(body string) *mir.Function {
		body = strings.NewReplacer("; ", "\n  ", "SLOT0", "%stack.0, 1, $noreg, 0, $noreg", "SLOT1", "%stack.1, 1, $noreg, 0, $noreg").Replace(body)
		text := s.ir + "---\nname: f\n" + s.header +
			"\nstack: [{ id: 0, type: spill-slot, size: 32, alignment: 16 }, { id: 1, type: spill-slot, size: 32, alignment: 16 }]\nbody: |\n  bb.0:\n  " + body + "\n"
		m, err := mirparse.Parse("f.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: s.triple}})
		require.NoError(t, err, text)
		return m.Functions[0]
	}
	return alloccheck.Check(parse(before), parse(after)).Err()
}

func TestSecondReturn(t *testing.T) {
	const (
		before = "%0:gr32 = COPY $edi; CALL64pcrel32 CALLEE, csr_64; PUSH32r %0; bb.1:; %1:gr32 = COPY $ebx; CALL64pcrel32 &g, csr_64; RET 0, %1"
		after  = "MOV32mr SLOT0, $edi; CALL64pcrel32 CALLEE, csr_64; $eax = MOV32rm SLOT0; PUSH32r $eax; " +
			"bb.1:; MOV32mr SLOT1, $ebx; CALL64pcrel32 &g, csr_64; $eax = MOV32rm SLOT1; RET 0, $eax"
		lost = "%stack.0 no longer holds %0"
	)
	shared := strings.ReplaceAll(after, "SLOT1", "SLOT0")
	flagged := setting{triple: "x86_64", header: "exposesReturnsTwice: true"}
	for callee, s := range map[string]setting{
		"&_setjmp": flagged,
		"&unknown": flagged,
		"@mark":    {triple: "x86_64", ir: "--- |\n  declare i32 @mark() returns_twice\n  define void @f() { ret void }\n...\n"},
	} {
		t.Run(callee, func(t *testing.T) {
			check := func(s setting, before, after string) error {
				return s.check(t, strings.ReplaceAll(before, "CALLEE", callee), strings.ReplaceAll(after, "CALLEE", callee))
			}
			require.NoError(t, check(s, before, after))
			require.ErrorContains(t, check(s, before, shared), lost)
			require.NoError(t, check(s, strings.ReplaceAll(before, "%1", "%0"), shared), "a variable that changes need not be kept")
			require.NoError(t, check(s, before, strings.Replace(after, "bb.1:", "bb.1:; MOV32mr SLOT0, $eax", 1)), "the same value may be stored again")
			require.NoError(t, check(s, before, strings.Replace(after, "RET", "MOV32mr SLOT0, $eax; RET", 1)), "no call follows")
			require.NoError(t, check(setting{triple: "x86_64", ir: strings.ReplaceAll(s.ir, "returns_twice", "")}, before, shared))
		})
	}
}

func TestLiveInsOfTheRegisterStack(t *testing.T) {
	s := setting{triple: "x86_64", header: "tracksRegLiveness: true"}
	const (
		before = "%0:rfp80 = LD_Fp180; bb.1:; JCC_1 %bb.1, 4, implicit undef $eflags; bb.2:; RET 0, %0"
		inReg  = "$fp1 = LD_Fp180; bb.1:; liveins: $fp1; JCC_1 %bb.1, 4, implicit undef $eflags; bb.2:; liveins: $fp1; RET 0, $fp1"
		inSlot = "$fp1 = LD_Fp180; ST_FpP80m SLOT0, $fp1; bb.1:; liveins: $rbx; JCC_1 %bb.1, 4, implicit undef $eflags; bb.2:; $fp0 = LD_Fp80m SLOT0; RET 0, $fp0"
	)
	require.NoError(t, s.check(t, before, inReg))
	require.NoError(t, s.check(t, before, inSlot))
	require.ErrorContains(t, s.check(t, before, strings.Replace(inReg, "liveins: $fp1; ", "", 1)), "$fp1 is live on entry to %bb.1")
	require.ErrorContains(t, s.check(t, before, strings.Replace(inSlot, "$rbx", "$fp1", 1)), "$fp1 is dead on entry to %bb.1")
}

func TestPartsOfSpilledTuples(t *testing.T) {
	const pair = "%0:xseqpairsclass = COPY $x0_x1; RET_ReallyLR implicit %0"
	for _, c := range []struct{ before, after, old, edit string }{
		{pair, "STPXi $x0, $x1, %stack.0, 0; $x2, $x3 = LDPXi %stack.0, 0; RET_ReallyLR implicit $x2_x3", "$x0, $x1", "$x1, $x0"},
		{pair, "STPXi $x0, $x1, %stack.0, 1; $x2 = LDRXui %stack.0, 1; $x3 = LDURXi %stack.0, 16; RET_ReallyLR implicit $x2_x3", "16", "2"},
		{"%0:wseqpairsclass = COPY $w0_w1; RET_ReallyLR implicit %0.subo32",
			"STPWi $w0, $w1, %stack.0, 0; $w3 = LDRWui %stack.0, 1; RET_ReallyLR implicit $w3", "%stack.0, 1", "%stack.0, 0"},
		{"%0:qq = COPY $q0_q1; RET_ReallyLR implicit %0.qsub1",
			"ST1Twov2d $q0_q1, %stack.0; $q3 = LDRQui %stack.0, 1; RET_ReallyLR implicit $q3", "%stack.0, 1", "%stack.0, 0"},
		{"%0:qq = COPY $q31_q0; RET_ReallyLR implicit %0.dsub1",
			"ST1Twov2d $q31_q0, %stack.0; $d3 = LDRDui %stack.0, 2; RET_ReallyLR implicit $d3", "%stack.0, 2", "%stack.0, 1"},
		{"%0:ddd = COPY $d0_d1_d2; RET_ReallyLR implicit %0.dsub2",
			"ST1Threev1d $d0_d1_d2, %stack.0; $d5 = LDRDui %stack.0, 2; RET_ReallyLR implicit $d5", "%stack.0, 2", "%stack.0, 1"},
	} {
		s := setting{triple: "aarch64"}
		require.NoError(t, s.check(t, c.before, c.after), c.after)
		require.ErrorContains(t, s.check(t, c.before, strings.Replace(c.after, c.old, c.edit, 1)), "should read", c.after)
	}
}
