package main

// Where llc is right, what it selects must agree with irtranslator's reference.

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func assertSelectionAgrees(t *testing.T, module, flags string) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	write(t, dir, "f.ll", module)
	status, output := outcome(dir, append(strings.Fields(flags), "f.ll", "-strict", "-z3=", "-stop-after=finalize-isel", "-llc", llc)...)
	assert.Equal(t, 0, status, output)
	assert.Equal(t, strings.Count(module, "define "), strings.Count(output, ": tested")+strings.Count(output, ": proved"), output)
}

// passing takes, passes and returns a type: in registers, once these have run out, and unnamed.
func passing(n int, typ, extension string) string {
	const others = "i64 %i, i64 %j, i64 %k, i64 %l, i64 %m, double %u, double %v, double %w, double %x, double %y, double %z, double %t"
	return strings.NewReplacer("OTHERS", others, "ARG", typ+" "+extension, "RESULT", extension+" "+typ, "TYPE", typ, "N", fmt.Sprint(n)).Replace(`
define RESULT @takesN(OTHERS, ARG %a, ARG %b, ARG %c, ARG %d, ptr %p) {
  store TYPE %a, ptr %p, align 1
  ret TYPE %d
}
declare RESULT @namedN(OTHERS, ARG, ARG, ARG, ARG, i32)
define void @givesN(OTHERS, ARG %a, ARG %b, ptr %p) {
  call void (i32, ...) @unnamed(i32 1, ARG %a, OTHERS, ARG %b, ARG %a)
  %r = call RESULT @namedN(OTHERS, ARG %a, ARG %b, ARG %b, ARG %a, i32 7)
  store TYPE %r, ptr %p, align 1
  ret void
}`)
}

func TestConventionsAreLLCs(t *testing.T) {
	const common = "i1;i8|signext;i16|zeroext;i17|signext;i65|zeroext;i128;half;double;fp128;<4 x i1>;<2 x float>;<4 x i32>;{i8, float, i16};[9 x i64]"
	for flags, own := range map[string]string{
		"-mtriple=x86_64": ";x86_fp80;<2 x ptr>", "-mtriple=aarch64": ";[4 x float];<2 x i8>", "-mtriple=riscv64 -mattr=+d": ";<2 x double>", "-mtriple=riscv32 -mattr=+d": "",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			module := "declare void @unnamed(i32, ...)"
			for n, entry := range strings.Split(common+own, ";") {
				typ, extension, _ := strings.Cut(entry, "|")
				module += passing(n, typ, extension)
			}
			assertSelectionAgrees(t, module, "validate "+flags)
		})
	}
}

func TestOperationsMeanWhatLLCSelects(t *testing.T) {
	module, err := os.ReadFile(root + "testdata/ll/Inputs/operations.ll")
	require.NoError(t, err)
	for _, triple := range []string{"x86_64", "aarch64", "riscv64"} {
		t.Run(triple, func(t *testing.T) {
			t.Parallel()
			assertSelectionAgrees(t, string(module), "validate -mtriple="+triple)
		})
	}
}

// The combiner joins the two extensions, and so makes the upper half poison where the lower was.
func TestZerosAbovePoisonArePoison(t *testing.T) {
	assertSelectionAgrees(t, `define void @f(ptr %p, i8 %a) {
  %half = zext nneg i8 %a to i16
  %word = zext i16 %half to i32
  store i32 %word, ptr %p, align 1
  ret void
}`, "validate -mtriple=aarch64 -global-isel")
}
