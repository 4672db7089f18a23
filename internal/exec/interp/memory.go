package interp

import "slices"

// A segment is a stretch of memory.
type segment struct {
	start            uint64
	bytes, undefined []byte
}

func newSegment(start, end uint64) segment {
	return segment{start, make([]byte, end-start), make([]byte, end-start)}
}

func (s *segment) end() uint64 { return s.start + uint64(len(s.bytes)) }

// forget makes the bytes between two addresses undefined.
func (s *segment) forget(from, to uint64) {
	for a := from; a < to; a++ {
		s.bytes[a-s.start], s.undefined[a-s.start] = 0xa5, 0xff
	}
}

// A memory is what one run reads and writes.
type memory struct {
	data, stack segment // the latter grows as it is needed
	live        uint64  // where the live stack starts
}

// stackTop keeps clear of the end of memory, so that no address past an object wraps.
func (p *Program) stackTop() uint64 {
	align := max(uint64(p.machine.Stack.Align), 8)
	return uint64(max(p.machine.Memory-1, 0)) / align * align
}

func (p *Program) freshMemory() memory {
	top := p.stackTop()
	return memory{segment{dataStart, slices.Clone(p.initial.bytes), slices.Clone(p.initial.undefined)}, segment{start: top}, top}
}

// moveStack makes the stack live from sp up. What it gains is undefined.
func (t *thread) moveStack(sp uint64) {
	top := t.stack.end()
	if sp < t.data.end() || sp > top || top-sp > maxSegment {
		if signed(sp-t.live, t.word) > 0 && sp > top {
			t.fail("the stack pointer rises to %#x, above the top of the stack", sp&ones(t.word))
		}
		t.fail("stack overflow, %d calls deep", len(t.frames))
	}
	if sp < t.stack.start {
		grown := newSegment(top-min(2*(top-sp)+256, top, maxSegment), top)
		copy(grown.bytes[t.stack.start-grown.start:], t.stack.bytes)
		copy(grown.undefined[t.stack.start-grown.start:], t.stack.undefined)
		t.stack = grown
	}
	t.stack.forget(sp, t.live)
	t.live = sp
}

// reach returns the bytes of an access, and which of their bits are undefined.
func (t *thread) reach(address, size, align uint64, writes bool) (bytes, undefined []byte) {
	s, verb := &t.stack, "reads"
	if writes {
		verb = "writes"
	}
	switch {
	case address&(align-1) != 0:
		t.fail("%s %s %d bytes at the misaligned address %#x", t.doer(), verb, size, address)
	case address >= t.live && address+size <= s.end():
	case address < dataStart || address+size > t.data.end():
		t.fail("%s %s %d bytes at %#x, outside the globals and the live stack", t.doer(), verb, size, address)
	case writes && address < t.constantEnd:
		t.fail("%s writes to constant memory at %#x", t.doer(), address)
	default:
		s = &t.data
	}
	at := address - s.start
	return s.bytes[at : at+size], s.undefined[at : at+size]
}

func (t *thread) load(address, size, align uint64) cell {
	bytes, undefined := t.reach(address, size, align, false)
	c := cell{origin: t.site}
	for i := range bytes {
		if !t.machine.BigEndian {
			i = len(bytes) - 1 - i
		}
		c.bits, c.undefined = c.bits<<8|uint64(bytes[i]), c.undefined<<8|uint64(undefined[i])
	}
	return c
}

func (t *thread) store(address, size, align uint64, c cell) {
	bytes, undefined := t.reach(address, size, align, true)
	for i := range bytes {
		if t.machine.BigEndian {
			i = len(bytes) - 1 - i
		}
		bytes[i], undefined[i] = byte(c.bits), byte(c.undefined)
		c.bits, c.undefined = c.bits>>8, c.undefined>>8
	}
}

func (t *thread) copyBytes(to, from, size cell) {
	if n := t.need(size, "a size"); n > 0 {
		bytes, undefined := t.reach(t.need(from, "an address"), n, 1, false)
		toBytes, toUndefined := t.reach(t.need(to, "an address"), n, 1, true)
		copy(toBytes, bytes)
		copy(toUndefined, undefined)
	}
}

func (t *thread) fillBytes(to, value, size cell) {
	if n := t.need(size, "a size"); n > 0 {
		bytes, undefined := t.reach(t.need(to, "an address"), n, 1, true)
		for i := range bytes {
			bytes[i], undefined[i] = byte(value.bits), byte(value.undefined)
		}
	}
}
