package irconst

import (
	"math/big"
	"slices"
)

// LLVM folds an expression as it reads it, using no data layout:
//
//	getelementptr (i8, ptr @g, i64 0)          @g
//	trunc (i64 ptrtoint (ptr @g to i64) to i8) ptrtoint (ptr @g to i8)
//	add (i8 1, i8 2)                           3
//
// What LLVM folds only by knowing a global's alignment is left as written.

func foldElementPtr(t *Type, e ElementPtr) *Constant {
	if e.Base.isUndefined() {
		return &Constant{t, e.Base.Value}
	}
	moves := slices.ContainsFunc(e.Indices, func(c *Constant) bool { return !c.isZero() && !c.isUndefined() })
	switch {
	case moves || e.InRange != nil && len(e.Indices) > 0:
		return &Constant{t, e}
	case t.Kind != e.Base.Type.Kind:
		return splatOf(t, e.Base)
	}
	return e.Base
}

// lanewise applies a scalar operation to vectors whose elements are known.
func lanewise(t *Type, a, b *Constant, operation func(a, b *Constant) *Constant) (*Constant, bool) {
	x, xIsUniform := a.uniform()
	y, yIsUniform := b.uniform()
	if xIsUniform && yIsUniform {
		return splatOf(t, operation(x, y)), true
	}
	xs, xsKnown := a.lanes()
	ys, ysKnown := b.lanes()
	if !xsKnown || !ysKnown {
		return nil, false
	}
	results := make([]*Constant, len(xs))
	for i := range results {
		results[i] = operation(xs[i], ys[i])
	}
	return aggregateOf(t, Aggregate{Elements: results}), true
}

func foldCast(opcode Opcode, c *Constant, to *Type) *Constant {
	switch {
	case c.Type.Equal(to):
		return c
	case c.isUndefined():
		return &Constant{to, c.Value}
	case c.isZero() && opcode != AddrSpaceCast:
		return zeroOf(to)
	}
	if inner, ok := c.Value.(Expr); ok && inner.Opcode.IsCast() {
		if merged, ok := mergeCasts(inner.Opcode, opcode, inner.Operands[0].Type, c.Type); ok {
			return foldCast(merged, inner.Operands[0], to)
		}
	}
	if to.Kind == VectorType && to.sameLanes(c.Type) {
		castLane := func(lane, _ *Constant) *Constant { return foldCast(opcode, lane, to.Elem) }
		if folded, ok := lanewise(to, c, c, castLane); ok {
			return folded
		}
	}
	if opcode == Trunc || opcode == BitCast {
		if folded, ok := reinterpret(c, to); ok {
			return folded
		}
	}
	return &Constant{to, Expr{Opcode: opcode, Operands: []*Constant{c}}}
}

// mergeCasts returns the one cast that does the work of two in a row.
func mergeCasts(first, second Opcode, source, middle *Type) (Opcode, bool) {
	switch {
	case first == second && (first == Trunc || first == BitCast || first == AddrSpaceCast):
		return first, true
	case first == PtrToInt && second == Trunc:
		return PtrToInt, true
	case first == BitCast && second == Trunc:
		return Trunc, source.Kind == IntType && middle.Kind == IntType
	}
	return 0, false
}

// reinterpret gives the low bits of a constant the type to, if they are known.
func reinterpret(c *Constant, to *Type) (*Constant, bool) {
	bits, isNumber := c.bits()
	element, isUniform := c.uniform()
	switch {
	case c.isAllOnes() || isUniform && element.isAllOnes():
		ones := numberOf(to.Scalar(), big.NewInt(-1))
		if to.Kind == VectorType {
			return splatOf(to, ones), true
		}
		return ones, true
	case isNumber && to.Kind == VectorType:
		oneLane := &Type{Kind: VectorType, Len: 1, Elem: c.Type}
		return foldCast(BitCast, splatOf(oneLane, c), to), true
	case isNumber && c.Type.Format != PPCFP128 && to.Format != PPCFP128: // its halves go by byte order
		return numberOf(to, bits), true
	}
	return nil, false
}

// numberOf returns the integer or float with the given low bits.
func numberOf(t *Type, bits *big.Int) *Constant {
	if t.Kind == IntType {
		return intOf(t, bits)
	}
	bits = lowBits(bits, t.Format.Bits())
	hi, lo := new(big.Int).Rsh(bits, 64).Uint64(), lowBits(bits, 64).Uint64()
	if t.Format == X86FP80 {
		return &Constant{t, canonicalFP80(hi, lo)}
	}
	return &Constant{t, Float{t.Format, hi, lo}}
}

// bits returns the bit pattern of a number, as a signed integer.
func (c *Constant) bits() (*big.Int, bool) {
	switch v := c.Value.(type) {
	case Int:
		return v.Int, true
	case Float:
		n := new(big.Int).SetUint64(v.Hi)
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(v.Lo))
		return signExtend(n, v.Format.Bits()), true
	}
	return nil, false
}

func (c *Constant) isAllOnes() bool {
	bits, ok := c.bits()
	return ok && bits.IsInt64() && bits.Int64() == -1
}

// foldExpr folds an expression that is no cast.
func foldExpr(t *Type, e Expr) *Constant {
	var folded *Constant
	switch operands := e.Operands; e.Opcode {
	case Add, Sub, Xor:
		return foldArithmetic(e, operands[0], operands[1])
	case ExtractElement:
		folded = foldExtract(operands[0], operands[1])
	case InsertElement:
		folded = foldInsert(operands[0], operands[1], operands[2])
	case ShuffleVector:
		folded = foldShuffle(t, operands[0], operands[1], operands[2])
	case PtrAuth: // trailing discriminators are printed only if they are set
		for len(e.Operands) > 2 && e.Operands[len(e.Operands)-1].isZero() {
			e.Operands = e.Operands[:len(e.Operands)-1]
		}
	}
	if folded == nil {
		return &Constant{t, e}
	}
	return folded
}

func foldArithmetic(e Expr, a, b *Constant) *Constant {
	t := a.Type
	x, xIsInt := a.Value.(Int)
	y, yIsInt := b.Value.(Int)
	switch {
	case b.isZero():
		return a
	case a.isZero() && e.Opcode != Sub:
		return b
	case a.is(Poison) || b.is(Poison):
		return &Constant{t, Poison}
	case a.is(Undef) && b.is(Undef) && e.Opcode == Xor:
		return zeroOf(t)
	case (a.is(Undef) || b.is(Undef)) && (t.Kind != VectorType || t.Scalable):
		return &Constant{t, Undef}
	case xIsInt && yIsInt:
		return intOf(t, evaluate(e.Opcode, x.Int, y.Int))
	case xIsInt && e.Opcode != Sub: // a number goes on the right, and the flags are dropped
		return foldArithmetic(Expr{Opcode: e.Opcode}, b, a)
	}
	operation := func(a, b *Constant) *Constant { return foldArithmetic(Expr{Opcode: e.Opcode}, a, b) }
	if folded, ok := lanewise(t, a, b, operation); ok {
		return folded
	}
	if inner, ok := a.Value.(Expr); ok && inner.Opcode == e.Opcode && e.Opcode != Sub {
		// (p + 1) + 2 becomes p + 3.
		right := operation(inner.Operands[1], b)
		if again, ok := right.Value.(Expr); !ok || again.Opcode != e.Opcode {
			return operation(inner.Operands[0], right)
		}
	}
	if t.Bits == 1 && e.Opcode != Xor {
		return foldArithmetic(Expr{Opcode: Xor}, a, b)
	}
	return &Constant{t, Expr{e.Opcode, e.Flags, []*Constant{a, b}}}
}

func evaluate(opcode Opcode, x, y *big.Int) *big.Int {
	switch opcode {
	case Add:
		return new(big.Int).Add(x, y)
	case Sub:
		return new(big.Int).Sub(x, y)
	}
	return new(big.Int).Xor(x, y)
}

// isOutside reports whether index surely selects no element of a vector.
func isOutside(vector, index *Constant) bool {
	_, isInside := index.below(vector.Type.Len)
	return index.isUndefined() || index.isNumber() && !isInside && !vector.Type.Scalable
}

func foldExtract(vector, index *Constant) *Constant {
	if vector.is(Poison) || isOutside(vector, index) {
		return &Constant{vector.Type.Elem, Poison}
	}
	i, isInside := index.below(vector.Type.Len)
	if element, ok := vector.uniform(); ok && isInside {
		return element
	}
	if lanes, ok := vector.lanes(); ok && isInside {
		return lanes[i]
	}
	return nil
}

func foldInsert(vector, element, index *Constant) *Constant {
	if isOutside(vector, index) {
		return &Constant{vector.Type, Poison}
	}
	lanes, ok := vector.lanes()
	i, isInside := index.below(vector.Type.Len)
	if !ok || !isInside {
		return nil
	}
	lanes = slices.Clone(lanes)
	lanes[i] = element
	return aggregateOf(vector.Type, Aggregate{Elements: lanes})
}

func foldShuffle(t *Type, a, b, mask *Constant) *Constant {
	if mask.isUndefined() {
		return &Constant{t, Poison}
	}
	// Before "splat", a scalable one was a shuffle of a single inserted element.
	if insert, ok := a.Value.(Expr); ok && mask.isZero() && insert.Opcode == InsertElement && insert.Operands[2].isZero() {
		return splatOf(t, insert.Operands[1])
	}
	as, asKnown := a.lanes()
	bs, bsKnown := b.lanes()
	picks, picksKnown := mask.lanes()
	if !asKnown || !bsKnown || !picksKnown {
		return nil
	}
	sources := slices.Concat(as, bs)
	results := make([]*Constant, len(picks))
	for lane, pick := range picks {
		results[lane] = &Constant{t.Elem, Undef}
		if i, ok := pick.below(uint64(len(sources))); ok {
			results[lane] = sources[i]
		}
	}
	return aggregateOf(t, Aggregate{Elements: results})
}
