package mincut

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSolveFindsTheLeastCost(t *testing.T) {
	const n = 7
	random := rand.New(rand.NewPCG(1, 1))
	var p Problem
	for range 300 {
		p.Reset(n)
		var totals [1 << n]float64
		for range 12 {
			x, y := random.IntN(n), random.IntN(n)
			cost := [2][2]float64{{float64(random.IntN(5)), float64(4 + random.IntN(5))}, {float64(4 + random.IntN(5)), float64(random.IntN(5))}}
			p.AddPair(x, y, cost)
			for answers := range totals {
				totals[answers] += cost[answers>>x&1][answers>>y&1]
			}
		}
		p.Solve()
		chosen := 0
		for x := range n {
			if p.Yes(x) {
				chosen |= 1 << x
			}
		}
		for _, total := range totals {
			require.LessOrEqual(t, totals[chosen], total)
		}
	}
}
