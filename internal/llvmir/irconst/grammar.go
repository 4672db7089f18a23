package irconst

import (
	"errors"
	"fmt"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The structs of this file are the grammar, and mirror the text. Numbers stay
// strings, because participle would read 010 as 8.

type constantSyntax struct {
	Type  typeSyntax  `parser:"@@"`
	Value valueSyntax `parser:"@@"`
}

type typeSyntax struct {
	Pos      lexer.Position
	Array    *sequenceSyntax `parser:"( '[' @@ ']'"`
	Struct   *fieldsSyntax   `parser:"| @@"`
	Packed   *fieldsSyntax   `parser:"| '<' ( @@"`
	Vector   *sequenceSyntax `parser:"      | @@ ) '>'"`
	Target   *targetSyntax   `parser:"| @@"`
	Named    string          `parser:"| @Local"`
	Pointer  bool            `parser:"| @'ptr'"`
	Space    string          `parser:"  ( 'addrspace' '(' @Number ')' )?"`
	Keyword  string          `parser:"| @Word )"`
	Suffixes []suffixSyntax  `parser:"@@*"`
}

type sequenceSyntax struct {
	Scalable bool       `parser:"( @'vscale' 'x' )?"`
	Len      string     `parser:"@Number 'x'"`
	Elem     typeSyntax `parser:"@@"`
}

type fieldsSyntax struct {
	Fields []typeSyntax `parser:"'{' ( '}' | @@ ( ',' @@ )* '}' )"`
}

type targetSyntax struct {
	Name  string       `parser:"'target' '(' @String"`
	Ints  []string     `parser:"( ',' ( @Number"`
	Types []typeSyntax `parser:"      | @@ ) )* ')'"`
}

// suffixSyntax makes a typed pointer to, or a function that returns, the type before it.
type suffixSyntax struct {
	Space   string        `parser:"( 'addrspace' '(' @Number ')' )?"`
	Pointer bool          `parser:"@'*'"`
	Params  []paramSyntax `parser:"| '(' ( @@ ( ',' @@ )* )? ')'"`
}

type paramSyntax struct {
	Type *typeSyntax `parser:"'...' | @@"` // nil for the dots
}

type valueSyntax struct {
	Pos        lexer.Position
	Number     string            `parser:"  @Number"`
	Bytes      string            `parser:"| 'c' @String"`
	Keyword    string            `parser:"| @( 'true' | 'false' | 'null' | 'none' | 'undef' | 'poison' | 'zeroinitializer' )"`
	Wrapper    string            `parser:"| @( 'dso_local_equivalent' | 'no_cfi' )?"`
	Global     string            `parser:"  @Global"`
	Function   string            `parser:"| 'blockaddress' '(' @Global"`
	Block      string            `parser:"  ',' @Local ')'"`
	Splat      *constantSyntax   `parser:"| 'splat' '(' @@ ')'"`
	Aggregate  *aggregateSyntax  `parser:"| @@"`
	ElementPtr *elementPtrSyntax `parser:"| @@"`
	Expr       *exprSyntax       `parser:"| @@"`
}

type elementsSyntax struct {
	Elements []constantSyntax `parser:"@@ ( ',' @@ )*"`
}

type aggregateSyntax struct {
	Array    bool            `parser:"  @'['"`
	Items    *elementsSyntax `parser:"    @@? ']'"`
	Struct   bool            `parser:"| @'{'"`
	Fields   *elementsSyntax `parser:"    @@? '}'"`
	Packed   bool            `parser:"| '<' ( @'{'"`
	Unpadded *elementsSyntax `parser:"          @@? '}'"`
	Lanes    *elementsSyntax `parser:"      | @@ ) '>'"`
}

type elementPtrSyntax struct {
	Flags   []string         `parser:"'getelementptr' @( 'inbounds' | 'nusw' | 'nuw' )*"`
	InRange []string         `parser:"( 'inrange' '(' @Number ',' @Number ')' )?"`
	Source  typeSyntax       `parser:"'(' @@"`
	Base    constantSyntax   `parser:"',' @@"`
	Indices []constantSyntax `parser:"( ',' @@ )* ')'"`
}

type exprSyntax struct {
	Opcode   string           `parser:"@Word"`
	Flags    []string         `parser:"@( 'nuw' | 'nsw' )*"`
	Operands []constantSyntax `parser:"'(' @@ ( ',' @@ )*"`
	To       *typeSyntax      `parser:"( 'to' @@ )? ')'"`
}

var tokens = sync.OnceValue(func() *lexer.StatefulDefinition {
	const name = `(?:[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")`
	return lexer.MustSimple([]lexer.SimpleRule{
		{Name: "blank", Pattern: `[ \t\r\n]+|;[^\n]*`},
		{Name: "Punctuation", Pattern: `[][(){}<>,*]|\.\.\.`},
		{Name: "Number", Pattern: `[su]?0x[0-9A-Za-z]+|[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?`},
		{Name: "Word", Pattern: `[a-zA-Z_][a-zA-Z_0-9]*`},
		{Name: "Global", Pattern: `@` + name},
		{Name: "Local", Pattern: `%` + name},
		{Name: "String", Pattern: `"[^"]*"`},
		{Name: "Stray", Pattern: `(?s).`},
	})
})

// grammar builds the parser of one rule.
func grammar[Rule any]() *participle.Parser[Rule] {
	return participle.MustBuild[Rule](participle.Lexer(tokens()), participle.UseLookahead(0))
}

var (
	constantGrammar = sync.OnceValue(grammar[constantSyntax])
	typeGrammar     = sync.OnceValue(grammar[typeSyntax])
)

// Error is a fault in the text of a constant, type or data layout.
type Error struct {
	Offset  int // in bytes, from the start of the text
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorAt(pos lexer.Position, format string, args ...any) error {
	return &Error{pos.Offset, fmt.Sprintf(format, args...)}
}

// Parse reads a type and a value, such as "double 3.25". An error is an [*Error].
func Parse(text string) (*Constant, error) {
	syntax, err := parse(constantGrammar(), "constant", text)
	if err != nil {
		return nil, err
	}
	if syntax.Value.Keyword == "null" { // on its own, LLVM takes it as the zero of any type
		syntax.Value.Keyword = "zeroinitializer"
	}
	c, err := syntax.build()
	if limit := maxParts + partsPerByte*len(text); err == nil && c.spend(limit) < 0 {
		return nil, &Error{0, fmt.Sprintf("with its vectors spelled out, this constant has more than %d parts", limit)}
	}
	return c, err
}

// ParseType reads a type. An error is an [*Error].
func ParseType(text string) (*Type, error) {
	syntax, err := parse(typeGrammar(), "type", text)
	if err != nil {
		return nil, err
	}
	return syntax.build()
}

func parse[Rule any](parser *participle.Parser[Rule], what, text string) (*Rule, error) {
	stream, err := tokens().LexString("", text)
	if err != nil {
		return nil, syntaxError(err, what, text)
	}
	peeker, err := lexer.Upgrade(&bounded{Lexer: stream, what: what})
	if tooMuch, ok := errors.AsType[*Error](err); ok {
		return nil, tooMuch
	} else if err != nil {
		return nil, syntaxError(err, what, text)
	}
	syntax, err := parser.ParseFromLexer(peeker)
	if err != nil {
		return nil, syntaxError(err, what, text)
	}
	return syntax, nil
}

// syntaxError rewords an error of participle, which speaks of our grammar's rules.
func syntaxError(err error, what, text string) error {
	var pos lexer.Position
	if positioned, ok := errors.AsType[participle.Error](err); ok {
		pos = positioned.Position()
	}
	stream, _ := tokens().LexString("", text[pos.Offset:])
	if token, err := stream.Next(); err == nil && !token.EOF() {
		return errorAt(pos, "unexpected '%.40s' in this %s", token.Value, what)
	}
	return errorAt(pos, "this %s ends too early", what)
}
