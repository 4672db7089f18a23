package mir

import "strconv"

// A Type is a low-level type of GlobalISel: a scalar, a pointer, or a vector of
// either. Types compare with ==, and the zero Type is no type.
type Type struct {
	Kind        TypeKind // of the element, in a vector
	Scalable    bool     // Lanes is multiplied by vscale
	Lanes       int32    // 0 unless this is a vector
	ElementBits int32
	AddrSpace   int32 // of a pointer
}

// TypeKind tells scalars from pointers.
type TypeKind uint8

const (
	NoType TypeKind = iota
	ScalarType
	PointerType
)

// Scalar returns the type sN.
func Scalar(bits int) Type { return Type{Kind: ScalarType, ElementBits: int32(bits)} }

// Pointer returns the type pN, whose values are bits wide.
func Pointer(addrSpace, bits int) Type {
	return Type{Kind: PointerType, ElementBits: int32(bits), AddrSpace: int32(addrSpace)}
}

// Vector returns the type <lanes x element>.
func Vector(lanes int, element Type) Type {
	element.Lanes = int32(lanes)
	return element
}

// IsValid reports whether t is a type at all.
func (t Type) IsValid() bool { return t.Kind != NoType }

// IsVector reports whether t has lanes.
func (t Type) IsVector() bool { return t.Lanes != 0 }

// IsScalar reports whether t is sN.
func (t Type) IsScalar() bool { return t.Kind == ScalarType && t.Lanes == 0 }

// IsPointer reports whether t is pN.
func (t Type) IsPointer() bool { return t.Kind == PointerType && t.Lanes == 0 }

// Element returns the type of one lane, or t itself if it is no vector.
func (t Type) Element() Type {
	t.Lanes, t.Scalable = 0, false
	return t
}

// Bits returns the width of t; for a scalable vector, the least it can be.
func (t Type) Bits() int { return int(t.ElementBits) * max(int(t.Lanes), 1) }

// Bytes returns Bits, rounded up to whole bytes.
func (t Type) Bytes() int { return (t.Bits() + 7) / 8 }

// String returns t as MIR spells it, such as s32 or <4 x p0>.
func (t Type) String() string {
	switch {
	case t.Scalable:
		return "<vscale x " + strconv.Itoa(int(t.Lanes)) + " x " + t.Element().String() + ">"
	case t.IsVector():
		return "<" + strconv.Itoa(int(t.Lanes)) + " x " + t.Element().String() + ">"
	case t.Kind == PointerType:
		return "p" + strconv.Itoa(int(t.AddrSpace))
	case t.Kind == ScalarType:
		return "s" + strconv.Itoa(int(t.ElementBits))
	}
	return "no type"
}
