// Package memory is what a run reads and writes. It knows of each bit whether it is
// defined, and of each byte whether it lies in an object: objects have gaps between them,
// so that running off one is seen.
//
// From low addresses to high, it holds constants, variables, the heap and the stack.
// For a fragment, every other address holds an input.
package memory

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/mirrun/mirrun/internal/exec/micro"
)

// MaxSegment bounds the globals, the heap and the stack, each.
const MaxSegment = 128 << 20

// A Layout is what memory holds at the start.
type Layout struct {
	Constants, Variables Region
	Table                Region   // words that hold addresses; it grows as code asks for them
	Spaces               []Region // the globals of each address space from 1 on
	HeapStart, StackTop  uint64
	Gap                  uint64 // between objects
	BigEndian            bool
}

// A Memory is the state of one run.
type Memory struct {
	*Layout
	variables, stack Region
	spaces           []Region
	heap
	live uint64 // where the live stack starts

	Garbage byte    // what fresh stack holds
	Inputs  *Inputs // nil if there is no memory outside the objects
}

// A Fault says why an access is wrong.
type Fault uint8

// The faults.
const (
	None Fault = iota
	Outside
	Constant
)

// Reset gives m the contents of its layout.
func (m *Memory) Reset() {
	m.variables.copyOf(&m.Variables)
	if len(m.spaces) != len(m.Spaces) {
		m.spaces = make([]Region, len(m.Spaces))
	}
	for i := range m.spaces {
		m.spaces[i].copyOf(&m.Spaces[i])
	}
	m.heap, m.live = heap{region: Region{Start: m.HeapStart}}, m.StackTop
	if m.stack.size == 0 {
		m.stack.Start = m.StackTop
	}
}

// Globals returns the variables of an address's space, as they are now.
func (m *Memory) Globals(address uint64) *Region {
	return cmp.Or(spaceAt(m.spaces, address), &m.variables)
}

// ChangedGlobals returns the bytes of the variables that differ from those at the start.
func (m *Memory) ChangedGlobals() []Change {
	changes := m.variables.changesFrom(&m.Variables)
	for i := range m.spaces {
		changes = append(changes, m.spaces[i].changesFrom(&m.Spaces[i])...)
	}
	return changes
}

// Stack returns the stack, whose objects are the caller's to open and close.
func (m *Memory) Stack() *Region { return &m.stack }

// MoveStack makes the stack live from low up, and reports whether it may be. What it gains is undefined.
func (m *Memory) MoveStack(low uint64) bool {
	if low >= m.live {
		m.live = min(low, m.StackTop)
		return true
	}
	top := m.StackTop
	if low < m.heap.region.End() || top-low > MaxSegment {
		return false
	}
	if low < m.stack.Start {
		grown := Region{Start: top - min(2*(top-low)+256, top, MaxSegment)}
		grown.Extend(top)
		at := m.stack.Start - grown.Start
		copy(grown.bytes[at:], m.stack.bytes)
		copy(grown.defined[at:], m.stack.defined)
		copy(grown.marks[at:], m.stack.marks)
		m.stack = grown
	}
	if m.stack.Open(low, m.live-low); m.Inputs != nil {
		fill(m.stack.part(m.stack.bytes, low, m.live-low), m.Garbage)
	}
	m.live = low
	return true
}

// InStack reports whether the address is in the live stack.
func (m *Memory) InStack(address uint64) bool { return m.live <= address && address < m.StackTop }

// near returns the only region of the four that may have the address.
func (m *Memory) near(address uint64) *Region {
	switch {
	case address >= m.live:
		return &m.stack
	case address >= m.HeapStart:
		return &m.heap.region
	case address >= m.variables.Start:
		return &m.variables
	}
	return &m.Constants
}

const everyByte = 0x0101010101010101

// TryLoad reads up to 64 bits, if there is nothing special about them.
func (m *Memory) TryLoad(address uint64, width int) (value, undefined uint64, ok bool) {
	r, mask := m.near(address), micro.Ones(width)
	at := address - r.Start
	if at >= r.size || binary.LittleEndian.Uint64(r.marks[at:])&mask&^(everyByte*uint64(readOnly)) != 0 {
		return 0, 0, false
	}
	value, undefined = binary.LittleEndian.Uint64(r.bytes[at:])&mask, ^binary.LittleEndian.Uint64(r.defined[at:])&mask
	if m.BigEndian {
		return swapped(value, width), swapped(undefined, width), true
	}
	return value, undefined, true
}

func swapped(n uint64, width int) uint64 { return bits.ReverseBytes64(n) >> uint(64-width) }

// TryStore is the inverse of TryLoad.
func (m *Memory) TryStore(address uint64, width int, value, undefined uint64) bool {
	r, mask := m.near(address), micro.Ones(width)
	at := address - r.Start
	if at >= r.size || binary.LittleEndian.Uint64(r.marks[at:])&mask != 0 {
		return false
	} else if m.BigEndian {
		value, undefined = swapped(value, width), swapped(undefined, width)
	}
	bytes, defined := r.bytes[at:at+8], r.defined[at:at+8]
	binary.LittleEndian.PutUint64(bytes, binary.LittleEndian.Uint64(bytes)&^mask|value&mask)
	binary.LittleEndian.PutUint64(defined, (binary.LittleEndian.Uint64(defined)|mask)&^(undefined&mask))
	return true
}

// find returns the region of a byte that lies in an object or is an input, or else nil.
func (m *Memory) find(address uint64) *Region {
	r := m.near(address)
	if m.Table.has(address) {
		r = &m.Table
	} else if space := spaceAt(m.spaces, address); space != nil {
		r = space
	}
	if r.has(address) && r.marks[address-r.Start]&forbidden == 0 {
		return r
	} else if r.has(address) || m.Inputs == nil || address < m.StackTop && address >= max(m.StackTop-min(m.StackTop, MaxSegment), m.StackTop/8*7) {
		return nil
	}
	return m.Inputs.page(address)
}

// IsInput reports whether the address lies outside the objects, where a fragment's inputs are.
func (m *Memory) IsInput(address uint64) bool {
	r := m.find(address)
	return r != nil && r != m.near(address) && r != &m.Table && r != spaceAt(m.spaces, address)
}

func (m *Memory) place(i, size uint64) uint64 {
	if m.BigEndian {
		return 8 * (size - 1 - i)
	}
	return 8 * i
}

// Load reads up to 8 bytes. Those in no object are undefined, and the fault says so.
func (m *Memory) Load(address, size uint64) (c micro.Cell, fault Fault) {
	for i := range size {
		b := micro.Cell{Bits: uint64(m.Garbage), Undefined: 0xff}
		if r := m.find(address + i); r != nil {
			b = r.cell(address + i)
		} else {
			fault = Outside
		}
		at := m.place(i, size)
		c.Bits, c.Undefined, c.Marks = c.Bits|b.Bits<<at, c.Undefined|b.Undefined<<at, c.Marks|b.Marks
	}
	if c.Undefined != micro.Ones(8*int(size)) {
		c.Marks &^= micro.Poisoned
	}
	return c, fault
}

// Store writes up to 8 bytes.
func (m *Memory) Store(address, size uint64, c micro.Cell) Fault {
	for i := range size {
		r, at := m.find(address+i), m.place(i, size)
		if r == nil {
			return Outside
		} else if r.marks[address+i-r.Start]&readOnly != 0 {
			return Constant
		}
		r.set(address+i, micro.Cell{Bits: c.Bits >> at, Undefined: c.Undefined >> at, Marks: c.Marks})
	}
	return None
}

// Copy moves bytes as memmove does. After a fault, it returns the address that has it.
func (m *Memory) Copy(to, from, size uint64) (uint64, Fault) {
	for done := uint64(0); done < size; {
		n, at := min(size-done, 8), done
		if to-from < size { // the target overlaps the end of the source
			at = size - done - n
		}
		if value, undefined, ok := m.TryLoad(from+at, 8*int(n)); ok && m.TryStore(to+at, 8*int(n), value, undefined) {
			done += n
			continue
		} else if to-from < size {
			at = size - done - 1
		}
		if c, fault := m.Load(from+at, 1); fault != None {
			return from + at, fault
		} else if fault := m.Store(to+at, 1, c); fault != None {
			return to + at, fault
		}
		done++
	}
	return 0, None
}

// Fill is like Copy, with one byte for all.
func (m *Memory) Fill(to uint64, c micro.Cell, size uint64) (uint64, Fault) {
	for c = c.Cut(8); size > 0; {
		n := min(size, 8)
		if c.Marks != 0 || !m.TryStore(to, 8*int(n), c.Bits*everyByte, c.Undefined*everyByte) {
			if n = 1; m.Store(to, 1, c) != None {
				return to, m.Store(to, 1, c)
			}
		}
		to, size = to+n, size-n
	}
	return 0, None
}

// Live returns where the live stack starts.
func (m *Memory) Live() uint64 { return m.live }
