package x86

import (
	"cmp"
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	slotSize    = 8   // of a push, and of the return address
	redZoneSize = 128 // bytes below the stack pointer that a signal leaves alone
)

// A sysVFrame is the frame of one function under the x86-64 System V ABI:
//
//	arguments on the stack
//	return address
//	the caller's $rbp        <- $rbp, if there is a frame pointer
//	callee-saved registers
//	padding, if realigned
//	locals                   <- $rbx, if there is a base pointer
//	dynamic allocas
//	arguments of calls       <- $rsp
//	red zone                    holds locals in a function that makes no call
type sysVFrame struct {
	machine
	frameNeeds
	backend.Probes
	f                    *mir.Function
	rsp, rbp, rbx, flags mir.Reg

	align           uint64
	needsCFI        bool
	hasAllocas      bool
	hasLandingPads  bool
	pushesArguments bool
	prefersLEA      bool // for moving the stack pointer
	saved           []backend.SavedReg
}

func (m frames) Lower(f *mir.Function, _ bool) (backend.FrameLowering, error) {
	if what := m.unsupported(f); what != "" {
		return nil, f.Unsupportedf(mir.NoPos, "prologepilog does not support %s", what)
	}
	x := &sysVFrame{
		machine: m.machine, frameNeeds: needsOf(f), f: f,
		rsp: m.R("rsp"), rbp: m.R("rbp"), rbx: m.R("rbx"), flags: m.R("eflags"),
		align: stackAlignment(f), needsCFI: backend.NeedsCFI(f), hasAllocas: backend.HasVariableSizedObjects(f),
		prefersLEA: m.tuning(f).HasFeature("lea-sp"),
	}
	if !backend.HasAttribute(f, "no-stack-arg-probe") {
		var err error
		if x.Probes, err = backend.ProbesOf(f, f.Attribute, slotSize); err != nil {
			return nil, err
		}
	}
	for b := range f.Blocks() {
		x.hasLandingPads = x.hasLandingPads || b.IsLandingPad
		for in := range b.Instrs() {
			if err := x.survey(in); err != nil {
				return nil, err
			}
		}
	}
	return x, nil
}

// unsupported names what keeps f from having a System V frame, or returns "".
func (m frames) unsupported(f *mir.Function) string {
	ir := irindex.FunctionOf(f.Module.IR, f.Name)
	isAsync := func(p irindex.Param) bool { return slices.Contains(p.Attributes, "swiftasync") }
	amx := f.TargetInfo.Item("amxProgModel")
	switch {
	case m.PointerBits() != 64:
		return "x86 with 32-bit pointers"
	case m.Triple().IsWindows() || m.Triple().ObjectFormat() == "coff":
		return "Windows frames"
	case f.CallsEHReturn:
		return "callsEHReturn"
	case !backend.HasCConvention(f) || slices.ContainsFunc(ir.Params(), isAsync):
		return "the calling convention of '" + f.Name + "'"
	case m.HasFeature("push2pop2") || m.HasFeature("ppx"):
		return "APX's pushes (the features push2pop2 and ppx)"
	case amx != nil && amx.Value == "ManagedRA":
		return "AMX tile registers"
	}
	for _, r := range f.CalleeSaved {
		if !m.Class("gr64").Contains(r) {
			return "saving " + f.RegName(r)
		}
	}
	return ""
}

// survey notes what in means for the frame, or refuses it.
func (x *sysVFrame) survey(in *mir.Instr) error {
	switch {
	case backend.IsCallFramePseudo(in):
		own := &in.Operands[ownShareOperand(in)]
		if !own.IsImm() {
			return x.f.Errorf(own.Pos, "this operand of %s must be a number", in.Op.Name)
		}
		x.pushesArguments = x.pushesArguments || in.Op.Has(targets.FrameSetup) && own.Imm != 0
	case isTailCallPseudo(in.Op):
		if by := &in.Operands[tailCallShiftOperand(x.machine, in.Op)]; by.Imm != 0 {
			return x.f.Unsupportedf(by.Pos, "prologepilog does not support a tail call that moves the return address")
		}
	case x.framePointer && (in.IsInlineAsm() || in.Op.Has(targets.Call)):
		if x.clobbers(in, x.rbp) || x.basePointer && x.clobbers(in, x.rbx) {
			return x.f.Unsupportedf(in.Pos, "prologepilog does not support an instruction that clobbers the frame or base pointer")
		}
	}
	return nil
}

func (x *sysVFrame) clobbers(in *mir.Instr, r mir.Reg) bool {
	return slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
		mask := o.RegMask()
		return mask != nil && !mask.Preserves(r) || o.IsDef() && o.Reg.IsPhysical() && x.Overlap(o.Reg, r)
	})
}

func (x *sysVFrame) reservesCallFrame() bool { return !x.hasAllocas && !x.pushesArguments }

func (x *sysVFrame) Shape() backend.FrameShape {
	steadyFramePointer := x.framePointer && !x.realigns
	return backend.FrameShape{
		Align: x.align, LeafAlign: 1, EntrySize: slotSize, Realigns: x.realigns,
		ReservesCallFrame:     x.reservesCallFrame(),
		LowersCallFramesEarly: x.reservesCallFrame() || steadyFramePointer || x.basePointer,
		EmergencySlotsFirst:   steadyFramePointer,
	}
}

func (x *sysVFrame) AssignSaves(written []mir.Reg) []backend.SavedReg {
	if x.basePointer && !slices.Contains(written, x.rbx) {
		written = slices.Insert(written, 0, x.rbx)
	}
	known := x.align
	if x.realigns && backend.HasAttribute(x.f, "stackrealign", "alignstack") {
		known = 1
	}
	offset := int64(-slotSize)
	push := func() *mir.StackObject {
		offset -= slotSize
		return x.f.Frame.NewFixedObject(mir.SpillSlot, offset, slotSize, min(known, uint64(offset&-offset)))
	}
	if x.framePointer {
		push()
		written = slices.DeleteFunc(written, func(r mir.Reg) bool { return r == x.rbp })
	}
	x.saved = make([]backend.SavedReg, len(written))
	for i, r := range slices.Backward(written) {
		x.saved[i] = backend.SavedReg{Reg: r, Slot: push()}
	}
	x.f.Frame.CodeViewSaveSize = uint64(x.savedSize())
	return x.saved
}

// savedSize returns the bytes that the saved registers take, without the frame pointer.
func (x *sysVFrame) savedSize() int64 { return int64(len(x.saved)) * slotSize }

func (x *sysVFrame) EmergencySlots() []*mir.StackObject {
	if x.Shape().Estimate(x.f) <= math.MaxInt32 {
		return nil
	}
	return []*mir.StackObject{x.f.Frame.NewObject(mir.DefaultObject, slotSize, slotSize)}
}

// Order puts the objects with the most uses for their size nearest the register that
// addresses them, where a displacement takes one byte.
func (x *sysVFrame) Order(locals []*mir.StackObject) {
	uses := make(map[*mir.StackObject]uint64, len(locals))
	for in := range x.f.Instrs() {
		for i := range in.Operands {
			if o := in.Operands[i].StackObject(); o != nil && !in.IsDebug() {
				uses[o]++
			}
		}
	}
	type weighed struct {
		object            *mir.StackObject
		uses, size, align uint64
	}
	all := make([]weighed, len(locals))
	for i, o := range locals {
		all[i] = weighed{o, uses[o], cmp.Or(uint64(uint32(o.Size)), 4), max(o.Align, 1)} // as llc weighs it
	}
	slices.SortStableFunc(all, func(a, b weighed) int {
		return cmp.Or(cmp.Compare(a.uses*b.size, b.uses*a.size), cmp.Compare(a.align, b.align))
	})
	for i := range all {
		locals[i] = all[i].object
	}
	if x.framePointer && !x.realigns {
		slices.Reverse(locals)
	}
}
