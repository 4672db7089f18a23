package view

import (
	"unicode/utf16"

	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
)

// A register is one that some listing of a function names.
type register struct {
	Name  string `json:"name"`
	Units []int  `json:"units,omitempty"` // physical registers overlap if they share one
}

func (fn *function) registerID(f *mir.Function, r mir.Reg) int {
	name := f.RegName(r)
	id, known := fn.registerIDs[name]
	if !known {
		id = len(fn.Registers)
		fn.registerIDs[name] = id
		fn.Registers = append(fn.Registers, register{Name: name})
		if r.IsPhysical() {
			for _, u := range f.Target.Units(r) {
				fn.Registers[id].Units = append(fn.Registers[id].Units, int(u))
			}
		}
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

func (m *marker) operand(o *mir.Operand) {
	if o.IsDef() {
		m.mark(o.Reg, def)
	} else if o.IsUse() {
		m.mark(o.Reg, use)
	}
}

// mark moves past the next mention of r. What is in quotes or parentheses is no operand.
func (m *marker) mark(r mir.Reg, as role) {
	if r == mir.NoReg {
		return
	}
	name, depth := m.f.RegName(r), 0
	for t := range token.From(m.rest, 0) {
		switch {
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth--
		case t.Text == name && depth == 0:
			m.offset += len(utf16.Encode([]rune(m.rest[:t.Start])))
			m.marks = append(m.marks, m.offset, m.registerID(m.f, r), int(as))
			m.rest, m.offset = m.rest[t.End():], m.offset+len(name)
			return
		}
	}
}
