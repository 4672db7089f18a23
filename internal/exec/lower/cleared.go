package lower

// SUBREG_TO_REG claims that the bits above its source are zero. That is so if whichever
// instruction made the value cleared them, which a full COPY or a PHI passes on, as does
// writing a part of the value.

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// clearedReach bounds the instructions that one question looks at. Past it, the claim is believed.
const clearedReach = 4096

type clearing struct {
	*compiler
	seen    map[*mir.Instr]bool
	entered map[entry]bool
	budget  int
}

type entry struct {
	*mir.Block
	part
}

// isCleared reports whether that holds of an operand of in, on every path.
func (c *compiler) isCleared(in *mir.Instr, o *mir.Operand) bool {
	return (&clearing{c, map[*mir.Instr]bool{}, map[entry]bool{}, clearedReach}).operandIsCleared(in, o)
}

func (c *clearing) operandIsCleared(in *mir.Instr, o *mir.Operand) bool {
	return !c.isUndefined(o) && c.before(in, part{o.Reg, o.Sub})
}

func (c *compiler) isUndefined(o *mir.Operand) bool {
	defs := c.definitions[o.Reg]
	return o.Has(mir.Undef) || len(defs) == 1 && defs[0].Is(targets.ImplicitDef)
}

func (c *clearing) before(at *mir.Instr, p part) bool {
	if p.reg.IsPhysical() && c.whole(p.reg)[0].Slot == 0 {
		return true
	}
	if defs := c.definitions[p.reg]; len(defs) == 1 || at.IsPHI() {
		return len(defs) > 0 && !slices.ContainsFunc(defs, func(in *mir.Instr) bool { return !c.by(in, c.defOf(in, p.reg), p) })
	}
	return c.upFrom(at.Prev(), at.Block(), p)
}

// upFrom looks at the defs that reach the end of last, which is nil for the start of b.
func (c *clearing) upFrom(last *mir.Instr, b *mir.Block, p part) bool {
	for in := last; in != nil; in = in.Prev() {
		if c.budget--; c.budget < 0 {
			return true
		} else if def := c.defOf(in, p.reg); def != nil && !in.Is(targets.Bundle) {
			return c.by(in, def, p)
		}
	}
	if c.budget--; c.entered[entry{b, p}] || c.budget < 0 {
		return true
	} else if c.entered[entry{b, p}] = true; b == c.f.Source.Entry() {
		return p.reg.IsVirtual() && len(c.definitions[p.reg]) > 0 // it has no value on this path
	}
	return !slices.ContainsFunc(b.Preds(), func(pred *mir.Block) bool { return !c.upFrom(pred.Last(), pred, p) })
}

func (c *clearing) defOf(in *mir.Instr, r mir.Reg) *mir.Operand {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.IsDef() && (o.Reg == r || r.IsPhysical() && o.Reg.IsPhysical() && c.Target.Overlap(o.Reg, r)) {
			return o
		}
	}
	return nil
}

// by reports whether the def of in leaves p cleared.
func (c *clearing) by(in *mir.Instr, def *mir.Operand, p part) bool {
	if c.budget--; c.seen[in] || c.budget < 0 || in.Is(targets.ImplicitDef) { // the last matters on no path that reads the value
		return true
	} else if c.seen[in] = true; def.Reg == p.reg && p.sub == 0 && def.Sub != 0 && !def.Has(mir.Undef) {
		return c.before(in, p)
	} else if def.Reg != p.reg || def.Sub != p.sub {
		return false
	}
	switch {
	case in.Is(targets.Copy) && c.crossesFiles(in):
		return true
	case in.Is(targets.InsertSubreg):
		return len(in.Operands) > 1 && c.operandIsCleared(in, &in.Operands[1])
	case in.Is(targets.Copy) || in.IsPHI():
		return !slices.ContainsFunc(in.Operands[1:in.NumExplicit()], func(o mir.Operand) bool {
			return o.IsUse() && !o.Has(mir.Undef) && !c.before(in, part{o.Reg, o.Sub})
		})
	case in.Op.Pseudo != targets.NotPseudo || in.Op.Has(targets.Generic|targets.Call):
		return false
	}
	m := c.meanings.Of(in.Op.Name)
	return m == nil || c.clearsItself(p) || c.mentions(m.String(), "clear", 0)
}

// crossesFiles reports whether a COPY needs an instruction, whatever registers it gets, and that one clears.
func (c *compiler) crossesFiles(copied *mir.Instr) bool {
	to, _ := c.example(part{copied.Operands[0].Reg, copied.Operands[0].Sub})
	from, _ := c.example(part{copied.Operands[1].Reg, copied.Operands[1].Sub})
	return to != mir.NoReg && from != mir.NoReg && c.clearClass(to) != nil && c.clearClass(to) != c.clearClass(from)
}
