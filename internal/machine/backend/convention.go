package backend

import (
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// Convention knows a machine's calling conventions.
type Convention interface {
	// CalleeSaved returns the registers that f's convention has it preserve, in the
	// order in which they are saved, and false if the convention is not known.
	CalleeSaved(f *mir.Function) ([]mir.Reg, bool)
}

// CalleeSaved returns the registers that f must preserve for its caller, and false
// if neither its header nor its machine says which.
func (h Hooks) CalleeSaved(f *mir.Function) ([]mir.Reg, bool) {
	if f.CalleeSaved != nil || h.Convention == nil {
		return f.CalleeSaved, f.CalleeSaved != nil
	}
	return h.Convention.CalleeSaved(f)
}

// HasCConvention reports whether f preserves the registers that a function in C does.
func HasCConvention(f *mir.Function) bool {
	ir := irindex.FunctionOf(f.Module.IR, f.Name)
	switch ir.CallingConv() {
	case "", "ccc", "fastcc", "tailcc":
	default:
		return false
	}
	for _, p := range ir.Params() {
		for _, attribute := range p.Attributes {
			if attribute == "swifterror" {
				return false
			}
		}
	}
	return !HasAttribute(f, "no_caller_saved_registers", "no_callee_saved_registers", "interrupt") && !f.CallsEHReturn
}

// HasAttribute reports whether f's IR function has any of the attributes.
func HasAttribute(f *mir.Function, names ...string) bool {
	for _, name := range names {
		if _, ok := f.Attribute(name); ok {
			return true
		}
	}
	return false
}
