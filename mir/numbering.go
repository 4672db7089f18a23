package mir

import (
	"cmp"
	"math"
	"slices"
)

// numberLimit is above every number that the text of a register, a block, a stack
// object or a jump table may have.
const numberLimit = math.MaxUint32 + 1

// A numbering hands out numbers above all that are taken. When there are no more of
// those, it goes on in the widest gap.
type numbering struct {
	next int
	end  int // of the gap that next is in, or 0 for numberLimit
}

func (n *numbering) take(number int) {
	if number >= n.next && (n.end == 0 || number < n.end) {
		n.next = number + 1
	}
}

// free returns a number that is not among taken, which it seldom calls.
func (n *numbering) free(taken func() []int) int {
	if n.next >= cmp.Or(n.end, numberLimit) {
		*n = widestGap(taken())
	}
	return n.next
}

func widestGap(taken []int) (widest numbering) {
	slices.Sort(taken)
	next := 0
	for _, number := range append(taken, numberLimit) {
		if number-next > widest.end-widest.next {
			widest = numbering{next, number}
		}
		next = number + 1
	}
	return widest
}

func (f *Function) freeVRegNumber() int {
	return f.vregNumbers.free(func() (taken []int) {
		for i := range f.VRegs {
			taken = append(taken, f.VRegs[i].Number)
		}
		return taken
	})
}

func (f *Function) freeBlockNumber() int {
	return f.blockNumbers.free(func() (taken []int) {
		for b := range f.Blocks() {
			taken = append(taken, b.Number)
		}
		return taken
	})
}

func (all *JumpTables) freeID() int {
	var ids numbering
	var taken []int
	for _, table := range all.Tables {
		ids.take(table.ID)
		taken = append(taken, table.ID)
	}
	return ids.free(func() []int { return taken })
}
