package view

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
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
	rest   string
	offset int   // of rest, in UTF-16 units, as JavaScript counts
	marks  []int // an offset, a register's ID and a role for each
}

func (m *marker) operand(o *mir.Operand) {
	if o.IsDef() {
		m.mark(o.Reg, o.Sub, def)
	} else if o.IsUse() {
		m.mark(o.Reg, o.Sub, use)
	}
}

// mark moves past the next mention of r. What is in quotes or parentheses is no operand.
func (m *marker) mark(r mir.Reg, sub targets.SubIndex, as role) {
	if r == mir.NoReg {
		return
	}
	name, quoted, depth := m.f.RegName(r), false, 0
	for m.rest != "" {
		found := !quoted && depth == 0 && startsWithRegister(m.rest, name, sub)
		if found {
			m.marks = append(m.marks, m.offset, m.registerID(m.f, r), int(as))
		}
		c, size := utf8.DecodeRuneInString(m.rest)
		m.rest, m.offset = m.rest[size:], m.offset+utf16.RuneLen(c)
		switch {
		case found:
			return
		case c == '"':
			quoted = !quoted
		case c == '(' && !quoted:
			depth++
		case c == ')' && !quoted:
			depth--
		}
	}
}

func startsWithRegister(text, name string, sub targets.SubIndex) bool {
	rest, ok := strings.CutPrefix(text, name)
	if !ok {
		return false
	}
	c, _ := utf8.DecodeRuneInString(rest)
	return (c == '.') == (sub != 0) && c != '_' && c != '-' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
}
