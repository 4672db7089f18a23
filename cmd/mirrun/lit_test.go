//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

// suiteConfig gets its facts from llvm-config, as a build's own does from CMake.
const suiteConfig = `import os, subprocess, lit.formats
tools = %q
ask = lambda flag: subprocess.check_output([tools + "/llvm-config", flag], text=True).strip()
config.name = "Suite"
config.test_format = lit.formats.ShTest()
config.test_exec_root = %q
config.suffixes = [".ll", ".mir", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = tools + os.pathsep + os.environ["PATH"]
config.targets = frozenset(ask("--targets-built").split())
config.target_triple = ask("--host-target")
for name in ["default_triple", "target=" + config.target_triple] + [t.lower() + "-registered-target" for t in config.targets]:
    config.available_features.add(name)
if ask("--assertion-mode") == "ON":
    config.available_features.add("asserts")
`

func writeTree(t *testing.T, files map[string]string) (dir string) {
	dir = t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777))
		write(t, dir, name, text+"\n")
	}
	return dir
}

func TestVerdictsAreLits(t *testing.T) {
	lit, llc := harness.Tool(t, "lit"), harness.Tool(t, "llc")
	real, err := filepath.EvalSymlinks(llc)
	require.NoError(t, err)
	const passes, fails, off = "RUN: true", "RUN: false", ":\n    config.unsupported = True"
	dir := writeTree(t, map[string]string{
		"lit.cfg.py": fmt.Sprintf(suiteConfig, filepath.Dir(real), t.TempDir()),
		"top.test":   passes, "top.txt": fails, "Inputs/a.ll": fails, "Output/a.ll": fails, "no-run.ll": "",

		"X86/lit.local.cfg": `if not "X86" in config.root.targets` + off,
		"X86/tools.ll": "; RUN: opt -S %s | llc -mtriple=x86_64 -filetype=obj | llvm-objdump -d - | FileCheck %s\n" +
			"; CHECK: retq\ndefine void @f() { ret void }",
		"X86/fails.mir":    fails,
		"X86/marked.mir":   "XFAIL: powerpc-registered-target\n" + fails,
		"X86/unmarked.mir": "XFAIL: *\n" + passes,
		"X86/asserts.mir":  "REQUIRES: asserts\n" + passes,
		"X86/triple.mir":   "REQUIRES: default_triple, target={{.*}}-linux{{.*}}, webassembly-registered-target\n" + passes,
		"X86/arch.mir":     "REQUIRES: riscv64-registered-target || thumb-registered-target\n" + fails,
		"X86/feature.mir":  "REQUIRES: moon\n" + fails,

		"Toy/lit.local.cfg":    `if "Toy" not in config.root.targets or "ARM" not in config.root.targets` + off,
		"Toy/no-run.ll":        "",
		"Toy/deep/a.mir":       fails,
		"Toy/on/lit.local.cfg": `config.unsupported = not ("Sparc" in config.targets and config.target_triple)`,
		"Toy/on/a.mir":         passes,

		"own/lit.local.cfg": `config.suffixes = [".mir", ".a.txt"]
config.excludes.add("old.mir")
config.available_features.add("moon")
config.substitutions.append(("%greet", "echo %who"))
config.substitutions += [(r"%who\b", "world"), ("%{n}", "1")]
config.environment["COLOR"] = "red"`,
		"own/b.a.txt": "REQUIRES: moon\nRUN: %greet %whom | grep 'world .whom'",
		"own/c.ll":    fails, "own/old.mir": fails, "own/pipe.mir": "RUN: false | true",
		"own/env.mir":      "RUN: env | grep COLOR=red",
		"own/redefine.mir": "RUN: test %{n} = 1\nREDEFINE: %{n} = 2\nRUN: test %{n} = %if moon %{2%}",
		"own/sub/lit.local.cfg": `if "moon" in config.available_features:
    config.substitutions.insert(0, ("%who", "%s"))
    config.substitutions.insert(0, ("%greet", "test -f"))
    config.pipefail = False
else` + off,
		"own/sub/a.mir": "RUN: %greet %who\nRUN: false | true", "own/sub/old.mir": fails,
	})
	kinds := map[string]string{"UNSUPPORTED": "SKIP", "UNRESOLVED": "FAIL", "XPASS": "FAIL"}
	for _, args := range []string{".", "Toy/deep own/sub X86/feature.mir own/b.a.txt", "--filter ::.x86/[a-m] --filter-out=FAILS ."} {
		args := strings.Fields("-a -j2 " + args)
		cmd := exec.Command(lit, args...)
		cmd.Dir = dir
		theirs, _ := cmd.CombinedOutput()
		var want, got []string
		for _, m := range regexp.MustCompile(`(?m)^([A-Z]+): Suite :: (\S+)`).FindAllStringSubmatch(string(theirs), -1) {
			if kind, differs := kinds[m[1]]; differs {
				m[1] = kind
			}
			want = append(want, m[1]+" "+m[2])
		}
		require.NotEmpty(t, want, string(theirs))
		ours := outputOf(dir, append([]string{"test", "-llc", llc}, args...)...)
		got = regexp.MustCompile(`(?m)^[A-Z]+ [^\s:]+`).FindAllString(ours, -1)
		assert.ElementsMatch(t, want, got, ours)
		assert.NotContains(t, ours, "warning")
	}
}

func TestLLCIsAskedOnceAndHasItsTools(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"bin/llc":         "#!/bin/sh\necho asked >>\"$0.log\"\nprintf 'Registered Targets:\\n  toy - A toy\\n'",
		"bin/toy-as":      "#!/bin/sh",
		"a/lit.local.cfg": "config.unsupported = 'Toy' not in config.root.targets", "a/a.ll": "REQUIRES: toy-registered-target\nRUN: toy-as",
		"b/lit.local.cfg": "config.unsupported = 'X86' not in config.root.targets", "b/b.ll": "RUN: false",
		"c.ll": "REQUIRES: default_triple\nRUN: false",
	})
	for _, name := range []string{"llc", "toy-as"} {
		require.NoError(t, os.Chmod(filepath.Join(dir, "bin", name), 0o777))
	}
	assert.Equal(t, "1 passed, 2 skipped\n", outputOf(dir, "test", "-s", "-llc=bin/llc", "."))
	log, err := os.ReadFile(filepath.Join(dir, "bin/llc.log"))
	require.NoError(t, err)
	assert.Equal(t, "asked\n", string(log))
}
