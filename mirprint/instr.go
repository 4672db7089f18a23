package mirprint

import (
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An instrState is what the operands of one instruction share as they print.
type instrState struct {
	*mir.Instr
	lead       int    // operands before the "="
	showTies   bool   // they are not just the opcode's own
	shownTypes uint64 // a bit per type index
}

func (p *printer) instr(in *mir.Instr) {
	s := instrState{Instr: in, lead: leadingDefs(in), showTies: hasOwnTies(in)}
	if p.foreign != nil && in.Pos != mir.NoPos {
		s.showTies = p.spelledTies(in)
	}
	for i := range s.lead {
		p.comma(i)
		p.operand(&s, i)
	}
	if s.lead > 0 {
		p.text(" = ")
	}
	if flags := in.Flags &^ mir.Bundled; !p.spelledFlags(in.Pos, int64(flags)) && flags != 0 {
		p.out = syntax.InstrFlags.Append(p.out, flags)
	}
	p.text(in.Op.Name)

	for i := s.lead; i < len(in.Operands); i++ {
		if i == s.lead {
			p.text(" ")
		} else {
			p.text(", ")
		}
		p.operand(&s, i)
	}
	items := len(in.Operands) - s.lead
	next := func(word string) {
		if items++; items > 1 {
			p.text(",")
		}
		p.text(word)
	}
	if in.Extra != nil {
		p.extra(in.Extra, next)
	}
	if in.DebugLoc != nil {
		next(" " + syntax.DebugLocation + " ")
		p.metadata(in.DebugLoc)
	}
	for i := range in.Mem {
		if p.comma(i); i == 0 {
			p.text(" :: ")
		}
		p.memOperand(&in.Mem[i])
	}
}

func (p *printer) extra(x *mir.Extra, next func(string)) {
	value := func(word string, present bool, v mir.Value) {
		if present {
			next(" " + word + " ")
			p.value(v)
		}
	}
	number := func(word string, n uint64) {
		if n != 0 {
			next(" " + word + " ")
			p.uint(n)
		}
	}
	value(syntax.PreLabel, x.PreLabel != "", x.PreLabel)
	value(syntax.PostLabel, x.PostLabel != "", x.PostLabel)
	value(syntax.HeapAllocMarker, x.HeapAllocMarker != nil, x.HeapAllocMarker)
	value(syntax.PCSections, x.PCSections != nil, x.PCSections)
	value(syntax.MMRA, x.MMRA != nil, x.MMRA)
	number(syntax.CFIType, uint64(x.CFIType))
	value(syntax.DeactivationSymbol, x.DeactivationSymbol.Present, x.DeactivationSymbol.Value)
	number(syntax.DebugNumber, x.DebugNumber)
}

// leadingDefs returns how many of in's operands stand before the "=".
func leadingDefs(in *mir.Instr) int {
	for i := range in.Operands {
		if in.Operands[i].Flags&(mir.Define|mir.Implicit) != mir.Define {
			return i
		}
	}
	return len(in.Operands)
}

// hasOwnTies reports whether in's ties differ from those that its opcode implies.
func hasOwnTies(in *mir.Instr) bool {
	for i := range in.Operands {
		implied := -1
		if i < len(in.Op.Operands) {
			implied = in.Op.Operands[i].TiedTo
		}
		if def, _ := in.Operands[i].TiedDef(); def != implied && in.Operands[i].IsUse() {
			return true
		}
	}
	return false
}

func (p *printer) registerOperand(s *instrState, i int) {
	o := &s.Operands[i]
	if !p.spelledFlags(o.Pos, int64(o.Flags)) && o.Flags != 0 {
		p.registerFlags(o, i < s.lead)
	}
	if p.register(o.Reg); o.Sub != 0 {
		p.text(".")
		p.text(p.target.SubIndexName(o.Sub))
	}
	var v *mir.VReg
	if o.Reg.IsVirtual() {
		if v = p.f.VReg(o.Reg); i < s.lead || p.needsClass(o) {
			p.text(":")
			p.classOrBank(v)
		}
	}
	if def, tied := o.TiedDef(); tied && s.showTies {
		p.text("(tied-def ")
		p.int(int64(def))
		p.text(")")
	}
	if v != nil && v.Type.IsValid() && (p.showsType(s, i) || p.needsType(o)) {
		if p.text("("); p.foreign != nil && p.spelling(o.Pos).Type != "" {
			p.text(p.spelling(o.Pos).Type)
		} else {
			p.lowLevelType(v.Type)
		}
		p.text(")")
	}
}

func (p *printer) registerFlags(o *mir.Operand, leads bool) {
	flags := o.Flags
	if flags&(mir.Implicit|mir.Define) == mir.Implicit|mir.Define {
		p.text(syntax.ImplicitDef + " ")
		flags &^= mir.Implicit | mir.Define
	} else if leads {
		flags &^= mir.Define
	}
	if !o.Reg.IsPhysical() {
		flags &^= mir.Renamable
	}
	p.out = syntax.RegFlags.Append(p.out, flags)
}

// needsClass reports whether an operand after the opcode shows its register's
// class, for want of another place.
func (p *printer) needsClass(o *mir.Operand) bool {
	if p.vregs == nil {
		return false
	}
	m := p.vregs[o.Reg.Index()]
	// A named register is not in the registers: list, and llc cannot read back
	// what it prints for one that no leading operand defines.
	return m&defined == 0 || m&definedInLead == 0 && o.IsDef() && p.f.VReg(o.Reg).Name != ""
}

// needsType reports whether o must show its register's type, because no operand
// would by llc's rule.
func (p *printer) needsType(o *mir.Operand) bool {
	return p.vregs != nil && p.style != Full && p.vregs[o.Reg.Index()]&typed == 0
}

// showsType reports whether operand i shows its type. Of the operands that a
// generic opcode requires to have the same type, only the first does.
func (p *printer) showsType(s *instrState, i int) bool {
	if pos := s.Operands[i].Pos; p.foreign != nil && pos != mir.NoPos {
		return p.spelling(pos).Type != ""
	}
	if s.Op.Has(targets.Variadic) || i >= len(s.Op.Operands) || s.Op.Operands[i].Type != targets.GenericOperand {
		return true
	}
	bit := uint64(1) << s.Op.Operands[i].TypeIndex
	first := s.shownTypes&bit == 0
	s.shownTypes |= bit
	return first
}

func (p *printer) register(r mir.Reg) {
	switch {
	case r == mir.NoReg:
		p.text("$noreg")
	case r.IsPhysical():
		p.text("$")
		p.text(p.target.RegName(r))
	case p.f.VReg(r).Name != "":
		p.text("%")
		p.text(p.f.VReg(r).Name)
	default:
		p.text("%")
		p.int(int64(p.f.VReg(r).Number))
	}
}

func (p *printer) classOrBank(v *mir.VReg) {
	switch {
	case v.Class != nil:
		p.text(v.Class.Name)
	case v.Bank != nil:
		p.text(v.Bank.Name)
	default:
		p.text("_")
	}
}

func (p *printer) lowLevelType(t mir.Type) {
	if t.IsScalar() { // by far the commonest, so spare it the allocation
		p.text("s")
		p.int(int64(t.ElementBits))
	} else {
		p.text(t.String())
	}
}
