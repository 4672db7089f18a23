package filecheck

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

type expression struct {
	First *operand `parser:"@@"`
	Rest  []term   `parser:"@@*"`
}

type term struct {
	Sign    string   `parser:"@('+' | '-')"`
	Operand *operand `parser:"@@"`
}

type operand struct {
	Literal *literal    `parser:"  @('-'? Number)"`
	Group   *expression `parser:"| '(' @@ ')'"`
	Name    string      `parser:"| @Name"`
	Left    *expression `parser:"  ('(' @@"`
	Right   *expression `parser:"  ',' @@ ')')?"`
}

type literal struct{ value *big.Int }

// Capture reads a number as FileCheck does: a leading zero makes it octal.
func (l *literal) Capture(tokens []string) error {
	text := strings.Join(tokens, "")
	var ok bool
	if l.value, ok = new(big.Int).SetString(text, 0); !ok {
		return fmt.Errorf("'%s' is not a number", text)
	}
	return nil
}

var grammar = sync.OnceValue(func() *participle.Parser[expression] {
	return participle.MustBuild[expression](participle.Elide("Blank"), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Name", Pattern: `[$@]?[A-Za-z_]\w*`},
		{Name: "Number", Pattern: `[0-9][0-9A-Za-z]*`},
		{Name: "Mark", Pattern: `[-+(),]`},
		{Name: "Blank", Pattern: `[ \t]+`},
	})))
})

// maxNesting bounds the recursion of the parsers.
const maxNesting = 200

func parseExpression(s string) (*expression, error) {
	if strings.Count(s, "(") > maxNesting {
		return nil, fmt.Errorf("the expression has more than %d parentheses", maxNesting)
	}
	e, err := grammar().ParseString("", s)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		return nil, fmt.Errorf("invalid expression: %s", fault.Message())
	} else if err != nil {
		return nil, err
	}
	e.visit(func(o *operand) {
		if o.Left != nil && function(o.Name) == nil {
			err = fmt.Errorf("unknown function '%s': want add, sub, mul, div, min or max", o.Name)
		}
	})
	return e, err
}

func (e *expression) visit(f func(*operand)) {
	if e == nil {
		return
	}
	for _, t := range append([]term{{Operand: e.First}}, e.Rest...) {
		f(t.Operand)
		t.Operand.Group.visit(f)
		t.Operand.Left.visit(f)
		t.Operand.Right.visit(f)
	}
}

// uses returns the operands of e that name a variable.
func (e *expression) uses() (list []*operand) {
	e.visit(func(o *operand) {
		if o.Name != "" && o.Left == nil {
			list = append(list, o)
		}
	})
	return list
}

// function returns the operation that sets z from x and y, or nil for an unknown name.
func function(name string) func(z, x, y *big.Int) *big.Int {
	switch name {
	case "add", "+":
		return (*big.Int).Add
	case "sub", "-":
		return (*big.Int).Sub
	case "mul":
		return (*big.Int).Mul
	case "div":
		return (*big.Int).Quo
	case "min", "max":
		return func(z, x, y *big.Int) *big.Int {
			if (x.Cmp(y) < 0) == (name == "min") {
				return z.Set(x)
			}
			return z.Set(y)
		}
	}
	return nil
}

func (e *expression) evaluate(vars variables) (*big.Int, error) {
	sum, err := e.First.evaluate(vars)
	if err != nil {
		return nil, err
	}
	for _, t := range e.Rest {
		n, err := t.Operand.evaluate(vars)
		if err != nil {
			return nil, err
		}
		sum = function(t.Sign)(new(big.Int), sum, n)
	}
	return sum, nil
}

func (o *operand) evaluate(vars variables) (*big.Int, error) {
	switch {
	case o.Literal != nil:
		return o.Literal.value, nil
	case o.Group != nil:
		return o.Group.evaluate(vars)
	case o.Left == nil && vars[o.Name].number == nil:
		return nil, fmt.Errorf("the numeric variable '%s' has no value", o.Name)
	case o.Left == nil:
		return vars[o.Name].number, nil
	}
	x, err := o.Left.evaluate(vars)
	if err != nil {
		return nil, err
	}
	y, err := o.Right.evaluate(vars)
	if err != nil {
		return nil, err
	} else if o.Name == "div" && y.Sign() == 0 {
		return nil, errors.New("division by zero")
	}
	return function(o.Name)(new(big.Int), x, y), nil
}
