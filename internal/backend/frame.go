package backend

import "github.com/mirrun/mirrun/mir"

// Frame lays out a machine's stack frames.
type Frame interface {
	// Reserved returns the registers that f keeps from allocation beyond those that
	// every function does, such as a frame pointer. Their parts are implied.
	Reserved(f *mir.Function) []mir.Reg
}
