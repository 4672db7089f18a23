// Package arith is exact arithmetic on integers of any width and on the floats of
// 16, 32, 64, 80 and 128 bits. It is slow, and serves for what does not fit the
// interpreter's own operations. Its functions have the names that meanings use.
package arith

import (
	"math/big"
	"sync"
)

// A Number is a string of bits.
type Number struct {
	Bits  int
	Value *big.Int // unsigned, below 2^Bits, and never changed
}

// A Function computes a value from Args numbers.
type Function struct {
	Name string
	Args int
	// Apply is given the width of the result, which is unsigned and fits it.
	Apply func(bits int, args []Number) *big.Int
}

// Lookup returns the function of that name, or nil.
func Lookup(name string) *Function {
	functions.once.Do(func() {
		functions.byName = map[string]*Function{}
		for _, family := range [][]Function{integerFunctions(), floatFunctions(), mathFunctions()} {
			for i := range family {
				functions.byName[family[i].Name] = &family[i]
			}
		}
	})
	return functions.byName[name]
}

var functions struct {
	once   sync.Once
	byName map[string]*Function
}

// Signed reads n in two's complement.
func (n Number) Signed() *big.Int {
	if !n.Negative() {
		return n.Value
	}
	return new(big.Int).Sub(n.Value, power(n.Bits))
}

// Negative reports whether the top bit is set: the sign of an integer or a float.
func (n Number) Negative() bool { return n.Bits > 0 && n.Value.Bit(n.Bits-1) == 1 }

func power(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

func ones(n int) *big.Int {
	z := power(n)
	return z.Sub(z, big.NewInt(1))
}

// cut returns the low bits of x in two's complement.
func cut(x *big.Int, bits int) *big.Int {
	if x.Sign() >= 0 && x.BitLen() <= bits {
		return x
	}
	return new(big.Int).And(x, ones(bits))
}

func truth(holds bool) *big.Int {
	if holds {
		return big.NewInt(1)
	}
	return new(big.Int)
}
