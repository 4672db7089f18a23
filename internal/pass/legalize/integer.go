package legalize

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// An integer is a value of any width, in words, the low one first.
type integer struct {
	bits  int
	words []word
	above filling // the bits of the last word that are beyond the width
	held  mir.Reg // instead of words: a register of a class for floats or vectors
}

type filling uint8

const (
	anything filling = iota
	zeros
	signs
)

func fillingFor(signed bool) filling {
	if signed {
		return signs
	}
	return zeros
}

func (l *legalizer) whole(w word) integer { return integer{bits: l.Machine.WordBits, words: []word{w}} }

func truth(w word) integer { return integer{bits: 1, words: []word{w}, above: zeros} }

func (l *legalizer) constant(bits int, n int64) integer { return l.bigConstant(bits, big.NewInt(n)) }

func (l *legalizer) bigConstant(bits int, n *big.Int) integer {
	v := integer{bits: bits}
	for i := range l.Machine.WordsIn(bits) {
		part := new(big.Int).Rsh(n, uint(i*l.Machine.WordBits))
		v.words = append(v.words, l.number(int64(part.And(part, new(big.Int).SetUint64(math.MaxUint64)).Uint64())))
	}
	return v
}

// known returns the value of v, if it is a number that fits one word.
func (l *legalizer) known(v integer) (uint64, bool) {
	if slices.ContainsFunc(v.words, func(w word) bool { return w.reg != mir.NoReg }) {
		return 0, false
	}
	words := l.fill(v, zeros).words
	return l.unsigned(words[0].n), !slices.ContainsFunc(words[1:], func(w word) bool { return w.n != 0 })
}

// fill returns v with the bits beyond its width as asked.
func (l *legalizer) fill(v integer, with filling) integer {
	used := v.bits % l.Machine.WordBits
	if used == 0 || with == anything || with == v.above {
		return v
	}
	words := slices.Clone(v.words)
	switch top := &words[len(words)-1]; {
	case with == zeros:
		*top = l.simple(meaning.And, *top, l.number(1<<used-1))
	case used == 1:
		*top = l.simple(meaning.Sub, word{}, l.fill(v, zeros).words[len(words)-1])
	default:
		*top = l.signExtendWord(*top, used)
	}
	return integer{bits: v.bits, words: words, above: with}
}

// resize truncates v, or extends it.
func (l *legalizer) resize(v integer, bits int, with filling) integer {
	n := l.Machine.WordsIn(bits)
	if bits == v.bits {
		return v
	} else if bits < v.bits {
		return integer{bits: bits, words: v.words[:n]}
	}
	words, extra := slices.Clone(l.fill(v, with).words), word{}
	if with == signs && n > len(words) {
		extra = l.signOf(words[len(words)-1])
	}
	for len(words) < n {
		words = append(words, extra)
	}
	return integer{bits: bits, words: words, above: with}
}

// signOf gives -1 for a negative word, and else 0.
func (l *legalizer) signOf(w word) word {
	if last := int64(l.Machine.WordBits - 1); w.reg == mir.NoReg || l.can.largestShift(meaning.AShr, last) == last {
		return l.shiftBy(meaning.AShr, w, last)
	}
	return l.simple(meaning.Sub, word{}, l.test(mir.IntSLT, w, word{}))
}

// bitwise applies And, Or or Xor.
func (l *legalizer) bitwise(op meaning.Op, a, b integer) integer {
	if _, isNumber := l.known(b); isNumber && a.above != anything {
		b = l.fill(b, a.above)
	}
	v := integer{bits: a.bits}
	if a.above == b.above {
		v.above = a.above
	} else if op == meaning.And && (a.above == zeros || b.above == zeros) {
		v.above = zeros
	}
	for i := range a.words {
		v.words = append(v.words, l.simple(op, a.words[i], b.words[i]))
	}
	return v
}

func (l *legalizer) not(a integer) integer { return l.bitwise(meaning.Xor, a, l.constant(a.bits, -1)) }

// sum applies Add or Sub. A carry shows as a result below what was added to.
func (l *legalizer) sum(op meaning.Op, a, b integer) integer {
	v, carry := integer{bits: a.bits}, word{}
	carries := func(before, operand, after word) word {
		if operand.is(0) || before.is(0) && op == meaning.Add {
			return word{}
		} else if op == meaning.Add {
			return l.test(mir.IntULT, after, before)
		}
		return l.test(mir.IntULT, before, operand)
	}
	for i := range a.words {
		partial := l.simple(op, a.words[i], b.words[i])
		total := l.simple(op, partial, carry)
		if v.words = append(v.words, total); i+1 < len(a.words) {
			carry = l.simple(meaning.Or, carries(a.words[i], b.words[i], partial), carries(partial, carry, total))
		}
	}
	return v
}

func (l *legalizer) negate(a integer) integer { return l.sum(meaning.Sub, l.constant(a.bits, 0), a) }

func (l *legalizer) compare(p mir.Predicate, a, b integer) integer {
	with := fillingFor(p >= mir.IntSGT || p <= mir.IntNE && a.above == signs)
	x, y := l.fill(a, with).words, l.fill(b, with).words
	last := len(x) - 1
	switch {
	case last == 0:
		return truth(l.test(p, x[0], y[0]))
	case p == mir.IntEQ || p == mir.IntNE:
		var differ word
		for i := range x {
			differ = l.simple(meaning.Or, differ, l.simple(meaning.Xor, x[i], y[i]))
		}
		return truth(l.test(p, differ, word{}))
	}
	// The highest word that differs decides. Only the last has a sign.
	unsigned := mir.IntUGT + (p-mir.IntUGT)%4
	holds := l.test(unsigned, x[0], y[0])
	for i := 1; i <= last; i++ {
		strict := unsigned
		if i == last {
			strict = p
		}
		strict -= (strict - mir.IntUGT) % 2
		holds = l.simple(meaning.Or, l.test(strict, x[i], y[i]), l.simple(meaning.And, l.test(mir.IntEQ, x[i], y[i]), holds))
	}
	return truth(holds)
}

func (l *legalizer) isNegative(a integer) integer {
	return l.compare(mir.IntSLT, a, l.constant(a.bits, 0))
}

// condition returns the lowest bit of v, as 0 or 1.
func (l *legalizer) condition(v integer) word { return l.fill(l.resize(v, 1, zeros), zeros).words[0] }

func (l *legalizer) choose(condition, a, b integer) integer {
	v, holds := integer{bits: a.bits}, l.condition(condition)
	if a.above == b.above {
		v.above = a.above
	}
	for i := range a.words {
		v.words = append(v.words, l.chooseWord(holds, a.words[i], b.words[i]))
	}
	return v
}

func fillingOf(op meaning.Op) filling {
	switch op {
	case meaning.AShr, meaning.SDiv, meaning.SRem:
		return signs
	case meaning.LShr, meaning.UDiv, meaning.URem:
		return zeros
	}
	return anything
}

// shifted shifts by a number. Each word of the result comes from at most two of a's.
func (l *legalizer) shifted(op meaning.Op, a integer, n int) integer {
	if n == 0 {
		return a
	}
	a, n = l.fill(a, fillingOf(op)), min(n, a.bits)
	size, last := l.Machine.WordBits, len(a.words)-1
	v, skip, within := integer{bits: a.bits, above: fillingOf(op)}, n/size, int64(n%size)
	var sign word
	if op == meaning.AShr && skip > 0 {
		sign = l.signOf(a.words[last])
	}
	for i := range a.words {
		from, beside, forward, back := i+skip, i+skip+1, meaning.LShr, meaning.Shl
		if op == meaning.Shl {
			from, beside, forward, back = i-skip, i-skip-1, meaning.Shl, meaning.LShr
		} else if from == last {
			forward = op
		}
		w := sign
		if 0 <= from && from <= last {
			w = l.shiftBy(forward, a.words[from], within)
		}
		if 0 <= beside && beside <= last && within != 0 {
			w = l.simple(meaning.Or, w, l.shiftBy(back, a.words[beside], int64(size)-within))
		}
		v.words = append(v.words, w)
	}
	return v
}

// slice returns some bits of v, from bit start on. It works on just the words that have them.
func (l *legalizer) slice(v integer, start, bits int) integer {
	size := l.Machine.WordBits
	words := v.words[start/size : l.Machine.WordsIn(start+bits)]
	return l.resize(l.shifted(meaning.LShr, integer{bits: size * len(words), words: words}, start%size), bits, anything)
}

// merge joins parts of one width, the low one first.
func (l *legalizer) merge(parts []integer) integer {
	bits := len(parts) * parts[0].bits
	v := l.constant(bits, 0)
	for i, part := range parts {
		v = l.bitwise(meaning.Or, v, l.shifted(meaning.Shl, l.resize(part, bits, zeros), i*part.bits))
	}
	return v
}

func (l *legalizer) shift(op meaning.Op, a, amount integer) integer {
	amount = l.resize(amount, l.Machine.WordBits, zeros)
	if n, isNumber := l.known(amount); isNumber {
		return l.shifted(op, a, int(min(n, maxBits)))
	}
	if a.bits <= l.widestRoutine() {
		return l.hard(op, a, amount)
	}
	for step := 1; step < a.bits; step *= 2 {
		wanted := l.test(mir.IntNE, l.simple(meaning.And, amount.words[0], l.number(int64(step))), word{})
		a = l.choose(truth(wanted), l.shifted(op, a, step), a)
	}
	return a
}

// hard applies an operation that the machine may have for one word, and a routine has for more.
func (l *legalizer) hard(op meaning.Op, a, b integer) integer {
	if len(a.words) > 1 || !l.can.operations[op] {
		return l.routine(op, a, b)
	}
	with := fillingOf(op)
	return integer{bits: a.bits, words: []word{l.emit(described.OpcodeOf(op), l.fill(a, with).words[0], l.fill(b, with).words[0])}}
}

func (l *legalizer) multiply(a, b integer) integer {
	if _, isNumber := l.known(a); isNumber {
		a, b = b, a
	}
	const maxAdditions = 3
	n, isNumber := l.known(b)
	if ones := bits.OnesCount64(n); isNumber && (ones <= 1 || ones <= maxAdditions && !l.can.operations[meaning.Mul]) {
		product := l.constant(a.bits, 0)
		for ; n != 0; n >>= 1 {
			if n&1 != 0 {
				product = l.sum(meaning.Add, product, a)
			}
			skip := bits.TrailingZeros64(n >> 1)
			if n >>= skip; n > 1 {
				a = l.shifted(meaning.Shl, a, skip+1)
			}
		}
		return product
	}
	if a.bits <= l.widestRoutine() {
		return l.hard(meaning.Mul, a, b)
	}
	limb := l.widestRoutine() / 2
	product := l.constant(a.bits, 0)
	limbOf := func(v integer, at int) integer {
		return l.resize(l.slice(v, at, min(limb, v.bits-at)), l.widestRoutine(), zeros)
	}
	for i := 0; i < a.bits; i += limb {
		for j := 0; i+j < a.bits; j += limb {
			part := l.resize(l.multiply(limbOf(a, i), limbOf(b, j)), a.bits, zeros)
			product = l.sum(meaning.Add, product, l.shifted(meaning.Shl, part, i+j))
		}
	}
	return product
}

func (l *legalizer) divide(op meaning.Op, a, b integer) integer {
	if n, isNumber := l.known(b); isNumber && bits.OnesCount64(n) == 1 && op == meaning.UDiv {
		return l.shifted(meaning.LShr, a, bits.TrailingZeros64(n))
	} else if isNumber && bits.OnesCount64(n) == 1 && op == meaning.URem {
		return l.bitwise(meaning.And, a, l.constant(a.bits, int64(n-1)))
	}
	return l.hard(op, a, b)
}
