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
	if a.signsInFrame() {
		e.Add(e.flags, a.Instr("PAUTH_PROLOGUE"))
	}
	if !a.hasFrame {
		e.add(a.sp, a.sp, -a.size())
		if a.needsCFI && a.size() > 0 {
			e.cfi(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: a.size()})
		}
		return nil
	}
	stores, depth := a.codeIn(b).stores, a.saveSize
	body := e.Before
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
	e.allocateLocals(depth)
	if a.basePointer {
		e.Add(0, a.Instr("ADDXri", mir.Def(a.bp), mir.Use(a.sp), mir.Imm(0), mir.Imm(0)))
	}
	if a.needsCFI && !a.exactCFI {
		if !a.framePointer {
			e.cfi(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: a.size()})
		}
		e.describeSaves()
	}
	return a.err
}

func (e emitter) describeSaves() {
	if e.framePointer {
		e.cfi(mir.CFI{Op: mir.CFIDefCFA, Reg: e.fp, Offset: e.saveSize - e.recordOffset})
	}
	for _, s := range e.saved {
		e.cfi(mir.CFI{Op: mir.CFIOffset, Reg: s.Reg, Offset: s.Slot.Offset})
	}
}

// allocateLocals takes the stack pointer from depth to the bottom of the frame.
func (e emitter) allocateLocals(depth int64) {
	size, describe := e.size()-depth, e.exactCFI && !e.framePointer
	if e.roundsDown() {
		size += int64(e.f.Frame.MaxAlign) - stackAlign // at the most
	}
	needsProbe := e.Probed() && size > 0 && e.allocas // their loop takes a step before its first probe
	switch {
	case e.roundsDown() && e.Probed() && size > e.Interval:
		bound := e.boundRegister()
		e.realign(bound, bound)
		e.probeDownTo(bound)
		return
	case e.roundsDown():
		e.realign(e.sp, e.spare())
		needsProbe = needsProbe || e.Probed() && size > maxUnprobed
	case e.Probed():
		e.growProbed(depth, e.size(), describe)
	default:
		e.moveStack(depth, e.size(), describe)
	}
	if needsProbe {
		e.probe()
	}
}

// realign sets to the aligned end of the locals. It goes by way of spare, as AND cannot read $sp.
func (e emitter) realign(to, spare mir.Reg) {
	e.add(spare, e.sp, -e.localSize())
	// A logical immediate of 64 bits is a run of ones, and how far it is rotated.
	ones := int64(64 - bits.TrailingZeros64(e.f.Frame.MaxAlign))
	e.Add(e.flags, e.Instr("ANDXri", mir.Def(to), mir.Use(spare).With(mir.Killed), mir.Imm(1<<12|ones<<6|(ones-1))))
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
	if a.signsInFrame() {
		end.Add(end.flags, a.Instr("PAUTH_EPILOGUE"))
	}
	return nil
}
