package generic

// Constants, and operations that treat each lane alone.

import (
	"cmp"
	"math"

	"github.com/mirrun/mirrun/mir"
)

func intConstant(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, single), c.typedInt(1, c.typ(0).Bits()))
}

// typedInt checks that operand i is an integer such as i32 1, as wide as the result's bits.
func (c instr) typedInt(i, bits int) *mir.Diagnostic {
	switch n, ok := c.Operands[i].Value.(mir.TypedInt); {
	case !ok:
		return c.errorAt(i, "needs an integer with its width").WithFix("write i%d %d", bits, c.Operands[i].Imm)
	case n.Bits != bits:
		return c.errorAt(i, "has an i%d, but %s", n.Bits, c.describe(0)).WithFix("write i%d %v", bits, n.Value)
	}
	return nil
}

var floatBits = [...]int{
	mir.Half: 16, mir.BFloat: 16, mir.Single: 32, mir.Double: 64, mir.X86FP80: 80, mir.FP128: 128, mir.PPCFP128: 128,
}

func floatConstant(c instr) *mir.Diagnostic {
	if d := cmp.Or(c.want(0, single), wantValue[mir.Float](c, 1, "a number with its format, such as float 1.0")); d != nil {
		return d
	}
	if bits := floatBits[c.Operands[1].Value.(mir.Float).Format]; bits != c.typ(0).Bits() {
		return c.errorAt(1, "has a number of %d bits, but %s", bits, c.describe(0))
	}
	return nil
}

func phi(c instr) *mir.Diagnostic {
	for i := range c.Operands {
		if c.Operands[i].IsReg() && c.typ(i) != c.typ(0) {
			return c.mismatch(0, i, "one type")
		}
	}
	return nil
}

func selection(c instr) *mir.Diagnostic {
	if c.typ(1).IsVector() {
		return c.sameLanes(0, 1)
	}
	return nil
}

func comparison(c instr) *mir.Diagnostic { return c.sameLanes(0, 2) }

func threeWayComparison(c instr) *mir.Diagnostic {
	if c.typ(0).ElementBits < 2 {
		return c.errorAt(0, "needs 2 bits or more for -1, 0 and 1, but %s", c.describe(0))
	}
	return cmp.Or(c.want(0, scalars), c.want(1, scalars), c.sameLanes(0, 1))
}

func floatClass(c instr) *mir.Diagnostic {
	const allClasses = 1<<10 - 1
	return cmp.Or(c.want(0, scalars), c.want(1, scalars), c.sameLanes(0, 1), c.between(2, "set of classes", 0, allClasses))
}

func shift(c instr) *mir.Diagnostic {
	return c.require(c.typ(1).IsVector() == c.typ(2).IsVector(), 1, 2, "two vectors or none")
}

func minMax(c instr) *mir.Diagnostic { return c.want(0, scalars) }

func byteSwap(c instr) *mir.Diagnostic {
	if c.typ(0).ElementBits%16 != 0 {
		return c.errorAt(0, "needs an even number of bytes, but %s", c.describe(0))
	}
	return nil
}

func bitfield(c instr) *mir.Diagnostic { return c.want(0, single) }

func sanitizerTrap(c instr) *mir.Diagnostic {
	return c.between(0, "kind", math.MinInt8, math.MaxInt8)
}

func intrinsic(c instr) *mir.Diagnostic {
	const what = "intrinsic(@llvm.NAME) as its first operand"
	for i := range c.Operands {
		if o := &c.Operands[i]; !o.IsDef() || o.Has(mir.Implicit) {
			return wantValue[mir.Intrinsic](c, i, what)
		}
	}
	return c.errorf("needs %s", what)
}
