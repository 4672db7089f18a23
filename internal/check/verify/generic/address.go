package generic

// Instructions that make addresses, or branch through them.

import (
	"cmp"
	"sync/atomic"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

func pointerAdd(c instr) *mir.Diagnostic {
	if d := cmp.Or(c.want(1, pointers), c.want(2, scalars)); d != nil {
		return d
	}
	base := c.typ(1)
	if bits := c.offsetBits(base); bits != int(c.typ(2).ElementBits) {
		return c.errorAt(2, "needs an offset of %d bits for a %s, but %s", bits, base.Element(), c.describe(2)).
			WithFix("resize it with G_SEXT or G_TRUNC")
	}
	return nil
}

// offsetBits returns the width of an offset from p, in whole bytes as LLVM counts it.
func (c instr) offsetBits(p mir.Type) int {
	text := c.f.Target.DataLayout()
	if m := irindex.Open(c.f.Module.IR); m != nil {
		text = cmp.Or(m.DataLayout, text)
	}
	layout := lastLayout.Load()
	if layout == nil || layout.text != text {
		parsed, err := irconst.ParseLayout(text)
		if err != nil {
			return int(p.ElementBits)
		}
		layout = &parsedLayout{text, parsed}
		lastLayout.Store(layout)
	}
	return mir.Scalar(layout.IndexBits(int(p.AddrSpace))).Bytes() * 8
}

// lastLayout saves parsing a module's data layout for each instruction.
var lastLayout atomic.Pointer[parsedLayout]

type parsedLayout struct {
	text string
	*irconst.Layout
}

func pointerMask(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, pointers), c.want(2, scalars), c.sameLanes(0, 2))
}

func alignmentHint(c instr) *mir.Diagnostic {
	if o := &c.Operands[2]; o.IsImm() && o.Imm < 1 {
		return c.errorAt(2, "needs an alignment of 1 or more, but it is %d", o.Imm)
	}
	return nil
}

func stackAllocation(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, pointer), c.want(1, scalar), c.immediate(2, "alignment"))
}

func constantAddress(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, pointer), wantValue[*mir.Constant](c, 1, "an entry of the constant pool, such as %const.0"))
}

func (c instr) jumpTable(i int) *mir.Diagnostic {
	return wantValue[*mir.JumpTable](c, i, "a jump table, such as %jump-table.0")
}

func jumpTableAddress(c instr) *mir.Diagnostic { return cmp.Or(c.want(0, pointer), c.jumpTable(1)) }

func jumpTableBranch(c instr) *mir.Diagnostic {
	if c.typ(2).IsPointer() { // LLVM lets a vector through
		return c.want(2, scalar)
	}
	return cmp.Or(c.want(0, pointer), c.jumpTable(1))
}

func signedAddress(c instr) *mir.Diagnostic { return c.want(1, pointer) }
