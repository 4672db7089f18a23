package compat

import (
	"cmp"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/dialect"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// A rewriter puts the values in a function into the one spelling that llc prints.
type rewriter struct {
	*Reader
	f         *mir.Function
	constants map[*mir.Constant]*mir.Constant // the entry that stands for each equal one
}

func (r *rewriter) header() {
	r.constantPool()
	for _, objects := range [][]*mir.StackObject{r.f.Frame.Fixed, r.f.Frame.Objects} {
		for _, o := range objects {
			r.debugVariables(o.Variables)
		}
	}
	for _, e := range r.f.EntryValues {
		r.debugVariables(e.Variables)
	}
}

// constantPool respells and aligns the constants, and merges equal ones.
func (r *rewriter) constantPool() {
	if len(r.f.Constants) == 0 {
		return
	}
	layout, _ := irconst.ParseLayout(cmp.Or(r.ir.DataLayout, r.f.Target.DataLayout()))
	r.constants = map[*mir.Constant]*mir.Constant{}
	byValue, bodies := map[string]*mir.Constant{}, irconst.Bodies(r.ir)
	var pool []*mir.Constant
	for _, c := range r.f.Constants {
		if value, err := irconst.Parse(c.Value); err == nil {
			if c.Value = value.String(); c.Align == 0 && layout != nil {
				c.Align = layout.Sizes(bodies).PreferredAlign(value.Type)
			}
		}
		first := byValue[c.Value]
		if first == nil {
			first, byValue[c.Value], c.ID = c, c, len(pool)
			pool = append(pool, c)
		}
		r.constants[c], first.Align = first, max(first.Align, c.Align)
	}
	r.f.Constants = pool
}

func (r *rewriter) instr(in *mir.Instr) {
	in.DebugLoc = r.metadata(in.DebugLoc)
	for i := range in.Operands {
		switch o := &in.Operands[i]; v := o.Value.(type) {
		case *mir.Constant:
			o.Value = r.constants[v]
		case mir.Intrinsic:
			if base, ok := dialect.IntrinsicBase(string(v)); ok {
				o.Value = mir.Intrinsic(base)
			}
		case *mir.CFI:
			r.cfi(v)
		case mir.Metadata:
			o.Value = r.metadata(v)
		}
	}
	for i := range in.Mem {
		if text, ok := in.Mem[i].Base.(mir.IRConstant); ok {
			if value, err := irconst.Parse(string(text)); err == nil {
				in.Mem[i].Base = mir.IRConstant(value.String())
			}
		}
	}
}

// cfi names each register by the one that its DWARF number stands for.
func (r *rewriter) cfi(c *mir.CFI) {
	regs, _ := syntax.CFIFields(c)
	for _, reg := range regs {
		if number, ok := r.f.Target.DwarfNumber(*reg); ok {
			if named, ok := r.f.Target.DwarfReg(number); ok {
				*reg = named
			}
		}
	}
}
