// Package image lays out a module's globals, constant pools and jump tables, and gives
// its code addresses.
package image

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/libc"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
)

// Where things lie on LLVM's machines. All fit 31 bits, as small code models need, and data keeps
// clear of the numbers that code uses as masks. A described machine has its data from smallStart on, which leaves a null pointer room to be caught.
const (
	codeStart      = 0x1000_0000
	tableStart     = 0x1800_0000
	constantsStart = 0x2b5d_0000
	variablesStart = 0x35c9_0000
	heapStart      = 0x6000_0000
	stackTop       = 0x7b5e_0000
	smallStart     = 64
)

const maxAliasDepth = 1000

// An Image is a module in memory. It is for one goroutine at a time.
type Image struct {
	memory.Layout
	Word  int // the bits of a pointer
	Sizes *irconst.Sizes

	module    *mir.Module
	ir        *irindex.Module
	small     bool // the machine is a described one
	linked    bool
	functions map[string]*mir.Function
	objects   []*Object
	variables map[*irindex.Global]*Object
	aliases   map[*irindex.Global]uint64 // the addresses that are worked out
	tables    map[mir.Value]*Object      // entries of constant pools, and jump tables
	words     map[uint64]uint64          // in Table, the address of each
	spare     uint64
	code
}

// An Object is a variable, an entry of a constant pool or a jump table.
type Object struct {
	Name          string
	Address, Size uint64
	IsConstant    bool
	Value         *irconst.Constant // nil if another module defines it

	align   uint64
	space   int          // its index among a described machine's
	entries func() error // fills in a jump table
	err     error        // reported when its address is used
}

// Options say what is unknown about a module's surroundings.
type Options struct {
	Linked bool // another module defines what it declares, even weakly
	Open   bool // its variables have addresses, far apart, but are no objects
	Moved  bool // on a small machine, its constants and its stack lie elsewhere
}

// New lays out m.
func New(m *mir.Module, options Options) (*Image, error) {
	p := &Image{
		linked: options.Linked,
		module: m, ir: irindex.Open(m.IR), Word: cmp.Or(m.Target.PointerBits(), 64), functions: map[string]*mir.Function{},
		variables: map[*irindex.Global]*Object{}, aliases: map[*irindex.Global]uint64{}, tables: map[mir.Value]*Object{}, words: map[uint64]uint64{},
		code: code{places: map[uint64]Place{}, addresses: map[Place]uint64{}},
	}
	text := m.Target.DataLayout()
	if p.ir != nil {
		text = cmp.Or(p.ir.DataLayout, text)
	}
	layout, err := irconst.ParseLayout(text)
	if err != nil {
		return nil, err
	}
	p.Sizes, p.BigEndian = layout.Sizes(irconst.Bodies(p.ir)), text != "" && text[0] == 'E'
	p.Gap, p.StackTop, p.Table.Start = 16, stackTop, tableStart
	machine := described.Of(m.Target)
	if machine != nil {
		align := max(uint64(machine.Stack.Align), 8) // the top keeps clear of the end, so that no address past an object wraps
		p.Word, p.BigEndian, p.StackTop, p.small, p.Gap = machine.WordBits, machine.BigEndian, uint64(max(machine.Memory-1, 0))/align*align, true, 0
	} else if p.Word < 32 {
		p.StackTop, p.small, p.Gap = p.memorySize(), true, 0
	}
	for _, f := range m.Functions {
		if f.Entry() != nil {
			p.functions[f.Name] = f
		}
	}
	if p.small && options.Moved {
		p.StackTop -= p.StackTop / 4 &^ 0xff
	}
	p.collect(machine)
	if err := p.place(options); err != nil {
		return nil, err
	} else if machine != nil {
		if err := p.placeInSpaces(machine, options.Open); err != nil {
			return nil, err
		}
	}
	p.fill(options.Open)
	return p, nil
}

func (p *Image) collect(machine *described.Machine) {
	add := func(o *Object, t *irconst.Type) *Object {
		if o.Value != nil {
			t = o.Value.Type
		}
		if o.err == nil && t != nil {
			o.Size, o.align = p.Sizes.Size(t), cmp.Or(o.align, p.Sizes.PreferredAlign(t))
		}
		p.objects = append(p.objects, o)
		return o
	}
	for i := 0; p.ir != nil && i < len(p.ir.Globals); i++ {
		if g := p.ir.Globals[i]; g.Kind == irindex.Variable {
			o := &Object{Name: "@" + cmp.Or(g.Name, strconv.Itoa(g.Number)), align: g.Align(), IsConstant: g.IsConstant() && g.Initializer() != ""}
			if machine != nil {
				o.space = machine.SpaceIndex(g.AddrSpace())
			}
			var t *irconst.Type
			if text := g.Initializer(); text != "" {
				o.Value, o.err = irconst.Parse(text)
			} else {
				t, o.err = irconst.ParseType(g.ValueType())
			}
			p.variables[g] = add(o, t)
		}
	}
	for _, f := range p.module.Functions {
		for _, c := range f.Constants {
			o := &Object{Name: "%const." + strconv.Itoa(c.ID), align: c.Align, IsConstant: true}
			if c.TargetSpecific && !strings.ContainsAny(c.Value, " (+-") {
				p.holdAddress(o, mir.ExternalSymbol(c.Value))
			} else {
				o.Value, o.err = irconst.Parse(c.Value)
			}
			p.tables[c] = add(o, nil)
		}
		for _, t := range f.JumpTables.Tables {
			p.tables[t] = add(p.jumpTable(f, t), nil)
		}
	}
}

func (p *Image) place(options Options) error {
	end, word, open := uint64(smallStart), uint64(p.Word/8), options.Open
	for _, r := range []*memory.Region{&p.Constants, &p.Variables} {
		constants, gap := r == &p.Constants, p.Gap
		switch {
		case !p.small && constants:
			end = constantsStart
		case !p.small:
			end = variablesStart
		case constants && options.Moved:
			end = memory.AlignUp(p.memorySize()/8, smallStart)
		case !constants && open: // so that they stay put when a pass adds constants
			end = max(end, memory.AlignUp(p.memorySize()/4, smallStart))
		}
		if r.Start = end; open && !constants && !p.small {
			gap = min(1<<20, (heapStart-variablesStart)/2/uint64(len(p.variables)+1))
		}
		taken := uint64(0)
		for _, o := range p.objects {
			if o.IsConstant != constants || o.err != nil || o.space != 0 {
				continue
			}
			o.Address = memory.AlignUp(end+gap, max(o.align, word, p.Gap))
			next := memory.AlignUp(o.Address+max(o.Size, 1), word)
			if taken += next - end - gap; p.small && max(o.Size, next) > p.StackTop {
				return fmt.Errorf("%s does not fit in the %d bytes of memory that %s has", o.Name, p.memorySize(), p.module.Target.Name())
			} else if max(o.Size, taken) > memory.MaxSegment {
				return tooManyGlobals(o)
			}
			end = next
		}
		if constants || !open {
			r.Extend(end + p.Gap)
		}
	}
	if p.HeapStart = heapStart; p.small {
		p.HeapStart = end
	}
	return nil
}

func tooManyGlobals(last *Object) error {
	return fmt.Errorf("with %s, the globals pass the limit of %d MiB", last.Name, memory.MaxSegment>>20)
}

func (p *Image) memorySize() uint64 {
	if machine := described.Of(p.module.Target); machine != nil {
		return uint64(machine.Memory)
	}
	return micro.Ones(p.Word) &^ 0xfff
}

func (p *Image) fill(open bool) {
	for _, o := range p.objects {
		r := p.RegionOf(o.Address, o.IsConstant)
		if o.err != nil || open && !o.IsConstant {
			continue
		}
		size := o.Size
		if p.small { // whole words may be moved
			size = memory.AlignUp(max(size, 1), uint64(p.Word/8))
		}
		room := r.Define(o.Address, size, o.IsConstant)
		if value, ok := libc.Variable(o.Name[1:]); o.Value != nil {
			o.err = p.initialize(room, o.Value)
		} else if o.entries != nil {
			o.err = o.entries()
		} else if ok {
			p.put(room[:min(len(room), p.Word/8)], value)
		} else {
			r.Open(o.Address, size)
		}
		if o.err != nil {
			r.Open(o.Address, size)
		}
	}
}

// put writes a number into up to 8 bytes.
func (p *Image) put(room []byte, n uint64) {
	copy(room, binary.LittleEndian.AppendUint64(nil, n))
	if p.BigEndian {
		slices.Reverse(room)
	}
}

func (o *Object) locate() (uint64, error) {
	if o.err != nil {
		return 0, fmt.Errorf("the value of %s cannot be worked out: %w", o.Name, o.err)
	}
	return memory.WithinSpace(o.Address), nil
}

// Objects returns them all.
func (p *Image) Objects() []*Object { return p.objects }

// Variable returns the global of that name, or nil if there is none that has a place.
func (p *Image) Variable(name string) *Object {
	if o := p.variables[p.ir.Global(name)]; o != nil && o.err == nil {
		return o
	}
	return nil
}

// Nearest returns the last object that starts at or before the address, or nil.
func (p *Image) Nearest(address uint64) (nearest *Object) {
	for _, o := range p.objects {
		if o.Address != 0 && o.Address <= address && (nearest == nil || o.Address > nearest.Address) {
			nearest = o
		}
	}
	return nearest
}

// Address returns that of what an operand names, other than a stack object.
func (p *Image) Address(v mir.Value) (uint64, error) {
	switch v := v.(type) {
	case mir.Global:
		return p.globalAddress(mir.IRName(v), 0)
	case mir.ExternalSymbol:
		if p.ir.Global(string(v)) != nil {
			return p.globalAddress(mir.IRName{Name: string(v)}, 0)
		} else if value, ok := libc.Variable(string(v)); ok {
			return p.WordHolding(value), nil
		}
		return p.CodeAddress(Place{Name: string(v)})
	case mir.Label:
		return p.CodeAddress(Place{Name: string(v)})
	case *mir.Constant, *mir.JumpTable:
		if o := p.tables[v]; o != nil {
			return o.locate()
		}
	case *mir.Block:
		return p.CodeAddress(Place{Block: v})
	case mir.BlockAddress:
		return p.blockAddress(mir.IRName(v.Function), v.Block)
	}
	return 0, ErrNoAddress
}

// WordHolding returns the address of a constant word with that value, as in a global offset table.
func (p *Image) WordHolding(value uint64) uint64 {
	if p.words[value] == 0 {
		address := max(p.Table.End(), p.ThreadPointer()+threadBlock)
		p.Table.Extend(address + 8)
		p.put(p.Table.Define(address, uint64(p.Word/8), true), value)
		p.words[value] = address
	}
	return p.words[value]
}

// Spare returns the address of 8 bytes that may be written, and that no program has a pointer to.
func (p *Image) Spare() uint64 {
	if p.spare == 0 {
		p.spare = max(p.Table.End(), p.ThreadPointer()+threadBlock)
		p.Table.Extend(p.spare + 8)
		p.Table.Define(p.spare, 8, false)
	}
	return p.spare
}

// threadBlock is the size of what a thread pointer points to: itself, and a stack guard among zeros.
const threadBlock = 64

// ThreadPointer returns the address of the only thread's block.
func (p *Image) ThreadPointer() uint64 {
	if p.Table.End() == p.Table.Start {
		p.Table.Extend(p.Table.Start + threadBlock)
		room, word := p.Table.Define(p.Table.Start, threadBlock, true), p.Word/8
		guard, _ := libc.Variable("__stack_chk_guard")
		p.put(room[:word], p.Table.Start)
		p.put(room[5*word:][:word], guard)
	}
	return p.Table.Start
}

// globalAddress follows aliases, of which it has already come through depth.
func (p *Image) globalAddress(name mir.IRName, depth int) (uint64, error) {
	g := p.ir.Global(name.Name)
	if name.Name == "" {
		g = p.ir.NumberedGlobal(name.Number)
	}
	switch {
	case g == nil && p.module.Function(name.Name) == nil:
		return 0, fmt.Errorf("there is no global @%s", cmp.Or(name.Name, strconv.Itoa(name.Number)))
	case g != nil && g.Linkage() == "extern_weak" && !p.linked && p.Body(g.Name) == nil:
		return 0, nil
	case g == nil || g.Kind == irindex.Func:
		return p.CodeAddress(Place{Name: cmp.Or(name.Name, strconv.Itoa(name.Number))})
	case g.Kind == irindex.Variable:
		return p.variables[g].locate()
	case g.Kind == irindex.IFunc || depth > len(p.ir.Globals):
		return 0, fmt.Errorf("@%s stands for no fixed address", g.Name)
	case depth > maxAliasDepth:
		return 0, fmt.Errorf("@%s is reached through more than %d aliases", g.Name, maxAliasDepth)
	}
	if address, ok := p.aliases[g]; ok {
		return address, nil
	}
	aliasee, err := irconst.Parse(g.Initializer())
	if err != nil {
		return 0, err
	}
	address, err := p.evaluate(aliasee, depth+1)
	if err == nil {
		p.aliases[g] = address
	}
	return address, err
}
