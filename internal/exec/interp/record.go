package interp

// What a run has taken from its seed, spelled out so that it can be varied and made small.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// maxRecorded bounds the stretches of memory that Read lists.
const maxRecorded = 256

// Read returns the values that a Recording run was given or supplied with, as far as they
// can be given: the function's arguments, the results of calls, and the memory that it loaded.
func (r Result) Read() (in Inputs) {
	t := r.thread
	in.Registers = r.read
	loaded := map[givenByte]bool{}
	for _, a := range r.Accesses {
		for at := a.Address; !a.Stores && at-a.Address < a.Size && len(in.Memory) < maxRecorded; at += 8 {
			s := Stretch{Address: at, After: a.Epoch}
			if t.isCallersStack(at) || slices.ContainsFunc(a.Instr.Mem, func(m mir.MemOperand) bool { return m.Flags&mir.Invariant != 0 }) {
				s.After = 0
			}
			isNew := false
			for i := range min(a.Size-(at-a.Address), 8) {
				b := givenByte{s.After, at + i}
				isNew, loaded[b] = isNew || !loaded[b], true
				s.Bytes = append(s.Bytes, byte(t.inputWord(b.address&^7, b.epoch).Bits>>(b.address%8*8)))
			}
			if isNew {
				in.Memory = append(in.Memory, s)
			}
		}
	}
	return in
}

func (t *thread) record(name string, place micro.Value) {
	t.result.read = append(t.result.read, Setting{Register: name, Value: micro.Big(place.Read(t.cells)), After: t.epoch, Bits: place.Bits()})
}

func (t *thread) recordArguments(f *function) {
	if f.arguments == nil {
		f.arguments = t.argumentsOf(f)
	}
	for _, r := range f.arguments {
		t.record(f.Source.RegName(r.Reg), r.Value)
	}
}

// argumentsOf returns the registers that f reads before it writes them, going by its layout.
func (t *thread) argumentsOf(f *function) []micro.Named {
	list := []micro.Named{}
	var written []mir.Reg
	within := func(r, whole mir.Reg) bool {
		return r == whole || r.IsPhysical() && whole.IsPhysical() && slices.Contains(t.Target.SubRegs(whole), r)
	}
	add := func(r mir.Reg) {
		place := t.cellsOf(f, r)
		if place == nil || slices.ContainsFunc(list, func(n micro.Named) bool { return within(r, n.Reg) }) {
			return
		} else if cell, ok := t.PhysicalIn(place[0].Slot); r.IsPhysical() && (!ok || cell.Slot == t.Link || t.IsKept(cell)) {
			return
		}
		list = append(slices.DeleteFunc(list, func(n micro.Named) bool { return within(n.Reg, r) }), micro.Named{Reg: r, Value: place})
	}
	for in := range f.Source.Instrs() {
		for _, o := range in.Operands {
			isWritten := func(r mir.Reg) bool { return within(o.Reg, r) }
			switch {
			case !o.IsUse() || o.Has(mir.Undef) || in.IsDebug():
			case o.Reg.IsPhysical() && !slices.ContainsFunc(written, isWritten), slices.Contains(f.Unwritten, o.Reg):
				add(o.Reg)
			}
		}
		for _, o := range in.Operands {
			if o.IsDef() && o.Reg.IsPhysical() && !slices.Contains(written, o.Reg) && in.Block() == f.Source.Entry() {
				written = append(written, o.Reg)
			}
		}
	}
	return list
}
