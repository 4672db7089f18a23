package verify_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

const (
	down = "ADJCALLSTACKDOWN64 8, 0, 0, implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp"
	up   = "ADJCALLSTACKUP64 8, 0, implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp"
	test = "TEST32rr $edi, $edi, implicit-def $eflags"
)

const statepoint = "STATEPOINT 0, 0, 0, $rdi, 2, 0, 2, 0, " // up to the deopt count

const (
	anchor     = "%0:gr64 = CONVERGENCECTRL_ANCHOR|"
	twoAnchors = anchor + "%1:gr64 = CONVERGENCECTRL_ANCHOR|"
	barrier    = `INLINEASM &"", 32, ` // convergent
)

// Each case is the lines of a body, separated by "|", after those of bb.0, into
// which $rdi is live. « marks where the one error must point; want is in its
// message or fix. A case with no mark must verify.
var cases = []struct{ header, body, want string }{
	{"", "%0:gr32 = COPY $edi|%1:gr32 = ADD32rr %0, %0, implicit-def $eflags|RET64 %1", ""},
	{"", "%0:gr32 = «ADD32rr $edi, implicit-def $eflags", "gr32 = ADD32rr gr32, gr32"},
	{"", "$eax = MOV32rr $edi, «$edi", "takes 2 explicit operands, but has 3"},
	{"", "$edi = «INC32r $edi", "implicit-def $eflags"},
	{"", "$eax = MOV32rr «1", "must be a register"},
	{"", "$eax = MOV32ri «$edi", "not a register"},
	{"", "MOV32rr «$edi, $edi", "a register that it defines"},
	{"", "$eax = MOV32rr «$rdi", "did you mean $edi?"},
	{"", "$eax = NOT32r «$edi", "must be the same register"},
	{"", "%7:gr64 = COPY $rdi|$eax = MOV32rr «%7", "%7 is of class gr64"},
	{"", "%0:gr64_nosp = COPY $rdi|$eax = MOV32rr %0.sub_32bit", ""},
	{"", "%0:gr64 = COPY $rdi|$ax = MOV16rr «%0.sub_32bit", "the part sub_32bit"},
	{"", "%0:gr32 = COPY $edi|$eax = COPY «%0.sub_32bit", "not every register has a part"},
	{"", "«undef %0:gr32 = COPY $edi", "remove undef"},
	{"", "$rax = MOV64rr «renamable $rsp", "reserved"},
	{"", "$eax = MOV32rr $edi :: «(load (s32))", "does not load"},
	{"", "%0:_(s64) = «COPY $edi", "cannot change size"},
	{"", "%0:_(s64) = COPY $rdi|%1:_(p0) = «COPY %0", "cannot change the type"},
	{"", "«%0:_ = COPY $rdi", "needs a type"},
	{"regBankSelected: true", "«%0:_(s64) = COPY $rdi", "has no bank"},
	{"", `INLINEASM &"", 0, «9`, "announces 1 operands"},
	{"", "%0:gr64 = «REG_SEQUENCE $edi, %subreg.sub_32bit, $edi", "pairs"},
	{"", "$rax = COPY_LANEMASK $rdi, «lanemask(0)", "nothing to copy"},

	{"", "$rdi = " + statepoint + "2, 1, 2, 7, 2, 2, 1, 8, $rsp, 0, $rdi(tied-def 0), 2, 0, 2, 1, 0, 1", ""},
	{"", "«" + statepoint + "2, 0, 2, 0, 2, 0", "count of base and derived pairs"},
	{"", statepoint + "2, 0, «$rdi, 2, 0, 2, 0, 2, 0", "count of GC pointers"},
	{"", statepoint + "2, 0, 2, 0, 2, «3, 2, 0", "announces 3 allocas"},
	{"", "$rdi = " + statepoint + "2, 0, 2, 1, «$rdi, 2, 0, 2, 0", "(tied-def 0)"},
	{"", "«$rdi = " + statepoint + "2, 1, $rdi(tied-def 0), 2, 0, 2, 0, 2, 0", "tied to a GC pointer"},

	{"isSSA: true", "%0:gr32 = COPY $edi|«%0 = COPY $edi", "defined again"},
	{"isSSA: true\nfailedISel: true", "%0:gr32 = COPY $edi|«%0 = COPY $esi", "defined again"},
	{"noVRegs: true", "«%0:gr32 = COPY $edi", "noVRegs"},
	{"hasFakeUses: false", "«FAKE_USE $edi", "hasFakeUses"},

	{"", "RET64|«NOOP|NOOP", "after the terminator"},
	{"", "successors: %bb.1|" + test + "|JCC_1 «%bb.2, 4, implicit $eflags|bb.1:|bb.2:", "%bb.2, which is not a successor"},
	{"", "successors: %bb.2|" + test + "|«JCC_1 %bb.2, 4, implicit $eflags|bb.1:|bb.2:", "control reaches %bb.1"},
	{"", "successors: %bb.1, «%bb.2|bb.1:|bb.2:", "neither branches nor falls through"},
	{"", "successors: %bb.1, «%bb.1|bb.1:", "twice"},
	{"", test + "|«JCC_1 %bb.0, 4, implicit $eflags", "off the end"},

	{"", "%0:gr32 = COPY $edi|bb.1:|%1:gr32 = PHI %0, %bb.0, %1, %bb.1|JMP_1 %bb.1", ""},
	{"", "%0:gr32 = COPY $edi|bb.1:|%1:gr32 = «PHI %0, %bb.0|JMP_1 %bb.1", "no value for the predecessor %bb.1"},
	{"", "%0:gr32 = COPY $edi|bb.1:|%1:gr32 = PHI %0, %bb.0, %0, «%bb.1", "not a predecessor"},
	{"", "%0:gr32 = COPY $edi|bb.1:|NOOP|%1:gr32 = «PHI %0, %bb.0", "must come before"},
	{"", "bb.1:|%1:gr32 = PHI «%1, %bb.0", "not defined on every path"},

	{"", "$eax = COPY «$esi|$ecx = COPY $esi", "liveins: of bb.0"},
	{"", "$eax = COPY undef $esi|$rcx = COPY $rsp", ""},
	{"", "$eax = COPY killed $edi|$ecx = COPY «$edi", "remove killed from $edi on line 7"},
	{"", "CALL64r $rdi, csr_64|$ecx = COPY «$edi", "the call on line 7 clobbers it"},
	{"", "$al = MOV8ri 1|$ecx = COPY $eax", ""},
	{"frameInfo: { isCalleeSavedInfoValid: true }", "$rax = COPY $r12", ""},
	{"", "bb.1:|liveins: «$eflags", "holds no value at the end"},
	{"", "$eax = COPY «%7:gr32|$ecx = COPY %7", "%7 is read, but never defined"},
	{"", "%0:gr32 = COPY $edi|$eax = COPY killed %0|$ecx = COPY «%0", "remove killed on line 8"},
	{"", "%0:gr32 = COPY $edi|$eax = COPY «killed %0|bb.1:|$ecx = COPY %0", "read again on line 10"},
	{"", test + "|JCC_1 %bb.2, 4, implicit $eflags|bb.1:|%0:gr32 = MOV32ri 1|bb.2:|$eax = COPY «%0", "not defined on every path"},

	{"", down + "|" + up + "|RET64", ""},
	{"", down + "|«" + down, "another is still open"},
	{"", "«" + up, "none has been set up"},
	{"", down + "|«RET64", "still open"},
	{"", down + "|«bb.1:|" + up, "call-frame-size 8"},
	{"isSSA: false", "«" + down + "|" + up, "adjustsStack: true"},

	{"", twoAnchors + barrier + "implicit %1|" + barrier + "implicit %0", ""},
	{"", anchor + "bb.1:|%1:gr64 = CONVERGENCECTRL_LOOP %0|" + barrier + "implicit %1|JMP_1 %bb.1", ""},
	{"", anchor + "NOOP «implicit %0", "NOOP is not convergent"},
	{"", twoAnchors + barrier + "implicit %0, «implicit %1", "second convergence token"},
	{"", anchor + "«" + barrier + "implicit $rdi", "needs a token"},
	{"", anchor + "%1:gr64 = «CONVERGENCECTRL_ANCHOR implicit %0", "takes no convergence token"},
	{"", "%0:gr64 = COPY $rdi|%1:gr64 = «CONVERGENCECTRL_LOOP %0", "needs a convergence token"},
	{"", "bb.1:|%0:gr64 = «CONVERGENCECTRL_ENTRY", "first block"},
	{"", anchor + "%1:gr64 = «CONVERGENCECTRL_ENTRY", "first convergent instruction"},
	{"", "%0:gr64 = «CONVERGENCECTRL_ANCHOR|%0 = COPY $rdi", "nothing else defines"},
	{"", twoAnchors + barrier + "implicit %0|" + barrier + "«implicit %1", "%1 is not open"},
	{"", twoAnchors + test + "|JCC_1 %bb.2, 4, implicit $eflags|bb.1:|" + barrier + "implicit %0|bb.2:|" + barrier + "«implicit %1", "%1 is not open"},
	{"", anchor + "bb.1:|" + barrier + "«implicit %0|JMP_1 %bb.1", "outside the loop at %bb.1"},
	{"", anchor + "bb.1:|bb.2:|%1:gr64 = CONVERGENCECTRL_LOOP «%0|JMP_1 %bb.1", "at the start of %bb.1"},
}

func source(header, body string) (text string, errorAt mir.Pos) {
	text = "name: f\n" + header + "\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $rdi\n    " + strings.ReplaceAll(body, "|", "\n    ") + "\n"
	return strings.Replace(text, "«", "", 1), mir.Pos(strings.Index(text, "«") + 1)
}

func parse(t testing.TB, text string) *mir.Function {
	m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	require.NoError(t, err)
	return m.Functions[0]
}

func TestFunction(t *testing.T) {
	for _, c := range cases {
		text, errorAt := source(c.header, c.body)
		faults := verify.Function(parse(t, text))
		if errorAt == mir.NoPos {
			assert.Empty(t, faults, text)
		} else if assert.Len(t, faults, 1, text) {
			assert.Equal(t, errorAt, faults[0].Pos, "%s%v", text, faults)
			assert.Contains(t, faults[0].Message+"\n"+faults[0].Fix, c.want, text)
		}
	}
}

func TestLLCAgrees(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			text, errorAt := source(c.header, c.body)
			cmd := exec.Command(llc, "-mtriple=x86_64--", "-run-pass=none", "-x", "mir", "-o", "-")
			cmd.Stdin, cmd.Env = strings.NewReader(text), []string{"LLVM_DISABLE_SYMBOLIZATION=1"}
			assert.Equal(t, errorAt == mir.NoPos, cmd.Run() == nil, text)
		})
	}
}

// BenchmarkLongRanges has every register live across half of the blocks.
func BenchmarkLongRanges(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		var body strings.Builder
		for i := range n {
			fmt.Fprintf(&body, "bb.%d:|%%%d:gr32 = MOV32ri 1|$eax = COPY %%%d|", i+1, i, i/2)
		}
		text, _ := source("", body.String())
		f := parse(b, text)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				require.Empty(b, verify.Function(f))
			}
		})
	}
}
