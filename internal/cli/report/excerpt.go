package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/mirrun/mirrun/mir"
)

const (
	window   = 160 // the most characters of a line that are shown
	ellipsis = "..."
)

// excerpt returns the line that holds pos, cut to a window around it, and the
// white space that puts a caret under pos.
func excerpt(source *mir.Source, pos mir.Pos) (line, indent string) {
	offset := min(int(pos)-1, len(source.Text))
	// Looking no further than a window reaches keeps a huge line cheap.
	const reach = (window + 1) * utf8.UTFMax
	head := source.Text[max(0, offset-reach):offset]
	tail, _, _ := strings.Cut(source.Text[offset:min(offset+reach, len(source.Text))], "\n")
	before, after := []rune(head[strings.LastIndexByte(head, '\n')+1:]), []rune(tail)

	left, right := string(before), string(after)
	if keep := max(window/2, window-len(after)); len(before) > keep {
		left = ellipsis + string(before[len(before)-keep:])
	}
	if keep := max(window/2, window-len(before)); len(after) > keep {
		right = string(after[:keep]) + ellipsis
	}
	left = harmless(left)
	return left + harmless(right), blank(left)
}

// blank returns white space as wide as text. Tabs stay, so that it is right
// wherever the tab stops are.
func blank(text string) string {
	cells := strings.Split(text, "\t")
	for i, cell := range cells {
		cells[i] = strings.Repeat(" ", uniseg.StringWidth(cell))
	}
	return strings.Join(cells, "\t")
}

// harmless replaces invalid UTF-8, and whatever would steer a terminal or
// reorder its text, with U+FFFD.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return utf8.RuneError
		}
		return r
	}, text)
}
