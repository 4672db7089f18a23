package interp

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// A Call is a function and what to run it with.
type Call struct {
	Function  string
	Arguments []Argument
	Manner    Manner
	Inputs
}

// A Manner is how a function is entered, and what counts as its result.
type Manner uint8

// The manners.
const (
	ByConvention Manner = iota // with Arguments, for its return value
	AsProgram                  // as main, for its exit status
	Bare                       // with only Inputs, for all that can be observed; it may be a fragment
)

// An Argument is an integer, unless IsFloat or Global is set.
type Argument struct {
	Int     int64
	Float   float64
	IsFloat bool
	Global  string // whose address is meant
}

type callSyntax struct {
	Function  string `parser:"@Global"`
	Open      bool   `parser:"(@'('"`
	Arguments []struct {
		Global string `parser:"@Global"`
		Float  string `parser:"| @Float"`
		Int    string `parser:"| @Int"`
	} `parser:"(@@ (',' @@)*)? ')')?"`
}

var callParser = sync.OnceValue(func() *participle.Parser[callSyntax] {
	return participle.MustBuild[callSyntax](participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Global", Pattern: `@([-\w.$]+|"[^"]+")`},
		{Name: "Float", Pattern: `-?\d+(\.\d*([eE][-+]?\d+)?|[eE][-+]?\d+)`},
		{Name: "Int", Pattern: `-?(0[xX][[:xdigit:]]+|\d+)`},
		{Name: "Mark", Pattern: `[(),]`},
		{Name: "space", Pattern: `\s+`},
	})))
})

// ParseCall reads a call such as "@f(1, -2, 0x10, @global, 1.5)". One with no parentheses is Bare.
func ParseCall(text string) (Call, error) {
	syntax, err := callParser().ParseString("", text)
	if err != nil {
		return Call{}, fmt.Errorf("want a call such as @f(1, -2, @global): %w", err)
	}
	call := Call{Function: irlex.Unquote(syntax.Function[1:])}
	if !syntax.Open {
		call.Manner = Bare
	}
	for _, written := range syntax.Arguments {
		var a Argument
		switch {
		case written.Global != "":
			a.Global = irlex.Unquote(written.Global[1:])
		case written.Float != "":
			a.IsFloat = true
			a.Float, err = strconv.ParseFloat(written.Float, 64)
		default:
			a.Int, err = parseInt(written.Int)
		}
		if err != nil {
			return Call{}, fmt.Errorf("%s does not fit in 64 bits", written.Float+written.Int)
		}
		call.Arguments = append(call.Arguments, a)
	}
	return call, nil
}

// parseInt takes both signed and unsigned numbers. A leading zero does not mean octal.
func parseInt(text string) (int64, error) {
	digits, negative := strings.CutPrefix(strings.ToLower(text), "-")
	base := 10
	if rest, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = rest, 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if !negative {
		return int64(n), err
	} else if n > math.MaxInt64+1 {
		err = strconv.ErrRange
	}
	return -int64(n), err
}
