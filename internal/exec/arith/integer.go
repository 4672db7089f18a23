package arith

import (
	"math/big"
	"math/bits"
)

// A reading takes a number as signed or as unsigned.
type reading func(Number) *big.Int

func unsigned(n Number) *big.Int { return n.Value }

// An operation is a method of big.Int.
type operation func(z, x, y *big.Int) *big.Int

func integerFunctions() []Function {
	signed := Number.Signed
	return []Function{
		binary("add", unsigned, (*big.Int).Add),
		binary("sub", unsigned, (*big.Int).Sub),
		binary("mul", unsigned, (*big.Int).Mul),
		binary("sdiv", signed, dividing((*big.Int).Quo)),
		binary("udiv", unsigned, dividing((*big.Int).Quo)),
		binary("srem", signed, dividing((*big.Int).Rem)),
		binary("urem", unsigned, dividing((*big.Int).Rem)),
		highProduct("smulh", signed),
		highProduct("umulh", unsigned),
		shift("shl", unsigned, (*big.Int).Lsh),
		shift("lshr", unsigned, (*big.Int).Rsh),
		shift("ashr", signed, (*big.Int).Rsh),
		less("ult", unsigned),
		less("slt", signed),
		count("clz", func(n Number) int { return n.Bits - n.Value.BitLen() }),
		count("ctz", trailingZeros),
		count("popcount", population),
	}
}

func binary(name string, read reading, op operation) Function {
	return Function{name, 2, func(bits int, args []Number) *big.Int {
		return cut(op(new(big.Int), read(args[0]), read(args[1])), bits)
	}}
}

// dividing makes a zero divisor give 0.
func dividing(op operation) operation {
	return func(z, x, y *big.Int) *big.Int {
		if y.Sign() == 0 {
			return y
		}
		return op(z, x, y)
	}
}

func highProduct(name string, read reading) Function {
	return Function{name, 2, func(bits int, args []Number) *big.Int {
		z := new(big.Int).Mul(read(args[0]), read(args[1]))
		return cut(z.Rsh(z, uint(bits)), bits)
	}}
}

func shift(name string, read reading, op func(z, x *big.Int, by uint) *big.Int) Function {
	return Function{name, 2, func(bits int, args []Number) *big.Int {
		by := uint64(max(bits, args[0].Bits))
		if amount := args[1].Value; amount.IsUint64() {
			by = min(by, amount.Uint64())
		}
		return cut(op(new(big.Int), read(args[0]), uint(by)), bits)
	}}
}

func less(name string, read reading) Function {
	return Function{name, 2, func(_ int, args []Number) *big.Int {
		return truth(read(args[0]).Cmp(read(args[1])) < 0)
	}}
}

func count(name string, of func(Number) int) Function {
	return Function{name, 1, func(bits int, args []Number) *big.Int {
		return cut(big.NewInt(int64(of(args[0]))), bits)
	}}
}

func trailingZeros(n Number) int {
	if n.Value.Sign() == 0 {
		return n.Bits
	}
	return int(n.Value.TrailingZeroBits())
}

func population(n Number) int {
	sum := 0
	for _, word := range n.Value.Bits() {
		sum += bits.OnesCount(uint(word))
	}
	return sum
}
