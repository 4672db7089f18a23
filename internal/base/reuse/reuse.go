// Package reuse lets the work on one function take over the tables of an earlier one.
// Fresh memory costs more to get from the system than most tables cost to fill.
package reuse

import "sync"

// A Pool holds tables that are not in use. The zero Pool is ready, and safe for concurrent use.
type Pool[T any] struct{ tables sync.Pool }

// worthKeeping is the length below which a table is cheaper to make than to pool.
const worthKeeping = 64

// Take returns a table of n zero values.
func (p *Pool[T]) Take(n int) []T {
	if n >= worthKeeping {
		if table, _ := p.tables.Get().(*[]T); table != nil && cap(*table) >= n {
			clear((*table)[:n])
			return (*table)[:n]
		}
	}
	return make([]T, n)
}

// Give hands over a table, to which the caller must keep no reference.
func (p *Pool[T]) Give(table []T) {
	if cap(table) >= worthKeeping {
		p.tables.Put(new(table))
	}
}
