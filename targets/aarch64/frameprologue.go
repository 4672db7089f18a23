package aarch64

// A small frame takes one step of the stack pointer. A larger one takes two, the
// first as part of the lowest save:
//
//	$sp = SUBXri $sp, 48, 0              $sp = STPXpre $fp, $lr, $sp, -4
//	STPXi $fp, $lr, $sp, 2               STPXi $x20, $x19, $sp, 2
//	STPXi $x20, $x19, $sp, 4             $fp = ADDXri $sp, 0, 0
//	$fp = ADDXri $sp, 16, 0              $sp = SUBXri $sp, 1024, 0

import (
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	pairReach = 512 // the first offset that a paired save cannot encode
	// maxFrameSize bounds the run of additions that spans a frame, 16 MiB at a time.
	maxFrameSize = 1 << 36
)

func (a *aapcsFrame) size() int64      { return int64(a.f.Frame.StackSize) }
func (a *aapcsFrame) localSize() int64 { return a.size() - a.saveSize }

func (a *aapcsFrame) takesOneStep() bool {
	return a.localSize() > 0 && a.size() < pairReach && !a.allocas && !a.realigns
}

// roundsDown reports whether the prologue does round the stack pointer.
func (a *aapcsFrame) roundsDown() bool {
	return a.realigns && a.localSize() > 0 && a.f.Frame.MaxAlign > stackAlign
}

func (a *aapcsFrame) Prologue(b *mir.Block) error {
	if a.size() > maxFrameSize {
		return a.f.Unsupportedf(mir.NoPos, "prologepilog does not support a frame beyond 64 GiB on AArch64")
	}
	a.record()
	e := emitter{a, backend.Cursor{Block: b, Before: b.First()}, mir.FrameSetup}
	if !a.hasFrame {
		e.add(a.sp, a.sp, -a.size())
		if a.needsCFI && a.size() > 0 {
			e.cfi(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: a.size()})
		}
		return nil
	}
	stores, depth := a.codeIn(b).stores, a.saveSize
	body := b.First()
	if len(stores) > 0 {
		body = stores[len(stores)-1].Next()
	}
	if a.takesOneStep() {
		depth = a.size()
		e.moveStack(0, depth, a.exactCFI)
		a.skipLocals(stores)
	} else if len(stores) > 0 {
		e.Before = a.moveStackWith(stores[0], mir.Store).Next()
		if a.exactCFI {
			e.cfi(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: depth})
		}
	}
	e.Before = body
	if a.framePointer {
		e.add(a.fp, a.sp, depth-a.saveSize+a.recordOffset)
	}
	if a.exactCFI {
		e.describeSaves()
	}
	if !a.roundsDown() {
		e.moveStack(depth, a.size(), a.exactCFI && !a.framePointer)
	} else if err := e.realign(); err != nil {
		return err
	}
	if a.basePointer {
		e.Add(0, a.Instr("ADDXri", mir.Def(a.bp), mir.Use(a.sp), mir.Imm(0), mir.Imm(0)))
	}
	if a.needsCFI && !a.exactCFI {
		if !a.framePointer {
			e.cfi(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: a.size()})
		}
		e.describeSaves()
	}
	return nil
}

func (e emitter) describeSaves() {
	if e.framePointer {
		e.cfi(mir.CFI{Op: mir.CFIDefCFA, Reg: e.fp, Offset: e.saveSize - e.recordOffset})
	}
	for _, s := range e.saved {
		e.cfi(mir.CFI{Op: mir.CFIOffset, Reg: s.Reg, Offset: s.Slot.Offset})
	}
}

// realign makes room for the locals by way of a spare register, as AND cannot read $sp.
func (e emitter) realign() error {
	preserved, _ := e.CalleeSaved(e.f)
	spares := slices.Concat(e.Regs("x9"), e.Class("gpr64").Regs)
	i := slices.IndexFunc(spares, func(r mir.Reg) bool {
		return !e.isReserved(r) && !slices.Contains(preserved, r) &&
			!slices.ContainsFunc(e.Block.LiveIns, func(l mir.LiveIn) bool { return e.Overlap(l.Reg, r) })
	})
	if i < 0 {
		return e.f.Unsupportedf(e.Block.Pos, "prologepilog does not support realigning the stack where no register is free")
	}
	e.add(spares[i], e.sp, -e.localSize())
	// A logical immediate of 64 bits is a run of ones, and how far it is rotated.
	ones := int64(64 - bits.TrailingZeros64(e.f.Frame.MaxAlign))
	e.Add(e.flags, e.Instr("ANDXri", mir.Def(e.sp), mir.Use(spares[i]).With(mir.Killed), mir.Imm(1<<12|ones<<6|(ones-1))))
	return nil
}

func (a *aapcsFrame) Epilogue(b *mir.Block) error {
	end := emitter{a, backend.Cursor{Block: b, Before: b.FirstTerminator()}, mir.FrameDestroy}
	for in := range b.Backward() {
		if !in.IsDebug() {
			end.DebugLoc = in.DebugLoc
			break
		}
	}
	start, loads, depth := end, a.codeIn(b).loads, a.saveSize
	if a.takesOneStep() {
		depth = a.size()
		a.skipLocals(loads)
	} else if last := len(loads) - 1; last >= 0 {
		loads[last] = a.moveStackWith(loads[last], mir.Load)
	}
	if len(loads) > 0 {
		start.Before = loads[0]
	}
	if a.allocas || a.roundsDown() {
		start.add(a.sp, a.fp, -a.recordOffset)
	} else {
		start.moveStack(a.size(), depth, a.exactCFI && !a.framePointer)
	}
	if a.exactCFI && a.framePointer {
		start.cfi(mir.CFI{Op: mir.CFIDefCFA, Reg: a.sp, Offset: depth})
	}
	if a.takesOneStep() {
		end.moveStack(depth, 0, a.exactCFI)
	} else if a.exactCFI && len(loads) > 0 {
		end.cfi(mir.CFI{Op: mir.CFIDefCFAOffset})
	}
	if a.exactCFI {
		for _, s := range a.saved {
			end.cfi(mir.CFI{Op: mir.CFIRestore, Reg: s.Reg})
		}
	}
	return nil
}
