package bitvec

import (
	"math/bits"
	"slices"
)

// A linear form is a constant plus multiples of terms, which are in order.
type linear struct {
	bits     int
	constant uint64
	terms    []*Term
	factors  []uint64
}

// add adds a multiple of t, and looks into what is itself linear.
func (b *Builder) add(l *linear, factor uint64, t *Term) {
	switch {
	case t.Op == Const:
		l.constant += factor * t.N
	case t.Op == Sum && len(l.terms)+len(t.Args) <= maxArgs:
		l.constant += factor * t.N
		for i, arg := range t.Args {
			l.include(factor*t.Factors[i], arg)
		}
	case isNot(t):
		l.constant -= factor
		b.add(l, -factor, t.Args[0])
	case t.Op == Concat && t.Args[0].Is(0):
		shift := t.Args[0].Bits
		if unshifted := b.widen(b.Extract(t, shift, t.Bits-shift), t.Bits); unshifted.Op == Concat {
			l.include(factor<<shift, unshifted)
		} else {
			b.add(l, factor<<shift, unshifted)
		}
	default:
		l.include(factor, t)
	}
}

// widen returns a term whose low bits are t, and always the same.
func (b *Builder) widen(t *Term, width int) *Term {
	key := resized{t, width}
	if b.widened[key] == nil {
		b.widened[key] = b.Resize(t, width)
	}
	return b.widened[key]
}

// trimmed makes the upper parts of terms alike, where an even factor pushes them out.
func (b *Builder) trimmed(l *linear) *linear {
	same := &linear{bits: l.bits, constant: l.constant}
	for i, t := range l.terms {
		if lost := bits.TrailingZeros64(l.factors[i]); t.Op == Concat && lost > 0 {
			t = b.widen(b.Resize(t, l.bits-lost), l.bits)
		}
		same.include(l.factors[i], t)
	}
	return same
}

func (l *linear) include(factor uint64, t *Term) {
	i, found := slices.BinarySearchFunc(l.terms, t, byID)
	if !found {
		l.terms, l.factors = slices.Insert(l.terms, i, t), slices.Insert(l.factors, i, 0)
	}
	if l.factors[i] = (l.factors[i] + factor) & mask(l.bits); l.factors[i]*t.Most()&mask(l.bits) == 0 {
		l.terms, l.factors = slices.Delete(l.terms, i, i+1), slices.Delete(l.factors, i, i+1)
	}
}

func (b *Builder) linear(x *Term, factor uint64, y *Term) *linear {
	l := &linear{bits: x.Bits}
	b.add(l, 1, x)
	b.add(l, factor, y)
	return l
}

func (b *Builder) sum(l *linear) *Term {
	l = b.trimmed(l)
	all := mask(l.bits)
	t := b.Const(l.constant, l.bits)
	if len(l.terms) == 1 && l.factors[0] == all && t.N == all {
		return b.Not(l.terms[0])
	}
	taken, carries := t.N, false
	for i, factor := range l.factors {
		may := factor * l.terms[i].Most() & all
		taken, carries = taken|may, carries || taken&may != 0 || bits.OnesCount64(factor) > 1
	}
	if carries && l.bits > 1 {
		return b.intern(Term{Op: Sum, Bits: l.bits, N: t.N, Args: l.terms, Factors: l.factors})
	}
	for i, factor := range l.factors {
		t = b.Xor(t, b.shiftedLeft(l.terms[i], bits.TrailingZeros64(factor)))
	}
	return t
}

// Add returns x + y.
func (b *Builder) Add(x, y *Term) *Term { return b.sum(b.linear(x, 1, y)) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Term) *Term { return b.sum(b.linear(x, mask(64), y)) }

// Neg returns -x.
func (b *Builder) Neg(x *Term) *Term { return b.Sub(b.Const(0, x.Bits), x) }

// Plus returns x + n.
func (b *Builder) Plus(x *Term, n uint64) *Term {
	if n == 0 {
		return x
	}
	return b.Add(x, b.Const(n, x.Bits))
}

// Mul returns the lower half of the product.
func (b *Builder) Mul(x, y *Term) *Term {
	zero := b.Const(0, x.Bits)
	switch {
	case x.Op == Const:
		return b.sum(b.linear(zero, x.N, y))
	case y.Op == Const:
		return b.sum(b.linear(zero, y.N, x))
	case x.Bits == 1:
		return b.And(x, y)
	}
	scale, both := uint64(1), [2]*Term{x, y}
	for i, t := range both {
		if l := b.linear(zero, 1, t); len(l.terms) == 1 && l.constant == 0 {
			scale, both[i] = scale*l.factors[0], l.terms[0]
		}
	}
	args, _ := operands(Mul, both[0], both[1])
	return b.sum(b.linear(zero, scale, b.node(Mul, x.Bits, args...)))
}

func (b *Builder) shiftedLeft(x *Term, by int) *Term {
	if by == 0 {
		return x
	} else if by >= x.Bits {
		return b.Const(0, x.Bits)
	}
	return b.Concat(b.Const(0, by), b.Resize(x, x.Bits-by))
}

// Binary returns a shift, a quotient, a remainder or the upper half of a product.
func (b *Builder) Binary(op Op, x, y *Term) *Term {
	w := x.Bits
	n, isConstant := y.Constant()
	if op <= AShr && y.ones >= uint64(w) {
		n, isConstant = y.ones, true
	}
	by, isPower := int(min(n, uint64(w))), isConstant && bits.OnesCount64(n) == 1
	used := bits.Len64(x.Most())
	switch {
	case op == Shl && isConstant:
		return b.shiftedLeft(x, by)
	case op == LShr && isConstant:
		return b.Extract(x, by, w)
	case op == AShr && isConstant:
		return b.SExt(b.Extract(x, min(by, w-1), w-min(by, w-1)), w)
	case op <= AShr && x.Is(0):
		return x
	case op == AShr && b.Sign(x).Is(0):
		return b.Binary(LShr, x, y)
	case op == AShr && b.signedBits(x) < w && y.Most() <= mask(b.signedBits(x)):
		short := b.signedBits(x)
		return b.SExt(b.Binary(op, b.Resize(x, short), b.Resize(y, short)), w)
	case op == LShr && used < w && y.Most() <= mask(used):
		return b.Resize(b.Binary(op, b.Resize(x, used), b.Resize(y, used)), w)
	case op == UMulH && w <= 32:
		return b.Extract(b.Mul(b.Resize(x, 2*w), b.Resize(y, 2*w)), w, w)
	case op == SMulH && w <= 32:
		return b.Extract(b.Mul(b.SExt(x, 2*w), b.SExt(y, 2*w)), w, w)
	case op == UDiv && isPower:
		return b.Extract(x, bits.TrailingZeros64(n), w)
	case op == URem && isPower:
		return b.And(x, b.Const(n-1, w))
	case (op == UMulH || op == SMulH) && y.ID < x.ID:
		x, y = y, x
	}
	return b.node(op, w, x, y)
}

// Unary returns the Reverse, Clz or Popcount of x.
func (b *Builder) Unary(op Op, x *Term) *Term {
	if op == Reverse && x.Op == Reverse {
		return x.Args[0]
	} else if used := bits.Len64(x.Most()); op == Popcount && 0 < used && used < x.Bits {
		return b.Resize(b.Unary(op, b.Resize(x, used)), x.Bits)
	}
	return b.node(op, x.Bits, x)
}
