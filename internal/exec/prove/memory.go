package prove

// Memory is the history of what has been stored. A load looks back through it, and passes
// over each store that is a constant distance away.

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

// A history is never changed, and both sides share those that are equal.
type history struct {
	kind  change
	epoch uint64 // how many calls have come before an origin
	below *history

	address term
	size    uint64
	value   cell

	when  term // that a join is other, and not below
	other *history
}

type change uint8

const (
	origin change = iota // all is input
	store
	wipe // some bytes become undefined
	join
)

// A span is some bytes of memory.
type span struct {
	address term
	size    uint64
}

type lookup struct {
	*history
	span
}

type memories struct {
	algebra
	bigEndian bool
	histories map[history]*history
	loads     map[lookup]cell
	places    map[term]place
	digests   map[*history]term
	epochs    map[term]uint64 // of the bytes that are inputs
}

// A place is an address, split so that distances are quick to tell.
type place struct {
	base   term
	offset uint64
}

func newMemories(a algebra, bigEndian bool) *memories {
	return &memories{a, bigEndian, map[history]*history{}, map[lookup]cell{}, map[term]place{}, map[*history]term{}, map[term]uint64{}}
}

func (m *memories) intern(h history) *history {
	if m.Spend(1); m.histories[h] == nil {
		m.histories[h] = &h
	}
	return m.histories[h]
}

func (m *memories) inputs(epoch uint64) *history { return m.intern(history{epoch: epoch}) }

func (m *memories) placeOf(address term) place {
	p, ok := m.places[address]
	if !ok {
		if p.base = address; address.Op == bitvec.Const || address.Op == bitvec.Sum {
			p = place{m.Plus(address, -address.N), address.N}
		}
		m.places[address] = p
	}
	return p
}

// distance returns how far an address lies above another, if that is plain.
func (m *memories) distance(address, from term) (bytes int64, ok bool) {
	p, q := m.placeOf(address), m.placeOf(from)
	return micro.Signed(p.offset-q.offset, address.Bits), p.base == q.base
}

// stored keeps neighbours in the order of their addresses, so that the order of the code leaves no trace.
func (m *memories) stored(h *history, address term, value cell) *history {
	size := uint64(value.width() / 8)
	if h.kind == store {
		if d, ok := m.distance(h.address, address); ok && d >= int64(size) {
			moved := *h
			moved.below = m.stored(h.below, address, value)
			return m.intern(moved)
		} else if ok && d >= 0 && uint64(d)+h.size <= size {
			return m.stored(h.below, address, value)
		}
	}
	return m.intern(history{kind: store, below: h, address: address, size: size, value: value})
}

func (m *memories) wiped(h *history, s span) *history {
	return m.intern(history{kind: wipe, below: h, address: s.address, size: s.size})
}

func (m *memories) joined(when term, then, otherwise *history) *history {
	if then == otherwise {
		return then
	}
	return m.intern(history{kind: join, when: when, other: then, below: otherwise})
}

// load reads up to 8 bytes. A history with wipes has only constant addresses.
func (m *memories) load(h *history, s span) cell {
	for ; h.kind == store || h.kind == wipe; h = h.below {
		m.Spend(1)
		if d, ok := m.distance(s.address, h.address); !ok || -int64(s.size) < d && d < int64(h.size) {
			break
		}
	}
	c, ok := m.loads[lookup{h, s}]
	if !ok {
		c = m.loadAt(h, s)
		m.loads[lookup{h, s}] = c
	}
	return c
}

func (m *memories) loadAt(h *history, s span) cell {
	if h.kind == join {
		return m.choose(h.when, m.load(h.other, s), m.load(h.below, s))
	} else if h.kind != origin {
		if d, ok := m.distance(s.address, h.address); ok && d >= 0 && uint64(d)+s.size <= h.size {
			return m.within(h, uint64(d), s.size)
		}
	}
	switch {
	case s.size > 1:
		return m.byBytes(s.size, func(i uint64) cell { return m.load(h, span{m.Plus(s.address, i), 1}) })
	case h.kind == origin:
		t := m.Apply(fmt.Sprint("memory ", h.epoch), 8, s.address)
		m.epochs[t] = h.epoch
		return m.defined(t)
	}
	return m.perhapsWithin(h, s.address)
}

func (m *memories) within(h *history, offset, size uint64) cell {
	if h.kind == wipe {
		return m.undefined(8 * int(size))
	} else if m.bigEndian {
		offset = h.size - size - offset
	}
	return m.part(h.value, 8*int(offset), 8*int(size))
}

// perhapsWithin reads a byte that a store may have written.
func (m *memories) perhapsWithin(h *history, address term) cell {
	offset := m.Sub(address, h.address)
	hits := m.ULT(offset, m.Const(h.size, offset.Bits))
	if m.bigEndian {
		offset = m.Sub(m.Const(h.size-1, offset.Bits), offset)
	}
	c := h.value
	if h.size > 1 {
		shift := m.Resize(m.Concat(m.zero(3), m.Resize(offset, 3)), c.width())
		c.bits, c.undefined = m.Binary(bitvec.LShr, c.bits, shift), m.Binary(bitvec.LShr, c.undefined, shift)
	}
	return m.choose(hits, m.cut(c, 8), m.load(h.below, span{address, 1}))
}

// byBytes puts a value together. It is poisoned if one byte is and none is defined.
func (m *memories) byBytes(size uint64, byteAt func(offset uint64) cell) cell {
	bytes, poisoned := make([]cell, size), m.Bool(false)
	for i := range size {
		at := i
		if m.bigEndian {
			at = size - 1 - i
		}
		bytes[at] = byteAt(i)
		poisoned = m.Or(poisoned, bytes[at].poisoned)
	}
	c := m.join(bytes...)
	if !poisoned.Is(0) {
		c.poisoned = m.Or(c.poisoned, m.And(poisoned, m.Eq(c.undefined, m.ones(c.width()))))
	}
	return c
}

// written returns what the stores of some histories reach, each once.
func (m *memories) written(histories ...*history) (spans []span) {
	visited, listed := map[*history]bool{nil: true}, map[span]bool{}
	for len(histories) > 0 {
		h := histories[len(histories)-1]
		if histories = histories[:len(histories)-1]; visited[h] {
			continue
		}
		m.Spend(1)
		visited[h], histories = true, append(histories, h.below, h.other)
		if s := (span{h.address, h.size}); h.kind == store && !listed[s] {
			listed[s], spans = true, append(spans, s)
		}
	}
	return spans
}

// digest returns a term that stands for all of a history with no wipes, to be an unknown function's argument.
func (m *memories) digest(h *history) term {
	if m.digests[h] != nil {
		return m.digests[h]
	}
	t := m.Const(h.epoch, 64)
	if h.kind == join {
		t = m.Ite(h.when, m.digest(h.other), m.digest(h.below))
	} else if h.kind == store {
		c := m.settled(h.value)
		t = m.Apply("stored", 64, m.digest(h.below), h.address, m.least(c), c.undefined)
	}
	m.digests[h] = t
	return t
}
