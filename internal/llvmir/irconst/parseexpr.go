package irconst

import (
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// flags reads any number of the allowed flags.
func (p *Parser) flags(allowed Flags) Flags {
	var flags Flags
	for {
		bit := slices.Index(flagNames[:], p.Token())
		if bit < 0 || allowed&(1<<bit) == 0 {
			return flags
		}
		flags |= 1 << bit
		p.Next()
	}
}

// flag... [ inrange ( N , N ) ] ( type , constants )
func (p *Parser) elementPtr(start int) *Constant {
	e := ElementPtr{Flags: p.flags(InBounds | NUSW | NUW)}
	if e.Flags&InBounds != 0 {
		e.Flags &^= NUSW
	}
	if p.Accept("inrange") {
		e.InRange = p.inRange(start)
	}
	p.Expect("(")
	e.Source = p.memberType()
	if p.Expect(","); p.Is(")") {
		p.Unexpected()
	}
	operands, starts := p.constants(")")
	if p.Err != nil {
		return nil
	}
	e.Base, e.Indices = operands[0], operands[1:]
	t := e.Base.Type
	if t.Scalar().Kind != PointerType {
		p.Fail(starts[0], "getelementptr starts from a pointer, not from %s", t)
		return nil
	}
	for i, index := range e.Indices {
		lanes := index.Type
		if lanes.Kind == VectorType && t.Kind != VectorType {
			t = lanes.LanesOf(t)
		}
		if lanes.Scalar().Kind != IntType || lanes.Kind == VectorType && !lanes.sameLanes(t) {
			p.Fail(starts[i+1], "type %s cannot index %s", lanes, t)
			return nil
		}
	}
	if i, inside, ok := followPath(e.Source, e.Indices, t); !ok {
		p.Fail(starts[i+1], "this index selects nothing inside %s", inside)
		return nil
	}
	return foldElementPtr(t, e)
}

func (p *Parser) inRange(start int) *Range {
	p.Expect("(")
	low, errLow := strconv.ParseInt(p.ExpectKind(irlex.Number), 10, 64)
	p.Expect(",")
	high, errHigh := strconv.ParseInt(p.ExpectKind(irlex.Number), 10, 64)
	if p.Expect(")"); errLow != nil || errHigh != nil || low >= high {
		p.Fail(start, "inrange takes two offsets, the smaller first")
	}
	return &Range{low, high}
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
				indices[i] = splatOf(result.LanesOf(index.Type), index)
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

// opcode flag... ( constant { , constant } [ to type ] )
func (p *Parser) expr() *Constant {
	start := p.Start
	opcode := p.ExpectKind(irlex.Word)
	index := slices.Index(opcodeNames[:], opcode)
	e := Expr{Opcode: Opcode(index), Flags: p.flags(NUW | NSW)}
	if p.Expect("("); index < 0 {
		p.Fail(start, "'%.40s' cannot be used in a constant", opcode)
	}
	for more := p.Err == nil; more; more = p.Accept(",") {
		e.Operands = append(e.Operands, p.constant())
	}
	var to *Type
	if p.Accept("to") {
		to = p.Type()
	}
	switch p.Expect(")"); {
	case p.Err != nil:
	case e.Flags != 0 && e.Opcode != Add && e.Opcode != Sub:
		p.Fail(start, "a constant %s takes no flags", e.Opcode)
	case !e.Opcode.IsCast():
		if t := e.resultType(); t != nil && to == nil {
			return foldExpr(t, e)
		}
		p.Fail(start, "%s cannot take these operands", e.Opcode)
	case to == nil || len(e.Operands) != 1:
		p.Fail(start, "a cast is written '%s (VALUE to TYPE)'", e.Opcode)
	case !canCast(e.Opcode, e.Operands[0].Type, to):
		p.Fail(start, "%s cannot turn %s into %s", e.Opcode, e.Operands[0].Type, to)
	default:
		return foldCast(e.Opcode, e.Operands[0], to)
	}
	return nil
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
	return from.PrimitiveBits() != 0 && from.PrimitiveBits() == to.PrimitiveBits() && from.Scalable == to.Scalable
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
			return operand(2).LanesOf(first.Elem)
		}
	case PtrAuth:
		if count >= 2 && count <= 5 && first.Kind == PointerType && operand(1).Bits == 32 {
			return first
		}
	}
	return nil
}
