package liveness

import (
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Range finds the blocks in which a virtual register is live, for one register after
// another. It walks back from the uses, so its time grows with the size of the result.
type Range struct {
	turn   int32
	marks  []marks // by block ID
	blocks []int   // the IDs of those that were touched in this turn
}

// marks hold the last turn in which each thing was true of a block.
type marks struct {
	block                    *mir.Block
	touched, liveIn, liveOut int32
}

// NewRange returns a Range for the blocks that f has now.
func NewRange(f *mir.Function) *Range { return &Range{turn: 1, marks: make([]marks, f.NumBlockIDs())} }

// Reset turns to another register.
func (r *Range) Reset() { r.turn, r.blocks = r.turn+1, r.blocks[:0] }

// Mention notes an instruction in b that reads the register, or else only writes it.
// Those of one block must come in order.
func (r *Range) Mention(b *mir.Block, reads bool) {
	if m := &r.marks[b.ID()]; m.touched != r.turn {
		if m.block, m.touched, r.blocks = b, r.turn, append(r.blocks, b.ID()); reads {
			m.liveIn = r.turn
		}
	}
}

// ReadAtEnd notes that the register is live out of b. It comes after every Mention.
func (r *Range) ReadAtEnd(b *mir.Block) {
	r.Mention(b, true)
	r.marks[b.ID()].liveOut = r.turn
}

// Spread completes the range, and returns the IDs of its blocks. They last until Reset.
func (r *Range) Spread() []int {
	for i := 0; i < len(r.blocks); i++ {
		if id := r.blocks[i]; r.In(id) {
			for _, pred := range r.marks[id].block.Preds() {
				r.ReadAtEnd(pred)
			}
		}
	}
	return r.blocks
}

// In reports whether the register is live at the start of the block with that ID.
func (r *Range) In(id int) bool { return r.marks[id].liveIn == r.turn }

// Out reports whether it is live at the end.
func (r *Range) Out(id int) bool { return r.marks[id].liveOut == r.turn }

// VirtualLiveOuts returns, by block ID, the virtual registers that are live at the end
// of each block of f. A PHI reads its operand at the end of the block that it names.
func VirtualLiveOuts(f *mir.Function) [][]mir.Reg {
	liveOuts, live := make([][]mir.Reg, f.NumBlockIDs()), NewRange(f)
	for i, mentions := range defuse.ListsOf(f).Mentions {
		live.Reset()
		for _, m := range mentions {
			if o := m.Operand(); o.IsDef() || o.Reads() && !m.Instr.IsPHI() && !m.Instr.IsDebug() {
				live.Mention(m.Instr.Block(), o.Reads())
			}
		}
		for _, m := range mentions {
			if rest := m.Instr.Operands[m.Index+1:]; m.Instr.IsPHI() && m.Operand().Reads() && len(rest) > 0 && rest[0].Block() != nil {
				live.ReadAtEnd(rest[0].Block())
			}
		}
		for _, id := range live.Spread() {
			if live.Out(id) {
				liveOuts[id] = append(liveOuts[id], targets.VirtualReg(i))
			}
		}
	}
	return liveOuts
}
