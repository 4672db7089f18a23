// Package x86 holds the steps of the generic passes that are particular to x86.
package x86

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/targets"
)

// Hooks returns the hooks for t, which must be an x86 target. They serve mirrun's
// own passes, and are opaque to others.
func Hooks(t *targets.Target) backend.Handle {
	m := machine{backend.Builder{Target: t}}
	hooks := backend.Hooks{Rules: m, Lapses: m, Ranges: m, Forms: m, Jumps: m, Rewrites: m, Convention: m, Moves: m, Pseudos: m, Padding: m, Frame: frames{m}}
	hooks.SlotParts, hooks.RegisterStack, hooks.Folds = m, m, m
	if m.is64Bit() {
		hooks.Sleds, hooks.Events = m, m
	}
	return backend.Hold(hooks)
}

type machine struct{ backend.Builder }

// is64Bit holds for x32 too, whose pointers have 32 bits.
func (m machine) is64Bit() bool { return m.Triple().Arch == "x86_64" }
