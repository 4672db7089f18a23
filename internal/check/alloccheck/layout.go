// This file cuts physical registers into atoms that do not overlap. Register units are
// too coarse for that, since $eax and $rax have the same:
//
//	$rax = $al at 0, $ah at 8, $hax at 16, and 32 bits of its own at 32

package alloccheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An atom is a run of bits that belongs to owner and to none of its sub-registers.
type atom struct {
	owner    mir.Reg
	offset   int32 // in owner
	at, bits int32 // in the register that is described
}

type layout struct {
	atoms     []atom
	bits      int32
	classBits int32   // of the widest class that has the register
	widened   mir.Reg // the largest register with the same units, all of which a def changes
}

type layouts struct {
	target *targets.Target
	known  map[mir.Reg]*layout
}

func (ls *layouts) of(r mir.Reg) *layout {
	if l := ls.known[r]; l != nil {
		return l
	}
	t, l := ls.target, &layout{widened: r}
	ls.known[r] = l
	for _, c := range t.Classes() {
		if c.Contains(r) {
			l.classBits = max(l.classBits, int32(t.ClassBits(c)))
		}
	}
	for _, super := range t.SuperRegs(r) {
		if len(t.Units(super)) == len(t.Units(r)) && len(t.SubRegs(super)) > len(t.SubRegs(l.widened)) {
			l.widened = super
		}
	}
	for _, index := range ls.parts(r) {
		offset, _ := t.SubIndexRange(index)
		l.padTo(r, int32(offset)) // a part with no offset of its own follows the last
		sub := ls.of(t.SubReg(r, index))
		for _, a := range sub.atoms {
			a.at += l.bits
			l.atoms = append(l.atoms, a)
		}
		l.bits += sub.bits
	}
	l.padTo(r, l.classBits)
	if l.bits == 0 {
		l.padTo(r, ls.classlessBits(r))
	}
	return l
}

func (l *layout) padTo(owner mir.Reg, end int32) {
	if end > l.bits {
		l.atoms = append(l.atoms, atom{owner, l.bits, l.bits, end - l.bits})
		l.bits = end
	}
}

// classlessBits returns the width of a register that is in no class.
func (ls *layouts) classlessBits(r mir.Reg) int32 {
	t := ls.target
	for _, super := range t.SuperRegs(r) {
		for index := range targets.SubIndex(t.NumSubIndices()) {
			if _, bits := t.SubIndexRange(index); bits > 0 && t.SubReg(super, index) == r {
				return int32(bits)
			}
		}
	}
	return 1
}

// parts returns the indices of the largest sub-registers of r that do not overlap,
// from its low end.
func (ls *layouts) parts(r mir.Reg) []targets.SubIndex {
	t := ls.target
	var all, chosen []targets.SubIndex
	for index := targets.SubIndex(1); int(index) < t.NumSubIndices(); index++ {
		if t.SubReg(r, index) != mir.NoReg {
			all = append(all, index)
		}
	}
	size := func(i targets.SubIndex) int {
		if ls.isDerived(i) {
			return -1
		}
		return len(t.SubRegs(t.SubReg(r, i)))
	}
	slices.SortStableFunc(all, func(a, b targets.SubIndex) int { return cmp.Compare(size(b), size(a)) })
	for _, index := range all {
		if !slices.ContainsFunc(chosen, func(c targets.SubIndex) bool { return t.Overlap(t.SubReg(r, c), t.SubReg(r, index)) }) {
			chosen = append(chosen, index)
		}
	}
	offset := func(i targets.SubIndex) uint { at, _ := t.SubIndexRange(i); return uint(at) } // unknown goes last
	slices.SortFunc(chosen, func(a, b targets.SubIndex) int { return cmp.Or(cmp.Compare(offset(a), offset(b)), cmp.Compare(a, b)) })
	return chosen
}

// isDerived reports whether index is named after others, as dsub0_dsub1 is. Such a part
// may not be contiguous: $d0_d1 is the low halves of $q0 and $q1.
func (ls *layouts) isDerived(index targets.SubIndex) bool {
	for rest, more := ls.target.SubIndexName(index), true; more; {
		_, rest, more = strings.Cut(rest, "_")
		if other, ok := ls.target.SubIndex(rest); more && ok && other != 0 {
			return true
		}
	}
	return false
}

// width returns how many bits a virtual register of class c has.
func (ls *layouts) width(c *targets.Class) int32 {
	bits := int32(ls.target.ClassBits(c))
	if len(c.Regs) > 0 {
		if l := ls.of(c.Regs[0]); bits >= l.classBits {
			return l.bits
		}
	}
	return bits
}

// within returns where the part at index lies in a cell that holds a register of class
// c. With widen, it includes what a def of that part changes besides.
func (ls *layouts) within(id cellID, c *targets.Class, index targets.SubIndex, widen bool) extent {
	for _, whole := range c.Regs {
		sub := ls.target.SubReg(whole, index)
		if sub == mir.NoReg {
			continue
		} else if widen {
			sub = ls.of(sub).widened
		}
		var e extent
		for _, part := range ls.of(sub).atoms {
			for _, a := range ls.of(whole).atoms {
				if a.owner == part.owner && a.offset == part.offset {
					e = append(e, piece{place{id, a.at}, part.at, part.bits})
				}
			}
		}
		return e
	}
	return nil
}
