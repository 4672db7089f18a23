package opforms

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/mir"
)

func TestSameOperandsComparesContents(t *testing.T) {
	values := func() []mir.Value {
		return []mir.Value{
			mir.LiveOut{1}, mir.LiveOut{2}, mir.ShuffleMask{1}, mir.ShuffleMask{1, 0}, mir.ExternalSymbol("f"),
			mir.TypedInt{Bits: 8, Value: big.NewInt(1)}, mir.TypedInt{Bits: 16, Value: big.NewInt(1)}, mir.CallEntry{Callee: mir.ExternalSymbol("f")},
		}
	}
	for i, a := range values() {
		for j, b := range values() {
			assert.Equal(t, i == j, SameOperands([]mir.Operand{mir.Ref(a)}, []mir.Operand{mir.Ref(b)}), "%v and %v", a, b)
		}
	}
}
