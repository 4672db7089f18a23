package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

const repeated = `---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $edi
    %0:gr32 = COPY $edi
    %1:gr32 = ADD32ri %0, 1, implicit-def dead $eflags
    %2:gr32 = ADD32ri %0, 1, implicit-def dead $eflags
    $eax = COPY %2
    RET 0, $eax
...
`

func write(t testing.TB, dir, name, text string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

func TestPassesMixWithLLVMs(t *testing.T) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	write(t, dir, "f.mir", repeated)
	out := runMirrun(t, dir, "-llc", llc, "-mtriple=x86_64", "-run-pass=none,machine-cse,llc:machineverifier,xray-expand", "f.mir")
	assert.Equal(t, 1, strings.Count(out, "ADD32ri"))
}

func TestRunnerUpdatesTestsOfLLVMsPasses(t *testing.T) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	write(t, dir, "f.mir", "# RUN: llc -mtriple=x86_64 -run-pass=machine-cse -o - %s | FileCheck %s\n# RUN: not llc -run-pass=nope %s\n"+repeated)
	assert.Contains(t, runMirrun(t, dir, "test", "-update", "-llc", llc, "f.mir"), "1 updated")
	assert.Contains(t, runMirrun(t, dir, "test", "-llc", llc, "f.mir"), "1 passed")
}

func TestRunnerUpdatesIRTestsThatStopAtMIR(t *testing.T) {
	llc, dir := harness.Tool(t, "llc"), t.TempDir()
	const ir = "define i32 @f(i32 %a) {\n  ret i32 %a\n}\n"
	write(t, dir, "f.ll", "; RUN: llc -mtriple=x86_64 -stop-after=finalize-isel < %s | FileCheck %s\n"+ir)
	assert.Contains(t, runMirrun(t, dir, "test", "-update", "-llc", llc, "f.ll"), "1 updated")
	text, err := os.ReadFile(filepath.Join(dir, "f.ll"))
	require.NoError(t, err)
	assert.Contains(t, string(text), "{\n  ; CHECK-LABEL: name: f\n  ; CHECK: bb.0 (%ir-block.0):\n  ; CHECK-NEXT:   liveins: $edi\n")

	write(t, dir, "s.ll", "; RUN: llc -mtriple=x86_64 < %s | FileCheck %s\n; CHECK: retq\n"+ir)
	assert.Contains(t, runMirrun(t, dir, "test", "-regenerate", "-llc", llc, "s.ll"), "FileCheck gets assembly")
}

// BenchmarkSuite runs the same 500 tests with our runner, and with lit, llc and FileCheck.
func BenchmarkSuite(b *testing.B) {
	dir, jobs := b.TempDir(), fmt.Sprint("-j=", runtime.GOMAXPROCS(0))
	const header = "# RUN: llc -mtriple=x86_64-linux -run-pass=xray-instrumentation -o - %s | FileCheck %s\n" +
		"--- |\n  define void @f() \"function-instrument\"=\"xray-always\" { ret void }\n...\n"
	for i := range 500 {
		write(b, dir, fmt.Sprint(i, ".mir"), header+strings.Replace(repeated, ", 1,", fmt.Sprint(", ", i, ","), 1))
	}
	runMirrun(b, dir, "test", "-update", ".")
	b.Run("mirrun", func(b *testing.B) {
		for b.Loop() {
			out, err := exec.Command("mirrun", "test", jobs, dir).CombinedOutput()
			require.NoError(b, err, "%s", out)
			assert.Equal(b, "500 passed\n", string(out))
		}
	})
	b.Run("lit", func(b *testing.B) {
		llc, err := filepath.EvalSymlinks(harness.Tool(b, "llc"))
		require.NoError(b, err)
		write(b, dir, "lit.cfg", fmt.Sprintf("import lit.formats\nconfig.name = 'suite'\nconfig.suffixes = ['.mir']\n"+
			"config.test_format = lit.formats.ShTest()\nconfig.environment['PATH'] = %q\n", filepath.Dir(llc)))
		lit := harness.Tool(b, "lit")
		for b.Loop() {
			out, err := exec.Command(lit, "-q", strings.Replace(jobs, "=", "", 1), dir).CombinedOutput()
			require.NoError(b, err, "%s", out)
		}
	})
}
