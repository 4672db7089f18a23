package regalloc

// A constant is not spilled, but made again where it is needed.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// findRecipe returns the one def of v if it gives the same anywhere, or else nil.
func (a *allocator) findRecipe(v *value) *mir.Instr {
	def, _ := a.onlyDef(v.reg)
	if def == nil || def.Operands[0].Reg != v.reg || def.Operands[0].Reads() || def.Op.NumDefs != 1 {
		return nil
	}
	if def.Is(targets.ImplicitDef) || def.Is(targets.Copy) && a.target.IsConstant(def.Operands[1].Reg) {
		return def
	}
	if !def.Op.Has(targets.Rematerializable) || def.Op.Has(targets.MayRaiseFPException|targets.NotDuplicable) || !effects.Repeatable(def) {
		return nil
	}
	for _, o := range def.Operands[1:] {
		switch {
		case o.Reg == mir.NoReg:
		case o.IsDef() && (!o.Has(mir.Dead) || a.hooks.Rewrites == nil || a.hooks.Rewrites.KeepingFlags(def) == nil):
			return nil
		case o.IsUse() && (o.Reg.IsVirtual() || !a.target.Reserved(o.Reg) || a.written.IsLive(o.Reg)):
			return nil
		}
	}
	return def
}

// remake returns a copy of recipe that is fit to stand at gap.
func (a *allocator) remake(recipe *mir.Instr, gap point) *mir.Instr {
	in := recipe.Clone()
	if slices.ContainsFunc(in.Operands[1:], func(o mir.Operand) bool {
		return o.IsDef() && !a.occupancy.isFree(o.Reg, []segment{{gap, gap + atEarly}}, nil)
	}) {
		become(in, a.hooks.Rewrites.KeepingFlags(in))
	}
	in.Extra, in.DebugLoc = nil, nil
	return in
}

// isBetterRemade reports whether copy is the only user of a constant that is made as
// often, and far enough before it to be in the way.
func (a *allocator) isBetterRemade(copy *mir.Instr, frequency float64) bool {
	to, from := &copy.Operands[0], &copy.Operands[1]
	if !from.Reg.IsVirtual() || !to.Reg.IsVirtual() || from.Sub != 0 || to.Sub != 0 || !a.classOf(from.Reg).HasSubClass(a.classOf(to.Reg)) {
		return false
	}
	v := a.value(from.Reg)
	return len(v.mentions) == 2 && v.mentions[1].gap-v.mentions[0].gap != perInstr && frequency <= a.blockAt(v.mentions[0].gap).frequency &&
		a.findRecipe(v) != nil && !a.findRecipe(v).Op.Has(targets.MayLoad) && a.findRecipe(v).Operands[0].Sub == 0
}

// remakeCopiedConstants replaces the copies of cheap constants with their recipes, which
// shortens their intervals. It reports whether there were any.
func (a *allocator) remakeCopiedConstants() (changed bool) {
	for i := range a.values {
		v := &a.values[i]
		recipe := a.findRecipe(v)
		if recipe == nil || !recipe.Op.Has(targets.CheapAsMove|targets.MoveImm) && recipe.Op.Pseudo == targets.NotPseudo && len(v.mentions) > 2 {
			continue
		}
		left := len(v.mentions) - 1
		for _, m := range v.mentions {
			if in := a.instrAt(m.gap); !m.writes && in.Is(targets.Copy) && len(in.Operands) == 2 && a.remakeCopy(in, recipe, m.gap) {
				left, changed = left-1, true
			}
		}
		if left == 0 && len(v.mentions) > 1 {
			recipe.Erase()
		}
	}
	return changed
}

func (a *allocator) remakeCopy(copy, recipe *mir.Instr, gap point) bool {
	to, from, made := copy.Operands[0], copy.Operands[1], recipe.Operands[0]
	class := a.classOf(made.Reg)
	if from.Sub != 0 && from.Sub != made.Sub {
		return false
	} else if from.Sub != 0 {
		if class, made.Sub, made.Flags = a.target.OperandClass(recipe.Op, 0), 0, mir.Define; class == nil {
			return false
		}
	}
	switch {
	case to.Reg.IsPhysical() && (!class.Contains(to.Reg) || a.regs.Reserved(to.Reg)):
		return false
	case to.Reg.IsVirtual() && a.target.MatchingSuperClass(a.classOf(to.Reg), class, to.Sub) != a.classOf(to.Reg):
		return false
	case to.Sub != 0 && (made.Sub != 0 || to.Reads()):
		return false
	case to.Sub != 0:
		made = to
	}
	in := a.remake(recipe, gap)
	in.Operands[0] = mir.Operand{Reg: to.Reg, Sub: made.Sub, Flags: made.Flags}
	if become(copy, in); to.Reg.IsPhysical() && made.Sub != 0 {
		copy.Operands[0] = mir.Def(a.target.SubReg(to.Reg, made.Sub))
		copy.Add(mir.Def(to.Reg).With(mir.Implicit))
	}
	return true
}
