package mirfmt

import "strings"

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
	for i := 0; i < len(line); i += atomLength(line[i:]) {
		if line[i] == ';' || strings.HasPrefix(line[i:], "/*") && !strings.Contains(line[i+2:], "*/") {
			return line[:i], line[i:]
		}
	}
	return line, ""
}

// atomLength returns the length of the string or /* comment */ that starts text,
// and 1 for anything else.
func atomLength(text string) int {
	opener, closer := 1, text[:1]
	switch {
	case strings.HasPrefix(text, "/*"):
		opener, closer = 2, "*/"
	case text[0] != '"' && text[0] != '`':
		return 1
	}
	if n := strings.Index(text[opener:], closer); n >= 0 {
		return opener + n + len(closer)
	}
	return len(text)
}

// respace gives a line of code llc's spaces.
func respace(code string) string {
	out := make([]byte, 0, len(code)+8)
	spaced, inMask := false, false
	for i := 0; i < len(code); {
		atom := code[i : i+atomLength(code[i:])]
		if strings.HasPrefix(code[i:], "::") {
			atom = "::"
		}
		i += len(atom)
		if atom == " " || atom == "\t" {
			spaced = true
			continue
		}
		stands := atom == "=" || atom == "::"
		if len(out) > 0 && (spaced || stands) && atom != "," && atom != ")" && out[len(out)-1] != '(' {
			out = append(out, ' ')
		}
		out = append(out, atom...)
		inMask = inMask && atom != ")" || atom == "(" && strings.HasSuffix(code[:i], "CustomRegMask(")
		spaced = stands || atom == "," && !inMask || code[:i] == "liveins:" || code[:i] == "successors:"
	}
	return string(out)
}
