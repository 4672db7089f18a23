package prove

import (
	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

type term = *bitvec.Term

// A cell is a micro.Cell on every input at once. It has zeros above its width. An
// empty cell is merely undefined, which excuses less in Before.
type cell struct {
	bits, undefined term
	poisoned        term // if so, all bits are undefined, whatever the mask says
	from            provenance
}

// A provenance is the addresses that a value may have been made from, of those that differ between the sides.
type provenance uint8

const (
	fromFrame provenance = 1 << iota
	fromPool             // or from a jump table
)

func (c cell) width() int { return c.bits.Bits }

// An algebra computes with cells.
type algebra struct{ *bitvec.Builder }

func (a algebra) zero(width int) term { return a.Const(0, width) }

func (a algebra) ones(width int) term { return a.Const(micro.Ones(width), width) }

func (a algebra) defined(bits term) cell {
	return cell{bits: bits, undefined: a.zero(bits.Bits), poisoned: a.Bool(false)}
}

func (a algebra) undefined(width int) cell {
	return cell{bits: a.zero(width), undefined: a.ones(width), poisoned: a.Bool(false)}
}

func (a algebra) part(c cell, low, width int) cell {
	return cell{a.Extract(c.bits, low, width), a.Extract(c.undefined, low, width), c.poisoned, c.from}
}

func (a algebra) cut(c cell, width int) cell { return a.part(c, 0, width) }

// settled returns c with its poison turned into undefined bits.
func (a algebra) settled(c cell) cell {
	return cell{c.bits, a.Or(c.undefined, a.Fill(c.poisoned, c.width())), a.Bool(false), c.from}
}

func (a algebra) least(c cell) term { return a.And(c.bits, a.Not(c.undefined)) }

func (a algebra) most(c cell) term { return a.Or(c.bits, c.undefined) }

func (a algebra) choose(condition term, x, y cell) cell {
	width := max(x.width(), y.width())
	x, y = a.cut(x, width), a.cut(y, width)
	return cell{a.Ite(condition, x.bits, y.bits), a.Ite(condition, x.undefined, y.undefined), a.Ite(condition, x.poisoned, y.poisoned), x.from | y.from}
}

// join returns the parts side by side, the first lowest. It is poisoned only if they all are.
func (a algebra) join(parts ...cell) cell {
	if len(parts) == 1 {
		return parts[0]
	}
	all := cell{poisoned: a.Bool(true)}
	bits, masks := make([]term, len(parts)), make([]term, len(parts))
	for i, part := range parts {
		bits[i], masks[i] = part.bits, a.settled(part).undefined
		all.poisoned, all.from = a.And(all.poisoned, part.poisoned), all.from|part.from
	}
	all.bits, all.undefined = a.Concat(bits...), a.Concat(masks...)
	return all
}

// spliced returns c with part in place of the bits from low up. Poison becomes undefined bits.
func (a algebra) spliced(c cell, low int, part cell) cell {
	var parts []cell
	if low > 0 {
		parts = append(parts, a.cut(c, low))
	}
	parts = append(parts, a.settled(part))
	if high := low + part.width(); high < c.width() {
		parts = append(parts, a.part(c, high, c.width()-high))
	}
	return a.join(parts...)
}

func (a algebra) some(truths ...term) term {
	either := a.Bool(false)
	for _, t := range truths {
		either = a.Or(either, t)
	}
	return either
}

func (a algebra) every(truths ...term) term {
	both := a.Bool(true)
	for _, t := range truths {
		both = a.And(both, t)
	}
	return both
}

// departs returns whether now is something that was could not have been. Bits that now lacks are undefined.
func (a algebra) departs(was, now cell) term {
	if extra := was.width() - now.width(); extra > 0 {
		now = a.join(now, a.undefined(extra))
	}
	now = a.cut(now, was.width())
	fixed := a.Not(was.undefined)
	return a.And(a.Not(was.poisoned), a.some(
		a.Not(a.Eq(a.And(was.bits, fixed), a.And(now.bits, fixed))),
		a.NonZero(a.And(now.undefined, fixed)),
		a.And(now.poisoned, a.NonZero(fixed)),
	))
}
