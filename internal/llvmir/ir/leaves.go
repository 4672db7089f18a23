package ir

// The leaves of the grammar only find where they end. What is inside a type or
// constant is read by irconst, once for each distinct text, and what is inside
// metadata is kept as it is. So the grammar does not recurse.

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

type (
	typeSyntax  struct{ span }
	valueSyntax struct{ span }
	nodeSyntax  struct{ span } // !7, !"text", !{...} or !DIExpression(...)
	attrSyntax  struct {
		name  lexer.Token
		arg   span
		joint joint
	}
)

// take consumes a token, or a whole group if the token opens one.
func take(lex *lexer.PeekingLexer) span {
	start := lex.RawCursor()
	for depth := nesting(lex.Next().Value); depth > 0 && !lex.Peek().EOF(); {
		depth += nesting(lex.Next().Value)
	}
	return lex.Range(start, lex.RawCursor())
}

func startsType(token *lexer.Token) bool {
	switch token.Value {
	case "[", "{", "<", "ptr", "void", "label", "metadata", "token", "x86_amx", "target":
		return true
	}
	width, isInt := strings.CutPrefix(token.Value, "i")
	_, isFloat := irconst.FloatFormatNamed(token.Value)
	return isFloat || isInt && width != "" && strings.Trim(width, "0123456789") == "" || is(token, "Local")
}

func (s *typeSyntax) Parse(lex *lexer.PeekingLexer) error {
	if !startsType(lex.Peek()) {
		return participle.NextMatch
	}
	start := lex.RawCursor()
	for take(lex); lex.Peek().Value == "*" || lex.Peek().Value == "(" || lex.Peek().Value == "addrspace"; {
		take(lex)
	}
	s.span = lex.Range(start, lex.RawCursor())
	return nil
}

func isValueWord(word string) bool {
	switch word {
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer":
		return true
	}
	return false
}

// startsExpression reports whether lex is at a constant that begins with a word and goes on.
func startsExpression(lex lexer.PeekingLexer) bool {
	word := lex.Next().Value
	switch word {
	case "c", "blockaddress", "splat", "ptrauth", "no_cfi", "dso_local_equivalent", "getelementptr":
		return true
	}
	_, isOpcode := opcodes()[word]
	next := lex.Peek().Value
	return isOpcode && (next == "(" || next == "nuw" || next == "nsw")
}

func (s *valueSyntax) Parse(lex *lexer.PeekingLexer) error {
	start, first := lex.RawCursor(), lex.Peek()
	switch {
	case is(first, "Local"), is(first, "Number"), is(first, "Global"), isValueWord(first.Value), nesting(first.Value) > 0:
	case startsExpression(*lex):
		for is(lex.Peek(), "Word") {
			if lex.Next().Value == "inrange" {
				take(lex)
			}
		}
	default:
		return participle.NextMatch
	}
	take(lex)
	s.span = lex.Range(start, lex.RawCursor())
	return nil
}

func (s *nodeSyntax) Parse(lex *lexer.PeekingLexer) error {
	start, first := lex.RawCursor(), lex.Peek()
	if !is(first, "Meta") && first.Value != "!" {
		return participle.NextMatch
	}
	if lex.Next(); lex.Peek().Value == "(" || first.Value == "!" && lex.Peek().Value == "{" {
		take(lex)
	}
	s.span = lex.Range(start, lex.RawCursor())
	return nil
}

func startsAttr(lex *lexer.PeekingLexer) bool {
	token := lex.Peek()
	switch token.Value {
	case "to", "asm", "global", "constant", "alias", "ifunc":
		return false
	}
	return is(token, "String") || is(token, "Hash") ||
		is(token, "Word") && !startsType(token) && !isValueWord(token.Value) && !startsExpression(*lex)
}

func (s *attrSyntax) Parse(lex *lexer.PeekingLexer) error {
	if !startsAttr(lex) {
		return participle.NextMatch
	}
	s.name = *lex.Next()
	switch lex.Peek().Value {
	case "(":
		group := take(lex)
		s.arg = group[1 : len(group)-1]
	case "=":
		lex.Next()
		s.arg, s.joint = take(lex), assigned
	default:
		switch s.name.Value {
		case "align", "cc", "section", "partition", "gc", "code_model":
			s.arg, s.joint = take(lex), spaced
		}
	}
	return nil
}
