package ir

import (
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The structs of this file are the grammar of a statement. That of an
// instruction starts after its opcode. Numbers stay strings, because
// participle would read 010 as 8.

type settingSyntax struct {
	Key   string `parser:"( @'source_filename' '=' | 'target' @( 'triple' | 'datalayout' ) '=' | 'module' @'asm' )"`
	Value string `parser:"@String"`
}

type namedTypeSyntax struct {
	Name string      `parser:"@Local '=' 'type'"`
	Body *typeSyntax `parser:"( 'opaque' | @@ )"`
}

type comdatSyntax struct {
	Kind string `parser:"Comdat '=' 'comdat' @Word"`
}

type groupSyntax struct {
	Name  string       `parser:"'attributes' @Hash '='"`
	Attrs []attrSyntax `parser:"'{' @@* '}'"`
}

type metadataNodeSyntax struct {
	Name string     `parser:"@Meta '=' 'distinct'?"`
	Node nodeSyntax `parser:"@@"`
}

type attachmentSyntax struct {
	Kind string     `parser:"@Meta"`
	Node nodeSyntax `parser:"@@"`
}

// trailerSyntax is what ends an instruction or variable: "seq_cst, align 4, !dbg !7".
type trailerSyntax struct {
	Attrs       []attrSyntax       `parser:"@@*"`
	Options     []attrSyntax       `parser:"( ',' ( @@+"`
	Attachments []attachmentSyntax `parser:"      | @@ ) )*"`
	Groups      []attrSyntax       `parser:"@@*"`
}

type globalSyntax struct {
	Name    string        `parser:"@Global '='"`
	Prefix  []attrSyntax  `parser:"@@*"`
	Kind    string        `parser:"( @( 'global' | 'constant' )"`
	Type    typeSyntax    `parser:"  @@"`
	Init    *valueSyntax  `parser:"  @@?"`
	Link    string        `parser:"| @( 'alias' | 'ifunc' )"`
	Linked  typeSyntax    `parser:"  @@ ','"`
	Pointer *typeSyntax   `parser:"  @@?"`
	Target  valueSyntax   `parser:"  @@ )"`
	Trailer trailerSyntax `parser:"@@?"`
}

type headerSyntax struct {
	Leading     []attachmentSyntax `parser:"( 'define' | 'declare' @@* )"`
	Prefix      []attrSyntax       `parser:"@@*"`
	Result      typeSyntax         `parser:"@@"`
	Name        string             `parser:"@Global '('"`
	Params      []paramSyntax      `parser:"( @@ ( ',' @@ )* )?"`
	Variadic    bool               `parser:"( ','? @'...' )? ')'"`
	Attrs       []attrSyntax       `parser:"@@*"`
	Attachments []attachmentSyntax `parser:"@@*"`
}

type paramSyntax struct {
	Type  typeSyntax   `parser:"@@"`
	Attrs []attrSyntax `parser:"@@*"`
	Name  string       `parser:"@Local?"`
}

type operandSyntax struct {
	Type  typeSyntax  `parser:"@@"`
	Value valueSyntax `parser:"@@"`
}

// listSyntax is any instruction whose operands all have their types written.
type listSyntax struct {
	Flags    []attrSyntax    `parser:"@@*"`
	Operands []operandSyntax `parser:"( 'void' | @@ ( ',' @@ )* )?"`
	To       *typeSyntax     `parser:"( 'to' @@ )?"`
	Indices  []string        `parser:"( ',' @Number )*"`
	Trailer  trailerSyntax   `parser:"@@?"`
}

// pairSyntax is arithmetic or a comparison.
type pairSyntax struct {
	Flags   []attrSyntax  `parser:"@@*"`
	Truth   string        `parser:"@( 'true' | 'false' )?"`
	Left    operandSyntax `parser:"@@ ','"`
	Right   valueSyntax   `parser:"@@"`
	Trailer trailerSyntax `parser:"@@?"`
}

// memorySyntax is alloca, load or getelementptr.
type memorySyntax struct {
	Flags    []attrSyntax    `parser:"@@*"`
	Type     typeSyntax      `parser:"@@"`
	Operands []operandSyntax `parser:"( ',' @@ )*"`
	Trailer  trailerSyntax   `parser:"@@?"`
}

type vaArgSyntax struct {
	List    operandSyntax `parser:"@@ ','"`
	Type    typeSyntax    `parser:"@@"`
	Trailer trailerSyntax `parser:"@@?"`
}

// tableSyntax is switch or indirectbr.
type tableSyntax struct {
	Operands []operandSyntax `parser:"@@ ',' ( '[' | @@ '[' ) ( ','? @@ )* ']'"`
	Trailer  trailerSyntax   `parser:"@@?"`
}

type phiSyntax struct {
	Flags   []attrSyntax  `parser:"@@*"`
	Type    typeSyntax    `parser:"@@"`
	Edges   []edgeSyntax  `parser:"( @@ ( ',' @@ )* )?"`
	Trailer trailerSyntax `parser:"@@?"`
}

type edgeSyntax struct {
	Value valueSyntax `parser:"'[' @@ ','"`
	Block lexer.Token `parser:"@Local ']'"`
}

type callSyntax struct {
	Flags   []attrSyntax  `parser:"@@*"`
	Type    typeSyntax    `parser:"@@"`
	Asm     *asmSyntax    `parser:"( @@"`
	Callee  valueSyntax   `parser:"| @@ )"`
	Args    []argSyntax   `parser:"'(' ( @@ ( ',' @@ )* )? ')'"`
	Attrs   []attrSyntax  `parser:"@@*"`
	Bundles *valueSyntax  `parser:"@@?"`
	Trailer trailerSyntax `parser:"@@?"`
}

type asmSyntax struct {
	Flags       []string `parser:"'asm' @Word*"`
	Text        string   `parser:"@String ','"`
	Constraints string   `parser:"@String"`
}

type argSyntax struct {
	Metadata *metadataSyntax `parser:"  'metadata' @@"`
	Type     typeSyntax      `parser:"| @@"`
	Attrs    []attrSyntax    `parser:"  @@*"`
	Value    valueSyntax     `parser:"  @@"`
}

type metadataSyntax struct {
	IsList bool            `parser:"  @'!DIArgList'"`
	List   []operandSyntax `parser:"  '(' ( @@ ( ',' @@ )* )? ')'"`
	Node   *nodeSyntax     `parser:"| @@"`
	Value  *operandSyntax  `parser:"| @@"`
}

type recordSyntax struct {
	Kind string           `parser:"@Hash"`
	Args []metadataSyntax `parser:"'(' @@ ( ',' @@ )* ')'"`
}

func grammar[Rule any]() *participle.Parser[Rule] {
	return participle.MustBuild[Rule](participle.Lexer(tokenRules()), participle.UseLookahead(1))
}

var (
	settingGrammar      = sync.OnceValue(grammar[settingSyntax])
	namedTypeGrammar    = sync.OnceValue(grammar[namedTypeSyntax])
	comdatGrammar       = sync.OnceValue(grammar[comdatSyntax])
	groupGrammar        = sync.OnceValue(grammar[groupSyntax])
	metadataNodeGrammar = sync.OnceValue(grammar[metadataNodeSyntax])
	globalGrammar       = sync.OnceValue(grammar[globalSyntax])
	headerGrammar       = sync.OnceValue(grammar[headerSyntax])
	listGrammar         = sync.OnceValue(grammar[listSyntax])
	pairGrammar         = sync.OnceValue(grammar[pairSyntax])
	memoryGrammar       = sync.OnceValue(grammar[memorySyntax])
	vaArgGrammar        = sync.OnceValue(grammar[vaArgSyntax])
	tableGrammar        = sync.OnceValue(grammar[tableSyntax])
	phiGrammar          = sync.OnceValue(grammar[phiSyntax])
	callGrammar         = sync.OnceValue(grammar[callSyntax])
	recordGrammar       = sync.OnceValue(grammar[recordSyntax])
)

// parse reads tokens, which end the current statement. It returns nil after an error.
func parse[Rule any](r *reader, parser *participle.Parser[Rule], tokens span, what string) *Rule {
	stop := end(r.statement[len(r.statement)-1])
	peeker, _ := lexer.Upgrade(&replay{tokens, stop}) // a replay has no errors
	syntax, err := parser.ParseFromLexer(peeker)
	if err == nil {
		return syntax
	}
	offset := 0
	if positioned, ok := errors.AsType[participle.Error](err); ok {
		offset = positioned.Position().Offset
	}
	for _, token := range tokens {
		if token.Pos.Offset >= offset {
			r.fail(posOf(token.Pos), "unexpected '%.40s' in this %s", token.Value, what)
		}
	}
	r.fail(posOf(lexer.Position{Offset: stop}), "this %s ends too early", what)
	return nil
}
