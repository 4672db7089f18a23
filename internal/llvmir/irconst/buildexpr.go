package irconst

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"
)

func buildFlags(names []string) Flags {
	var flags Flags
	for _, name := range names {
		flags |= 1 << slices.Index(flagNames[:], name)
	}
	if flags&InBounds != 0 {
		flags &^= NUSW
	}
	return flags
}

func (s *elementPtrSyntax) build(pos lexer.Position) (*Constant, error) {
	inRange, errRange := s.buildRange(pos)
	source, errSource := s.Source.buildMember()
	base, errBase := s.Base.build()
	indices, errIndices := buildAll(s.Indices, (*constantSyntax).build)
	if err := cmp.Or(errRange, errSource, errBase, errIndices); err != nil {
		return nil, err
	}
	t := base.Type
	if t.Scalar().Kind != PointerType {
		return nil, errorAt(s.Base.Type.Pos, "getelementptr starts from a pointer, not from %s", t)
	}
	for i, index := range indices {
		lanes := index.Type
		if lanes.Kind == VectorType && t.Kind != VectorType {
			t = lanes.lanesOf(t)
		}
		if lanes.Scalar().Kind != IntType || lanes.Kind == VectorType && !lanes.sameLanes(t) {
			return nil, errorAt(s.Indices[i].Type.Pos, "type %s cannot index %s", lanes, t)
		}
	}
	if i, inside, ok := followPath(source, indices, t); !ok {
		return nil, errorAt(s.Indices[i].Type.Pos, "this index selects nothing inside %s", inside)
	}
	return foldElementPtr(t, ElementPtr{buildFlags(s.Flags), inRange, source, base, indices}), nil
}

func (s *elementPtrSyntax) buildRange(pos lexer.Position) (*Range, error) {
	if s.InRange == nil {
		return nil, nil
	}
	start, errStart := strconv.ParseInt(s.InRange[0], 10, 64)
	end, errEnd := strconv.ParseInt(s.InRange[1], 10, 64)
	if errStart != nil || errEnd != nil || start >= end {
		return nil, errorAt(pos, "inrange takes two offsets, the smaller first")
	}
	return &Range{start, end}, nil
}

// followPath follows the indices into t, as far as the first named type. It
// makes a field's index a scalar, and gives any other the lanes of the result.
// If an index leads nowhere, it returns its place and the type it was applied to.
func followPath(t *Type, indices []*Constant, result *Type) (place int, inside *Type, ok bool) {
	t = &Type{Kind: ArrayType, Elem: t} // the first index steps over whole objects
	for i := 0; i < len(indices) && t.Kind != NamedType; i++ {
		index := indices[i]
		if t.Kind == ArrayType || t.Kind == VectorType {
			if !index.Type.sameLanes(result) {
				indices[i] = splatOf(result.lanesOf(index.Type), index)
			}
			t = t.Elem
			continue
		}
		if element, ok := index.uniform(); ok {
			index = element
		}
		field, isField := index.below(uint64(len(t.Fields)))
		if t.Kind != StructType || !isField || index.Type.Bits != 32 {
			return i, t, false
		}
		indices[i], t = index, t.Fields[field]
	}
	return 0, nil, true
}

func (s *exprSyntax) build(pos lexer.Position) (*Constant, error) {
	index := slices.Index(opcodeNames[:], s.Opcode)
	if index < 0 {
		return nil, errorAt(pos, "'%.40s' cannot be used in a constant", s.Opcode)
	}
	operands, err := buildAll(s.Operands, (*constantSyntax).build)
	if err != nil {
		return nil, err
	}
	e := Expr{Opcode(index), buildFlags(s.Flags), operands}
	if e.Flags != 0 && e.Opcode != Add && e.Opcode != Sub {
		return nil, errorAt(pos, "a constant %s takes no flags", e.Opcode)
	}
	if e.Opcode.IsCast() {
		return s.buildCast(pos, e)
	}
	t := e.resultType()
	if t == nil || s.To != nil {
		return nil, errorAt(pos, "%s cannot take these operands", e.Opcode)
	}
	return foldExpr(t, e), nil
}

func (s *exprSyntax) buildCast(pos lexer.Position, e Expr) (*Constant, error) {
	if s.To == nil || len(e.Operands) != 1 {
		return nil, errorAt(pos, "a cast is written '%s (VALUE to TYPE)'", e.Opcode)
	}
	to, err := s.To.build()
	if err != nil {
		return nil, err
	}
	if from := e.Operands[0].Type; !canCast(e.Opcode, from, to) {
		return nil, errorAt(pos, "%s cannot turn %s into %s", e.Opcode, from, to)
	}
	return foldCast(e.Opcode, e.Operands[0], to), nil
}

func canCast(opcode Opcode, from, to *Type) bool {
	a, b := from.Scalar(), to.Scalar()
	converts := func(source, result TypeKind) bool {
		return a.Kind == source && b.Kind == result && from.sameLanes(to)
	}
	switch opcode {
	case Trunc:
		return converts(IntType, IntType) && a.Bits > b.Bits
	case PtrToInt, PtrToAddr:
		return converts(PointerType, IntType)
	case IntToPtr:
		return converts(IntType, PointerType)
	case AddrSpaceCast:
		return converts(PointerType, PointerType) && a.AddrSpace != b.AddrSpace
	}
	if a.Kind == PointerType {
		return a.Equal(b) && max(from.Len, 1) == max(to.Len, 1) && from.Scalable == to.Scalable
	}
	return from.primitiveBits() != 0 && from.primitiveBits() == to.primitiveBits() && from.Scalable == to.Scalable
}

// resultType returns the type of an expression that is no cast, or nil if its
// operands do not suit it.
func (e Expr) resultType() *Type {
	count := len(e.Operands)
	operand := func(i int) *Type { return e.Operands[i].Type }
	first := operand(0)
	isVector := first.Kind == VectorType
	switch e.Opcode {
	case Add, Sub, Xor:
		if count == 2 && first.Scalar().Kind == IntType && first.Equal(operand(1)) {
			return first
		}
	case ExtractElement:
		if count == 2 && isVector && operand(1).Kind == IntType {
			return first.Elem
		}
	case InsertElement:
		if count == 3 && isVector && first.Elem.Equal(operand(1)) && operand(2).Kind == IntType {
			return first
		}
	case ShuffleVector:
		if count == 3 && isVector && first.Equal(operand(1)) && operand(2).Kind == VectorType &&
			operand(2).Elem.Bits == 32 && operand(2).Scalable == first.Scalable {
			return operand(2).lanesOf(first.Elem)
		}
	case PtrAuth:
		if count >= 2 && count <= 5 && first.Kind == PointerType && operand(1).Bits == 32 {
			return first
		}
	}
	return nil
}
