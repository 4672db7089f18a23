package ir

// This file cuts a module into statements, so that each is parsed on its own.
// A statement ends with its line, unless a bracket is open or a comma waits
// for more. A label, and the braces of a function, end one at once:
//
//	define void @f() { go: ret void }     define void @f()  |  go:  |  ret void  |  }

import (
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

var tokenRules = sync.OnceValue(func() *lexer.StatefulDefinition {
	const name = `(?:[-a-zA-Z$._0-9]+|"[^"]*")`
	return lexer.MustSimple([]lexer.SimpleRule{
		{Name: "blank", Pattern: `[ \t\r]+|;[^\n]*`},
		{Name: "Punctuation", Pattern: `[][(){}<>,*=|\n]|\.\.\.`},
		{Name: "Local", Pattern: `%` + name},
		{Name: "Label", Pattern: name + `:`},
		{Name: "Number", Pattern: `[su]?0x[0-9A-Za-z]+|[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?`},
		{Name: "Word", Pattern: `[a-zA-Z_][a-zA-Z_0-9]*`},
		{Name: "Global", Pattern: `@` + name},
		{Name: "Meta", Pattern: `!(?:[-a-zA-Z$._0-9\\]+|"[^"]*")`},
		{Name: "Hash", Pattern: `#[a-z_0-9]+`},
		{Name: "Comdat", Pattern: `\$` + name},
		{Name: "String", Pattern: `"[^"]*"`},
		{Name: "Stray", Pattern: `(?s).`},
	})
})

func is(token *lexer.Token, rule string) bool { return token.Type == tokenRules().Symbols()[rule] }

// span is a run of tokens.
type span []lexer.Token

func (s span) pos() mir.Pos { return posOf(s[0].Pos) }

func posOf(p lexer.Position) mir.Pos { return mir.Pos(p.Offset + 1) }

func end(token lexer.Token) int { return token.Pos.Offset + len(token.Value) }

// String returns the text on one line, without comments.
func (s span) String() string {
	var b strings.Builder
	for i, token := range s {
		if i > 0 && end(s[i-1]) < token.Pos.Offset {
			b.WriteByte(' ')
		}
		b.WriteString(token.Value)
	}
	return b.String()
}

// replay is a lexer that gives the tokens of a statement.
type replay struct {
	rest span
	end  int
}

func (r *replay) Next() (lexer.Token, error) {
	if len(r.rest) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: r.end}), nil
	}
	token := r.rest[0]
	r.rest = r.rest[1:]
	return token, nil
}

// nesting returns by how much a token changes the number of open brackets.
func nesting(token string) int {
	switch token {
	case "(", "[", "{", "<":
		return 1
	case ")", "]", "}", ">":
		return -1
	}
	return 0
}

// nextStatement returns the next statement, or nil at the end or after an error.
func (r *reader) nextStatement() span {
	var s span
	var open []lexer.Token
	sawName := false // after the name of a function, '{' opens its body and not a type
	for r.err == nil {
		token := r.nextToken()
		inHeader := len(s) > 0 && s[0].Value == "define"
		switch {
		case token.EOF() && len(open) > 0:
			r.fail(posOf(open[0].Pos), "this '%s' is never closed", open[0].Value)
		case token.EOF():
			return s
		case token.Value == "\n":
			if len(s) > 0 && len(open) == 0 && !inHeader && !continues(s[len(s)-1].Value) {
				return s
			}
		case len(open) == 0 && token.Value == "{" && inHeader && sawName:
			return s
		case len(open) == 0 && (token.Value == "}" || is(&token, "Label")):
			if len(s) == 0 {
				return span{token}
			}
			r.pushedBack = span{token}
			return s
		case nesting(token.Value) < 0:
			if len(open) == 0 || strings.IndexAny("([{<", open[len(open)-1].Value) != strings.IndexAny(")]}>", token.Value) {
				r.fail(posOf(token.Pos), "this '%s' closes nothing", token.Value)
				break
			}
			s, open = append(s, token), open[:len(open)-1]
		default:
			if nesting(token.Value) > 0 {
				open = append(open, token)
			}
			if len(open) > irconst.MaxNesting {
				r.fail(posOf(token.Pos), "this is nested more than %d levels deep", irconst.MaxNesting)
			}
			s, sawName = append(s, token), sawName || is(&token, "Global")
		}
	}
	return nil
}

func continues(last string) bool { return last == "," || last == "=" }

func (r *reader) nextToken() lexer.Token {
	if len(r.pushedBack) > 0 {
		token := r.pushedBack[0]
		r.pushedBack = nil
		return token
	}
	token, err := r.stream.Next()
	if err != nil {
		r.fail(1, "%v", err)
	}
	return token
}
