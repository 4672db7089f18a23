package generic

// Instructions that access memory, and their memory operands.

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

func load(c instr) *mir.Diagnostic {
	if d := c.plainAccess(mir.Load); d != nil {
		return d
	}
	return cmp.Or(c.fits("use G_TRUNC after a wider load"), c.valueRange())
}

func extendingLoad(c instr) *mir.Diagnostic {
	if d := c.plainAccess(mir.Load); d != nil {
		return d
	}
	m, value := &c.Mem[0], c.typ(0)
	if (m.Type.Scalable || !value.Scalable) && m.Type.Bits() >= value.Bits() {
		return c.errorIn(m.Pos, "must load less than its result, but loads %s and %s", m.Type, c.describe(0)).WithFix("use G_LOAD")
	}
	return nil
}

func store(c instr) *mir.Diagnostic {
	if d := c.plainAccess(mir.Store); d != nil {
		return d
	}
	return c.fits("extend the value first")
}

// plainAccess checks the address and the one memory operand of a load or a store.
func (c instr) plainAccess(kind mir.MemFlags) *mir.Diagnostic {
	if d := c.want(1, pointer); d != nil {
		return d
	}
	verb, wrong, wrongName := "load", mir.Release, "release"
	if kind == mir.Store {
		verb, wrong, wrongName = "store", mir.Acquire, "acquire"
	}
	if len(c.Mem) != 1 {
		return c.errorf("needs one memory operand, but has %d", len(c.Mem)).WithFix("end it with :: (%s (%s))", verb, c.typ(0))
	}
	switch m := &c.Mem[0]; {
	case !m.Type.IsValid():
		return c.errorIn(m.Pos, "needs the size of its access").WithFix("write a type, such as (%s), for unknown-size", c.typ(0))
	case m.Ordering == wrong || m.Ordering == mir.AcquireRelease:
		return c.errorIn(m.Pos, "is a %s, so its ordering cannot be %s or acq_rel", verb, wrongName)
	}
	return nil
}

// fits checks that the access is no larger than the register.
func (c instr) fits(fix string) *mir.Diagnostic {
	m, value := &c.Mem[0], c.typ(0)
	if (m.Type.Scalable || !value.Scalable) && m.Type.Bytes() > value.Bytes() {
		return c.errorIn(m.Pos, "cannot access more than its register holds, but accesses %s and %s", m.Type, c.describe(0)).WithFix("%s", fix)
	}
	return nil
}

// valueRange checks that a load's !range is about the type that it loads.
func (c instr) valueRange() *mir.Diagnostic {
	m, value := &c.Mem[0], c.typ(0)
	for _, note := range m.Notes {
		id, isID := note.Node.(mir.MetadataID)
		if note.Kind != mir.ValueRange || !isID {
			continue
		}
		text, _ := irindex.Open(c.f.Module.IR).Metadata(int(id))
		_, bounds, _ := strings.Cut(text, "{")
		width, _, _ := strings.Cut(strings.TrimSpace(bounds), " ")
		bits, err := strconv.Atoi(strings.TrimPrefix(width, "i"))
		switch {
		case err != nil:
		case m.Type.Element() != mir.Scalar(bits):
			return c.errorIn(m.Pos, "loads %s, but its !range is of i%d", m.Type, bits)
		case value.IsScalar() != m.Type.IsScalar() || value.IsVector() && value.Lanes != m.Type.Lanes:
			return c.errorIn(m.Pos, "has a !range for the %s that it loads, but %s", m.Type, c.describe(0))
		}
	}
	return nil
}

func copyMemory(c instr) *mir.Diagnostic {
	if len(c.Mem) != 2 {
		return c.errorf("needs two memory operands, but has %d", len(c.Mem)).WithFix("end it with :: (store (s8)), (load (s8))")
	}
	if d := cmp.Or(c.blockAccess(0, mir.Store, "store"), c.blockAccess(1, mir.Load, "load")); d != nil {
		return d
	}
	if to, from := c.Mem[0].Type, c.Mem[1].Type; to.Bytes() != from.Bytes() || to.Scalable != from.Scalable {
		return c.errorIn(c.Mem[1].Pos, "needs memory operands of one size, but stores %s and loads %s", to, from)
	}
	return nil
}

func copyCall(c instr) *mir.Diagnostic { return cmp.Or(copyMemory(c), c.tailFlag()) }

func fillCall(c instr) *mir.Diagnostic {
	if len(c.Mem) != 1 {
		return c.errorf("needs one memory operand, but has %d", len(c.Mem)).WithFix("end it with :: (store (s8))")
	}
	return cmp.Or(c.blockAccess(0, mir.Store, "store"), c.tailFlag())
}

func (c instr) tailFlag() *mir.Diagnostic {
	return c.between(len(c.Op.Operands)-1, "tail-call flag", 0, 1)
}

// blockAccess checks memory operand i, which describes the memory at operand i.
func (c instr) blockAccess(i int, kind mir.MemFlags, verb string) *mir.Diagnostic {
	m := &c.Mem[i]
	if m.Flags&(mir.Load|mir.Store) != kind {
		return c.errorIn(m.Pos, "needs a %s, and only that, as this memory operand", verb)
	}
	if d := c.want(i, pointer); d != nil {
		return d
	}
	// An address space that is not written is the base's.
	if isKnown := m.AddrSpace != 0 || m.Base == nil; isKnown && m.AddrSpace != int(c.typ(i).AddrSpace) {
		return c.errorIn(m.Pos, "has a %s in address space %d, but %s", verb, m.AddrSpace, c.describe(i)).
			WithFix("write addrspace %d in the memory operand", c.typ(i).AddrSpace)
	}
	return nil
}

func prefetch(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, pointer), c.between(1, "write flag", 0, 1), c.between(2, "locality", 0, 3), c.between(3, "data-cache flag", 0, 1))
}
