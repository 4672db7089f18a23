package mirparse

import (
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// irName = ID | name
func (p *parser) irName() mir.IRName {
	if !syntax.IsDigit(p.peek()) {
		pos, name := p.pos(), p.name()
		if name == "" {
			p.fail(pos, nil, "a name cannot be empty")
		}
		return mir.IRName{Name: name}
	}
	number := p.rawID("a number")
	p.space()
	return mir.IRName{Number: number}
}

func spelling(prefix string, name mir.IRName) string {
	return string(syntax.AppendIRName([]byte(prefix), name))
}

// global = "@" irName
func (p *parser) global() mir.Global {
	pos := p.pos()
	if !p.rawPrefix("@") {
		p.expected("a global, such as @name")
	}
	g := mir.Global(p.irName())
	p.checkGlobal(g, pos)
	return g
}

func (p *parser) lookUpGlobal(g mir.Global) *irindex.Global {
	if g.Name == "" {
		return p.ir.NumberedGlobal(g.Number)
	}
	return p.ir.Global(g.Name)
}

func (p *parser) checkGlobal(g mir.Global, pos mir.Pos) (declared bool) {
	if declared = p.lookUpGlobal(g) != nil; !declared {
		external := advise("declare it in the IR module, or make it the external symbol %s", spelling("&", mir.IRName(g)))
		p.reportOnce(pos, firstOf(p.globalAdvice("@", g.Name), external), "%s is not declared", spelling("@", mir.IRName(g)))
	}
	return declared
}

func (p *parser) globalAdvice(prefix, name string) advice {
	globals := p.ir.Globals
	return nearest(prefix, name, names(0, len(globals), func(i int) string { return globals[i].Name }))
}

// irValue reads the name after "%ir.".
func (p *parser) irValue(pos mir.Pos) mir.IRValue {
	name, f := p.irName(), p.irFunction
	if f != nil && (name.Name == "" && f.Slot(name.Number) == irindex.NoSlot || name.Name != "" && !f.HasValue(name.Name)) {
		p.reportOnce(pos, advise("leave out the address, with the word before it"), "the IR function has no value %s", spelling("%", name))
	}
	return mir.IRValue(name)
}

// irBlock = "%ir-block." irName
func (p *parser) irBlock(f *irindex.Function) mir.IRName {
	pos := p.pos()
	if !p.rawPrefix("%ir-block.") {
		p.expected("an IR block, such as %ir-block.entry")
	}
	name := p.irName()
	p.checkIRBlock(f, name, pos)
	return name
}

// checkIRBlock requires f to have a block. If f is nil, that has been reported.
func (p *parser) checkIRBlock(f *irindex.Function, name mir.IRName, pos mir.Pos) {
	if f != nil && (name.Name == "" && f.Slot(name.Number) != irindex.BlockSlot || name.Name != "" && !f.HasBlock(name.Name)) {
		p.reportOnce(pos, nil, "the IR function @%s has no block %s", f.Global.Name, spelling("%", name))
	}
}

// blockAddress = "(" global "," irBlock ")"
func (p *parser) blockAddress() (address mir.BlockAddress) {
	p.expect('(')
	pos := p.pos()
	address.Function = p.global()
	var f *irindex.Function
	if g := p.lookUpGlobal(address.Function); g != nil {
		if f = g.Function; f == nil {
			p.fail(pos, nil, "%s is not a function", spelling("@", mir.IRName(address.Function)))
		}
	}
	p.expect(',')
	address.Block = p.irBlock(f)
	p.expect(')')
	return address
}
