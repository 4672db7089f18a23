package targets_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

func TestDescriptionIsOneBoundedDocument(t *testing.T) {
	const machine = `format: 1
name: toy
word: 32
endian: little
classes: {gpr: [a, b, fp, sp]}
calls: {arguments: [a], results: [a], saved: [fp]}
stack: {pointer: sp, frame-pointer: fp}
instructions:
  - {name: RET, does: return}
`
	doubling := "  - &a0 " + strings.Repeat("x", 1000) + "\n"
	for i := range 64 {
		doubling += fmt.Sprintf("  - &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	family := fmt.Sprintf("  - {name: \"%s\", does: return, for: {X: [%s]}}\n", strings.Repeat("{X}", 1000), strings.Repeat("A", 50_000))
	for _, c := range [][2]string{
		{"...\n", ""},
		{"---\n# nothing\n", ""},
		{"---\nword: 16\n", "toy.yaml:10:1: a description is one YAML document"},
		{"---\n[\n", "this is not YAML"},
		{"  - &a [*a]\n", "toy.yaml:10:9: this alias is part of what it stands for"},
		{doubling, "limit of 16 MiB"},
		{family, "limit of 16 MiB"},
	} {
		file := filepath.Join(t.TempDir(), "toy.yaml")
		require.NoError(t, os.WriteFile(file, []byte(machine+c[0]), 0o600))
		if _, err := targets.New(targets.Spec{File: file}); c[1] == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c[1])
		}
	}
}
