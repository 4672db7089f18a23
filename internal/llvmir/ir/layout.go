package ir

import (
	"cmp"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// sizes remembers its answers, so the queries on it are for one goroutine at a time.
func (m *Module) sizes() *irconst.Sizes {
	if m.measured == nil {
		m.measured = m.Layout.Sizes(m.body)
	}
	return m.measured
}

func (m *Module) body(name Name) *Type {
	if named := m.types[name]; named != nil {
		return named.Body
	}
	return nil
}

// SizeOf returns the bytes that t takes in memory, padding included.
func (m *Module) SizeOf(t *Type) uint64 { return m.sizes().Size(t) }

// AlignOf returns the least alignment in bytes that t may have.
func (m *Module) AlignOf(t *Type) uint64 { return m.sizes().ABIAlign(t) }

// PreferredAlignOf returns the alignment in bytes of an object of type t that asks for none.
func (m *Module) PreferredAlignOf(t *Type) uint64 { return m.sizes().PreferredAlign(t) }

// Underlying returns the body of a named type, and an opaque or other type as it is.
func (m *Module) Underlying(t *Type) *Type {
	if t.Kind == irconst.NamedType {
		return cmp.Or(m.body(t.Name), t)
	}
	return t
}

// Member returns the type of element i of a struct or array, or nil if it has none.
func (m *Module) Member(t *Type, i uint64) *Type {
	switch t = m.Underlying(t); {
	case t.Kind == irconst.StructType && i < uint64(len(t.Fields)):
		return t.Fields[i]
	case t.Kind == irconst.ArrayType && i < t.Len:
		return t.Elem
	}
	return nil
}

// FieldOffset returns where element i of a struct or array lies, in bytes.
func (m *Module) FieldOffset(t *Type, i int) uint64 { return m.sizes().Offset(t, i) }
