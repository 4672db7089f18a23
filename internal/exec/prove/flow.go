package prove

// The order of execution. A block comes after all that lead to it, but for the way back to the
// head of a loop, and a loop is finished before anything behind it starts. This is Bourdoncle's
// weak topological order.

import (
	"maps"
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

// A region is a block, which is known by its first operation, or a loop that has this block for its head.
type region struct {
	start int64
	body  []region
}

type flow struct {
	*bitvec.Builder
	*micro.Function
	starts  []bool
	numbers map[int64]int
	count   int
	stack   []int64
}

func newFlow(b *bitvec.Builder, f *micro.Function) *flow {
	g := &flow{Builder: b, Function: f, starts: make([]bool, len(f.Ops)+1), numbers: map[int64]int{}}
	for pc := range f.Ops {
		for _, to := range g.targets(&f.Ops[pc]) {
			g.starts[to] = true
		}
		if pc > 0 && f.Ops[pc-1].Code == micro.JumpIf && f.Ops[pc].Code == micro.Step { // it may be the way out of a loop
			g.starts[pc] = true
		}
	}
	return g
}

func (g *flow) targets(o *micro.Op) []int64 {
	switch o.Code {
	case micro.Jump, micro.JumpIf:
		return []int64{o.N}
	case micro.JumpTo:
		return slices.Sorted(maps.Values(g.Targets[o.N]))
	}
	return nil
}

func (g *flow) successors(pc int64) (list []int64) {
	for {
		g.Spend(1)
		o := &g.Ops[pc]
		switch list, pc = append(list, g.targets(o)...), pc+1; o.Code {
		case micro.Jump, micro.JumpTo, micro.TailCall, micro.Return, micro.End, micro.Fail:
			return list
		}
		if g.starts[pc] {
			return append(list, pc)
		}
	}
}

func (g *flow) order() (regions []region) {
	g.visit(0, &regions)
	slices.Reverse(regions)
	return regions
}

// visit adds the regions that it finishes, the last first, and returns the lowest number that the block reaches.
func (g *flow) visit(block int64, regions *[]region) int {
	g.count++
	g.stack, g.numbers[block] = append(g.stack, block), g.count
	lowest := g.count
	for _, next := range g.successors(block) {
		reached := g.numbers[next]
		if reached == 0 {
			reached = g.visit(next, regions)
		}
		lowest = min(lowest, reached)
	}
	if lowest != g.numbers[block] {
		return lowest
	}
	at := len(g.stack) - 1
	for g.stack[at] != block {
		at--
	}
	for _, member := range g.stack[at+1:] {
		g.numbers[member] = 0
	}
	g.stack, g.numbers[block] = g.stack[:at], math.MaxInt
	r := region{start: block}
	for _, next := range g.successors(block) {
		if g.numbers[next] == 0 {
			g.visit(next, &r.body)
		}
	}
	slices.Reverse(r.body)
	*regions = append(*regions, r)
	return lowest
}

// sweep runs the states that wait in some regions.
func (e *execution) sweep(regions []region) {
	for _, r := range regions {
		for round := 0; round == 0 || len(e.waiting[r.start]) > 0; round++ {
			e.Spend(1)
			states := e.merged(e.waiting[r.start])
			delete(e.waiting, r.start)
			for _, s := range states {
				if round < MaxRounds {
					e.runBlock(s, r.start)
				} else {
					e.abandon(s, s.guard, "a loop may run more than %d times", MaxRounds)
				}
			}
			e.sweep(r.body)
		}
	}
}
