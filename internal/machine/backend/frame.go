package backend

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Frame lays out a machine's stack frames. The stack grows down.
type Frame interface {
	// Reserved returns the registers that f keeps from allocation beyond those that
	// every function does, such as a frame pointer. Their parts are implied.
	Reserved(f *mir.Function) []mir.Reg

	// Lower begins work on f, or refuses it. It changes nothing yet.
	// The frame's MaxAlign and MaxCallFrameSize are known. With llcCompat, the
	// frame forgets what llc does when it reads MIR.
	Lower(f *mir.Function, llcCompat bool) (FrameLowering, error)
}

// A FrameLowering builds the frame of one function. Its methods are listed in the
// order of their first call.
type FrameLowering interface {
	// Shape describes the frame. It is asked again once the saves are known.
	Shape() FrameShape

	// LowerCallFrame replaces a pseudo that opens or closes a call frame, and
	// returns the first instruction left of those that followed it, or nil.
	LowerCallFrame(pseudo *mir.Instr) (next *mir.Instr)

	// AssignSaves is given the callee-saved registers that the function writes, in
	// its convention's order. It returns those to save, which may be more or fewer,
	// each with a new slot. Slots that are not fixed are laid out in that order.
	AssignSaves(written []mir.Reg) []SavedReg

	// Save stores the saved registers at the start of b, and Restore loads them
	// before b's terminators. Neither is called if there are none.
	Save(b *mir.Block)
	Restore(b *mir.Block)

	// EmergencySlots adds and returns the objects in which to park a register
	// when a large offset needs one and none is free.
	EmergencySlots() []*mir.StackObject

	// Order sorts the locals, from the highest address down. It is not called at -O0.
	Order(locals []*mir.StackObject)

	// Prologue and Epilogue complete the code of Save and Restore, now that every
	// object has its offset. Prologue may still lower the frame's StackSize.
	Prologue(b *mir.Block) error
	Epilogue(b *mir.Block) error

	// StackGrowth returns by how many bytes in lowers the stack pointer. It is asked
	// of the call-frame pseudos that were not lowered early, and of what they enclose.
	StackGrowth(in *mir.Instr) int64

	// Locate returns where o is, outside any call sequence.
	Locate(o *mir.StackObject) (base mir.Reg, offset int64)

	// Resolve rewrites a use of a frame index. It may replace the instruction.
	Resolve(use FrameUse) error
}

// A FrameFinisher is a FrameLowering that adds code outside the frame. Finish is called
// once all the frame's code and blocks are there, before frame indices are resolved.
type FrameFinisher interface{ Finish() }

// A FrameShape holds the facts that decide a frame's layout.
type FrameShape struct {
	Align     uint64 // of the stack at a call
	LeafAlign uint64 // of the stack in a function that makes no call
	EntrySize int64  // bytes that a call itself pushes
	Realigns  bool   // the prologue rounds the stack pointer down

	ReservesCallFrame     bool // the prologue makes room for the arguments of every call
	LowersCallFramesEarly bool // no object's address depends on an open call frame
	EmergencySlotsFirst   bool // they lie above the locals, not below
	KeepsLocalBlock       bool // objects with a LocalOffset keep their distances
	FillsHoles            bool // above -O0, a local may lie in a gap among the saved registers
}

// A SavedReg is a register that the prologue saves, and where.
type SavedReg struct {
	Reg  mir.Reg
	Slot *mir.StackObject
}

// A FrameUse is an operand that is a frame index.
type FrameUse struct {
	Instr   *mir.Instr
	Operand int
	Growth  int64 // how far an open call sequence has lowered the stack pointer
	Scavenger
}

// A Scavenger finds registers to use for a moment, after allocation.
type Scavenger interface {
	// Free returns a register of the class that holds nothing around in, which
	// must have a frame index, and false if none is known to.
	Free(in *mir.Instr, class *targets.Class) (mir.Reg, bool)

	// Borrow returns a register of the class that code added just before in may write,
	// and in may read. It may be one that in writes. If none is free, it parks one in
	// an emergency slot, which must be within reach, and reloads it after in. Failing
	// that, inline assembly gets a register that it clobbers.
	Borrow(in *mir.Instr, class *targets.Class) (mir.Reg, error)
}

// AlignUp rounds n up to a multiple of align, where 0 counts as 1.
func AlignUp(n int64, align uint64) int64 {
	a := int64(max(align, 1))
	return (n + a - 1) / a * a
}

// IsCallFramePseudo reports whether in opens or closes a call frame. Its first
// operand is then the size of that frame.
func IsCallFramePseudo(in *mir.Instr) bool {
	return in.Op.Has(targets.FrameSetup | targets.FrameDestroy)
}

// IsReturnBlock reports whether b ends by leaving the function.
func IsReturnBlock(b *mir.Block) bool {
	last := b.Last()
	for last != nil && last.Flags&mir.Bundled != 0 {
		last = last.Prev()
	}
	return last != nil && last.Has(targets.Return)
}

// Round returns the size of f's frame, entry bytes included, if its objects take up size.
func (s FrameShape) Round(f *mir.Function, size int64) int64 {
	fr, align := &f.Frame, s.LeafAlign
	if fr.AdjustsStack && s.ReservesCallFrame {
		size += int64(fr.MaxCallFrameSize.Value)
	}
	if fr.AdjustsStack || HasVariableSizedObjects(f) || s.Realigns && len(fr.Objects) > 0 {
		align = s.Align
	}
	return AlignUp(size, max(align, fr.MaxAlign))
}

// Estimate returns about how large f's frame will be, before it is laid out.
func (s FrameShape) Estimate(f *mir.Function) int64 {
	size := FixedDepth(f)
	for _, o := range f.Frame.Objects {
		if o.StackID == mir.DefaultStack {
			size = AlignUp(size+int64(o.Size), o.Align)
		}
	}
	return s.Round(f, size)
}

// FixedDepth returns how far f's fixed objects reach below the incoming stack pointer.
func FixedDepth(f *mir.Function) (depth int64) {
	for _, o := range f.Frame.Fixed {
		if o.StackID == mir.DefaultStack {
			depth = max(depth, -o.Offset)
		}
	}
	return depth
}
