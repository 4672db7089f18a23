// Package lower turns machine functions, at any stage, into micro-operations. What an
// instruction does comes from its machine's description or from package isa; only the
// opcodes that have no fixed list of operands are spelled out here.
package lower

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/image"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/internal/machine/regfile"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Options adjust the operations.
type Options struct {
	Meanings *isa.File // the user's own, or nil
	Steps    bool      // each instruction has a Step
	Trace    bool      // and a Trace
	// Open is for code whose surroundings are unknown. An instruction with no meaning is
	// then Opaque, and results that its flags leave free are marked.
	Open bool
}

// A Program lowers the functions of a module as they are asked for. They share the
// cells of the physical registers. It is for one goroutine at a time.
type Program struct {
	*micro.Slots
	*image.Image
	Target    *targets.Target
	Described *described.Machine // nil for a machine of LLVM's
	Facts     isa.Facts
	Sites     []Site     // the first is none
	Physical  []Physical // in the order in which they were wanted
	SP, Link  micro.Slot // 0 if there is none, or it is not known

	options   Options
	meanings  *isa.Set
	functions map[*mir.Function]*Function
	file      *regfile.File
	clears    []*targets.Class
	fields    map[string]micro.Value  // the flags, by name
	roots     map[mir.Reg]micro.Value // those that are flags, or always zero
	limbs     map[limb]micro.Value
	registers map[mir.Reg]micro.Value
	physical  map[micro.Slot]int // an index of Physical
}

// A Site is an instruction that faults can point at.
type Site struct {
	Function *mir.Function
	Instr    *mir.Instr // nil at the end of an empty block
	Block    *mir.Block
}

// A Physical cell holds the bits of a root register from Offset up.
type Physical struct {
	Slot   micro.Slot
	Root   mir.Reg
	Offset int
}

type limb struct {
	root  mir.Reg
	index int
}

// New prepares to lower the functions of m.
func New(m *mir.Module, memory *image.Image, options Options) (*Program, error) {
	meanings, err := isa.For(m.Target, options.Meanings)
	if err != nil {
		return nil, err
	}
	p := &Program{
		Slots: micro.NewSlots(), Image: memory, Target: m.Target, Described: described.Of(m.Target), Facts: meanings.Facts, Sites: []Site{{}},
		options: options, meanings: meanings, functions: map[*mir.Function]*Function{}, fields: map[string]micro.Value{}, roots: map[mir.Reg]micro.Value{},
		limbs: map[limb]micro.Value{}, registers: map[mir.Reg]micro.Value{}, physical: map[micro.Slot]int{},
	}
	p.file = regfile.New(m.Target, p.classBits)
	p.learnFacts()
	return p, nil
}

func (p *Program) learnFacts() {
	reg := func(name string) mir.Reg { r, _ := p.Target.Reg(name); return r }
	for _, name := range p.Facts.Clears {
		if c := p.Target.Class(name); c != nil {
			p.clears = append(p.clears, c)
		}
	}
	for _, name := range p.Facts.Zero {
		if r := reg(name); r != mir.NoReg {
			p.roots[p.Root(r)] = micro.Number(0, p.file.RootBits(p.Root(r)))
		}
	}
	for name, fields := range sorted(p.Facts.Fields) {
		root := p.Root(reg(name))
		p.roots[root] = micro.Number(0, p.file.RootBits(root))
		for flag, bit := range sorted(fields) {
			p.fields[flag] = p.addPhysical(p.Slots.Flag(), root, bit)
			p.roots[root] = p.roots[root].Splice(bit, p.fields[flag])
		}
	}
	pointer, link := p.Facts.Stack.Pointer, p.Facts.Stack.Link
	if p.Described != nil {
		pointer, link = p.Described.Stack.Pointer, p.Described.Calls.Link
	}
	if r := reg(pointer); r != mir.NoReg {
		p.SP = p.Register(r)[0].Slot
	}
	if r := reg(link); r != mir.NoReg {
		p.Link = p.Register(r)[0].Slot
	}
}

func (p *Program) classBits(c *targets.Class) int {
	if p.Described != nil {
		return p.Described.BitsOf(c)
	}
	return cmp.Or(p.Facts.Widths[c.Name], p.Target.ClassBits(c), p.Word)
}

// Root returns the widest register that the low bits of r are part of.
func (p *Program) Root(r mir.Reg) mir.Reg { return p.file.Spans(r)[0].Root }

// Register returns the cells of a physical register.
func (p *Program) Register(r mir.Reg) micro.Value {
	v, ok := p.registers[r]
	if !ok {
		for _, s := range p.file.Spans(r) {
			v = micro.Join(v, p.span(s))
		}
		p.registers[r] = v
	}
	return v
}

func (p *Program) span(s regfile.Span) (v micro.Value) {
	if special, ok := p.roots[s.Root]; ok {
		return special.Slice(s.Offset, s.Bits)
	}
	for i := s.Offset / 64; 64*i < s.Offset+s.Bits; i++ {
		at := limb{s.Root, i}
		if p.limbs[at] == nil {
			p.limbs[at] = p.addPhysical(p.Slots.Register(min(max(p.file.RootBits(s.Root)-64*i, 1), 64)), s.Root, 64*i)
		}
		v = append(v, p.limbs[at]...)
	}
	return v.Slice(s.Offset%64, s.Bits)
}

func (p *Program) addPhysical(v micro.Value, root mir.Reg, offset int) micro.Value {
	p.physical[v[0].Slot], p.Physical = len(p.Physical), append(p.Physical, Physical{v[0].Slot, root, offset})
	return v
}

// PhysicalIn returns what a slot holds, if that is part of a physical register.
func (p *Program) PhysicalIn(s micro.Slot) (Physical, bool) {
	i, ok := p.physical[s]
	if !ok {
		return Physical{}, false
	}
	return p.Physical[i], true
}

// Preserved returns the bits of a cell that a call with this mask keeps.
func (p *Program) Preserved(mask *targets.RegMask, cell Physical) (bits uint64) {
	for _, r := range append([]mir.Reg{cell.Root}, p.Target.SubRegs(cell.Root)...) {
		if s := p.file.Spans(r)[0]; mask.Preserves(r) && s.Root == cell.Root && p.Target.MinimalClass(r) != nil {
			low, high := max(s.Offset-cell.Offset, 0), min(s.Offset+s.Bits-cell.Offset, p.Bits(cell.Slot))
			if low < high {
				bits |= micro.Ones(high-low) << low
			}
		}
	}
	return bits
}

// IsKept reports whether a cell has a purpose of its own, so that no call takes it away.
func (p *Program) IsKept(cell Physical) bool {
	_, isFlag := p.roots[cell.Root]
	return cell.Slot == p.SP || p.Described == nil && cell.Slot != p.Link && !isFlag && p.Target.Reserved(cell.Root)
}

// clearClass returns the class by which writing r clears the rest of its root, or nil.
func (p *Program) clearClass(r mir.Reg) *targets.Class {
	if i := slices.IndexFunc(p.clears, func(c *targets.Class) bool { return c.Contains(r) }); i >= 0 {
		return p.clears[i]
	}
	return nil
}

func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// Existing is like Register, but makes no cells: it returns nil if no code has named r.
func (p *Program) Existing(r mir.Reg) micro.Value { return p.registers[r] }

// FlagsIn returns the names of the flags that are among v's bits, the lowest first.
func (p *Program) FlagsIn(v micro.Value) (names []string) {
	for _, f := range v {
		if p.Bits(f.Slot) != 1 {
			continue
		}
		for name, flag := range p.fields {
			if flag[0].Slot == f.Slot {
				names = append(names, name)
			}
		}
	}
	return names
}

// Flag returns the cell of the flag that has this name, or nil.
func (p *Program) Flag(name string) micro.Value { return p.fields[name] }

// PhysicalIndex returns where a slot is in Physical, or -1.
func (p *Program) PhysicalIndex(s micro.Slot) int {
	if i, ok := p.physical[s]; ok {
		return i
	}
	return -1
}
