package x86

import (
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// frames is the machine as the hook for stack frames.
type frames struct{ machine }

func (m frames) Reserved(f *mir.Function) []mir.Reg {
	var regs []mir.Reg
	needs := needsOf(f)
	if needs.framePointer || backend.ReservesFramePointer(f) {
		regs = append(regs, m.R("rbp"))
	}
	if needs.basePointer && m.is64Bit() {
		regs = append(regs, m.R("rbx"))
	} else if needs.basePointer {
		regs = append(regs, m.R("esi"))
	}
	return regs
}

// frameNeeds says what a function needs beside the stack pointer to reach its objects.
type frameNeeds struct {
	realigns     bool // the prologue rounds the stack pointer down
	framePointer bool
	basePointer  bool // the stack pointer both is realigned and moves later on
}

func needsOf(f *mir.Function) frameNeeds {
	if backend.HasAttribute(f, "naked") {
		return frameNeeds{}
	}
	fr := &f.Frame
	moves := backend.HasVariableSizedObjects(f) || fr.HasOpaqueSPAdjustment
	realigns := backend.RealignsStack(f, stackAlignment(f))
	return frameNeeds{
		realigns:    realigns,
		basePointer: realigns && moves,
		framePointer: realigns || moves || backend.KeepsFramePointer(f) || fr.FrameAddressTaken ||
			fr.HasStackMap || fr.HasPatchPoint || f.CallsUnwindInit || f.CallsEHReturn || f.HasEHFunclets,
	}
}

// stackAlignment returns the alignment of the stack at a call, which a module may set.
func stackAlignment(f *mir.Function) uint64 {
	flag, _ := irindex.Open(f.Module.IR).ModuleFlag("override-stack-alignment")
	if align, err := strconv.ParseUint(flag, 10, 32); err == nil && align != 0 {
		return align
	}
	return f.Target.StackAlignment()
}
