package analysis

import (
	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/mir"
)

// ControlFlow holds the dominators and natural loops of a function. A cycle with several
// entries is not a loop. Only a change to blocks or edges outdates it.
type ControlFlow struct {
	dominators *cfg.Dominators
	loops      *cfg.Loops
}

// NewControlFlow analyses f.
func NewControlFlow(f *mir.Function) *ControlFlow {
	dominators := cfg.NewDominators(cfg.NewOrder(f))
	return &ControlFlow{dominators, cfg.NewLoops(dominators)}
}

// Dominates reports whether every path from the entry block to b includes a. So a block
// dominates itself and every unreachable block.
func (c *ControlFlow) Dominates(a, b *mir.Block) bool { return c.dominators.Dominates(a, b) }

// Dominator returns the closest other block that dominates b, or nil if b is the entry
// block or unreachable.
func (c *ControlFlow) Dominator(b *mir.Block) *mir.Block { return c.dominators.Immediate(b) }

// LoopDepth returns the number of loops that hold b.
func (c *ControlFlow) LoopDepth(b *mir.Block) int { return c.loops.Depth(b) }

// LoopHeader returns the header of the smallest loop that holds b, or nil.
func (c *ControlFlow) LoopHeader(b *mir.Block) *mir.Block {
	if loop := c.loops.Innermost(b); loop != nil {
		return loop.Header
	}
	return nil
}

// InLoop reports whether b is in the loop with that header, or in a loop inside it.
func (c *ControlFlow) InLoop(b, header *mir.Block) bool {
	loop := c.loops.Innermost(b)
	for loop != nil && loop.Header != header {
		loop = loop.Parent
	}
	return loop != nil
}
