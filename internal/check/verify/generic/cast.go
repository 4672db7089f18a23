package generic

// Conversions from one type to another.

import (
	"cmp"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func extension(c instr) *mir.Diagnostic { return c.resize(0, 1, "a result wider than its source") }

func truncation(c instr) *mir.Diagnostic { return c.resize(1, 0, "a result narrower than its source") }

func (c instr) resize(wide, narrow int, needed string) *mir.Diagnostic {
	if d := cmp.Or(c.want(0, scalars), c.want(1, scalars), c.sameLanes(0, 1)); d != nil {
		return d
	}
	return c.orCopy(c.require(c.typ(wide).ElementBits > c.typ(narrow).ElementBits, 0, 1, needed))
}

// orCopy adds a fix to the error of a conversion that converts nothing.
func (c instr) orCopy(d *mir.Diagnostic) *mir.Diagnostic {
	if d != nil && c.typ(0) == c.typ(1) {
		d.WithFix("use COPY")
	}
	return d
}

func extensionInPlace(c instr) *mir.Diagnostic {
	return c.between(2, "width", 1, int64(c.typ(1).ElementBits)-1)
}

// extensionHint allows only what a COPY that is later removed may do: go from a class
// to its bank, or from either to neither.
func extensionHint(c instr) *mir.Diagnostic {
	if d := extensionInPlace(c); d != nil {
		return d
	}
	to, from := c.f.VReg(c.Operands[0].Reg), c.f.VReg(c.Operands[1].Reg)
	switch {
	case to.Class != nil && to.Class != from.Class:
		return c.errorAt(1, "gives a result of class %s, so %s must have that class", to.Class.Name, c.f.RegName(c.Operands[1].Reg))
	case to.Bank != nil && !mayBeIn(c.f.Target, from, to.Bank):
		return c.errorAt(1, "gives a result in bank %s, so %s must be in that bank", to.Bank.Name, c.f.RegName(c.Operands[1].Reg))
	}
	return nil
}

// mayBeIn reports whether r is in bank, or has a class that no other bank claims.
func mayBeIn(t *targets.Target, r *mir.VReg, bank *targets.Bank) bool {
	if r.Class == nil {
		return r.Bank == bank
	}
	if bank.Covers(r.Class) {
		return true
	}
	for _, other := range t.Banks() {
		if other.Covers(r.Class) {
			return false
		}
	}
	return true
}

func bitcast(c instr) *mir.Diagnostic {
	switch to, from := c.typ(0), c.typ(1); {
	case to.IsPointer() != from.IsPointer():
		return c.mismatch(0, 1, "two pointers or none").WithFix("convert with G_PTRTOINT or G_INTTOPTR")
	case to.Bits() != from.Bits() || to.Scalable != from.Scalable:
		return c.mismatch(0, 1, "types of one size")
	default:
		return c.orCopy(c.require(to != from, 0, 1, "two different types"))
	}
}

func intToPointer(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, pointers), c.want(1, scalars), c.sameLanes(0, 1))
}

func pointerToInt(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(1, pointers), c.want(0, scalars), c.sameLanes(0, 1))
}

func addrSpaceCast(c instr) *mir.Diagnostic {
	return cmp.Or(c.want(0, pointers), c.want(1, pointers), c.sameLanes(0, 1),
		c.orCopy(c.require(c.typ(0).AddrSpace != c.typ(1).AddrSpace, 0, 1, "two different address spaces")))
}

func roundToInt(c instr) *mir.Diagnostic {
	if c.typ(0).IsPointer() || c.typ(1).IsPointer() { // LLVM lets vectors of them through
		return cmp.Or(c.want(0, scalars), c.want(1, scalars))
	}
	return c.sameLanes(0, 1)
}
