package bitvec

// Operations that treat each bit alike. There is no Or: it is the Not of an And of Nots.

import (
	"cmp"
	"math/bits"
	"slices"
)

// maxArgs bounds the operands that an associative operation takes over from its own.
const maxArgs = 24

// maxRuns bounds the pieces that a mask may cut a term into.
const maxRuns = 5

func byID(x, y *Term) int { return cmp.Compare(x.ID, y.ID) }

func isNot(t *Term) bool { return t.Op == Xor && len(t.Args) == 2 && t.Args[1].Is(mask(t.Bits)) }

// operands returns those of op on x and y, in order, with their own if they do op too. Constants are apart.
func operands(op Op, x, y *Term) (args, constants []*Term) {
	fits := len(x.Args)+len(y.Args) <= maxArgs
	for _, t := range []*Term{x, y} {
		own := []*Term{t}
		if t.Op == op && (fits || len(t.Args) == 2) {
			own = t.Args
		}
		for _, arg := range own {
			if arg.Op == Const {
				constants = append(constants, arg)
			} else {
				args = append(args, arg)
			}
		}
	}
	slices.SortFunc(args, byID)
	return args, constants
}

// Not returns the complement of t.
func (b *Builder) Not(t *Term) *Term {
	if isNot(t) {
		return t.Args[0]
	}
	return b.Xor(t, b.Const(mask(t.Bits), t.Bits))
}

// Or returns the bits that are set in x or y.
func (b *Builder) Or(x, y *Term) *Term {
	if x.Is(0) || x == y {
		return y
	} else if y.Is(0) {
		return x
	}
	return b.Not(b.And(b.Not(x), b.Not(y)))
}

// And returns the bits that are set in x and y.
func (b *Builder) And(x, y *Term) *Term {
	switch {
	case x.Most()&y.Most() == 0:
		return b.Const(0, x.Bits)
	case x == y || x.Most()&^y.ones == 0:
		return x
	case y.Most()&^x.ones == 0:
		return y
	case x.Op == Const && y.Op == Const:
		return b.Const(x.N&y.N, x.Bits)
	}
	if t := b.piecewise(x, y, max(seam(x, y), maskSeam(x), maskSeam(y)), b.And); t != nil {
		return t
	}
	args, constants := operands(And, x, y)
	args, kept := slices.Compact(args), mask(x.Bits)
	for _, c := range constants {
		kept &= c.N
	}
	has := func(t *Term) bool { _, ok := slices.BinarySearchFunc(args, t, byID); return ok }
	for _, arg := range args {
		if isNot(arg) && (has(arg.Args[0]) || arg.Args[0].Op == And && !slices.ContainsFunc(arg.Args[0].Args, func(t *Term) bool { return !has(t) })) {
			return b.Const(0, x.Bits)
		}
	}
	if len(args) == 2 && x.Bits == 1 && isNot(args[0]) && isNot(args[1]) {
		if t := b.neitherLessNorEqual(args[0].Args[0], args[1].Args[0]); t != nil {
			return t
		}
	}
	return b.gathered(And, args, b.Const(kept, x.Bits), mask(x.Bits))
}

// Xor returns the bits in which x and y differ.
func (b *Builder) Xor(x, y *Term) *Term {
	switch {
	case x == y:
		return b.Const(0, x.Bits)
	case x.Is(0):
		return y
	case y.Is(0):
		return x
	case x.Op == Const && y.Op == Const:
		return b.Const(x.N^y.N, x.Bits)
	}
	if t := b.piecewise(x, y, seam(x, y), b.Xor); t != nil {
		return t
	}
	all, constants := operands(Xor, x, y)
	args, flips := all[:0], uint64(0)
	for _, c := range constants {
		flips ^= c.N
	}
	for _, arg := range all {
		if n := len(args); n > 0 && args[n-1] == arg {
			args = args[:n-1]
		} else {
			args = append(args, arg)
		}
	}
	if len(args) > 1 && flips == mask(x.Bits) { // so that isNot sees it
		return b.node(Xor, x.Bits, b.node(Xor, x.Bits, args...), b.Const(flips, x.Bits))
	}
	return b.gathered(Xor, args, b.Const(flips, x.Bits), 0)
}

// gathered puts the constant last, unless it changes nothing.
func (b *Builder) gathered(op Op, args []*Term, c *Term, neutral uint64) *Term {
	if !c.Is(neutral) || len(args) == 0 {
		args = append(args, c)
	}
	if len(args) == 1 {
		return args[0]
	}
	return b.node(op, c.Bits, args...)
}

// Ite returns x if the bit c is set, and else y.
func (b *Builder) Ite(c, x, y *Term) *Term {
	switch {
	case c.Is(1) || x == y:
		return x
	case c.Is(0):
		return y
	case isNot(c):
		return b.Ite(c.Args[0], y, x)
	case x.Op == Ite && x.Args[0] == c:
		return b.Ite(c, x.Args[1], y)
	case y.Op == Ite && y.Args[0] == c:
		return b.Ite(c, x, y.Args[2])
	case x.Bits == 1 && (x.Op == Const || y.Op == Const):
		return b.Or(b.And(c, x), b.And(b.Not(c), y))
	}
	at := max(uniformFrom(x), uniformFrom(y))
	if t := b.piecewise(x, y, at%x.Bits, func(x, y *Term) *Term { return b.Ite(c, x, y) }); t != nil {
		return t
	}
	return b.node(Ite, x.Bits, c, x, y)
}

// piecewise does op on the bits below a seam and on the others, or once if all bits are alike. Else it returns nil.
func (b *Builder) piecewise(x, y *Term, seam int, op func(x, y *Term) *Term) *Term {
	if rest := x.Bits - seam; x.Bits > 1 && uniformFrom(x) == 0 && uniformFrom(y) == 0 {
		return b.Fill(op(b.Resize(x, 1), b.Resize(y, 1)), x.Bits)
	} else if seam > 0 {
		return b.Concat(op(b.Resize(x, seam), b.Resize(y, seam)), op(b.Extract(x, seam, rest), b.Extract(y, seam, rest)))
	}
	return nil
}

// uniformFrom returns the place from which all the upper bits of t are plainly one and the same. It may be t.Bits.
func uniformFrom(t *Term) int {
	switch t.Op {
	case Const:
		n := signed(t.N, t.Bits)
		return bits.Len64(uint64(n ^ n>>63))
	case Fill:
		return 0
	case Concat:
		top := t.Args[len(t.Args)-1]
		return t.Bits - top.Bits + uniformFrom(top)
	}
	return t.Bits
}

// seam returns a place at which a bitwise operation falls into simpler ones, or 0.
func seam(x, y *Term) int {
	for _, pair := range [][2]*Term{{x, y}, {y, x}} {
		t, other, at := pair[0], pair[1], 0
		for i := 1; t.Op == Concat && i < len(t.Args); i++ {
			if at += t.Args[i-1].Bits; other.Op == Const || t.Args[i-1].Op == Const || t.Args[i].Op == Const {
				return at
			}
		}
	}
	return max(uniformFrom(x), uniformFrom(y)) % x.Bits * int(truth(x.Op == Concat || y.Op == Concat))
}

// maskSeam is like seam, for an And with a constant.
func maskSeam(t *Term) int {
	if edges := (t.N ^ t.N>>1) & mask(t.Bits-1); t.Op == Const && bits.OnesCount64(edges) < maxRuns {
		return bits.Len64(edges)
	}
	return 0
}
