package cfg

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// maxTrips is how often a loop that seems never to end is taken to run.
const maxTrips = 4096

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
	members := map[*Loop][]*mir.Block{}
	for i, b := range order.ReversePostorder() {
		rank[b.ID()], trips[b.ID()] = i, 1
		for loop := loops.Innermost(b); loop != nil; loop = loop.Parent {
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
			frequency[b.ID()] *= trips[b.ID()]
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
		trips[loop.Header.ID()] = 1 / max(1-spread(members[loop]), 1.0/maxTrips)
	}
	if f.Entry() != nil {
		spread(order.ReversePostorder())
	}
	return frequency
}
