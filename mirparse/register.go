package mirparse

import (
	"github.com/mirrun/mirrun/internal/machine/targetdata"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// atRegister reports whether an instruction starts with a register operand.
func (p *parser) atRegister() bool {
	switch c := p.peek(); {
	case c == '%' || c == '$':
		return true
	case c >= 'A' && c <= 'Z':
		return false
	}
	word := p.peekWord()
	return word == "_" || registerFlag(word) != 0
}

func registerFlag(word string) mir.RegFlags {
	if word == syntax.ImplicitDef {
		return mir.Implicit | mir.Define
	}
	return syntax.RegFlags.Lookup(word)
}

// acceptRegisterFlag reads one flag, and returns 0 if none comes next.
func (p *parser) acceptRegisterFlag() mir.RegFlags {
	word := p.peekWord()
	flag := registerFlag(word)
	if flag != 0 {
		p.skip(word)
	}
	return flag
}

// registerOperand = { flag } register [ "." subIndex ] [ ":" classOrBank ] { "(" ( tie | type ) ")" }
func (p *parser) registerOperand(o *mir.Operand, flags mir.RegFlags) {
	unknown := ""
	for syntax.IsLetter(p.peek()) {
		word := p.peekWord()
		flag := registerFlag(word)
		if flag == 0 && p.foreign != nil && p.atFlaggedRegister() {
			unknown = "the flag " + word
		} else if flag == 0 {
			p.expected("a register")
		} else if flags|flag == flags {
			p.fail(p.pos(), nil, "this operand is already %s", word)
		}
		flags |= flag
		p.skip(word)
	}
	if unknown != "" {
		p.spellFlags(o.Pos, o.Pos, int64(flags), unknown)
	}
	pos := p.pos()
	o.Flags, o.Reg = flags, p.rawRegister()
	if p.space(); p.accept('.') {
		p.requireVirtual(o.Reg, pos, "a sub-register index")
		o.Sub = p.subIndex(p.pos(), p.word(), p.f.VReg(o.Reg).Class)
	}
	if p.peek() == ':' && p.ahead(1) != ':' {
		p.accept(':')
		p.requireVirtual(o.Reg, pos, "a class")
		p.classOrBank(o.Reg)
	}
	for p.accept('(') {
		if p.acceptWord("tied-def") {
			p.tiedDef(o)
			p.spell(o.Pos, func(s *written.Spelling) { s.Tied = true })
		} else {
			p.requireVirtual(o.Reg, pos, "a type")
			start := p.pos()
			p.registerType(o.Reg)
			p.spell(o.Pos, func(s *written.Spelling) { s.Type = p.since(start) })
		}
		p.expect(')')
	}
	p.checkRegisterFlags(o)
}

func (p *parser) checkRegisterFlags(o *mir.Operand) {
	if o.IsDef() && o.Has(mir.Killed) {
		p.report(o.Pos, advise("a def that is never read is dead").by("killed", "dead"), "only a use can be killed")
	} else if !o.IsDef() && o.Has(mir.Dead) {
		p.report(o.Pos, advise("a last use is killed").by("dead", "killed"), "only a def can be dead")
	}
}

func (p *parser) tiedDef(o *mir.Operand) {
	if o.IsDef() {
		p.fail(o.Pos, nil, "tied-def goes on the use, not on the def")
	}
	def := int(p.uint("the index of a def", mir.MaxTiedDef))
	p.ties = append(p.ties, tie{def: def, use: len(p.operands) - 1, pos: o.Pos})
}

func (p *parser) requireVirtual(r mir.Reg, pos mir.Pos, what string) {
	if !r.IsVirtual() {
		p.fail(pos, nil, "only a virtual register can have %s", what)
	}
}

// rawRegister = "$" name | "%" ID | "%" name | "_"
func (p *parser) rawRegister() mir.Reg {
	pos, sigil, first := p.pos(), p.peek(), p.ahead(1)
	switch {
	case sigil == '%' && syntax.IsDigit(first):
		p.at++
		return p.numberedVReg(p.rawID("a register number"), pos)
	case sigil == '%' && syntax.IsWordByte(first) && first != '.':
		p.at++
		return p.namedVReg(p.rawRegisterName(), pos)
	case sigil == '$':
		p.at++
		return p.namedPhysReg(p.rawRegisterName(), pos)
	case sigil == '_' && !syntax.IsWordByte(first):
		p.at++
	default:
		p.expected("a register")
	}
	return mir.NoReg
}

func (p *parser) physReg() mir.Reg {
	if p.peek() != '$' {
		if name := p.rest()[min(1, len(p.rest())):]; p.peek() == '%' {
			if r, ok := p.target.Reg((&scanner{text: name}).peekWord()); ok {
				p.failOnce(p.pos(), respell("write %s", "%"+p.f.RegName(r)[1:], p.f.RegName(r)), "physical registers start with $, not %%")
			}
		}
		p.expected("a physical register")
	}
	r := p.rawRegister()
	p.space()
	return r
}

func (p *parser) namedPhysReg(name string, pos mir.Pos) mir.Reg {
	if name == "noreg" {
		return mir.NoReg
	}
	r, ok := p.physRegs[name]
	if !ok {
		if r, ok = p.target.Reg(name); !ok && p.lacks(targetdata.Registers, name) {
			r = 1 // until the file is read again
		} else if !ok {
			p.failOnce(pos, registerAdvice(p.target, name, p.wantedClass()), "%s has no register $%s", p.target.Name(), name)
		}
		p.physRegs[name] = r
	}
	return r
}

func (p *parser) numberedVReg(number int, pos mir.Pos) mir.Reg {
	r := p.vregs.get(number)
	if r == mir.NoReg {
		r = p.f.AddVReg(mir.VReg{Number: number, Pos: pos})
		p.vregs.set(number, r)
	}
	return r
}

func (p *parser) namedVReg(name string, pos mir.Pos) mir.Reg {
	r := p.namedVRegs[name]
	if r == mir.NoReg {
		r = p.f.AddVReg(mir.VReg{Name: name, Pos: pos})
		p.namedVRegs[name] = r
	}
	return r
}

// subIndex looks up a part of a register, whose class may be nil.
func (p *parser) subIndex(pos mir.Pos, name string, of *targets.Class) targets.SubIndex {
	if name == "" {
		p.expected("a sub-register index")
	}
	index, ok := p.target.SubIndex(name)
	if !ok && !p.lacks(targetdata.SubIndices, name) {
		p.failOnce(pos, subIndexAdvice(p.target, name, of), "%s has no sub-register index %s", p.target.Name(), name)
	}
	return index
}

// classOrBank reads what r is declared to be: a class, a bank, or "_" for neither.
func (p *parser) classOrBank(r mir.Reg) {
	pos, name := p.pos(), p.peekWord()
	if name == "" {
		p.expected("a register class, a bank or _")
	}
	p.skip(name)
	v := p.f.VReg(r)
	if before := p.declaration(r); before == name {
		return
	} else if p.classes[name] == nil && !p.guesses() && p.isOnlySubIndex(name) {
		p.fail(pos, advise("write %s.%s", p.f.RegName(r), name).by(":"+name, "."+name), "a sub-register index follows a dot, not a colon")
	} else if before != "" {
		p.report(pos, nil, "%s is declared as %s here, but as %s before", p.f.RegName(r), name, before)
		return
	}
	if v.Class = p.classes[name]; v.Class != nil {
		return
	}
	if name == "_" {
		p.generic[r] = true
	} else if v.Class = p.target.Class(name); v.Class != nil {
		p.classes[name] = v.Class
	} else if v.Bank = p.target.Bank(name); v.Bank == nil && !p.lacks(targetdata.Classes, name) {
		p.failOnce(pos, classAdvice(p.target, name, p.wantedClass()), "%s has no register class or bank %s", p.target.Name(), name)
	}
}

func (p *parser) isOnlySubIndex(name string) bool {
	if name == "_" || p.target.Bank(name) != nil || p.target.Class(name) != nil {
		return false
	}
	_, ok := p.target.SubIndex(name)
	return ok
}

// declaration returns what classOrBank has read for r so far, or "".
func (p *parser) declaration(r mir.Reg) string {
	switch v := p.f.VReg(r); {
	case v.Class != nil:
		return v.Class.Name
	case v.Bank != nil:
		return v.Bank.Name
	case p.generic[r]:
		return "_"
	}
	return ""
}

func (p *parser) registerType(r mir.Reg) {
	pos, t := p.pos(), p.lowLevelType()
	if v := p.f.VReg(r); !v.Type.IsValid() {
		v.Type = t
	} else if v.Type != t {
		p.report(pos, nil, "%s has type %s here, but %s before", p.f.RegName(r), t, v.Type)
	}
}

// checkVRegs requires a usable declaration of each virtual register.
func (p *parser) checkVRegs() {
	for i := range p.f.VRegs {
		r, v := targets.VirtualReg(i), &p.f.VRegs[i]
		if v.Class != nil && !v.Class.Allocatable && !p.guesses() {
			p.report(v.Pos, nil, "%s cannot have class %s, which is not allocatable", p.f.RegName(r), v.Class.Name)
		} else if p.declaration(r) == "" {
			p.report(v.Pos, p.declarationAdvice(r), "%s has no register class", p.f.RegName(r))
		}
	}
}

func (p *parser) declarationAdvice(r mir.Reg) advice {
	v, name := *p.f.VReg(r), p.f.RegName(r)
	if _, ok := p.target.Reg(v.Name); ok || v.Name == "noreg" {
		return respell("if you mean the physical register, write %s", name, "$"+v.Name)
	}
	if v.Type.IsValid() {
		return advise("a generic register is defined as %s:_(%s)", name, v.Type)
	}
	f := p.f
	return func() remedy {
		class := "CLASS"
		for in := range f.Instrs() {
			for i, o := range in.Operands[:min(len(in.Operands), len(in.Op.Operands))] {
				if c := f.Target.OperandClass(in.Op, i); o.Reg == r && o.Sub == 0 && c != nil {
					class = c.Name
				}
			}
		}
		return remedy{text: "define it as " + name + ":" + class}
	}
}
