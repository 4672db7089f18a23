package cfg

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// A Loop is a natural loop: a header, and the blocks that it dominates and that
// lead back to it. A cycle with several entries is not one.
type Loop struct {
	Header *mir.Block
	Parent *Loop // the closest loop around it, or nil
	Depth  int   // 1 for a loop with no parent

	outer *Loop // while loops are being found, a short cut to some loop around it
}

// Loops is the nest of a function's natural loops.
type Loops struct {
	all       []*Loop
	innermost []*Loop // by block ID
}

// NewLoops finds the loops of the function that d describes.
func NewLoops(d *Dominators) *Loops {
	l := &Loops{innermost: make([]*Loop, len(d.order.number))}
	// Going backward finds a loop before those around it.
	for _, header := range slices.Backward(d.order.preorder) {
		var latches []*mir.Block
		for _, pred := range header.Preds() {
			if d.order.Reachable(pred) && d.Dominates(header, pred) {
				latches = append(latches, pred)
			}
		}
		if len(latches) > 0 {
			l.add(header, latches, d.order)
		}
	}
	slices.Reverse(l.all)
	for _, loop := range l.all {
		if loop.Parent != nil {
			loop.Depth += loop.Parent.Depth
		}
	}
	return l
}

// add walks back from the latches to the header. It steps over each inner loop
// in one go, so that no edge is followed for two loops.
func (l *Loops) add(header *mir.Block, pending []*mir.Block, o *Order) {
	loop := &Loop{Header: header, Depth: 1}
	l.all = append(l.all, loop)
	l.innermost[header.ID()] = loop
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch inner := l.innermost[b.ID()].outermost(); {
		case inner == loop || !o.Reachable(b):
		case inner == nil:
			l.innermost[b.ID()] = loop
			pending = append(pending, b.Preds()...)
		default:
			inner.Parent, inner.outer = loop, loop
			pending = append(pending, inner.Header.Preds()...)
		}
	}
}

func (loop *Loop) outermost() *Loop {
	for loop != nil && loop.outer != nil {
		if loop.outer.outer != nil {
			loop.outer = loop.outer.outer
		}
		loop = loop.outer
	}
	return loop
}

// All returns every loop, each before those inside it. The caller must not
// change the slice.
func (l *Loops) All() []*Loop { return l.all }

// Innermost returns the smallest loop that holds b, or nil.
func (l *Loops) Innermost(b *mir.Block) *Loop { return l.innermost[b.ID()] }

// Depth returns the number of loops that hold b.
func (l *Loops) Depth(b *mir.Block) int {
	if loop := l.Innermost(b); loop != nil {
		return loop.Depth
	}
	return 0
}
