package mirfmt

import (
	"strings"

	"github.com/mirrun/mirrun/internal/text/token"
)

// LostComment returns the offset of the first comment of before that after lacks.
func LostComment(before, after string) (offset int, ok bool) {
	kept := map[string]bool{}
	eachComment(after, func(_ int, comment string) bool {
		kept[comment] = true
		return true
	})
	eachComment(before, func(at int, comment string) bool {
		offset, ok = at, !kept[comment]
		return !ok
	})
	return offset, ok
}

// eachComment visits the comments of YAML, of IR and of bodies alike.
func eachComment(text string, visit func(offset int, comment string) bool) {
	start := 0
	for line := range strings.Lines(text) {
		for t := range token.From(line, 0) {
			toEnd := t.Kind == token.Comment || t.Text == "#" && (t.Start == 0 || line[t.Start-1] == ' ' || line[t.Start-1] == '\t')
			if toEnd {
				t.Text = line[t.Start:]
			}
			if (toEnd || t.Kind == token.Aside) && !visit(start+t.Start, strings.TrimSpace(t.Text)) {
				return
			} else if toEnd {
				break
			}
		}
		start += len(line)
	}
}
