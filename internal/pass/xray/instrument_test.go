package xray_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPassesGiveLLCsResult(t *testing.T) {
	ir := read(t, "ll/Inputs/attributes.ll")
	functions := func(mir string) string { return mir[strings.Index(mir, "\nname:"):] }
	for _, target := range []string{
		"x86_64-linux-gnu", "aarch64-linux-gnu", "aarch64_be-linux-gnu", "riscv64-linux-gnu -mattr=+c,+d",
		"armv7-linux-gnueabi", "armebv7-linux-gnueabi", "thumbv7-linux-gnueabi -O0", "loongarch64-linux-gnu", "s390x-linux-gnu",
		"hexagon -O0", "mipsel-linux-gnu -O0", "powerpc64le-linux-gnu -O0", // llc cannot read its own optimized MIR for these
	} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			flags, source := strings.Fields("-mtriple="+target), ir
			if strings.HasPrefix(target, "hexagon") { // nor Hexagon's tail calls
				source = strings.ReplaceAll(ir, "tail call", "call")
			}
			input := mirBefore(t, "fentry-insert", source, flags...)
			for _, pass := range []string{"fentry-insert", "xray-instrumentation", "patchable-function"} {
				want := llvm(t, "llc", input, append(flags, "-x=mir", "-run-pass="+pass)...)
				got := mirrun(t, input, append(flags, "-llc-compat", "-run-pass="+pass)...)
				assert.Equal(t, functions(want), functions(got), pass)
			}
		})
	}
}

func TestInstrumentRefuses(t *testing.T) {
	const always = `"function-instrument"="xray-always"`
	for _, c := range []struct{ flags, attributes, want string }{
		{"-mtriple=i386-linux", always, "does not exist for i386"},
		{"-mtriple=powerpc64-linux", always, "does not exist for powerpc64"},
		{"-mtriple=thumbv7-windows-msvc", always, "does not exist for thumbv7"},
		{"-mtriple=armv5te-linux", always, "needs the feature 'v6'"},
		{"-mtriple=thumbv7m-none-eabi", always, "the feature 'noarm' rules out"},
		{"-mtriple=riscv64 -mattr=+c", always, "needs the feature 'd'"},
		{x8664, `"xray-instruction-threshold"="many"`, `must be a number, not "many"`},
	} {
		input := function(c.attributes, "MEMBARRIER")
		_, stderr, status := tryMirrun(input, append(strings.Fields(c.flags), "-run-pass=xray-instrumentation")...)
		assert.Equal(t, 1, status, c.flags)
		assert.Contains(t, stderr, c.want)
	}
}

func TestInstrumentRefusesAnExitBetweenTerminators(t *testing.T) {
	input := function(`"function-instrument"="xray-always"`, "BX_RET 1, $cpsr", "BX_RET 14, $noreg")
	_, stderr, status := tryMirrun(input, "-mtriple=armv7-linux", "-run-pass=xray-instrumentation")
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, ":9:5: error: PATCHABLE_FUNCTION_EXIT cannot stand between two terminators")
}

// function returns a file whose one function has one block, from line 8 on.
func function(attributes string, instrs ...string) string {
	return "--- |\n  define void @f() " + attributes + " { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n    " +
		strings.Join(instrs, "\n    ") + "\n...\n"
}
