package mirparse

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
)

// A scanner is a cursor in a body, or in a header value that holds MIR. It makes
// no tokens: the parser looks at the next byte and asks for what must follow, which
// package token measures. Methods whose names start with "raw" leave the space
// after what they read.
type scanner struct {
	text string
	at   int
	base int // the offset of text in the file
}

func (s *scanner) pos() mir.Pos { return posAt(s.base + s.at) }

// peek returns the next byte. The text seems to end in line ends.
func (s *scanner) peek() byte { return s.ahead(0) }

func (s *scanner) ahead(n int) byte {
	if i := s.at + n; uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return '\n'
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) restOfLine() string { return s.rest()[:token.LineLen(s.rest())] }

// space skips spaces and comments, but not the end of the line.
func (s *scanner) space() { s.at = token.SkipSpace(s.text, s.at) }

// accept consumes c if it comes next.
func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	s.space()
	return true
}

// rawPrefix consumes prefix if it comes next.
func (s *scanner) rawPrefix(prefix string) bool {
	if !strings.HasPrefix(s.rest(), prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

// peekWord returns the keyword or name that comes next, or "".
func (s *scanner) peekWord() string { return s.wordAt(s.at) }

func (s *scanner) wordAt(at int) string { return s.text[at : at+token.WordLen(s.text[at:])] }

// skip consumes text, which must come next.
func (s *scanner) skip(text string) {
	s.at += len(text)
	s.space()
}

func (s *scanner) word() string {
	word := s.peekWord()
	s.skip(word)
	return word
}

// acceptWord consumes word if it comes next, whole.
func (s *scanner) acceptWord(word string) bool {
	if s.peek() != word[0] || !strings.HasPrefix(s.rest(), word) || syntax.IsWordByte(s.ahead(len(word))) {
		return false
	}
	s.skip(word)
	return true
}

func (s *scanner) raw(n int) string {
	s.at += n
	return s.text[s.at-n : s.at]
}

func (s *scanner) rawRegisterName() string { return s.raw(token.RegisterNameLen(s.rest())) }

func (s *scanner) rawDigits() string { return s.raw(token.DigitsLen(s.rest())) }

// found describes what comes next, for an error message.
func (s *scanner) found() string {
	if s.peek() == '\n' {
		return "the end of the line"
	}
	_, size := utf8.DecodeRuneInString(s.rest())
	if c := s.peek(); syntax.IsWordByte(c) || strings.IndexByte("%@&!", c) >= 0 {
		for syntax.IsWordByte(s.ahead(size)) && size < 40 {
			size++
		}
	}
	return strconv.Quote(s.rest()[:size])
}

// expected fails because what should have come next.
func (p *parser) expected(what string) {
	var fix advice
	if p.peek() == '#' || strings.HasPrefix(p.rest(), "//") {
		p.fail(p.pos(), nil, "comments in a body start with ;")
	} else if p.peek() >= utf8.RuneSelf {
		fix = advise("a name that is not ASCII goes in double quotes")
	}
	p.fail(p.pos(), fix, "expected %s, found %s", what, p.found())
}

func (p *parser) expect(c byte) {
	if !p.accept(c) {
		p.expected(strconv.Quote(string(c)))
	}
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.expected(strconv.Quote(word))
	}
}

// list = "(" [ item { "," item } ] ")"
func (p *parser) list(item func()) {
	p.expect('(')
	for more := p.peek() != ')'; more; more = p.accept(',') {
		item()
	}
	if !p.accept(')') {
		p.expected(`"," or ")"`)
	}
}

// rawUint reads a decimal or hexadecimal number of at most limit.
func (p *parser) rawUint(what string, limit uint64) uint64 {
	const surelyFit = 19 // decimal digits
	var n uint64
	text, end := p.text, p.at
	for ; end < len(text) && syntax.IsDigit(text[end]); end++ {
		n = 10*n + uint64(text[end]-'0')
	}
	if digits := end - p.at; digits == 0 || digits > surelyFit || n > limit || p.ahead(digits)|0x20 == 'x' {
		return p.rawOddUint(what, limit)
	}
	p.at = end
	return n
}

// rawOddUint is rawUint for what is hexadecimal, very long or wrong.
func (p *parser) rawOddUint(what string, limit uint64) uint64 {
	pos, start := p.pos(), p.at
	digits, base := p.rawDigits(), 10
	if digits == "0" && p.peek()|0x20 == 'x' {
		p.at++
		digits, base = p.rawRegisterName(), 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		p.at = start
		p.expected(what)
	}
	if err != nil || n > limit {
		p.fail(pos, nil, "this is too large for %s: the limit is %d", what, limit)
	}
	return n
}

func (p *parser) uint(what string, limit uint64) uint64 {
	n := p.rawUint(what, limit)
	p.space()
	return n
}

// rawID reads the number of a register, a block or the like.
func (p *parser) rawID(what string) int { return int(p.rawUint(what, math.MaxUint32)) }

// int reads a number that fits in the given bits, signed or, in 64, unsigned too.
func (p *parser) int(what string, bits int) int64 {
	least := uint64(1) << (bits - 1)
	switch {
	case p.rawPrefix("-"):
		return -int64(p.uint(what, least))
	case bits == 64:
		return int64(p.uint(what, math.MaxUint64))
	}
	return int64(p.uint(what, least-1))
}

func (p *parser) alignment() uint64 {
	pos := p.pos()
	n := p.uint("an alignment", 1<<63)
	if n == 0 || n&(n-1) != 0 {
		p.fail(pos, nil, "an alignment must be a power of two, and %d is not", n)
	}
	return n
}

// enclosed reads up to and including closer, which must be on this line, and
// returns what stood before it. The opening byte has been read.
func (p *parser) enclosed(closer byte) string {
	n := strings.IndexAny(p.rest(), string(closer)+"\n")
	if n < 0 || p.ahead(n) != closer {
		p.fail(p.pos()-1, nil, "the line ends before the closing %c", closer)
	}
	text := p.rest()[:n]
	p.at += n + 1
	p.space()
	return text
}

func (p *parser) quoted() string {
	if !p.rawPrefix(`"`) {
		p.expected("a string in double quotes")
	}
	return syntax.Unescape(p.enclosed('"'))
}

// name = word | quoted
func (p *parser) name() string {
	if p.peek() == '"' {
		return p.quoted()
	}
	if p.peekWord() == "" {
		p.expected("a name")
	}
	return p.word()
}
