package prove

// An address leads into the stack, into constants, or else to the outside's memory.

import (
	"fmt"
	"math/bits"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/image"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

const (
	maxEntries = 256 // of a table of constants that an input indexes
	maxMoved   = 512 // bytes that one operation copies or fills
)

// constantAt returns the constant object that has an address, or nil.
func (e *execution) constantAt(address uint64) *image.Object {
	if r := &e.Code.Constants; address >= r.Start && address < r.End() {
		e.Spend(len(e.Code.Objects()) / cellsPerUnit)
		if o := e.Code.Nearest(address); o != nil && address-o.Address < o.Size {
			return o
		}
	}
	return nil
}

// isPooled reports whether an object is the function's own, and not a global.
func isPooled(o *image.Object) bool { return o != nil && o.Name[0] != '@' }

func (e *execution) constant(n uint64, width int) cell {
	c := e.defined(e.Const(n, width))
	if isPooled(e.constantAt(n)) {
		c.from = fromPool
	}
	return c
}

// isFixed reports whether an address is among the constants, or in the table of addresses.
func (e *execution) isFixed(address uint64) bool {
	has := func(r *memory.Region) bool { return r.Start <= address && address < r.End() }
	return has(&e.Code.Constants) || has(&e.Code.Table)
}

// target returns where a Load or Store reaches.
func (e *execution) target(s *state, o *micro.Op) cell {
	if o.Space != 0 {
		e.giveUp("reaches another address space than 0")
	}
	w := int(o.In)
	base, index := e.cut(e.get(s, o.A), w), e.cut(e.get(s, o.B), w)
	scaled := e.Binary(bitvec.Shl, e.need(s, index), e.Const(uint64(o.Shift), w))
	c := e.constant(uint64(o.N), w)
	c.bits, c.from = e.Add(e.Add(e.need(s, base), scaled), c.bits), c.from|base.from|index.from
	if o.Align > 0 {
		e.fault(s, e.NonZero(e.Resize(e.Plus(c.bits, -uint64(o.Lead)), min(int(o.Align), w))))
	}
	return c
}

// outward sees that an address that is not in the stack is surely not.
func (e *execution) outward(address cell) term {
	if address.bits.Op != bitvec.Const {
		if e.addresses = append(e.addresses, address.bits); address.from != 0 {
			e.giveUp("uses an address in the frame or among the constants that is not fixed")
		}
	}
	return address.bits
}

func (e *execution) loadOp(s *state, o *micro.Op) cell {
	address := e.target(s, o)
	c := e.loadFrom(s, address, uint64(o.Out/8), o.Access)
	if n, ok := address.bits.Constant(); o.Ordered && !(ok && e.isStack(n)) {
		// What such a load gives need not be what memory held.
		c.bits = e.Xor(c.bits, e.interference(s.events, c.width()))
		e.observe(s, &event{what: fmt.Sprint("ordered load of ", o.Out), values: []seen{{key: "address", limbs: []cell{address}}}})
	}
	return c
}

func (e *execution) loadFrom(s *state, address cell, size uint64, access micro.Access) cell {
	n, isConstant := address.bits.Constant()
	// An aligned load that starts inside an object may run past its end.
	start, whole := n-uint64(access.Lead), uint64(access.Whole)
	mayRunOver := bits.OnesCount64(whole) == 1 && start%whole == 0
	switch {
	case isConstant && e.isStack(n):
		for i := range size {
			if !e.inside(s, n+i) && !(mayRunOver && e.inside(s, start)) {
				e.giveUp("reads outside an object")
			}
		}
		return e.loadStack(s, n, size)
	case isConstant && e.isFixed(n):
		c, fault := e.loadFixed(n, size)
		if _, atStart := e.loadFixed(start, 1); fault != memory.None && !(mayRunOver && atStart == memory.None) {
			e.giveUp("reads outside an object")
		}
		return c
	}
	if c, ok := e.loadEntry(s, address.bits, size); ok {
		return c
	} else if access.Invariant {
		return e.load(e.inputs(0), span{e.outward(address), size})
	}
	return e.load(s.outside, span{e.outward(address), size})
}

func (e *execution) loadFixed(address, size uint64) (cell, memory.Fault) {
	fixed := memory.Memory{Layout: &e.Code.Layout}
	fixed.Reset()
	value, fault := fixed.Load(address, size)
	c := e.constant(value.Bits, 8*int(size))
	c.undefined = e.Const(value.Undefined, c.width())
	return c, fault
}

// loadEntry reads a small table of constants, if the address is made from that of one.
func (e *execution) loadEntry(s *state, address term, size uint64) (c cell, ok bool) {
	table := e.constantAt(e.placeOf(address).offset)
	if table == nil && e.constantAt(address.Most()) != nil {
		table = e.constantAt(address.Least())
	}
	if table == nil || table.Size < size || table.Size/size > maxEntries {
		return cell{}, false
	}
	c, _ = e.loadFixed(table.Address, size)
	hits := e.Eq(address, e.address(table.Address))
	for at := table.Address + size; at+size <= table.Address+table.Size; at += size {
		entry, _ := e.loadFixed(at, size)
		isThis := e.Eq(address, e.address(at))
		c, hits = e.choose(isThis, entry, c), e.Or(hits, isThis)
	}
	e.abandon(s, e.And(s.guard, e.Not(hits)), "%s may read outside %s", e.in.Op.Name, table.Name)
	e.assume(s, hits)
	return c, true
}

func (e *execution) storeOp(s *state, o *micro.Op) {
	address, c := e.target(s, o), e.cut(e.get(s, o.C), int(o.Out))
	e.storeTo(s, address, c)
	if n, ok := address.bits.Constant(); o.Ordered && !(ok && e.isStack(n)) {
		values := []seen{{key: "address", limbs: []cell{address}}, {key: "value", limbs: []cell{e.shown(c)}}}
		e.observe(s, &event{what: fmt.Sprint("ordered store of ", o.Out), values: values})
	}
}

func (e *execution) storeTo(s *state, address, c cell) {
	switch n, isConstant := address.bits.Constant(); {
	case isConstant && e.isStack(n):
		e.storeStack(s, n, c)
	case isConstant && e.isFixed(n):
		e.giveUp("writes to a constant")
	case c.from&fromPool != 0 && c.width() >= e.Code.Word:
		e.giveUp("stores the address of a constant")
	default:
		s.outside = e.stored(s.outside, e.outward(address), e.escape(c))
	}
}

// moveBytes does a CopyBytes or a FillBytes.
func (e *execution) moveBytes(s *state, code micro.Code, to, source, count cell) {
	size, ok := e.need(s, count).Constant()
	if !ok || size > maxMoved {
		e.giveUp("may move more than %d bytes", maxMoved)
	}
	offset := func(c cell, n uint64) cell {
		c.bits = e.Plus(e.need(s, c), n)
		return c
	}
	var words []cell
	for at := uint64(0); at < size; at += 8 {
		if n := min(size-at, 8); code == micro.CopyBytes {
			words = append(words, e.loadFrom(s, offset(source, at), n, micro.Access{}))
		} else {
			words = append(words, e.byBytes(n, func(uint64) cell { return e.cut(source, 8) }))
		}
	}
	for i, c := range words {
		e.storeTo(s, offset(to, 8*uint64(i)), c)
	}
}
