package describe

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/targets"
)

func register(t *targets.Target, r targets.Reg) string {
	var s sheet
	s.title("$%s: register %d of %s", t.RegName(r), r, t.Name())
	var n notes
	n.add(t.RegBits(r) > 0, fmt.Sprint(t.RegBits(r), " bits"))
	n.add(t.IsConstant(r), "constant")
	n.add(t.Reserved(r), "reserved")
	n.add(t.MayBeReserved(r) && !t.Reserved(r), "reserved in some functions")
	s.row("properties", n.String())
	if number, ok := t.DwarfNumber(r); ok {
		s.row("DWARF number", fmt.Sprint(number))
	}
	s.list("sub-registers", parts(t, r))
	s.list("super-registers", regNames(t, t.SuperRegs(r)))
	s.list("classes", classNames(t, func(c *targets.Class) bool { return c.Contains(r) }))
	return s.String()
}

func parts(t *targets.Target, r targets.Reg) (names []string) {
	for index := targets.SubIndex(1); int(index) < t.NumSubIndices(); index++ {
		if sub := t.SubReg(r, index); sub != targets.NoReg {
			names = append(names, fmt.Sprintf("$%s (%s)", t.RegName(sub), t.SubIndexName(index)))
		}
	}
	return names
}

func class(t *targets.Target, c *targets.Class) string {
	var s sheet
	s.title("%s: register class %d of %s", c.Name, c.ID, t.Name())
	n := notes{fmt.Sprint(t.ClassBits(c), " bits")}
	n.add(!c.Allocatable, "not allocatable")
	s.row("properties", n.String())
	size, align := t.SpillSize(c)
	s.row("spill slot", fmt.Sprintf("%d bytes, aligned to %d", size, align))
	isFree := func(r targets.Reg) bool { return !t.Reserved(r) }
	s.list("registers", regNames(t, slices.DeleteFunc(slices.Clone(c.Regs), t.Reserved)))
	s.list("reserved", regNames(t, slices.DeleteFunc(slices.Clone(c.Regs), isFree)))
	s.list("sub-classes", classNames(t, func(sub *targets.Class) bool { return sub != c && c.HasSubClass(sub) }))
	s.list("super-classes", classNames(t, func(super *targets.Class) bool { return super != c && super.HasSubClass(c) }))
	for _, bank := range t.Banks() {
		if bank.Covers(c) {
			s.row("bank", bank.Name)
		}
	}
	return s.String()
}
