package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

func outcome(dir string, args ...string) (status int, output string) {
	var out strings.Builder
	status = cli.Main(cli.Invocation{Args: args, Stdout: &out, Stderr: &out, Dir: dir, Getenv: noVariables})
	return status, out.String()
}

func TestProgramsCallTheLibrary(t *testing.T) {
	compareWithQEMU(t, "library.c", "-O1", "-run-pass=irtranslator", "-stop-before=finalize-isel", "-stop-before=prologepilog", "-O0", "-O2")
}

func TestProgramsUseTheLanguage(t *testing.T) {
	const generic = "-global-isel -global-isel-abort=0 "
	compareWithQEMU(t, "language.c", "-O2 -fstack-clash-protection", "-run-pass=irtranslator", "-stop-before=finalize-isel", "-stop-before=greedy", "-O2",
		generic+"-stop-before=legalizer", generic+"-stop-before=instruction-select")
}

// compareWithQEMU holds a program, at the stages that llc's flags give, to what it prints when it is finished.
func compareWithQEMU(t *testing.T, source, flags string, stages ...string) {
	clang, llc := harness.Tool(t, "clang"), harness.Tool(t, "llc")
	features := map[string]string{"x86_64": "-mattr=+sse2", "aarch64": "-mattr=+neon", "riscv64": "-mattr=+d"} // that their conventions need
	for _, machine := range []string{"x86_64", "aarch64", "riscv64"} {
		t.Run(machine, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			compile := func(args ...string) {
				message, err := exec.Command(clang, append(args, strings.Fields("--target="+machine+"-linux-gnu "+flags)...)...).CombinedOutput()
				require.NoError(t, err, "%s", message)
			}
			code, program := filepath.Join(dir, "f.ll"), filepath.Join(dir, "f")
			compile(root+"testdata/c/"+source, "-S", "-emit-llvm", "-o", code)
			compile(code, "-static", "-fuse-ld=lld", "-lm", "-o", program)
			want, err := exec.Command(harness.Emulator(t, machine), program).Output()
			require.EqualError(t, err, "exit status 3")
			for _, stage := range stages {
				if machine == "x86_64" && strings.Contains(stage, "-global-isel") {
					continue // llc's is too incomplete
				}
				status, got := outcome(dir, append([]string{"exec", "-llc", llc, "f.ll", features[machine]}, strings.Fields(stage)...)...)
				assert.Equal(t, string(want), got, stage)
				assert.Equal(t, 3, status, stage)
			}
		})
	}
}

func TestRunLinesBlameAPassOfLLVMs(t *testing.T) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	// The load's claim to be invariant is false, and lets the second be dropped.
	write(t, dir, "f.mir", `# run: @f(@g) == 5
--- |
  @g = global i32 1
  define i32 @f(ptr %p) { unreachable }
...
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $x0
    %0:gpr64common = COPY $x0
    %1:gpr32 = LDRWui %0, 0 :: (dereferenceable invariant load (s32))
    %2:gpr32 = MOVi32imm 4
    STRWui %2, %0, 0
    %3:gpr32 = LDRWui %0, 0 :: (dereferenceable invariant load (s32))
    %4:gpr32 = ADDWrr %1, %3
    $w0 = COPY %4
    RET_ReallyLR implicit $w0
`)
	for _, passes := range [][]string{
		{"-run-pass=llc:dead-mi-elimination,machine-cse,machine-sink"},
		{"-start-before=early-machinelicm", "-stop-after=machine-sink"},
	} {
		status, output := outcome(dir, append(passes, "-llc", llc, "-mtriple=aarch64", "f.mir")...)
		assert.Equal(t, 1, status)
		assert.Contains(t, output, "f.mir:1:18: error: after pass 'machine-cse', @f(@g) gives 2, not 5")
	}
}

func TestRunLinesOfIRAreUpdated(t *testing.T) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	write(t, dir, "f.ll", "; run: @f(6)\ndefine i32 @f(i32 %a) {\n  %b = mul i32 %a, 7\n  ret i32 %b\n}\n")
	flags := []string{"-llc", llc, "-mtriple=riscv32", "-stop-after=finalize-isel", "f.ll"}
	status, output := outcome(dir, flags...)
	assert.Equal(t, 1, status)
	assert.Contains(t, output, "the run line states no result; @f(6) gives 42")
	runMirrun(t, dir, append(flags, "-update")...)
	assert.Contains(t, runMirrun(t, dir, flags...), "PseudoRET")
}
