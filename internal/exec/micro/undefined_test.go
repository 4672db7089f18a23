package micro

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// TestUndefinedBitsAreSound tries every pair of 3-bit operands with every mask.
func TestUndefinedBitsAreSound(t *testing.T) {
	for code := Move; code <= Popcount; code++ {
		o := Op{Code: code, In: 3, Out: 4, A: 1, B: 2, N: 1, Access: Access{Whole: 2}}
		if code != SumFlags && code != Compare {
			o.Out = 3
		}
		if Eq <= code && code <= SLE || code == SAddO || code == SSubO {
			o.Out = 1
		}
		for n := range uint64(1 << 12) {
			a, b := Cell{Bits: n & 7, Undefined: n >> 3 & 7}, Cell{Bits: n >> 6 & 7, Undefined: n >> 9}
			r := o.Apply(a, b, Cell{}, 0)
			for flip := range uint64(64) {
				other := o.Apply(Cell{Bits: a.Bits ^ flip&a.Undefined}, Cell{Bits: b.Bits ^ flip>>3&b.Undefined}, Cell{}, 0)
				if (other.Bits^r.Bits)&^r.Undefined != 0 {
					require.Fail(t, "a defined bit varies", "op %d on %v and %v", code, a, b)
				}
			}
		}
	}
}
