package interp

// The accesses to memory that need care.

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

func (t *thread) load(o *micro.Op, address uint64) micro.Cell {
	size := uint64(o.Out / 8)
	t.checkAlignment(o, address, "reads")
	t.note(address, size, false)
	c, fault := t.memory.Load(address, size)
	if fault != memory.None && !t.isWidened(o, address) && t.partlyInside(o, address) == nil {
		t.lapse("%s reads %d bytes at %#x, %s", t.doer(), size, address, t.whereabouts(address))
	} else if o.Invariant && t.memory.IsInput(address) {
		c = t.invariant(address, size)
	}
	if c.Origin = o.Site; o.Ordered {
		t.observeAccess("load", address, size, nil)
	}
	return c
}

// isWidened reports whether an aligned load starts inside an object. The rest of it is then undefined.
func (t *thread) isWidened(o *micro.Op, address uint64) bool {
	start, size := address-uint64(o.Lead), uint64(o.Whole)
	_, fault := t.memory.Load(start, 1)
	return fault == memory.None && size&(size-1) == 0 && start%max(size, 1) == 0
}

func (t *thread) store(o *micro.Op, address uint64, c micro.Cell) {
	size := uint64(o.Out / 8)
	t.checkAlignment(o, address, "writes")
	if inside := t.partlyInside(o, address); inside == nil {
		t.put(address, size, c)
	} else {
		t.putWord(address, c, inside)
	}
	if o.Ordered {
		t.observeAccess("store", address, size, &c)
	}
	if t.options.Trace != nil {
		t.stored = append(t.stored, fmt.Sprintf("mem%d[%#x] = %s", o.Out, address, Show([]micro.Cell{c}, int(o.Out))))
	}
}

func (t *thread) checkAlignment(o *micro.Op, address uint64, verb string) {
	if !o.IsAlignedAt(address) {
		t.fail("%s %s %d bytes at the misaligned address %#x", t.doer(), verb, max(o.Whole, o.Out/8), address-uint64(o.Lead))
	}
}

// get reads up to 8 bytes.
func (t *thread) get(address, size uint64) micro.Cell {
	if bits, undefined, ok := t.memory.TryLoad(address, 8*int(size)); ok {
		return micro.Cell{Bits: bits, Undefined: undefined, Origin: t.site}
	}
	t.note(address, size, false)
	c, fault := t.memory.Load(address, size)
	t.failAccess(fault, "reads", address, size)
	c.Origin = t.site
	return c
}

// put writes them.
func (t *thread) put(address, size uint64, c micro.Cell) {
	t.note(address, size, true)
	t.failAccess(t.memory.Store(address, size, c), "writes", address, size)
}

// partlyInside returns which bytes of an aligned word lie in objects, if some do and some do not.
// An atomic on a smaller object updates the whole word around it.
func (t *thread) partlyInside(o *micro.Op, address uint64) []bool {
	if o.Out != 32 || o.Align != 2 || t.Described != nil || t.BigEndian {
		return nil
	}
	var inside [4]bool
	for i := range inside {
		_, fault := t.memory.Load(address+uint64(i), 1)
		inside[i] = fault == memory.None
	}
	if inside == [4]bool{} || inside == [4]bool{true, true, true, true} {
		return nil
	}
	return inside[:]
}

// putWord lets an atomic write back the undefined bytes that it has read outside.
func (t *thread) putWord(address uint64, c micro.Cell, inside []bool) {
	for i := range inside {
		if b := micro.BitsOf([]micro.Cell{c}, 8*i, 8); inside[i] {
			t.put(address+uint64(i), 1, b)
		} else if b.Undefined != 0xff {
			t.failAccess(memory.Outside, "writes", address, uint64(len(inside)))
		}
	}
}

func (t *thread) fill(to uint64, c micro.Cell, size uint64) {
	t.note(to, size, true)
	at, fault := t.memory.Fill(to, c, size)
	t.failAccess(fault, "writes", at, size-(at-to))
}

// Copy is memmove.
func (t *thread) Copy(to, from, size uint64) {
	t.note(from, size, false)
	t.note(to, size, true)
	if at, fault := t.memory.Copy(to, from, size); at-from < size {
		t.failAccess(fault, "reads", from, size)
	} else {
		t.failAccess(fault, "writes", to, size)
	}
}

func (t *thread) failAccess(fault memory.Fault, verb string, address, size uint64) {
	switch fault {
	case memory.Constant:
		t.fail("%s writes to constant memory at %#x", t.doer(), address)
	case memory.Outside:
		t.fail("%s %s %d bytes at %#x, %s", t.doer(), verb, size, address, t.whereabouts(address))
	}
}

// whereabouts says which object an access has missed.
func (t *thread) whereabouts(address uint64) string {
	const near = 4096
	beside := func(name string, start, size uint64) string {
		return fmt.Sprintf("outside its object: that is at offset %d of %s, which has %d bytes", int64(address-start), name, size)
	}
	if len(t.Spaces) > 0 && address != memory.WithinSpace(address) {
		return fmt.Sprintf("which is %#x in another address space than 0, and outside its globals", memory.WithinSpace(address))
	} else if t.memory.InStack(address) {
		best := placed{}
		for o := range t.frameObjects {
			if best.object == nil || o.distance(address) < best.distance(address) {
				best = o
			}
		}
		if best.object != nil {
			return beside(best.object.String(), best.address, best.object.Size)
		}
	} else if o := t.Nearest(address + t.Gap/2); o != nil && t.Gap > 0 && address < o.Address+o.Size+near {
		return beside(o.Name, o.Address, o.Size)
	} else if t.memory.InHeap(address) {
		return "outside every live allocation"
	}
	return "outside the globals and the live stack"
}
