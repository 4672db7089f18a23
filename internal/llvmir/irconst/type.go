package irconst

import (
	"slices"
	"strconv"
)

// TypeKind tells which fields of a [Type] have a meaning.
type TypeKind uint8

// The kinds of type.
const (
	IntType     TypeKind = iota // Bits
	FloatType                   // Format
	PointerType                 // AddrSpace
	ArrayType                   // Len, Elem
	VectorType                  // Len, Elem, Scalable
	StructType                  // Fields, Packed
	NamedType                   // Name; the module has its body
	FuncType                    // Elem (the result), Fields (the parameters), Variadic
	TargetType                  // Name, Fields, Ints
	SpecialType                 // Name: void, label, metadata, token or x86_amx
)

// Type is a type of LLVM IR. It is never changed once it is made.
type Type struct {
	Kind      TypeKind
	Format    FloatFormat
	Bits      int
	AddrSpace int
	Len       uint64
	Elem      *Type
	Fields    []*Type
	Name      Name
	Ints      []uint64

	Scalable, Packed, Variadic bool
}

// Equal reports whether t and u are the same type.
func (t *Type) Equal(u *Type) bool {
	if t == u || t == nil || u == nil {
		return t == u
	}
	return t.Kind == u.Kind && t.Format == u.Format && t.Bits == u.Bits && t.AddrSpace == u.AddrSpace &&
		t.Len == u.Len && t.Name == u.Name && t.Scalable == u.Scalable && t.Packed == u.Packed &&
		t.Variadic == u.Variadic && t.Elem.Equal(u.Elem) && slices.Equal(t.Ints, u.Ints) &&
		slices.EqualFunc(t.Fields, u.Fields, (*Type).Equal)
}

// Scalar returns the element type of a vector, and any other type as it is.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorType {
		return t.Elem
	}
	return t
}

func (t *Type) isScalar() bool {
	return t.Kind == IntType || t.Kind == FloatType || t.Kind == PointerType
}

// hasValues reports whether there are constants of type t.
func (t *Type) hasValues() bool {
	return t.Kind != FuncType && (t.Kind != SpecialType || t.Name.Text == "token")
}

// PrimitiveBits returns the width of a number or vector of numbers, or else 0.
func (t *Type) PrimitiveBits() uint64 {
	switch t.Kind {
	case IntType:
		return uint64(t.Bits)
	case FloatType:
		return uint64(t.Format.Bits())
	case VectorType:
		return t.Len * t.Elem.PrimitiveBits()
	}
	return 0
}

// sameLanes reports whether t and u are both scalars, or vectors of one length.
func (t *Type) sameLanes(u *Type) bool {
	if t.Kind != VectorType || u.Kind != VectorType {
		return t.isScalar() && u.isScalar()
	}
	return t.Len == u.Len && t.Scalable == u.Scalable
}

// LanesOf returns a vector of elem's scalars that is as long as t, or elem if t is no vector.
func (t *Type) LanesOf(elem *Type) *Type {
	if t.Kind != VectorType {
		return elem
	}
	return &Type{Kind: VectorType, Len: t.Len, Scalable: t.Scalable, Elem: elem.Scalar()}
}

// Name is the name of a global, block or type, or the number of an unnamed one.
type Name struct {
	Text     string // decoded, without its sigil
	IsNumber bool   // @0, as opposed to @"0"
}

// Number returns the number of an unnamed global, block or type.
func (n Name) Number() (int, bool) {
	number, err := strconv.Atoi(n.Text)
	return number, n.IsNumber && err == nil
}
