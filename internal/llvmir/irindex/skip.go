package irindex

import "github.com/mirrun/mirrun/internal/llvmir/irlex"

// The index never builds types or constants, but it has to know where they end.

// lexer adds to the tokens what it takes to step over whole types, constants and attributes.
type lexer struct{ irlex.Lexer }

func lex(text string) lexer { return lexer{irlex.At(text, 0)} }

// takeType steps over a type and returns its text.
func (l *lexer) takeType() string {
	start := l.Start
	l.Skip()
	for l.Is("*") || l.Is("(") || l.Is("addrspace") {
		l.Skip()
	}
	return l.Since(start)
}

// takeConstant steps over a constant without its type and returns its text.
func (l *lexer) takeConstant() string {
	start := l.Start
	switch l.Token() {
	case "c", "dso_local_equivalent", "no_cfi", "blockaddress", "splat", "ptrauth":
		l.Next()
	default:
		if _, isOpcode := classify(l.Token()); isOpcode {
			l.Next()
			l.skipOperatorFlags()
		}
	}
	l.Skip()
	return l.Since(start)
}

// skipOperatorFlags steps over the flags that a constant expression may have.
func (l *lexer) skipOperatorFlags() {
	for {
		switch l.Token() {
		case "inbounds", "nusw", "nuw", "nsw", "exact":
			l.Next()
		case "inrange":
			l.Next()
			l.Parenthesized()
		default:
			return
		}
	}
}

// takeMetadata steps over !0, !"text", !{…} or !DIExpression(…) and returns
// its text. It reports whether the brackets were closed.
func (l *lexer) takeMetadata() (text string, closed bool) {
	start := l.Start
	closed = true
	if l.Take() == "!" || l.Is("(") {
		closed = l.Skip()
	}
	return l.Since(start), closed
}
