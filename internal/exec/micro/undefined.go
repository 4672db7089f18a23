package micro

// A bit of a result is undefined if the undefined bits of the operands could change it.
// The rules may say so of too many bits, but never of too few.

import "github.com/mirrun/mirrun/internal/machine/meaning"

// Apply returns the result of an op that only computes. The bits that it newly leaves
// undefined are drawn from garbage.
func (o *Op) Apply(a, b, c Cell, garbage uint64) Cell {
	in, mask := int(o.In), Ones(int(o.Out))
	if a, b, c = a.Cut(in), b.Cut(in), c.Cut(in); o.Code == Select || o.Code == Poison || o.Code == Undefine {
		a = a.Cut(1)
	}
	if o.Code == Poison && a.Undefined != 0 && a.Marks&Poisoned == 0 {
		// llc keeps nsw and its like where it widens an operation by undefined bits.
		a.Bits, a.Undefined = 0, 0
	}
	if o.Code == Select && a.Undefined == 0 {
		if a.Bits == 0 {
			b = c
		}
		c = b
	}
	r := Cell{Bits: o.Compute(a.Bits, b.Bits, c.Bits), Marks: (a.Marks | b.Marks | c.Marks) &^ Empty}
	if a.Undefined|b.Undefined|c.Undefined != 0 {
		r.Undefined, r.Origin = o.undefinedBits(a, b, c), firstOrigin(a, b, c)
	}
	switch o.Code {
	case AnyExt:
		r.Bits, r.Undefined, r.Origin = r.Bits|garbage&^Ones(in), r.Undefined|^Ones(in), firstOrigin(a, Cell{Undefined: 1, Origin: o.Site})
	case Freeze:
		if r.Marks &^= Poisoned; a.Undefined != 0 {
			r.Marks |= Chosen
		}
	case Settle, Insert:
		r.Marks &^= Poisoned
	case Poison, Undefine:
		if a.Bits != 0 {
			r.Bits, r.Undefined, r.Origin = r.Bits^garbage, mask, o.Site
		}
		if a.Bits != 0 && o.Code == Poison {
			r.Marks |= Poisoned
		}
	case Doubt:
		r.Marks |= Marks(o.N)
	case FAdd, FSub, FMul, FDiv, FSqrt, FConvert:
		if r.Bits == NaN(int(o.Out)) {
			r.Marks |= Chosen
		}
	}
	if r.Marks&Poisoned != 0 {
		r.Undefined = mask
	}
	return r.Cut(int(o.Out))
}

func firstOrigin(cells ...Cell) SiteID {
	for _, c := range cells {
		if c.Undefined != 0 {
			return c.Origin
		}
	}
	return 0
}

func (o *Op) undefinedBits(a, b, c Cell) uint64 {
	either, w := a.Undefined|b.Undefined, int(o.In)
	switch o.Code {
	case Freeze:
		return 0
	case Move, AnyExt, Settle, Doubt, SExt, BSwap, BitReverse, Extract, Insert:
		return o.Compute(a.Undefined, b.Undefined, 0)
	case Poison, Undefine:
		return b.Undefined | -a.Undefined
	case Add:
		return undefinedInSum(a, b, Cell{}, o.A == o.B)
	case Sub:
		return undefinedInDifference(a, b)
	case Mul:
		spread := (a.Undefined|-a.Undefined)*(b.most()&-b.most()) | (b.Undefined|-b.Undefined)*(a.most()&-a.most())
		return spread | -spread
	case And:
		return either & a.most() & b.most()
	case Or:
		return either &^ a.Least() &^ b.Least()
	case Xor:
		return either
	case Shl, LShr, AShr:
		if b.Undefined == 0 {
			return o.Compute(a.Undefined, b.Bits, 0)
		}
	case Eq, Ne:
		return Truth((a.Bits^b.Bits)&^either == 0)
	case ULT, ULE, SLT, SLE:
		sign := Truth(o.Code >= SLT) << (w - 1)
		a.Bits, b.Bits = a.Bits^sign, b.Bits^sign
		return o.Compute(a.Least()^sign, b.most()^sign, 0) ^ o.Compute(a.most()^sign, b.Least()^sign, 0)
	case Select:
		return b.Undefined | c.Undefined | (b.Bits ^ c.Bits)
	case SAddO:
		return undefinedInSum(a, b, Cell{}, false) >> (w - 1) & Truth(b.most() != 0)
	case SSubO:
		return undefinedInDifference(a, b) >> (w - 1) & Truth(b.most() != 0)
	case Clz: // only the bits above the highest defined one count
		if significant(a.Least()) > significant(a.Undefined) {
			return 0
		}
		return Ones(significant(uint64(w)))
	case Ctz:
		if lowest := a.Least() & -a.Least(); lowest != 0 && a.Undefined&(lowest-1) == 0 {
			return 0
		}
		return Ones(significant(uint64(w)))
	case Popcount:
		return Ones(significant(uint64(w)))
	case SumFlags:
		return undefinedFlags(a, b, c.Cut(1), w, o.A == o.B)
	case Compare:
		flags := undefinedFlags(a, Cell{Bits: b.Bits ^ Ones(w), Undefined: b.Undefined}, Cell{Bits: 1}, w, false)
		return flags &^ (Truth((a.Bits^b.Bits)&^either != 0) * uint64(meaning.Zero))
	case Holds:
		for flip := range uint64(2 * meaning.Sign) {
			if o.Compute(a.Bits^flip&a.Undefined, 0, 0) != o.Compute(a.Bits, 0, 0) {
				return 1
			}
		}
		return 0
	}
	return Ones(64)
}

// undefinedInSum is exact for a value added to itself, which is how some machines shift.
func undefinedInSum(a, b, carry Cell, same bool) uint64 {
	if same {
		return a.Undefined<<1 | carry.Undefined
	}
	return a.Undefined | b.Undefined | carry.Undefined | ((a.Least() + b.Least() + carry.Least()) ^ (a.most() + b.most() + carry.most()))
}

func undefinedInDifference(a, b Cell) uint64 {
	return a.Undefined | b.Undefined | ((a.Least() - b.most()) ^ (a.most() - b.Least()))
}

func undefinedFlags(a, b, carry Cell, width int, same bool) uint64 {
	sum := Cell{Bits: a.Bits + b.Bits + carry.Bits, Undefined: undefinedInSum(a, b, carry, same)}
	top := func(n uint64) uint64 { return n >> (width - 1) & 1 }
	addsNothing := b.most()|carry.most() == 0
	return sum.Undefined>>width&1*uint64(meaning.Carry) |
		Truth(sum.Undefined&Ones(width) != 0 && sum.Least()&Ones(width) == 0)*uint64(meaning.Zero) |
		top(sum.Undefined|a.Undefined|b.Undefined)*Truth(!addsNothing)*uint64(meaning.Overflow) |
		top(sum.Undefined)*uint64(meaning.Sign)
}
