package alloccheck_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func parse(t testing.TB, text string) *mir.Function {
	m, err := mirparse.Parse("f.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: mirgen.Triple}})
	require.NoError(t, err, text)
	return m.Functions[0]
}

// function parses a body whose lines are separated by semicolons.
func function(t testing.TB, body string) *mir.Function {
	return withSlots(t, "{ id: 0, type: spill-slot, size: 8, alignment: 8 }", body)
}

func withSlots(t testing.TB, slots, body string) *mir.Function {
	body = strings.NewReplacer("; ", "\n  ", "SLOT", "%stack.0, 1, $noreg, 0, $noreg", "FLAGS", "implicit-def $eflags").Replace(body)
	return parse(t, "---\nname: f\nstack: ["+slots+"]\n"+
		"constants: [{ id: 0, value: double 0.000000e+00 }, { id: 1, value: float 0.000000e+00 }]\nbody: |\n  bb.0:\n  "+body+"\n")
}

// Each case has a right allocation, and an edit that makes it wrong.
func TestCheck(t *testing.T) {
	const sum = "%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; %2:gr32 = ADD32rr %0, %1, FLAGS; RET 0, %2"
	const choice = "%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; %2:gr32 = CMOV32rr %0, %1, 4, implicit $eflags; RET 0, %2"
	const extended = "%0:gr32 = COPY $edi; %1:gr32 = MOV32rr %0; %2:gr64 = SUBREG_TO_REG 0, %1, %subreg.sub_32bit; RET 0, %2"
	for _, c := range []struct{ name, before, after, old, edit, fault string }{
		{"commuted", sum, "$esi = ADD32rr $esi, $edi, FLAGS; RET 0, $esi", "$edi", "$esi", "what $esi had on entry"},
		{"tied", sum, "$edi = ADD32rr $edi, $esi, FLAGS; RET 0, $edi", "$edi, $esi", "$esi, $edi", "is tied"},
		{"changed", sum, "$edi = ADD32rr $edi, $esi, FLAGS; RET 0, $edi", "ADD", "SUB", "expected the ADD32rr"},
		{"lost", sum, "$edi = ADD32rr $edi, $esi, FLAGS; RET 0, $edi", "; RET 0, $edi", "", "lost the RET"},
		{"folded load", sum, "MOV32mr SLOT, $esi; $edi = ADD32rm $edi, SLOT, FLAGS; RET 0, $edi", "SLOT, $esi", "SLOT, $edx", "$edx had"},
		{"folded update", sum, "MOV32mr SLOT, $edi; ADD32mr SLOT, $esi, FLAGS; $eax = MOV32rm SLOT; RET 0, $eax", "MOV32rm SLOT", "COPY $edi", "%2"},
		{"narrow spill", "%0:gr64 = COPY $rdi; RET 0, %0", "MOV64mr SLOT, $rdi; $rax = MOV64rm SLOT; RET 0, $rax",
			"MOV64mr SLOT, $rdi", "MOV32mr SLOT, $edi", "not written"},
		{"high byte", "%0:gr32_abcd = COPY $ebx; %1:gr8 = COPY %0.sub_8bit_hi; RET 0, %1", "$al = COPY $bh; RET 0, $al", "$bh", "$bl", "$bl had"},
		{"insert", "%0:gr32 = INSERT_SUBREG $eax, $cl, %subreg.sub_8bit; RET 0, %0", "$al = COPY $cl; RET 0, $eax",
			"$al = COPY $cl", "$ax = COPY $cx", "$ecx had"},
		{"class", "%0:gr32_abcd = COPY $edi; RET 0, %0", "$eax = COPY $edi; RET 0, $eax", "$eax", "$esi", "class is gr32_abcd"},
		{"reserved", "%0:gr64 = NOT64r undef %1:gr64; RET 0", "$rax = NOT64r undef $rax; RET 0", "$rax", "$rsp", "reserved"},
		{"coalesced with reserved", "%0:gr64 = COPY $rsp; RET 0, %0", "RET 0, $rsp", "$rsp", "$rax", "$rax had"},
		{"mask", "%0:gr32 = COPY $edi; CALL64pcrel32 &g, csr_64; RET 0, %0", "$ebx = COPY $edi; CALL64pcrel32 &g, csr_64; RET 0, $ebx",
			"$ebx", "$ecx", "left by the CALL64pcrel32"},
		{"early clobber", `%0:gr32 = COPY $edi; INLINEASM &"", 1, 11, def early-clobber %1:gr32, 9, %0`,
			`INLINEASM &"", 1, 11, def early-clobber $eax, 9, $edi`, "$eax", "$edi", "early clobber"},
		{"rematerialized", "%0:gr32 = MOV32ri 7; NOOP; RET 0, %0", "NOOP; $eax = MOV32ri 7; RET 0, $eax", "7", "8", "constant"},
		{"rematerialized over flags", "%0:gr32 = MOV32r0 FLAGS; TEST32rr $edi, $edi, FLAGS; RET 0, %0, $eflags",
			"$eax = MOV32r0 FLAGS; TEST32rr $edi, $edi, FLAGS; RET 0, $eax, $eflags", "; RET", "; $eax = MOV32r0 FLAGS; RET", "value of $eflags"},
		{"untied sum", sum, "$eax = LEA64_32r $rsi, 1, $rdi, 0, $noreg; RET 0, $eax", "$rdi", "$rdx", "should read"},
		{"untied increment", "%0:gr64 = COPY $rdi; %1:gr64 = INC64r %0, FLAGS; RET 0, %1",
			"$rax = LEA64r $rdi, 1, $noreg, 1, $noreg; RET 0, $rax", "$noreg, 1", "$noreg, 2", "expected the INC64r"},
		{"untied shift", "%0:gr32 = COPY $edi; %1:gr32 = SHL32ri %0, 2, FLAGS; RET 0, %1",
			"$eax = LEA64_32r $noreg, 4, $rdi, 0, $noreg; RET 0, $eax", "4, $rdi", "2, $rdi", "expected the SHL32ri"},
		{"untied with live flags", "%0:gr32 = COPY $edi; %1:gr32 = INC32r %0, implicit-def dead $eflags; RET 0, %1, $eflags",
			"$edi = INC32r $edi, FLAGS; RET 0, $edi, $eflags", "INC32r $edi, FLAGS", "LEA64_32r $rdi, 1, $noreg, 1, $noreg", "value of $eflags"},
		{"turned condition", choice, "$esi = CMOV32rr $esi, $edi, 5, implicit $eflags; RET 0, $esi", "5", "4", "should read"},
		{"turned and folded", choice, "MOV32mr SLOT, $edi; $esi = CMOV32rm $esi, SLOT, 5, implicit $eflags; RET 0, $esi", "5", "6", "not what it was"},
		{"keeping flags", "%0:gr32 = MOV32r0 FLAGS; TEST32rr $edi, $edi, FLAGS; RET 0, %0, $eflags",
			"TEST32rr $edi, $edi, FLAGS; $eax = MOV32ri 0; RET 0, $eax, $eflags", "ri 0", "ri 1", "constant"},
		{"constant into a copy", "%0:gr32 = MOV32ri 7; $edi = COPY %0; $esi = COPY %0; RET 0, $edi, $esi",
			"$edi = MOV32ri 7; $esi = MOV32ri 7; RET 0, $edi, $esi", "$esi = MOV32ri 7; ", "", "$esi had"},
		{"constant into a slot", "%0:gr32 = MOV32ri 7; RET 0, %0", "MOV32mi SLOT, 7; $eax = MOV32rm SLOT; RET 0, $eax", "7", "8", "constant"},
		{"address made again", "%0:gr64 = LEA64r $rip, 1, $noreg, &g, $noreg; NOOP; RET 0, %0",
			"NOOP; $rax = LEA64r $rip, 1, $noreg, &g, $noreg; RET 0, $rax", "&g", "&h", "constant"},
		{"invariant load made again", "%0:gr64 = MOV64rm $rip, 1, $noreg, &g, $noreg :: (load (s64) from got); NOOP; RET 0, %0",
			"NOOP; $rax = MOV64rm $rip, 1, $noreg, &g, $noreg :: (load (s64) from got); RET 0, $rax", " from got", "", "expected the RET"},
		{"constant through a reserved register", "%0:gr64 = COPY $rsp; %1:gr64 = LEA64r %0, 1, $noreg, 8, $noreg; NOOP; RET 0, %1",
			"NOOP; $rax = LEA64r $rsp, 1, $noreg, 8, $noreg; RET 0, $rax", "8", "16", "expected the LEA64r"},
		{"reserved register read directly", "%0:gr64_nosp = COPY $rsp; TEST64rr %0, %0, FLAGS; PUSH64i32 0, implicit-def $rsp, implicit $rsp; RET 0, %0",
			"$rax = COPY $rsp; TEST64rr $rsp, $rsp, FLAGS; PUSH64i32 0, implicit-def $rsp, implicit $rsp; RET 0, $rax", "0, $rax", "0, $rsp", "should read"},
		{"idle copy of a reserved register", "$rsp = COPY $rsp; RET 0", "$rax = COPY $rax; RET 0", "$rax = COPY", "$rsp = COPY", "expected the RET"},
		{"def into a part", "%0:gr32 = MOV32ri 0; %1:gr8 = SETCCr 4, implicit $eflags; %2:gr32 = INSERT_SUBREG %0, %1, %subreg.sub_8bit; RET 0, %2",
			"$eax = MOV32ri 0; $al = SETCCr 4, implicit $eflags, implicit $eax, implicit-def $eax; RET 0, $eax", "$eax = MOV32ri 0; ", "", "$eax had"},
		{"narrow read of a wide slot", "%0:gr64 = COPY $rdi; %1:gr32 = COPY %0.sub_32bit; CMP32ri %1, 3, FLAGS; RET 0",
			"MOV64mr SLOT, $rdi; CMP32mi SLOT, 3, FLAGS; RET 0", "mi SLOT", "mi %stack.0, 1, $noreg, 4, $noreg", "expected the CMP32ri"},
		{"shared slot", "%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; PUSH32r %0, implicit-def $esp, implicit $esp; RET 0, %1",
			"MOV32mr SLOT, $edi; $eax = MOV32rm SLOT; MOV32mr SLOT, $esi; PUSH32r $eax, implicit-def $esp, implicit $esp; $eax = MOV32rm SLOT; RET 0, $eax",
			"$eax = MOV32rm SLOT; MOV32mr SLOT, $esi", "MOV32mr SLOT, $esi; $eax = MOV32rm SLOT", "$esi had"},
		{"extension", extended, "$edi = MOV32rr $edi; RET 0, $rdi", "$edi = MOV32rr $edi; ", "", "should read"},
		{"folded extension", extended, "MOV64mr SLOT, $rdi; $eax = MOV32rm SLOT; RET 0, $rax", "$eax = MOV32rm", "$rax = MOV64rm", "should read"},
		{"swap on a split edge",
			"%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; bb.1:; %2:gr32 = PHI %0, %bb.0, %3, %bb.1; %3:gr32 = PHI %1, %bb.0, %2, %bb.1; " +
				"CMP32rr %2, %3, FLAGS; JCC_1 %bb.1, 5, implicit $eflags; bb.2:; RET 0",
			"bb.1:; CMP32rr $edi, $esi, FLAGS; JCC_1 %bb.3, 5, implicit $eflags; bb.2:; RET 0; " +
				"bb.3:; $eax = COPY $edi; $edi = COPY $esi; $esi = COPY $eax; JMP_1 %bb.1", "COPY $eax", "COPY $edi", "should read"},
		{"split edge beside an empty block",
			"%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; JCC_1 %bb.1, 5, implicit $eflags; JMP_1 %bb.2; bb.1:; bb.2:; %2:gr32 = PHI %0, %bb.0, %1, %bb.1; RET 0, %2",
			"JCC_1 %bb.1, 5, implicit $eflags; JMP_1 %bb.3; bb.3:; $esi = COPY $edi; JMP_1 %bb.2; bb.1:; bb.2:; RET 0, $esi", "$edi", "$edx", "should read"},
		{"stale in a loop",
			"%0:gr32 = IMPLICIT_DEF; bb.1:; %0 = MOVZX32rr16 $di; TEST32rr %0, %0, FLAGS; JMP_1 %bb.1",
			"bb.1:; $eax = MOVZX32rr16 $di; $ecx = COPY $eax; TEST32rr $ecx, $ecx, FLAGS; JMP_1 %bb.1",
			"$eax = MOVZX32rr16 $di; $ecx = COPY $eax", "$ecx = COPY $eax; $eax = MOVZX32rr16 $di", "should read"},
		{"undef read twice", "%0:gr32 = SUB32rr undef %1:gr32, undef %1, FLAGS; RET 0, %0",
			"$eax = SUB32rr undef $eax, undef $eax, FLAGS; RET 0, $eax", "$eax, FLAGS", "$ecx, FLAGS", "one undef register"},
		{"undef read whole and in part", "NOOP implicit undef %0:gr32, implicit undef %0.sub_8bit",
			"NOOP implicit undef $eax, implicit undef $al", "$al", "$ah", "one undef register"},
		{"undef read twice and commuted", "%0:gr32 = COPY $edi; TEST32rr undef %1:gr32, %0, FLAGS, implicit undef %1",
			"TEST32rr $edi, undef $eax, FLAGS, implicit undef $eax", "implicit undef $eax", "implicit undef $ecx", "one undef register"},
		{"early clobber of undef", `INLINEASM &"", 1, 11, def early-clobber %1:gr32, 9, undef %0:gr32`,
			`INLINEASM &"", 1, 11, def early-clobber $eax, 9, undef $edi`, "$eax", "$edi", "early clobber"},
		{"early clobber of itself as undef", `INLINEASM &"", 1, 11, def early-clobber %0:gr32, 9, undef %0`,
			`INLINEASM &"", 1, 11, def early-clobber $eax, 9, undef $edi`, "$eax", "$edi", "early clobber"},
		{"zero stored wide", "undef %0.sub_32bit:gr64_with_sub_8bit = MOV32r0 FLAGS; RET 0, %0",
			"MOV64mi32 SLOT, 0; $rax = MOV64rm SLOT; RET 0, $rax", "MOV64mi32", "MOV32mi", "should read"},
		{"copy of undef", "%0:gr32 = COPY $edi; RET 0, %0", "$eax = COPY $edi; RET 0, $eax", "COPY", "COPY undef", "$eax had"},
		{"spill past the slot", "%0:fr64 = COPY $xmm0; RET 0, %0", "MOVSDmr SLOT, $xmm0; $xmm1 = MOVSDrm_alt SLOT; RET 0, $xmm1", "MOVSDmr", "MOVUPSmr", "outside the 8 bytes"},
		{"high byte of a slot", "%0:gr32_abcd = COPY $ebx; %1:gr8 = COPY %0.sub_8bit_hi; RET 0, %1",
			"MOV32mr SLOT, $ebx; $al = MOV8rm %stack.0, 1, $noreg, 1, $noreg; RET 0, $al", "$noreg, 1,", "$noreg, 0,", "should read"},
		{"folded constant", "%0:gr64 = MOV64rm $rip, 1, $noreg, &g, $noreg :: (load (s64) from got); %1:gr64 = COPY $rdi; %2:gr64 = ADD64rr %0, %1, FLAGS; RET 0, %2",
			"$rdi = ADD64rm $rdi, $rip, 1, $noreg, &g, $noreg, FLAGS; RET 0, $rdi", "&g", "&h", "should read"},
		{"folded too wide", "%0:vr128 = MOVSDrm $rip, 1, $noreg, &g, $noreg :: (load (s64) from got); %1:vr128 = PANDrr undef %2:vr128, %0; RET 0",
			"$xmm1 = MOVSDrm $rip, 1, $noreg, &g, $noreg :: (load (s64) from got); $xmm0 = PANDrr undef $xmm0, $xmm1; RET 0",
			"rr undef $xmm0, $xmm1", "rm undef $xmm0, $rip, 1, $noreg, &g, $noreg :: (load (s128) from got)", "should read"},
		{"folded zero", "%0:fr64 = FsFLD0SD; %1:fr64 = COPY $xmm0; %2:fr64 = SUBSDrr %1, %0, implicit $mxcsr; RET 0, %2",
			"$xmm0 = SUBSDrm $xmm0, $rip, 1, $noreg, %const.0, $noreg, implicit $mxcsr; RET 0, $xmm0", "const.0", "const.1", "should read"},
		{"test of a slot", "%0:gr64 = COPY $rdi; TEST64rr %0, %0, FLAGS; RET 0, $eflags",
			"MOV64mr SLOT, $rdi; CMP64mi32 SLOT, 0, FLAGS; RET 0, $eflags", "0, FLAGS", "1, FLAGS", "not what it was"},
		{"reload of a reserved register", "%0:gr64 = COPY $rsp; $rsp = COPY $rdi; $rsp = COPY %0; RET 0",
			"MOV64mr SLOT, $rsp; $rsp = COPY $rdi; $rsp = MOV64rm SLOT; RET 0", "MOV64mr SLOT, $rsp; $rsp = COPY $rdi", "$rsp = COPY $rdi; MOV64mr SLOT, $rsp", "should read"},
		{"landing pad",
			"successors: %bb.1, %bb.2; %0:gr32 = COPY $ebx; CALL64pcrel32 &g, csr_64; bb.1:; RET 0; bb.2 (landing-pad):; RET 0, %0",
			"successors: %bb.1, %bb.2; MOV32mr SLOT, $ebx; CALL64pcrel32 &g, csr_64; bb.1:; RET 0; bb.2 (landing-pad):; $eax = MOV32rm SLOT; RET 0, $eax",
			"MOV32mr SLOT, $ebx; CALL64pcrel32 &g, csr_64", "CALL64pcrel32 &g, csr_64; MOV32mr SLOT, $ebx", "not written"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := function(t, c.before)
			require.NoError(t, alloccheck.Check(before, function(t, c.after)).Err())
			wrong := function(t, strings.ReplaceAll(c.after, c.old, c.edit))
			require.ErrorContains(t, alloccheck.Check(before, wrong).Err(), c.fault)
		})
	}
}

func TestAcceptsLLVM(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for seed := range 8 {
		text := mirgen.Function().Example(seed)
		cmd := exec.Command(llc, "-mtriple="+mirgen.Triple, "-O0", "-x=mir", "-verify-machineinstrs",
			"-run-pass=phi-node-elimination,twoaddressinstruction,regallocfast")
		cmd.Stdin = strings.NewReader(text)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		require.NoError(t, alloccheck.Check(parse(t, text), parse(t, string(out))).Err(), text)
	}
}

// BenchmarkCheck has 5,000 loops of 10 instructions, and 200 values that live through all.
func BenchmarkCheck(b *testing.B) {
	var before, after strings.Builder
	const values = 200
	for v := range values {
		fmt.Fprintf(&before, "%%%d:gr32 = COPY $ebx; ", v)
	}
	for block := 1; block <= 5000; block++ {
		fmt.Fprintf(&before, "bb.%d:; ", block)
		fmt.Fprintf(&after, "bb.%d:; ", block)
		for i := range 9 {
			fmt.Fprintf(&before, "CMP32ri %%%d, 1, FLAGS; ", (9*block+i)%values)
			after.WriteString("$eax = COPY $ebx; CMP32ri $eax, 1, FLAGS; ")
		}
		fmt.Fprintf(&before, "JCC_1 %%bb.%d, 5, implicit $eflags; ", block)
		fmt.Fprintf(&after, "JCC_1 %%bb.%d, 5, implicit $eflags; ", block)
	}
	x, y := function(b, before.String()+"RET 0"), function(b, after.String()+"RET 0")
	for b.Loop() {
		require.Empty(b, alloccheck.Check(x, y))
	}
}
