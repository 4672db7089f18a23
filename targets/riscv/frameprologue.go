package riscv

// A large frame is made in two steps, so that the saved registers stay within reach:
//
//	$x2 = ADDI $x2, -496          $x2 = ADDI $x2, 1600
//	SD $x1, $x2, 488              $x1 = LD $x2, 488
//	$x2 = ADDI $x2, -1600         $x2 = ADDI $x2, 496

import (
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// firstStep returns how much of the frame is there while registers are saved and restored.
func (fr *frame) firstStep() int64 {
	size := int64(fr.f.Frame.StackSize)
	if fitsImmediate(size) || len(fr.saved) == 0 {
		return size
	}
	longest := reach - fr.align
	if fr.HasFeature("zca") {
		// A short step compresses the saves. It is taken unless the rest then needs more code.
		for _, step := range [...]int64{496, 512} {
			if size < reach+step || size > reach+longest && size <= 2*(reach-1)+step || size > 2*reach+longest {
				return step
			}
		}
	}
	return longest
}

func (fr *frame) Save(b *mir.Block) {
	c := backend.Cursor{Block: b, Before: b.First()}
	for _, s := range fr.saved {
		value := mir.Use(s.Reg)
		value.Set(mir.Killed, !backend.HasLiveIn(b, s.Reg))
		c.Add(mir.FrameSetup, fr.slotTransfer(fr.fileOf(s.Reg), value, s.Slot))
	}
}

func (fr *frame) Restore(b *mir.Block) {
	c := backend.CursorAt(b, b.FirstTerminator())
	for _, s := range fr.saved {
		c.Add(mir.FrameDestroy, fr.slotTransfer(fr.fileOf(s.Reg), mir.Def(s.Reg), s.Slot))
	}
}

// describe adds a call-frame directive if the function needs them. It has no debug location.
func (fr *frame) describe(c backend.Cursor, flags mir.InstrFlags, cfi mir.CFI) {
	if c.DebugLoc = nil; fr.describes {
		c.AddCFI(flags, cfi)
	}
}

func (fr *frame) Prologue(b *mir.Block) error {
	const flags = mir.FrameSetup
	size, first := int64(fr.f.Frame.StackSize), fr.firstStep()
	if size == 0 {
		return fr.err
	}
	c := backend.Cursor{Block: b, Before: b.First()}
	fr.grow(c, flags, 0, first, true)
	for range fr.saved {
		c.Before = c.Before.Next()
	}
	for _, s := range fr.saved {
		fr.describe(c, flags, mir.CFI{Op: mir.CFIOffset, Reg: fr.dwarfName(s.Reg), Offset: s.Slot.Offset})
	}
	if fr.framePointer {
		fr.move(c, flags, fr.fp, fr.sp, first-fr.varArgs)
		fr.describe(c, flags, mir.CFI{Op: mir.CFIDefCFA, Reg: fr.fp, Offset: fr.varArgs})
	}
	fr.grow(c, flags, first, size, !fr.framePointer)
	if fr.realigns {
		fr.realign(c, size-first)
	}
	return fr.err
}

// realign rounds the stack pointer down, after a step that may have had no probe.
func (fr *frame) realign(c backend.Cursor, step int64) {
	add := func(opcode string, dst, src mir.Reg, n int64) {
		c.Add(mir.FrameSetup, fr.Instr(opcode, mir.Def(dst), mir.Use(src), mir.Imm(n)))
	}
	if align := fr.f.Frame.MaxAlign; align <= reach {
		add("ANDI", fr.sp, fr.sp, -int64(align))
	} else {
		shifted, n := fr.scratch(c, mir.NoReg, mir.NoReg), int64(bits.TrailingZeros64(align))
		add("SRLI", shifted, fr.sp, n)
		c.Add(mir.FrameSetup, fr.Instr("SLLI", mir.Def(fr.sp), mir.Use(shifted).With(mir.Killed), mir.Imm(n)))
	}
	if step < fr.Interval && step+int64(fr.f.Frame.MaxAlign) >= fr.Interval {
		fr.probe(c, mir.FrameSetup)
	}
	if fr.basePointer {
		add("ADDI", fr.bp, fr.sp, 0)
	}
}

func (fr *frame) Epilogue(b *mir.Block) error {
	const flags = mir.FrameDestroy
	size, first := int64(fr.f.Frame.StackSize), fr.firstStep()
	if size == 0 {
		return fr.err
	}
	end := backend.Cursor{Block: b, Before: b.FirstTerminator()}
	for in := range b.Backward() {
		if !in.IsDebug() {
			end.DebugLoc = in.DebugLoc
			break
		}
	}
	c := end
	for range fr.saved {
		c.Before = c.Prev()
	}
	if fr.realigns || fr.movesAtCalls {
		fr.move(c, flags, fr.sp, fr.fp, fr.varArgs-first)
	} else {
		fr.move(c, flags, fr.sp, fr.sp, size-first)
	}
	if fr.framePointer {
		fr.describe(c, flags, mir.CFI{Op: mir.CFIDefCFA, Reg: fr.sp, Offset: first})
	} else if first != size {
		fr.describe(c, flags, mir.CFI{Op: mir.CFIDefCFAOffset, Offset: first})
	}
	for _, s := range fr.saved {
		fr.describe(end, flags, mir.CFI{Op: mir.CFIRestore, Reg: fr.dwarfName(s.Reg)})
	}
	fr.move(end, flags, fr.sp, fr.sp, first)
	fr.describe(end, flags, mir.CFI{Op: mir.CFIDefCFAOffset})
	return fr.err
}

// dwarfName returns the register that stands in CFI for all that share r's DWARF number.
func (m machine) dwarfName(r mir.Reg) mir.Reg {
	if number, ok := m.DwarfNumber(r); ok {
		r, _ = m.DwarfReg(number)
	}
	return r
}

// move sets the stack or frame pointer dst to src plus n.
func (fr *frame) move(c backend.Cursor, flags mir.InstrFlags, dst, src mir.Reg, n int64) {
	s := sum{dst: dst, src: src, n: n, align: fr.align}
	if s.needsScratch() {
		s.scratch = fr.scratch(c, mir.NoReg, mir.NoReg)
	}
	fr.addSum(c, flags, s)
}

// scratch returns a register that holds nothing at c, and needs no saving: preferred
// if it can, and never taken. If there is none, it sets fr.err.
func (fr *frame) scratch(c backend.Cursor, preferred, taken mir.Reg) mir.Reg {
	live := liveness.UnitsBefore(c.Block, c.Before)
	if fr.f.Properties.Has(mir.TracksLiveness) || len(c.Block.Succs()) == 0 {
		calleeSaved := fr.calleeSaved()
		for _, r := range slices.Concat([]mir.Reg{preferred}, fr.AllocationOrder(fr.Class("gpr"))) {
			if r != mir.NoReg && r != taken && !live.IsLive(r) && !fr.Reserved(r) && r != fr.fp && r != fr.bp && !slices.Contains(calleeSaved, r) {
				return r
			}
		}
	}
	if fr.err == nil {
		fr.err = fr.f.Unsupportedf(c.Block.Pos, "prologepilog does not support moving the stack pointer this far where no register is known to be free")
	}
	return mir.NoReg
}
