package describe

import (
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// A sheet is a title above labelled rows.
type sheet struct{ strings.Builder }

const (
	labelWidth = 16
	textWidth  = 80
	maxItems   = 64 // a GPU's register is in hundreds of tuples and classes
)

func (s *sheet) title(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// row adds nothing if text is empty.
func (s *sheet) row(label, text string) {
	if text != "" {
		fmt.Fprintf(s, "  %-*s %s\n", labelWidth, label, text)
	}
}

// lines adds a row for each line of text.
func (s *sheet) lines(label, text string) {
	for line := range strings.Lines(text) {
		s.row(label, strings.TrimRight(line, "; \n"))
		label = ""
	}
}

// list adds items, wrapped over as many lines as they need.
func (s *sheet) list(label string, items []string) {
	if more := len(items) - maxItems; more > 0 {
		items = append(items[:maxItems:maxItems], fmt.Sprintf("and %d more", more))
	}
	line := ""
	for _, item := range items {
		switch {
		case line == "":
			line = item
		case len(line)+len(item) > textWidth:
			s.row(label, line+",")
			label, line = "", item
		default:
			line += ", " + item
		}
	}
	s.row(label, line)
}

func regNames(t *targets.Target, regs []targets.Reg) []string {
	names := make([]string, len(regs))
	for i, r := range regs {
		names[i] = "$" + t.RegName(r)
	}
	return names
}

func classNames(t *targets.Target, wanted func(*targets.Class) bool) (names []string) {
	for _, c := range t.Classes() {
		if wanted(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

// notes collects the short remarks that apply to something.
type notes []string

func (n *notes) add(applies bool, note string) {
	if applies {
		*n = append(*n, note)
	}
}

func (n notes) String() string { return strings.Join(n, ", ") }
