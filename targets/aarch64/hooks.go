// Package aarch64 holds the steps of the generic passes that are particular to AArch64.
package aarch64

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/targets"
)

// Hooks returns the hooks for t, which must be an AArch64 target. They serve mirrun's
// own passes, and are opaque to others.
func Hooks(t *targets.Target) backend.Handle {
	m := machine{backend.Builder{Target: t}}
	return backend.Hold(backend.Hooks{Rules: m, Ranges: m, Convention: m, Moves: m, SlotParts: m, Scalable: m, Jumps: m, Pseudos: m, Sleds: m, Events: m, Padding: m, Frame: frames{m}})
}

type machine struct{ backend.Builder }
