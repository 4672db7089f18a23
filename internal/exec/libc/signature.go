package libc

// This file has the notation in which routines are declared, and moves values between
// the program's memory, Values and exact numbers.

import (
	"math/big"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/abi"
)

type class uint8

const (
	voidClass class = iota
	integerClass
	pointerClass
	floatClass
)

// A scalar is the type of a parameter or result.
type scalar struct {
	class class
	bits  int
}

var (
	void = scalar{}
	// char stands for an int of which only the low byte counts.
	char = scalar{integerClass, 8}
	// double is LLVM's, which is not C's on every machine.
	double = scalar{floatClass, 64}
)

func integer(bits int) scalar { return scalar{integerClass, bits} }
func float(bits int) scalar   { return scalar{floatClass, bits} }

func (s scalar) bytes() int { return s.bits / 8 }

// cut and signed are for scalars of up to 64 bits.
func (s scalar) cut(x uint64) uint64   { return x & (1<<s.bits - 1) }
func (s scalar) signed(x uint64) int64 { return int64(x) << (64 - s.bits) >> (64 - s.bits) }

func (s scalar) irType() *irconst.Type {
	switch s.class {
	case integerClass:
		return abi.Integer(s.bits)
	case pointerClass:
		return abi.Pointer()
	case floatClass:
		return abi.Float(map[int]irconst.FloatFormat{16: irconst.Half, 32: irconst.Single, 64: irconst.Double, 80: irconst.X86FP80, 128: irconst.FP128}[s.bits])
	}
	return nil
}

// A prototype is a routine that lacks its body.
type prototype struct {
	abi.Signature
	result scalar
}

// declare takes the types in C's order, the result first.
func declare(result scalar, params ...scalar) prototype {
	p := prototype{result: result}
	p.Result.Type = result.irType()
	if result == integer(32) { // RISC-V extends even an unsigned int so
		p.Result.Extension = abi.Sign
	} else if result.class == integerClass && result.bits < 32 {
		p.Result.Extension = abi.Zero
	}
	for _, s := range params {
		p.Params = append(p.Params, abi.Param{Type: s.irType()})
	}
	return p
}

// words are the arguments of a routine that takes none of over 64 bits.
type words [6]uint64

// as gives a body to a routine of such arguments, and cuts its result to size.
func (p prototype) as(reach Reach, run func(a words) uint64) *Routine {
	return p.wide(reach, func(arguments []Value) Value {
		var a words
		for i := range p.Params {
			a[i] = arguments[i].Low
		}
		return Value{Low: p.result.cut(run(a))}
	})
}

// does is like as, for a routine that returns nothing, or else 0.
func (p prototype) does(reach Reach, run func(a words)) *Routine {
	return p.as(reach, func(a words) uint64 { run(a); return 0 })
}

func (p prototype) wide(reach Reach, run func(a []Value) Value) *Routine {
	return &Routine{Signature: p.Signature, Reach: reach, Run: run}
}

func truth(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

func (s scalar) number(v Value) arith.Number {
	z := new(big.Int).SetUint64(v.Low)
	if v.High != 0 {
		high := new(big.Int).SetUint64(v.High)
		z.Or(z, high.Lsh(high, 64))
	}
	return arith.Number{Bits: s.bits, Value: z}
}

// value returns the low bits of x in two's complement.
func (s scalar) value(x *big.Int) Value {
	if x.IsUint64() {
		return Value{Low: s.cut(x.Uint64())}
	}
	mask := new(big.Int).Lsh(big.NewInt(1), uint(s.bits))
	z := mask.And(x, mask.Sub(mask, big.NewInt(1)))
	low := new(big.Int).SetUint64(^uint64(0))
	return Value{low.And(low, z).Uint64(), z.Rsh(z, 64).Uint64()}
}

// apply computes a value of type s with the function of arith that has the name.
func (s scalar) apply(name string, arguments ...arith.Number) Value {
	return s.value(arith.Lookup(name).Apply(s.bits, arguments))
}

// exactly returns the routine that is a function of arith.
func exactly(name string, result scalar, params ...scalar) *Routine {
	return declare(result, params...).wide(Computes, func(a []Value) Value {
		numbers := make([]arith.Number, len(params))
		for i, s := range params {
			numbers[i] = s.number(a[i])
		}
		return result.apply(name, numbers...)
	})
}

func (l *Library) load(address uint64, s scalar) uint64     { return l.host.Load(address, s.bytes()) }
func (l *Library) store(address uint64, s scalar, x uint64) { l.host.Store(address, s.bytes(), x) }

// loadWide and storeWide put the low half first, as do all machines with such scalars.
func (l *Library) loadWide(address uint64, s scalar) Value {
	if s.bits <= 64 {
		return Value{Low: l.load(address, s)}
	}
	return Value{l.host.Load(address, 8), l.host.Load(address+8, s.bytes()-8)}
}

func (l *Library) storeWide(address uint64, s scalar, v Value) {
	l.host.Store(address, min(s.bytes(), 8), v.Low)
	if s.bits > 64 {
		l.host.Store(address+8, s.bytes()-8, v.High)
	}
}

const unlimited = ^uint64(0)

func (l *Library) byteAt(address uint64) byte { return byte(l.host.Load(address, 1)) }

// text reads a string, or its first limit bytes.
func (l *Library) text(address, limit uint64) []byte {
	var s []byte
	for i := range limit {
		b := l.byteAt(address + i)
		if b == 0 {
			break
		}
		s = append(s, b)
	}
	return s
}

// putText stores a string and the zero that ends it.
func (l *Library) putText(address uint64, s []byte) {
	l.putBytes(address, s)
	l.host.Store(address+uint64(len(s)), 1, 0)
}

func (l *Library) putBytes(address uint64, s []byte) {
	for i, b := range s {
		l.host.Store(address+uint64(i), 1, uint64(b))
	}
}
