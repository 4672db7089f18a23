package interp

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

func TestTheInnerLoopComputesAsApplyDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	word := func() uint64 {
		return []uint64{0, 1, r.Uint64N(70), -r.Uint64N(4), 1 << r.IntN(64), r.Uint64()}[r.IntN(6)]
	}
	for code := micro.Move; code < micro.FCmp; code++ {
		for range 500 {
			in := 1 + r.IntN(64)
			o := micro.Op{Code: code, In: uint8(in), Out: uint8(1 + r.IntN(64)), A: 1, B: 2, C: 3, D: 4, N: r.Int64N(int64(min(in, 10)))}
			th := &thread{cells: make([]micro.Cell, 5)}
			for i := range 3 {
				if th.cells[1+i].Bits = word(); r.IntN(8) == 0 {
					th.cells[1+i].Undefined, th.cells[1+i].Origin = word(), 7
				}
			}
			if code == micro.Move {
				o.B = 0
			}
			if code != micro.Select && code != micro.SumFlags {
				o.C = 0
			}
			if code == micro.Holds {
				o.In = 16
			}
			want := o.Apply(th.cells[o.A], th.cells[o.B], th.cells[o.C], 0)
			ops := []micro.Op{o, {Code: micro.Return}}
			th.hurry(&frame{function: &function{Function: &lower.Function{Function: micro.Function{Ops: ops}}, quick: th.quickOps(ops)}})
			require.Equal(t, want, th.cells[o.D], "%+v on %+v", o, th.cells)
		}
	}
}
