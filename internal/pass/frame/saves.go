package frame

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// chooseBlocks finds where the prologue and the epilogues go.
func (l *lowering) chooseBlocks() {
	if fr := &l.f.Frame; len(fr.SavePoints) > 0 {
		l.saveBlock = fr.SavePoints[0].Block
		if b := fr.RestorePoints[0].Block; len(b.Succs()) > 0 || backend.IsReturnBlock(b) {
			l.restoreBlocks = []*mir.Block{b}
		}
		return
	}
	l.saveBlock = l.f.Entry()
	for b := range l.f.Blocks() {
		if backend.IsReturnBlock(b) {
			l.restoreBlocks = append(l.restoreBlocks, b)
		}
	}
}

func (l *lowering) saveRegisters() {
	fr := &l.f.Frame
	for _, o := range slices.Concat(fr.Fixed, fr.Objects) {
		o.CalleeSaved, o.NotRestored = mir.NoReg, false
	}
	l.saved = l.machine.AssignSaves(l.writtenCalleeSaved())
	fr.CalleeSavedInfoValid = true
	if len(l.saved) == 0 {
		return
	}
	for _, s := range l.saved {
		s.Slot.CalleeSaved = s.Reg
	}
	l.machine.Save(l.saveBlock)
	for _, b := range l.blocksOutsideFrame() {
		for _, s := range l.saved {
			if !l.regs.Reserved(s.Reg) {
				backend.AddLiveIn(b, s.Reg)
			}
		}
	}
	for _, b := range l.restoreBlocks {
		l.machine.Restore(b)
	}
}

// keepIfRead takes the kill off the save of r, if the block goes on to read the caller's value.
func (l *lowering) keepIfRead(r mir.Reg) {
	var kill *mir.Operand
	for in := range l.saveBlock.Instrs() {
		written := false
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case in.IsDebug() || !o.Reg.IsPhysical() || !l.f.Target.Overlap(o.Reg, r):
			case o.IsDef():
				written = true
			case kill == nil && o.Has(mir.Killed) && in.Flags&mir.FrameSetup != 0:
				kill = o
			case kill != nil && o.Reads():
				kill.Set(mir.Killed, false)
				return
			}
		}
		if written {
			return
		}
	}
}

// writtenCalleeSaved returns the callee-saved registers that the function may change.
func (l *lowering) writtenCalleeSaved() []mir.Reg {
	if l.f.CallsUnwindInit {
		return slices.Clone(l.regs.CalleeSaved)
	}
	t := l.f.Target
	defined := make([]bool, t.NumRegs())
	masks := map[*targets.RegMask]bool{}
	for in := range l.f.Instrs() {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.IsDef() {
				defined[o.Reg] = defined[o.Reg] || !leavesForGood(in)
			} else if mask := o.RegMask(); mask != nil {
				masks[mask] = true
			}
		}
	}
	isDefined := func(r mir.Reg) bool { return defined[r] }
	var written []mir.Reg
	for _, r := range l.regs.CalleeSaved {
		changed := defined[r] || slices.ContainsFunc(t.SubRegs(r), isDefined) || slices.ContainsFunc(t.SuperRegs(r), isDefined)
		for mask := range masks {
			changed = changed || !mask.Preserves(r)
		}
		if changed {
			written = append(written, r)
		}
	}
	return written
}

// leavesForGood reports whether in is a call after which nothing needs the caller's
// registers: it neither returns nor unwinds, and no unwind table is asked for.
func leavesForGood(in *mir.Instr) bool {
	f := in.Block().Function()
	if !in.Op.Has(targets.Call) || len(in.Block().Succs()) > 0 || backend.HasAttribute(f, "uwtable") {
		return false
	}
	for i := range in.Operands {
		if name, ok := in.Operands[i].Value.(mir.Global); ok {
			callee := irindex.FunctionOf(f.Module.IR, name.Name)
			_, stays := callee.Attribute("noreturn")
			_, contained := callee.Attribute("nounwind")
			return stays && contained
		}
	}
	return false
}

// blocksOutsideFrame returns the blocks on entry to which the saved registers hold
// the caller's values: those up to the save point, and those past the restore point.
func (l *lowering) blocksOutsideFrame() []*mir.Block {
	blocks := []*mir.Block{l.saveBlock}
	if len(l.f.Frame.RestorePoints) == 0 {
		return blocks
	}
	seen := make([]bool, l.f.NumBlockIDs())
	seen[l.saveBlock.ID()] = true
	work := []*mir.Block{l.f.Frame.RestorePoints[0].Block}
	visit := func(b *mir.Block) {
		if !seen[b.ID()] {
			seen[b.ID()], blocks, work = true, append(blocks, b), append(work, b)
		}
	}
	visit(l.f.Entry())
	for i := 0; i < len(work); i++ {
		for _, e := range work[i].Succs() {
			visit(e.To)
		}
	}
	return blocks
}
