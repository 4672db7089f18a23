package described

import (
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// ComparisonOf returns the operation for an integer predicate, and whether it takes the operands the other way round.
func ComparisonOf(p mir.Predicate) (op meaning.Op, swapped bool) {
	op = [...]meaning.Op{meaning.Eq, meaning.Ne, meaning.ULT, meaning.ULE, meaning.ULT, meaning.ULE, meaning.SLT, meaning.SLE, meaning.SLT, meaning.SLE}[p-mir.IntEQ]
	return op, p == mir.IntUGT || p == mir.IntUGE || p == mir.IntSGT || p == mir.IntSGE
}

// A Comparison is a predicate that the machine has, and how it stands for another.
type Comparison struct {
	Predicate         mir.Predicate
	Swapped, Inverted bool // its operands; its result
}

// WayToCompare finds one instruction that decides p on floats or vectors.
func (m *Machine) WayToCompare(p mir.Predicate, t meaning.Type) (Comparison, bool) {
	for _, inverted := range [...]bool{false, true} {
		if inverted && t.IsVector() && !m.Can(Operation{Op: meaning.Xor, Type: t.Truth()}) {
			break
		} else if inverted {
			p = inverse(p)
		}
		if p.IsInteger() {
			if op, _ := ComparisonOf(p); m.Can(Operation{Op: op, Type: t}) {
				return Comparison{p, false, inverted}, true
			}
			continue
		}
		const greater, less = mir.FloatOGT, mir.FloatOLT // a predicate is a set of outcomes
		for i, q := range [...]mir.Predicate{p, p&^(greater|less) | p&greater<<1 | p&less>>1} {
			if m.Can(Operation{meaning.FCmp, int64(q), t}) {
				return Comparison{q, i == 1, inverted}, true
			}
		}
	}
	return Comparison{}, false
}

func inverse(p mir.Predicate) mir.Predicate {
	if !p.IsInteger() {
		return mir.FloatTrue - p
	}
	return [...]mir.Predicate{mir.IntNE, mir.IntEQ, mir.IntULE, mir.IntULT, mir.IntUGE, mir.IntUGT, mir.IntSLE, mir.IntSLT, mir.IntSGE, mir.IntSGT}[p-mir.IntEQ]
}
