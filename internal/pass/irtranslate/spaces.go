package irtranslate

// Address spaces, on a described machine. The routines for memory know only space 0.

import (
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// isApart reports whether r points into another memory than space 0.
func (t *translator) isApart(r mir.Reg) bool {
	return t.Machine != nil && t.Machine.SpaceIndex(int(t.typeOf(r).AddrSpace)) != 0
}

// bulkByBytes is like bulk, but adds a loop. flags are those of its accesses.
func (t *translator) bulkByBytes(opcode gop.Op, to, from, size mir.Reg, flags mir.MemFlags) {
	word, access := t.Word(), mir.MemOperand{Flags: flags, BaseAlign: 1}
	number := func(n int64) mir.Operand { return mir.Use(t.Constant(word, n)) }
	size = t.resize(size, word.Bits(), gop.ZExt)
	first, step := number(0), number(1)
	if opcode == gop.MemMove {
		down := mir.Use(t.compare(mir.IntUGT, t.bitsOf(to), t.bitsOf(from)))
		first = mir.Use(t.Value(gop.Select, word, down, mir.Use(t.Value(gop.Sub, word, mir.Use(size), step)), first))
		step = mir.Use(t.Value(gop.Select, word, down, number(-1), step))
	}
	before, after, loop := t.Block, t.continuation(), t.continuation()
	t.jumpIf(t.compare(mir.IntEQ, size, number(0).Reg), after, loop)

	t.Block = loop
	next := t.F.NewGenericVReg(word)
	offset := mir.Use(t.Value(gop.Phi, word, first, mir.Ref(before), mir.Use(next), mir.Ref(loop)))
	at := func(base mir.Reg) mir.Reg { return t.Value(gop.PtrAdd, t.typeOf(base), mir.Use(base), offset) }
	if opcode != gop.MemSet {
		from = t.Load(mir.Scalar(8), at(from), access)
	}
	t.Store(from, at(to), access)
	t.Do(gop.Add, mir.Def(next), offset, step)
	t.jumpIf(t.compare(mir.IntULT, next, size), loop, after) // going down, it ends at -1
	t.Block = after
}
