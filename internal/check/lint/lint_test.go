package lint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/lint"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

const (
	slot   = "%stack.0, 1, $noreg, 0, $noreg"
	spill  = "MOV32mr " + slot + ", $edi"
	reload = "$eax = MOV32rm " + slot
)

// A body's lines are separated by "|". « marks where the one warning must point,
// and want is in its message. A body with no mark must get none.
func TestFunction(t *testing.T) {
	for _, c := range []struct{ triple, body, want string }{
		{"x86_64", "$al = MOV8ri 255|$al = MOV8ri -128|$rax = MOV64ri 5000000000|RET64", ""},
		{"x86_64", "$al = MOV8ri «256|RET64", "not an 8-bit immediate"},
		{"x86_64", "$ax = MOV16ri «-32769|RET64", "not a 16-bit immediate"},
		{"x86_64", "$eax = MOV32ri «4294967296|RET64", "not a 32-bit immediate"},
		{"x86_64", "$rax = MOV64ri32 «2147483648|RET64", "sign-extended"},
		{"x86_64", "MOV8mi $rdi, 1, $noreg, 1000, $noreg, 5|RET64", ""},
		{"x86_64", "$al = SETCCr «16, implicit $eflags|RET64", "not a condition code"},
		{"aarch64", "$w0 = ADDWri $w0, 4095, 12|RET_ReallyLR", ""},
		{"aarch64", "$w0 = ADDWri $w0, «4096, 0|RET_ReallyLR", "not a 12-bit immediate"},
		{"aarch64", "$x0 = MOVKXi $x0, «65536, 16|RET_ReallyLR", "not a 16-bit immediate"},
		{"aarch64", "$w0 = CSELWr $w0, $w1, «16, implicit $nzcv|RET_ReallyLR", "not a condition code"},

		{"x86_64", "$eax = «COPY $rdi|RET64", "the 64 bits of $rdi to the 32 bits of $eax"},
		{"x86_64", "%0:gr64 = «COPY $edi|RET64", "the 32 bits of $edi to the 64 bits of %0"},
		{"x86_64", "%0:gr64 = COPY $rdi|$eax = COPY %0.sub_32bit|RET64", ""},
		{"x86_64", "%0:fr32 = COPY $xmm0|$eax = COPY $xmm0|$k1 = COPY $eax|RET64", ""},

		{"x86_64", "$eax = COPY killed $edi|bb.1:|liveins: «$rdi|bb.2:|liveins: $rdi|RET64 $edi", "%bb.0 kills it"},
		{"x86_64", "dead $edi = MOV32ri 1|bb.1:|liveins: «$edi|RET64 $edi", "defines it as dead"},
		{"x86_64", "CALL64r $rdi, csr_64|bb.1:|liveins: $rbx, «$edi|RET64 $edi, $rbx", "clobbers it in a call"},
		{"x86_64", "CALL64r killed $rax, csr_64, implicit-def $eax|bb.1:|liveins: $eax|RET64 $eax", ""},
		{"x86_64", "$eax = COPY killed $edi|bb.1:|liveins: $edi|$edi = MOV32ri 1|RET64 $edi", ""},
		{"aarch64", "CBZX killed $x0, %bb.1|bb.1:|liveins: «$x0|RET $x0", "kills it"},
		{"aarch64", "CBZX $x0, %bb.1|BR killed $x0|bb.1:|liveins: $x0|RET $x0", ""},

		{"aarch64", "%0:dd = REG_SEQUENCE $d0, %subreg.dsub0, $d1, %subreg.dsub1|RET_ReallyLR", ""},
		{"aarch64", "%0:dd = REG_SEQUENCE $d0, %subreg.dsub0, $d1, «%subreg.dsub0|RET_ReallyLR", "dsub0 twice"},
		{"x86_64", "%0:gr64 = REG_SEQUENCE $eax, %subreg.sub_32bit, $cl, «%subreg.sub_8bit|RET64", "overlaps sub_32bit"},
		{"aarch64", "«$w1 = STXRX $x1, $x0|RET_ReallyLR", "overlaps the source $x1"},
		{"aarch64", "$x0 = STRXpre $x1, $x0, 8|$wzr = STXRX $xzr, $x0|RET_ReallyLR", ""},
		{"aarch64", "«$x0, $x0 = LDRXpre $x0, 8|RET_ReallyLR", "overlaps the result $x0"},
		{"x86_64", `INLINEASM &"", 0, 9, $fp1, 12, implicit-def early-clobber $fp1|RET64`, ""},

		{"x86_64", "STACKMAP 0, 0, $rax, 2, 7, 0, $rsp, 8, 1, 8, $rsp, 0|PATCHPOINT 0, 0, 0, 1, 0, 7, csr_64|RET64", ""},
		{"x86_64", "STACKMAP 0, 0, «7|RET64", "bare number 7"},
		{"x86_64", "STACKMAP 0, 0, «1, 8, $rsp|RET64", "a size, a base and an offset"},
		{"x86_64", "$rax = PATCHPOINT 0, 0, 0, «2, 0, $rdi, csr_64|RET64", "announces 2 arguments"},
		{"x86_64", "STATEPOINT 0, 0, 0, $rax, 2, 0, 2, 0, 2, 0, 2, 1, $rbx, 2, 0, 2, 1, 0, «1|RET64", "names GC pointer 1"},
		{"x86_64", "STATEPOINT 0, 0, 0, $rax, 2, 0, 2, 0, 2, 0, 2, 1, $rbx, 2, 0, 2, «1, 0|RET64", "announces 1 base"},

		{"x86_64", "«NOOP", "runs off the end"},
		{"x86_64", "CALL64r $rdi, csr_64", ""},
		{"x86_64", "RET64|bb.1:|NOOP", ""},
		{"x86_64", "%0:_(s32) = COPY $edi", ""},

		{"x86_64", `INLINEASM &"", 0, 65546 /* regdef:GR8 */, def $al|RET64`, ""},
		{"x86_64", `INLINEASM &"", 0, «65546 /* regdef:GR8_NOREX */, def $al|RET64`, "means regdef:GR8, but its comment says GR8_NOREX"},

		{"x86_64", "PATCHABLE_RET 3736", ""},
		{"x86_64", "PATCHABLE_RET «3515, $rax", "PUSH64r and does not return"},

		{"x86_64", spill + "|" + reload + "|RET64", ""},
		{"x86_64", "$rdi = LEA64r " + slot + "|" + reload + "|RET64", ""},
		{"x86_64", "$eax = «MOV32rm " + slot + "|" + reload + "|RET64", "%stack.0, which is never written"},
		{"x86_64", "$ecx = IMPLICIT_DEF|" + reload + "|RET64", ""},
		{"x86_64", "«MOV64mr " + slot + ", $rdi|RET64", "8 bytes at offset 0 of %stack.0, whose size is 4"},
		{"x86_64", spill + " :: «(store (s32) into %stack.0 + 2)|RET64", "4 bytes at offset 2"},
		{"aarch64", "STRWui $w0, %stack.1, 1 :: (store (s64) into %stack.1 + 4)|RET_ReallyLR", ""},
		{"aarch64", "STRWui $w0, %stack.1, 2 :: «(store (s32) into %stack.1 + 8)|RET_ReallyLR", "4 bytes at offset 8"},
	} {
		marked := "name: f\ntracksRegLiveness: true\nstack: [{ id: 0, type: spill-slot, size: 4 }, { id: 1, size: 8 }]\nbody: |\n  bb.0:\n    " + strings.ReplaceAll(c.body, "|", "\n    ")
		text := strings.Replace(marked, "«", "", 1)
		m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: c.triple}})
		require.NoError(t, err)
		warnings := lint.Function(m.Functions[0])
		if c.want == "" {
			assert.Empty(t, warnings, c.body)
		} else if assert.Len(t, warnings, 1, c.body) {
			assert.Equal(t, mir.Warning, warnings[0].Severity)
			assert.Equal(t, mir.Pos(strings.Index(marked, "«")+1), warnings[0].Pos, c.body)
			assert.Contains(t, warnings[0].Message, c.want)
		}
	}
}
