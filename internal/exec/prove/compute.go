package prove

// The operations that only compute, as micro's Compute and Apply do them with no garbage.
// A test holds the two to each other.

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// apply returns the result of o. A Freeze leaves the bits that were there.
func (a algebra) apply(o *micro.Op, x, y, z cell) cell {
	in, out := int(o.In), int(o.Out)
	if in == 0 {
		return a.undefined(out)
	}
	if o.Code == micro.Insert || o.Code == micro.Settle {
		x, y = a.settled(x), a.settled(y)
	}
	x, y, z = a.cut(x, in), a.cut(y, in), a.cut(z, in)
	r := cell{poisoned: a.some(x.poisoned, y.poisoned, z.poisoned), from: x.from | y.from | z.from}
	switch o.Code {
	case micro.Select, micro.Poison, micro.Undefine:
		return a.cut(a.conditional(o.Code, a.cut(x, 1), y, z), out)
	case micro.AnyExt:
		r.bits, r.undefined = a.Resize(x.bits, out), a.Not(a.Resize(a.Not(x.undefined), out))
		return r
	case micro.Freeze:
		r.poisoned = a.Bool(false)
	}
	r.bits, r.undefined = a.Resize(a.compute(o, x.bits, y.bits, z.bits), out), a.zero(out)
	if anyUndefined := a.Or(a.Or(x.undefined, y.undefined), z.undefined); !anyUndefined.Is(0) {
		r.undefined = a.Resize(a.undefinedBits(o, x, y, z, anyUndefined), out)
	}
	if out == 1 {
		r.from = 0
	}
	return r
}

func (a algebra) conditional(code micro.Code, condition, y, z cell) cell {
	r := y
	switch code {
	case micro.Select:
		r = a.choose(condition.bits, y, z)
		if !condition.undefined.Is(0) {
			r.undefined = a.Ite(condition.undefined, a.Or(a.Or(y.undefined, z.undefined), a.Xor(y.bits, z.bits)), r.undefined)
			r.poisoned = a.Ite(condition.undefined, a.Or(y.poisoned, z.poisoned), r.poisoned)
		}
	case micro.Poison:
		r.poisoned = a.Or(y.poisoned, a.least(condition))
	case micro.Undefine:
		r.undefined = a.Or(y.undefined, a.Fill(a.most(condition), y.width()))
	}
	r.poisoned = a.Or(r.poisoned, condition.poisoned)
	return r
}

var binaryOps = [...]bitvec.Op{
	micro.Shl: bitvec.Shl, micro.LShr: bitvec.LShr, micro.AShr: bitvec.AShr, micro.UMulH: bitvec.UMulH, micro.SMulH: bitvec.SMulH,
	micro.SDiv: bitvec.SDiv, micro.UDiv: bitvec.UDiv, micro.SRem: bitvec.SRem, micro.URem: bitvec.URem,
}

func (a algebra) compute(o *micro.Op, x, y, z term) term {
	switch o.Code {
	case micro.Move, micro.Freeze, micro.Settle, micro.Doubt:
		return x
	case micro.Add:
		return a.Add(x, y)
	case micro.Sub:
		return a.Sub(x, y)
	case micro.Mul:
		return a.Mul(x, y)
	case micro.And:
		return a.And(x, y)
	case micro.Or:
		return a.Or(x, y)
	case micro.Xor:
		return a.Xor(x, y)
	case micro.Shl, micro.LShr, micro.AShr, micro.UMulH, micro.SMulH, micro.SDiv, micro.UDiv, micro.SRem, micro.URem:
		return a.Binary(binaryOps[o.Code], x, y)
	case micro.SExt:
		return a.SExt(x, int(o.Out))
	case micro.Eq:
		return a.Eq(x, y)
	case micro.Ne:
		return a.Not(a.Eq(x, y))
	case micro.ULT:
		return a.ULT(x, y)
	case micro.ULE:
		return a.Not(a.ULT(y, x))
	case micro.SLT:
		return a.SLT(x, y)
	case micro.SLE:
		return a.Not(a.SLT(y, x))
	case micro.Extract:
		return a.Extract(x, int(o.N), int(o.Out))
	case micro.Insert:
		return a.spliced(a.defined(x), int(o.N), a.defined(a.Resize(y, int(o.Whole)))).bits
	case micro.SAddO:
		return a.overflows(x, y, a.Add(x, y))
	case micro.SSubO: // so that "the sign differs from the overflow" comes out as a comparison
		return a.Xor(a.Sign(a.Sub(x, y)), a.SLT(x, y))
	case micro.SumFlags:
		return a.flagsOfSum(x, y, a.Resize(z, 1))
	case micro.Compare:
		return a.flagsOfSum(x, a.Not(y), a.Bool(true))
	case micro.Holds:
		return a.holds(meaning.Condition(o.N), x)
	case micro.BSwap:
		bytes := make([]term, x.Bits/8)
		for i := range bytes {
			bytes[i] = a.Extract(x, x.Bits-8-8*i, 8)
		}
		return a.Concat(bytes...)
	case micro.BitReverse:
		return a.Unary(bitvec.Reverse, x)
	case micro.Clz:
		return a.Unary(bitvec.Clz, x)
	case micro.Ctz:
		return a.ctz(x)
	case micro.Popcount:
		return a.Unary(bitvec.Popcount, x)
	case micro.FCmp:
		return a.compareFloats(o.N, x, y)
	}
	return a.float(o, x, y)
}

func (a algebra) ctz(x term) term { return a.Unary(bitvec.Clz, a.Unary(bitvec.Reverse, x)) }

func (a algebra) overflows(x, y, sum term) term {
	return a.And(a.Xor(a.Sign(x), a.Sign(sum)), a.Xor(a.Sign(y), a.Sign(sum)))
}

// carried returns a sum with one more bit.
func (a algebra) carried(x, y, carry term) term {
	return a.Add(a.Add(a.Resize(x, x.Bits+1), a.Resize(y, x.Bits+1)), a.Resize(carry, x.Bits+1))
}

// flags lays out meaning.Flags.
func (a algebra) flags(carry, zero, overflow, sign term) term {
	return a.Concat(carry, zero, overflow, sign)
}

func (a algebra) flagsOfSum(x, y, carry term) term {
	long := a.carried(x, y, carry)
	sum := a.Resize(long, x.Bits)
	return a.flags(a.Sign(long), a.Not(a.NonZero(sum)), a.overflows(x, y, sum), a.Sign(sum))
}

const flagBits = 4

// holds follows the table of the condition.
func (a algebra) holds(c meaning.Condition, flags term) term {
	var from func(bit int, low meaning.Flags) term
	from = func(bit int, low meaning.Flags) term {
		if bit == flagBits {
			return a.Bool(c.Holds(low))
		}
		return a.Ite(a.Extract(flags, bit, 1), from(bit+1, low|1<<bit), from(bit+1, low))
	}
	return from(0, 0)
}

func (a algebra) compareFloats(outcomes int64, x, y term) term {
	w := x.Bits
	magnitudeX, magnitudeY, quiet := a.Resize(x, w-1), a.Resize(y, w-1), micro.NaN(w)
	infinity := a.Const(quiet&(quiet-1), w-1)
	unordered := a.Or(a.ULT(infinity, magnitudeX), a.ULT(infinity, magnitudeY))
	rank := func(x, magnitude term) term {
		return a.Ite(a.Sign(x), a.Neg(a.Resize(magnitude, w)), a.Resize(magnitude, w))
	}
	x, y = rank(x, magnitudeX), rank(y, magnitudeY)
	counts := func(bit int) term { return a.Bool(outcomes>>bit&1 != 0) }
	return a.Ite(unordered, counts(3), a.Ite(a.Eq(x, y), counts(0), a.Ite(a.SLT(x, y), counts(2), counts(1))))
}

// float is an unknown function, but for constants and the order of operands.
func (a algebra) float(o *micro.Op, x, y term) term {
	if x.Op == bitvec.Const && y.Op == bitvec.Const {
		return a.Const(o.Compute(x.N, y.N, 0), int(o.Out))
	}
	if (o.Code == micro.FAdd || o.Code == micro.FMul) && x.ID > y.ID {
		x, y = y, x
	}
	return a.Apply(fmt.Sprint("float ", o.Code), int(o.Out), x, y)
}
