// Package irlex cuts LLVM IR into tokens, without allocating.
//
// A token is as long as it may be and is never wrong, which is all that skimming
// needs. A reader that must tell "4x" from "4" calls [Lexer.Narrow] on each.
package irlex

import (
	"math"
	"strconv"
	"strings"
)

// Kind is the sort of a token.
type Kind uint8

// The kinds of token.
const (
	EndOfText    Kind = iota
	Word              // keyword, type or number
	Label             // entry:  "a b":
	Quoted            // "text"
	GlobalName        // @f
	LocalName         // %x
	MetadataName      // !0  !dbg, or the bare ! of !{} and !"text"
	GroupName         // #0  #dbg_value
	ComdatName        // $c
	SummaryName       // ^0
	Opener            // ( [ { <
	Closer            // ) ] } >
	Punctuation
	Number // only after [Lexer.Narrow]
)

// Lexer walks over the tokens of IR text. Copying one saves its place.
type Lexer struct {
	Text       string
	Kind       Kind
	Start, End int // of the current token
	Previous   int // end of the token before it
	OpenQuote  int // one past the quote of an unterminated string, or 0
}

// At returns a lexer at the first token of text from offset on.
func At(text string, offset int) Lexer {
	l := Lexer{Text: text}
	l.Resume(offset)
	return l
}

// Token returns the text of the current token.
func (l *Lexer) Token() string { return l.Text[l.Start:l.End] }

// Is reports whether the current token is the given one.
func (l *Lexer) Is(token string) bool { return l.Token() == token }

// Accept steps over the current token if it is the given one.
func (l *Lexer) Accept(token string) bool {
	if !l.Is(token) {
		return false
	}
	l.Next()
	return true
}

// Take returns the current token and steps over it.
func (l *Lexer) Take() string {
	token := l.Token()
	l.Next()
	return token
}

// Peek returns the token after the current one.
func (l *Lexer) Peek() string {
	ahead := *l
	ahead.Next()
	return ahead.Token()
}

// Since returns the text from offset to the end of the last token stepped over.
func (l *Lexer) Since(offset int) string { return l.Text[offset:max(offset, l.Previous)] }

// Resume makes the first token at or after offset the current one.
func (l *Lexer) Resume(offset int) {
	l.End = offset
	l.Next()
}

// Next steps over the current token.
func (l *Lexer) Next() {
	l.Previous = l.End
	l.Start = SkipBlank(l.Text, l.End)
	if l.Start == len(l.Text) {
		l.Kind, l.End = EndOfText, l.Start
		return
	}
	l.End = l.Start + 1
	switch c := l.Text[l.Start]; c {
	case '@':
		l.Kind, l.End = GlobalName, l.endOfName(l.End)
	case '%':
		l.Kind, l.End = LocalName, l.endOfName(l.End)
	case '$':
		l.Kind, l.End = ComdatName, l.endOfName(l.End)
		l.extendToLabel()
	case '!':
		l.Kind, l.End = MetadataName, endOfWord(l.Text, l.End)
	case '#':
		l.Kind, l.End = GroupName, endOfWord(l.Text, l.End)
	case '^':
		l.Kind, l.End = SummaryName, endOfWord(l.Text, l.End)
	case '"':
		l.Kind, l.End = Quoted, l.endOfName(l.Start)
		l.extendToLabel()
	case '(', '[', '{', '<':
		l.Kind = Opener
	case ')', ']', '}', '>':
		l.Kind = Closer
	default:
		l.Kind = Punctuation
		if isWordByte(c) {
			l.Kind, l.End = Word, endOfWord(l.Text, l.End)
			l.extendToLabel()
		}
	}
}

func (l *Lexer) extendToLabel() {
	if l.End < len(l.Text) && l.Text[l.End] == ':' {
		l.Kind = Label
		l.End++
	}
}

// endOfName returns the end of the bare or quoted name at i.
func (l *Lexer) endOfName(i int) int {
	if i == len(l.Text) || l.Text[i] != '"' {
		return endOfWord(l.Text, i)
	}
	end := IndexFrom(l.Text, i+1, '"')
	if end == len(l.Text) {
		l.OpenQuote = i + 1
		return end
	}
	return end + 1
}

// Skip steps over one token, or over a whole bracketed group. It reports
// whether every bracket that it opened was closed.
func (l *Lexer) Skip() bool {
	for depth := 0; l.Kind != EndOfText; {
		switch l.Kind {
		case Opener:
			depth++
		case Closer:
			depth--
		}
		l.Next()
		if depth <= 0 {
			return true
		}
	}
	return false
}

// Parenthesized steps over a "(…)", if one is next, and returns its inside.
func (l *Lexer) Parenthesized() string {
	if !l.Is("(") {
		return ""
	}
	start := l.End
	l.Skip()
	return strings.TrimSpace(strings.TrimSuffix(l.Since(start), ")"))
}

// Items steps over a bracketed list and returns its comma-separated items.
func (l *Lexer) Items() []string {
	var items []string
	for l.Next(); l.Kind != Closer && l.Kind != EndOfText; l.Accept(",") {
		start := l.Start
		for l.Kind != Closer && l.Kind != EndOfText && !l.Is(",") {
			l.Skip()
		}
		items = append(items, l.Since(start))
	}
	l.Next()
	return items
}

// SkipBlank returns the first offset from i that is in no space or comment.
func SkipBlank(text string, i int) int {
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
		return IndexFrom(text, i, '\n')
	}
	_, after, _ := strings.Cut(text[i+len("/*"):], "*/")
	return len(text) - len(after)
}

// IndexFrom returns the offset of the first c from i on, or len(text).
func IndexFrom(text string, i int, c byte) int {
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

// Decimal returns the value of a run of digits, if it fits the 32 bits that
// LLVM gives to the number of a value or node.
func Decimal(digits string) (int, bool) {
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
