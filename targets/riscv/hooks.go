// Package riscv holds the steps of the generic passes that are particular to RISC-V.
package riscv

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/targets"
)

// Hooks returns the hooks for t, which must be a RISC-V target. They serve mirrun's
// own passes, and are opaque to others.
func Hooks(t *targets.Target) backend.Handle {
	m := machine{backend.Builder{Target: t}}
	hooks := backend.Hooks{Rules: m, Convention: m, Jumps: m, Scalable: m, Padding: m}
	if t.PointerBits() == 64 {
		hooks.Moves, hooks.Pseudos, hooks.Frame, hooks.Sleds = m, m, frames{m}, sleds{m}
	}
	return backend.Hold(hooks)
}

type machine struct{ backend.Builder }
