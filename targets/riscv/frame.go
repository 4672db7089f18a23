package riscv

import (
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// frames is the machine as the hook for stack frames.
type frames struct{ machine }

func (m frames) Reserved(f *mir.Function) []mir.Reg {
	var regs []mir.Reg
	needs := m.needsOf(f)
	if needs.framePointer {
		regs = append(regs, m.R("x8"))
	}
	if needs.basePointer {
		regs = append(regs, m.R("x9"))
	}
	return regs
}

// frameNeeds says what a function needs beside the stack pointer to reach its objects.
type frameNeeds struct {
	realigns     bool // the prologue rounds the stack pointer down
	framePointer bool
	basePointer  bool // the stack pointer both is realigned and moves later on
	movesAtCalls bool // each call makes room for its own arguments
}

func (m machine) needsOf(f *mir.Function) frameNeeds {
	if backend.HasAttribute(f, "naked") {
		return frameNeeds{}
	}
	fr, dynamic := &f.Frame, backend.HasVariableSizedObjects(f)
	n := frameNeeds{realigns: backend.RealignsStack(f, m.stackAlignment(f))}
	n.framePointer = n.realigns || dynamic || backend.KeepsFramePointer(f) || fr.FrameAddressTaken
	// With vectors, LLVM allows for scalable objects whether or not there are any.
	n.movesAtCalls = dynamic || n.framePointer && m.HasFeature("zve32x")
	n.basePointer = n.realigns && (dynamic || n.movesAtCalls && fr.MaxCallFrameSize != mir.Some[uint64](0))
	return n
}

// stackAlignment returns the alignment of the stack at a call.
func (m machine) stackAlignment(f *mir.Function) uint64 {
	if abi.RISCVVariant(f.Module, m.Target) == 'e' {
		return 8
	}
	return 16
}
