package aarch64

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// A savePair is what one instruction saves: two neighbors of a file, or one register.
type savePair struct {
	regs   []backend.SavedReg // from the top down
	width  string             // X or D, as in the opcode
	offset int64              // from the lowest save
}

// saveCode holds the stores and the loads of the saved registers in one block, in
// the order in which they run. Each addresses its slot from the lowest save.
type saveCode struct{ stores, loads []*mir.Instr }

func (a *aapcsFrame) pairSaves() {
	widthOf := func(s backend.SavedReg) string {
		if a.Class("gpr64").Contains(s.Reg) {
			return "X"
		}
		return "D"
	}
	a.saveSize = backend.AlignUp(int64(len(a.saved))*slotSize, stackAlign)
	offset, needsGap := a.saveSize, len(a.saved)%2 != 0
	for rest := a.saved; len(rest) > 0; {
		n := 1
		// In a frame record, $lr must pair with $fp.
		if len(rest) > 1 && widthOf(rest[0]) == widthOf(rest[1]) && (!a.framePointer || rest[1].Reg != a.lr) {
			n = 2
		}
		offset -= int64(n) * slotSize
		if needsGap && n == 1 && offset%stackAlign != 0 {
			offset, needsGap = offset-slotSize, false
			rest[0].Slot.Align = stackAlign
			a.f.Frame.MaxAlign = max(a.f.Frame.MaxAlign, stackAlign)
		}
		if rest[0].Reg == a.lr {
			a.recordOffset = offset
		}
		a.pairs = append(a.pairs, savePair{rest[:n], widthOf(rest[0]), offset})
		rest = rest[n:]
	}
}

func (a *aapcsFrame) codeIn(b *mir.Block) *saveCode {
	if a.moves[b] == nil {
		a.moves[b] = new(saveCode)
	}
	return a.moves[b]
}

func (a *aapcsFrame) Save(b *mir.Block) {
	c, code := backend.Cursor{Block: b, Before: b.First()}, a.codeIn(b)
	for _, p := range slices.Backward(a.pairs) {
		for _, s := range p.regs {
			if !a.isReserved(s.Reg) {
				b.LiveIns = append(b.LiveIns, mir.LiveIn{Reg: s.Reg, Lanes: mir.AllLanes}) // even twice, as llc does
			}
		}
		code.stores = append(code.stores, c.Add(mir.FrameSetup, a.transferPair(p, mir.Store)))
	}
}

func (a *aapcsFrame) Restore(b *mir.Block) {
	c, code := backend.CursorAt(b, b.FirstTerminator()), a.codeIn(b)
	for _, p := range a.pairs {
		code.loads = append(code.loads, c.Add(mir.FrameDestroy, a.transferPair(p, mir.Load)))
	}
}

func (a *aapcsFrame) transferPair(p savePair, direction mir.MemFlags) *mir.Instr {
	var operands []mir.Operand
	var mem []mir.MemOperand
	for _, s := range slices.Backward(p.regs) {
		o := mir.Def(s.Reg)
		if direction == mir.Store {
			o = mir.Use(s.Reg)
			o.Set(mir.Killed, !slices.ContainsFunc(a.f.LiveIns, func(arg mir.Argument) bool { return arg.Reg == s.Reg }))
		}
		operands = append(operands, o)
		mem = append(mem, mir.MemOperand{Flags: direction, Type: mir.Scalar(8 * slotSize), Base: s.Slot, BaseAlign: slotSize})
	}
	in := a.Instr(p.opcode(direction, "ui", "i"), append(operands, mir.Use(a.sp), mir.Imm(p.offset/slotSize))...)
	in.Mem = mem
	return in
}

// opcode spells the load or store of p, given the addressing mode for one register and for two.
func (p savePair) opcode(direction mir.MemFlags, single, double string) string {
	verb := "LD"
	if direction == mir.Store {
		verb = "ST"
	}
	if len(p.regs) == 1 {
		return verb + "R" + p.width + single
	}
	return verb + "P" + p.width + double
}

// moveStackWith makes in, the store or load of the lowest save, also open or close
// the room for all the saves.
func (a *aapcsFrame) moveStackWith(in *mir.Instr, direction mir.MemFlags) *mir.Instr {
	lowest, mode, by := a.pairs[len(a.pairs)-1], "post", a.saveSize
	if direction == mir.Store {
		mode, by = "pre", -by
	}
	if len(lowest.regs) == 2 {
		by /= slotSize
	}
	operands := slices.Concat([]mir.Operand{mir.Def(a.sp)}, in.Operands[:len(in.Operands)-1], []mir.Operand{mir.Imm(by)})
	indexed := a.Instr(lowest.opcode(direction, mode, mode), operands...).At(in)
	indexed.Flags, indexed.Mem = in.Flags, in.Mem
	in.Replace(indexed)
	return indexed
}

// skipLocals fits the saves or restores to a stack pointer that is below the locals.
func (a *aapcsFrame) skipLocals(code []*mir.Instr) {
	for _, in := range code {
		in.Operands[len(in.Operands)-1].Imm += a.localSize() / slotSize
	}
}
