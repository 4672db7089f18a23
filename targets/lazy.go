package targets

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A lazy table decodes each entry on first use, without locks. Goroutines that
// race may both decode, but all get the same pointer.
type lazy[T any] struct {
	pages  []atomic.Pointer[page[T]]
	count  int
	decode func(id int) T
}

// Slots come in pages, so that a short run does not pay for 45,000 opcodes.
type page[T any] [pageSize]atomic.Pointer[T]

const pageSize = 64

func newLazy[T any](count int, decode func(id int) T) lazy[T] {
	return lazy[T]{make([]atomic.Pointer[page[T]], count/pageSize+1), count, decode}
}

// at returns nil if there is no such entry.
func (l *lazy[T]) at(id int) *T {
	if uint(id) >= uint(l.count) {
		return nil
	}
	if p := l.pages[uint(id)/pageSize].Load(); p != nil {
		if entry := p[uint(id)%pageSize].Load(); entry != nil {
			return entry
		}
	}
	return l.fill(id)
}

func (l *lazy[T]) fill(id int) *T {
	p := &l.pages[id/pageSize]
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(page[T]))
	}
	slot, entry := &p.Load()[id%pageSize], l.decode(id)
	slot.CompareAndSwap(nil, &entry)
	return slot.Load()
}

func (l *lazy[T]) all() []*T {
	entries := make([]*T, l.count)
	for id := range entries {
		entries[id] = l.at(id)
	}
	return entries
}

// names remembers the names of one table that have been asked for, in both directions.
type names struct {
	source  targetdata.Source
	table   targetdata.Table
	byID    lazy[string]
	seed    maphash.Seed
	buckets []atomic.Pointer[foundName]
}

type foundName struct {
	name string
	id   int
	next *foundName
}

func newNames(source targetdata.Source, table targetdata.Table) *names {
	count, buckets := source.Count(table), 1
	for buckets < min(count, 1024) {
		buckets *= 2
	}
	return &names{
		source: source, table: table,
		byID: newLazy(count, func(id int) string { return source.Name(table, id) }),
		seed: maphash.MakeSeed(), buckets: make([]atomic.Pointer[foundName], buckets),
	}
}

func (n *names) count() int { return n.byID.count }

// of returns "" if there is no such entry.
func (n *names) of(id int) string {
	if name := n.byID.at(id); name != nil {
		return *name
	}
	return ""
}

// find returns -1 if there is no such name.
func (n *names) find(name string) int {
	bucket := &n.buckets[maphash.String(n.seed, name)&uint64(len(n.buckets)-1)]
	first := bucket.Load()
	for found := first; found != nil; found = found.next {
		if found.name == name {
			return found.id
		}
	}
	id, ok := n.source.Find(n.table, name)
	if !ok {
		return -1
	}
	// The source's copy of the name does not keep the caller's file in memory.
	// Losing the race only means searching once more.
	bucket.CompareAndSwap(first, &foundName{n.of(id), id, first})
	return id
}
