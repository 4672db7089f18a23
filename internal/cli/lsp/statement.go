package lsp

import (
	"iter"
	"slices"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/targets"
)

// A statement is a line of a body, or its part before or after a bundle's brace, taken
// apart as far as it has been written.
//
//	dead %1:gr32 = nsw ADD32rr %0, killed %2, debug-location !4 :: (load (s32))
//	defs               opcode  uses           rest
type statement struct {
	span
	tokens     []token.Token // without comments
	opcode     token.Token   // its Text is "" if there is none yet
	defs, uses []operand
	rest       int // where the operands end
}

// An operand lies between separators. It may have no tokens yet.
type operand struct {
	span
	tokens []token.Token
}

func spanOf(t token.Token) span { return between(t.Start, t.End()) }

func isRegisterFlag(word string) bool {
	return word == syntax.ImplicitDef || syntax.RegFlags.Lookup(word) != 0
}

func (o operand) has(words ...string) bool {
	return slices.ContainsFunc(o.tokens, func(t token.Token) bool { return slices.Contains(words, t.Text) })
}

func (o operand) isImplicit() bool { return o.has("implicit", syntax.ImplicitDef) }

// statements yields those in a part of text, the empty ones too.
func statements(text string, part span) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		s := statement{span: part}
		for t := range token.From(text[:part.End], part.Start) {
			if t.Kind == token.Newline || t.Kind == token.Comment || t.Text == "{" || t.Text == "}" {
				if s.End = t.Start; !yield(s.takenApart()) {
					return
				}
				s = statement{span: between(t.End(), part.End)}
			} else if t.Kind != token.Aside {
				s.tokens = append(s.tokens, t)
			}
		}
		yield(s.takenApart())
	}
}

// statementAt returns the statement around an offset in a body. There is none in a comment.
func (d *document) statementAt(offset int) (statement, bool) {
	f := d.functionAt(offset)
	if f == nil {
		return statement{}, false
	}
	body, n := d.body(f), d.lineOf(offset)
	if start := d.starts[n]; body.Start <= start && start < body.End {
		for s := range statements(d.text, between(start, start+len(d.line(n)))) {
			if touches(s.span, offset) {
				return s, s.Start == start || d.text[s.Start-1] == '{' || d.text[s.Start-1] == '}'
			}
		}
	}
	return statement{}, false
}

func (s statement) isLabel() bool { return len(s.tokens) > 0 && s.tokens[0].Kind == token.Label }

// isList reports whether s gives a block's successors or live-ins.
func (s statement) isList() bool {
	return len(s.tokens) > 1 && s.tokens[0].Kind == token.Word && s.tokens[1].Text == ":"
}

func (s statement) takenApart() statement {
	s.rest = s.End
	tokens := s.tokens
	if len(tokens) == 0 || s.isLabel() || s.isList() {
		return s
	}
	if first := tokens[0]; first.Kind != token.Word || first.Text == "_" || isRegisterFlag(first.Text) {
		equals := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "=" })
		if equals < 0 {
			s.defs = operands(tokens, s.span)
			return s
		}
		s.defs, tokens = operands(tokens[:equals], between(s.Start, tokens[equals].Start)), tokens[equals+1:]
	}
	for len(tokens) > 0 && syntax.InstrFlags.Lookup(tokens[0].Text) != 0 {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 || tokens[0].Kind != token.Word {
		return s
	}
	s.opcode, tokens = tokens[0], tokens[1:]
	if end := slices.IndexFunc(tokens, func(t token.Token) bool { return syntax.EndsOperands(t.Text) }); end >= 0 {
		s.rest, tokens = tokens[end].Start, tokens[:end]
	}
	s.uses = operands(tokens, between(s.opcode.End()+1, s.rest))
	return s
}

// operands splits tokens, which lie in whole, at the commas outside parentheses.
func operands(tokens []token.Token, whole span) (list []operand) {
	depth, first, start := 0, 0, whole.Start
	for i, t := range tokens {
		switch {
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth--
		case t.Text == "," && depth <= 0:
			list = append(list, operand{between(start, t.Start), tokens[first:i]})
			first, start = i+1, t.End()
		}
	}
	return append(list, operand{between(start, whole.End), tokens[first:]})
}

// indexAt returns which of op's operands is at the offset, or -1 if none of its explicit ones is.
func (s statement) indexAt(op *targets.Opcode, offset int) int {
	here := func(o operand) bool { return touches(o.span, offset) }
	if i := slices.IndexFunc(s.defs, here); i >= 0 {
		return min(i, op.NumDefs-1)
	}
	i := slices.IndexFunc(s.uses, here)
	switch {
	case i < 0 || s.uses[i].isImplicit():
		return -1
	case s.defs == nil && s.uses[0].has("def"):
		return i
	}
	return op.NumDefs + i // also if the defs are still to be written
}
