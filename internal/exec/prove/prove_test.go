package prove

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

type loaded struct {
	Side
	program *interp.Program
}

func parse(t testing.TB, triple string) *mir.Module {
	text, err := os.ReadFile(filepath.Join("testdata", triple+".mir"))
	require.NoError(t, err)
	m, err := mirparse.Parse(triple, text, mirparse.Options{Target: targets.Spec{Triple: triple}})
	require.NoError(t, err)
	return m
}

func load(t testing.TB, m *mir.Module, name string) loaded {
	p, err := interp.Load(m, interp.Options{Alone: true})
	require.NoError(t, err)
	return loaded{Side{p.Code, p.Code.Lower(m.Function(name))}, p}
}

func (l loaded) run(in interp.Inputs) (interp.Result, error) {
	return l.program.Run(interp.Call{Function: l.Function.Source.Name, Manner: interp.Bare, Inputs: in})
}

// In each file, a function F is followed by some called F.EXPECTED_what. Of those that are
// "found", the input must show it; of a "suspect", no run can.
func TestPairs(t *testing.T) {
	for _, triple := range []string{"aarch64", "x86_64", "amdgcn"} {
		m := parse(t, triple)
		for _, f := range m.Functions {
			if name, variant, ok := strings.Cut(f.Name, "."); ok {
				expected, _, _ := strings.Cut(variant, "_")
				t.Run(f.Name, func(t *testing.T) { checkPair(t, load(t, m, name), load(t, m, f.Name), expected) })
			}
		}
	}
}

func checkPair(t *testing.T, before, after loaded, expected string) {
	p, err := New(before.Side, after.Side)
	require.NoError(t, err)
	require.Equal(t, expected == "same", p.Same())
	if expected == "same" {
		return
	}
	answer := p.Refines(t.Context(), harness.Solver(t))
	require.Equal(t, map[string]Outcome{"holds": Holds, "found": Found, "suspect": Found, "open": GaveUp}[expected], answer.Outcome, answer.Reason)
	switch expected {
	case "open":
		assert.Regexp(t, "a loop may run more than 16 times|an exception|too large", answer.Reason)
	case "found":
		was, err := before.run(answer.Inputs)
		require.NoError(t, err)
		if now, err := after.run(answer.Inputs); err == nil {
			assert.NotEqual(t, fmt.Sprint(was.Observed), fmt.Sprint(now.Observed))
		}
	}
}

func TestReach(t *testing.T) {
	m, solver := parse(t, "aarch64"), harness.Solver(t)
	side := load(t, m, "rare")
	p, err := New(side.Side, load(t, m, "rare").Side)
	require.NoError(t, err)
	blocks := slices.Collect(side.Function.Source.Blocks())
	rare, never := blocks[1].First(), blocks[2].First()

	answer := p.Reach(t.Context(), solver, []*mir.Instr{rare, never})
	require.Equal(t, Found, answer.Outcome)
	result, err := side.run(answer.Inputs)
	require.NoError(t, err)
	var ran []*mir.Instr
	for in := range result.Counts {
		ran = append(ran, in)
	}
	assert.True(t, slices.Contains(ran, rare))
	assert.Equal(t, Holds, p.Reach(t.Context(), solver, []*mir.Instr{never}).Outcome)
	assert.Equal(t, Found, p.Reach(t.Context(), solver, nil).Outcome)
}

func TestWhatIsBeyondIsNamed(t *testing.T) {
	m := parse(t, "aarch64")
	for name, want := range map[string]string{
		"indexed":       "LDRXroX uses an address in the frame or among the constants that is not fixed",
		"never_defined": "no run of Before is defined",
	} {
		_, err := New(load(t, m, name).Side, load(t, m, name).Side)
		assert.EqualError(t, err, want)
	}
}

func BenchmarkSame(b *testing.B) {
	m := parse(b, "aarch64")
	before, after := load(b, m, "call"), load(b, m, "call.same_other_register")
	for b.Loop() {
		p, err := New(before.Side, after.Side)
		require.NoError(b, err)
		require.True(b, p.Same())
	}
}
