package bitvec

// A solver turns a term into a circuit, in which products and quotients are by far the largest parts.

import (
	"fmt"
	"math/bits"
)

// Cost returns the rough size of the circuit for t, in adders of one bit.
func Cost(t *Term) (adders int) {
	const gatesPerAdder = 4
	for _, t := range Cone(t) {
		switch w := t.Bits; t.Op {
		case Sum:
			for _, factor := range t.Factors {
				adders += w * min(bits.OnesCount64(factor), bits.OnesCount64(-factor&mask(w))+1)
			}
		case Mul:
			adders += w * w / 2 * (len(t.Args) - 1)
		case UMulH, SMulH:
			adders += w * w
		case UDiv, URem, SDiv, SRem:
			adders += 2 * w * w
		case Shl, LShr, AShr, Clz, Popcount:
			adders += w * bits.Len(uint(w)) / gatesPerAdder
		case And, Xor, Ite, Eq, ULT, SLT:
			adders += 1 + t.Args[1].Bits*(len(t.Args)-1)/gatesPerAdder
		}
	}
	return adders
}

// Abstract returns root with unknown functions for its products and quotients. If that can never hold, nor can root.
func (b *Builder) Abstract(root *Term) *Term {
	with, facts := map[*Term]*Term{}, b.Bool(true)
	for _, t := range Cone(root) {
		args, changed := make([]*Term, len(t.Args)), false
		for i, arg := range t.Args {
			args[i], changed = with[arg], changed || with[arg] != arg
		}
		name, commutes := fmt.Sprint("abstract ", t.Op), t.Op == Mul || t.Op == UMulH || t.Op == SMulH
		if with[t] = t; commutes || UDiv <= t.Op && t.Op <= SRem {
			with[t] = b.Apply(name, t.Bits, args...)
		} else if changed {
			with[t] = b.remake(t, t.Bits, args)
		}
		if commutes && len(args) == 2 {
			facts = b.And(facts, b.Eq(with[t], b.Apply(name, t.Bits, args[1], args[0])))
		}
	}
	return b.And(with[root], facts)
}
