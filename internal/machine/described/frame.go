package described

// From high addresses to low, a frame holds: the arguments, the return address, the
// old frame pointer, the other saved registers, the locals, and the arguments of calls.
// The frame pointer points at the old one. It is set up only if the stack pointer cannot
// serve, or the function asks for it.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func needsFramePointer(f *mir.Function) bool {
	return backend.HasVariableSizedObjects(f) || f.Frame.FrameAddressTaken || backend.KeepsFramePointer(f)
}

// Reserved is the frame pointer, if f needs one.
func (m *Machine) Reserved(f *mir.Function) []mir.Reg {
	if m.Stack.FramePointer != "" && (needsFramePointer(f) || backend.ReservesFramePointer(f)) {
		return []mir.Reg{m.R(m.Stack.FramePointer)}
	}
	return nil
}

type frame struct {
	*Machine
	f          *mir.Function
	sp, fp     mir.Reg // fp is NoReg if the function has none
	saved      []backend.SavedReg
	savedBytes int64
	fpDepth    int64 // how far below the incoming stack pointer fp points
	moves      bool  // the stack pointer moves in the body
	err        error // from a step that cannot return one
}

// Lower refuses a frame that is aligned more than the stack.
func (m *Machine) Lower(f *mir.Function, _ bool) (backend.FrameLowering, error) {
	fr := &frame{Machine: m, f: f, sp: m.R(m.Stack.Pointer), moves: backend.HasVariableSizedObjects(f)}
	switch wanted := needsFramePointer(f); {
	case f.Frame.MaxAlign > uint64(m.Stack.Align):
		return nil, f.Unsupportedf(mir.NoPos, "prologepilog does not realign the stack of %s: '%s' needs %d bytes, and it has %d",
			m.Description.Name, f.Name, f.Frame.MaxAlign, m.Stack.Align)
	case wanted && m.Stack.FramePointer != "":
		fr.fp = m.R(m.Stack.FramePointer)
	case fr.moves:
		return nil, f.Unsupportedf(mir.NoPos, "'%s' needs a frame pointer, and %s has none", f.Name, m.Description.Name)
	}
	for in := range f.Instrs() {
		f.Frame.AdjustsStack = f.Frame.AdjustsStack || in.Has(targets.Call)
	}
	return fr, nil
}

func (fr *frame) Shape() backend.FrameShape {
	shape := backend.FrameShape{Align: uint64(fr.Stack.Align), LeafAlign: uint64(fr.Stack.Align), ReservesCallFrame: !fr.moves, LowersCallFramesEarly: true}
	if fr.Calls.Link == "" {
		shape.EntrySize = fr.WordBytes()
	}
	return shape
}

func (fr *frame) LowerCallFrame(pseudo *mir.Instr) *mir.Instr {
	next, size := pseudo.Next(), backend.AlignUp(pseudo.Operands[0].Imm, uint64(fr.Stack.Align))
	if pseudo.Op.Has(targets.FrameSetup) {
		size = -size
	}
	if fr.moves {
		fr.add(backend.CursorAt(pseudo.Block(), pseudo), 0, fr.offsetBy(fr.sp, fr.sp, size))
	}
	pseudo.Erase()
	return next
}

func (fr *frame) AssignSaves(written []mir.Reg) []backend.SavedReg {
	written = slices.DeleteFunc(written, func(r mir.Reg) bool { return r == fr.fp })
	if fr.fp != mir.NoReg {
		written = slices.Insert(written, 0, fr.fp)
	}
	if fr.Calls.Link != "" && fr.f.Frame.AdjustsStack {
		written = slices.Insert(written, 0, fr.R(fr.Calls.Link))
	}
	depth, word := fr.Shape().EntrySize, uint64(fr.WordBytes())
	for _, r := range written {
		size := fr.bytesIn(r)
		if depth, fr.savedBytes = depth+size, fr.savedBytes+size; r == fr.fp {
			fr.fpDepth = depth
		}
		fr.saved = append(fr.saved, backend.SavedReg{Reg: r, Slot: fr.f.Frame.NewFixedObject(mir.SpillSlot, -depth, uint64(size), word)})
	}
	return fr.saved
}

// Prologue and Epilogue do all the saving and restoring.
func (fr *frame) Save(*mir.Block)    {}
func (fr *frame) Restore(*mir.Block) {}

func (fr *frame) EmergencySlots() []*mir.StackObject { return nil }
func (fr *frame) StackGrowth(*mir.Instr) int64       { return 0 }

// Order puts the small objects lowest, where short offsets reach them.
func (fr *frame) Order(locals []*mir.StackObject) {
	slices.SortStableFunc(locals, func(a, b *mir.StackObject) int { return cmp.Compare(b.Size, a.Size) })
}

func (fr *frame) bytesIn(r mir.Reg) int64 { return int64(fr.bitsIn(r) / 8) }

func (fr *frame) Prologue(b *mir.Block) error {
	at := backend.Cursor{Block: b, Before: b.First()}
	for _, s := range fr.saved {
		if fr.add(at, mir.FrameSetup, fr.push(s.Reg)); s.Reg == fr.fp {
			fr.add(at, mir.FrameSetup, fr.offsetBy(fr.fp, fr.sp, 0))
		}
	}
	fr.add(at, mir.FrameSetup, fr.offsetBy(fr.sp, fr.sp, fr.savedBytes-int64(fr.f.Frame.StackSize)))
	return fr.err
}

func (fr *frame) Epilogue(b *mir.Block) error {
	at := backend.CursorAt(b, b.FirstTerminator())
	if fr.moves { // the stack pointer must never rise above what is still to be restored
		fr.add(at, mir.FrameDestroy, fr.offsetBy(fr.fp, fr.fp, fr.fpDepth-fr.Shape().EntrySize-fr.savedBytes))
		fr.add(at, mir.FrameDestroy, fr.offsetBy(fr.sp, fr.fp, 0))
	} else {
		fr.add(at, mir.FrameDestroy, fr.offsetBy(fr.sp, fr.sp, int64(fr.f.Frame.StackSize)-fr.savedBytes))
	}
	for _, s := range slices.Backward(fr.saved) {
		fr.add(at, mir.FrameDestroy, fr.pop(s.Reg))
	}
	return fr.err
}

// add inserts code, in which nil stands for an instruction that the machine lacks.
func (fr *frame) add(at backend.Cursor, flags mir.InstrFlags, code []*mir.Instr) {
	if slices.Contains(code, nil) {
		fr.err = fr.f.Unsupportedf(mir.NoPos, "%s lacks an instruction that the frame of '%s' needs", fr.Description.Name, fr.f.Name).
			WithFix("describe a word's load and store at a base and an offset, and an addition to the stack pointer that has no other effect")
		return
	}
	for _, in := range code {
		if at.Add(flags, in); at.Before != nil {
			in.Pos = at.Before.Pos
		}
	}
}

func (fr *frame) Locate(o *mir.StackObject) (base mir.Reg, offset int64) {
	if fr.moves {
		return fr.fp, o.Offset + fr.fpDepth
	}
	return fr.sp, o.Offset + fr.Shape().EntrySize + int64(fr.f.Frame.StackSize)
}
