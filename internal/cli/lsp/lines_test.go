package lsp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	protocol "github.com/tliron/glsp/protocol_3_16"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func TestPositionsCountUTF16(t *testing.T) {
	d := opened("\ufeff# é😀x\r\n#😀y\r\r\n#z")
	for letter, want := range map[string]protocol.Position{"x": {Line: 0, Character: 6}, "y": {Line: 1, Character: 3}, "z": {Line: 3, Character: 1}} {
		for _, l := range []*lines{d.lines, d.saved} {
			offset := strings.Index(l.text, letter)
			assert.Equal(t, want, l.position(offset))
			assert.Equal(t, offset, l.offset(want))
		}
	}
	assert.Equal(t, strings.Index(d.saved.text, "\r"), d.saved.offset(protocol.Position{Character: 99}))
	assert.Equal(t, strings.Index(d.text, "😀y"), d.offset(protocol.Position{Line: 1, Character: 2}), "inside a pair")
	assert.Equal(t, len(d.text), d.offset(protocol.Position{Line: 99}))
}

func TestChangesTogetherAreAsOneByOne(t *testing.T) {
	text := rapid.StringOfN(rapid.SampledFrom([]rune("a😀é\r\n")), 0, 12, -1)
	position := rapid.Custom(func(t *rapid.T) protocol.Position {
		return protocol.Position{Line: rapid.Uint32Max(5).Draw(t, "line"), Character: rapid.Uint32Max(4).Draw(t, "column")}
	})
	harness.Property(t, func(t *rapid.T) {
		first := text.Draw(t, "text")
		var changes []protocol.TextDocumentContentChangeEvent
		want := first
		for range 4 {
			c := protocol.TextDocumentContentChangeEvent{Text: text.Draw(t, "new")}
			if rapid.IntRange(0, 9).Draw(t, "whole") == 9 {
				want = c.Text
			} else {
				c.Range = &protocol.Range{Start: position.Draw(t, "start"), End: position.Draw(t, "end")}
				l := newLines(want)
				start := l.offset(c.Range.Start)
				want = want[:start] + c.Text + want[max(start, l.offset(c.Range.End)):]
			}
			changes = append(changes, c)
		}
		require.Equal(t, want, newLines(first).changed(changes))
	})
}

func TestEditsKeepLineEndsAndMark(t *testing.T) {
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	tidy := applied(opened(sample), must(opened(sample).format(protocol.DocumentFormattingParams{})))
	d := opened(windows(strings.Replace(tidy, "COPY $edi", "COPY    $edi", 1)))
	assert.Equal(t, windows(tidy), applied(d, must(d.format(protocol.DocumentFormattingParams{}))))

	d = opened(windows(strings.Replace(sample, "9, %2", "9, dead %2", 1)))
	actions := must(d.actions(protocol.CodeActionParams{Range: d.findings()[0].Range}))
	assert.Equal(t, windows(strings.Replace(sample, "9, %2", "9, killed %2", 1)), applied(d, actions[0].Edit.Changes[uri]))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
