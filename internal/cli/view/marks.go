package view

import (
	"unicode/utf16"

	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A register is one that some listing of a function names, or a spill slot.
type register struct {
	Name  string `json:"name"`
	Units []int  `json:"units,omitempty"` // physical registers overlap if they share one
	First int    `json:"first"`           // its own ID, or that of the name it had before llc renumbered it
}

func (fn *function) registerID(f *mir.Function, r mir.Reg) int {
	id := fn.idOf(f.RegName(r))
	if r.IsPhysical() && fn.Registers[id].Units == nil {
		for _, u := range f.Target.Units(r) {
			fn.Registers[id].Units = append(fn.Registers[id].Units, int(u))
		}
	}
	return id
}

func (fn *function) idOf(name string) int {
	id, known := fn.registerIDs[name]
	if !known {
		id = len(fn.Registers)
		fn.registerIDs[name] = id
		fn.Registers = append(fn.Registers, register{Name: name, First: id})
	}
	return id
}

// A role is what a line does with a register.
type role int

const (
	use role = iota
	def
	liveIn
)

// A marker finds registers in a printed line, from left to right.
type marker struct {
	*function
	f      *mir.Function
	rest   string // what follows the last mark
	offset int    // of rest, in UTF-16 units, as JavaScript counts
	marks  []int  // an offset, a register's ID and a role for each
}

// operand marks o, which is of in, and returns its offset.
func (m *marker) operand(in *mir.Instr, o *mir.Operand) (offset int, ok bool) {
	slot, as := o.StackObject(), use
	if o.IsDef() || slot != nil && in.Op.Has(targets.MayStore) && !in.Op.Has(targets.Call) {
		as = def
	}
	if slot != nil && slot.Kind == mir.SpillSlot {
		return m.mark(m.idOf(slot.String()), as)
	} else if o.IsReg() && o.Reg != mir.NoReg {
		return m.mark(m.registerID(m.f, o.Reg), as)
	}
	return 0, false
}

// mark moves past the next mention of a register. What is in quotes or parentheses is no operand.
func (m *marker) mark(id int, as role) (offset int, ok bool) {
	name, depth := m.Registers[id].Name, 0
	for t := range token.From(m.rest, 0) {
		switch {
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth--
		case t.Text == name && depth == 0:
			offset = m.offset + len(utf16.Encode([]rune(m.rest[:t.Start])))
			m.marks = append(m.marks, offset, id, int(as))
			m.rest, m.offset = m.rest[t.End():], offset+len(name)
			return offset, true
		}
	}
	return 0, false
}
