package targets_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/targets"
)

func TestRegeneratingChangesNothing(t *testing.T) {
	config, compiler := harness.Tool(t, "llvm-config"), harness.Tool(t, "clang++")
	if os.Getenv("CI") != "true" {
		t.Skip("takes most of a minute; set CI=true to run it")
	}
	folder := t.TempDir()
	regenerate := exec.Command("../tools/regenerate", folder)
	regenerate.Env = append(os.Environ(), "LLVM_CONFIG="+config, "CXX="+compiler)
	out, err := regenerate.CombinedOutput()
	require.NoError(t, err, "%s", out)
	generated := []string{"../internal/machine/dialect/names.txt"}
	for _, name := range targets.Names() {
		generated = append(generated, "data/"+name+".txt")
	}
	for _, name := range generated {
		fresh, err := os.ReadFile(filepath.Join(folder, filepath.Base(name)))
		require.NoError(t, err)
		checkedIn, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(fresh, checkedIn), "%s is out of date: run tools/regenerate", name)
	}
}

func TestTriplesAndLayoutsAreLLCs(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for _, c := range triples {
		run := exec.Command(llc, "-mtriple="+c.given, "-stop-after=pre-isel-intrinsic-lowering", "-o", "-")
		run.Stdin = strings.NewReader("")
		out, err := run.CombinedOutput()
		require.NoError(t, err, "%s", out)
		target := on(t, c.given)
		assert.Contains(t, string(out), `target triple = "`+target.Triple().String()+`"`)
		assert.Contains(t, string(out), `target datalayout = "`+target.DataLayout()+`"`)
	}
}

func TestEveryArchOfLLCIsKnown(t *testing.T) {
	out, err := exec.Command(harness.Tool(t, "llc"), "--version").Output()
	require.NoError(t, err)
	arches := regexp.MustCompile(`(?m)^ +(\S+) +- `).FindAllStringSubmatch(string(out), -1)
	require.NotEmpty(t, arches)
	for _, arch := range arches {
		assert.Positive(t, open(t, targets.Spec{Arch: arch[1]}).PointerBits(), arch[1])
	}
}

func TestEveryCPUOfLLCIsKnown(t *testing.T) {
	listed := 0
	for _, name := range targets.Names() {
		target := open(t, targets.Spec{Arch: name})
		help, _ := exec.Command(harness.Tool(t, "llc"), "-mtriple="+target.Triple().String(), "-mcpu=help").CombinedOutput()
		list, _, _ := strings.Cut(string(help), "Available features")
		for line := range strings.Lines(list) {
			if cpu, _, ok := strings.Cut(line, " - "); ok {
				assert.True(t, target.KnowsCPU(strings.TrimSpace(cpu)), "%s %s", name, cpu)
				listed++
			}
		}
	}
	assert.Greater(t, listed, 500)
	assert.True(t, open(t, targets.Spec{Triple: "arm64-apple-macos", CPU: "apple-m2"}).HasFeature("bf16"))
}
