package irindex

// A Handle lets a public type hold a Module without making the index public.
// The zero Handle stands for no module.
type Handle struct {
	module  *Module
	implied bool
}

// Hold returns the handle of a module that the input had.
func Hold(m *Module) Handle { return Handle{module: m} }

// HoldImplied returns the handle of a module made up for an input without one.
func HoldImplied(m *Module) Handle { return Handle{module: m, implied: true} }

// Open returns the module behind h, or nil.
func Open(h Handle) *Module { return h.module }

// IsImplied reports whether the input left h's module out.
func IsImplied(h Handle) bool { return h.implied || h.module == nil }

// FunctionOf returns the function called name in h's module, or nil.
func FunctionOf(h Handle, name string) *Function {
	if g := h.module.Global(name); g != nil {
		return g.Function
	}
	return nil
}
