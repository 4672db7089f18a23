package mirfmt

import (
	"strings"

	"github.com/mirrun/mirrun/internal/text/token"
)

const (
	blockIndent  = indentStep
	instrIndent  = 2 * indentStep
	bundleIndent = 3 * indentStep
)

// body writes the lines of a function's body. A comment on a line of its own is
// indented as the code after it.
func (l *layout) body(text string) {
	var waiting []string
	indent, inBundle, inComment := blockIndent, false, false
	release := func() {
		for _, comment := range waiting {
			l.line(indent, comment)
		}
		waiting = waiting[:0]
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if inComment || line == "" || line[0] == ';' {
			inComment = inComment && !strings.Contains(line, "*/")
			waiting = append(waiting, line)
			continue
		}
		code, comment := cutComment(line)
		inComment = strings.HasPrefix(comment, "/*")
		gap := code[len(trimEnd(code)):]
		if code = trimEnd(code); gap == "" && code != "" {
			gap = " "
		}
		switch {
		case strings.HasPrefix(code, "bb."):
			indent = blockIndent
		case inBundle && !strings.HasPrefix(code, "}"):
			indent, code = bundleIndent, respace(code)
		default:
			indent, code = instrIndent, respace(code)
		}
		inBundle = strings.HasSuffix(code, "{") || inBundle && !strings.HasSuffix(code, "}")
		release()
		l.line(indent, code+gap+comment)
	}
	release()
}

// cutComment splits a line before the comment that runs to its end.
func cutComment(line string) (code, comment string) {
	for t := range token.From(line, 0) {
		if t.Kind == token.Comment {
			return line[:t.Start], line[t.Start:]
		}
	}
	return line, ""
}

// respace gives a line of code llc's spaces.
func respace(code string) string {
	out := make([]byte, 0, len(code)+8)
	spaced, inMask, end := false, false, 0
	for t := range token.From(code, 0) {
		atom := t.Text
		spaced, end = spaced || t.Start > end, t.End()
		stands := atom == "=" || atom == "::"
		if len(out) > 0 && (spaced || stands) && atom != "," && atom != ")" && out[len(out)-1] != '(' {
			out = append(out, ' ')
		}
		out = append(out, atom...)
		inMask = inMask && atom != ")" || atom == "(" && strings.HasSuffix(code[:end], "CustomRegMask(")
		spaced = stands || atom == "," && !inMask || code[:end] == "liveins:" || code[:end] == "successors:"
	}
	return string(out)
}
