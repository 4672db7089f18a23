package view_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli/view"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// ladder returns a loop of n blocks that each may leave. All n registers are live
// in each of them, and none in the exits between.
func ladder(n int) string {
	var text strings.Builder
	text.WriteString("name: f\nbody: |\n  bb.0:\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "    %%%d:gr32 = MOV32ri 1\n", i)
	}
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "  bb.%d:\n    TEST32rr %%%[1]d, %%%[1]d, implicit-def $eflags\n    JCC_1 %%bb.%d, 4, implicit $eflags\n", i, i+1)
		fmt.Fprintf(&text, "  bb.%d:\n    RET64\n", n+2+i)
	}
	fmt.Fprintf(&text, "  bb.%d:\n    JCC_1 %%bb.1, 4, implicit undef $eflags\n  bb.%d:\n    RET64\n", n+1, n+2)
	return text.String()
}

func pageOf(t *testing.T, text string) string {
	m, err := mirparse.Parse("f.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: "x86_64"}})
	require.NoError(t, err)
	var record view.Record
	var page strings.Builder
	record.Add("input", m, nil)
	require.NoError(t, record.WritePage(&page))
	return page.String()
}

func TestSizeIsLinear(t *testing.T) {
	assert.Less(t, len(pageOf(t, ladder(800))), len(pageOf(t, ladder(400)))*22/10)
}

func TestLiveRanges(t *testing.T) {
	text, err := os.ReadFile("testdata/sum.mir")
	require.NoError(t, err)
	var function struct {
		Registers []struct{ Name string }
		Listings  []struct {
			Pressure []int
			Ranges   []struct {
				Register int
				Spans    []int
			}
		}
	}
	data := strings.Split(pageOf(t, string(text)), `<script type="application/json">`)[2]
	require.NoError(t, json.NewDecoder(strings.NewReader(data)).Decode(&function))
	spans := map[string][]int{}
	for _, r := range function.Listings[0].Ranges {
		spans[function.Registers[r.Register].Name] = r.Spans
	}
	assert.Equal(t, map[string][]int{
		"$rdi": {0, 5}, "$esi": {0, 7}, "$eax": {33, 35},
		"%0": {5, 28},                // around the loop
		"%1": {7, 16}, "%2": {9, 16}, // to the end of the block that the PHIs name
		"%3": {19, 23}, "%4": {21, 25}, "%5": {23, 28}, "%6": {25, 28}, "%7": {31, 33},
	}, spans)
	assert.Equal(t, []int{2, 2, 2, 2, 3, 3, 3, 3, 1, 2, 3, 3, 3, 3, 0, 1, 1, 0}, function.Listings[0].Pressure)
}

func TestPanicIsNotSwallowed(t *testing.T) {
	m, err := mirparse.Parse("f.mir", []byte(ladder(1)), mirparse.Options{Target: targets.Spec{Triple: "x86_64"}})
	require.NoError(t, err)
	f := m.Functions[0]
	f.Entry().First().Op = nil

	var unexplained, explained view.Record
	unexplained.Add("input", m, nil)
	assert.ErrorContains(t, unexplained.Bug(), "function 'f' cannot be shown in full after input")

	explained.Add("input", m, mir.Diagnostics{f.Errorf(mir.NoPos, "broken")})
	assert.Nil(t, explained.Bug())
	var page strings.Builder
	require.NoError(t, explained.WritePage(&page))
	assert.Contains(t, page.String(), "cannot be shown in full")
}
