// Package frame gives a function its stack frame, once registers are allocated: it
// saves the callee-saved registers, places the stack objects, adds the prologue and
// the epilogues, and turns each frame index into a register and an offset.
//
//	                                     PUSH64r killed $rbx
//	                                     $rsp = SUB64ri32 $rsp, 16
//	ADJCALLSTACKDOWN64 0, 0, 0
//	$rbx = LEA64r %stack.0, 1, ...  =>   $rbx = LEA64r $rsp, 1, $noreg, 12, ...
//	CALL64pcrel32 @g                     CALL64pcrel32 @g
//	ADJCALLSTACKUP64 0, 0                $rsp = ADD64ri32 $rsp, 16
//	                                     $rbx = POP64r
//	RET 0                                RET 0
//
// This package decides the order of the steps and the layout. The instructions
// come from the machine's backend.FrameLowering.
package frame

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Options are the settings that the pass heeds.
type Options struct {
	Optimize  bool // order the locals to shorten the code
	LLCCompat bool // number the fixed objects as llc does, and like it forget the local block
	Warn      func(*mir.Diagnostic)
}

type lowering struct {
	Options
	f       *mir.Function
	machine backend.FrameLowering
	shape   backend.FrameShape
	regs    *allocatable.Registers

	saveBlock     *mir.Block
	restoreBlocks []*mir.Block
	saved         []backend.SavedReg
	emergency     []*mir.StackObject
}

// Lower builds f's frame.
func Lower(f *mir.Function, options Options) error {
	hook := machines.Hooks(f.Target).Frame
	if hook == nil {
		return f.Unsupportedf(mir.NoPos, "prologepilog does not support the target %s", f.Target.Name())
	}
	if f.Entry() == nil {
		return nil
	}
	if err := checkSupported(f); err != nil {
		return err
	}
	callFrames, err := measureCallFrames(f)
	if err != nil {
		return err
	}
	f.Frame.MaxAlign = backend.MaxAlign(f)
	machine, err := hook.Lower(f, options.LLCCompat)
	if err != nil {
		return err
	}
	prober, _ := machine.(backend.Prober)
	if prober == nil && backend.HasAttribute(f, "probe-stack") {
		return f.Unsupportedf(mir.NoPos, `prologepilog does not support the attribute "probe-stack" on %s`, f.Target.Name())
	}
	l := lowering{Options: options, f: f, machine: machine, shape: machine.Shape(), regs: allocatable.Of(f)}
	if !l.regs.KnowsConvention {
		return f.Unsupportedf(mir.NoPos, "prologepilog does not support the calling convention of '%s'", f.Name)
	}
	if l.shape.LowersCallFramesEarly {
		for _, pseudo := range callFrames {
			machine.LowerCallFrame(pseudo)
		}
		for b := range f.Blocks() {
			b.CallFrameSize = 0
		}
	}
	oldFixed := len(f.Frame.Fixed)
	if err := l.build(); err != nil {
		return err
	}
	if prober != nil {
		for _, loop := range prober.ProbeLoops() {
			l.addLoop(loop)
		}
	}
	if finisher, ok := machine.(backend.FrameFinisher); ok {
		finisher.Finish()
	}
	if err := l.resolveIndices(); err != nil {
		return err
	}
	if l.LLCCompat {
		numberNewestFirst(&f.Frame, oldFixed)
	}
	f.Frame.SavePoints, f.Frame.RestorePoints = nil, nil
	return nil
}

// build lays out the frame and adds the code that enters and leaves it.
func (l *lowering) build() error {
	if backend.HasAttribute(l.f, "naked") {
		return l.layOut()
	}
	l.chooseBlocks()
	parameters := takeParameterValues(l.saveBlock)
	l.saveRegisters()
	l.shape = l.machine.Shape()
	if err := l.layOut(); err != nil {
		return err
	}
	if err := l.machine.Prologue(l.saveBlock); err != nil {
		return err
	}
	for _, b := range l.restoreBlocks {
		if err := l.machine.Epilogue(b); err != nil {
			return err
		}
	}
	l.saveBlock.InsertBefore(l.saveBlock.First(), parameters...)
	for _, s := range l.saved {
		l.keepIfRead(s.Reg)
	}
	return nil
}

func checkSupported(f *mir.Function) error {
	for _, name := range []string{"split-stack", "zero-call-used-regs"} {
		if value, ok := f.Attribute(name); ok && value != "skip" {
			return f.Unsupportedf(mir.NoPos, "prologepilog does not support the attribute %q", name)
		}
	}
	fr := &f.Frame
	switch {
	case f.HasEHFunclets:
		return f.Unsupportedf(mir.NoPos, "prologepilog does not support exception funclets")
	case len(fr.SavePoints) > 1 || len(fr.RestorePoints) > 1:
		return f.Unsupportedf(mir.NoPos, "prologepilog does not support several save or restore points")
	case len(fr.SavePoints) != len(fr.RestorePoints):
		return f.Errorf(mir.NoPos, "function '%s' must have both a savePoint and a restorePoint, or neither", f.Name)
	}
	for _, o := range slices.Concat(fr.Fixed, fr.Objects) {
		if o.StackID != mir.DefaultStack && o.StackID != mir.NoAllocStack {
			return f.Unsupportedf(o.Pos, "prologepilog does not support %s, which is not on the default stack", o)
		}
	}
	return nil
}

// measureCallFrames records the size of the largest call frame, and returns the
// pseudos that open and close them. On its way it refuses lifetime markers.
func measureCallFrames(f *mir.Function) ([]*mir.Instr, error) {
	var pseudos []*mir.Instr
	var largest uint64
	for in := range f.Instrs() {
		if in.Is(targets.LifetimeStart) || in.Is(targets.LifetimeEnd) {
			return nil, f.Unsupportedf(in.Pos, "prologepilog does not support %s, which must be gone before the frame is built", in.Op.Name).
				WithFix("run llc's stack-coloring first, or delete the markers: they only let objects share room")
		} else if !backend.IsCallFramePseudo(in) {
			continue
		}
		size := &in.Operands[0]
		if !size.IsImm() || size.Imm < 0 {
			return nil, f.Errorf(size.Pos, "the size of a call frame must be a number, 0 or more")
		}
		pseudos, largest = append(pseudos, in), max(largest, uint64(size.Imm))
	}
	f.Frame.MaxCallFrameSize = mir.Some(largest)
	return pseudos, nil
}

// numberNewestFirst moves the fixed objects from index old on to the front, as llc lists them.
func numberNewestFirst(fr *mir.Frame, old int) {
	slices.Reverse(fr.Fixed[:old])
	slices.Reverse(fr.Fixed)
	for id, o := range fr.Fixed {
		o.ID = id
	}
}
