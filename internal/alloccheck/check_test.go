package alloccheck_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/alloccheck"
	"github.com/mirrun/mirrun/internal/llvmtest"
	"github.com/mirrun/mirrun/internal/mirgen"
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
	body = strings.NewReplacer("; ", "\n  ", "SLOT", "%stack.0, 1, $noreg, 0, $noreg", "FLAGS", "implicit-def $eflags").Replace(body)
	return parse(t, "---\nname: f\nstack:\n  - { id: 0, type: spill-slot, size: 8, alignment: 8 }\nbody: |\n  bb.0:\n  "+body+"\n")
}

// Each case has a right allocation, and an edit that makes it wrong.
func TestCheck(t *testing.T) {
	const sum = "%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; %2:gr32 = ADD32rr %0, %1, FLAGS; RET 0, %2"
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
		{"swap on a split edge",
			"%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; bb.1:; %2:gr32 = PHI %0, %bb.0, %3, %bb.1; %3:gr32 = PHI %1, %bb.0, %2, %bb.1; " +
				"CMP32rr %2, %3, FLAGS; JCC_1 %bb.1, 5, implicit $eflags; bb.2:; RET 0",
			"bb.1:; CMP32rr $edi, $esi, FLAGS; JCC_1 %bb.3, 5, implicit $eflags; bb.2:; RET 0; " +
				"bb.3:; $eax = COPY $edi; $edi = COPY $esi; $esi = COPY $eax; JMP_1 %bb.1", "COPY $eax", "COPY $edi", "should read"},
		{"stale in a loop",
			"%0:gr32 = IMPLICIT_DEF; bb.1:; %0 = MOV32rr $edi; TEST32rr %0, %0, FLAGS; JMP_1 %bb.1",
			"bb.1:; $eax = MOV32rr $edi; $ecx = COPY $eax; TEST32rr $ecx, $ecx, FLAGS; JMP_1 %bb.1",
			"$eax = MOV32rr $edi; $ecx = COPY $eax", "$ecx = COPY $eax; $eax = MOV32rr $edi", "should read"},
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
	llc := llvmtest.Tool(t, "llc")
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
