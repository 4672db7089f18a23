// Package regfile says where the bits of a machine's registers lie.
//
// Most registers are a stretch of one root, as $ah is of $rax and $s0 of $z0. A tuple,
// such as $q0_q1, is no root: it is the stretches of its members, in order.
package regfile

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/targets"
)

// A Span is a stretch of a root.
type Span struct {
	Root         targets.Reg
	Offset, Bits int
}

// A File is the registers of one target. It is for one goroutine at a time.
type File struct {
	t           *targets.Target
	classBits   []int // by register: those of its widest class
	allocatable []bool
	members     map[targets.Reg][]targets.Reg
	spans       map[targets.Reg][]Span
}

// New returns the registers of t, whose classes have the sizes that bits gives.
func New(t *targets.Target, bits func(*targets.Class) int) *File {
	f := &File{
		t: t, classBits: make([]int, t.NumRegs()), allocatable: make([]bool, t.NumRegs()),
		members: map[targets.Reg][]targets.Reg{}, spans: map[targets.Reg][]Span{},
	}
	for _, c := range t.Classes() {
		size := bits(c)
		for _, r := range c.Regs {
			f.classBits[r], f.allocatable[r] = max(f.classBits[r], size), f.allocatable[r] || c.Allocatable
		}
	}
	return f
}

// place returns the index of part in whole, and what the tables say of it, which may be -1.
func (f *File) place(whole, part targets.Reg) (index targets.SubIndex, offset, bits int) {
	for index = 1; int(index) < f.t.NumSubIndices(); index++ {
		if f.t.SubReg(whole, index) == part {
			offset, bits = f.t.SubIndexRange(index)
			return index, offset, bits
		}
	}
	return 0, -1, -1
}

// size returns the bits of r. One that nothing describes is taken to be a word.
func (f *File) size(r targets.Reg) int {
	return cmp.Or(f.classBits[r], f.t.PointerBits(), 64)
}

// membersOf returns the registers that the tuple r consists of, or nil.
func (f *File) membersOf(r targets.Reg) []targets.Reg {
	members, ok := f.members[r]
	if ok {
		return members
	}
	parts := slices.DeleteFunc(slices.Clone(f.t.SubRegs(r)), func(part targets.Reg) bool { return !f.allocatable[part] || f.membersOf(part) != nil })
	slices.SortStableFunc(parts, func(a, b targets.Reg) int { return len(f.t.SubRegs(b)) - len(f.t.SubRegs(a)) })
	bits := 0
	for _, part := range parts {
		if !slices.ContainsFunc(members, func(m targets.Reg) bool { return f.t.Overlap(m, part) }) {
			members, bits = append(members, part), bits+f.size(part)
		}
	}
	if len(members) < 2 || bits < f.classBits[r] {
		members = nil
	}
	f.members[r] = members
	return members
}

// inOrder returns the members of a tuple, the lowest first.
func (f *File) inOrder(tuple targets.Reg, members []targets.Reg) []targets.Reg {
	type position struct{ index, offset int }
	at := map[targets.Reg]position{}
	for _, m := range members {
		index, offset, _ := f.place(tuple, m)
		at[m] = position{int(index), offset}
	}
	return slices.SortedFunc(slices.Values(members), func(a, b targets.Reg) int {
		if at[a].offset < 0 || at[b].offset < 0 {
			return at[a].index - at[b].index
		}
		return cmp.Or(at[a].offset-at[b].offset, at[a].index-at[b].index)
	})
}

// Spans returns where r lies, its low bits first.
func (f *File) Spans(r targets.Reg) []Span {
	spans, ok := f.spans[r]
	if ok {
		return spans
	}
	root := r
	for _, super := range f.t.SuperRegs(r) {
		if len(f.t.SubRegs(super)) > len(f.t.SubRegs(root)) && f.membersOf(super) == nil {
			root = super
		}
	}
	if root != r {
		_, offset, bits := f.place(root, r)
		if bits <= 0 {
			bits = f.size(r)
		}
		spans = []Span{{root, max(offset, 0), bits}}
	} else if members := f.membersOf(r); members == nil {
		spans = []Span{{r, 0, f.size(r)}}
	} else {
		for _, m := range f.inOrder(r, members) {
			spans = append(spans, f.Spans(m)...)
		}
	}
	f.spans[r] = spans
	return spans
}

// RootBits returns the size of a root, which covers all its parts.
func (f *File) RootBits(root targets.Reg) int {
	bits := f.size(root)
	for _, part := range f.t.SubRegs(root) {
		if s := f.Spans(part)[0]; s.Root == root && f.allocatable[part] {
			bits = max(bits, s.Offset+s.Bits)
		}
	}
	return bits
}

// Part returns where the part at index lies within a value of class c, with no Root. It
// also returns a physical register that is such a part, or else NoReg.
func (f *File) Part(c *targets.Class, index targets.SubIndex) (spans []Span, example targets.Reg) {
	for i := 0; c != nil && i < len(c.Regs); i++ {
		if example = f.t.SubReg(c.Regs[i], index); example == targets.NoReg {
			continue
		}
		for _, part := range f.Spans(example) {
			at := 0
			for _, whole := range f.Spans(c.Regs[i]) {
				if whole.Root == part.Root && whole.Offset <= part.Offset && part.Offset < whole.Offset+whole.Bits {
					spans = append(spans, Span{Offset: at + part.Offset - whole.Offset, Bits: part.Bits})
				}
				at += whole.Bits
			}
		}
		return spans, example
	}
	if offset, bits := f.t.SubIndexRange(index); offset >= 0 && bits > 0 {
		spans = []Span{{Offset: offset, Bits: bits}}
	}
	return spans, targets.NoReg
}
