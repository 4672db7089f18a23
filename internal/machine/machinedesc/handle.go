package machinedesc

import "sync/atomic"

// A Handle lets a target hold its Description without making that public.
type Handle struct {
	description *Description
	derived     *atomic.Value
}

// Hold returns a handle of d, which may be nil.
func Hold(d *Description) Handle { return Handle{d, new(atomic.Value)} }

// Derive returns what build makes of the description, or nil if there is none. The
// first result is kept for as long as h is, so all callers must ask for the same T.
func Derive[T any](h Handle, build func(*Description) *T) *T {
	if h.description == nil {
		return nil
	}
	if h.derived.Load() == nil {
		h.derived.CompareAndSwap(nil, build(h.description))
	}
	return h.derived.Load().(*T)
}
