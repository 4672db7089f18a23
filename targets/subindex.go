package targets

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A SubIndex names a part of a register, such as sub_32bit. 0 is the whole.
type SubIndex uint16

type subIndex struct {
	lanes    uint64
	composed []int
	classes  *bitset.BitSet // whose registers all have this part
}

func (m *machine) decodeSubIndex(id int) subIndex {
	index := m.source.SubIndex(id)
	return subIndex{index.Lanes, index.Composed, targetdata.SetOf(index.Classes)}
}

// SubIndex finds a sub-register index by its name in MIR.
func (t *Target) SubIndex(name string) (SubIndex, bool) {
	id := t.subIndices.find(name)
	return SubIndex(max(id, 0)), id > 0
}

// NumSubIndices returns one more than the highest index.
func (t *Target) NumSubIndices() int { return t.subIndex.count }

// SubIndexName returns the name of index, or "" for 0 or an unknown index.
func (t *Target) SubIndexName(index SubIndex) string { return t.subIndices.of(int(index)) }

// SubIndexRange returns the bits of a register that index covers. Either
// result is -1 where the index has no single value for it.
func (t *Target) SubIndexRange(index SubIndex) (offset, bits int) {
	ranges := t.indexRanges()
	return nth(ranges, 2*int(index)), nth(ranges, 2*int(index)+1)
}

// SubIndexLanes returns the lane mask of index. Index 0 has all lanes.
func (t *Target) SubIndexLanes(index SubIndex) uint64 {
	if info := t.subIndex.at(int(index)); info != nil {
		return info.lanes
	}
	return 0
}

// Compose returns the index of part b of part a. As in LLVM, the result means
// nothing unless some register has such a part.
func (t *Target) Compose(a, b SubIndex) SubIndex {
	if info := t.subIndex.at(int(a)); info != nil {
		return SubIndex(nth(info.composed, int(b)))
	}
	return 0
}
