package memory

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
)

// Besides the marks of a value, a byte may have these.
const (
	forbidden byte = 0x40 // it lies in no object
	readOnly  byte = 0x80

	valueMarks = byte(micro.Poisoned | micro.Doubts)
)

// spare bytes follow a region, so that any of it can be read eight at a time.
const spare = 8

// A Region is a stretch of memory, with two shadows of each byte.
type Region struct {
	Start                 uint64
	bytes, defined, marks []byte
	size                  uint64
}

// End returns the address after r.
func (r *Region) End() uint64 { return r.Start + r.size }

// Extend makes r reach end. What it gains is in no object yet.
func (r *Region) Extend(end uint64) {
	old, size := len(r.marks), int(end-r.Start)+spare
	if size > old {
		r.bytes, r.defined, r.marks = grown(r.bytes, size), grown(r.defined, size), grown(r.marks, size)
		fill(r.marks[old:], forbidden)
	}
	r.size = max(r.size, end-r.Start)
}

func grown(b []byte, size int) []byte { return append(b, make([]byte, size-len(b))...) }

func fill(b []byte, with byte) {
	for i := range b {
		b[i] = with
	}
}

func (r *Region) part(of []byte, address, size uint64) []byte { return of[address-r.Start:][:size] }

// Open makes an object whose bytes are undefined.
func (r *Region) Open(address, size uint64) {
	clear(r.part(r.defined, address, size))
	clear(r.part(r.marks, address, size))
}

// Define makes an object of defined bytes, and returns them to be filled in.
func (r *Region) Define(address, size uint64, constant bool) []byte {
	fill(r.part(r.defined, address, size), 0xff)
	fill(r.part(r.marks, address, size), readOnly*byte(micro.Truth(constant)))
	return r.part(r.bytes, address, size)
}

// Close ends an object.
func (r *Region) Close(address, size uint64) { fill(r.part(r.marks, address, size), forbidden) }

// Bytes returns a copy of some bytes.
func (r *Region) Bytes(address, size uint64) []byte {
	return slices.Clone(r.part(r.bytes, address, size))
}

func (r *Region) has(address uint64) bool { return address-r.Start < r.size }

func (r *Region) copyOf(other *Region) {
	*r = Region{other.Start, append(r.bytes[:0], other.bytes...), append(r.defined[:0], other.defined...), append(r.marks[:0], other.marks...), other.size}
}

func (r *Region) cell(address uint64) micro.Cell {
	at := address - r.Start
	return micro.Cell{Bits: uint64(r.bytes[at]), Undefined: uint64(^r.defined[at]), Marks: micro.Marks(r.marks[at] & valueMarks)}
}

func (r *Region) set(address uint64, c micro.Cell) {
	at := address - r.Start
	r.bytes[at], r.defined[at], r.marks[at] = byte(c.Bits), ^byte(c.Undefined), byte(c.Marks)&valueMarks
}
