package irlex

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNarrow(t *testing.T) {
	for text, want := range map[string]string{
		"<4x i32-1>":             "< 4 x i32 -1 >",
		"-1.5e+3e u0xFF.0x 1e":   "-1.5e+3 e u0xFF . 0 x 1 e",
		`%a.b-c+1 @"a+b" % x.y:`: `%a.b-c +1 @"a+b" % x.y:`,
		`(i8,...) ; gone`:        "( i8 , ... )",
		`!a\41+`:                 `!a\41 +`,
		`c"open`:                 `c " open`,
	} {
		var tokens []string
		for l := At(text, 0); l.Kind != EndOfText; l.Next() {
			l.Narrow()
			tokens = append(tokens, l.Token())
		}
		assert.Equal(t, want, strings.Join(tokens, " "))
	}
}
