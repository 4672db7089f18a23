package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/targets"
)

// TestTableOfTargets tries every pass on every target, and compares with docs/passes.md.
func TestTableOfTargets(t *testing.T) {
	others := slices.DeleteFunc(targets.Names(), func(name string) bool { return name == "x86" || name == "aarch64" || name == "riscv" })
	columns := [][]string{
		{"x86_64"}, {"i386"}, {"aarch64"}, {"riscv64"}, {"cpu74", "tce", "tcele", "tcele64", "mem3"}, append(others, "riscv32"),
	}
	listed := regexp.MustCompile(`(?m)^\S+`).FindAllString(runMirrun(t, "", "passes"), -1)
	rows := regexp.MustCompile("(?m)^\\| \\[`(.+?)`\\].*? \\| .*? \\| (.*) \\|$").FindAllStringSubmatch(page(t, "docs/passes.md"), -1)
	require.Len(t, rows, len(listed)-1, "each pass but none has a row")
	for i, row := range rows {
		pass := row[1]
		assert.Equal(t, listed[i+1], pass)
		var cells []string
		for _, triples := range columns {
			cell := support(pass, triples[0])
			if slices.ContainsFunc(triples, func(triple string) bool { return support(pass, triple) != cell }) {
				cell = "some"
			}
			cells = append(cells, cell)
		}
		assert.Equal(t, strings.Join(cells, " | "), row[2], pass)
	}
}

// support runs pass on a function that asks for everything, and words the outcome.
func support(pass, triple string) string {
	const ir = `define void @f() "function-instrument"="xray-always" { ret void }`
	language, input := "mir", "--- |\n  "+ir+"\n...\n---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    PATCHABLE_FUNCTION_ENTER\n"
	if pass == "fp-promote" || pass == "irtranslator" {
		language, input = "ir", ir
	}
	args := []string{"-w", "-x", language, "-march", triple, "-run-pass", pass, "-"}
	if strings.HasPrefix(triple, "riscv") {
		args = append(args, "-mattr=+c,+d") // which its sleds need
	}
	var out strings.Builder
	switch status := cli.Main(cli.Invocation{Args: args, Stdin: strings.NewReader(input), Stdout: &out, Stderr: &out, Getenv: noVariables}); {
	case status == 1:
		return "no"
	case status != 0:
		return out.String()
	case pass == "xray-expand" && !strings.Contains(out.String(), "xray_instr_map"):
		return "no sleds"
	}
	return "yes"
}
