package liveness

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// VirtualLiveOuts returns, by block ID, the virtual registers that are live at the end
// of each block of f. A PHI reads its operand at the end of the block that it names.
// It walks back from the uses of one register at a time, so its time grows with the
// size of the result.
func VirtualLiveOuts(f *mir.Function) [][]mir.Reg {
	liveOuts := make([][]mir.Reg, f.NumBlockIDs())
	// Each table holds the last register of which its name was true.
	writes, isLiveOut := make([]mir.Reg, len(liveOuts)), make([]mir.Reg, len(liveOuts))
	for i, m := range virtualMentions(f) {
		r, work := targets.VirtualReg(i), m.readAtEnd
		for _, b := range m.written {
			writes[b.ID()] = r
		}
		for _, b := range m.readFirst {
			work = append(work, b.Preds()...)
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; isLiveOut[b.ID()] == r {
				continue
			}
			isLiveOut[b.ID()] = r
			if liveOuts[b.ID()] = append(liveOuts[b.ID()], r); writes[b.ID()] != r {
				work = append(work, b.Preds()...)
			}
		}
	}
	return liveOuts
}

// mentions holds the blocks that write a register, that read it before they write it,
// and at whose end a PHI reads it.
type mentions struct{ written, readFirst, readAtEnd []*mir.Block }

func virtualMentions(f *mir.Function) []mentions {
	all := make([]mentions, len(f.VRegs))
	endsWith := func(list []*mir.Block, b *mir.Block) bool { return len(list) > 0 && list[len(list)-1] == b }
	for in := range f.Instrs() {
		if in.IsDebug() {
			continue
		}
		b := in.Block()
		for i := range in.Operands {
			o := &in.Operands[i]
			if !o.Reg.IsVirtual() || !o.Reads() {
				continue
			}
			if m := &all[o.Reg.Index()]; !in.IsPHI() {
				if !endsWith(m.written, b) && !endsWith(m.readFirst, b) {
					m.readFirst = append(m.readFirst, b)
				}
			} else if i+1 < len(in.Operands) && in.Operands[i+1].Block() != nil {
				m.readAtEnd = append(m.readAtEnd, in.Operands[i+1].Block())
			}
		}
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Reg.IsVirtual() && o.IsDef() {
				all[o.Reg.Index()].written = append(all[o.Reg.Index()].written, b)
			}
		}
	}
	return all
}
