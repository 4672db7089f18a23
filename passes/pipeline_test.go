package passes_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// module returns n functions called f0, f1, … of seven lines each.
func module(t *testing.T, n int) *mir.Module {
	t.Helper()
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "---\nname: f%d\nbody: |\n  bb.7:\n    NOOP\n    RET64\n...\n", i)
	}
	m, err := mirparse.Parse("t.mir", []byte(text.String()), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	require.NoError(t, err)
	return m
}

type runFunc = func(*mir.Function, *passes.Context) error

func pipeline(runs ...runFunc) (p passes.Pipeline) {
	for i, run := range runs {
		p.Passes = append(p.Passes, passes.Pass{Name: fmt.Sprint("p", i), Run: run})
	}
	return p
}

func nothing(*mir.Function, *passes.Context) error { return nil }

func eraseFirst(f *mir.Function, _ *passes.Context) error {
	for in := range f.Instrs() {
		in.Erase()
		break
	}
	return nil
}

func instrs(f *mir.Function) []*mir.Instr { return slices.Collect(f.Instrs()) }

func TestPropertiesFlowFromPassToPass(t *testing.T) {
	m := module(t, 1)
	findings, err := passes.Pipeline{Passes: []passes.Pass{
		{Name: "legalize", Requires: mir.IsSSA, Sets: mir.Legalized, Run: nothing},
		{Name: "leave-ssa", Requires: mir.Legalized, Clears: mir.IsSSA, Run: nothing},
		{Name: "late", Requires: mir.Legalized | mir.IsSSA | mir.Selected, Run: eraseFirst},
	}}.Run(m)

	require.Error(t, err)
	require.Len(t, findings, 1)
	assert.Equal(t, "pass 'late' requires isSSA, selected, which function 'f0' does not have", findings[0].Message)
	assert.Equal(t, 2, findings[0].Position().Line)
	assert.Len(t, instrs(m.Functions[0]), 2, "a refused pass must not run")
}

func TestRefusalStopsOnlyItsFunction(t *testing.T) {
	atRet := func(f *mir.Function) *mir.Diagnostic { return f.Errorf(instrs(f)[1].Pos, "no") }
	for name, c := range map[string]struct {
		refuse runFunc
		want   string
	}{
		"diagnostic": {func(f *mir.Function, _ *passes.Context) error { return atRet(f) }, `^t.mir:6:5: error: no$`},
		"wrapped":    {func(f *mir.Function, _ *passes.Context) error { return fmt.Errorf("so: %w", atRet(f)) }, `^t.mir:6:5: error: no$`},
		"list":       {func(f *mir.Function, _ *passes.Context) error { return mir.Diagnostics{atRet(f), atRet(f)} }, `^t.mir:6:5: error: no\nt.mir:6:5: error: no$`},
		"reported":   {func(f *mir.Function, c *passes.Context) error { c.Report(atRet(f)); return nil }, `^t.mir:6:5: error: no$`},
		"plain":      {func(*mir.Function, *passes.Context) error { return errors.New("no") }, `^t.mir:2:\d+: error: pass 'p0' refused function 'f0': no$`},
	} {
		t.Run(name, func(t *testing.T) {
			m := module(t, 2)
			_, err := pipeline(func(f *mir.Function, ctx *passes.Context) error {
				if f.Name != "f0" {
					return nil
				}
				return c.refuse(f, ctx)
			}, eraseFirst).Run(m)

			require.ErrorAs(t, err, new(mir.Diagnostics))
			assert.Regexp(t, c.want, err.Error())
			assert.Len(t, instrs(m.Functions[0]), 2)
			assert.Len(t, instrs(m.Functions[1]), 1)
		})
	}
}

func TestFindingsComeInSourceOrder(t *testing.T) {
	findings, err := pipeline(func(f *mir.Function, c *passes.Context) error {
		c.Warnf(instrs(f)[1].Pos, "late")
		c.Remarkf(instrs(f)[0].Pos, "early")
		return nil
	}).Run(module(t, 100))

	require.NoError(t, err)
	require.Len(t, findings, 200)
	for i := range 100 {
		assert.EqualError(t, findings[2*i], fmt.Sprintf("t.mir:%d:5: remark: early", 7*i+5))
		assert.EqualError(t, findings[2*i+1], fmt.Sprintf("t.mir:%d:5: warning: late", 7*i+6))
	}
}

func TestPanicNamesPassAndFirstFunction(t *testing.T) {
	_, err := pipeline(nothing, func(f *mir.Function, _ *passes.Context) error {
		if f.Name >= "f3" {
			panic("lost")
		}
		return f.Errorf(mir.NoPos, "a bug outranks this")
	}).Run(module(t, 10))

	var bug *passes.InternalError
	require.ErrorAs(t, err, &bug)
	assert.EqualError(t, bug, "pass 'p1' failed on function 'f3': lost")
	assert.Contains(t, bug.Detail, "pipeline_test.go")
}

func TestChangesComeByFunctionThenPass(t *testing.T) {
	var changes []passes.Change
	p := pipeline(eraseFirst, nothing, eraseFirst)
	p.OnChange = func(c passes.Change) { changes = append(changes, c) }
	_, err := p.Run(module(t, 50))

	require.NoError(t, err)
	require.Len(t, changes, 100)
	for i := range 50 {
		first, second, name := changes[2*i], changes[2*i+1], fmt.Sprint("f", i)
		assert.Equal(t, []string{name, "p0", name, "p2"}, []string{first.Function, first.Pass, second.Function, second.Pass})
		assert.Contains(t, first.Before, "NOOP")
		assert.NotContains(t, first.After, "NOOP")
		assert.Equal(t, first.After, second.Before)
	}
}

func TestSettingsReachThePass(t *testing.T) {
	for settings, wantNumber := range map[passes.Settings]int{{OptLevel: 1}: 7, {OptLevel: 3, LLCCompat: true}: 0} {
		var got passes.Settings
		number := -1
		p := pipeline(func(f *mir.Function, c *passes.Context) error {
			got, number = c.Settings, instrs(f)[0].Block().Number
			return nil
		})
		p.Settings = settings
		_, err := p.Run(module(t, 1))

		require.NoError(t, err)
		assert.Equal(t, settings, got)
		assert.Equal(t, wantNumber, number)
	}
}
