package x86

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// dwarfArgsSize is DW_CFA_GNU_args_size: the bytes to drop on the way to a landing pad.
const dwarfArgsSize = 0x2e

// ownShareOperand returns the operand of a call-frame pseudo that counts the bytes
// which the sequence moves by itself: by pushing arguments, or by the callee's pop.
func ownShareOperand(pseudo *mir.Instr) int {
	if pseudo.Op.Has(targets.FrameSetup) {
		return 2
	}
	return 1
}

func isTailCallPseudo(op *targets.Opcode) bool {
	return op.Has(targets.Return) && strings.HasPrefix(op.Name, "TCRETURN")
}

// tailCallShiftOperand returns the operand that says how far a tail call moves the return address.
func tailCallShiftOperand(m machine, op *targets.Opcode) int {
	if m.addressStart(op) == 0 {
		return addressLength
	}
	return 1
}

func (x *sysVFrame) StackGrowth(in *mir.Instr) int64 {
	switch {
	case backend.IsCallFramePseudo(in):
		size := backend.AlignUp(in.Operands[0].Imm, x.align) - in.Operands[ownShareOperand(in)].Imm
		if in.Op.Has(targets.FrameDestroy) {
			return -size
		}
		return size
	case in.Op.Has(targets.Call):
		for next := in.Next(); next != nil && !next.Op.Has(targets.Call); next = next.Next() {
			if next.Op.Has(targets.FrameDestroy) {
				return -next.Operands[ownShareOperand(next)].Imm
			}
		}
	case strings.HasPrefix(in.Op.Name, "PUSH64"):
		return slotSize
	}
	return 0
}

func (x *sysVFrame) LowerCallFrame(pseudo *mir.Instr) *mir.Instr {
	next, closes := pseudo.Next(), pseudo.Op.Has(targets.FrameDestroy)
	c := backend.Cursor{Block: pseudo.Block(), Before: next, DebugLoc: pseudo.DebugLoc}
	size, own := backend.AlignUp(pseudo.Operands[0].Imm, x.align), pseudo.Operands[ownShareOperand(pseudo)].Imm
	pseudo.Erase()
	if closes && isDeadEnd(c) {
		return next
	}
	if x.reservesCallFrame() {
		if closes && own != 0 { // take back what the callee popped
			for c.Prev() != nil && !c.Prev().Op.Has(targets.Call) {
				c.Before = c.Prev()
			}
			c.Add(0, x.moveStack(-own, backend.HasLiveIn(c.Block, x.flags)))
		}
		return next
	}
	c.Before = backend.SkipDebug(next)
	if !closes && x.hasLandingPads && x.pushesArguments {
		c.AddCFI(0, mir.CFI{Op: mir.CFIEscape, Bytes: binary.AppendUvarint([]byte{dwarfArgsSize}, uint64(size))})
	}
	switch {
	case size == 0:
	case closes:
		x.describeMove(c, own)
		x.moveAroundCall(&c, size-own)
	default:
		x.moveAroundCall(&c, own-size)
	}
	if next != nil && next.Block() == nil {
		return c.Before
	}
	return next
}

// isDeadEnd reports whether no code runs after c, unless by an exception.
func isDeadEnd(c backend.Cursor) bool {
	for in := c.Before; in != nil; in = in.Next() {
		if !in.Op.Has(targets.Meta) {
			return false
		}
	}
	return !slices.ContainsFunc(c.Block.Succs(), func(e mir.Edge) bool { return !e.To.IsLandingPad })
}

// moveAroundCall adds n to the stack pointer, in one with any move on either side of c.
func (x *sysVFrame) moveAroundCall(c *backend.Cursor, n int64) {
	if n == 0 {
		return
	}
	n += x.absorbPrevious(*c, n)
	if amount, ok := x.stackMove(c.Before, n); ok {
		n, c.Before = n+amount, backend.SkipDebug(eraseWithCFI(c.Before, nil))
	}
	if n != 0 && !x.popAfterCall(*c, n) {
		c.Add(0, x.moveStack(n, backend.HasLiveIn(c.Block, x.flags)))
	}
	x.describeMove(*c, n)
}

// describeMove tells the unwinder that the stack pointer rose by n.
func (x *sysVFrame) describeMove(c backend.Cursor, n int64) {
	if n != 0 && x.needsCFI && !x.framePointer {
		c.AddCFI(0, mir.CFI{Op: mir.CFIAdjustCFAOffset, Offset: -n})
	}
}

// popAfterCall drops one or two slots by pops, which are shorter than an addition,
// if size comes first and the call before c leaves a register dead.
func (x *sysVFrame) popAfterCall(c backend.Cursor, n int64) bool {
	call := c.Prev()
	if n != slotSize && n != 2*slotSize || call == nil || !call.Op.Has(targets.Call) || len(call.Operands) < 2 ||
		call.Operands[1].RegMask() == nil || !backend.HasAttribute(x.f, "minsize") {
		return false
	}
	dead := slices.DeleteFunc(x.Regs("rax rcx rdx rsi rdi"), func(r mir.Reg) bool {
		isResult := func(o mir.Operand) bool { return o.IsDef() && x.Overlap(o.Reg, r) }
		return call.Operands[1].RegMask().Preserves(r) || slices.ContainsFunc(call.Operands, isResult)
	})
	if len(dead) == 0 {
		return false
	}
	for i := range int(n / slotSize) {
		c.Add(0, x.Instr("POP64r", mir.Def(dead[i%len(dead)])))
	}
	return true
}
