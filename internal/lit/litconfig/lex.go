package litconfig

import "strings"

type tokenKind uint8

const (
	word tokenKind = iota // a name, keyword, number or operator
	literal
	formatted // an f-string
	damaged   // a string with no end, or with an escape that we lack
)

// A token has the text of a word, or the value of a string.
type token struct {
	kind tokenKind
	text string
}

func (t token) is(text string) bool { return t.kind == word && t.text == text }

func (t token) isName() bool { return t.kind == word && t.text != "" && isNameByte(t.text[0]) }

func isNameByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// A line is one of Python's logical lines, which brackets and backslashes continue.
type line struct {
	offset, indent int
	tokens         []token // never empty
}

func logicalLines(source string) (lines []line) {
	var current line
	depth, start := 0, 0
	for i := 0; i < len(source); {
		t, length := token{}, 1
		switch c, rest := source[i], source[i:]; {
		case c == '\n' && depth == 0:
			if current.tokens != nil {
				lines = append(lines, current)
			}
			current, start = line{}, i+1
		case c == ' ' || c == '\t' || c == '\n' || c == '\f':
		case c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
		case strings.HasPrefix(rest, "\\\n"):
			length = 2
		default:
			t, length = nextToken(rest)
			if current.tokens == nil {
				current.offset, current.indent = i, i-start
			}
			current.tokens, depth = append(current.tokens, t), max(0, depth+t.nesting())
		}
		i += length
	}
	if current.tokens != nil {
		lines = append(lines, current)
	}
	return lines
}

// nesting is 1 for a bracket that opens, and -1 for one that closes.
func (t token) nesting() int {
	switch {
	case t.is("(") || t.is("[") || t.is("{"):
		return 1
	case t.is(")") || t.is("]") || t.is("}"):
		return -1
	}
	return 0
}

func nextToken(source string) (t token, length int) {
	for length < len(source) && isNameByte(source[length]) {
		length++
	}
	prefix := strings.ToLower(source[:length])
	switch rest := source[length:]; {
	case rest != "" && (rest[0] == '"' || rest[0] == '\'') && len(prefix) <= 2 && strings.Trim(prefix, "rfu") == "":
		t, n := stringToken(rest, strings.Contains(prefix, "r"))
		if t.kind == literal && strings.Contains(prefix, "f") {
			t.kind = formatted
		}
		return t, length + n
	case length > 0:
	case len(rest) > 1 && rest[1] == '=' && strings.IndexByte("=!<>+-|&%*/:", rest[0]) >= 0:
		length = 2
	default:
		length = 1
	}
	return token{word, source[:length]}, length
}

func stringToken(source string, raw bool) (t token, length int) {
	quote := source[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source, triple) {
		quote = triple
	}
	var contents []byte
	t.kind = literal
	for i := len(quote); i < len(source); i++ {
		switch c := source[i]; {
		case strings.HasPrefix(source[i:], quote):
			t.text = string(contents)
			return t, i + len(quote)
		case c == '\n' && len(quote) == 1:
			return token{kind: damaged}, i
		case c != '\\' || i+1 == len(source):
			contents = append(contents, c)
		default:
			i++
			switch known := strings.IndexByte(`\'"abfnrtv`, source[i]); {
			case !raw && known >= 0:
				contents = append(contents, "\\'\"\a\b\f\n\r\t\v"[known])
			case !raw && source[i] == '\n':
			case !raw && strings.IndexByte("01234567xuUN", source[i]) >= 0:
				t.kind = damaged
			default:
				contents = append(contents, c, source[i])
			}
		}
	}
	return token{kind: damaged}, len(source)
}

// cut splits tokens at the first of the separators that is outside brackets.
func cut(tokens []token, separators ...string) (before []token, separator string, after []token) {
	depth := 0
	for i, t := range tokens {
		for _, s := range separators {
			if depth == 0 && t.is(s) {
				return tokens[:i], s, tokens[i+1:]
			}
		}
		depth += t.nesting()
	}
	return tokens, "", nil
}
