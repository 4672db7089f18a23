package spell_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/internal/base/spell"
)

func TestNearest(t *testing.T) {
	names := []string{"MOV32rr", "MOV32ri", "ADD32rr", "name", "body", "x", "tracksRegLiveness"}
	backwards := slices.Clone(names)
	slices.Reverse(backwards)
	for word, want := range map[string]string{
		"add32RR": "ADD32rr", "MOV32r": "MOV32ri", "nmae": "name", "trackRegLivenes": "tracksRegLiveness",
		"y": "", "": "", "unrelated": "",
	} {
		for _, order := range [][]string{names, backwards} {
			got, ok := spell.Nearest(word, slices.Values(order))
			assert.Equal(t, want, got, word)
			assert.Equal(t, want != "", ok, word)
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	names := make([]string, 50_000)
	for i := range names {
		names[i] = fmt.Sprintf("V_%X_F32_e64", i*7919)
	}
	for b.Loop() {
		spell.Nearest("V_ADD_F32_e46", slices.Values(names))
	}
}
