package mirparse

// Which of several equally near names suits the place of a misspelt one. The line is
// only skimmed, for it has already failed to parse.

import (
	"strings"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/targets"
)

// wantedClass returns the class that the operand at hand must have, or nil.
func (p *parser) wantedClass() *targets.Class {
	if p.current == nil || len(p.operands) == 0 {
		return nil
	}
	op := p.current.Op
	if _, after, ok := strings.Cut(p.restOfLine(), "="); op == nil && ok {
		for word := range strings.FieldsSeq(after) {
			if syntax.InstrFlags.Lookup(word) == 0 {
				op = p.target.Opcode(word)
				break
			}
		}
	}
	if i := len(p.operands) - 1; op != nil && i < len(op.Operands) {
		return p.f.Target.OperandClass(op, i)
	}
	return nil
}

// takes returns a test of whether an opcode takes the defs that were read and the
// operands on the rest of the line.
func (p *parser) takes() func(name string) bool {
	t, defs := p.f.Target, len(p.operands)
	line, _, _ := strings.Cut(p.restOfLine(), ";")
	line, _, _ = strings.Cut(line, "::")
	return func(name string) bool {
		op, i := t.Opcode(name), defs
		for text := range strings.SplitSeq(line, ",") {
			words := strings.Fields(text)
			if len(words) == 0 || strings.HasPrefix(words[0], "implicit") || strings.HasPrefix(words[0], "debug-") {
				break
			}
			if i == len(op.Operands) || !op.Has(targets.Generic) && !suits(t, words[len(words)-1], t.OperandClass(op, i)) {
				return false
			}
			i++
		}
		return op.NumDefs == defs && i == len(op.Operands)
	}
}

// suits reports whether an operand can stand where class is wanted, or for nil, where
// no register is.
func suits(t *targets.Target, operand string, class *targets.Class) bool {
	switch s := (scanner{text: operand}); {
	case s.peek() == '$':
		r, ok := t.Reg(operand[1:])
		return class != nil && (!ok || r == targets.NoReg || class.Contains(r))
	case s.peek() == '%':
		return class != nil || s.atTableReference()
	}
	return class == nil
}
