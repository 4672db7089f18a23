package irconst

import (
	"math/bits"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
)

const (
	// TooLarge is the size of a type whose bits cannot be counted in 64, or that is too deep to measure.
	TooLarge = 1 << 61
	// MaxTypeDepth bounds how deep types hold each other, through their names too.
	MaxTypeDepth = 10_000
)

// Sizes measures the types of one module. It remembers its answers, so it is for
// one goroutine at a time.
type Sizes struct {
	layout     *Layout
	body       func(Name) *Type
	aggregates map[*Type]extent
	depth      int
}

// Sizes returns the sizes of types under l. body gives the one *Type that a name
// stands for, or nil.
func (l *Layout) Sizes(body func(Name) *Type) *Sizes {
	return &Sizes{layout: l, body: body, aggregates: map[*Type]extent{}}
}

// Bodies reads the named types of m, which may be nil, each once and on demand.
func Bodies(m *irindex.Module) func(Name) *Type {
	bodies := map[Name]*Type{}
	return func(name Name) *Type {
		if _, ok := bodies[name]; !ok {
			text, _ := m.NamedType(name.Text)
			bodies[name], _ = ParseType(text)
		}
		return bodies[name]
	}
}

// Underlying returns the body of a named type, and an opaque or other type as it is.
func (s *Sizes) Underlying(t *Type) *Type {
	if t.Kind == NamedType {
		if body := s.body(t.Name); body != nil {
			return body
		}
	}
	return t
}

// Size returns the bytes that t takes in memory, padding included; for a
// scalable vector, the least it may take. A type that has no size gets 0.
func (s *Sizes) Size(t *Type) uint64 { return s.extent(t).size }

// PreferredAlign returns the alignment in bytes that LLVM gives to an object
// of type t, such as an entry of a constant pool.
func (s *Sizes) PreferredAlign(t *Type) uint64 { return s.extent(t).preferred }

// ABIAlign returns the least alignment in bytes that t may have.
func (s *Sizes) ABIAlign(t *Type) uint64 { return s.extent(t).abi }

// Offset returns where element i of a struct or array lies, in bytes.
func (s *Sizes) Offset(t *Type, i int) uint64 {
	if t.Kind == ArrayType {
		return uint64(i) * s.Size(t.Elem)
	}
	return s.extent(t).offsets[i]
}

// extent is the room that a type needs.
type extent struct {
	size uint64
	alignment
	offsets []uint64 // of a struct's fields
}

func unaligned(size uint64) extent { return extent{size: size, alignment: alignment{1, 1}} }

func padded(bits uint64, align alignment) extent {
	return extent{size: roundUp((bits+7)/8, align.abi), alignment: align}
}

func roundUp(n, align uint64) uint64 { return min((n+align-1)&^(align-1), TooLarge) }

func (s *Sizes) extent(t *Type) extent {
	l, width := s.layout, t.PrimitiveBits()
	switch t.Kind {
	case IntType:
		return padded(width, l.intAlignment(width))
	case FloatType:
		return padded(width, listedOrNatural(l.floats, width))
	case PointerType:
		spec := l.pointer(t.AddrSpace)
		return padded(uint64(spec.bits), spec.alignment)
	case VectorType:
		if t.Elem.Kind == PointerType {
			width = t.Len * uint64(l.PointerBits(t.Elem.AddrSpace))
		}
		return padded(width, listedOrNatural(l.vectors, width))
	case ArrayType, StructType, NamedType:
		return s.aggregateExtent(s.Underlying(t))
	}
	return unaligned(0)
}

func (s *Sizes) aggregateExtent(t *Type) extent {
	e, known := s.aggregates[t]
	if known {
		return e
	} else if s.depth > MaxTypeDepth {
		e = unaligned(TooLarge)
		e.offsets = make([]uint64, len(t.Fields))
		return e
	}
	s.aggregates[t] = unaligned(0) // ends a cycle
	s.depth++
	switch {
	case t.Kind == ArrayType:
		element := s.extent(t.Elem)
		overflow, size := bits.Mul64(t.Len, element.size)
		if e = (extent{size: size, alignment: element.alignment}); overflow != 0 || size > TooLarge {
			e.size = TooLarge
		}
	case t.Kind == StructType:
		e = s.structExtent(t)
	case t.Kind == NamedType && s.body(t.Name) == nil:
		e = unaligned(0)
	default: // a name for another name, or for a scalar
		e = s.extent(t)
	}
	s.depth--
	s.aggregates[t] = e
	return e
}

func (s *Sizes) structExtent(t *Type) extent {
	size, align, offsets := uint64(0), uint64(1), make([]uint64, len(t.Fields))
	for i, fieldType := range t.Fields {
		field := s.extent(fieldType)
		if !t.Packed {
			size, align = roundUp(size, field.abi), max(align, field.abi)
		}
		offsets[i], size = size, min(size+field.size, TooLarge)
	}
	if !t.Packed {
		align = max(align, s.layout.aggregate.abi)
	}
	return extent{roundUp(size, align), alignment{align, max(align, s.layout.aggregate.preferred)}, offsets}
}
