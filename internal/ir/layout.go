package ir

import "github.com/mirrun/mirrun/internal/irconst"

type extent struct{ size, align uint64 }

// extent remembers its answers, so the queries on it are for one goroutine at a time.
func (m *Module) extent(t *Type) extent {
	t = m.Underlying(t)
	e, ok := m.extents[t]
	if !ok {
		e = extent{m.Layout.Size(t, m.index), m.Layout.ABIAlign(t, m.index)}
		m.extents[t] = e
	}
	return e
}

// SizeOf returns the bytes that t takes in memory, padding included.
func (m *Module) SizeOf(t *Type) uint64 { return m.extent(t).size }

// AlignOf returns the least alignment in bytes that t may have.
func (m *Module) AlignOf(t *Type) uint64 { return m.extent(t).align }

// PreferredAlignOf returns the alignment in bytes of an object of type t that asks for none.
func (m *Module) PreferredAlignOf(t *Type) uint64 { return m.Layout.PreferredAlign(t, m.index) }

// Underlying returns the body of a named type, and an opaque or other type as it is.
func (m *Module) Underlying(t *Type) *Type {
	if t.Kind == irconst.NamedType {
		if named := m.types[t.Name]; named != nil && named.Body != nil {
			return named.Body
		}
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
func (m *Module) FieldOffset(t *Type, i int) uint64 {
	if t = m.Underlying(t); t.Kind != irconst.StructType {
		return uint64(i) * m.SizeOf(t.Elem)
	}
	var offset, end uint64
	for _, field := range t.Fields[:i+1] {
		e := m.extent(field)
		if offset = end; !t.Packed {
			offset = (end + e.align - 1) &^ (e.align - 1)
		}
		end = offset + e.size
	}
	return offset
}
