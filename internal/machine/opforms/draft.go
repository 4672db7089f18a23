// Package opforms moves the operands of an instruction between registers, immediates
// and memory, on any machine that has forms.
//
// A Draft is an instruction as an operation on values. Any of them may be changed, and
// only then is a form sought that has them all:
//
//	%2 = ADD32rr %0, %1     ADD32 [%2, %0, %1]
//	                        ADD32 [(%p), (%p), %1]     ADD32mr %p, 1, $noreg, 0, $noreg, %1
package opforms

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Value is an operand of an operation.
type Value struct {
	Kind     backend.Kind
	Operands []mir.Operand   // one, or an address
	Mem      *mir.MemOperand // what is known of the access, or nil
}

// A Draft is a change to an instruction that has not been made yet.
type Draft struct {
	Values []Value
	Form   *backend.Form // the one that the instruction has now

	in    *mir.Instr
	hooks backend.Hooks
}

// FormOf returns the form that in has, or nil.
func FormOf(forms backend.Forms, in *mir.Instr) *backend.Form {
	if forms == nil || len(in.Operands) < len(in.Op.Operands) {
		return nil
	}
	for _, form := range forms.FormsOf(in.Op) {
		if form.Op == in.Op && !slices.ContainsFunc(form.Places, func(p backend.Place) bool { return kindAt(in, p) != p.Kind }) {
			return form
		}
	}
	return nil
}

func kindAt(in *mir.Instr, p backend.Place) backend.Kind {
	switch {
	case slices.ContainsFunc(in.Operands[p.Start+1:p.Start+p.Len], func(o mir.Operand) bool { return !o.IsReg() || o.Reg != mir.NoReg }):
		return backend.Memory
	case in.Operands[p.Start].IsReg():
		return backend.Register
	}
	return backend.Immediate
}

// Open returns a draft of in, which must be in a function, or nil if it has no form.
func Open(hooks backend.Hooks, in *mir.Instr) *Draft {
	d := &Draft{Form: FormOf(hooks.Forms, in), in: in, hooks: hooks}
	if d.Form == nil {
		return nil
	}
	d.Values = make([]Value, len(d.Form.Places))
	for i, p := range d.Form.Places {
		if d.Values[i].Kind = p.Kind; p.Kind != backend.Memory {
			p.Len = 1
		}
		d.Values[i].Operands = slices.Clone(in.Operands[p.Start : p.Start+p.Len])
	}
	shareOut(in.Mem, mir.Store, d.Values[:d.Form.Results])
	shareOut(in.Mem, mir.Load, d.Values[d.Form.Results:])
	return d
}

// shareOut gives the values in memory the memory operands of one direction, in order,
// if there is one for each.
func shareOut(all []mir.MemOperand, direction mir.MemFlags, values []Value) {
	var known []mir.MemOperand
	for _, m := range all {
		if m.Flags&direction != 0 {
			m.Flags = m.Flags&^(mir.Load|mir.Store) | direction
			known = append(known, m)
		}
	}
	var inMemory []*Value
	for i := range values {
		if values[i].Kind == backend.Memory {
			inMemory = append(inMemory, &values[i])
		}
	}
	for i := 0; i < len(known) && len(known) == len(inMemory); i++ {
		inMemory[i].Mem = &known[i]
	}
}

// Find returns a form that has the kinds of d's values, or nil. Of several, it returns
// the first that can take those values.
func (d *Draft) Find() (found *backend.Form) {
	for _, form := range d.hooks.Forms.FormsOf(d.in.Op) {
		if !slices.EqualFunc(form.Places, d.Values, func(p backend.Place, v Value) bool { return p.Kind == v.Kind }) {
			continue
		}
		if found == nil {
			found = form
		} else if _, err := d.buildAs(found); err != nil && !slices.ContainsFunc(d.Values, func(v Value) bool { return v.Operands == nil }) {
			found = form
		}
	}
	return found
}

// Partner returns the source that is tied to result i or shares its address, or the
// result of source i. It returns -1 if there is none.
func Partner(form *backend.Form, i int) int {
	tiedTo := func(use, def backend.Place) bool {
		return use.Start == def.Start || form.Op.Operands[use.Start].TiedTo == def.Start
	}
	for j, other := range form.Places {
		if j != i && (tiedTo(other, form.Places[i]) || tiedTo(form.Places[i], other)) {
			return j
		}
	}
	return -1
}

// Commute swaps two sources that may be swapped, and returns them. It returns -1 and
// -1 if there are none.
func (d *Draft) Commute() (i, j int) {
	for _, form := range d.hooks.Forms.FormsOf(d.in.Op) {
		if x, y, ok := d.in.Block().Function().Target.CommutableOperands(form.Op); ok {
			at := func(start int) int {
				return slices.IndexFunc(form.Places, func(p backend.Place) bool { return p.Start == start })
			}
			if i, j = at(x), at(y); i >= form.Results && j >= form.Results {
				d.Values[i], d.Values[j] = d.Values[j], d.Values[i]
				return i, j
			}
		}
	}
	return -1, -1
}

// SameOperands reports whether a and b name the same things.
func SameOperands(a, b []mir.Operand) bool {
	return slices.EqualFunc(a, b, func(x, y mir.Operand) bool {
		return x.Kind == y.Kind && x.Reg == y.Reg && x.Sub == y.Sub && x.Imm == y.Imm && x.TargetFlags == y.TargetFlags && sameValue(x.Value, y.Value)
	})
}

// sameValue stands in for ==, which panics on a list and tells equal integers apart.
func sameValue(a, b mir.Value) bool {
	switch a := a.(type) {
	case mir.LiveOut:
		b, ok := b.(mir.LiveOut)
		return ok && slices.Equal(a, b)
	case mir.ShuffleMask:
		b, ok := b.(mir.ShuffleMask)
		return ok && slices.Equal(a, b)
	case mir.TypedInt:
		b, ok := b.(mir.TypedInt)
		return ok && a.Bits == b.Bits && a.Value.Cmp(b.Value) == 0
	case mir.CallEntry:
		b, ok := b.(mir.CallEntry)
		return ok && sameValue(a.Callee, b.Callee)
	}
	return a == b
}

// Build returns the instruction that d describes, or why the machine has none.
func (d *Draft) Build() (*mir.Instr, error) {
	form := d.Find()
	if form == nil {
		return nil, fmt.Errorf("%s has no form (%s)", d.Form.Operation, d.kinds())
	}
	return d.buildAs(form)
}

func (d *Draft) buildAs(form *backend.Form) (*mir.Instr, error) {
	operands := make([]mir.Operand, len(form.Op.Operands))
	for i, v := range d.Values {
		p := form.Places[i]
		if partner := Partner(form, i); v.Kind == backend.Memory && partner >= 0 && !SameOperands(v.Operands, d.Values[partner].Operands) {
			return nil, fmt.Errorf("%s writes its result where it reads operand %d", form.Op.Name, max(i, partner))
		}
		if want := len(d.hooks.Forms.Addressing().Plain); v.Kind == backend.Memory && len(v.Operands) != want {
			return nil, fmt.Errorf("an address has %d operands, not %d", want, len(v.Operands))
		}
		copy(operands[p.Start:], v.Operands)
		if o := &operands[p.Start]; v.Kind == backend.Register && o.IsDef() != (i < form.Results) {
			o.Flags = o.Flags&mir.Renamable | ^o.Flags&mir.Define
		}
	}
	built := &mir.Instr{Op: form.Op, Mem: d.memoryOperands()}
	built.Add(append(operands, d.in.Operands[len(d.in.Op.Operands):]...)...)
	return built, d.checkOperands(built)
}

func (d *Draft) kinds() (list string) {
	for _, v := range d.Values {
		list += ", " + v.Kind.String()
	}
	return list[len(", "):]
}

// memoryOperands returns none unless it can describe every access.
func (d *Draft) memoryOperands() (all []mir.MemOperand) {
	if d.HasHiddenAccess() {
		return nil
	}
	for i, v := range d.Values {
		if v.Kind == backend.Memory && v.Mem == nil {
			return nil
		} else if v.Kind == backend.Memory {
			m := *v.Mem
			if m.Flags = m.Flags&^mir.Store | mir.Load; i < d.Form.Results {
				m.Flags ^= mir.Load | mir.Store
			}
			all = append(all, m)
		}
	}
	return all
}

// HasHiddenAccess reports whether the operation touches memory that is no operand of
// it, as a push does: whether even its form with no address has an opcode that says so.
func (d *Draft) HasHiddenAccess() bool {
	forms := d.hooks.Forms.FormsOf(d.in.Op)
	hasAddress := func(f *backend.Form) bool {
		return slices.ContainsFunc(f.Places, func(p backend.Place) bool { return p.Kind == backend.Memory })
	}
	return slices.ContainsFunc(forms, func(plain *backend.Form) bool {
		return !hasAddress(plain) && plain.Op.Has(targets.MayLoad|targets.MayStore) &&
			!slices.ContainsFunc(forms, func(f *backend.Form) bool { return f.Op == plain.Op && hasAddress(f) })
	})
}
