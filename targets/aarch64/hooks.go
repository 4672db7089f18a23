// Package aarch64 holds the steps of the generic passes that are particular to AArch64.
package aarch64

import (
	"github.com/mirrun/mirrun/internal/backend"
	"github.com/mirrun/mirrun/targets"
)

// Hooks returns the hooks for t, which must be an AArch64 target. They serve mirrun's
// own passes; what they hold is not part of the API.
func Hooks(t *targets.Target) backend.Hooks {
	m := machine{backend.Builder{Target: t}}
	return backend.Hooks{Rules: m, Ranges: m, Convention: m, Moves: m, Jumps: m, Pseudos: m, Sleds: m, Padding: m, Frame: frames{m}}
}

type machine struct{ backend.Builder }
