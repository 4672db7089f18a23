package meaning

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MaxLength is the most bytes that Parse takes, and maxWideLength the same for ParseWide.
// They bound the parser's recursion.
const (
	MaxLength     = 2000
	maxWideLength = 20_000
)

// An Error is a fault in the text of a meaning.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Parse reads the statements of a described machine.
func Parse(text string) (list Statements, err *Error) {
	err = (&parser{text: text}).whole(MaxLength, func(p *parser) { list = p.statements() })
	return list, err
}

// ParseWide reads statements in the whole language, whose values have any width.
func ParseWide(text string) (list Statements, err *Error) {
	err = (&parser{text: text, wide: true}).whole(maxWideLength, func(p *parser) { list = p.statements() })
	return list, err
}

// ParseExpr reads one expression of the whole language.
func ParseExpr(text string) (e *Expr, err *Error) {
	err = (&parser{text: text, wide: true}).whole(maxWideLength, func(p *parser) { e = p.expr() })
	return e, err
}

type parser struct {
	text  string
	wide  bool
	at    int    // the offset of token
	token string // "" at the end
}

func (p *parser) whole(limit int, parse func(*parser)) (err *Error) {
	if len(p.text) > limit {
		return &Error{0, fmt.Sprintf("this is longer than the limit of %d bytes", limit)}
	}
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	p.next()
	if parse(p); p.token != "" {
		p.unexpected()
	}
	return nil
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// next moves on, and returns the token that it leaves.
func (p *parser) next() (left string) {
	left = p.token
	rest := strings.TrimLeft(p.text[p.at+len(left):], " \t\r\n\f")
	n := min(len(rest), 1)
	if len(rest) > 1 && slices.Contains([]string{"<<", ">>", "==", "!="}, rest[:2]) {
		n = 2
	} else if n > 0 && (rest[0] == '$' || isWordByte(rest[0])) {
		for n < len(rest) && isWordByte(rest[n]) {
			n++
		}
	}
	p.at, p.token = len(p.text)-len(rest), rest[:n]
	return left
}

func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.unexpected()
	}
}

func fail(offset int, format string, args ...any) {
	panic(&Error{offset, fmt.Sprintf(format, args...)})
}

func (p *parser) unexpected() {
	if p.token == "" {
		fail(len(p.text), "this statement is not complete")
	}
	fail(p.at, "%q cannot stand here", append(strings.Fields(p.text[p.at:]), p.token)[0])
}

// statements = [ statement { ";" statement } ]. No statement starts with an operator, so
// the whole language can do without the ";".
func (p *parser) statements() (list Statements) {
	for more := p.token != "" && p.token != "}"; more; {
		list = append(list, p.statement())
		if more = p.accept(";"); p.wide {
			more = p.token != "" && p.token != "}"
		}
	}
	return list
}

func (p *parser) statement() Statement {
	switch {
	case p.accept("return"):
		return Statement{Action: Return}
	case p.accept("call"):
		return Statement{Action: Call, Value: p.expr()}
	case p.accept("goto"):
		return Statement{Action: Jump, Value: p.expr()}
	case !p.wide && p.accept("if"):
		condition := p.expr()
		p.expect("goto")
		return Statement{Action: Jump, Condition: condition, Value: p.expr()}
	case !p.wide:
	case p.accept("if"):
		s := Statement{Action: If, Condition: p.expr(), Then: p.block()}
		if ahead := *p; ahead.accept(";") && ahead.token == "else" {
			*p = ahead
		}
		if p.accept("else") {
			s.Else = p.block()
		}
		return s
	case p.accept("tailcall"):
		return Statement{Action: TailCall, Value: p.expr()}
	case p.accept("trap"):
		return Statement{Action: Trap}
	case p.accept("clear"):
		return Statement{Action: Clear, To: p.primary()}
	case p.accept("let"):
		at := p.at
		name := p.primary()
		if p.expect("="); name.Op != Operand {
			fail(at, "let takes a name")
		}
		return Statement{Action: Let, To: name, Value: p.expr()}
	}
	at := p.at
	to := p.primary()
	if to.Op == Apply && p.token != "=" {
		return Statement{Action: Do, Value: to}
	}
	if p.expect("="); !slices.Contains([]Op{Operand, Register, Memory, Slice, Apply}, to.Op) {
		fail(at, "only an operand, a register or memory can be assigned to")
	}
	return Statement{To: to, Value: p.expr()}
}

// block = statement | "{" statements "}"
func (p *parser) block() Statements {
	if !p.accept("{") {
		return Statements{p.statement()}
	}
	list := p.statements()
	p.expect("}")
	return list
}

// expr = binary [ "?" expr ":" expr ]
func (p *parser) expr() *Expr {
	e := p.binary(1)
	if !p.accept("?") {
		return e
	}
	then := p.expr()
	p.expect(":")
	return New(Select, e, then, p.expr())
}

// operator returns how tightly token binds, which is as in Go, or 0.
func operator(token string) (op Op, level int) {
	i := slices.Index([]string{"==", "!=", "+", "-", "|", "^", "*", "<<", ">>", "&"}, token)
	if i < 0 {
		return 0, 0
	}
	return [...]Op{Eq, Ne, Add, Sub, Or, Xor, Mul, Shl, LShr, And}[i], 1 + (i+2)/4
}

func (p *parser) binary(least int) *Expr {
	e := p.primary()
	for op, level := operator(p.token); level >= least; op, level = operator(p.token) {
		p.next()
		e = New(op, e, p.binary(level+1))
	}
	return e
}

// primary = ( "-" | "~" ) primary | atom { "[" expr [ ":" expr ] "]" }
func (p *parser) primary() *Expr {
	if p.accept("~") {
		return New(Xor, p.primary(), Constant(-1))
	} else if p.accept("-") {
		x := p.primary()
		if x.Op == Number {
			return Constant(-x.N)
		}
		return New(Sub, Constant(0), x)
	}
	e := p.atom()
	for p.wide && p.accept("[") {
		high := p.expr()
		if e = New(Slice, e, high, high); p.accept(":") {
			e.Args[2] = p.expr()
		}
		p.expect("]")
	}
	return e
}

// atom = number | "$" name | "(" expr ")" | "mem" N "[" expr "]" | name [ "(" arguments ")" ]
func (p *parser) atom() *Expr {
	at, word := p.at, p.token
	switch {
	case p.accept("("):
		e := p.expr()
		p.expect(")")
		return e
	case len(word) > 1 && word[0] == '$':
		return &Expr{Op: Register, Name: p.next()[1:]}
	case word == "" || !isWordByte(word[0]):
		p.unexpected()
	case word[0] <= '9':
		return Constant(p.number(at, p.next()))
	}
	p.next()
	if p.accept("(") {
		var args []*Expr
		for more := !p.wide || p.token != ")"; more; more = p.accept(",") {
			args = append(args, p.expr())
		}
		p.expect(")")
		return p.function(at, word, args)
	}
	bits, err := strconv.Atoi(strings.TrimPrefix(word, "mem"))
	isMemory := err == nil && bits%8 == 0 && bits > 0 && bits <= 4096
	if p.token == "[" && !p.wide && (!isMemory || word != fmt.Sprint("mem", bits) || bits&(bits-1) != 0) {
		fail(at, "memory is mem8, mem16, mem32 and so on, not %s", word)
	} else if isMemory && p.accept("[") {
		e := &Expr{Op: Memory, N: int64(bits / 8), Args: []*Expr{p.expr()}}
		p.expect("]")
		return e
	}
	return &Expr{Op: Operand, Name: word}
}

func (p *parser) number(at int, word string) int64 {
	n, err := ParseNumber(word)
	if digits, isHex := strings.CutPrefix(word, "0x"); err != nil && isHex {
		var bits uint64
		bits, err = strconv.ParseUint(digits, 16, 64)
		n = int64(bits)
	}
	if err != nil {
		fail(at, "%s is not a number", word)
	}
	return n
}

// ParseNumber reads a decimal number, or a hexadecimal one after 0x.
func ParseNumber(text string) (int64, error) {
	if strings.Contains(text, "0x") {
		return strconv.ParseInt(text, 0, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

func (p *parser) function(at int, name string, args []*Expr) *Expr {
	e, want, last := &Expr{Args: args}, 2, Lane
	if p.wide { // which leaves the names of the flag functions free
		last = Select
	}
	extension := slices.Index([]string{"sext8", "sext16", "sext32"}, name)
	predicate := slices.Index(strings.Fields("foeq fogt foge folt fole fone ford funo fueq fugt fuge fult fule fune"), name)
	switch swapped := slices.Index([]string{"sgt", "sge", "ugt", "uge"}, name); {
	case swapped >= 0:
		e.Op = SLT + Op(swapped)
		slices.Reverse(e.Args)
	case !p.wide && extension >= 0:
		e.Op, e.N, want = SignExtend, 8<<extension, 1
	case !p.wide && predicate >= 0:
		e.Op, e.N = FCmp, int64(1+predicate)
	case slices.Contains(opNames[Add:last+1], name):
		switch e.Op = Op(slices.Index(opNames[:], name)); e.Op {
		case FSqrt, FNeg, FAbs, FConvert, SToF, UToF, FToS, FToU, Splat:
			want = 1
		case Select, SumFlags, FMA:
			want = 3
		case Pack:
			want = len(args)
		}
		if p.wide && len(args) != want { // a definition may have that name too
			return &Expr{Op: Apply, Name: name, Args: args}
		}
	case p.wide:
		return &Expr{Op: Apply, Name: name, Args: args}
	default:
		fail(at, "there is no function %s", name)
	}
	if len(args) != want {
		fail(at, "%s takes %d arguments, not %d", name, want, len(args))
	}
	return e
}
