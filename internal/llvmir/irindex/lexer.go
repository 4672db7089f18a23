package irindex

import (
	"math"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	endOfText    tokenKind = iota
	word                   // keyword, type or number
	label                  // entry:  "a b":
	quoted                 // "text"
	globalName             // @f
	localName              // %x
	metadataName           // !0  !dbg, or the bare ! of !{} and !"text"
	groupName              // #0  #dbg_value
	comdatName             // $c
	summaryName            // ^0
	opener                 // ( [ { <
	closer                 // ) ] } >
	punctuation
)

// lexer walks over the tokens of IR text. Copying one saves its place.
type lexer struct {
	text       string
	kind       tokenKind
	start, end int // of the current token
	previous   int // end of the token before it
	openQuote  int // one past the quote of an unterminated string, or 0
}

// lex returns a lexer at the first token of text.
func lex(text string) lexer {
	l := lexer{text: text}
	l.next()
	return l
}

func (l *lexer) token() string { return l.text[l.start:l.end] }

func (l *lexer) is(token string) bool { return l.token() == token }

// accept steps over the current token if it is the given one.
func (l *lexer) accept(token string) bool {
	if !l.is(token) {
		return false
	}
	l.next()
	return true
}

// take returns the current token and steps over it.
func (l *lexer) take() string {
	token := l.token()
	l.next()
	return token
}

func (l *lexer) peek() string {
	ahead := *l
	ahead.next()
	return ahead.token()
}

// since returns the text from offset to the end of the last token stepped over.
func (l *lexer) since(offset int) string { return l.text[offset:max(offset, l.previous)] }

// resume makes the first token at or after offset the current one.
func (l *lexer) resume(offset int) {
	l.end = offset
	l.next()
}

func (l *lexer) next() {
	l.previous = l.end
	l.start = skipBlank(l.text, l.end)
	if l.start == len(l.text) {
		l.kind, l.end = endOfText, l.start
		return
	}
	l.end = l.start + 1
	switch c := l.text[l.start]; c {
	case '@':
		l.kind, l.end = globalName, l.endOfName(l.end)
	case '%':
		l.kind, l.end = localName, l.endOfName(l.end)
	case '$':
		l.kind, l.end = comdatName, l.endOfName(l.end)
		l.extendToLabel()
	case '!':
		l.kind, l.end = metadataName, endOfWord(l.text, l.end)
	case '#':
		l.kind, l.end = groupName, endOfWord(l.text, l.end)
	case '^':
		l.kind, l.end = summaryName, endOfWord(l.text, l.end)
	case '"':
		l.kind, l.end = quoted, l.endOfName(l.start)
		l.extendToLabel()
	case '(', '[', '{', '<':
		l.kind = opener
	case ')', ']', '}', '>':
		l.kind = closer
	default:
		l.kind = punctuation
		if isWordByte(c) {
			l.kind, l.end = word, endOfWord(l.text, l.end)
			l.extendToLabel()
		}
	}
}

func (l *lexer) extendToLabel() {
	if l.end < len(l.text) && l.text[l.end] == ':' {
		l.kind = label
		l.end++
	}
}

// endOfName returns the end of the bare or quoted name at i.
func (l *lexer) endOfName(i int) int {
	if i == len(l.text) || l.text[i] != '"' {
		return endOfWord(l.text, i)
	}
	end := indexFrom(l.text, i+1, '"')
	if end == len(l.text) {
		l.openQuote = i + 1
		return end
	}
	return end + 1
}

// skip steps over one token, or over a whole bracketed group. It reports
// whether every bracket that it opened was closed.
func (l *lexer) skip() bool {
	for depth := 0; l.kind != endOfText; {
		switch l.kind {
		case opener:
			depth++
		case closer:
			depth--
		}
		l.next()
		if depth <= 0 {
			return true
		}
	}
	return false
}

// parenthesized steps over a "(…)", if one is next, and returns its inside.
func (l *lexer) parenthesized() string {
	if !l.is("(") {
		return ""
	}
	start := l.end
	l.skip()
	return strings.TrimSpace(strings.TrimSuffix(l.since(start), ")"))
}

// items steps over a bracketed list and returns its comma-separated items.
func (l *lexer) items() []string {
	var items []string
	for l.next(); l.kind != closer && l.kind != endOfText; l.accept(",") {
		start := l.start
		for l.kind != closer && l.kind != endOfText && !l.is(",") {
			l.skip()
		}
		items = append(items, l.since(start))
	}
	l.next()
	return items
}

// skipBlank returns the first offset from i that is in no space or comment.
func skipBlank(text string, i int) int {
	for i < len(text) {
		switch c := text[i]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			i++
		case c == ';' || c == '/' && strings.HasPrefix(text[i:], "/*"):
			i = endOfComment(text, i)
		default:
			return i
		}
	}
	return i
}

// endOfComment returns the end of the ; or /* */ comment at i.
func endOfComment(text string, i int) int {
	if text[i] == ';' {
		return indexFrom(text, i, '\n')
	}
	_, after, _ := strings.Cut(text[i+len("/*"):], "*/")
	return len(text) - len(after)
}

// indexFrom returns the offset of the first c from i on, or len(text).
func indexFrom(text string, i int, c byte) int {
	if n := strings.IndexByte(text[i:], c); n >= 0 {
		return i + n
	}
	return len(text)
}

func endOfWord(text string, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

func isWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c == '.' || c == '-' || c == '$' || c == '+' || c == '\\'
}

// decimal returns the value of a run of digits, if it fits the 32 bits that
// LLVM gives to the number of a value or node.
func decimal(digits string) (int, bool) {
	var n uint64
	for _, c := range []byte(digits) {
		if n = 10*n + uint64(c-'0'); c-'0' >= 10 || n > math.MaxUint32 {
			return 0, false
		}
	}
	return int(n), digits != ""
}

// Unquote decodes a quoted IR name or string, with its \\ and \XX escapes.
// It returns a bare name as it is.
func Unquote(s string) string {
	s, isQuoted := strings.CutPrefix(s, `"`)
	if !isQuoted {
		return s
	}
	s = strings.TrimSuffix(s, `"`)
	if !strings.Contains(s, `\`) {
		return s
	}
	decoded := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if strings.HasPrefix(s[i:], `\\`) {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if escaped, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c = byte(escaped)
				i += 2
			}
		}
		decoded = append(decoded, c)
	}
	return string(decoded)
}
