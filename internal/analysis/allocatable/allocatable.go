// Package allocatable says which physical registers a function may use, and in what
// order to try them.
package allocatable

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Registers describes the registers of one function, with its frame as it was when
// they were asked for.
type Registers struct {
	// CalleeSaved lists those that the function must preserve. It is nil unless
	// KnowsConvention is set.
	CalleeSaved     []mir.Reg
	KnowsConvention bool

	f          *mir.Function
	target     *targets.Target
	knowsFrame bool
	reserved   bitset.BitSet // for this function alone
	savedUnits bitset.BitSet
	orders     map[*targets.Class][]mir.Reg
}

// Of returns the registers of f.
func Of(f *mir.Function) *Registers {
	t, hooks := f.Target, machines.Hooks(f.Target)
	r := &Registers{f: f, target: t, knowsFrame: hooks.Frame != nil, orders: map[*targets.Class][]mir.Reg{}}
	r.CalleeSaved, r.KnowsConvention = hooks.CalleeSaved(f)
	for _, saved := range r.CalleeSaved {
		for _, unit := range t.Units(saved) {
			r.savedUnits.Set(uint(unit))
		}
	}
	if hooks.Frame != nil {
		for _, whole := range hooks.Frame.Reserved(f) {
			for _, reg := range slices.Concat([]mir.Reg{whole}, t.SubRegs(whole), t.SuperRegs(whole)) {
				r.reserved.Set(uint(reg))
			}
		}
	}
	return r
}

// Reserved reports whether the function keeps reg from allocation.
func (r *Registers) Reserved(reg mir.Reg) bool {
	return r.reserved.Test(uint(reg)) || r.target.Reserved(reg)
}

// MayBeReserved is like Reserved, but errs on the safe side where the target cannot tell for one function.
func (r *Registers) MayBeReserved(reg mir.Reg) bool {
	return r.Reserved(reg) || !r.knowsFrame && r.target.MayBeReserved(reg)
}

// Allocatable reports whether a virtual register of some class may be given reg.
func (r *Registers) Allocatable(reg mir.Reg) bool {
	return !r.Reserved(reg) && InAllocatableClass(r.target, reg)
}

// InAllocatableClass reports whether reg is in a class that virtual registers may have.
func InAllocatableClass(t *targets.Target, reg mir.Reg) bool {
	if smallest := t.MinimalClass(reg); smallest == nil || smallest.Allocatable {
		return smallest != nil
	}
	return slices.ContainsFunc(t.Classes(), func(c *targets.Class) bool { return c.Allocatable && c.Contains(reg) })
}

// NeedsSaving reports whether reg overlaps a callee-saved register.
func (r *Registers) NeedsSaving(reg mir.Reg) bool {
	return slices.ContainsFunc(r.target.Units(reg), func(u targets.Unit) bool { return r.savedUnits.Test(uint(u)) })
}

// Order returns the registers of a class that may be allocated, those that need no
// saving first. The caller must not change it.
func (r *Registers) Order(c *targets.Class) []mir.Reg {
	order, known := r.orders[c]
	if !known {
		var saved []mir.Reg
		for _, reg := range r.target.AllocationOrder(c) {
			if r.Reserved(reg) {
				continue
			} else if r.NeedsSaving(reg) {
				saved = append(saved, reg)
			} else {
				order = append(order, reg)
			}
		}
		order = append(order, saved...)
		r.orders[c] = order
	}
	return order
}
