package xray_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

// expand returns the object files that llc makes of input as it is, and of its
// expansion, which must pass llc's verifier.
func expand(t *testing.T, input string, flags ...string) (want, got string) {
	t.Helper()
	expanded := mirrun(t, input, append(flags, "-run-pass=xray-expand")...)
	require.NotRegexp(t, `(?m)^ +PATCHABLE_`, expanded)
	return emit(t, input, flags...), emit(t, expanded, append(flags, "-verify-machineinstrs")...)
}

// disassemble shows an object file's code with its bytes and relocations.
func disassemble(t *testing.T, object string) string {
	t.Helper()
	return llvm(t, "llvm-objdump", object, "-drz", "-")
}

func TestExpansionHasLLCsBytes(t *testing.T) {
	for _, c := range []struct{ file, flags string }{
		{"sleds.ll", x8664},
		{"sleds.ll", x8664 + " -O0"},
		{"sleds.ll", x8664 + " -mcpu=silvermont"},
		{"events.ll", x8664},
		{"events.ll", x8664 + " -O0"},
		{"events.ll", aarch64},
		{"events.ll", aarch64 + " -O0"},
		{"padding.ll", x8664},
		{"padding.ll", x8664 + " -mcpu=x86-64"},
		{"padding.ll", x8664 + " -mcpu=bdver1"},
		{"padding.ll", x8664 + " -mcpu=nehalem"},
		{"padding.ll", x8664 + " -mattr=+fast-7bytenop"},
		{"padding.ll", "-mtriple=i386-linux-gnu"},
		{"padding.ll", "-mtriple=i686-windows-msvc"},
		{"padding.ll", "-mtriple=x86_64-windows-msvc"},
		{"attributes.ll", x8664},
	} {
		t.Run(c.file+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			flags := strings.Fields(c.flags)
			want, got := expand(t, mirBefore(t, lastPass, read(t, "ll/Inputs/"+c.file), flags...), flags...)
			assert.Equal(t, disassemble(t, want), disassemble(t, got))
		})
	}
}

func TestHandWrittenExpansionsHaveLLCsBytes(t *testing.T) {
	for _, name := range []string{"basic", "tail-calls", "padding", "events"} {
		want, got := expand(t, read(t, "mir/xray-expand/"+name+".mir"), x8664)
		assert.Equal(t, disassemble(t, want), disassemble(t, got), name)
	}
}

func TestPatchableOpKnowsLengths(t *testing.T) {
	const stack, flags = ", implicit-def $rsp, implicit $rsp", ", implicit-def $eflags"
	var input strings.Builder
	add := func(size int, instrs ...string) {
		for _, in := range instrs {
			fmt.Fprintf(&input, "---\nname: f%d\nbody: |\n  bb.0:\n    PATCHABLE_OP %d\n    %s\n...\n", input.Len(), size, in)
		}
	}
	for size := range 6 {
		add(size, "", "RET64", "NOOP", "INT3", "LOCK_PREFIX", "FENTRY_CALL", "$eax = IMPLICIT_DEF\n    RET64",
			"PUSH64r $rbp"+stack, "PUSH64r $r15"+stack, "PUSH16r $ax, implicit-def $esp, implicit $esp",
			"CDQ implicit-def $eax, implicit-def $edx, implicit $eax", "CQO implicit-def $rax, implicit-def $rdx, implicit $rax",
			"$eax = MOV32rr $edi", "$rax = MOV64rr $rdi", "$ax = MOV16rr $r8w", "$al = MOV8rr $sil",
			"$eax = INC32r $eax"+flags, "$eax = MOVSX32rr16 $ax")
	}
	add(2, "TRAP", "$eax = MOVSX32rr16 $cx", "$rax = MOVSX64rr32 $eax", "$al = ADD8ri $al, 1"+flags, "RETI64 8",
		"$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg", "$xmm0 = MOVAPSrr $xmm1", "JMP_1 %bb.0", "PUSHP64r $rax"+stack)
	want, got := expand(t, input.String(), x8664)
	assert.Equal(t, disassemble(t, want), disassemble(t, got))
}

// Once linked, relative addresses are resolved, so equal tables are equal bytes.
func TestTablesAreLLCs(t *testing.T) {
	tables := func(object string) string {
		linked := filepath.Join(t.TempDir(), "linked")
		llvm(t, "ld.lld", "", writeTemp(t, "f.o", object), "-o", linked, "--unresolved-symbols=ignore-all", "--entry=leaf",
			"-Ttext=0x400000", "--section-start=xray_instr_map=0x500000", "--section-start=xray_fn_idx=0x600000")
		_, dump, found := strings.Cut(llvm(t, "llvm-objdump", "", "-s", "-j", "xray_instr_map", "-j", "xray_fn_idx", linked), "Contents")
		require.True(t, found)
		return dump
	}
	for _, name := range []string{"sleds", "events"} {
		want, got := expand(t, mirBefore(t, lastPass, read(t, "ll/Inputs/"+name+".ll"), x8664))
		assert.Equal(t, tables(want), tables(got), name)
	}
}

// needRuntime skips a test that cannot run programs linked with XRay's runtime.
func needRuntime(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Linux on x86-64")
	}
	harness.Tool(t, "ld.lld")
}

func TestRuntimePatchesSleds(t *testing.T) {
	needRuntime(t)
	var objects []string
	for _, name := range []string{"traced", "shared"} {
		_, object := expand(t, mirBefore(t, lastPass, read(t, "ll/Inputs/"+name+".ll")))
		objects = append(objects, writeTemp(t, name+".o", object))
	}
	for _, linker := range []string{"bfd", "lld"} {
		program := filepath.Join(t.TempDir(), "traced")
		llvm(t, "clang++", "", append(objects, "-fxray-instrument", "-fxray-modes=none", "-fuse-ld="+linker, "-Wl,--gc-sections", "-o", program)...)
		out, err := exec.Command(program).CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Equal(t, strings.Fields("0:outer 1:outer  0:outer 2:outer 0:inner 1:inner  0:inner 1:inner"), strings.Fields(string(out)), linker)
	}
}

func TestRuntimeCallsEventHandlers(t *testing.T) {
	needRuntime(t)
	_, object := expand(t, mirBefore(t, lastPass, read(t, "ll/Inputs/events.ll"), x8664))
	program := filepath.Join(t.TempDir(), "events")
	llvm(t, "clang++", "", writeTemp(t, "events.o", object), "-fxray-instrument", "-fxray-modes=none", "-fuse-ld=lld", "-o", program)
	out, err := exec.Command(program).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "sled\n7:sleds\n", string(out))
}

func TestEventsHaveLLCsBytesInAnyRegisters(t *testing.T) {
	for triple, regs := range map[string][]string{x8664: {"$rdi", "$rsi", "$rdx", "$r12"}, aarch64: {"$x0", "$x1", "$x2", "$sp"}} {
		var code []string
		for _, a := range regs {
			for _, b := range regs {
				code = append(code, fmt.Sprintf("  PATCHABLE_EVENT_CALL %s, %s", a, b))
				for _, c := range regs {
					code = append(code, fmt.Sprintf("  PATCHABLE_TYPED_EVENT_CALL %s, %s, %s", a, b, c))
				}
			}
		}
		want, got := expand(t, function(`"function-instrument"="xray-always"`, code...), triple)
		assert.Equal(t, disassemble(t, want), disassemble(t, got), triple)
	}
}

func TestEventsWarnOfALostArgument(t *testing.T) {
	for arguments, want := range map[string]string{
		"$rsi, $rdi, $rdx": "wrong argument 2: .* overwrites \\$rdi",
		"$rdi, $rcx, $rsi": "wrong argument 3: .* overwrites \\$rsi",
		"$rsp, $rsi, $rdx": "wrong argument 1: .* overwrites \\$rsp",
		"$rdi, $rdi, $rdi": "^$",
		"$rsi, $rdx, $rcx": "^$",
	} {
		_, stderr, status := tryMirrun(function("", "PATCHABLE_TYPED_EVENT_CALL "+arguments, "  RET64"), x8664, "-run-pass=xray-expand")
		assert.Zero(t, status)
		assert.Regexp(t, want, stderr, arguments)
	}
}

func TestExpandRefuses(t *testing.T) {
	for _, c := range []struct{ flags, attributes, instr, want string }{
		{x8664, "", "PATCHABLE_RET", "needs the opcode number"},
		{x8664, "", "PATCHABLE_RET 999999", "has no opcode number 999999"},
		{x8664, "", "PATCHABLE_RET 0", "which is PHI"},
		{x8664, "", "PATCHABLE_RET 3515, $rax", "PUSH64r and does not return"},
		{x8664, "", "PATCHABLE_RET 3739", "RETI64 and needs more operands"},
		{x8664, "", "PATCHABLE_RET 3736, pre-instr-symbol <mcsymbol here>", "a symbol on PATCHABLE_RET"},
		{x8664, "", "PATCHABLE_TAIL_CALL 3736", "RET64 and is not a tail call"},
		{x8664, "", "PATCHABLE_TAIL_CALL 4942, @f, 16", "condition code from 0 to 15"},
		{x8664, "", "PATCHABLE_TAIL_CALL 4956, @f, 0", "does not handle TCRETURNdi64"},
		{x8664, "", "PATCHABLE_FUNCTION_EXIT", "no sled for a bare PATCHABLE_FUNCTION_EXIT"},
		{x8664, "", "PATCHABLE_EVENT_CALL $rdi, $xmm0", "a physical register of the class gr64"},
		{"-mtriple=riscv64", "", "PATCHABLE_EVENT_CALL $x10, $x11", "does not handle PATCHABLE_EVENT_CALL on riscv64"},
		{x8664, "", "PATCHABLE_OP", "must start with a size"},
		{x8664, "", "PATCHABLE_OP 20", "the longest nop of this CPU"},
		{x8664, "", "PATCHABLE_OP 5\n    $eax = MOV32rm $rdi, 1, $noreg, 0, $noreg", "cannot tell whether MOV32rm"},
		{x8664, "", "PATCHABLE_FUNCTION_ENTER {\n      NOOP\n    }", "in a bundle"},
		{x8664, "", "NOOP pre-instr-symbol <mcsymbol .Lxray.sled0.f>\n    PATCHABLE_RET 3736", "has both expanded sleds and"},
		{x8664, `"patchable-function-entry"="4000000000"`, "PATCHABLE_FUNCTION_ENTER", "from 0 to 65535"},
		{x8664, `"target-features"="+harden-sls-ret"`, "PATCHABLE_RET 3736", "harden-sls-ret"},
		{"-mtriple=x86_64-apple-macosx", "", "PATCHABLE_FUNCTION_ENTER", "for 64-bit ELF only"},
		{"-mtriple=x86_64-linux-gnux32", "", "PATCHABLE_FUNCTION_ENTER", "for 64-bit ELF only"},
		{"-mtriple=x86_64-linux-gnux32", `"patchable-function-entry"="5"`, "PATCHABLE_FUNCTION_ENTER", "on x32"},
	} {
		_, stderr, status := tryMirrun(function(c.attributes, c.instr), c.flags, "-run-pass=xray-expand")
		assert.Equal(t, 1, status, c.instr)
		assert.Regexp(t, `:[89]:\d+: error: .*`+c.want, stderr)
	}
}

func TestTargetsWithoutSledsWarnIfLLVMHasThem(t *testing.T) {
	for _, c := range []struct{ triple, attributes, want string }{
		{"loongarch64", "", "warning: 'f' gets no XRay sleds"},
		{"loongarch64", `"patchable-function-entry"="2"`, "warning: 'f' gets no entry nops"},
		{"sparc", "", "^$"},
	} {
		stdout, stderr, status := tryMirrun(function(c.attributes, "PATCHABLE_FUNCTION_ENTER", "bb.1:"), "-mtriple="+c.triple, "-run-pass=xray-expand")
		assert.Zero(t, status)
		assert.NotContains(t, stdout, "PATCHABLE")
		assert.Regexp(t, c.want, stderr)
	}
}
