package legalize

// The operations that are made of simpler ones.

import (
	"math/big"
	"math/bits"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

func (l *legalizer) derived(in *mir.Instr) (integer, bool) {
	bits, name := l.resultBits(0), gop.Op(in.Op.Name)
	signed := name.IsSigned()
	below := map[bool]mir.Predicate{false: mir.IntULT, true: mir.IntSLT}[signed]
	switch name {
	case gop.SMin, gop.UMin:
		return l.choose(l.compare(below, l.source(1), l.source(2)), l.source(1), l.source(2)), true
	case gop.SMax, gop.UMax:
		return l.choose(l.compare(below, l.source(1), l.source(2)), l.source(2), l.source(1)), true
	case gop.Abs:
		return l.choose(l.isNegative(l.source(1)), l.negate(l.source(1)), l.source(1)), true
	case gop.SCmp, gop.UCmp:
		greater, less := l.compare(below, l.source(2), l.source(1)), l.compare(below, l.source(1), l.source(2))
		return l.sum(meaning.Sub, l.resize(greater, bits, zeros), l.resize(less, bits, zeros)), true
	case gop.SMulH, gop.UMulH:
		return l.slice(l.exactly(meaning.Mul, l.source(1), l.source(2), signed), bits, bits), true
	case gop.SAddSat, gop.UAddSat:
		return l.saturate(meaning.Add, l.source(1), l.source(2), signed), true
	case gop.SSubSat, gop.USubSat:
		return l.saturate(meaning.Sub, l.source(1), l.source(2), signed), true
	case gop.FShl, gop.FShr:
		return l.funnel(l.source(1), l.source(2), l.source(3), name == gop.FShl), true
	case gop.RotL, gop.RotR:
		return l.funnel(l.source(1), l.source(1), l.source(2), name == gop.RotL), true
	case gop.BSwap:
		return l.reverse(l.source(1), 8), true
	case gop.BitReverse:
		return l.reverse(l.source(1), 1), true
	case gop.CtPop:
		return l.countOnes(l.source(1), bits), true
	case gop.CtTZ, gop.CtTZZeroUndef:
		a := l.source(1)
		return l.countOnes(l.bitwise(meaning.And, l.not(a), l.sum(meaning.Sub, a, l.constant(a.bits, 1))), bits), true
	case gop.CtLZ, gop.CtLZZeroUndef:
		a := l.source(1)
		for step := 1; step < a.bits; step *= 2 {
			a = l.bitwise(meaning.Or, a, l.shifted(meaning.LShr, a, step))
		}
		return l.countOnes(l.not(a), bits), true
	}
	return integer{}, false
}

// exactly applies Add, Sub or Mul in enough bits for any result.
func (l *legalizer) exactly(op meaning.Op, a, b integer, signed bool) integer {
	if op == meaning.Mul {
		return l.multiply(l.resize(a, 2*a.bits, fillingFor(signed)), l.resize(b, 2*a.bits, fillingFor(signed)))
	}
	return l.sum(op, l.resize(a, a.bits+1, fillingFor(signed)), l.resize(b, a.bits+1, fillingFor(signed)))
}

// narrow returns the low bits of exact, and whether they do not say the same.
func (l *legalizer) narrow(exact integer, bits int, signed bool) (low, overflows integer) {
	low = l.resize(exact, bits, anything)
	return low, l.compare(mir.IntNE, exact, l.resize(low, exact.bits, fillingFor(signed)))
}

func (l *legalizer) withOverflow(in *mir.Instr) bool {
	name := gop.Op(in.Op.Name)
	op, _ := described.OperationOf(name.Unchecked())
	ok := name.Unchecked() != "" && in.Op.NumDefs == 2
	if ok {
		signed := name.IsSigned()
		low, overflows := l.narrow(l.exactly(op, l.source(2), l.source(3), signed), l.resultBits(0), signed)
		l.result(0, low)
		l.result(1, l.resize(overflows, l.resultBits(1), zeros))
	}
	return ok
}

func (l *legalizer) saturate(op meaning.Op, a, b integer, signed bool) integer {
	exact := l.exactly(op, a, b, signed)
	low, overflows := l.narrow(exact, a.bits, signed)
	limit := l.constant(a.bits, 0)
	if signed {
		limit = l.choose(l.isNegative(exact), l.signBit(a.bits), l.not(l.signBit(a.bits)))
	} else if op == meaning.Add {
		limit = l.not(limit)
	}
	return l.choose(overflows, limit, low)
}

// funnel shifts high and low as one, and keeps the half that is shifted towards. The
// other half moves in two steps, so that neither is by the whole width.
func (l *legalizer) funnel(high, low, amount integer, left bool) integer {
	if size := l.Machine.WordBits; high.bits == size && high.words[0] == low.words[0] {
		if w, ok := l.rotateWord(high.words[0], l.resize(amount, size, zeros).words[0], left); ok {
			return l.whole(w)
		}
	}
	width := max(amount.bits, l.Machine.WordBits)
	n := l.divide(meaning.URem, l.resize(amount, width, zeros), l.constant(width, int64(high.bits)))
	rest := l.sum(meaning.Sub, l.constant(width, int64(high.bits-1)), n)
	if left {
		return l.bitwise(meaning.Or, l.shift(meaning.Shl, high, n), l.shift(meaning.LShr, l.shifted(meaning.LShr, low, 1), rest))
	}
	return l.bitwise(meaning.Or, l.shift(meaning.Shl, l.shifted(meaning.Shl, high, 1), rest), l.shift(meaning.LShr, low, n))
}

// everyOther returns a number whose groups of bits are, from the lowest, ones and zeros in turn.
func (l *legalizer) everyOther(bits, group int) integer {
	mask := new(big.Int)
	for i := range bits {
		mask.SetBit(mask, i, uint(^(i/group))&1)
	}
	return l.bigConstant(bits, mask)
}

func roundUpToPower(n int) int { return 1 << bits.Len(uint(n-1)) }

// reverse reverses the order of the groups of bits in a, by swapping ever larger neighbours.
func (l *legalizer) reverse(a integer, group int) integer {
	v := l.resize(a, roundUpToPower(a.bits), anything)
	for ; group < v.bits; group *= 2 {
		mask := l.everyOther(v.bits, group)
		v = l.bitwise(meaning.Or, l.shifted(meaning.Shl, l.bitwise(meaning.And, v, mask), group), l.bitwise(meaning.And, l.shifted(meaning.LShr, v, group), mask))
	}
	return l.slice(v, v.bits-a.bits, a.bits)
}

// countOnes adds ever larger neighbours in each word.
func (l *legalizer) countOnes(a integer, resultBits int) integer {
	total := l.whole(word{})
	for _, w := range l.fill(a, zeros).words {
		v := l.whole(w)
		for group := 1; group < min(v.bits, a.bits); group *= 2 {
			mask := l.everyOther(v.bits, group)
			v = l.sum(meaning.Add, l.bitwise(meaning.And, v, mask), l.bitwise(meaning.And, l.shifted(meaning.LShr, v, group), mask))
		}
		total = l.sum(meaning.Add, total, v)
	}
	return l.resize(total, resultBits, zeros)
}
