package aarch64

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const slotSize = 8 // of a saved register

// An aapcsFrame is the frame of one function under the AArch64 procedure call standard:
//
//	arguments on the stack
//	saved $x19 to $x28
//	saved $lr and $fp        <- $fp, if there is a frame pointer
//	saved $d8 to $d15
//	padding, if realigned
//	locals                   <- $x19, if there is a base pointer
//	dynamic allocas
//	arguments of calls       <- $sp
type aapcsFrame struct {
	machine
	frameNeeds
	backend.Probes
	f              *mir.Function
	sp, fp, lr, bp mir.Reg
	reserved       []mir.Reg

	needsCFI bool
	exactCFI bool  // it must hold at every instruction, not just at calls
	reach    int64 // the offset up to which no instruction needs a spare register

	hasFrame     bool // as LLVM's hasStackFrame: more than a leaf's few locals
	saved        []backend.SavedReg
	pairs        []savePair // from the top down
	saveSize     int64      // of all the saves, aligned
	recordOffset int64      // of the saved $fp, from the lowest save
	emergency    []*mir.StackObject
	moves        map[*mir.Block]*saveCode
	err          error // from the first step that lacked a register
}

func (m frames) Lower(f *mir.Function, _ bool) (backend.FrameLowering, error) {
	if what := m.unsupported(f); what != "" {
		return nil, f.Unsupportedf(mir.NoPos, "prologepilog does not support %s", what)
	}
	a := &aapcsFrame{
		machine: m.machine, frameNeeds: needsOf(f), f: f, reserved: m.Reserved(f),
		sp: m.R("sp"), fp: m.R("fp"), lr: m.R("lr"), bp: m.R("x19"),
		needsCFI: backend.NeedsCFI(f), reach: shortReach, moves: map[*mir.Block]*saveCode{},
	}
	var err error
	if a.Probes, err = probesOf(f); err != nil {
		return nil, err
	}
	tables, ok := f.Attribute("uwtable")
	a.exactCFI = ok && tables != "sync" && !backend.HasAttribute(f, "minsize")
	for in := range f.Instrs() {
		if err := a.survey(in); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *aapcsFrame) Shape() backend.FrameShape {
	return backend.FrameShape{
		Align: stackAlign, LeafAlign: stackAlign, Realigns: a.realigns,
		ReservesCallFrame:     !a.allocas,
		LowersCallFramesEarly: true,
		EmergencySlotsFirst:   a.framePointer && !a.realigns,
		KeepsLocalBlock:       true,
		FillsHoles:            len(a.saved)%2 != 0,
	}
}

func (a *aapcsFrame) isReserved(r mir.Reg) bool {
	return a.Target.Reserved(r) || slices.Contains(a.reserved, r)
}

func (a *aapcsFrame) AssignSaves(written []mir.Reg) []backend.SavedReg {
	written = slices.DeleteFunc(written, func(r mir.Reg) bool { return a.HasFeature("reserve-" + a.RegName(r)) })
	if a.basePointer && !slices.Contains(written, a.bp) {
		written = append(written, a.bp)
	}
	candidates, _ := a.CalleeSaved(a.f)
	isLarge := a.farthestOffset(len(written)) > a.reach
	if isLarge {
		written = a.provideSpare(candidates, written)
	}
	if a.framePointer {
		written = append(written, a.fp, a.lr)
	}
	for _, r := range candidates {
		if slices.Contains(written, r) {
			a.saved = append(a.saved, backend.SavedReg{Reg: r, Slot: a.newSlot()})
		}
	}
	claim := a.f.TargetInfo.Item("hasStackFrame")
	a.hasFrame = isLarge || len(a.saved) > 0 || claim != nil && claim.Value == "true"
	a.pairSaves()
	return a.saved
}

// farthestOffset estimates the distance from the stack pointer to the highest object.
func (a *aapcsFrame) farthestOffset(saves int) int64 {
	var arguments int64
	for _, o := range a.f.Frame.Fixed {
		arguments = max(arguments, o.Offset)
	}
	return a.Shape().Estimate(a.f) + int64(saves)*slotSize + arguments
}

// provideSpare sees to a register for large offsets: it saves one more than is
// written, or else adds an emergency slot.
func (a *aapcsFrame) provideSpare(candidates, written []mir.Reg) []mir.Reg {
	for _, r := range slices.Backward(candidates) {
		if a.Class("gpr64").Contains(r) && !a.isReserved(r) && !slices.Contains(written, r) {
			if written = append(written, r); !a.isMentioned(r) {
				return written
			}
			break
		}
	}
	a.emergency = []*mir.StackObject{a.newSlot()}
	return written
}

func (a *aapcsFrame) isMentioned(r mir.Reg) bool {
	for in := range a.f.Instrs() {
		if !in.IsDebug() && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg.IsPhysical() && a.Overlap(o.Reg, r) }) {
			return true
		}
	}
	return false
}

func (a *aapcsFrame) newSlot() *mir.StackObject {
	fr := &a.f.Frame
	fr.MaxAlign = max(fr.MaxAlign, slotSize)
	return fr.NewObject(mir.SpillSlot, slotSize, slotSize)
}

func (a *aapcsFrame) EmergencySlots() []*mir.StackObject { return a.emergency }

// Order leaves the locals as they are, for no offset makes an instruction shorter.
func (a *aapcsFrame) Order([]*mir.StackObject) {}
