package irconst

import (
	"math/big"
	"slices"
	"strings"
)

// The constructors of this file return the one form that LLVM keeps of a value.

func intType(bits int) *Type { return &Type{Kind: IntType, Bits: bits} }

// intOf returns n, wrapped to the width of t.
func intOf(t *Type, n *big.Int) *Constant { return &Constant{t, Int{signExtend(n, t.Bits)}} }

// signExtend returns the low bits of n as a signed number.
func signExtend(n *big.Int, bits int) *big.Int {
	if n.BitLen() < bits {
		return n
	}
	low := lowBits(n, bits)
	if low.Bit(bits-1) == 1 {
		low.Sub(low, powerOfTwo(bits))
	}
	return low
}

func lowBits(n *big.Int, bits int) *big.Int { return new(big.Int).Mod(n, powerOfTwo(bits)) }

func powerOfTwo(exponent int) *big.Int { return new(big.Int).SetBit(new(big.Int), exponent, 1) }

func zeroOf(t *Type) *Constant {
	switch t.Kind {
	case IntType:
		return &Constant{t, Int{new(big.Int)}}
	case FloatType:
		return &Constant{t, Float{Format: t.Format}}
	}
	return &Constant{t, Zero}
}

func bytesOf(text string) *Constant {
	t := &Type{Kind: ArrayType, Len: uint64(len(text)), Elem: intType(8)}
	if strings.Trim(text, "\x00") == "" {
		return zeroOf(t)
	}
	return &Constant{t, Bytes(text)}
}

// maxLanes bounds the vectors that are spelled out lane by lane though the
// text did not spell them so. A longer one keeps the form it was written in.
const maxLanes = 1 << 10

func splatOf(t *Type, element *Constant) *Constant {
	switch {
	case element.isZero():
		return zeroOf(t)
	case element.isUndefined():
		return &Constant{t, element.Value}
	case element.isNumber() || t.Scalable || t.Len > maxLanes:
		return &Constant{t, Splat{element}}
	}
	return &Constant{t, Aggregate{Elements: slices.Repeat([]*Constant{element}, int(t.Len))}}
}

func aggregateOf(t *Type, a Aggregate) *Constant {
	all := func(holds func(*Constant) bool) bool {
		return !slices.ContainsFunc(a.Elements, func(c *Constant) bool { return !holds(c) })
	}
	if all((*Constant).isZero) {
		return zeroOf(t)
	}
	first := a.Elements[0]
	switch {
	case first.isUndefined() && all(func(c *Constant) bool { return c.is(first.Value.(Keyword)) }):
		return &Constant{t, first.Value}
	case t.Kind == VectorType && all(first.isSameNumber):
		return splatOf(t, first)
	case t.Kind == ArrayType && t.Elem.Bits == 8 && all((*Constant).isNumber):
		text := make([]byte, len(a.Elements))
		for i, element := range a.Elements {
			text[i] = byte(element.Value.(Int).Int64())
		}
		return bytesOf(string(text))
	}
	return &Constant{t, a}
}

func (c *Constant) is(k Keyword) bool {
	keyword, ok := c.Value.(Keyword)
	return ok && keyword == k
}

func (c *Constant) isUndefined() bool { return c.is(Undef) || c.is(Poison) }

func (c *Constant) isZero() bool {
	switch v := c.Value.(type) {
	case Int:
		return v.Sign() == 0
	case Float:
		return v.Hi == 0 && v.Lo == 0
	}
	return c.is(Zero)
}

func (c *Constant) isNumber() bool { return c.isSameNumber(c) }

func (c *Constant) isSameNumber(d *Constant) bool {
	switch v := c.Value.(type) {
	case Int:
		w, ok := d.Value.(Int)
		return ok && v.Cmp(w.Int) == 0
	case Float:
		w, ok := d.Value.(Float)
		return ok && v == w
	}
	return false
}

// below returns the value of an integer that is an index into limit elements.
func (c *Constant) below(limit uint64) (int, bool) {
	i, ok := c.Value.(Int)
	if !ok || i.Sign() < 0 && c.Type.Bits > 64 {
		return 0, false
	}
	n := i.Int
	if n.Sign() < 0 {
		n = lowBits(n, c.Type.Bits)
	}
	return int(n.Uint64()), n.IsUint64() && n.Uint64() < limit
}

// uniform returns the element of a vector that is written as one value.
func (c *Constant) uniform() (*Constant, bool) {
	if splat, ok := c.Value.(Splat); ok {
		return splat.Element, true
	}
	keyword, ok := c.Value.(Keyword)
	switch {
	case !ok || c.Type.Kind != VectorType:
		return nil, false
	case keyword == Zero:
		return zeroOf(c.Type.Elem), true
	}
	return &Constant{c.Type.Elem, keyword}, true
}

// lanes returns the elements of a vector, if they are known. The caller must
// not change them.
func (c *Constant) lanes() ([]*Constant, bool) {
	if element, ok := c.uniform(); ok && !c.Type.Scalable && c.Type.Len <= maxLanes {
		return slices.Repeat([]*Constant{element}, int(c.Type.Len)), true
	}
	a, ok := c.Value.(Aggregate)
	return a.Elements, ok && c.Type.Kind == VectorType
}
