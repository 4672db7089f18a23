package effects

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An Access is what is known of one read or write of memory.
type Access struct {
	Address []mir.Operand // nil if it is not known
	Bytes   int           // at most
	IsStore bool
	Mem     *mir.MemOperand // or nil
}

// Plain returns the access of a plain load or store.
func Plain(forms backend.Forms, in *mir.Instr, plain backend.PlainAccess) Access {
	a := Access{Address: in.Operands[plain.Address:][:len(forms.Addressing().Plain)], Bytes: plain.Bytes, IsStore: plain.IsStore}
	if len(in.Mem) == 1 {
		a.Mem = &in.Mem[0]
	}
	return a
}

// Memory judges the accesses of one function.
type Memory struct {
	f     *mir.Function
	hooks backend.Hooks
}

// MemoryOf returns the judge for f.
func MemoryOf(f *mir.Function) Memory { return Memory{f, machines.Hooks(f.Target)} }

// Conflict returns why a cannot change places with the accesses of in.
func (m Memory) Conflict(a Access, in *mir.Instr) Hazard {
	others, _ := m.Accesses(in)
	for _, other := range others {
		switch {
		case other.IsAtomic():
			return "it would cross the atomic %s"
		case a.IsOrdered() && other.IsOrdered():
			return "it and %s may both be volatile"
		case (a.IsStore || other.IsStore) && m.mayAlias(a, other):
			return "%s may access the same memory"
		}
	}
	return ""
}

// Accesses returns those of in, and whether their addresses are known.
func (m Memory) Accesses(in *mir.Instr) (all []Access, known bool) {
	if !in.Has(targets.MayLoad | targets.MayStore) {
		return nil, true
	}
	if m.hooks.Forms == nil {
		return unaddressed(in), false
	}
	if plain, ok := m.hooks.Forms.PlainAccess(in); ok {
		return []Access{Plain(m.hooks.Forms, in, plain)}, true
	}
	if d := opforms.Open(m.hooks, in); d != nil && !d.HasHiddenAccess() {
		for i, v := range d.Values {
			if v.Kind == backend.Memory {
				all = append(all, Access{v.Operands, d.Form.Places[i].Bytes, i < d.Form.Results, v.Mem})
			}
		}
		return all, true
	}
	return unaddressed(in), false
}

func unaddressed(in *mir.Instr) (all []Access) {
	for i := range in.Mem {
		all = append(all, Access{IsStore: in.Has(targets.MayStore), Mem: &in.Mem[i]})
	}
	if all == nil {
		all = []Access{{IsStore: in.Has(targets.MayStore)}}
	}
	return all
}

// IsAtomic reports whether a is known to be atomic.
func (a Access) IsAtomic() bool { return a.Mem != nil && a.Mem.Ordering != mir.NotAtomic }

// IsOrdered reports whether a may be volatile or atomic. LLVM takes it to be if
// nothing says otherwise, and we make an exception for spill slots.
func (a Access) IsOrdered() bool {
	if a.Mem == nil {
		return !a.IsSpill()
	}
	return IsOrdered(*a.Mem)
}

// object returns the stack object, global or region that a lies in, or nil.
func (a Access) object() mir.Value {
	if a.Address != nil && a.Address[0].StackObject() != nil {
		return a.Address[0].Value
	} else if a.Mem != nil {
		return a.Mem.Base
	}
	return nil
}

// IsSpill reports whether a lies in a spill slot.
func (a Access) IsSpill() bool {
	slot, ok := a.object().(*mir.StackObject)
	return ok && slot.Kind == mir.SpillSlot
}

func (a Access) isConstant() bool {
	return !a.IsStore && a.Mem != nil && (a.Mem.Flags&mir.Invariant != 0 || isReadOnly(a.Mem.Base))
}

// Align returns the alignment that is known, in bytes.
func (a Access) Align() uint64 {
	if a.Mem == nil {
		return 1
	}
	return a.Mem.Align()
}

// mayAlias takes the registers of both addresses to hold the same at both accesses.
func (m Memory) mayAlias(a, b Access) bool {
	if a.isConstant() || b.isConstant() {
		return false
	}
	if distance, ok := m.distance(a, b); ok {
		return distance < int64(a.Bytes) && -distance < int64(b.Bytes)
	}
	x, y := a.object(), b.object()
	if x != y && m.isOwnObject(x) && m.isOwnObject(y) {
		return isFixed(x) && isFixed(y)
	}
	// Only a frame index reaches a spill slot, and an access with a known address shows it.
	isElsewhere := func(c Access) bool {
		return c.object() != nil || c.Address != nil && !m.isFrameRegister(c.Address[0].Reg)
	}
	return x == y || !(a.IsSpill() && isElsewhere(b) || b.IsSpill() && isElsewhere(a))
}

// isFrameRegister reports whether r may be the stack or frame pointer.
func (m Memory) isFrameRegister(r mir.Reg) bool {
	return r.IsPhysical() && m.f.Target.MayBeReserved(r)
}

// distance returns how far b starts after a, if they differ in their offsets alone.
func (m Memory) distance(a, b Access) (int64, bool) {
	if a.Address == nil || b.Address == nil {
		return 0, false
	}
	i := m.hooks.Forms.Addressing().Offset
	moved := slices.Clone(a.Address)
	moved[i].Imm = b.Address[i].Imm
	return b.Address[i].Imm - a.Address[i].Imm, opforms.SameOperands(moved, b.Address)
}

// isOwnObject reports whether v shares no memory with any other such object, fixed
// stack objects aside.
func (m Memory) isOwnObject(v mir.Value) bool {
	switch v := v.(type) {
	case *mir.StackObject:
		return true
	case mir.Global:
		g := irindex.Open(m.f.Module.IR).Global(v.Name)
		return g != nil && g.Kind == irindex.Variable
	}
	return false
}

func isFixed(v mir.Value) bool {
	slot, ok := v.(*mir.StackObject)
	return ok && slot.Fixed
}
