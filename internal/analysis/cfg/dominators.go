package cfg

// Dominators are found by the algorithm of Lengauer and Tarjan, in its simple
// form (path compression without balancing), in O(E log N). The iterative
// algorithms are shorter, but quadratic on a long chain of blocks that all
// branch to one exit, which is a common shape of generated code.
//
// Throughout, a block goes by its preorder number.

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// Dominators is the dominator tree of a function's reachable blocks.
type Dominators struct {
	order *Order
	idom  []int32
	// In a preorder walk of the tree, a block and those it dominates take
	// size places from start on.
	start, size []int32
}

// NewDominators computes the dominators of the function that o describes.
func NewDominators(o *Order) *Dominators {
	d := &Dominators{order: o, idom: immediateDominators(o)}
	d.numberTree()
	return d
}

// Immediate returns the closest block that strictly dominates b, or nil if b is
// the entry block or unreachable.
func (d *Dominators) Immediate(b *mir.Block) *mir.Block {
	if n := d.order.number[b.ID()]; n > 0 {
		return d.order.preorder[d.idom[n]]
	}
	return nil
}

// Dominates reports, in constant time, whether every path from the entry block
// to b includes a. So a block dominates itself and every unreachable block.
func (d *Dominators) Dominates(a, b *mir.Block) bool {
	m, n := d.order.number[a.ID()], d.order.number[b.ID()]
	if m == none || n == none {
		return n == none
	}
	return d.start[m] <= d.start[n] && d.start[n] < d.start[m]+d.size[m]
}

// numberTree needs no walk, because a dominator has a lower number than the
// blocks it dominates.
func (d *Dominators) numberTree() {
	n := len(d.idom)
	d.start, d.size = make([]int32, n), slices.Repeat([]int32{1}, n)
	for v := n - 1; v > 0; v-- {
		d.size[d.idom[v]] += d.size[v]
	}
	taken := make([]int32, n) // places given to the children so far
	for v := 1; v < n; v++ {
		parent := d.idom[v]
		d.start[v] = d.start[parent] + 1 + taken[parent]
		taken[parent] += d.size[v]
	}
}

func immediateDominators(o *Order) []int32 {
	n := int32(len(o.preorder))
	idom := make([]int32, n)
	f := newForest(n)
	// The blocks that share a semidominator form a list.
	head, next := slices.Repeat([]int32{none}, int(n)), make([]int32, n)
	for w := n - 1; w > 0; w-- {
		for _, pred := range o.preorder[w].Preds() {
			if v := o.number[pred.ID()]; v != none {
				f.semi[w] = min(f.semi[w], f.semi[f.lowest(v)])
			}
		}
		next[w], head[f.semi[w]] = head[f.semi[w]], w
		parent := o.parent[w]
		f.ancestor[w] = parent
		for v := head[parent]; v != none; v = next[v] {
			idom[v] = parent
			if u := f.lowest(v); f.semi[u] < f.semi[v] {
				idom[v] = u // stands for u's own dominator, which is not known yet
			}
		}
		head[parent] = none
	}
	for w := int32(1); w < n; w++ {
		if idom[w] != f.semi[w] {
			idom[w] = idom[idom[w]]
		}
	}
	return idom
}

// A forest is the part of the search tree that has been processed.
type forest struct {
	semi     []int32 // the semidominator
	ancestor []int32 // none for a root
	best     []int32 // the block of lowest semidominator from here to below ancestor
	path     []int32
}

func newForest(n int32) *forest {
	f := &forest{semi: make([]int32, n), ancestor: slices.Repeat([]int32{none}, int(n))}
	for v := range n {
		f.semi[v] = v
	}
	f.best = slices.Clone(f.semi)
	return f
}

// lowest returns the block of lowest semidominator on the way from v to just
// below its root, and shortens that way.
func (f *forest) lowest(v int32) int32 {
	f.path = f.path[:0]
	for u := v; f.ancestor[u] != none && f.ancestor[f.ancestor[u]] != none; u = f.ancestor[u] {
		f.path = append(f.path, u)
	}
	for _, u := range slices.Backward(f.path) {
		above := f.ancestor[u]
		if f.semi[f.best[above]] < f.semi[f.best[u]] {
			f.best[u] = f.best[above]
		}
		f.ancestor[u] = f.ancestor[above]
	}
	return f.best[v]
}
