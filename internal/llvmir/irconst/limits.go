package irconst

import "github.com/alecthomas/participle/v2/lexer"

const (
	// MaxNesting bounds the recursion of participle, which has no limit of its own.
	MaxNesting = 200
	// maxDigits bounds a number, for reading one takes quadratic time.
	maxDigits = 20_000
	// Splats within splats share their parts, but whatever walks a constant meets each
	// of them. Beyond maxParts, they must be in proportion to the text.
	maxParts, partsPerByte = 1 << 16, 64
)

// bounded is a lexer that stops at the first token that is past a limit.
type bounded struct {
	lexer.Lexer
	what  string
	depth int
}

func (b *bounded) Next() (lexer.Token, error) {
	token, err := b.Lexer.Next()
	switch token.Value {
	case "(", "[", "{", "<":
		b.depth++
	case ")", "]", "}", ">":
		b.depth--
	}
	if b.depth > MaxNesting {
		err = errorAt(token.Pos, "this %s is nested more than %d levels deep", b.what, MaxNesting)
	} else if len(token.Value) > maxDigits && token.Type == tokens().Symbols()["Number"] {
		err = errorAt(token.Pos, "this number has more than %d digits", maxDigits)
	}
	return token, err
}

// spend takes one from budget for each part of c, and stops once it is negative.
func (c *Constant) spend(budget int) int {
	budget--
	for _, operand := range c.Operands() {
		if budget < 0 {
			break
		}
		budget = operand.spend(budget)
	}
	return budget
}
