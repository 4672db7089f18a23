package upgrade

// An instruction as tokens, cut into operands without knowing what they mean.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
)

// An operand is the tokens between two commas. It has at least one.
type operand []token.Token

func (o operand) start() int { return o[0].Start }
func (o operand) end() int   { return o[len(o)-1].End() }

func (o operand) has(text string) bool {
	return slices.ContainsFunc(o, func(t token.Token) bool { return t.Text == text })
}

func (o operand) isImplicit() bool { return o.has("implicit") || o.has(syntax.ImplicitDef) }
func (o operand) isNumber() bool   { return o[0].Kind == token.Number }

// register returns the index of o's register, or -1.
func (o operand) register() int {
	return slices.IndexFunc(o, func(t token.Token) bool { return t.Kind == token.PhysReg || t.Kind == token.VirtReg })
}

type instruction struct {
	defs               []operand
	opcode             token.Token
	explicit, implicit []operand // after the opcode
	inCheck            bool      // it is a pattern of FileCheck's, and so may be incomplete
}

// explicitEnd returns the offset after the explicit operands, and what must come between
// them and another.
func (in *instruction) explicitEnd() (at int, separator string) {
	if len(in.explicit) == 0 {
		return in.opcode.End(), " "
	}
	return in.explicit[len(in.explicit)-1].end(), ", "
}

func (in *instruction) numExplicit() int { return len(in.defs) + len(in.explicit) }

func cutInstruction(tokens []token.Token) (in instruction, ok bool) {
	if i := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "=" }); i >= 0 {
		in.defs, tokens = cutOperands(tokens[:i]), tokens[i+1:]
	}
	i := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Kind == token.Word && syntax.InstrFlags.Lookup(t.Text) == 0 })
	if i < 0 {
		return in, false
	}
	in.opcode = tokens[i]
	for _, o := range cutOperands(tokens[i+1:]) {
		if o.isImplicit() {
			in.implicit = append(in.implicit, o)
		} else {
			in.explicit = append(in.explicit, o)
		}
	}
	return in, true
}

// cutOperands stops at the attributes and memory operands.
func cutOperands(tokens []token.Token) (operands []operand) {
	start, depth := 0, 0
	for i := 0; i <= len(tokens); i++ {
		last := i == len(tokens) || syntax.EndsOperands(tokens[i].Text)
		switch {
		case last || depth == 0 && tokens[i].Text == ",":
			if i > start {
				operands = append(operands, tokens[start:i])
			}
			if start = i + 1; last {
				return operands
			}
		case tokens[i].Text == "(":
			depth++
		case tokens[i].Text == ")":
			depth--
		}
	}
	return operands
}
