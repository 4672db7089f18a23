package meaning

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// MaxLength is the most bytes that Parse takes. It bounds the parser's recursion.
const MaxLength = 2000

type listSyntax struct {
	Statements []statementSyntax `parser:"( @@ ( ';' @@ )* )?"`
}

type statementSyntax struct {
	Pos       lexer.Position
	Return    bool           `parser:"  @'return'"`
	Callee    *choiceSyntax  `parser:"| 'call' @@"`
	Condition *choiceSyntax  `parser:"| ( 'if' @@ )?"`
	Target    *choiceSyntax  `parser:"  'goto' @@"`
	To        *primarySyntax `parser:"| @@ '='"`
	Value     *choiceSyntax  `parser:"  @@"`
}

type choiceSyntax struct {
	First primarySyntax `parser:"@@"`
	Rest  []struct {
		Operator string        `parser:"@Operator"`
		Operand  primarySyntax `parser:"@@"`
	} `parser:"@@*"`
	Then *choiceSyntax `parser:"( '?' @@"`
	Else *choiceSyntax `parser:"  ':' @@ )?"`
}

type primarySyntax struct {
	Pos      lexer.Position
	Prefix   string          `parser:"  @( '-' | '~' )"`
	Operand  *primarySyntax  `parser:"  @@"`
	Number   string          `parser:"| @Number"`
	Register string          `parser:"| @Register"`
	Inner    *choiceSyntax   `parser:"| '(' @@ ')'"`
	Name     string          `parser:"| @Name"`
	Args     []*choiceSyntax `parser:"  ( '(' @@ ( ',' @@ )* ')'"`
	Address  *choiceSyntax   `parser:"  | '[' @@ ']' )?"`
}

var grammar = sync.OnceValue(func() *participle.Parser[listSyntax] {
	return participle.MustBuild[listSyntax](participle.Elide("space"), participle.UseLookahead(0), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `\s+`},
		{Name: "Number", Pattern: `\d\w*`},
		{Name: "Register", Pattern: `\$\w+`},
		{Name: "Name", Pattern: `\w+`},
		{Name: "Operator", Pattern: `<<|>>|==|!=|[-+*&|^]`},
		{Name: "Mark", Pattern: `[~=;,?:()\[\]]`},
	})))
})

// An Error is a fault in the text of a meaning.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Parse reads statements, with ";" between them.
func Parse(text string) (Statements, *Error) {
	if len(text) > MaxLength {
		return nil, &Error{0, fmt.Sprintf("this is longer than the limit of %d bytes", MaxLength)}
	}
	syntax, err := grammar().ParseString("", text)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		rest := strings.Fields(text[min(fault.Position().Offset, len(text)):])
		if len(rest) == 0 {
			return nil, &Error{len(text), "this statement is not complete"}
		}
		return nil, &Error{fault.Position().Offset, fmt.Sprintf("%q cannot stand here", rest[0])}
	}
	var b builder
	list := make(Statements, len(syntax.Statements))
	for i, s := range syntax.Statements {
		list[i] = b.statement(s)
	}
	return list, b.err
}

// A builder turns syntax into expressions, and keeps the first fault.
type builder struct{ err *Error }

func (b *builder) fail(pos lexer.Position, format string, args ...any) *Expr {
	if b.err == nil {
		b.err = &Error{pos.Offset, fmt.Sprintf(format, args...)}
	}
	return Constant(0)
}

func (b *builder) statement(s statementSyntax) Statement {
	switch {
	case s.Return:
		return Statement{Action: Return}
	case s.Callee != nil:
		return Statement{Action: Call, Value: b.choice(s.Callee)}
	case s.Target != nil:
		return Statement{Action: Jump, Value: b.choice(s.Target), Condition: b.choice(s.Condition)}
	}
	to := b.primary(s.To)
	if to.Op != Operand && to.Op != Register && to.Op != Memory {
		b.fail(s.Pos, "only an operand, a register or memory can be assigned to")
	}
	return Statement{To: to, Value: b.choice(s.Value)}
}

// The operators bind as in Go, the tightest first.
var operators = [...][]struct {
	text string
	op   Op
}{
	{{"*", Mul}, {"<<", Shl}, {">>", LShr}, {"&", And}},
	{{"+", Add}, {"-", Sub}, {"|", Or}, {"^", Xor}},
	{{"==", Eq}, {"!=", Ne}},
}

func (b *builder) choice(c *choiceSyntax) *Expr {
	if c == nil {
		return nil
	}
	terms, between := []*Expr{b.primary(&c.First)}, []string{}
	for _, next := range c.Rest {
		terms, between = append(terms, b.primary(&next.Operand)), append(between, next.Operator)
	}
	for _, level := range operators {
		for i := 0; i < len(between); i++ {
			for _, operator := range level {
				if between[i] == operator.text {
					terms = slices.Replace(terms, i, i+2, New(operator.op, terms[i], terms[i+1]))
					between = slices.Delete(between, i, i+1)
					i--
					break
				}
			}
		}
	}
	if c.Then != nil {
		return New(Select, terms[0], b.choice(c.Then), b.choice(c.Else))
	}
	return terms[0]
}

func (b *builder) primary(p *primarySyntax) *Expr {
	switch {
	case p.Operand != nil:
		x := b.primary(p.Operand)
		if p.Prefix == "~" {
			return New(Xor, x, Constant(-1))
		} else if x.Op == Number {
			return Constant(-x.N)
		}
		return New(Sub, Constant(0), x)
	case p.Number != "":
		n, err := ParseNumber(p.Number)
		if err != nil {
			return b.fail(p.Pos, "%s is not a number", p.Number)
		}
		return Constant(n)
	case p.Register != "":
		return &Expr{Op: Register, Name: p.Register[1:]}
	case p.Inner != nil:
		return b.choice(p.Inner)
	case p.Address != nil:
		if i := slices.Index([]string{"mem8", "mem16", "mem32"}, p.Name); i >= 0 {
			return &Expr{Op: Memory, N: 1 << i, Args: []*Expr{b.choice(p.Address)}}
		}
		return b.fail(p.Pos, "memory is mem8, mem16 or mem32, not %s", p.Name)
	case p.Args != nil:
		return b.function(p)
	}
	return &Expr{Op: Operand, Name: p.Name}
}

// ParseNumber reads a decimal number, or a hexadecimal one after 0x.
func ParseNumber(text string) (int64, error) {
	if strings.Contains(text, "0x") {
		return strconv.ParseInt(text, 0, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

func (b *builder) function(p *primarySyntax) *Expr {
	e, want := &Expr{}, 2
	for _, arg := range p.Args {
		e.Args = append(e.Args, b.choice(arg))
	}
	switch swapped := slices.Index([]string{"sgt", "sge", "ugt", "uge"}, p.Name); {
	case swapped >= 0:
		e.Op = SLT + Op(swapped)
		slices.Reverse(e.Args)
	case p.Name == "sext8":
		e.Op, e.N, want = SignExtend, 8, 1
	case p.Name == "sext16":
		e.Op, e.N, want = SignExtend, 16, 1
	case slices.Contains(opNames[Add:], p.Name):
		if e.Op = Op(slices.Index(opNames[:], p.Name)); e.Op == Select || e.Op == SumFlags {
			want = 3
		}
	default:
		return b.fail(p.Pos, "there is no function %s", p.Name)
	}
	if len(e.Args) != want {
		return b.fail(p.Pos, "%s takes %d arguments, not %d", p.Name, want, len(e.Args))
	}
	return e
}
