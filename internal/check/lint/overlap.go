package lint

import (
	"cmp"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// checkSequence warns of a REG_SEQUENCE that gives some bits of its result two values.
func (l *linter) checkSequence(in *mir.Instr) {
	part := func(i int) targets.SubIndex { return targets.SubIndex(in.Operands[i].Imm) }
	for i := 2; i < len(in.Operands); i += 2 {
		for j := 2; j < i; j += 2 {
			if !l.partsOverlap(part(i), part(j)) {
				continue
			}
			name := l.target.SubIndexName(part(i))
			d := l.warnf(cmp.Or(in.Operands[i].Pos, in.Pos), "this REG_SEQUENCE sets the part %s twice", name)
			if part(i) != part(j) {
				d.Message = "this REG_SEQUENCE sets the part " + name + ", which overlaps " + l.target.SubIndexName(part(j))
			}
			d.WithFix("give each source a part of its own")
			return
		}
	}
}

// partsOverlap takes 0 for the whole register.
func (l *linter) partsOverlap(a, b targets.SubIndex) bool {
	return a == 0 || b == 0 || l.target.SubIndexLanes(a)&l.target.SubIndexLanes(b) != 0
}

// checkEarlyClobbers warns of a result that is written while the instruction still
// needs what its register holds.
func (l *linter) checkEarlyClobbers(in *mir.Instr) {
	for i := range in.Operands {
		def := &in.Operands[i]
		if !def.Has(mir.EarlyClobber) || isAsmClobber(in, i) || def.Reg.IsPhysical() && l.target.Reserved(def.Reg) {
			continue
		}
		for j := range in.NumExplicit() {
			o := &in.Operands[j]
			if tie, _ := o.TiedDef(); j == i || tie == i || !l.overlap(def, o) {
				continue
			}
			role := "source"
			if o.IsDef() {
				role = "result"
			}
			l.warnf(cmp.Or(def.Pos, in.Pos), "the early-clobber result %s overlaps the %s %s", l.f.RegName(def.Reg), role, l.f.RegName(o.Reg)).
				WithFix("give the result a register of its own")
			return
		}
	}
}

func (l *linter) overlap(a, b *mir.Operand) bool {
	if a.Reg.IsPhysical() && b.Reg.IsPhysical() {
		return l.target.Overlap(a.Reg, b.Reg)
	}
	return a.Reg.IsVirtual() && a.Reg == b.Reg && l.partsOverlap(a.Sub, b.Sub)
}

// isAsmClobber reports whether operand i is in a list of clobbers. That is no result,
// and may name an input to say that it is used up, as x87's are.
func isAsmClobber(in *mir.Instr, i int) bool {
	if in.IsInlineAsm() {
		for start, flag := range inlineasm.Groups(in) {
			if i <= start+flag.Operands() {
				return flag.Kind() == inlineasm.Clobber
			}
		}
	}
	return false
}
