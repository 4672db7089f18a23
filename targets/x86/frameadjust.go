package x86

import (
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	longestStep = math.MaxInt32 // that one instruction moves the stack pointer by
	mostSteps   = 8
)

// allocate lowers the stack pointer in a prologue.
func (x *sysVFrame) allocate(c backend.Cursor, size int64) error {
	rax := x.R("rax")
	raxIsLive := slices.ContainsFunc(c.Block.LiveIns, func(l mir.LiveIn) bool { return x.Overlap(l.Reg, rax) })
	keepFlags := backend.HasLiveIn(c.Block, x.flags)
	if size > longestStep && !raxIsLive && !keepFlags {
		x.moveThrough(c, mir.FrameSetup, "SUB64rr", rax, size)
		return nil
	}
	return x.inSteps(size, func(step int64) {
		if step == slotSize {
			c.Add(mir.FrameSetup, x.Instr("PUSH64r", mir.Use(rax).With(mir.Undef)))
		} else {
			c.Add(mir.FrameSetup, x.moveStack(-step, keepFlags))
		}
	})
}

// release raises the stack pointer in an epilogue.
func (x *sysVFrame) release(c backend.Cursor, size int64) error {
	keepFlags := x.flagsLiveAtTerminators(c.Block)
	if size < 0 {
		c.Add(mir.FrameSetup, x.moveStack(size, keepFlags))
		return nil
	}
	scratch := x.deadAtReturn(c.Before)
	if size > longestStep && scratch != mir.NoReg && !keepFlags {
		x.moveThrough(c, mir.FrameDestroy, "ADD64rr", scratch, size)
		return nil
	}
	return x.inSteps(size, func(step int64) {
		if step == slotSize && scratch != mir.NoReg {
			c.Add(mir.FrameDestroy, x.Instr("POP64r", mir.Def(scratch)))
		} else {
			c.Add(mir.FrameDestroy, x.moveStack(step, keepFlags))
		}
	})
}

func (x *sysVFrame) inSteps(size int64, take func(step int64)) error {
	if size > mostSteps*longestStep {
		return x.f.Unsupportedf(mir.NoPos, "prologepilog does not support a frame of 16 GiB or more with no free register to hold its size")
	}
	for ; size > 0; size -= longestStep {
		take(min(size, longestStep))
	}
	return nil
}

func (x *sysVFrame) moveThrough(c backend.Cursor, flags mir.InstrFlags, opcode string, scratch mir.Reg, size int64) {
	load := "MOV64ri"
	if size <= math.MaxUint32 {
		load = "MOV32ri64"
	}
	c.Add(flags, x.Instr(load, mir.Def(scratch), mir.Imm(size)))
	c.Add(0, x.arithmetic(opcode, mir.Use(scratch)))
}

// moveStack returns the instruction that adds n to the stack pointer.
func (x *sysVFrame) moveStack(n int64, keepFlags bool) *mir.Instr {
	switch {
	case keepFlags || x.prefersLEA:
		return x.stackPointerFrom(x.rsp, n)
	case n < 0:
		return x.arithmetic("SUB64ri32", mir.Imm(-n))
	}
	return x.arithmetic("ADD64ri32", mir.Imm(n))
}

// arithmetic returns an operation on the stack pointer whose flags nothing reads.
func (x *sysVFrame) arithmetic(opcode string, by mir.Operand) *mir.Instr {
	in := x.Instr(opcode, mir.Def(x.rsp), mir.Use(x.rsp), by)
	in.Operands[len(in.Operands)-1].Set(mir.Dead, true)
	return in
}

func (x *sysVFrame) stackPointerFrom(base mir.Reg, offset int64) *mir.Instr {
	return x.Instr("LEA64r", mir.Def(x.rsp), mir.Use(base), mir.Imm(1), mir.Use(mir.NoReg), mir.Imm(offset), mir.Use(mir.NoReg))
}

func (x *sysVFrame) flagsLiveAtTerminators(b *mir.Block) bool {
	for in := b.FirstTerminator(); in != nil; in = in.Next() {
		written := false
		for _, o := range in.Operands {
			if o.Reg == x.flags && !o.IsDef() {
				return true
			}
			written = written || o.Reg == x.flags
		}
		if written {
			return false
		}
	}
	return slices.ContainsFunc(b.Succs(), func(e mir.Edge) bool { return backend.HasLiveIn(e.To, x.flags) })
}

// deadAtReturn returns a register that holds nothing before in, if in leaves the function.
func (x *sysVFrame) deadAtReturn(in *mir.Instr) mir.Reg {
	if in == nil || !in.Op.Has(targets.Return) || len(in.Block().Succs()) > 0 {
		return mir.NoReg
	}
	for _, r := range x.Regs("rax rcx rdx rsi rdi r8 r9 r10 r11") {
		reads := func(o mir.Operand) bool { return o.Reg.IsPhysical() && o.Reads() && x.Overlap(o.Reg, r) }
		if !slices.ContainsFunc(in.Operands, reads) && !slices.Contains(x.f.CalleeSaved, r) {
			return r
		}
	}
	return mir.NoReg
}

// absorbPrevious erases a move of the stack pointer just before c, if it can be added
// to one of n bytes, and returns its amount.
func (x *sysVFrame) absorbPrevious(c backend.Cursor, n int64) int64 {
	in := c.Prev()
	for in != nil && in.IsDebug() {
		in = in.Prev()
	}
	if in != nil && in.Is(targets.CFIInstruction) {
		in = in.Prev()
	}
	amount, ok := x.stackMove(in, n)
	if ok {
		eraseWithCFI(in, c.Before)
	}
	return amount
}

// stackMove returns what in adds to the stack pointer, if that plus n fits one instruction.
func (x *sysVFrame) stackMove(in *mir.Instr, n int64) (amount int64, ok bool) {
	if in == nil || len(in.Operands) < 3 || in.Operands[0].Reg != x.rsp || in.Operands[1].Reg != x.rsp {
		return 0, false
	}
	by := in.Operands[2]
	switch in.Op.Name {
	case "ADD64ri32":
	case "SUB64ri32":
		by.Imm = -by.Imm
	default:
		return 0, false
	}
	if sum := by.Imm + n; !by.IsImm() || max(sum, -sum) >= longestStep {
		return 0, false
	}
	return by.Imm, true
}

// eraseWithCFI erases a move of the stack pointer and the directive that reports it,
// unless that is keep. It returns what follows them.
func eraseWithCFI(move, keep *mir.Instr) *mir.Instr {
	next := move.Next()
	move.Erase()
	if next == nil || next == keep || !next.Is(targets.CFIInstruction) {
		return next
	}
	if cfi, ok := next.Operands[0].Value.(*mir.CFI); ok && (cfi.Op == mir.CFIDefCFAOffset || cfi.Op == mir.CFIAdjustCFAOffset) {
		defer next.Erase()
		return next.Next()
	}
	return next
}
