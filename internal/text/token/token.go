// Package token says where the tokens of a MIR body begin and end.
//
// Any text has tokens, however damaged: all but blanks lies in exactly one, and only
// a closed /* comment */ goes past the end of its line. The parser, which knows what
// must come next, makes no tokens, but measures with the same functions.
package token

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/mirrun/mirrun/internal/text/syntax"
)

// A Kind is what a token is, as far as its spelling tells.
type Kind uint8

const (
	Punct     Kind = iota // "::", or one character that starts nothing else
	Newline               // the end of a line
	Comment               // from ; or an unclosed /* to the end of the line
	Aside                 // /* a closed comment */
	Word                  // an opcode, flag, class, type or other bare name
	Number                // -1, 0x80, 1.5
	String                // in " or `, up to the end of the line if it is not closed
	Label                 // bb.1.name
	PhysReg               // $eax
	VirtReg               // %1, %name
	Block                 // %bb.1.name
	Stack                 // %stack.1.name, %fixed-stack.1
	Reference             // %const.1, %jump-table.1, %ir.name, %ir-block.name, %subreg.name
	Global                // @name
	Symbol                // &name
	Metadata              // !1, !name
)

// A Token is Text, found at the offset Start.
type Token struct {
	Kind  Kind
	Start int
	Text  string
}

// End returns the offset after t.
func (t Token) End() int { return t.Start + len(t.Text) }

// From yields the tokens of text from the offset at, which must not be inside one.
func From(text string, at int) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for start := at; start < len(text); {
			if isBlank(text[start]) {
				start++
				continue
			}
			kind, n := measure(text[start:])
			if !yield(Token{kind, start, text[start : start+n]}) {
				return
			}
			start += n
		}
	}
}

func measure(text string) (Kind, int) {
	switch c := text[0]; {
	case c == '\n':
		return Newline, 1
	case c == ';' || strings.HasPrefix(text, "/*"):
		if n := asideLen(text); n > 0 {
			return Aside, n
		}
		return Comment, LineLen(text)
	case c == '"' || c == '`':
		return String, stringLen(text)
	case c == '$':
		return PhysReg, 1 + RegisterNameLen(text[1:])
	case c == '%':
		return measureLocal(text)
	case c == '@':
		return Global, nameEnd(text, 1)
	case c == '&':
		return Symbol, nameEnd(text, 1)
	case c == '!':
		return Metadata, nameEnd(text, 1)
	case strings.HasPrefix(text, "bb."):
		return Label, nameEnd(text, 0)
	case syntax.IsDigit(c) || c == '-' && DigitsLen(text[1:]) > 0:
		return Number, WordLen(text)
	case syntax.IsLetter(c) || c == '_':
		return Word, WordLen(text)
	case strings.HasPrefix(text, "::"):
		return Punct, 2
	}
	_, size := utf8.DecodeRuneInString(text)
	return Punct, size
}

// measureLocal measures what starts with %.
func measureLocal(text string) (Kind, int) {
	if n := DigitsLen(text[1:]); n > 0 {
		return VirtReg, 1 + n
	}
	n := 1 + RegisterNameLen(text[1:])
	if strings.HasPrefix(text[n:], ".") {
		switch text[1:n] {
		case "bb":
			return Block, nameEnd(text, n)
		case "stack", "fixed-stack":
			return Stack, nameEnd(text, n)
		case "const", "jump-table", "ir", "ir-block", "subreg":
			return Reference, nameEnd(text, n)
		}
	}
	return VirtReg, n
}

// nameEnd returns the end of the name at text[at:], whose last part may be in quotes.
func nameEnd(text string, at int) int {
	end := at + WordLen(text[at:])
	if strings.HasPrefix(text[end:], `"`) && (end == at || text[end-1] == '.') {
		end += stringLen(text[end:])
	}
	return end
}

func stringLen(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		} else if text[i] == '\n' {
			return i
		}
	}
	return len(text)
}

func asideLen(text string) int {
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		if n := strings.Index(rest, "*/"); n >= 0 {
			return n + len("/**/")
		}
	}
	return 0
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

// SkipSpace returns the offset after the blanks and comments at text[at:]. It stops
// at the end of the line, and at a /* that is never closed.
func SkipSpace(text string, at int) int {
	for uint(at) < uint(len(text)) {
		if c := text[at]; isBlank(c) {
			at++
		} else if c == ';' || c == '/' {
			return skipComments(text, at)
		} else {
			break
		}
	}
	return at
}

// skipComments is the rare part of SkipSpace, which is much the faster without it.
func skipComments(text string, at int) int {
	for at < len(text) {
		switch c := text[at]; {
		case isBlank(c):
			at++
		case c == ';':
			at += LineLen(text[at:])
		case c == '/' && asideLen(text[at:]) > 0:
			at += asideLen(text[at:])
		default:
			return at
		}
	}
	return at
}

// LineLen returns the length of text's first line, without its end.
func LineLen(text string) int {
	if n := strings.IndexByte(text, '\n'); n >= 0 {
		return n
	}
	return len(text)
}

// WordLen returns the length of the keyword or bare name that starts text.
func WordLen(text string) (n int) {
	for n < len(text) && syntax.IsWordByte(text[n]) {
		n++
	}
	return n
}

// RegisterNameLen is like WordLen, but stops at a dot, which starts a sub-register index.
func RegisterNameLen(text string) (n int) {
	for n < len(text) && syntax.IsWordByte(text[n]) && text[n] != '.' {
		n++
	}
	return n
}

// DigitsLen returns how many decimal digits start text.
func DigitsLen(text string) (n int) {
	for n < len(text) && syntax.IsDigit(text[n]) {
		n++
	}
	return n
}
