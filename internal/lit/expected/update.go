package expected

import (
	"strings"
)

// Update returns test with annotations for exactly the findings in got. Those that
// still match stay as they are, as do code, other comments and the line count.
// A finding on a line that test does not have is left out.
func Update(test string, got []Finding) string {
	if test == "" {
		return test
	}
	onLine := map[int][]Finding{}
	for _, f := range got {
		onLine[f.Line] = append(onLine[f.Line], f)
	}
	text, endsLine := strings.CutSuffix(test, "\n")
	lines := strings.Split(text, "\n")
	for i, indent := range literalIndents(lines) {
		lines[i] = parseLine(lines[i], i+1).update(onLine[i+1], indent)
	}
	if endsLine || lines[len(lines)-1] == "" {
		lines = append(lines, "")
	}
	return strings.Join(lines, "\n")
}

// update rewrites a line. Indent is that of the body or IR it lies in, or 0.
func (l line) update(got []Finding, indent int) string {
	var want []Finding
	for _, a := range l.annotations {
		want = append(want, a.Finding)
	}
	kept, covered := pair(want, got)
	text := l.head
	for i, a := range l.annotations {
		if kept[i] {
			text += a.source
		}
	}
	leader := "#"
	if indent > 0 {
		leader = ";"
	}
	if old := strings.TrimLeft(text, " \t"); old != "" && l.head == "" {
		// A comment on a line of its own keeps the indentation of the line.
		first := l.annotations[0].source
		text = first[:len(first)-len(strings.TrimLeft(first, " \t"))] + old
	}
	for _, f := range unpaired(got, covered) {
		if strings.TrimSpace(text) == "" {
			text = strings.Repeat(" ", indent)
		} else {
			text += " "
		}
		text += strings.TrimSpace(leader + " expected-" + f.Severity.String() + ": " + l.quotable(f.Message))
	}
	return text
}

// quotable returns as much of the start of message as reads back unchanged.
func (l line) quotable(message string) string {
	stops := "\r\n"
	if l.openQuote {
		stops += `"'` // it would close the quote, and hide the annotation in a string
	}
	if i := strings.IndexAny(message, stops); i >= 0 {
		message = message[:i]
	}
	if m := marker().FindStringIndex(message); m != nil {
		message = message[:m[0]]
	}
	return strings.TrimSpace(message)
}

// literalIndents returns, for each line, the indentation of the "|" literal that
// it lies in, or 0. It goes by layout alone, since the YAML may be what is wrong.
func literalIndents(lines []string) []int {
	indents := make([]int, len(lines))
	for i := 0; i < len(lines); i++ {
		code, _ := cutComment(lines[i])
		if !strings.HasSuffix(strings.TrimRight(code, "+-123456789"), "|") {
			continue
		}
		parent, indent, end := indentOf(lines[i]), 0, i+1
		for ; end < len(lines); end++ {
			text, column := strings.TrimSpace(lines[end]), indentOf(lines[end])
			if text == "" {
				continue
			}
			if column <= parent || column < indent && text[0] == '#' {
				break
			}
			if indent == 0 {
				indent = column
			}
		}
		for ; i+1 < end; i++ {
			indents[i+1] = indent
		}
	}
	return indents
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
