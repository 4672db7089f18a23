package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

// withHeaderOf19 has a key that LLVM 22 has renamed.
const withHeaderOf19 = `---
name: f
hasEHCatchret: false
body: |
  bb.0:
    $r12 = ADD16rr $r12, $r13, implicit-def $sr
...
`

func TestDumpOfAnotherRelease(t *testing.T) {
	config, llc, dir := harness.OlderTool(t, "llvm-config"), harness.OlderTool(t, "llc"), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("HOME", dir)
	t.Setenv("CXX", harness.Tool(t, "clang++"))
	t.Setenv("CXXFLAGS", "-O0")
	read := func(triple, text string, flags ...string) (int, string) {
		var out strings.Builder
		args := append([]string{"-llc", llc, "-mtriple", triple, "-"}, flags...)
		return cli.Main(cli.Invocation{Args: args, Stdin: strings.NewReader(text), Stdout: &out, Stderr: &out, Getenv: noVariables}), out.String()
	}
	typo := strings.Replace(withHeaderOf19, "ADD16rr", "ADD16rrr", 1)
	isKept := func(triple string, flags ...string) string {
		t.Helper()
		status, out := read(triple, typo, flags...)
		assert.Zero(t, status, out)
		assert.Contains(t, out, "ADD16rrr")
		return out
	}
	isKept("msp430")

	require.Contains(t, runMirrun(t, dir, "dump-llvm", "-llvm-config", config, "msp430"), "tables for msp430\n")
	status, out := read("msp430", typo)
	assert.Equal(t, 1, status)
	assert.Contains(t, out, "did you mean ADD16rr?")
	status, out = read("msp430", withHeaderOf19)
	assert.Zero(t, status, out)
	assert.Contains(t, out, "hasEHCatchret")
	status, out = read("msp430", strings.Replace(withHeaderOf19, "$r13", "7", 1))
	assert.Equal(t, 1, status, "the verifier knows the operands:\n%s", out)
	assert.Contains(t, runMirrun(t, dir, "describe", "-llc", llc, "-mtriple=msp430", "COPY"), "opcode 19 ")
	assert.Contains(t, runMirrun(t, dir, "describe", "-mtriple=msp430", "COPY"), "opcode 20 ")
	isKept("avr")
	isKept("msp430", "-lenient")

	// A test cannot rebuild llc, so it changes what was noted of it.
	entries, err := filepath.Glob(filepath.Join(cacheFolder(t), "mirrun/llvm/*/entry.json"))
	require.NoError(t, err)
	require.Len(t, entries, 1)
	entry, err := os.ReadFile(entries[0])
	require.NoError(t, err)
	write(t, "", entries[0], strings.Replace(string(entry), `"Size": `, `"Size": 1`, 1))
	assert.Equal(t, 1, strings.Count(isKept("msp430"), "mirrun dump-llvm -llvm-config="+config+" msp430"))
}

func cacheFolder(t *testing.T) string {
	folder, err := os.UserCacheDir()
	require.NoError(t, err)
	return folder
}
