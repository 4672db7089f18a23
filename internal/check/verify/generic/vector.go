package generic

// Instructions that make vectors or work across their lanes.

import (
	"cmp"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func extractElement(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, single), c.want(1, vector), c.laneIndex(2))
}

func insertElement(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, vector), c.want(2, single), c.laneIndex(3))
}

func (c instr) laneIndex(i int) *mir.Diagnostic {
	if bits := laneIndexBits(c.f.Target); c.typ(i).Bits() != bits {
		return c.errorAt(i, "needs an index of %d bits on this target, but %s", bits, c.describe(i))
	}
	return nil
}

// laneIndexBits returns the width of a lane's index, which a dump does not hold.
func laneIndexBits(t *targets.Target) int {
	switch t.Name() {
	case "aarch64":
		return 64
	case "amdgcn", "r600", "spirv", "systemz":
		return 32
	}
	return t.PointerBits()
}

func extractSubvector(c instr) *mir.Diagnostic { return c.laneRange(1, 0, 2) }

func insertSubvector(c instr) *mir.Diagnostic { return c.laneRange(0, 2, 3) }

// laneRange checks that the vector part, placed at index, is an aligned part of whole.
func (c instr) laneRange(whole, part, index int) *mir.Diagnostic {
	all, lanes := int64(c.typ(whole).Lanes), int64(c.typ(part).Lanes)
	if d := cmp.Or(c.want(whole, vector), c.want(part, vector), c.sameElement(whole, part), c.sameScaling(whole, part),
		c.require(lanes <= all, whole, part, "a part no longer than the whole"), c.between(index, "index", 0, all-lanes)); d != nil {
		return d
	}
	if first := c.Operands[index].Imm; first%lanes != 0 {
		return c.errorAt(index, "needs an index that is a multiple of the part's %d lanes, but it is %d", lanes, first)
	}
	return nil
}

func shuffle(c instr) *mir.Diagnostic {
	if d := cmp.Or(c.want(0, vector), c.want(1, vector), c.sameElement(0, 1),
		wantValue[mir.ShuffleMask](c, 3, "a mask, such as shufflemask(0, 1)")); d != nil {
		return d
	}
	mask := c.Operands[3].Value.(mir.ShuffleMask)
	if len(mask) != int(c.typ(0).Lanes) {
		return c.errorAt(3, "has a mask of %d lanes, but %s", len(mask), c.describe(0))
	}
	for _, lane := range mask {
		if all := 2 * int(c.typ(1).Lanes); lane >= all {
			return c.errorAt(3, "picks lane %d, but its sources have the lanes 0 to %d", lane, all-1)
		}
	}
	return nil
}

func splat(c instr) *mir.Diagnostic {
	if d := c.want(0, scalable); d != nil {
		return d.WithFix("make a vector of fixed length with G_BUILD_VECTOR")
	}
	return cmp.Or(c.want(1, single), c.require(c.typ(1).ElementBits >= c.typ(0).ElementBits, 0, 1, "a source no narrower than the result's elements"))
}

func stepVector(c instr) *mir.Diagnostic {
	if d := cmp.Or(c.want(0, scalable), c.want(0, scalars), c.typedInt(1, int(c.typ(0).ElementBits))); d != nil {
		return d
	}
	if step := c.Operands[1].Value.(mir.TypedInt).Value; step.Sign() <= 0 {
		return c.errorAt(1, "needs a step above 0, but it is %v", step)
	}
	return nil
}

func vscale(c instr) *mir.Diagnostic {
	switch factor, ok := c.Operands[1].Value.(mir.TypedInt); {
	case !ok:
		return c.typedInt(1, c.typ(0).Bits())
	case factor.Value.Sign() == 0:
		return c.errorAt(1, "cannot multiply by 0").WithFix("use G_CONSTANT")
	}
	return nil
}

func reduction(c instr) *mir.Diagnostic { return c.want(0, scalar) }

func orderedReduction(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, scalar), c.want(1, scalar), c.want(2, vector))
}
