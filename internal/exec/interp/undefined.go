package interp

// A bit of a result is undefined if the undefined bits of the operands could change it.
// The rules may say so of too many bits, but never of too few.

import "github.com/mirrun/mirrun/internal/machine/meaning"

func (c cell) least() uint64 { return c.bits &^ c.undefined }
func (c cell) most() uint64  { return c.bits | c.undefined }

// apply returns the result of an op that only computes.
func (t *thread) apply(o *op, a, b, c cell) cell {
	if o.code >= opSDiv && t.need(b, "a divisor") == 0 {
		t.fail("%s divides by zero", t.doer())
	}
	mask := ones(int(o.width))
	result := cell{bits: o.compute(a.bits, b.bits, c.bits) & mask}
	switch {
	case o.code == opSelect && a.undefined == 0 && a.bits == 0:
		result.origin = c.origin
	case a.undefined != 0:
		result.origin = a.origin
	case b.undefined != 0:
		result.origin = b.origin
	case c.undefined != 0:
		result.origin = c.origin
	default:
		return result
	}
	result.undefined = o.undefinedBits(a, b, c) & mask
	return result
}

func (o *op) undefinedBits(a, b, c cell) uint64 {
	either, mask := a.undefined|b.undefined, ones(int(o.width))
	same := o.a == o.b && o.a != 0
	switch o.code {
	case opFreeze:
		return 0
	case opMove, opSignExtend, opSwapBytes, opReverseBits:
		return o.compute(a.undefined, 0, 0)
	case opAdd:
		return undefinedInSum(a, b, cell{}, same)
	case opSub:
		return (either | ((a.least() - b.most()) ^ (a.most() - b.least()))) * truth(!same)
	case opMul:
		return either | -either
	case opAnd:
		return either & a.most() & b.most()
	case opOr:
		return either &^ a.least() &^ b.least()
	case opXor:
		return either * truth(!same)
	case opShl, opLShr, opAShr:
		if b.undefined == 0 {
			return o.compute(a.undefined, b.bits, 0)
		}
	case opEq, opNe:
		return truth((a.bits^b.bits)&^either == 0)
	case opULT, opULE, opSLT, opSLE:
		sign := truth(o.code >= opSLT) << (o.width - 1)
		a.bits, b.bits = a.bits^sign, b.bits^sign
		return o.compute(a.least()^sign, b.most()^sign, 0) ^ o.compute(a.most()^sign, b.least()^sign, 0)
	case opSelect:
		if a.least() != 0 || a.undefined == 0 {
			return o.compute(a.least(), b.undefined, c.undefined)
		}
		return b.undefined | c.undefined | (b.bits ^ c.bits)
	case opSumFlags:
		return undefinedFlags(a, b, cell{bits: c.bits & 1, undefined: c.undefined & 1}, int(o.width), same)
	case opCompare:
		flags := undefinedFlags(a, cell{bits: b.bits ^ mask, undefined: b.undefined}, cell{bits: 1}, int(o.width), false)
		return flags &^ (truth((a.bits^b.bits)&^either != 0) * uint64(meaning.Zero))
	case opHolds:
		for flip := range uint64(2 * meaning.Sign) {
			if o.compute(a.bits^flip&a.undefined, 0, 0) != o.compute(a.bits, 0, 0) {
				return 1
			}
		}
		return 0
	case opFCompare:
		return 1
	}
	return mask
}

// undefinedInSum is exact for a value added to itself, which is how some machines shift.
func undefinedInSum(a, b, carry cell, same bool) uint64 {
	if same {
		return a.undefined<<1 | carry.undefined
	}
	return a.undefined | b.undefined | carry.undefined | ((a.least() + b.least() + carry.least()) ^ (a.most() + b.most() + carry.most()))
}

func undefinedFlags(a, b, carry cell, width int, same bool) uint64 {
	sum := cell{bits: a.bits + b.bits + carry.bits, undefined: undefinedInSum(a, b, carry, same)}
	top := func(n uint64) uint64 { return n >> (width - 1) & 1 }
	addsNothing := b.most()|carry.most() == 0
	return sum.undefined>>width&1*uint64(meaning.Carry) |
		truth(sum.undefined&ones(width) != 0 && sum.least()&ones(width) == 0)*uint64(meaning.Zero) |
		top(sum.undefined|a.undefined|b.undefined)*truth(!addsNothing)*uint64(meaning.Overflow) |
		top(sum.undefined)*uint64(meaning.Sign)
}
