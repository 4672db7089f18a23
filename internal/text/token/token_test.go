package token_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/text/token"
)

func TestKinds(t *testing.T) {
	for kind, texts := range map[token.Kind][]string{
		token.Punct: {"::", ":", ".", "é"}, token.Comment: {"; a", "/* open"}, token.Aside: {"/* a\nb */"},
		token.Word: {"implicit-def", "_"}, token.Number: {"-1", "0x80"}, token.String: {`"a;b"`, `"open`, "`i32 0`"},
		token.Label: {"bb.1.a"}, token.PhysReg: {"$eax", "$"}, token.VirtReg: {"%1", "%stack", "%"},
		token.Block: {"%bb.1.if.then"}, token.Stack: {"%fixed-stack.0"}, token.Reference: {`%ir."a b"`, "%subreg.sub_32"},
		token.Global: {`@"a b"`}, token.Symbol: {"&memcpy"}, token.Metadata: {"!12"},
	} {
		for _, text := range texts {
			want := []token.Token{{Kind: kind, Start: 1, Text: text}, {Kind: token.Newline, Start: 1 + len(text), Text: "\n"}}
			assert.Equal(t, want, slices.Collect(token.From(" "+text+"\n", 0)))
		}
	}
}

func FuzzTokensCoverAllButBlanks(f *testing.F) {
	f.Add("%0.sub_32:gr64(s64) = COPY killed $eax, \"a\n /* b :: %ir.\" \xff-")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for next := range token.From(text, 0) {
			require.Empty(t, strings.Trim(text[end:next.Start], " \t\r"))
			require.NotEmpty(t, next.Text)
			end = next.End()
			require.Equal(t, text[next.Start:end], next.Text)
		}
		require.Empty(t, strings.Trim(text[end:], " \t\r"))
	})
}
