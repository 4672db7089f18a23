package mirfmt

import (
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
)

const (
	indentStep = 2
	keyWidth   = 16 // llc lines up the values of shorter keys
)

// A layout writes a file that is known to parse.
type layout struct {
	text  string
	lines []string

	// keepsLines is set if a check counts lines, so that none may come or go.
	keepsLines bool

	comments []miryaml.Span // those of the header at hand that are still to be written
	done     int            // the offset up to which the header is written
}

func layOut(text string) string {
	l := &layout{text: text, keepsLines: strings.Contains(text, "@LINE")}
	file, _ := miryaml.Split(text)
	var reader miryaml.Reader
	for _, doc := range file.Documents {
		l.verbatim(text[l.done:doc.Start])
		root, _ := reader.Read(text, doc)
		l.comments, l.done = reader.Comments, doc.Start
		l.block(root, 0, "")
		l.flush(doc.End, 0)
	}
	l.verbatim(text[l.done:])
	for len(l.lines) > 0 && l.lines[len(l.lines)-1] == "" {
		l.lines = l.lines[:len(l.lines)-1]
	}
	if len(l.lines) == 0 {
		return ""
	}
	return strings.Join(l.lines, "\n") + "\n"
}

func (l *layout) line(indent int, text string) {
	if text = trimEnd(text); text != "" {
		l.lines = append(l.lines, strings.Repeat(" ", indent)+text)
	} else if l.keepsLines || len(l.lines) > 0 && l.lines[len(l.lines)-1] != "" {
		l.lines = append(l.lines, "")
	}
}

// extend adds to the last line.
func (l *layout) extend(text string) { l.lines[len(l.lines)-1] += text }

func trimEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

// verbatim writes markers, comments and the IR module.
func (l *layout) verbatim(text string) {
	inString := false
	for line := range strings.Lines(text) {
		wasInString := inString
		if code := line; wasInString || !strings.HasPrefix(strings.TrimSpace(line), "#") {
			if !wasInString {
				code, _ = cutComment(line)
			}
			inString = inString != (strings.Count(code, `"`)%2 == 1)
		}
		if inString {
			l.lines = append(l.lines, strings.TrimSuffix(line, "\n"))
		} else {
			l.line(0, line)
		}
	}
}

// flush writes the comments and blank lines that stand before offset end.
func (l *layout) flush(end, indent int) {
	for len(l.comments) > 0 && l.comments[0].Start < end {
		c := l.comments[0]
		l.comments = l.comments[1:]
		l.blankLines(c.Start)
		before := l.text[lineStart(l.text, c.Start):c.Start]
		switch comment := trimEnd(l.text[c.Start:c.End]); {
		case before == "":
			l.line(0, comment)
		case strings.TrimSpace(before) == "" || len(l.lines) == 0 || strings.Contains(l.lines[len(l.lines)-1], "#"):
			l.line(indent, comment)
		default:
			l.extend(strings.Repeat(" ", max(len(before)-len(trimEnd(before)), 1)) + comment)
		}
		l.done = c.End
	}
	l.blankLines(end)
}

func (l *layout) blankLines(end int) {
	if end <= l.done {
		return
	}
	start := l.done
	for line := range strings.Lines(l.text[l.done:end]) {
		if strings.HasSuffix(line, "\n") && trimEnd(line) == "" && start == lineStart(l.text, start) {
			l.line(0, "")
		}
		start += len(line)
	}
	l.done = end
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// block writes a collection that has a line for each entry. lead stands before the
// first, in the place of some of its indentation.
func (l *layout) block(n *miryaml.Node, indent int, lead string) {
	for item := range n.Items() {
		if n.Kind == miryaml.Map {
			l.flush(item.KeyOffset, indent-len(lead))
			l.line(indent-len(lead), lead+l.key(item))
			l.value(item, indent, max(keyWidth-len(item.Key), 1))
		} else if isBlock(item) {
			l.block(item, indent+indentStep, lead+"- ")
		} else {
			l.flush(item.Offset, indent-len(lead))
			l.line(indent-len(lead), lead+"-")
			l.value(item, indent, 1)
		}
		lead = ""
	}
}

func isBlock(n *miryaml.Node) bool { return n.Len > 0 && !n.Flow }

// key returns the key of n as it is written, with its colon.
func (l *layout) key(n *miryaml.Node) string {
	if c := l.text[n.KeyOffset]; c == '\'' || c == '"' {
		return string(miryaml.AppendQuoted(nil, n.Key)) + ":"
	}
	return n.Key + ":"
}

// value writes n after the key or dash that ends the last line.
func (l *layout) value(n *miryaml.Node, indent, padding int) {
	switch {
	case n.Kind == miryaml.Null:
	case isBlock(n):
		l.block(n, indent+indentStep, "")
	case n.Kind == miryaml.Literal:
		l.extend(strings.Repeat(" ", padding) + " |")
		l.flush(n.Offset, indent)
		if n.Key == "body" && indent == 0 {
			l.body(n.Value)
		} else {
			l.literal(n.Value, indent+indentStep)
		}
		l.done = n.End
	default:
		l.extend(strings.Repeat(" ", padding))
		l.flow(n)
		l.done = n.End
	}
}

func (l *layout) literal(text string, indent int) {
	old := len(text) - len(strings.TrimLeft(text, " "))
	for line := range strings.Lines(text) {
		l.line(indent, strings.TrimPrefix(line, strings.Repeat(" ", old)))
	}
}

// flow writes a scalar or a collection in brackets, with the author's line breaks.
func (l *layout) flow(n *miryaml.Node) {
	if n.Kind == miryaml.Null {
		return
	}
	if n.Len == 0 || l.isIrregular(n) {
		first, rest, _ := strings.Cut(l.text[n.Offset:n.End], "\n")
		l.extend(trimEnd(first))
		for line := range strings.Lines(rest) {
			l.lines = append(l.lines, trimEnd(line))
		}
		for len(l.comments) > 0 && l.comments[0].Start < n.End && l.comments[0].Start > n.Offset {
			l.comments = l.comments[1:]
		}
		return
	}
	opener, closer, previous := "[ ", " ]", n.Offset
	if n.Kind == miryaml.Map {
		opener, closer = "{ ", " }"
	}
	l.extend(opener)
	indent := len(l.lines[len(l.lines)-1])
	for item := range n.Items() {
		start := item.Offset
		if n.Kind == miryaml.Map {
			start = item.KeyOffset
		}
		switch {
		case item == n.First:
		case strings.Contains(l.text[min(previous, start):start], "\n"):
			l.extend(",")
			l.lines = append(l.lines, strings.Repeat(" ", min(indent, maxIndent)))
		default:
			l.extend(", ")
		}
		if n.Kind == miryaml.Map {
			l.extend(l.key(item) + " ")
		}
		l.flow(item)
		previous = item.End
	}
	l.extend(closer)
}

// maxIndent keeps the output in step with the input, however long a first line is.
const maxIndent = 80

// isIrregular reports whether the brackets n hold what only their own layout can
// show: a comment, or a collection that is not in brackets.
func (l *layout) isIrregular(n *miryaml.Node) bool {
	if len(l.comments) > 0 && l.comments[0].Start < n.End || n.End-n.Offset > maxFlow {
		return true
	}
	for item := range n.Items() {
		if isBlock(item) || item.Len > 0 && l.isIrregular(item) {
			return true
		}
	}
	return false
}

// maxFlow is the size in bytes of the largest brackets that are respaced.
const maxFlow = 1 << 14
