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
	if fault != memory.None && !t.isWidened(o, address) {
		t.failAccess(fault, "reads", address, size)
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
	if o.Align == 2 && size == 4 {
		t.putWord(address, c)
	} else {
		t.put(address, size, c)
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

// putWord writes an aligned word. An atomic on a smaller object updates the whole word that it
// starts, and so writes back past its end the undefined bytes that it has read there.
func (t *thread) putWord(address uint64, c micro.Cell) {
	size := uint64(4)
	for ; size > 1 && !t.BigEndian && byte(c.Undefined>>(8*size-8)) == 0xff; size-- {
		if _, fault := t.memory.Load(address+size-1, 1); fault == memory.None {
			break
		}
	}
	t.put(address, size, c)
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
	if t.memory.InStack(address) {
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
