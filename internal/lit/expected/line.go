package expected

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/mir"
)

const stem = "expected-"

var marker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[ \t]*[;#]+[ \t]*` + stem + `(error|warning|remark):`)
})

// A line is its head followed by the source of each annotation.
type line struct {
	head        string // code and ordinary comments
	openQuote   bool   // a quote in the code is not closed on this line
	annotations []annotation
}

type annotation struct {
	Finding
	source string // with the blanks before it
}

func parseLine(text string, number int) line {
	code, openQuote := cutComment(text)
	l := line{head: text, openQuote: openQuote}
	comment := text[len(code):]
	matches := marker().FindAllStringSubmatchIndex(comment, -1)
	for i, m := range matches {
		if i == 0 {
			l.head = code + comment[:m[0]]
		}
		end := len(comment)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		severity := mir.Error
		for severity.String() != comment[m[2]:m[3]] {
			severity++
		}
		l.annotations = append(l.annotations, annotation{
			Finding{number, severity, strings.TrimSpace(comment[m[1]:end])}, comment[m[0]:end],
		})
	}
	return l
}

// cutComment returns text up to the first comment character outside quotes.
func cutComment(text string) (code string, openQuote bool) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case ';', '#':
			return strings.TrimRight(text[:i], " \t"), openQuote
		case '"', '\'':
			n := strings.IndexByte(text[i+1:], c)
			openQuote = openQuote || n < 0
			i += n + 1
		}
	}
	return strings.TrimRight(text, " \t"), openQuote
}
