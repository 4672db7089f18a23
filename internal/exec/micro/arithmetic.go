package micro

// Operations on values of any width. What is common above 64 bits goes limb by limb,
// and the rest to package arith.

import (
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

// Narrow applies an operation to values of one width, which is at most 64.
func (b *Builder) Narrow(code Code, out int, n int64, args ...Value) Value {
	var s [3]Slot
	for i, arg := range args {
		s[i] = b.InSlot(arg)
	}
	return b.pure(Op{Code: code, In: uint8(args[len(args)-1].Bits()), Out: uint8(out), A: s[0], B: s[1], C: s[2], N: n})
}

// Wide applies the function of package arith that has this name.
func (b *Builder) Wide(name string, out int, args ...Value) Value {
	w := WideOp{Function: arith.Lookup(name), Args: args, Result: b.Temp(out)}
	w.Divides = slices.Contains([]string{"sdiv", "udiv", "srem", "urem"}, name)
	w.IsFloat = arith.IsFloat(out) && (name[0] == 'f' && !slices.Contains([]string{"ftos", "ftou", "fexponent"}, name))
	b.Emit(Op{Code: Wide, N: int64(len(b.Wides))})
	b.Wides = append(b.Wides, w)
	return w.Result
}

func isNative(floatBits int) bool { return floatBits == 32 || floatBits == 64 }

// Not returns the complement of x.
func (b *Builder) Not(x Value) Value { return b.Binary(Xor, x, Number(-1, x.Bits())) }

// NonZero returns one bit that says whether x is other than 0.
func (b *Builder) NonZero(x Value) Value {
	if top := x.Slice(1, x.Bits()-1); top.Same(Number(0, top.Bits())) {
		return x.ZExt(1)
	}
	return b.Binary(Ne, x, Number(0, x.Bits()))
}

// Binary applies an operation to two values of one width. A shift's amount may have another.
func (b *Builder) Binary(code Code, x, y Value) Value {
	w, out := x.Bits(), x.Bits()
	if Eq <= code && code <= SLE || code == SAddO || code == SSubO {
		out = 1
	}
	if _, ok := x.Constant(); ok && slices.Contains([]Code{Add, Mul, And, Or, Xor, Eq, Ne}, code) {
		x, y = y, x
	}
	if simple := b.simplified(code, x, y); simple != nil {
		return simple
	}
	switch {
	case Shl <= code && code <= AShr:
		return b.shift(code, x, y)
	case FAdd <= code && code <= FDiv && !isNative(w):
		return b.Wide(codeNames[code], w, x, y)
	case w <= 64:
		return b.Narrow(code, out, 0, x, y)
	}
	return b.byLimbs(code, x, y)
}

// simplified returns nil unless an identity gives the result.
func (b *Builder) simplified(code Code, x, y Value) Value {
	w := x.Bits()
	n, isConstant := y.Constant()
	switch {
	case x.Same(y) && (code == Xor || code == Sub):
		return Number(0, w)
	case x.Same(y) && (code == And || code == Or):
		return x
	case x.Same(y) && (Eq <= code && code <= SLE || code == SSubO):
		return Number(int64(Truth(code == Eq || code == ULE || code == SLE)), 1)
	case !isConstant:
	case n == 0 && slices.Contains([]Code{Add, Sub, Or, Xor, Shl, LShr, AShr}, code), n == 1 && code == Mul, code == And && w <= 64 && n == Ones(w):
		return x
	case n == 0 && code == And && w == 1: // as when an instruction lacks the flag that would make poison
		return y
	case code == Mul && bits.OnesCount64(n) == 1:
		return b.Binary(Shl, x, Number(int64(bits.TrailingZeros64(n)), w))
	case code == Sub && w <= 64:
		return b.Binary(Add, x, Number(-int64(n), w))
	}
	return nil
}

func (b *Builder) shift(code Code, x, amount Value) Value {
	w := x.Bits()
	if n, ok := amount.Constant(); ok && w > 64 {
		k := int(min(n, uint64(w)))
		switch code {
		case Shl:
			return Join(Number(0, k), x).ZExt(w)
		case LShr:
			return x.Slice(k, w)
		}
		return b.SExt(x.Slice(min(k, w-1), w-min(k, w-1)), w)
	}
	if over := amount.Bits() - w; over > 0 {
		amount = b.Select(b.NonZero(amount.Slice(w, over)), Number(-1, w), amount.ZExt(w))
	}
	if w > 64 {
		return b.Wide(codeNames[code], w, x, amount.ZExt(w))
	}
	return b.Narrow(code, w, 0, x, amount.ZExt(w))
}

func (b *Builder) byLimbs(code Code, x, y Value) Value {
	w := x.Bits()
	x0, y0, x1, y1 := x.ZExt(64), y.ZExt(64), x.Slice(64, w-64), y.Slice(64, w-64)
	sign := func(v Value) Value { return v.Slice(w-1, 1) }
	switch code {
	case And, Or, Xor:
		return Join(b.Binary(code, x0, y0), b.Binary(code, x1, y1))
	case Add:
		low := b.Binary(Add, x0, y0)
		return Join(low, b.Binary(Add, b.Binary(Add, x1, y1), b.Binary(ULT, low, x0).ZExt(w-64)))
	case Sub:
		return Join(b.Binary(Sub, x0, y0), b.Binary(Sub, b.Binary(Sub, x1, y1), b.Binary(ULT, x0, y0).ZExt(w-64)))
	case Eq:
		return b.Binary(And, b.Binary(Eq, x0, y0), b.Binary(Eq, x1, y1))
	case Ne:
		return b.Binary(Or, b.Binary(Ne, x0, y0), b.Binary(Ne, x1, y1))
	case ULT, ULE:
		return b.Select(b.Binary(Eq, x1, y1), b.Binary(code, x0, y0), b.Binary(ULT, x1, y1))
	case SLT, SLE:
		return b.Select(b.Binary(Eq, x1, y1), b.Binary(code-SLT+ULT, x0, y0), b.Binary(SLT, x1, y1))
	case SAddO:
		sum := sign(b.Binary(Add, x, y))
		return b.Binary(And, b.Binary(Xor, sign(x), sum), b.Binary(Xor, sign(y), sum))
	case SSubO:
		return b.Binary(And, b.Binary(Xor, sign(x), sign(y)), b.Binary(Xor, sign(x), sign(b.Binary(Sub, x, y))))
	case Mul:
		if w <= 128 {
			cross := b.Binary(Add, b.Binary(Mul, x1, y0.ZExt(w-64)), b.Binary(Mul, x0.ZExt(w-64), y1))
			return Join(b.Binary(Mul, x0, y0), b.Binary(Add, b.Binary(UMulH, x0, y0).ZExt(w-64), cross))
		}
	}
	return b.Wide(codeNames[code], w, x, y)
}

// Unary applies an operation whose result is as wide as x.
func (b *Builder) Unary(code Code, x Value) Value {
	w := x.Bits()
	switch {
	case code == FSqrt && !isNative(w):
		return b.Wide(codeNames[code], w, x)
	case code == Freeze || code == Settle:
		return b.eachLimb(x, func(limb Value) Value { return b.Narrow(code, limb.Bits(), 0, limb) })
	case w <= 64:
		return b.Narrow(code, w, 0, x)
	case code == BSwap || code == BitReverse:
		return Join(b.Unary(code, x.Slice(64, w-64)), b.Unary(code, x.ZExt(64)))
	}
	return b.Wide(codeNames[code], w, x)
}

func (b *Builder) eachLimb(x Value, apply func(Value) Value) (v Value) {
	for _, limb := range x.Lanes(64) {
		v = Join(v, apply(limb))
	}
	return v
}

// Convert applies an operation between floats and integers.
func (b *Builder) Convert(code Code, x Value, out int) Value {
	fromFloat, toFloat := code != SToF && code != UToF, code != FToS && code != FToU
	if x.Bits() > 64 || out > 64 || fromFloat && !isNative(x.Bits()) || toFloat && !isNative(out) {
		return b.Wide(codeNames[code], out, x)
	}
	return b.Narrow(code, out, 0, x)
}

// FCmp reports whether comparing two floats has one of the outcomes.
func (b *Builder) FCmp(outcomes int64, x, y Value) Value {
	if !isNative(x.Bits()) {
		return b.Wide("fcmp", 1, Number(outcomes, 4), x, y)
	}
	return b.Narrow(FCmp, 1, outcomes, x, y)
}

// SExt returns x cut, or extended by its sign.
func (b *Builder) SExt(x Value, out int) Value {
	w := x.Bits()
	if w >= out {
		return x.ZExt(out)
	}
	whole := (w - 1) / 64 * 64
	v := Join(x.ZExt(whole), b.Narrow(SExt, min(out-whole, 64), 0, x.Slice(whole, w-whole)))
	for v.Bits() < out {
		v = Join(v, b.Narrow(SExt, 64, 0, x.Slice(w-1, 1)))
	}
	return v.ZExt(out)
}

// AnyExt returns x cut, or extended by undefined bits. x may have no bits.
func (b *Builder) AnyExt(x Value, out int) Value {
	v := x.ZExt(min(x.Bits()/64*64, out))
	for at := v.Bits(); at < out; at += 64 {
		n := min(out-at, 64)
		if low := x.Slice(at, min(max(x.Bits()-at, 0), n)); low.Bits() == n {
			v = Join(v, low)
		} else {
			v = Join(v, b.fresh(Op{Code: AnyExt, In: uint8(low.Bits()), Out: uint8(n), A: b.InSlot(low)}))
		}
	}
	return v
}

// Select returns x if the bit c is set, and else y, which is as wide.
func (b *Builder) Select(c, x, y Value) (v Value) {
	if n, ok := c.Constant(); ok && n != 0 {
		return x
	} else if ok {
		return y
	}
	for i, limb := range x.Lanes(64) {
		v = Join(v, b.Narrow(Select, limb.Bits(), 0, c, limb, y.Slice(64*i, limb.Bits())))
	}
	return v
}

// Spoil returns x, after the operation Poison or Undefine on the bit c.
func (b *Builder) Spoil(code Code, c, x Value) Value {
	if n, ok := c.Constant(); ok && n == 0 {
		return x
	}
	return b.eachLimb(x, func(limb Value) Value { return b.Narrow(code, limb.Bits(), 0, c, limb) })
}

// Doubt returns x with more marks.
func (b *Builder) Doubt(marks Marks, x Value) Value {
	return b.eachLimb(x, func(limb Value) Value { return b.Narrow(Doubt, limb.Bits(), int64(marks), limb) })
}

// Lane returns the lane of x that index gives, or 0 if there is none.
func (b *Builder) Lane(x Value, width int, index Value) Value {
	count := x.Bits() / width
	if n, ok := index.Constant(); ok {
		return x.Slice(int(min(n, uint64(count)))*width, width)
	}
	index = index.ZExt(max(index.Bits(), 16))
	is := func(code Code, v Value, n int) Value { return b.Binary(code, v, Number(int64(n), v.Bits())) }
	if perLimb := 64 / width; count > 4 && perLimb > 1 && 64%width == 0 {
		shift := bits.TrailingZeros(uint(perLimb))
		limb := b.Lane(x.ZExt((count+perLimb-1)/perLimb*64), 64, index.Slice(shift, index.Bits()-shift))
		return b.Binary(LShr, limb, is(Mul, index.ZExt(shift).ZExt(64), width)).ZExt(width)
	}
	v := Number(0, width)
	for i := range count {
		v = b.Select(is(Eq, index, i), x.Slice(i*width, width), v)
	}
	return v
}
