package abi

// A va_list finds the unnamed arguments. A variadic function first saves the registers
// that may hold some. On x86-64 and AArch64 the list points at those and at the stack
// arguments. Elsewhere it is one pointer, for the two lie next to each other.

import (
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

// Memory is where a va_list lives. Sizes are in bytes, and at most 8.
type Memory interface {
	Load(address uint64, size int) uint64
	Store(address uint64, size int, value uint64)
}

// A List is the state of a va_list.
type List struct {
	rules            listRules
	stack            uint64
	general, vectors saveArea
}

// A saveArea's next register is at base+offset. None is left once offset reaches end.
type saveArea struct {
	base        uint64
	offset, end int64
}

// A Saved register is kept at an offset in the memory for a va_list.
type Saved struct {
	Reg          mir.Reg
	Offset, Size int // in bytes
}

type listRules interface {
	size() int
	saved(c *Call) (regs []Saved, size int)
	start(c *Call, area, stack uint64) List
	read(m Memory, address uint64) List
	write(m Memory, address uint64, l *List)
	next(m Memory, l *List, t *irconst.Type) uint64
}

// ListSize returns the bytes of a va_list.
func (c *Convention) ListSize() int { return c.rules.list().size() }

// SavedRegisters returns what a variadic function with c's named arguments must save
// for its va_list, and the bytes that this takes. If there is none to list, the function
// has put them below its stack arguments, or the convention passes none.
func (c *Call) SavedRegisters() (regs []Saved, size int) { return c.convention.rules.list().saved(c) }

// StartList is va_start. area holds the saved registers, and stack is the stack pointer
// just before the call.
func (c *Call) StartList(area, stack uint64) List {
	return c.convention.rules.list().start(c, area, stack)
}

// ListAt reads the va_list at an address.
func (c *Convention) ListAt(m Memory, address uint64) List { return c.rules.list().read(m, address) }

// ListFrom returns the va_list that a function such as vprintf is given.
func (c *Convention) ListFrom(m Memory, argument uint64) List {
	if rules, ok := c.rules.list().(pointerList); ok {
		return List{rules: rules, stack: argument}
	}
	return c.ListAt(m, argument)
}

// Write stores l at an address.
func (l *List) Write(m Memory, address uint64) { l.rules.write(m, address, l) }

// Next is va_arg, for a scalar or vector of up to 128 bits. It returns the argument's address.
func (l *List) Next(m Memory, t *irconst.Type) uint64 { return l.rules.next(m, l, t) }

// take returns the address of the next size bytes of saved registers, if there are as many.
func (a *saveArea) take(size int64) (uint64, bool) {
	if a.offset+size > a.end {
		return 0, false
	}
	a.offset += size
	return a.base + uint64(a.offset-size), true
}

func (l *List) pop(size, align, slot uint64) uint64 {
	address := roundUp(l.stack, max(align, 1))
	l.stack = address + roundUp(size, slot)
	return address
}

func wantsVectorRegister(t *irconst.Type) bool {
	return t.Kind == irconst.FloatType || t.Kind == irconst.VectorType
}

// A pointerList is one pointer.
type pointerList struct {
	*Convention
	maxAlign  uint64
	maxDirect uint64 // unless it is 0, a larger argument is passed by its address
	below     int    // how many registers, if no named argument took any, lie below the stack arguments
}

func (r pointerList) size() int { return r.Word / 8 }

func (pointerList) saved(*Call) ([]Saved, int) { return nil, 0 }

func (r pointerList) start(c *Call, _, stack uint64) List {
	if left := r.below - c.general; left > 0 {
		return List{rules: r, stack: stack - uint64(left*r.Word/8)}
	}
	return List{rules: r, stack: stack + roundUp(uint64(c.StackSize), uint64(r.Word/8))}
}

func (r pointerList) read(m Memory, address uint64) List {
	return List{rules: r, stack: m.Load(address, r.Word/8)}
}

func (r pointerList) write(m Memory, address uint64, l *List) { m.Store(address, r.Word/8, l.stack) }

func (r pointerList) next(m Memory, l *List, t *irconst.Type) uint64 {
	if word := uint64(r.Word / 8); r.maxDirect > 0 && r.sizes.Size(t) > r.maxDirect {
		return m.Load(l.pop(word, word, word), int(word))
	}
	return l.pop(r.sizes.Size(t), min(r.sizes.ABIAlign(t), r.maxAlign), uint64(r.Word/8))
}

// An x86List is { i32 gp_offset, i32 fp_offset, ptr overflow_arg_area, ptr reg_save_area }.
type x86List struct{ *Convention }

func (x86List) size() int { return 24 }

const x86GeneralBytes, x86SavedBytes = 6 * 8, 6*8 + 8*16

func (r x86List) saved(c *Call) (regs []Saved, size int) {
	for i := c.general; i < len(x86Arguments); i++ {
		regs = append(regs, Saved{r.reg("%s", x86Arguments[i][1]), 8 * i, 8})
	}
	for i := c.vectors; i < 8; i++ {
		regs = append(regs, Saved{r.reg("xmm%d", i), x86GeneralBytes + 16*i, 16})
	}
	return regs, x86SavedBytes
}

func (r x86List) at(general, vectors int64, stack, area uint64) List {
	return List{r, stack, saveArea{area, general, x86GeneralBytes}, saveArea{area, vectors, x86SavedBytes}}
}

func (r x86List) start(c *Call, area, stack uint64) List {
	return r.at(int64(8*c.general), int64(x86GeneralBytes+16*c.vectors), stack+uint64(c.StackSize), area)
}

func (r x86List) read(m Memory, a uint64) List {
	return r.at(int64(m.Load(a, 4)), int64(m.Load(a+4, 4)), m.Load(a+8, 8), m.Load(a+16, 8))
}

func (x86List) write(m Memory, a uint64, l *List) {
	m.Store(a, 4, uint64(l.general.offset))
	m.Store(a+4, 4, uint64(l.vectors.offset))
	m.Store(a+8, 8, l.stack)
	m.Store(a+16, 8, l.general.base)
}

func (r x86List) next(_ Memory, l *List, t *irconst.Type) uint64 {
	size := r.sizes.Size(t)
	area, step := &l.general, roundUp(int64(size), 8)
	if wantsVectorRegister(t) {
		area, step = &l.vectors, 16
	}
	if t.PrimitiveBits() != 80 {
		if address, ok := area.take(step); ok {
			return address
		}
	}
	return l.pop(size, r.sizes.ABIAlign(t), 8)
}

// An aarch64List is { ptr stack, ptr gr_top, ptr vr_top, i32 gr_offs, i32 vr_offs }.
type aarch64List struct{ *Convention }

func (aarch64List) size() int { return 32 }

const aarch64GeneralBytes, aarch64SavedBytes = 8 * 8, 8*8 + 8*16

func (r aarch64List) saved(c *Call) (regs []Saved, size int) {
	for i := c.general; i < 8; i++ {
		regs = append(regs, Saved{r.reg("x%d", i), 8 * i, 8})
	}
	for i := c.vectors; i < 8; i++ {
		regs = append(regs, Saved{r.reg("q%d", i), aarch64GeneralBytes + 16*i, 16})
	}
	return regs, aarch64SavedBytes
}

func (r aarch64List) start(c *Call, area, stack uint64) List {
	return List{
		r, stack + roundUp(uint64(c.StackSize), 8),
		saveArea{base: area + aarch64GeneralBytes, offset: int64(8 * (c.general - 8))},
		saveArea{base: area + aarch64SavedBytes, offset: int64(16 * (c.vectors - 8))},
	}
}

func (r aarch64List) read(m Memory, a uint64) List {
	l := List{rules: r, stack: m.Load(a, 8)}
	for i, area := range []*saveArea{&l.general, &l.vectors} {
		// llc leaves the top unwritten if no register is left.
		if area.offset = int64(int32(m.Load(a+24+4*uint64(i), 4))); area.offset < 0 {
			area.base = m.Load(a+8+8*uint64(i), 8)
		}
	}
	return l
}

func (aarch64List) write(m Memory, a uint64, l *List) {
	m.Store(a, 8, l.stack)
	m.Store(a+8, 8, l.general.base)
	m.Store(a+16, 8, l.vectors.base)
	m.Store(a+24, 4, uint64(l.general.offset))
	m.Store(a+28, 4, uint64(l.vectors.offset))
}

func (r aarch64List) next(_ Memory, l *List, t *irconst.Type) uint64 {
	size := r.sizes.Size(t)
	area, step := &l.general, roundUp(int64(size), 8)
	if wantsVectorRegister(t) {
		area, step = &l.vectors, 16
	}
	area.offset = (area.offset + step - 1) &^ (step - 1)
	if address, ok := area.take(step); ok {
		return address
	}
	return l.pop(size, r.sizes.ABIAlign(t), 8)
}

// ListBytes returns the size of a va_list.
func (c *Convention) ListBytes() int {
	switch c.rules.list().(type) {
	case x86List:
		return 24
	case aarch64List:
		return 32
	}
	return c.Word / 8
}

// RegistersBelow returns the registers that a variadic function with c's named arguments
// must itself store just below its stack arguments, the lowest first.
func (c *Call) RegistersBelow() (regs []mir.Reg) {
	list, _ := c.convention.rules.list().(pointerList)
	for i := c.general; i < list.below; i++ {
		regs = append(regs, list.reg("x%d", riscvGeneral[i]))
	}
	return regs
}
