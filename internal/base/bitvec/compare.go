package bitvec

import "math/bits"

// unextended returns x and y without the zeros or the copies of the sign that both are extended by.
func (b *Builder) unextended(x, y *Term, keepSign bool) (*Term, *Term) {
	width := min(bits.Len64(x.Most()|y.Most())+int(truth(keepSign)), max(b.signedBits(x), b.signedBits(y)))
	if width = max(width, 1); width >= x.Bits {
		return x, y
	}
	return b.unextended(b.Resize(x, width), b.Resize(y, width), keepSign)
}

// signedBits returns a width from which t is extended by its sign.
func (b *Builder) signedBits(t *Term) int {
	from := uniformFrom(t)
	if t.Op == Concat && 0 < from && from < t.Bits && b.Extract(t, from-1, 1) == b.Sign(t) {
		return from
	}
	return min(from+1, t.Bits)
}

// Eq returns whether x and y are equal.
func (b *Builder) Eq(x, y *Term) *Term {
	if t := b.equalByBits(x, y); t != nil {
		return t
	}
	x, y = b.unextended(x, y, false)
	difference := b.linear(x, mask(64), y)
	if len(difference.terms) == 0 {
		return b.Bool(difference.constant&mask(x.Bits) == 0)
	}
	// The first term goes to the left, with all that have its sign.
	sign := uint64(signed(difference.factors[0], x.Bits)>>63 | 1)
	left, right := &linear{bits: x.Bits}, &linear{bits: x.Bits, constant: -sign * difference.constant}
	for i, t := range difference.terms {
		if factor := sign * difference.factors[i]; i == 0 || signed(factor, x.Bits) > 0 {
			left.include(factor, t)
		} else {
			right.include(-factor, t)
		}
	}
	x, y = b.sum(left), b.sum(right)
	if t := b.equalByBits(x, y); t != nil {
		return t
	}
	return b.node(Eq, 1, x, y)
}

// equalByBits returns nil unless looking at single bits or parts makes the question simpler.
func (b *Builder) equalByBits(x, y *Term) *Term {
	if x == y || x.ones&y.zeros|x.zeros&y.ones != 0 {
		return b.Bool(x == y)
	}
	if x, y = b.unextended(x, y, false); x.Op == Const {
		x, y = y, x
	}
	switch {
	case x == y:
		return b.Bool(true)
	case x.Bits == 1:
		return b.Not(b.Xor(x, y))
	case y.Op != Const:
	case x.Op == Fill:
		return b.Bool(false) // a constant of like bits would have been cut to one
	case x.Op == Concat:
		all, at := b.Bool(true), 0
		for _, part := range x.Args {
			all, at = b.And(all, b.Eq(part, b.Const(y.N>>at, part.Bits))), at+part.Bits
		}
		return all
	case x.Op == Xor && len(x.Args) == 2 && (y.N == 0 || x.Args[1].Op == Const):
		return b.Eq(x.Args[0], b.Xor(x.Args[1], y))
	}
	return nil
}

// NonZero returns whether any bit of t is set.
func (b *Builder) NonZero(t *Term) *Term { return b.Not(b.Eq(t, b.Const(0, t.Bits))) }

// ULT returns whether x is below y.
func (b *Builder) ULT(x, y *Term) *Term {
	if x == y || x.ones >= y.Most() || x.Most() < y.ones {
		return b.Bool(x.Most() < y.ones)
	}
	switch shortX, shortY := b.unextended(x, y, false); {
	case shortX != x:
		return b.ULT(shortX, shortY)
	case x.Bits == 1:
		return b.And(b.Not(x), y)
	case x.Op == Const:
		return b.Not(b.ULT(y, b.Plus(x, 1)))
	case y.Is(1):
		return b.Not(b.NonZero(x))
	}
	return b.node(ULT, 1, x, y)
}

// SLT returns whether x is less than y, in two's complement.
func (b *Builder) SLT(x, y *Term) *Term {
	x, y = b.unextended(x, y, true)
	switch top := uint64(1) << (x.Bits - 1); {
	case x == y || x.Is(top-1):
		return b.Bool(false)
	case (x.zeros&y.zeros|x.ones&y.ones)&top != 0:
		return b.ULT(x, y)
	case y.Is(0):
		return b.Sign(x)
	case x.Op == Const && y.Op != Const:
		return b.Not(b.SLT(y, b.Plus(x, 1)))
	}
	return b.node(SLT, 1, x, y)
}

// neitherLessNorEqual returns "greater", as flags spell it, if p and q are those two questions. Else it returns nil.
func (b *Builder) neitherLessNorEqual(p, q *Term) *Term {
	if p.Op == Eq {
		p, q = q, p
	}
	if p.Op != ULT && p.Op != SLT || q.Op != Eq || b.Eq(p.Args[0], p.Args[1]) != q {
		return nil
	}
	return b.remake(p, 1, []*Term{p.Args[1], p.Args[0]})
}
