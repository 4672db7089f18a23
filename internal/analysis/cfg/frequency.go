package cfg

import (
	"cmp"
	"math"
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// maxTrips is how often a loop that seems never to end is taken to run.
const maxTrips = 4096

// A loop with more than maxHeight levels inside it is judged by its back edges alone, which keeps the time linear.
const maxHeight = 32

// Probability returns how likely b is to leave by e, from 0 to 1.
func Probability(b *mir.Block, e mir.Edge) float64 {
	if len(b.Succs()) > 64 { // adding them up for each edge would be quadratic
		return cmp.Or(float64(e.Probability)/float64(mir.Certain), 1/float64(len(b.Succs())))
	}
	var sum float64
	for _, other := range b.Succs() {
		sum += float64(other.Probability)
	}
	if sum == 0 {
		return 1 / float64(len(b.Succs()))
	}
	return float64(e.Probability) / sum
}

// Frequencies estimates how often each block runs for one call of f, by ID. It finds
// how likely each loop is to repeat, from the innermost out. A cycle with several
// entries counts as running once.
func Frequencies(f *mir.Function, order *Order, loops *Loops) []float64 {
	frequency, trips, rank := make([]float64, f.NumBlockIDs()), make([]float64, f.NumBlockIDs()), make([]int, f.NumBlockIDs())
	members, height := map[*Loop][]*mir.Block{}, map[*Loop]int{}
	for _, loop := range slices.Backward(loops.All()) {
		height[loop.Parent] = max(height[loop.Parent], height[loop]+1)
	}
	for i, b := range order.ReversePostorder() {
		rank[b.ID()], trips[b.ID()] = i, 1
		for loop := loops.Innermost(b); loop != nil && height[loop] <= maxHeight; loop = loop.Parent {
			members[loop] = append(members[loop], b)
		}
	}
	// spread returns how much of one entry to the first block comes back to it.
	spread := func(blocks []*mir.Block) (back float64) {
		for _, b := range blocks {
			frequency[b.ID()] = 0
		}
		frequency[blocks[0].ID()] = 1
		for _, b := range blocks {
			frequency[b.ID()] = min(frequency[b.ID()]*trips[b.ID()], math.MaxFloat32)
			for _, e := range b.Succs() {
				if flow := frequency[b.ID()] * Probability(b, e); e.To == blocks[0] {
					back += flow
				} else if rank[e.To.ID()] > rank[b.ID()] {
					frequency[e.To.ID()] += flow
				}
			}
		}
		return back
	}
	for _, loop := range slices.Backward(loops.All()) {
		var back float64
		if height[loop] <= maxHeight {
			back = spread(members[loop])
		} else {
			back = likeliestBackEdge(loop.Header, rank)
		}
		trips[loop.Header.ID()] = 1 / max(1-back, 1.0/maxTrips)
	}
	if f.Entry() != nil {
		spread(order.ReversePostorder())
	}
	return frequency
}

func likeliestBackEdge(header *mir.Block, rank []int) (most float64) {
	for _, latch := range header.Preds() {
		for _, e := range latch.Succs() {
			if e.To == header && rank[latch.ID()] > rank[header.ID()] {
				most = max(most, Probability(latch, e))
			}
		}
	}
	return most
}
