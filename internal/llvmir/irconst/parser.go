package irconst

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

const (
	// MaxNesting bounds how many brackets are open at once, and so the recursion.
	MaxNesting = 200
	// maxDigits bounds a number, for reading one takes quadratic time.
	maxDigits = 20_000
	// Splats within splats share their parts, but whatever walks a constant meets each
	// of them. Beyond maxParts, they must be in proportion to the text.
	maxParts, partsPerByte = 1 << 16, 64
)

// Error is a fault in the text of a constant, type or data layout.
type Error struct {
	Offset  int // in bytes, from the start of the text
	Message string
}

func (e *Error) Error() string { return e.Message }

// Parse reads a type and a value, such as "double 3.25". An error is an [*Error].
func Parse(text string) (*Constant, error) {
	return parseWhole(text, "constant", func(p *Parser) *Constant { return p.Value(p.Type(), 0) })
}

// ParseType reads a type. An error is an [*Error].
func ParseType(text string) (*Type, error) { return parseWhole(text, "type", (*Parser).Type) }

func parseWhole[Node any](text, what string, rule func(*Parser) *Node) (*Node, error) {
	p := &Parser{What: what}
	p.Reset(text, 0)
	node := rule(p)
	if p.ExpectEnd(); p.Err != nil {
		return nil, p.Err
	}
	return node, nil
}

// Parser reads types and constants by recursive descent; a reader of more IR
// builds on it. At the first fault it moves to the end of the text, so that every
// loop ends. What a rule returns from then on is not nil, but means nothing.
type Parser struct {
	irlex.Lexer
	Err        *Error
	What       string // what is being read, for errors: "constant"
	OnTypeName func() // if not nil, is called at each %name that is a type

	depth int
}

// Reset moves to an offset in text.
func (p *Parser) Reset(text string, offset int) {
	p.Lexer, p.depth = irlex.At(text, offset), 0
	p.Narrow()
}

// Fail records a fault, unless there is one already.
func (p *Parser) Fail(offset int, format string, args ...any) {
	if p.Err == nil {
		p.Err = &Error{offset, fmt.Sprintf(format, args...)}
	}
	p.Resume(len(p.Text))
}

// Unexpected fails at the current token.
func (p *Parser) Unexpected() {
	if p.Kind == irlex.EndOfText {
		p.Fail(p.Start, "this %s ends too early", p.What)
	} else {
		p.Fail(p.Start, "unexpected '%.40s' in this %s", p.Shown(), p.What)
	}
}

// Shown returns the current token for a message: a stray byte with the rest of its character.
func (p *Parser) Shown() string {
	_, size := utf8.DecodeRuneInString(p.Text[p.Start:])
	return p.Text[p.Start:max(p.End, p.Start+size)]
}

// Next steps over the current token.
func (p *Parser) Next() {
	switch p.Kind {
	case irlex.Opener:
		if p.depth++; p.depth > MaxNesting {
			p.Fail(p.Start, "this %s is nested more than %d levels deep", p.What, MaxNesting)
		}
	case irlex.Closer:
		p.depth--
	}
	p.Lexer.Next()
	p.Narrow()
}

// Take returns the current token and steps over it.
func (p *Parser) Take() string {
	token := p.Token()
	p.Next()
	return token
}

// Accept steps over the current token if it is the given one.
func (p *Parser) Accept(token string) bool {
	found := p.Is(token)
	if found {
		p.Next()
	}
	return found
}

// Expect steps over the given tokens, and fails at any other.
func (p *Parser) Expect(tokens ...string) {
	for _, token := range tokens {
		if !p.Accept(token) {
			p.Unexpected()
		}
	}
}

// ExpectKind is Take for a token that must be of the given kind.
func (p *Parser) ExpectKind(kind irlex.Kind) string {
	if p.Kind != kind {
		p.Unexpected()
	} else if kind == irlex.Number && p.End-p.Start > maxDigits {
		p.Fail(p.Start, "this number has more than %d digits", maxDigits)
	}
	return p.Take()
}

// ExpectEnd fails if a token is left.
func (p *Parser) ExpectEnd() {
	if p.Kind != irlex.EndOfText {
		p.Unexpected()
	}
}

// List reads the rest of a bracket: [ item { , item } ] closer
func (p *Parser) List(closer string, item func()) {
	for more := !p.Is(closer); more && p.Err == nil; more = p.Accept(",") {
		item()
	}
	p.Expect(closer)
}

// name reads @f, %"a b" or @0.
func (p *Parser) name(kind irlex.Kind) Name {
	if token := p.Token(); p.Kind == kind && token[1]-'0' < 10 { // a number ends with its digits
		p.End -= len(strings.TrimLeft(token[1:], "0123456789"))
	}
	return ParseName(p.ExpectKind(kind))
}

// ParseName decodes a token such as @f, %"a b" or @0.
func ParseName(token string) Name {
	text := token[min(1, len(token)):]
	if n, ok := irlex.Decimal(text); ok {
		return Name{Text: strconv.Itoa(n), IsNumber: true}
	}
	return Name{Text: irlex.Unquote(text)}
}
