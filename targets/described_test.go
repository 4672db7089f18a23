package targets_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/targets"
)

func toy(t testing.TB) string {
	text, err := os.ReadFile("../testdata/machines/toy.yaml")
	require.NoError(t, err)
	return string(text)
}

func describedBy(t *testing.T, text string) (*targets.Target, error) {
	file := filepath.Join(t.TempDir(), "toy.yaml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	return targets.New(targets.Spec{File: file})
}

func TestFactsFollowFromMeanings(t *testing.T) {
	target, err := describedBy(t, "\ufeff"+strings.ReplaceAll(strings.TrimSpace(toy(t)), "\n", "\r\n"))
	require.NoError(t, err)
	for name, flags := range map[string]string{
		"ADDr": "commutable", "SUBr": "", "LOADB": "may-load", "STOREW": "may-store", "BNEZ": "terminator, branch",
		"JUMP": "barrier, terminator, branch", "CALL": "call", "RET": "return, barrier, terminator",
	} {
		assert.Equal(t, flags, target.Opcode(name).Flags.String(), name)
	}
	assert.Equal(t, 0, target.Opcode("MUL").Operands[1].TiedTo)
	assert.Equal(t, "lr", target.RegName(target.Opcode("CALL").ImplicitDefs[0]))
	assert.False(t, target.Class("link").Allocatable)
}

func TestBuiltinDescriptions(t *testing.T) {
	for triple, layout := range map[string]string{"cpu74": "e-m:e-p:16", "tce": "E-p:32", "tcele": "e-p:32", "tcele64": "e-p:64", "mem3": "e-p:32"} {
		target, err := targets.New(targets.Spec{Triple: triple, Features: "-ld8,+mul"})
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(target.DataLayout(), layout), triple)
		assert.Equal(t, strings.HasPrefix(triple, "tce"), target.HasFeature("ld16") && target.HasFeature("mul") && !target.HasFeature("ld8"))
	}
}

// Each case is an edit of the tutorial's machine, with « where the error must point.
func TestFaultsInDescriptions(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"word: 32", "«wrod: 32", "did you mean word?"},
		{"word: 32", "word: «8", "16, 32"},
		{"format: 1", "format: «2", "no format 2"},
		{"results: [a]", "results: [«q]", "no register q"},
		{"does: r = k", "does: r = «kk", "no operand kk"},
		{"does: r = k", "does: r = k «k", "cannot stand here"},
		{"does: r = k", "does: «k = r", "only a register or memory"},
		{"does: r = k", "does: «r = r + k", "tied to it"},
		{"k:any", "k:«anny", "did you mean any?"},
		{"needs: mul", "needs: «div", "no feature div"},
		{"name: JUMP", "name: «COPY", "already an instruction"},
		{"[r gpr, i short]", "[r gpr, «i]", "1 values for the 2 variables"},
		{`"r:gpr, x:gpr=r,`, `«"r:gpr, x:gpr=y,`, "cannot be tied"},
		{"link: [lr]", "link: {registers: [lr], holds: «3 x i8}", "4 x i8"},
		{"link: [lr]", "link: {registers: [lr, «d], holds: double}", "cannot hold a double"},
		{"gpr: [a, b, c, d, fp, sp]", "gpr: {registers: [a, b, c, d, fp, sp], holds: «float}", "holds words"},
		{"does: r = k", "does: «r = fabs(k)", "class that holds floats"},
		{"does: r = k", "does: «r = stof(k)", "holds one float"},
		{"does: r = k", "does: «r = splat(k)", "makes a vector"},
		{"does: r = k", `does: «"r = lane(k, 0)"`, "takes a vector"},
		{"does: r = k", `does: «"r = mem64[k]"`, "wider than a word"},
	} {
		before, after, _ := strings.Cut(strings.Replace(toy(t), c.from, c.to, 1), "«")
		_, err := describedBy(t, before+after)
		var fault *machinedesc.Error
		require.ErrorAs(t, err, &fault, c.to)
		assert.Contains(t, fault.Message+"; "+fault.Fix, c.want)
		assert.Equal(t, []int{strings.Count(before, "\n") + 1, len(before) - strings.LastIndex(before, "\n")}, []int{fault.Line, fault.Column}, c.to)
	}
}

func TestFlagsAreReserved(t *testing.T) {
	target, err := describedBy(t, strings.NewReplacer("link: [lr]", "link: [lr]\n  status: [sr]\n  other: [x]",
		"does: r = k}", `does: "r = k; $sr = k == 0"}`).Replace(toy(t)))
	require.NoError(t, err)
	for name, want := range map[string]bool{"sr": true, "x": false, "a": false} {
		r, _ := target.Reg(name)
		assert.Equal(t, want, target.Reserved(r), name)
	}
}

func FuzzDescription(f *testing.F) {
	f.Add(toy(f))
	f.Add(strings.NewReplacer("link: [lr]", "link: [lr]\n  v: {registers: [v0], holds: 2 x float}",
		"instructions:", `instructions:
  - {name: V, operands: "r:v, x:v, k:gpr", does: "r = folt(x, k) ? pack(lane(x, 1), k) : fneg(x)"}`).Replace(toy(f)))
	f.Fuzz(func(t *testing.T, text string) {
		target, err := describedBy(t, text)
		for id := 0; err == nil && id < target.NumOpcodes(); id++ {
			assert.NotEmpty(t, target.OpcodeByID(targets.OpcodeID(id)).Name)
		}
	})
}
