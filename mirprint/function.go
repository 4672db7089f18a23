package mirprint

import (
	"slices"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// usualLine is enough bytes for most lines. Growing by small steps would leave much garbage.
const usualLine = 96

func (p *printer) function() {
	header := syntax.Header{Function: p.f}
	instrs := p.survey(&header)
	header.Registers = p.listedRegisters()
	if p.style == AsWritten || p.style == Minimal {
		header.Evident = p.f.InferProperties()
	}
	p.out = slices.Grow(p.out, usualLine*(instrs+len(header.Registers)+len(p.f.Frame.Objects)))
	p.text("---")
	syntax.MapHeader(&headerWriter{printer: p, open: make([]collection, 0, 4)}, &header)
	if p.layout().BlankAtEnd {
		p.text("\n")
	}
	p.text("\n...\n")
}

// survey gathers from the body what the header and the operands depend on, and counts its instructions.
func (p *printer) survey(h *syntax.Header) (instrs int) {
	p.vregs = make([]mention, len(p.f.VRegs))
	block := 0
	for b := range p.f.Blocks() {
		offset := 0
		for in := range b.Instrs() {
			p.noteMentions(in)
			if x := in.Extra; x != nil && x.CallSite != nil {
				h.CallSites = append(h.CallSites, syntax.CallEntry[mir.CallSite]{Block: block, Offset: offset, Info: *x.CallSite})
			}
			if x := in.Extra; x != nil && x.CalledGlobal != nil {
				h.CalledGlobals = append(h.CalledGlobals, syntax.CallEntry[mir.CalledGlobal]{Block: block, Offset: offset, Info: *x.CalledGlobal})
			}
			offset++
		}
		block, instrs = block+1, instrs+offset
	}
	return instrs
}

func (p *printer) noteMentions(in *mir.Instr) {
	if len(p.vregs) == 0 {
		return
	}
	lead, s := leadingDefs(in), instrState{Instr: in}
	for i := range in.Operands {
		o := &in.Operands[i]
		if !o.Reg.IsVirtual() {
			continue
		}
		if p.f.VReg(o.Reg).Type.IsValid() && p.showsType(&s, i) {
			p.vregs[o.Reg.Index()] |= typed
		}
		switch {
		case i < lead:
			p.vregs[o.Reg.Index()] |= defined | definedInLead
		case o.IsDef():
			p.vregs[o.Reg.Index()] |= defined
		default:
			p.vregs[o.Reg.Index()] |= used
		}
	}
}

// listedRegisters returns the virtual registers that go in the registers: list.
func (p *printer) listedRegisters() []mir.Reg {
	listed := make([]mir.Reg, 0, len(p.f.VRegs))
	inHeader := make([]bool, len(p.f.VRegs))
	mark := func(r mir.Reg) {
		if r.IsVirtual() {
			inHeader[r.Index()] = true
		}
	}
	for _, a := range p.f.LiveIns {
		mark(a.Virtual)
	}
	keepsList := false
	for i := range p.f.VRegs {
		mark(p.f.VRegs[i].Hint)
		keepsList = keepsList || p.f.VRegs[i].Written != 0
	}
	for i := range p.f.VRegs {
		v := &p.f.VRegs[i]
		needed := v.Hint != mir.NoReg || len(v.Flags) > 0 || p.vregs[i] == 0 && inHeader[i] || p.vregs[i]&(defined|definedInLead) == defined
		wanted := v.Written != 0 || p.style != AsWritten || keepsList && v.Pos == mir.NoPos
		if v.Name == "" && (needed || wanted && p.style != Minimal) {
			listed = append(listed, targets.VirtualReg(i))
		}
	}
	return listed
}
