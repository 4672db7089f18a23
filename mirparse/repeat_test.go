package mirparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// Only an entry that starts just as llc's do is taken for a repeat.
func TestRepeatedEntriesMeanWhatTheySay(t *testing.T) {
	ids := []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "012", "0x10", "999999999", "4294967296"}
	lists := []struct {
		key   string
		rests []string
	}{
		{"registers", []string{
			"class: gr32 }", "class: gr32, preferred-register: '', flags: [  ] }", "class: _ }", "class: gpr }", "class: gr32 } # }",
			"class: gr64, preferred-register: '%3' }", "class: gr32, preferred-register: '$eax' }", "class: gr33 }", "class: gr32 } x",
		}},
		{"stack", []string{
			"size: 4 }", "size: 8, type: spill-slot,\n      callee-saved-register: '$rbx' }", "size: 4, local-offset: -4 }", "sise: 4 }",
			"size: 4, # }\n      offset: 8 }", "size: 4, # }\n      offset: 16 }", "size: 1, debug-info-expression: '!DIExpression()' }",
		}},
	}
	harness.Property(t, func(t *rapid.T) {
		text := "name: f\n"
		for _, list := range lists {
			text += list.key + ":\n"
			rests := rapid.SliceOfN(rapid.SampledFrom(list.rests), 1, 2).Draw(t, "rests")
			for range rapid.IntRange(0, 4).Draw(t, "entries") {
				text += fmt.Sprintf("  - { id: %s, %s\n", rapid.SampledFrom(ids).Draw(t, "id"), rapid.SampledFrom(rests).Draw(t, "rest"))
			}
		}
		got, gotErr := parse(text)
		want, wantErr := parse(strings.ReplaceAll(text, "{ id: ", "{ id:\t"))
		require.Equal(t, messages(wantErr), messages(gotErr))
		if wantErr == nil {
			assert.Equal(t, want.Functions[0].VRegs, got.Functions[0].VRegs)
			assert.Equal(t, want.Functions[0].Frame, got.Functions[0].Frame)
		}
	})
}

func messages(err error) (all []string) {
	diagnostics, _ := err.(mir.Diagnostics)
	for _, d := range diagnostics {
		all = append(all, fmt.Sprint(d.Pos, d.Message, d.Fix))
	}
	return all
}

func TestRegistersPrintTogetherAsTheyDoAlone(t *testing.T) {
	listed := func(entries string, style mirprint.Style) string {
		m, err := parse("name: f\nregisters:\n" + entries)
		require.NoError(t, err)
		_, list, _ := strings.Cut(print(t, m, style), "registers:\n")
		return list[:strings.LastIndex(list, "] }\n")+len("] }\n")]
	}
	const wraps = "class: gr64_with_sub_16bit_in_gr16_norex" // at a place that depends on the id
	for _, style := range []mirprint.Style{mirprint.AsWritten, mirprint.Full} {
		var entries, want string
		id := 0
		for _, first := range []int{1, 100, 10_000, 1_000_000, 1_000_000_000} {
			for _, rest := range []string{wraps, wraps, "class: gr32", "class: gr32, preferred-register: ''", "class: gr32, preferred-register: '$eax'", "class: gr32", "class: gpr", "class: _"} {
				id = max(id+1, first)
				entry := fmt.Sprintf("  - { id: %d, %s, flags: [ ] }\n", id, rest)
				entries, want = entries+entry, want+listed(entry, style)
			}
		}
		assert.Equal(t, want, listed(entries, style))
	}
}
