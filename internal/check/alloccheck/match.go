// This file decides whether an instruction of after is one of before with its registers
// assigned, and records what the pair reads and writes.

package alloccheck

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// spell returns a text that equal operands of the two functions share, whatever their
// numbering. Blocks and jump tables are compared elsewhere.
func (s *side) spell(o *mir.Operand) string {
	var value string
	switch v := o.Value.(type) {
	case nil, mir.Metadata, *mir.Block, *mir.JumpTable:
	case *mir.StackObject:
		if value = fmt.Sprint("stack", s.objects[v]); v.Fixed {
			value = fmt.Sprint("fixed", v.Offset, v.Size)
		}
	case *mir.Constant:
		value = v.Value
	case mir.TypedInt:
		value = fmt.Sprint(v.Bits, " ", v.Value)
	case mir.RegMask:
		value = v.Name
		for r := mir.Reg(1); v.Name == "" && int(r) < s.f.Target.NumRegs(); r++ {
			if v.Preserves(r) {
				value += fmt.Sprint(r, " ")
			}
		}
	default:
		value = fmt.Sprintf("%#v", v)
	}
	if table, ok := o.Value.(*mir.JumpTable); ok {
		value = fmt.Sprint("table", slices.Index(s.f.JumpTables.Tables, table))
	}
	return fmt.Sprint(o.Kind, o.Reg, o.Imm, o.TargetFlags, " ", value)
}

// match records a pair of instructions. It reports false if they are not a pair.
func (c *checker) match(at point, before, after *mir.Instr) bool {
	plain, untied := c.inFormOf(before, after), false
	if plain == nil && c.hooks.Folds != nil && spillOperand(after) >= 0 {
		if other := c.hooks.Folds.ForFolding(before); other != nil && c.inFormOf(other, after) != nil {
			return c.match(at, other, after)
		}
	}
	if plain == nil {
		plain, untied = c.retied(before, after), true
	}
	if plain == nil || len(plain.Operands) < len(before.Operands) || plain.NumExplicit() != before.NumExplicit() {
		c.mismatch(before, after)
		return false
	}
	if untied {
		c.checkClasses(after)
	} else if i := c.firstChanged(before, plain, plain != after); i >= 0 {
		var commuted *mir.Instr
		if c.hooks.Rewrites != nil {
			commuted = c.hooks.Rewrites.Commuted(before)
		}
		if commuted == nil || c.firstChanged(commuted, plain, plain != after) >= 0 {
			c.errorf(plain.Operands[i].Pos, "this operand of %s is not what it was before allocation, at %s", after.Op.Name, c.where(before.Operands[i].Pos))
			return false
		}
		before = commuted
	}
	if c.events == nil {
		c.checkConstraints(before, after, plain, untied)
	} else {
		c.addResults(at, before, plain)
	}
	c.recordUses(at, before, after, plain)
	c.recordDefs(at.at, before, after, plain)
	return true
}

// firstChanged returns the first operand that differs by more than its register, or -1.
func (c *checker) firstChanged(before, plain *mir.Instr, folded bool) int {
	for i := range before.Operands {
		if !c.sameOperand(&before.Operands[i], &plain.Operands[i], folded) && !c.commutes(before, plain, i) {
			return i
		}
	}
	return -1
}

func (c *checker) mismatch(before, after *mir.Instr) {
	if c.hooks.Moves == nil && spillOperand(after) >= 0 {
		c.report(c.after.f.Unsupportedf(after.Pos, "cannot recognize the spills and reloads of %s", c.after.f.Target.Name()))
	} else if before == nil {
		c.errorf(after.Pos, "this %s was not there before allocation", after.Op.Name)
	} else {
		what := "instruction, " + after.Op.Name
		if before.Op.ID == after.Op.ID {
			what = "number of operands"
		}
		c.errorf(after.Pos, "expected the %s of %s here, but found a different %s", before.Op.Name, c.where(before.Pos), what)
	}
}

// commutes reports whether operand i is one of two registers that may have changed places.
func (c *checker) commutes(before, after *mir.Instr, i int) bool {
	x, y, ok := c.before.f.Target.CommutableOperands(before.Op)
	return ok && (i == x || i == y) && y < len(before.Operands) &&
		c.sameOperand(&before.Operands[x], &after.Operands[y], true) && c.sameOperand(&before.Operands[y], &after.Operands[x], true)
}

func (c *checker) sameOperand(want, have *mir.Operand, folded bool) bool {
	switch {
	case want.Reg.IsVirtual():
		return have.Reg != mir.NoReg && want.IsDef() == have.IsDef() || folded && have.StackObject() != nil
	case want.Kind != have.Kind || want.Reg != have.Reg || want.Imm != have.Imm || want.IsDef() != have.IsDef():
		return false
	case want.Value == nil:
		return want.TargetFlags == have.TargetFlags
	case want.Block() != nil || have.Block() != nil:
		return have.Block() != nil && c.blocks.target(have.Block()) == want.Block()
	}
	if table, ok := want.Value.(*mir.JumpTable); ok {
		other, ok := have.Value.(*mir.JumpTable)
		return ok && slices.EqualFunc(table.Blocks, other.Blocks, func(b, a *mir.Block) bool { return c.blocks.target(a) == b })
	}
	return c.before.spell(want) == c.after.spell(have)
}

func (c *checker) recordUses(at point, before, after, plain *mir.Instr) {
	r := reading{point: at, instr: after}
	x, y, commutable := c.before.f.Target.CommutableOperands(before.Op)
	commutable = commutable && y < len(before.Operands) && before.Operands[x].IsUse() && before.Operands[y].IsUse()
	swapped := func(i int) *mir.Operand {
		if i == x || i == y {
			i = x + y - i
		}
		return &plain.Operands[i]
	}
	for i := range before.Operands {
		want := &before.Operands[i]
		// No move writes a reserved register, so both functions keep the same in it.
		if !want.IsUse() || want.Reg == mir.NoReg || want.Has(mir.Undef) || c.before.isReserved(want.Reg) && want.Reg == plain.Operands[i].Reg {
			continue
		}
		r.straight = append(r.straight, use{want, &plain.Operands[i]})
		if commutable {
			r.swapped = append(r.swapped, use{want, swapped(i)})
			c.after.extent(swapped(i))
		}
		// Masks are applied only to registers that have cells by then.
		c.before.extent(want)
		c.after.extent(&plain.Operands[i])
	}
	maySwap := commutable
	if commutable {
		split, _ := c.splitUndef(before, swapped)
		maySwap = split == nil
	}
	if first, second := c.splitUndef(before, func(i int) *mir.Operand { return &plain.Operands[i] }); first != nil && maySwap {
		r.straight, r.swapped = r.swapped, nil
	} else if first != nil {
		c.errorf(second.Pos, "%s and %s stand for one undef register, so they must be one register", c.after.name(first), c.after.name(second))
	} else if !maySwap {
		r.swapped = nil
	}
	if len(r.straight) > 0 {
		c.readings = append(c.readings, r)
	}
}

func (c *checker) recordDefs(at moment, before, after, plain *mir.Instr) {
	junk := c.junk(after)
	// An added def of a super-register only tells liveness that its part is written.
	for i := len(before.Operands); i < len(plain.Operands); i++ {
		extra := &plain.Operands[i]
		if extra.IsDef() && !slices.ContainsFunc(plain.Operands[:len(before.Operands)], func(o mir.Operand) bool { return o.IsDef() && c.overlap(&o, extra) }) {
			c.copy(at, c.after.footprint(extra), junk)
		}
	}
	for i := range before.Operands {
		want, have := &before.Operands[i], &plain.Operands[i]
		if mask := want.RegMask(); mask != nil {
			c.before.calls = append(c.before.calls, call{at, mask, junk[0].cell})
			c.after.calls = append(c.after.calls, call{at, mask, junk[0].cell})
		} else if want.IsDef() {
			result := c.result(after, want.Reg)
			if want.Reg.IsVirtual() {
				c.before.overwrite(at, want, junk, isComputed(before))
				c.after.overwrite(at, have, junk, isComputed(before))
				c.copy(at, c.before.extent(want), result)
				c.copy(at, c.after.extent(have), result)
			} else {
				c.copy(at, c.before.footprint(want), result)
				c.copy(at, c.after.footprint(have), result)
			}
		}
	}
}
