package aarch64

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	stackAlign = 16
	// shortReach is the largest offset that every load and store of one register encodes.
	shortReach = 255
)

// frames is the machine as the hook for stack frames.
type frames struct{ machine }

func (m frames) Reserved(f *mir.Function) []mir.Reg {
	var regs []mir.Reg
	needs := needsOf(f)
	if needs.framePointer || backend.ReservesFramePointer(f) || m.Triple().IsDarwin() || m.Triple().IsWindows() {
		regs = append(regs, m.R("fp"))
	}
	if needs.basePointer {
		regs = append(regs, m.R("x19"))
	}
	if backend.HasAttribute(f, "speculative_load_hardening") {
		regs = append(regs, m.R("x16"))
	}
	return regs
}

// frameNeeds says what a function needs beside the stack pointer to reach its objects.
type frameNeeds struct {
	allocas      bool // the stack pointer moves as the function runs
	realigns     bool // the prologue rounds the stack pointer down
	framePointer bool
	basePointer  bool // the locals are out of the frame pointer's reach, and there are allocas
}

func needsOf(f *mir.Function) frameNeeds {
	if backend.HasAttribute(f, "naked") {
		return frameNeeds{}
	}
	fr := &f.Frame
	n := frameNeeds{allocas: backend.HasVariableSizedObjects(f), realigns: backend.RealignsStack(f, stackAlign)}
	n.basePointer = (n.allocas || f.HasEHFunclets) && (n.realigns || fr.LocalFrameSize > shortReach)
	// Large arguments would put the emergency slot out of the stack pointer's reach.
	largeCalls := !fr.MaxCallFrameSize.Present || fr.MaxCallFrameSize.Value > shortReach
	n.framePointer = n.allocas || n.realigns || largeCalls || backend.KeepsFramePointer(f) ||
		fr.FrameAddressTaken || fr.HasStackMap || fr.HasPatchPoint || f.HasEHFunclets
	return n
}
