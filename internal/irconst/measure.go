package irconst

import "github.com/mirrun/mirrun/internal/irindex"

// Size returns the bytes that t takes in memory, padding included; for a
// scalable vector, the least it may take. The module, which may be nil, gives
// the bodies of named types. A type that has no size gets 0.
func (l *Layout) Size(t *Type, m *irindex.Module) uint64 { return l.measure(t, m).size }

// PreferredAlign returns the alignment in bytes that LLVM gives to an object
// of type t, such as an entry of a constant pool.
func (l *Layout) PreferredAlign(t *Type, m *irindex.Module) uint64 { return l.measure(t, m).preferred }

// ABIAlign returns the least alignment in bytes that t may have.
func (l *Layout) ABIAlign(t *Type, m *irindex.Module) uint64 { return l.measure(t, m).abi }

// extent is the room that a type needs.
type extent struct {
	size uint64
	alignment
}

func unsized() extent { return extent{0, alignment{1, 1}} }

func padded(bits uint64, align alignment) extent {
	return extent{roundUp((bits+7)/8, align.abi), align}
}

func roundUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

type measurer struct {
	*Layout
	module *irindex.Module
	named  map[Name]extent // so that each is measured once, and a cycle ends
}

func (l *Layout) measure(t *Type, m *irindex.Module) extent {
	return measurer{l, m, map[Name]extent{}}.extent(t)
}

func (m measurer) extent(t *Type) extent {
	width := t.primitiveBits()
	switch t.Kind {
	case IntType:
		return padded(width, m.intAlignment(width))
	case FloatType:
		return padded(width, listedOrNatural(m.floats, width))
	case PointerType:
		spec := m.pointer(t.AddrSpace)
		return padded(uint64(spec.bits), spec.alignment)
	case VectorType:
		if t.Elem.Kind == PointerType {
			width = t.Len * uint64(m.PointerBits(t.Elem.AddrSpace))
		}
		return padded(width, listedOrNatural(m.vectors, width))
	case ArrayType:
		element := m.extent(t.Elem)
		return extent{t.Len * element.size, element.alignment}
	case StructType:
		return m.structExtent(t)
	case NamedType:
		return m.namedExtent(t.Name)
	}
	return unsized()
}

func (m measurer) structExtent(t *Type) extent {
	size, align := uint64(0), uint64(1)
	for _, fieldType := range t.Fields {
		field := m.extent(fieldType)
		if !t.Packed {
			size, align = roundUp(size, field.abi), max(align, field.abi)
		}
		size += field.size
	}
	if !t.Packed {
		align = max(align, m.aggregate.abi)
	}
	return extent{roundUp(size, align), alignment{align, max(align, m.aggregate.preferred)}}
}

func (m measurer) namedExtent(name Name) extent {
	if _, ok := m.named[name]; !ok {
		m.named[name] = unsized()
		body, _ := m.module.NamedType(name.Text)
		if t, err := ParseType(body); err == nil {
			m.named[name] = m.extent(t)
		}
	}
	return m.named[name]
}
