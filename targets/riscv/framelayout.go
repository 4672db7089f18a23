package riscv

// A frame, from high addresses to low:
//
//	incoming arguments
//	variadic register arguments
//	saved registers               <- $x8, the frame pointer, is just above them
//	locals and spill slots
//	outgoing arguments            <- $x2, and $x9 if it is the base pointer
//	dynamic allocations

import (
	"math"
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A frame is the stack frame of one function, while it is built.
type frame struct {
	machine
	frameNeeds
	backend.Probes
	llcCompat  bool
	f          *mir.Function
	sp, fp, bp mir.Reg
	align      int64 // of the stack at a call
	varArgs    int64 // bytes of variadic register arguments
	describes  bool  // the code comes with CFI
	saved      []backend.SavedReg
	err        error // from the first step that found no scratch register
}

func (m frames) Lower(f *mir.Function, llcCompat bool) (backend.FrameLowering, error) {
	fr := &frame{
		machine: m.machine, frameNeeds: m.needsOf(f), f: f, sp: m.R("x2"), fp: m.R("x8"), bp: m.R("x9"),
		llcCompat: llcCompat, align: int64(m.stackAlignment(f)), describes: backend.NeedsCFI(f),
	}
	if what := fr.unsupported(); what != "" {
		return nil, f.Unsupportedf(mir.NoPos, "prologepilog does not support %s", what)
	}
	var err error
	if fr.Probes, err = backend.ProbesOf(f, f.Attribute, fr.align); err != nil {
		return nil, err
	}
	if size := f.TargetInfo.Item("varArgsSaveSize"); size != nil {
		n, err := strconv.ParseUint(size.Value, 10, 7)
		if err != nil || n > 64 {
			return nil, f.Errorf(size.Pos, "varArgsSaveSize must be a number from 0 to 64")
		}
		fr.varArgs = int64(n)
	}
	return fr, nil
}

// unsupported names what the function asks of its frame that is not built here, if anything.
func (fr *frame) unsupported() string {
	for _, feature := range []string{"save-restore", "zcmp", "xqccmp"} {
		if fr.HasFeature(feature) {
			return "the feature '" + feature + "'"
		}
	}
	for _, attribute := range []string{"interrupt", "shadowcallstack", "hw-shadow-stack"} {
		if backend.HasAttribute(fr.f, attribute) {
			return "the attribute " + strconv.Quote(attribute)
		}
	}
	switch {
	case fr.framePointer && fr.HasFeature("reserve-x8"), fr.basePointer && fr.HasFeature("reserve-x9"), fr.HasFeature("reserve-x2"):
		return "a frame that needs a register which a reserve-x feature withholds"
	case slices.ContainsFunc(fr.f.CalleeSaved, func(r mir.Reg) bool { return fr.fileOf(r) >= pairOfGPRs }):
		return "saving vector registers or pairs"
	case fr.Shape().Estimate(fr.f) > math.MaxInt32-1<<16 || fr.f.Frame.MaxCallFrameSize.Value > math.MaxInt32-1<<16:
		return "a frame of about 2 GiB or more"
	}
	return ""
}

func (fr *frame) Shape() backend.FrameShape {
	return backend.FrameShape{
		Align: uint64(fr.align), LeafAlign: uint64(fr.align), Realigns: fr.realigns,
		ReservesCallFrame: !fr.movesAtCalls, LowersCallFramesEarly: true,
		EmergencySlotsFirst: fr.framePointer && !fr.realigns,
		KeepsLocalBlock:     true,
	}
}

func (fr *frame) LowerCallFrame(pseudo *mir.Instr) *mir.Instr {
	next := pseudo.Next()
	switch c, growth := backend.CursorAt(pseudo.Block(), pseudo), fr.StackGrowth(pseudo); {
	case !fr.movesAtCalls:
	case fr.Probed() && growth >= fr.Interval:
		fr.grow(c, 0, 0, growth, false)
	default:
		fr.move(c, 0, fr.sp, fr.sp, -growth)
	}
	pseudo.Erase()
	return next
}

func (fr *frame) StackGrowth(in *mir.Instr) int64 {
	switch {
	case in.Op.Has(targets.FrameSetup):
		return backend.AlignUp(in.Operands[0].Imm, uint64(fr.align))
	case in.Op.Has(targets.FrameDestroy):
		return -backend.AlignUp(in.Operands[0].Imm, uint64(fr.align))
	}
	return 0
}

func (fr *frame) calleeSaved() []mir.Reg {
	regs, _ := backend.Hooks{Convention: fr.machine}.CalleeSaved(fr.f)
	return regs
}

func (fr *frame) AssignSaves(written []mir.Reg) []backend.SavedReg {
	link := fr.R("x1")
	for _, r := range fr.calleeSaved() {
		if slices.Contains(written, r) || fr.framePointer && (r == link || r == fr.fp) || fr.basePointer && r == fr.bp {
			fr.saved = append(fr.saved, backend.SavedReg{Reg: r, Slot: fr.newSlot(fr.fileOf(r))})
		}
	}
	return fr.saved
}

func (fr *frame) newSlot(file regFile) *mir.StackObject {
	size := uint64(files[file].bytes)
	fr.f.Frame.MaxAlign = max(fr.f.Frame.MaxAlign, size)
	return fr.f.Frame.NewObject(mir.SpillSlot, size, size)
}

// EmergencySlots errs on the safe side by half the reach of an offset, and of a jump:
// a jump that falls short needs a register too.
func (fr *frame) EmergencySlots() []*mir.StackObject {
	if fr.HasFeature("zve32x") {
		fr.f.Frame.MaxAlign = max(fr.f.Frame.MaxAlign, uint64(fr.align))
	}
	if fitsImmediate(2*fr.Shape().Estimate(fr.f)) && fr.codeSize() < 1<<19 {
		return nil
	}
	return []*mir.StackObject{fr.newSlot(wholeGPR)}
}

// codeSize returns about the most bytes that the function's code can take.
func (fr *frame) codeSize() (size int) {
	const farJump = 16 // a spill, the jump in two halves, and a reload
	for in := range fr.f.Instrs() {
		if size += in.Op.Size; fr.IsPlainBranch(in) {
			size += farJump
		}
	}
	return size
}

// Order leaves the locals as they are.
func (fr *frame) Order([]*mir.StackObject) {}

func (fr *frame) Locate(o *mir.StackObject) (mir.Reg, int64) {
	offset, size := o.Offset+fr.f.Frame.OffsetAdjustment, int64(fr.f.Frame.StackSize)
	switch realigned := fr.realigns && !o.Fixed; {
	case o.CalleeSaved != mir.NoReg:
		return fr.sp, offset + fr.firstStep()
	case realigned && fr.basePointer:
		return fr.bp, offset + size
	case realigned || !fr.framePointer:
		return fr.sp, offset + size
	}
	return fr.fp, offset + fr.varArgs
}
