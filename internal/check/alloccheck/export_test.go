package alloccheck

import (
	"math/bits"

	"github.com/mirrun/mirrun/mir"
)

// ProveReadings returns the faults of the uses, and at how many places claims were proved.
// Without shortcuts, each claim goes through every block.
func ProveReadings(before, after *mir.Function, shortcuts bool) (faults mir.Diagnostics, visits int) {
	c, _ := new(shared).newChecker(before, after)
	if !c.pairBlocks() || !c.layOut() {
		panic(c.faults.Err())
	}
	p := c.newProver()
	if !shortcuts {
		p.tangled = nil
		for r := range rank(2 * len(c.blocks)) {
			p.tangled = append(p.tangled, r)
		}
	}
	c.proveReadings(p)
	for _, places := range p.seen {
		visits += bits.OnesCount64(places)
	}
	return c.faults, visits
}
