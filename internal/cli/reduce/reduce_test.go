package reduce_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli/reduce"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

var x86 = targets.Spec{Triple: mirgen.Triple}

func check(text string) error {
	m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: x86})
	if err == nil {
		_, err = passes.Pipeline{}.Run(m)
	}
	return err
}

func reduced(t *testing.T, ctx context.Context, text string, jobs int, interesting func(string) bool) string {
	m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: x86})
	require.NoError(t, err)
	r := reduce.Reducer{
		Target: x86, Jobs: jobs, Improved: func(_, _ string) error { return nil },
		Test: func(_ context.Context, candidate string) (bool, error) { return interesting(candidate), nil },
	}
	result, err := r.Reduce(ctx, m)
	require.NoError(t, err)
	return result
}

func TestOneInstructionIsLeft(t *testing.T) {
	for seed := range 8 {
		text := mirgen.Function().Example(seed)
		lines := strings.Split(text, " = ")
		opcode := " " + strings.Fields(lines[len(lines)/2])[0] + " "
		interesting := func(candidate string) bool {
			assert.NoError(t, check(candidate), candidate)
			return strings.Contains(candidate, opcode)
		}
		result := reduced(t, t.Context(), text, 1, interesting)
		assert.Less(t, strings.Count(result, "\n"), 14, result)
		assert.Equal(t, result, reduced(t, t.Context(), text, 3, interesting))
	}
}

func TestAFaultOfTheInputIsKept(t *testing.T) {
	const text = "name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    $ecx = MOV32ri 1\n  bb.1:\n    $eax = MOV32rr $edx\n    RET64\n"
	result := reduced(t, t.Context(), text, 2, func(candidate string) bool {
		_, unverified := check(candidate).(mir.Diagnostics)
		return unverified
	})
	assert.Equal(t, "---\nname:            f\ntracksRegLiveness: true\nbody:             |\n  bb.0:\n    $eax = MOV32rr $edx\n...\n", result)
}

func TestAnInterruptionKeepsTheBest(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	text, last, runs := mirgen.Function().Example(1), "", 0
	result := reduced(t, ctx, text, 1, func(candidate string) bool {
		if runs++; runs == 3 {
			interrupt()
			return false
		}
		last = candidate
		return true
	})
	assert.Equal(t, last, result)
}

func TestCompiledCodeAtEachStage(t *testing.T) {
	llc := harness.Tool(t, "llc")
	ir, err := exec.Command(harness.Tool(t, "clang"), "--target="+mirgen.Triple, "-O2", "-g", "-S", "-emit-llvm", "-o", "-", "../../../testdata/c/frames.c").Output()
	require.NoError(t, err)
	run := func(input string, args ...string) (string, error) {
		cmd := exec.Command(llc, append(args, "-mtriple="+mirgen.Triple, "-o", "-")...)
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.Output()
		return string(output), err
	}
	for _, stage := range []string{"finalize-isel", "prologepilog"} {
		text, err := run(string(ir), "-stop-after="+stage)
		require.NoError(t, err)
		result := reduced(t, t.Context(), text, 2, func(candidate string) bool { return strings.Contains(candidate, " IMUL") })
		assert.Less(t, strings.Count(result, "\n"), 12, result)
		_, err = run(result, "-x", "mir", "-run-pass=none")
		assert.NoError(t, err, result)
	}
}
