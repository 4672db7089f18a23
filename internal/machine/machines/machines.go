// Package machines lists the machines that have hooks, so that no generic pass
// has to import one.
package machines

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/targets"
	"github.com/mirrun/mirrun/targets/aarch64"
	"github.com/mirrun/mirrun/targets/riscv"
	"github.com/mirrun/mirrun/targets/x86"
)

// Hooks returns t's hooks, which are all nil for a machine that has only facts.
func Hooks(t *targets.Target) backend.Hooks {
	if m := described.Of(t); m != nil {
		return m.Hooks()
	}
	switch t.Name() {
	case "x86":
		return backend.Open(x86.Hooks(t))
	case "aarch64":
		return backend.Open(aarch64.Hooks(t))
	case "riscv":
		return backend.Open(riscv.Hooks(t))
	}
	return backend.Hooks{}
}
