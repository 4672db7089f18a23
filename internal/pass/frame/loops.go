package frame

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// addLoop splits a block around a loop that probes the stack.
func (l *lowering) addLoop(loop backend.ProbeLoop) {
	head := loop.After.Block()
	exit := head.SplitBefore(loop.After.Next())
	head.RemoveSucc(exit)
	blocks := []*mir.Block{exit}
	for range loop.Blocks {
		blocks = slices.Insert(blocks, len(blocks)-1, l.f.NewBlock(exit.Prev()))
	}
	for _, b := range blocks {
		b.IRBlock, b.Section, b.Written, b.WrittenName = head.IRBlock, head.Section, head.Written, head.WrittenName
	}
	if loop.FirstHalfIsNew {
		head.Number, exit.Number = exit.Number, head.Number
		if l.LLCCompat && head == l.f.Entry() {
			head.LiveIns = nil // llc forgets them
		}
	} else { // in layout order
		for _, b := range blocks[:loop.Blocks] {
			b.Number, exit.Number = exit.Number, b.Number
		}
	}
	backend.Link(head, blocks[0])
	loop.Fill(blocks[:loop.Blocks], exit)
	if !l.f.Properties.Has(mir.TracksLiveness) {
		return
	}
	for range 2 { // the second round carries what is live along the edge back
		for _, b := range slices.Backward(blocks) {
			b.LiveIns = slices.DeleteFunc(liveness.LiveIns(b), func(in mir.LiveIn) bool { return l.regs.Reserved(in.Reg) })
		}
	}
}
