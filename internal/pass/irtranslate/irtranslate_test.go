package irtranslate

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Whatever is read, each function is either translated or refused.
func FuzzReference(f *testing.F) {
	sample, err := os.ReadFile("../../../testdata/ll/Inputs/operations.ll")
	require.NoError(f, err)
	var machines []*targets.Target
	for _, triple := range []string{"x86_64", "aarch64", "riscv32"} {
		target, err := targets.New(targets.Spec{Triple: triple})
		require.NoError(f, err)
		machines = append(machines, target)
	}
	parts := strings.Split(string(sample), "define ")
	for i, function := range parts[1:] {
		f.Add(parts[0]+"define "+function, uint(i))
	}
	f.Fuzz(func(t *testing.T, text string, machine uint) {
		source, _, err := ir.ParsePartly(&mir.Source{Name: "f.ll", Text: text})
		if err != nil {
			return
		}
		m, refused, err := Reference(source, machines[machine%uint(len(machines))], Compiler{})
		for _, function := range source.Functions {
			if name := function.Name.Text; err == nil && function.Blocks != nil {
				require.NotEqual(t, m.Function(name) == nil, refused[name] == nil, name)
			}
		}
	})
}
