package mirparse

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// A storage is what functions are made of.
type storage struct {
	blockSlab   slab[mir.Block]
	instrSlab   slab[mir.Instr]
	operandSlab slab[mir.Operand]
	memSlab     slab[mir.MemOperand]
	noteSlab    slab[mir.MemNote]
	objectSlab  slab[mir.StackObject]
	spareVRegs  []mir.VReg
}

func (s *storage) slabs() [6]interface{ release(reuse bool) } {
	return [...]interface{ release(bool) }{&s.blockSlab, &s.instrSlab, &s.operandSlab, &s.memSlab, &s.noteSlab, &s.objectSlab}
}

// reuse has the next function take the storage of the last, which had these registers.
func (s *storage) reuse(vregs []mir.VReg) {
	for _, slab := range s.slabs() {
		slab.release(true)
	}
	s.spareVRegs = vregs[:0]
}

// keep leaves the last function its storage for good.
func (s *storage) keep() {
	for _, slab := range s.slabs() {
		slab.release(false)
	}
	s.spareVRegs = nil
}

// A slab hands out values from large allocations, which is much faster than
// allocating each.
type slab[T any] struct {
	free []T
	size int // of the last allocation

	used, spare [][]T // its allocations: those that it has handed out from, and those that are empty again
}

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.refill(n)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) refill(n int) {
	if last := len(s.spare) - 1; last >= 0 && len(s.spare[last]) >= n {
		s.free, s.spare = s.spare[last], s.spare[:last]
		clear(s.free)
	} else {
		s.size = min(max(16, 2*s.size), 512)
		s.free = make([]T, max(s.size, n))
	}
	s.used = append(s.used, s.free)
}

// release takes back what has been handed out since the last release, or else gives it up.
func (s *slab[T]) release(reuse bool) {
	if reuse {
		slices.Reverse(s.used)
		s.free, s.spare = nil, append(s.spare, s.used...)
	}
	s.used = s.used[:0]
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

// extend adds a zero value to list, to be filled in place.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, 1)
	}
	*list = (*list)[:n+1]
	added := &(*list)[n]
	*added = *new(T)
	return added
}

// A numbered is a table from the author's numbers, which may be sparse, to values.
// It is a slice for the usual small numbers, and a map for the rest.
type numbered[T comparable] struct {
	dense  []T
	limit  int
	sparse map[int]T
}

// reset empties the table, and lets the slice grow up to limit.
func (t *numbered[T]) reset(limit int) {
	*t = numbered[T]{dense: t.dense[:0], limit: limit}
}

func (t *numbered[T]) get(n int) T {
	if n < len(t.dense) {
		return t.dense[n]
	}
	return t.sparse[n]
}

func (t *numbered[T]) set(n int, v T) {
	if n >= t.limit {
		if t.sparse == nil {
			t.sparse = map[int]T{}
		}
		t.sparse[n] = v
		return
	}
	if n >= len(t.dense) {
		t.dense = append(t.dense, make([]T, n+1-len(t.dense))...)
	}
	t.dense[n] = v
}
