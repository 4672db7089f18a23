package memory

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
)

const pageSize = 32

// Inputs are the memory outside all objects. A page is made when it is first touched.
type Inputs struct {
	// Word gives the 8 bytes at an aligned address, the first lowest.
	Word func(address uint64) micro.Cell

	pages map[uint64]*page
	last  *page
}

type page struct{ now, was Region }

func (in *Inputs) page(address uint64) *Region {
	start := address &^ (pageSize - 1)
	if in.last == nil || in.last.now.Start != start {
		if in.last = in.pages[start]; in.last == nil {
			in.last = in.newPage(start)
		}
	}
	return &in.last.now
}

func (in *Inputs) newPage(start uint64) *page {
	room := make([]byte, 6*pageSize)
	p := &page{}
	for _, r := range []*Region{&p.now, &p.was} {
		*r, room = Region{start, room[:pageSize], room[pageSize:][:pageSize], room[2*pageSize:][:pageSize], pageSize}, room[3*pageSize:]
	}
	for at := uint64(0); at < pageSize; at += 8 {
		c := in.Word(start + at)
		binary.LittleEndian.PutUint64(p.now.bytes[at:], c.Bits)
		binary.LittleEndian.PutUint64(p.now.defined[at:], ^c.Undefined)
		binary.LittleEndian.PutUint64(p.now.marks[at:], everyByte*uint64(c.Marks))
	}
	if p.was.copyOf(&p.now); in.pages == nil {
		in.pages = map[uint64]*page{}
	}
	in.pages[start] = p
	return p
}

// Size returns how many bytes have been touched, or lie near those.
func (in *Inputs) Size() int { return len(in.pages) * pageSize }

// A Change is a byte that differs from the input.
type Change struct {
	Address  uint64
	Now, Was micro.Cell
}

// Changes returns them in the order of their addresses.
func (in *Inputs) Changes() (changes []Change) {
	for _, start := range slices.Sorted(maps.Keys(in.pages)) {
		p := in.pages[start]
		changes = append(changes, p.now.changesFrom(&p.was)...)
	}
	return changes
}

func (r *Region) changesFrom(old *Region) (changes []Change) {
	for at := range min(r.size, old.size) {
		if now, was := r.cell(r.Start+at), old.cell(r.Start+at); now != was {
			changes = append(changes, Change{r.Start + at, now, was})
		}
	}
	return changes
}

// Forget makes inputs anew of all addresses but those that keep chooses.
func (in *Inputs) Forget(keep func(address uint64) bool) {
	maps.DeleteFunc(in.pages, func(start uint64, _ *page) bool { return !keep(start) })
	in.last = nil
}

// Rewritten returns a Change for each byte of an aligned word, as if it held c.
func (in *Inputs) Rewritten(address, size uint64, c micro.Cell, bigEndian bool) (changes []Change) {
	in.page(address)
	for i := range size {
		at := 8 * i
		if bigEndian {
			at = 8 * (size - 1 - i)
		}
		changes = append(changes, Change{address + i, micro.Cell{Bits: c.Bits >> at & 0xff, Marks: c.Marks}, in.last.was.cell(address + i)})
	}
	return changes
}
