package prove

// Which bits of a result are undefined, by the rules of micro. They must be just those: more would
// excuse a wrong After, and fewer would hide one.

import (
	"math/bits"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// undefinedBits is given the union of the operands' masks.
func (a algebra) undefinedBits(o *micro.Op, x, y, z cell, either term) term {
	w, out := x.width(), int(o.Out)
	count := func(isFixed term) term {
		return a.Fill(a.And(a.NonZero(either), a.Not(isFixed)), bits.Len(uint(w)))
	}
	switch o.Code {
	case micro.Freeze:
		return a.zero(w)
	case micro.Move, micro.Settle, micro.Doubt, micro.SExt, micro.BSwap, micro.BitReverse, micro.Extract, micro.Insert:
		return a.compute(o, x.undefined, y.undefined, nil)
	case micro.Add:
		return a.undefinedInSum(x, y, a.defined(a.zero(w)), o.A == o.B)
	case micro.Sub:
		return a.undefinedInDifference(x, y)
	case micro.Mul:
		upward := func(t term) term { return a.Or(t, a.Neg(t)) }
		lowest := func(c cell) term { return a.And(a.most(c), a.Neg(a.most(c))) }
		return upward(a.Or(a.Mul(upward(x.undefined), lowest(y)), a.Mul(upward(y.undefined), lowest(x))))
	case micro.And:
		return a.And(a.And(either, a.most(x)), a.most(y))
	case micro.Or:
		return a.And(a.And(either, a.Not(a.least(x))), a.Not(a.least(y)))
	case micro.Xor:
		return either
	case micro.Shl, micro.LShr, micro.AShr:
		return a.Or(a.Fill(a.NonZero(y.undefined), w), a.compute(o, x.undefined, y.bits, nil))
	case micro.Eq, micro.Ne:
		return a.And(a.NonZero(either), a.Not(a.differ(x, y)))
	case micro.ULT, micro.ULE, micro.SLT, micro.SLE:
		sign := a.Const(micro.Truth(o.Code >= micro.SLT)<<(w-1), w)
		x.bits, y.bits = a.Xor(x.bits, sign), a.Xor(y.bits, sign)
		compare := func(x, y term) term { return a.compute(o, a.Xor(x, sign), a.Xor(y, sign), nil) }
		return a.Xor(compare(a.least(x), a.most(y)), compare(a.most(x), a.least(y)))
	case micro.SAddO:
		return a.And(a.Sign(a.undefinedInSum(x, y, a.defined(a.zero(w)), false)), a.NonZero(a.most(y)))
	case micro.SSubO:
		return a.And(a.Sign(a.undefinedInDifference(x, y)), a.NonZero(a.most(y)))
	case micro.Clz:
		return count(a.ULT(a.Unary(bitvec.Clz, a.least(x)), a.Unary(bitvec.Clz, x.undefined)))
	case micro.Ctz:
		return count(a.ULT(a.ctz(a.least(x)), a.ctz(x.undefined)))
	case micro.Popcount:
		return count(a.Bool(false))
	case micro.SumFlags:
		return a.undefinedFlags(x, y, a.cut(z, 1), o.A == o.B)
	case micro.Compare:
		unequal := a.flags(a.Bool(false), a.differ(x, y), a.Bool(false), a.Bool(false))
		y.bits = a.Not(y.bits)
		return a.And(a.undefinedFlags(x, y, a.defined(a.Bool(true)), false), a.Not(unequal))
	case micro.Holds:
		c, changes := meaning.Condition(o.N), a.Bool(false)
		for flip := range uint64(1 << flagBits) {
			changes = a.Or(changes, a.Xor(a.holds(c, x.bits), a.holds(c, a.Xor(x.bits, a.And(x.undefined, a.Const(flip, w))))))
		}
		return changes
	}
	return a.Fill(a.NonZero(either), out)
}

// differ returns whether x and y do so in a bit that both define.
func (a algebra) differ(x, y cell) term {
	return a.NonZero(a.And(a.Xor(x.bits, y.bits), a.Not(a.Or(x.undefined, y.undefined))))
}

func (a algebra) undefinedInSum(x, y, carry cell, same bool) term {
	if same {
		return a.Or(a.Add(x.undefined, x.undefined), carry.undefined)
	}
	least, most := a.Add(a.Add(a.least(x), a.least(y)), a.least(carry)), a.Add(a.Add(a.most(x), a.most(y)), a.most(carry))
	return a.Or(a.Or(a.Or(x.undefined, y.undefined), carry.undefined), a.Xor(least, most))
}

func (a algebra) undefinedInDifference(x, y cell) term {
	return a.Or(a.Or(x.undefined, y.undefined), a.Xor(a.Sub(a.least(x), a.most(y)), a.Sub(a.most(x), a.least(y))))
}

func (a algebra) undefinedFlags(x, y, carry cell, same bool) term {
	w := x.width()
	long := a.undefinedInSum(a.cut(x, w+1), a.cut(y, w+1), a.cut(carry, w+1), same)
	sum := cell{bits: a.Resize(a.carried(x.bits, y.bits, carry.bits), w), undefined: a.Resize(long, w)}
	adds := a.Or(a.NonZero(a.most(y)), a.most(carry))
	return a.flags(
		a.Sign(long),
		a.And(a.NonZero(sum.undefined), a.Not(a.NonZero(a.least(sum)))),
		a.And(a.some(a.Sign(sum.undefined), a.Sign(x.undefined), a.Sign(y.undefined)), adds),
		a.Sign(sum.undefined),
	)
}
