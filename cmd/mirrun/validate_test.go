package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/shell"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

const miscompiled = "examples/miscompile/saturate.ll"

// findDifference runs a validation that must fail, and returns the first line of its verdict
// and what the two commands that it prints do.
func findDifference(t *testing.T, stdin string, args ...string) (verdict string, runs []string) {
	t.Helper()
	var out strings.Builder
	env := map[string]string{"TMPDIR": t.TempDir()}
	require.Equal(t, 1, cli.Main(cli.Invocation{
		Args: append([]string{"validate", "-z3="}, args...), Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out,
		Dir: root, Getenv: func(name string) string { return env[name] },
	}), &out)
	for _, command := range regexp.MustCompile(`(?m)^  mirrun (.*)`).FindAllStringSubmatch(out.String(), -1) {
		words, err := shell.Fields(command[1], noVariables)
		require.NoError(t, err)
		runs = append(runs, runMirrun(t, root, words...))
	}
	require.Len(t, runs, 2, &out)
	assert.NotEqual(t, runs[0], runs[1])
	verdict, _, _ = strings.Cut(out.String(), "\n")
	return verdict, runs
}

func TestMiscompileOfTheREADME(t *testing.T) {
	llc, readme := harness.Tool(t, "llc"), page(t, "README.md")
	verdict, runs := findDifference(t, "", "-llc", llc, "-global-isel", miscompiled)
	assert.Contains(t, readme, "-global-isel "+miscompiled+"\n"+verdict+"\n")
	assert.Contains(t, runs[0], "$x1 = -1")
	assert.Contains(t, runs[1], "$x1 = 0")
	assert.Regexp(t, "^f: (proved|tested)", runMirrun(t, root, "validate", "-z3=", "-strict", "-llc", llc, miscompiled))
}

func TestPoisonIsBlamedOnlyIfNothingElseIs(t *testing.T) {
	const rotation = `define i64 @"odd name"(i64 %a, i64 %n) {
  %r = call i64 @llvm.fshl.i64(i64 %a, i64 %a, i64 %n)
  ret i64 %r
}`
	llc := harness.Tool(t, "llc")
	verdict, runs := findDifference(t, rotation, "-llc", llc, "-mtriple=riscv64", "-global-isel", "-x=ir", "-")
	assert.Contains(t, verdict, "differs after legalizer") // by 0, the halves are not disjoint
	assert.Contains(t, runs[1], "poison")

	const carry = `define i128 @f(i128 %a, i32 %n, ptr %p) {
  %narrow = trunc i32 %n to i7
  %shifted = shl nsw i7 %narrow, 1
  %wide = zext i7 %shifted to i32
  store i32 %wide, ptr %p
  %r = add i128 %a, 1
  ret i128 %r
}`
	x86 := []string{"-llc", llc, "-mtriple=x86_64", "-global-isel", "-x=ir", "-"}
	verdict, _ = findDifference(t, carry, append(x86, "-stop-after=regbankselect")...)
	assert.Contains(t, verdict, "differs after legalizer") // which keeps nsw as it widens
	verdict, _ = findDifference(t, carry, x86...)
	assert.Contains(t, verdict, "differs after instruction-select") // which inverts the carry
}

func TestRightPipelinesAreNotBlamed(t *testing.T) {
	const ir = `declare void @g(i32)
define i32 @f(ptr %p, i32 %a) {
  %v = load i32, ptr %p
  %less = icmp slt i32 %v, %a
  br i1 %less, label %call, label %end
call:
  call void @g(i32 %v)
  br label %end
end:
  %r = xor i32 %v, %a
  ret i32 %r
}
`
	llc, older, dir := harness.Tool(t, "llc"), harness.OlderTool(t, "llc"), t.TempDir()
	write(t, dir, "f.ll", ir)
	for _, flags := range [][]string{
		{"-llc", llc, "-mtriple=x86_64", "-O0"},
		{"-llc", llc, "-mtriple=aarch64", "-O3", "-global-isel"},
		{"-llc", older, "-mtriple=riscv64", "-O2"},
	} {
		assert.Regexp(t, "^f: (proved|tested)", runMirrun(t, dir, append([]string{"validate", "-z3=", "-strict", "f.ll"}, flags...)...))
	}
}

func TestRunLinesOfLLCAreValidated(t *testing.T) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	write(t, dir, "f.mir", "# RUN: llc -mtriple=x86_64 -run-pass=machine-cse -o - %s\n"+repeated)
	assert.Contains(t, runMirrun(t, dir, "test", "-v", "-strict", "-z3=", "-llc", llc, "f.mir"), "f: proved: it is the same computation")
}

// The legalizer widens this sum, which then cannot overflow. Selection narrows it again, and keeps nsw.
func TestPoisonMayReturnWhereTheIRHasIt(t *testing.T) {
	llc, folder := harness.Tool(t, "llc"), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "sum.ll"), []byte(`target triple = "riscv64"
define signext i32 @f(i32 signext %a, i32 signext %b) {
  %sum = add nsw i32 %a, %b
  ret i32 %sum
}`), 0o666))
	assert.Regexp(t, "^f: (proved|tested)", runMirrun(t, folder, "validate", "-z3=", "-llc", llc, "-global-isel", "sum.ll"))
}
