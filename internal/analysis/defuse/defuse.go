// Package defuse says where the virtual registers of a function are defined and used.
// Counts take one walk over the function and Lists two. Neither follows later edits: a
// pass that needs that updates them itself.
package defuse

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Count sums up the operands that name one register.
type Count struct {
	Def  *mir.Instr // the first, though an IMPLICIT_DEF gives way to any later one; or nil
	Uses int32      // those for debug info aside

	defs, mentions int32
	inParts        bool
}

// Counts holds a Count for each register that the function had.
type Counts []Count

// CountsOf walks f.
func CountsOf(f *mir.Function) Counts {
	counts := make(Counts, len(f.VRegs))
	for in := range f.Instrs() {
		for i := range in.Operands {
			o := &in.Operands[i]
			if !o.Reg.IsVirtual() {
				continue
			}
			c := counts.Of(o.Reg)
			if c.mentions++; IsUse(in, o) {
				c.Uses++
			} else if o.IsDef() {
				c.defs, c.inParts = c.defs+1, c.inParts || o.Sub != 0
				if c.Def == nil || c.Def.Is(targets.ImplicitDef) {
					c.Def = in
				}
			}
		}
	}
	return counts
}

// IsUse reports whether o, an operand of in, counts among the Uses of a virtual register.
func IsUse(in *mir.Instr, o *mir.Operand) bool {
	return o.Reg.IsVirtual() && !o.Has(mir.Define|mir.DebugUse) && !in.IsDebug()
}

// Of returns the count of the virtual register r.
func (c Counts) Of(r mir.Reg) *Count { return &c[r.Index()] }

// OnlyDef returns the instruction that defines all of r, if r is virtual and no other writes it.
func (c Counts) OnlyDef(r mir.Reg) *mir.Instr {
	if !r.IsVirtual() || c.Of(r).defs != 1 || c.Of(r).inParts {
		return nil
	}
	return c.Of(r).Def
}

// A Mention is an operand that names a register.
type Mention struct {
	Instr *mir.Instr
	Index int
}

// Operand returns the operand, as long as those of its instruction keep their places.
func (m Mention) Operand() *mir.Operand { return &m.Instr.Operands[m.Index] }

// Lists holds the mentions of each register, debug ones too. They are in layout order,
// and within an instruction those that read come first.
type Lists struct {
	Counts
	Mentions [][]Mention // by Reg.Index
}

// ListsOf walks f.
func ListsOf(f *mir.Function) Lists {
	l, total := Lists{CountsOf(f), make([][]Mention, len(f.VRegs))}, 0
	for _, c := range l.Counts {
		total += int(c.mentions)
	}
	room := make([]Mention, total)
	for i, c := range l.Counts {
		l.Mentions[i], room = room[:0:c.mentions], room[c.mentions:]
	}
	for in := range f.Instrs() {
		for _, reads := range [...]bool{true, false} {
			for i := range in.Operands {
				if o := &in.Operands[i]; o.Reg.IsVirtual() && o.Reads() == reads {
					l.Mentions[o.Reg.Index()] = append(l.Mentions[o.Reg.Index()], Mention{in, i})
				}
			}
		}
	}
	return l
}
