package x86

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

func (x *sysVFrame) Save(b *mir.Block) {
	c := backend.CursorAt(b, b.First())
	for _, s := range slices.Backward(x.saved) {
		value := mir.Use(s.Reg)
		value.Set(mir.Killed, !slices.ContainsFunc(x.f.LiveIns, func(a mir.Argument) bool { return x.Overlap(a.Reg, s.Reg) }))
		backend.AddLiveIn(b, s.Reg)
		c.Add(mir.FrameSetup, x.Instr("PUSH64r", value))
	}
}

func (x *sysVFrame) Restore(b *mir.Block) {
	c := backend.CursorAt(b, b.FirstTerminator())
	for _, s := range x.saved {
		c.Add(mir.FrameDestroy, x.Instr("POP64r", mir.Def(s.Reg)))
	}
}

// pushedSize returns the bytes that the prologue pushes.
func (x *sysVFrame) pushedSize() int64 {
	if x.framePointer {
		return x.savedSize() + slotSize
	}
	return x.savedSize()
}

func (x *sysVFrame) hasRedZone() bool {
	return !x.realigns && !x.hasAllocas && !x.f.Frame.AdjustsStack && !backend.HasAttribute(x.f, "noredzone")
}

// realignment returns the alignment that the prologue gives the stack pointer.
func (x *sysVFrame) realignment() uint64 {
	switch fr := &x.f.Frame; {
	case !backend.HasAttribute(x.f, "stackrealign"):
		return fr.MaxAlign
	case fr.HasCalls:
		return max(fr.MaxAlign, x.align)
	default:
		return max(fr.MaxAlign, slotSize)
	}
}

func (x *sysVFrame) Prologue(b *mir.Block) error {
	fr := &x.f.Frame
	size := int64(fr.StackSize)
	if x.hasRedZone() {
		size = max(x.pushedSize(), size-redZoneSize)
	}
	// llc reads no more than 32 bits of offsetAdjustment, which only CodeView uses.
	fr.StackSize, fr.OffsetAdjustment = uint64(size), int64(int32(-size))
	locals := size - x.pushedSize()

	c := backend.Cursor{Block: b, Before: b.First()}
	describe := func(flags mir.InstrFlags, cfi mir.CFI) {
		if x.needsCFI {
			c.AddCFI(flags, cfi)
		}
	}
	if x.framePointer {
		c.Add(mir.FrameSetup, x.Instr("PUSH64r", mir.Use(x.rbp).With(mir.Killed)))
		describe(mir.FrameSetup, cfaOffset(2*slotSize))
		describe(mir.FrameSetup, mir.CFI{Op: mir.CFIOffset, Reg: x.rbp, Offset: -2 * slotSize})
		c.Add(mir.FrameSetup, x.Instr("MOV64rr", mir.Def(x.rbp), mir.Use(x.rsp)))
		describe(mir.FrameSetup, mir.CFI{Op: mir.CFIDefCFARegister, Reg: x.rbp})
	}
	for i := range int64(len(x.saved)) {
		c.Before = c.Before.Next()
		if !x.framePointer {
			describe(mir.FrameSetup, cfaOffset((i+2)*slotSize))
		}
	}
	if x.realigns {
		align := x.realignment()
		if align > 1<<31 {
			return x.f.Unsupportedf(mir.NoPos, "prologepilog does not support a stack alignment above 2 GiB")
		}
		if backend.HasLiveIn(b, x.flags) {
			return x.f.Unsupportedf(b.Pos, "prologepilog does not support realigning the stack where $eflags is live").
				WithFix("put the savePoint before the flags are set")
		}
		locals = backend.AlignUp(locals, align)
		fr.OffsetAdjustment = int64(int32(-locals))
		if !x.Probed() || int64(align) < x.Interval {
			c.Add(mir.FrameSetup, x.arithmetic("AND64ri32", mir.Imm(-int64(align))))
		} else if err := x.realignProbed(c, int64(align)); err != nil {
			return err
		}
	}
	allocate := x.allocate
	if x.Probed() {
		allocate = x.allocateProbed
	}
	if err := allocate(c, locals); err != nil {
		return err
	}
	if x.basePointer {
		c.Add(mir.FrameSetup, x.Instr("MOV64rr", mir.Def(x.rbx), mir.Use(x.rsp)))
	}
	if !x.framePointer && locals != 0 {
		describe(mir.FrameSetup, cfaOffset(size+slotSize))
	}
	for _, s := range x.saved {
		describe(0, mir.CFI{Op: mir.CFIOffset, Reg: s.Reg, Offset: s.Slot.Offset})
	}
	return nil
}

func (x *sysVFrame) Epilogue(b *mir.Block) error {
	// Darwin's compact unwind info cannot describe an epilogue.
	needsCFI := x.needsCFI && !x.Triple().IsDarwin()
	end := backend.CursorAt(b, b.FirstTerminator())
	c := end // moves up to the first pop
	for range x.saved {
		c.Before = c.Prev()
	}
	if x.framePointer {
		if pop := end.Add(mir.FrameDestroy, x.Instr("POP64r", mir.Def(x.rbp))); len(x.saved) == 0 {
			c.Before = pop
		}
		if needsCFI {
			end.AddCFI(mir.FrameDestroy, mir.CFI{Op: mir.CFIDefCFA, Reg: x.rsp, Offset: slotSize})
		}
		if needsCFI && len(b.Succs()) > 0 && !backend.IsReturnBlock(b) {
			end.Before = end.AddCFI(mir.FrameDestroy, mir.CFI{Op: mir.CFIRestore, Reg: x.rbp})
		}
	}
	if err := x.dropLocals(c, needsCFI && !x.framePointer); err != nil || !needsCFI {
		return err
	}
	if !x.framePointer {
		for left := x.savedSize(); left > 0; left -= slotSize {
			c.Before = c.Before.Next()
			c.AddCFI(mir.FrameDestroy, cfaOffset(left))
		}
	}
	if len(b.Succs()) > 0 {
		for _, s := range x.saved {
			end.AddCFI(0, mir.CFI{Op: mir.CFIRestore, Reg: s.Reg})
		}
	}
	return nil
}

// dropLocals brings the stack pointer back to the last register that was pushed.
func (x *sysVFrame) dropLocals(c backend.Cursor, describe bool) error {
	locals := int64(x.f.Frame.StackSize) - x.pushedSize()
	// A move that is absorbed no longer sets the flags.
	if (locals != 0 || x.hasAllocas || x.realigns && x.savedSize() != 0) && !x.flagsLiveAtTerminators(c.Block) && !x.followsProbes(c) {
		locals += x.absorbPrevious(c, locals)
	}
	switch fromFramePointer := x.realigns || x.hasAllocas; {
	case fromFramePointer && len(x.saved) > 0:
		c.Add(0, x.stackPointerFrom(x.rbp, -x.savedSize()))
	case fromFramePointer:
		c.Add(0, x.Instr("MOV64rr", mir.Def(x.rsp), mir.Use(x.rbp)))
	case locals != 0:
		if err := x.release(c, locals); err != nil {
			return err
		}
		if describe {
			c.AddCFI(mir.FrameDestroy, cfaOffset(x.savedSize()+slotSize))
		}
	}
	return nil
}

func cfaOffset(n int64) mir.CFI { return mir.CFI{Op: mir.CFIDefCFAOffset, Offset: n} }
