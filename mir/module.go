// Package mir is the data model of LLVM's machine IR: modules, functions,
// blocks, instructions, operands and frames, with the means to edit them.
//
// Virtual registers, blocks and stack objects keep the number or name that
// their author gave them, and everything that was read knows its position.
// Functions share nothing that changes, so each may be edited on a goroutine of
// its own.
//
// Fields called Written or Dialect, and a module's IR, are opaque. They let the printer
// spell things as the input did, and their zero values suit anything new.
package mir

import (
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/targets"
)

// A Module is the contents of one .mir file.
type Module struct {
	Source    *Source         // what positions refer to; nil if the module was built by hand
	Target    *targets.Target // a function's own may differ in CPU and features
	IR        irindex.Handle  // the embedded LLVM IR, kept as written
	Functions []*Function
}

// NewFunction appends an empty function to m.
func (m *Module) NewFunction(name string) *Function {
	f := &Function{Name: name, Module: m, Target: m.Target}
	m.Functions = append(m.Functions, f)
	return f
}

// Function returns the function called name, or nil.
func (m *Module) Function(name string) *Function {
	for _, f := range m.Functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// An Optional is a value that may be absent, as the zero Optional is.
type Optional[T comparable] struct {
	Value   T
	Present bool
}

// Some returns an Optional that holds v.
func Some[T comparable](v T) Optional[T] { return Optional[T]{v, true} }
