package fppromote_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/pass/fppromote"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
)

const examples = "../../../testdata/ll/fp-promote/*.ll"

func parse(t testing.TB, text string) *ir.Module {
	m, err := ir.Parse(&mir.Source{Name: "in.ll", Text: text})
	require.NoError(t, err)
	return m
}

func run(t *testing.T, input, program string, args ...string) string {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	require.Empty(t, stderr.String()) // faults in debug info are only warnings
	return string(out)
}

func promote(t *testing.T, text string) string {
	m := parse(t, text)
	require.NoError(t, fppromote.Run(m))
	run(t, m.String(), harness.Tool(t, "opt"), "-passes=verify", "-disable-output")
	return m.String()
}

func TestSeriesMatchesLongDouble(t *testing.T) {
	clang := harness.Tool(t, "clang")
	if !strings.HasPrefix(run(t, "", clang, "-dumpmachine"), "x86_64") {
		t.Skip("runs x86-64 code")
	}
	compile := func(flags ...string) string {
		return run(t, "", clang, append(flags, "-S", "-emit-llvm", "-o", "-", "testdata/series.c")...)
	}
	execute := func(module string) string {
		program := filepath.Join(t.TempDir(), "series")
		run(t, module, clang, "-x", "ir", "-", "-o", program, "-lm")
		return run(t, "", program)
	}
	want := execute(compile("-DREAL=long double"))
	assert.NotEqual(t, want, execute(compile("-DREAL=double")))
	assert.Equal(t, want, execute(promote(t, compile("-DREAL=double"))))
	assert.Equal(t, want, execute(promote(t, compile("-DREAL=float", "-g"))))
	assert.Contains(t, promote(t, compile("-DREAL=double", "-g", "-O2", "-fno-inline")), "@new_add")
}

func TestExamples(t *testing.T) {
	paths, _ := filepath.Glob(examples)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			run(t, promote(t, string(text)), harness.Tool(t, "FileCheck"), path)
		})
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`target triple = "aarch64-linux-gnu"`:                                               "not 'aarch64-linux-gnu'",
		`target triple = "x86_64-pc-windows-msvc"`:                                          "whose long double is x86_fp80",
		"declare double @llvm.experimental.constrained.sin.f64(double, metadata, metadata)": "strict floating point",
	} {
		assert.ErrorContains(t, fppromote.Run(parse(t, text)), want)
	}
}

// FuzzRun checks that what the reader accepts is promoted to something that it accepts.
func FuzzRun(f *testing.F) {
	paths, _ := filepath.Glob(examples)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := ir.Parse(&mir.Source{Text: text}); err == nil && fppromote.Run(m) == nil {
			parse(t, m.String())
		}
	})
}
