package fold

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An access is what is known of one read or write of memory.
type access struct {
	address []mir.Operand // nil if it is not known
	bytes   int           // at most
	isStore bool
	mem     *mir.MemOperand // or nil
}

func plainAccess(forms backend.Forms, in *mir.Instr, plain backend.PlainAccess) access {
	a := access{address: in.Operands[plain.Address:][:len(forms.Addressing().Plain)], bytes: plain.Bytes, isStore: plain.IsStore}
	if len(in.Mem) == 1 {
		a.mem = &in.Mem[0]
	}
	return a
}

// accesses returns those of in, and whether their addresses are known.
func (fo *folder) accesses(in *mir.Instr) (all []access, known bool) {
	if !in.Has(targets.MayLoad | targets.MayStore) {
		return nil, true
	}
	if plain, ok := fo.hooks.Forms.PlainAccess(in); ok {
		return []access{plainAccess(fo.hooks.Forms, in, plain)}, true
	}
	if d := opforms.Open(fo.hooks, in); d != nil && !d.HasHiddenAccess() {
		for i, v := range d.Values {
			if v.Kind == backend.Memory {
				all = append(all, access{v.Operands, d.Form.Places[i].Bytes, i < d.Form.Results, v.Mem})
			}
		}
		return all, true
	}
	for i := range in.Mem {
		all = append(all, access{isStore: in.Has(targets.MayStore), mem: &in.Mem[i]})
	}
	if all == nil {
		all = []access{{isStore: in.Has(targets.MayStore)}}
	}
	return all, false
}

// isOrdered reports whether a may be volatile or atomic. LLVM takes it to be if
// nothing says otherwise, and we make an exception for spill slots.
func (a access) isOrdered() bool {
	if a.mem == nil {
		return !a.isSpill()
	}
	return a.mem.Flags&mir.Volatile != 0 || a.mem.Ordering != mir.NotAtomic
}

// object returns the stack object, global or region that a lies in, or nil.
func (a access) object() mir.Value {
	if a.address != nil && a.address[0].StackObject() != nil {
		return a.address[0].Value
	} else if a.mem != nil {
		return a.mem.Base
	}
	return nil
}

func (a access) isSpill() bool {
	slot, ok := a.object().(*mir.StackObject)
	return ok && slot.Kind == mir.SpillSlot
}

func (a access) isConstant() bool {
	return !a.isStore && a.mem != nil &&
		(a.mem.Flags&mir.Invariant != 0 || a.mem.Base == mir.ConstantPoolRegion || a.mem.Base == mir.GOTRegion || a.mem.Base == mir.JumpTableRegion)
}

func (a access) align() uint64 {
	if a.mem == nil {
		return 1
	}
	return a.mem.Align()
}

// mayAlias takes the registers of both addresses to hold the same at both accesses.
func (fo *folder) mayAlias(a, b access) bool {
	if a.isConstant() || b.isConstant() {
		return false
	}
	if distance, ok := fo.distance(a, b); ok {
		return distance < int64(a.bytes) && -distance < int64(b.bytes)
	}
	x, y := a.object(), b.object()
	if x != y && fo.isOwnObject(x) && fo.isOwnObject(y) {
		return isFixed(x) && isFixed(y)
	}
	// Only a frame index reaches a spill slot, and an access with a known address shows it.
	isElsewhere := func(c access) bool {
		return c.object() != nil || c.address != nil && !fo.isFrameRegister(c.address[0].Reg)
	}
	return x == y || !(a.isSpill() && isElsewhere(b) || b.isSpill() && isElsewhere(a))
}

// isFrameRegister reports whether r may be the stack or frame pointer.
func (fo *folder) isFrameRegister(r mir.Reg) bool {
	return r.IsPhysical() && fo.f.Target.MayBeReserved(r)
}

// distance returns how far b starts after a, if they differ in their offsets alone.
func (fo *folder) distance(a, b access) (int64, bool) {
	if a.address == nil || b.address == nil {
		return 0, false
	}
	i := fo.hooks.Forms.Addressing().Offset
	moved := slices.Clone(a.address)
	moved[i].Imm = b.address[i].Imm
	return b.address[i].Imm - a.address[i].Imm, opforms.SameOperands(moved, b.address)
}

// isOwnObject reports whether v shares no memory with any other such object, fixed
// stack objects aside.
func (fo *folder) isOwnObject(v mir.Value) bool {
	switch v := v.(type) {
	case *mir.StackObject:
		return true
	case mir.Global:
		g := irindex.Open(fo.f.Module.IR).Global(v.Name)
		return g != nil && g.Kind == irindex.Variable
	}
	return false
}

func isFixed(v mir.Value) bool {
	slot, ok := v.(*mir.StackObject)
	return ok && slot.Fixed
}
