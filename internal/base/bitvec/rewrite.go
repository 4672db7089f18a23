package bitvec

import (
	"maps"
	"slices"
)

// remake does the operation of t on other operands.
func (b *Builder) remake(t *Term, width int, args []*Term) *Term {
	fold := func(op func(x, y *Term) *Term) *Term {
		all := args[0]
		for _, arg := range args[1:] {
			all = op(all, arg)
		}
		return all
	}
	switch t.Op {
	case Apply:
		return b.intern(Term{Op: Apply, Bits: width, N: t.N, Args: args})
	case Concat:
		return b.Concat(args...)
	case Extract:
		return b.Extract(args[0], int(t.N), width)
	case Fill:
		return b.Fill(args[0], width)
	case Sum:
		l := &linear{bits: width, constant: t.N}
		for i, arg := range args {
			b.add(l, t.Factors[i], arg)
		}
		return b.sum(l)
	case Mul:
		return fold(b.Mul)
	case And:
		return fold(b.And)
	case Xor:
		return fold(b.Xor)
	case Ite:
		return b.Ite(args[0], args[1], args[2])
	case Eq:
		return fold(b.Eq)
	case ULT:
		return fold(b.ULT)
	case SLT:
		return fold(b.SLT)
	case Reverse, Clz, Popcount:
		return b.Unary(t.Op, args[0])
	}
	return b.Binary(t.Op, args[0], args[1])
}

// Replace returns root with some terms in place of others, also where those arise on the way.
func (b *Builder) Replace(root *Term, with map[*Term]*Term) *Term {
	done := map[*Term]*Term{}
	var visit func(t *Term) *Term
	visit = func(t *Term) *Term {
		if t.Op == Const {
			return t
		} else if made := done[t]; made != nil {
			return made
		}
		b.Spend(1)
		made := t
		if with[t] == nil && t.Op == Ite && visit(t.Args[0]).Op == Const {
			made = visit(t.Args[2-visit(t.Args[0]).N])
		} else if with[t] == nil && slices.ContainsFunc(t.Args, func(arg *Term) bool { return visit(arg) != arg }) {
			args := make([]*Term, len(t.Args))
			for i, arg := range t.Args {
				args[i] = visit(arg)
			}
			made = b.remake(t, t.Bits, args)
		}
		if with[made] != nil {
			made = with[made]
		}
		done[t] = made
		return made
	}
	return visit(root)
}

// alternatives returns truth values of which one holds just if t does.
func (b *Builder) alternatives(t *Term) (list []*Term) {
	if !isNot(t) || t.Args[0].Op != And {
		return []*Term{t}
	}
	for _, arg := range t.Args[0].Args {
		list = append(list, b.alternatives(b.Not(arg))...)
	}
	return list
}

// Refutes reports whether t is plainly false in each case of the conditions in it.
// There may be very many cases, so call it Within a limit.
func (b *Builder) Refutes(t *Term) bool { return b.refutes(t, map[*Term]*Term{}) }

func (b *Builder) refutes(t *Term, assumed map[*Term]*Term) bool {
	for _, t := range b.alternatives(t) {
		if t.Is(0) {
			continue
		}
		for _, more := range b.cases(t) {
			b.Spend(len(assumed))
			maps.Copy(more, assumed)
			if len(more) == len(assumed) || !b.refutes(b.Replace(t, more), more) {
				return false
			}
		}
	}
	return true
}

// cases returns sets of assumptions, of which one is true wherever t holds.
func (b *Builder) cases(t *Term) []map[*Term]*Term {
	if t.Op == And {
		// What is to be refuted lies deepest. The rest is the way there.
		forced, deepest := map[*Term]*Term{}, slices.MaxFunc(t.Args, func(x, y *Term) int { return x.depth - y.depth })
		for _, arg := range t.Args {
			c := arg
			if isNot(arg) {
				c = arg.Args[0]
			}
			if arg != deepest && !isLogic(c) && b.firstCondition(c) == nil { // else it changes with the cases
				forced[c] = b.Bool(c == arg)
			}
		}
		if len(forced) > 0 {
			return []map[*Term]*Term{forced}
		}
	}
	if c := b.firstCondition(t); c != nil {
		return []map[*Term]*Term{{c: b.Bool(false)}, {c: b.Bool(true)}}
	}
	return []map[*Term]*Term{{}}
}

// firstCondition returns the truth value in t that is nearest to the inputs, or nil.
func (b *Builder) firstCondition(t *Term) (first *Term) {
	const termsPerUnit = 8
	cone := Cone(t)
	b.Spend(len(cone) / termsPerUnit)
	for _, user := range cone {
		conditions := user.Args
		if user.Op == Ite && user.Bits > 1 {
			conditions = user.Args[:1]
		} else if !isLogic(user) {
			continue
		}
		for _, c := range conditions {
			if c.Op != Const && !isLogic(c) && (first == nil || c.depth < first.depth) {
				first = c
			}
		}
	}
	return first
}

func isLogic(t *Term) bool { return t.Bits == 1 && (t.Op == And || t.Op == Xor || t.Op == Ite) }
