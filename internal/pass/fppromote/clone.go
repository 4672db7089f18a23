package fppromote

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// cloneCallees copies each function that is called and can take or give wide
// values. The copies are still narrow.
func (p *pass) cloneCallees() {
	called, pinned := map[*ir.Function]bool{}, map[ir.Name]bool{}
	for _, g := range p.Globals {
		if g.Init != nil {
			pinLabelOwners(g.Init, pinned)
		}
	}
	for _, f := range p.Functions {
		for instr := range f.Instrs() {
			called[p.plainCallee(instr)] = true
			if instr.Tail == "musttail" { // ties f's signature to that of its callee
				pinned[f.Name] = true
			}
			for _, operand := range instr.Operands {
				if c, ok := operand.(ir.Const); ok {
					pinLabelOwners(c.Constant, pinned)
				}
			}
		}
	}
	for _, f := range slices.Clone(p.Functions) {
		if called[f] && !pinned[f.Name] && p.canClone(f) {
			p.clones[f] = p.clone(f)
		}
	}
}

// pinLabelOwners finds the functions whose blocks have their address taken. A
// clone of one would jump into the original.
func pinLabelOwners(c *irconst.Constant, pinned map[ir.Name]bool) {
	if address, ok := c.Value.(irconst.BlockAddress); ok {
		pinned[address.Function] = true
	}
	for _, operand := range c.Operands() {
		pinLabelOwners(operand, pinned)
	}
}

// plainCallee returns the function that instr calls, if the call could go to
// one with another signature.
func (p *pass) plainCallee(instr *ir.Instr) *ir.Function {
	if instr.Op != ir.Call || instr.Tail == "musttail" || instr.Signature.Variadic {
		return nil
	}
	if f := p.Callee(instr); f != nil && f.Signature().Equal(instr.Signature) {
		return f
	}
	return nil
}

func (p *pass) canClone(f *ir.Function) bool {
	switch f.Linkage() {
	case "weak", "linkonce", "available_externally": // the linker may pick another body
		return false
	}
	signature := f.Signature()
	return len(f.Blocks) > 0 && !promotedSignature(signature).Equal(signature) && !p.Expand(f.Attrs).Has("naked")
}

func (p *pass) clone(f *ir.Function) *ir.Function {
	clone := f.Clone()
	clone.Name = p.freeName("new_" + f.Name.Text)
	clone.Prefix = append(ir.Attrs{{Name: "internal"}}, forWide(f.Prefix).Without(f.Linkage(),
		"dso_local", "dso_preemptable", "default", "hidden", "protected", "dllexport")...)
	clone.Attrs = f.Attrs.Without("comdat")
	for _, param := range clone.Params {
		param.Attrs = forWide(param.Attrs)
	}
	p.debug.separate(clone)
	p.AddFunction(clone)
	return clone
}

// forWide drops the promises about a value that only hold in its own format.
func forWide(attrs ir.Attrs) ir.Attrs { return attrs.Without("nofpclass") }
