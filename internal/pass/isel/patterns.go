package isel

import (
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// A pattern is an instruction, and the one effect that it is selected for.
type pattern struct {
	*described.Variant
	effect *meaning.Statement
}

type patterns struct {
	values     map[meaning.Op][]pattern // those that compute a register, by their outermost operation
	statements []pattern
}

// known maps a *described.Machine to its *patterns.
var known sync.Map

func patternsOf(m *described.Machine) *patterns {
	if found, ok := known.Load(m); ok {
		return found.(*patterns)
	}
	all := &patterns{values: map[meaning.Op][]pattern{}}
	for _, v := range m.Variants {
		switch p := (pattern{v, m.MainEffect(v)}); {
		case p.effect == nil:
		case p.effect.To != nil && p.effect.To.Op == meaning.Operand:
			all.values[p.effect.Value.Op] = append(all.values[p.effect.Value.Op], p)
		case p.effect.To != nil && p.effect.To.Op == meaning.Memory && p.effect.Value.Op != meaning.Operand:
			// An operation whose result is in memory is left to fold-mem.
		default:
			all.statements = append(all.statements, p)
		}
	}
	known.Store(m, all)
	return all
}

// computing returns those that may compute n.
func (p *patterns) computing(n *node) []pattern {
	switch {
	case n.op == meaning.Number || n.op == symbol:
		return slices.Concat(p.values[meaning.Operand], p.values[meaning.Number])
	case n.op == opaque:
		return nil
	case n.isComparison():
		return slices.Concat(p.values[n.op], p.values[meaning.Holds])
	}
	return p.values[n.op]
}
