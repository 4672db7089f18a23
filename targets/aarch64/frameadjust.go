package aarch64

import (
	"iter"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An addition takes 12 bits, which it may shift by as many.
const (
	addendBits = 12
	maxAddend  = 1<<addendBits - 1
)

// An emitter adds frame code at one place.
type emitter struct {
	*aapcsFrame
	backend.Cursor
	flags mir.InstrFlags
}

// addends splits offset into parts that each fit an addition. Zero has one part.
func addends(offset int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for {
			part := max(-maxAddend<<addendBits, min(offset, maxAddend<<addendBits))
			if high := part / (1 << addendBits); high != 0 {
				part = high << addendBits
			}
			if offset -= part; !yield(part) || offset == 0 {
				return
			}
		}
	}
}

// addition returns to = from + addend. suffix is "S" to set the flags.
func (m machine) addition(suffix string, to, from mir.Reg, addend int64) *mir.Instr {
	verb, shift := "ADD", int64(0)
	if addend < 0 {
		verb, addend = "SUB", -addend
	}
	if addend > maxAddend {
		shift = addendBits
	}
	return m.Instr(verb+suffix+"Xri", mir.Def(to), mir.Use(from), mir.Imm(addend>>shift), mir.Imm(shift))
}

// add sets to = from + offset.
func (e emitter) add(to, from mir.Reg, offset int64) {
	if to == from && offset == 0 {
		return
	}
	for part := range addends(offset) {
		e.Add(e.flags, e.addition("", to, from, part))
		from = to
	}
}

// moveStack takes the stack pointer from one depth in the frame to another, and may
// describe each step to the unwinder.
func (e emitter) moveStack(depth, to int64, describe bool) {
	if depth == to {
		return
	}
	for part := range addends(depth - to) {
		e.Add(e.flags, e.addition("", e.sp, e.sp, part))
		if depth -= part; describe {
			e.AddCFI(e.flags, mir.CFI{Op: mir.CFIDefCFAOffset, Offset: depth})
		}
	}
}

// cfi adds a directive as LLVM does: with no debug location, and naming the first
// register that has the DWARF number.
func (e emitter) cfi(directive mir.CFI) {
	if directive.Reg != mir.NoReg {
		number, _ := e.DwarfNumber(directive.Reg)
		directive.Reg, _ = e.DwarfReg(number)
	}
	backend.Cursor{Block: e.Block, Before: e.Before}.AddCFI(e.flags, directive)
}

// spare returns a register that holds nothing here, and needs no saving.
func (e emitter) spare() mir.Reg {
	preserved, _ := e.CalleeSaved(e.f)
	live := liveness.UnitsBefore(e.Block, e.Before)
	live.AddLiveIns(e.Block)
	for _, r := range slices.Concat(e.Regs("x9"), e.Class("gpr64").Regs) {
		if !e.isReserved(r) && !slices.Contains(preserved, r) && !live.IsLive(r) {
			return r
		}
	}
	e.refuse("realigning or probing the stack where no register is free")
	return mir.NoReg
}

func (e emitter) refuse(what string) {
	if e.err == nil {
		e.err = e.f.Unsupportedf(e.Block.Pos, "prologepilog does not support %s", what)
	}
}

func (a *aapcsFrame) LowerCallFrame(pseudo *mir.Instr) *mir.Instr {
	e, next := emitter{a, backend.CursorAt(pseudo.Block(), pseudo), 0}, pseudo.Next()
	var popped int64 // by the callee
	if pseudo.Op.Has(targets.FrameDestroy) {
		popped = pseudo.Operands[1].Imm
	}
	switch growth := a.StackGrowth(pseudo); {
	case !a.allocas:
		e.add(a.sp, a.sp, -popped)
	case a.Probed() && growth >= maxUnprobed:
		e.flags = mir.FrameSetup
		e.growProbed(0, growth, false)
	case popped == 0:
		e.add(a.sp, a.sp, -growth)
	}
	pseudo.Erase()
	return next
}

func (a *aapcsFrame) StackGrowth(in *mir.Instr) int64 {
	switch {
	case in.Op.Has(targets.FrameSetup):
		return backend.AlignUp(in.Operands[0].Imm, stackAlign)
	case in.Op.Has(targets.FrameDestroy):
		return -backend.AlignUp(in.Operands[0].Imm, stackAlign)
	}
	return 0
}
