package generic

// Instructions that put a value together from parts, or take it apart.

import (
	"cmp"

	"github.com/mirrun/mirrun/mir"
)

func merge(c instr) *mir.Diagnostic {
	if d := cmp.Or(c.want(0, single), c.want(1, single)); d != nil {
		return d.WithFix("make a vector with G_BUILD_VECTOR or G_CONCAT_VECTORS")
	}
	return cmp.Or(c.sameTypes(1, len(c.Operands)), c.sameSize(0, 1))
}

func unmerge(c instr) *mir.Diagnostic {
	whole := len(c.Operands) - 1
	if d := cmp.Or(c.sameTypes(0, whole), c.want(whole, typed)); d != nil {
		return d
	}
	if c.typ(0).IsVector() {
		if d := c.want(whole, vector); d != nil {
			return d
		}
		if c.typ(whole).Kind != mir.PointerType && c.typ(0).Element() != c.typ(whole).Element() {
			return c.sameElement(0, whole)
		}
	}
	return c.sameSize(whole, 0)
}

// sameSize checks that the other operands, each like part, add up to whole.
func (c instr) sameSize(whole, part int) *mir.Diagnostic {
	w, p, n := c.typ(whole), c.typ(part), len(c.Operands)-1
	if w.Bits() != n*p.Bits() || w.Scalable != p.Scalable {
		return c.errorf("needs parts that add up to the whole, but has %d of %s and %s", n, p, c.describe(whole))
	}
	return nil
}

// laneCount checks that the sources, which have so many lanes each, fill the result.
func (c instr) laneCount(each int32) *mir.Diagnostic {
	if got := int(each) * (len(c.Operands) - 1); got != int(c.typ(0).Lanes) {
		return c.errorf("needs %d lanes because %s, but has %d", c.typ(0).Lanes, c.describe(0), got)
	}
	return nil
}

func (c instr) fromElements() *mir.Diagnostic {
	return cmp.Or(c.want(0, vector), c.want(1, single), c.sameTypes(1, len(c.Operands)))
}

func buildVector(c instr) *mir.Diagnostic {
	return cmp.Or(c.fromElements(), c.sameElement(0, 1), c.laneCount(1))
}

func buildVectorTruncating(c instr) *mir.Diagnostic {
	return cmp.Or(c.fromElements(), c.require(c.typ(1).ElementBits > c.typ(0).ElementBits, 0, 1, "sources wider than the result's elements"))
}

func concatVectors(c instr) *mir.Diagnostic {
	if len(c.Operands) < 3 {
		return c.errorf("needs two or more vectors to join")
	}
	return cmp.Or(c.want(0, vector), c.want(1, vector), c.sameTypes(1, len(c.Operands)), c.sameScaling(0, 1), c.laneCount(c.typ(1).Lanes))
}

func (c instr) sameScaling(i, j int) *mir.Diagnostic {
	return c.require(c.typ(i).Scalable == c.typ(j).Scalable, i, j, "two scalable vectors or none")
}

func extractBits(c instr) *mir.Diagnostic { return c.bitRange(1, 0, 2) }

func insertBits(c instr) *mir.Diagnostic { return c.bitRange(0, 2, 3) }

// bitRange checks that part, placed at offset, is a proper part of whole.
func (c instr) bitRange(whole, part, offset int) *mir.Diagnostic {
	room := int64(c.typ(whole).Bits() - c.typ(part).Bits())
	if room <= 0 {
		return c.mismatch(whole, part, "a part smaller than the whole")
	}
	if o := &c.Operands[offset]; o.IsImm() && o.Imm < 0 { // LLVM lets it through
		return nil
	}
	return c.between(offset, "offset", 0, room)
}
