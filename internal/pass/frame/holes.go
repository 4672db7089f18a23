package frame

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// A span is a run of bytes, by their depth below the incoming stack pointer.
type span struct{ from, to int64 }

// holes are unused spans, from the top down.
type holes []span

// findHoles returns what the fixed objects and the saved registers leave free above depth.
func (l *lowering) findHoles(depth int64) (free holes) {
	taken := slices.Clone(l.f.Frame.Fixed)
	for _, s := range l.saved {
		taken = append(taken, s.Slot)
	}
	top := func(o *mir.StackObject) int64 { return -o.Offset - int64(o.Size) }
	slices.SortFunc(taken, func(a, b *mir.StackObject) int { return cmp.Compare(top(a), top(b)) })
	from := l.shape.EntrySize
	for _, o := range taken {
		if to := min(top(o), depth); from < to {
			free = append(free, span{from, to})
		}
		from = max(from, -o.Offset)
	}
	return free
}

// fill puts o in the first hole that fits it, and reports whether there is one.
func (h *holes) fill(o *mir.StackObject) bool {
	if o.Kind == mir.VariableSized {
		return false
	}
	size := int64(o.Size)
	for i, hole := range *h {
		if end := backend.AlignUp(hole.from+size, o.Align); end <= hole.to && end-size < hole.to {
			o.Offset = -end
			*h = slices.Replace(*h, i, i+1, span{hole.from, end - size}, span{end, hole.to})
			return true
		}
	}
	return false
}
