package regalloc

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mirrun/mirrun/internal/machine/debugvalue"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (a *allocator) rewrite() {
	a.rewriteDebugValues()
	for i := range a.values {
		v := &a.values[i]
		for _, p := range v.places {
			for _, m := range p.served {
				a.flagLast(v, p, m)
				a.substitute(a.instrAt(m.gap), v.reg, p.register)
			}
		}
	}
	for slot, in := range a.instrs {
		gap := point(slot) * perInstr
		if e := a.edits[gap/perInstr]; e != nil {
			code := a.emit(e, gap)
			for _, added := range code {
				added.Pos = cmp.Or(in, a.instrs[slot-1], added).Pos
			}
			a.blockOf[slot].InsertBefore(in, code...)
		}
		if in != nil {
			a.finish(in)
		}
	}
}

// flagLast marks the operands of m as killed or dead if its register is free afterwards.
func (a *allocator) flagLast(v *value, p place, m mention) {
	if p.end != m.span().end {
		return
	}
	in := a.instrAt(m.gap)
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case o.Reg != v.reg || o.Sub != 0:
		case !m.writes && o.Reads():
			o.Flags |= mir.Killed
		case o.IsDef() && !covers(v.segments, m.gap+atDone):
			o.Flags |= mir.Dead
		}
	}
}

// substitute puts register in the place of r. Writing a part counts as writing the whole.
func (a *allocator) substitute(in *mir.Instr, r, register mir.Reg) {
	readsWhole, writesWhole := false, false
	isEarly := slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.Has(mir.EarlyClobber) })
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg == r {
			if _, tied := o.TiedDef(); isEarly && !tied && o.IsUse() && o.Has(mir.Undef) {
				continue // finish finds it another
			}
			if o.IsDef() && o.Sub != 0 {
				readsWhole, writesWhole, o.Flags = readsWhole || o.Reads(), true, o.Flags&^mir.Undef
			}
			o.Reg, o.Sub, o.Flags = a.target.SubReg(register, o.Sub), 0, o.Flags|mir.Renamable
		}
	}
	if readsWhole {
		in.Add(mir.Use(register).With(mir.Implicit))
	}
	if writesWhole {
		in.Add(mir.Def(register).With(mir.Implicit))
	}
}

// finish deals with what no piece serves, with untied instructions, and with idle copies.
func (a *allocator) finish(in *mir.Instr) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.IsDef() && o.Reg.IsVirtual() { // a constant that is only made again
			in.Erase()
			return
		} else if o.Reg.IsVirtual() {
			register, err := a.regs.ForUndefined(in, o.Reg, mir.NoReg)
			if a.fail(err); err != nil {
				return
			}
			o.Reg, o.Sub = a.target.SubReg(register, o.Sub), 0
		}
	}
	switch o := in.Operands; {
	case a.untied[in]:
		a.retie(in)
	case !in.Is(targets.Copy) || o[0].Reg != o[1].Reg:
	case len(o) > 2 || o[1].Has(mir.Undef):
		in.Op = a.target.Pseudo(targets.Kill)
	default:
		in.Erase()
	}
}

func (a *allocator) retie(in *mir.Instr) {
	if o := in.Operands; o[0].Reg != o[1].Reg && len(carriers(in)) == 2 && o[0].Reg == o[2].Reg {
		o[1], o[2] = o[2], o[1]
	}
	if in.Operands[0].Reg == in.Operands[1].Reg {
		in.Tie(0, 1)
		return
	}
	own := len(in.Op.Operands) + len(in.Op.ImplicitDefs) + len(in.Op.ImplicitUses)
	wholes := in.Operands[own:]
	in.Operands = in.Operands[:own]
	become(in, a.hooks.Rewrites.Untied(in))
	in.Add(wholes...)
}

// rewriteDebugValues gives each the place that its value has there. It does not follow
// the value when that moves on.
func (a *allocator) rewriteDebugValues() {
	for b := range a.f.Blocks() {
		gap := a.blocks[b.ID()].start + perInstr
		for in := range b.Instrs() {
			if !in.IsDebug() {
				gap += perInstr
				continue
			}
			for _, o := range debugvalue.Locations(in) {
				if o.Reg.IsVirtual() {
					debugvalue.MoveToReg(in, o.Reg, a.value(o.Reg).placeAt(gap-1))
				}
			}
			for i := range in.Operands {
				if o := &in.Operands[i]; o.Reg.IsVirtual() {
					o.Reg, o.Sub = mir.NoReg, 0
				}
			}
		}
	}
}

func (v *value) placeAt(p point) mir.Reg {
	if i := sort.Search(len(v.places), func(i int) bool { return v.places[i].end > p }); i < len(v.places) && v.places[i].start <= p {
		return v.places[i].register
	}
	return mir.NoReg
}
