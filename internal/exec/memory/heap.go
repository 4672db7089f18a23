package memory

import "math/bits"

// quarantine is how many freed blocks of a size wait before one is used again, so that a use after free is seen.
const quarantine = 64

type heap struct {
	region Region
	blocks map[uint64]block    // the live ones, by address
	free   map[uint64][]uint64 // addresses, by room
}

type block struct{ size, room uint64 }

// Allocate returns the address of undefined bytes, or 0 if there is no room.
func (m *Memory) Allocate(size, align uint64) uint64 {
	if size > MaxSegment || align > MaxSegment {
		return 0
	} else if m.blocks == nil {
		m.blocks, m.free = map[uint64]block{}, map[uint64][]uint64{}
	}
	grain := max(uint64(1)<<bits.Len64(size)/8, m.Gap, 4)
	room, align := AlignUp(max(size, 1), grain), max(align, m.Gap, 4)
	address, waiting := AlignUp(m.heap.region.End()+m.Gap, align), m.free[room]
	fits := address+room-m.HeapStart <= MaxSegment && address+room+m.Gap < m.live
	if len(waiting) > 0 && waiting[0]%align == 0 && (len(waiting) > quarantine || !fits || m.Gap == 0) {
		address, m.free[room] = waiting[0], waiting[1:]
	} else if !fits {
		return 0
	}
	m.heap.region.Extend(address + room)
	m.heap.region.Open(address, size)
	m.blocks[address] = block{size, room}
	return address
}

// SizeOf returns the size of a live allocation, and whether the address is one.
func (m *Memory) SizeOf(address uint64) (uint64, bool) {
	b, ok := m.blocks[address]
	return b.size, ok
}

// Free ends a live allocation.
func (m *Memory) Free(address uint64) {
	b := m.blocks[address]
	delete(m.blocks, address)
	m.heap.region.Close(address, b.size)
	m.free[b.room] = append(m.free[b.room], address)
}

// AlignUp rounds n up to a multiple of align.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) / align * align }

// InHeap reports whether the address lies among the allocations, live or not.
func (m *Memory) InHeap(address uint64) bool {
	return m.heap.region.size > 0 && address-m.HeapStart < m.heap.region.size+m.Gap
}
