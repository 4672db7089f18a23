// Package cfg analyses the control-flow graph of a function: the order and
// reachability of its blocks, their dominators, and its loops.
//
// Each analysis builds on the one before, takes near-linear time and does not
// recurse. It describes the function as it was: after a change to blocks or
// edges, compute it again.
//
//	loops := cfg.NewLoops(cfg.NewDominators(cfg.NewOrder(f)))
package cfg

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// An Order is the result of a depth-first search from the entry block.
type Order struct {
	reversePostorder []*mir.Block
	preorder         []*mir.Block
	number           []int32 // by block ID: the index in preorder, or none
	parent           []int32 // by preorder number: that of the parent in the search tree, or none
}

const none = -1

// NewOrder searches f, taking each block's successors in their listed order.
func NewOrder(f *mir.Function) *Order {
	n := f.NumBlockIDs()
	o := &Order{make([]*mir.Block, 0, n), make([]*mir.Block, 0, n), slices.Repeat([]int32{none}, n), make([]int32, 0, n)}
	type visit struct {
		block *mir.Block
		left  []mir.Edge
	}
	path := make([]visit, 0, n)
	enter := func(b *mir.Block, parent int32) {
		o.number[b.ID()] = int32(len(o.preorder))
		o.preorder = append(o.preorder, b)
		o.parent = append(o.parent, parent)
		path = append(path, visit{b, b.Succs()})
	}
	if f.Entry() != nil {
		enter(f.Entry(), none)
	}
	for len(path) > 0 {
		top := &path[len(path)-1]
		if len(top.left) == 0 {
			o.reversePostorder = append(o.reversePostorder, top.block)
			path = path[:len(path)-1]
			continue
		}
		succ := top.left[0].To
		top.left = top.left[1:]
		if !o.Reachable(succ) {
			enter(succ, o.number[top.block.ID()])
		}
	}
	slices.Reverse(o.reversePostorder)
	return o
}

// ReversePostorder returns the reachable blocks, each before its successors
// unless the edge closes a cycle. The caller must not change the slice.
func (o *Order) ReversePostorder() []*mir.Block { return o.reversePostorder }

// Reachable reports whether a path leads from the entry block to b.
func (o *Order) Reachable(b *mir.Block) bool { return o.number[b.ID()] != none }

// DefsFirst returns all blocks of f, each after those that dominate it, and the unreachable ones last.
func DefsFirst(f *mir.Function) []*mir.Block {
	order := NewOrder(f)
	blocks := order.reversePostorder
	for b := range f.Blocks() {
		if !order.Reachable(b) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}
