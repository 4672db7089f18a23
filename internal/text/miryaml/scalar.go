package miryaml

import (
	"strconv"
	"strings"
)

// key reads a scalar and the colon after it. If there is no such colon, it reads
// nothing.
func (r *Reader) key(inFlow bool) (string, bool) {
	if c := r.peek(); c == '{' || c == '[' || c == '|' {
		return "", false
	}
	start, lineStart := r.at, r.lineStart
	key, _ := r.scalar(inFlow)
	for r.peek() == ' ' {
		r.at++
	}
	if r.peek() != ':' || r.at == start {
		r.at, r.lineStart = start, lineStart
		return "", false
	}
	r.at++
	return key, true
}

func (r *Reader) scalar(inFlow bool) (value string, quoted bool) {
	if c := r.peek(); c == '\'' || c == '"' {
		return r.quoted(c), true
	}
	return r.plain(inFlow), false
}

// plain reads up to a line end, a comment, a colon before a blank, or, inside
// brackets, their punctuation.
func (r *Reader) plain(inFlow bool) string {
	start, end := r.at, r.at
scan:
	for i := start; i < len(r.text); i++ {
		switch r.text[i] {
		case '\n':
			break scan
		case ' ', '\t':
			if r.byteAt(i+1) == '#' {
				break scan
			}
			continue
		case ':':
			if next := r.byteAt(i + 1); isBlank(next) || inFlow && strings.IndexByte(",[]{}", next) >= 0 {
				break scan
			}
		case ',', '[', ']', '{', '}':
			if inFlow {
				break scan
			}
		}
		end = i + 1
	}
	r.at = end
	return r.text[start:end]
}

// continuePlain adds to n, if it is a plain scalar, the lines that follow and are
// indented beyond column parent. A line that starts an entry or a comment ends it.
func (r *Reader) continuePlain(n *Node, parent int, inFlow bool) {
	if n.Kind != Scalar || n.Quoted {
		return
	}
	var joined []byte
	for {
		end, lineStart := r.at, r.lineStart
		breaks, more := r.lineBreaks(), ""
		if breaks > 0 && r.column() > parent && !r.atDash() && strings.IndexByte("#;'\"", r.peek()) < 0 {
			more = r.plain(inFlow)
		}
		if more == "" || r.peek() == ':' {
			r.at, r.lineStart = end, lineStart
			break
		}
		joined = append(append(joined, fold(breaks)...), more...)
	}
	if joined != nil {
		n.Value, n.End = n.Value+string(joined), r.at
	}
}

// lineBreaks skips blanks, and returns how many were line ends.
func (r *Reader) lineBreaks() (n int) {
	for ; !r.atEnd() && isBlank(r.peek()); r.at++ {
		if r.peek() == '\n' {
			n, r.lineStart = n+1, r.at+1
		}
	}
	return n
}

// fold returns what a run of line breaks inside a scalar stands for.
func fold(breaks int) string {
	if breaks == 1 {
		return " "
	}
	return strings.Repeat("\n", breaks-1)
}

// quoted reads a scalar in single quotes, where two make one, or in double
// quotes, where a backslash starts an escape.
func (r *Reader) quoted(quote byte) string {
	open := r.at
	var decoded []byte // what came before text[start:], if that is not a substring
	start := open + 1
	for r.at = start; !r.atEnd(); {
		switch c := r.text[r.at]; {
		case c == '\'' && quote == c && r.byteAt(r.at+1) == c:
			decoded = append(decoded, r.text[start:r.at+1]...)
			r.at += 2
		case c == quote:
			r.at++
			if decoded == nil {
				return r.text[start : r.at-1]
			}
			return string(decoded) + r.text[start:r.at-1]
		case c == '\\' && quote == '"':
			decoded = append(decoded, r.text[start:r.at]...)
			decoded = append(decoded, r.escape()...)
		case c == '\n':
			decoded = append(decoded, strings.TrimRight(r.text[start:r.at], " \t")...)
			decoded = append(decoded, fold(r.lineBreaks())...)
		default:
			r.at++
			continue
		}
		start = r.at
	}
	r.fail(open, "this quote is never closed", "")
	return ""
}

// escape reads a backslash and what it escapes.
func (r *Reader) escape() string {
	if r.byteAt(r.at+1) == '\n' {
		r.at++
		return strings.Repeat("\n", max(r.lineBreaks()-1, 0))
	}
	if i := strings.IndexByte("0e/ N_LP", r.byteAt(r.at+1)); i >= 0 {
		r.at += 2
		return string([]rune("\x00\x1b/ \u0085\u00a0\u2028\u2029")[i])
	}
	c, _, rest, err := strconv.UnquoteChar(r.text[r.at:], '"')
	if err != nil {
		r.fail(r.at, "this backslash starts no known escape", `write \\ for a backslash`)
	}
	r.at = len(r.text) - len(rest)
	return string(c)
}
