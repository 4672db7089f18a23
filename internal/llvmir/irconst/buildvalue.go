package irconst

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
)

func (s *constantSyntax) build() (*Constant, error) {
	t, err := s.Type.build()
	if err != nil {
		return nil, err
	}
	if !t.hasValues() {
		return nil, errorAt(s.Type.Pos, "there are no constants of type %s", t)
	}
	c, err := s.Value.build(t)
	if err != nil {
		return nil, err
	}
	if !c.Type.Equal(t) {
		return nil, errorAt(s.Value.Pos, "this value has type %s, not %s", c.Type, t)
	}
	return c, nil
}

// build returns the value as a constant of type t, or of its own type if its
// text gives it one.
func (s *valueSyntax) build(t *Type) (*Constant, error) {
	switch {
	case s.Number != "":
		return s.buildNumber(t)
	case s.Keyword != "":
		return s.buildKeyword(t)
	case s.Bytes != "":
		return bytesOf(irindex.Unquote(s.Bytes)), nil
	case s.Splat != nil:
		return s.buildSplat(t)
	case s.Aggregate != nil:
		return s.Aggregate.build(s.Pos, t)
	case s.ElementPtr != nil:
		return s.ElementPtr.build(s.Pos)
	case s.Expr != nil:
		return s.Expr.build(s.Pos)
	case t.Kind != PointerType:
		return nil, errorAt(s.Pos, "an address has a pointer type, not %s", t)
	case s.Global != "":
		return &Constant{t, GlobalRef{buildName(s.Global), s.Wrapper}}, nil
	}
	return &Constant{t, BlockAddress{buildName(s.Function), buildName(s.Block)}}, nil
}

func (s *valueSyntax) buildNumber(t *Type) (*Constant, error) {
	if t.Kind == FloatType {
		f, err := ParseFloat(t.Format, s.Number)
		if err != nil {
			return nil, errorAt(s.Pos, "%v", err)
		}
		return &Constant{t, f}, nil
	}
	n, ok := parseInt(s.Number)
	if !ok || t.Kind != IntType {
		return nil, errorAt(s.Pos, "'%.40s' is not a constant of type %s", s.Number, t)
	}
	return intOf(t, n), nil
}

// parseInt reads a decimal, u0x or s0x literal.
func parseInt(literal string) (*big.Int, bool) {
	signedness, digits, isHex := strings.Cut(literal, "0x")
	if !isHex {
		n, ok := new(big.Int).SetString(literal, 10)
		return n, ok && literal[0] != '+'
	}
	n, ok := new(big.Int).SetString(digits, 16)
	if ok && signedness == "s" && n.Sign() != 0 {
		n = signExtend(n, n.BitLen()) // the highest bit that is set is the sign
	}
	return n, ok && signedness != ""
}

func (s *valueSyntax) buildKeyword(t *Type) (*Constant, error) {
	switch s.Keyword {
	case "true":
		return intOf(intType(1), big.NewInt(1)), nil
	case "false":
		return zeroOf(intType(1)), nil
	case "undef":
		return &Constant{t, Undef}, nil
	case "poison":
		return &Constant{t, Poison}, nil
	}
	if s.Keyword == "null" && t.Kind != PointerType || s.Keyword == "none" && t.Kind != SpecialType {
		return nil, errorAt(s.Pos, "'%s' is not a constant of type %s; write zeroinitializer", s.Keyword, t)
	}
	return zeroOf(t), nil
}

func (s *valueSyntax) buildSplat(t *Type) (*Constant, error) {
	element, err := s.Splat.build()
	if err != nil {
		return nil, err
	}
	if t.Kind != VectorType || !t.Elem.Equal(element.Type) {
		return nil, errorAt(s.Pos, "a splat of %s is a vector of them, not %s", element.Type, t)
	}
	return splatOf(t, element), nil
}

func (s *aggregateSyntax) build(pos lexer.Position, t *Type) (*Constant, error) {
	list := cmp.Or(s.Items, s.Fields, s.Unpadded, s.Lanes, &elementsSyntax{}).Elements
	elements, err := buildAll(list, (*constantSyntax).build)
	if err != nil {
		return nil, err
	}
	if err := s.checkShape(pos, t, len(elements)); err != nil {
		return nil, err
	}
	for i, element := range elements {
		if want := t.member(i); want != nil && !want.Equal(element.Type) {
			return nil, errorAt(list[i].Type.Pos, "this element must have type %s, not %s", want, element.Type)
		}
	}
	if s.Array && len(elements) == 0 {
		return &Constant{t, Poison}, nil // LLVM's reading of []
	}
	return aggregateOf(t, Aggregate{elements, s.Packed}), nil
}

// checkShape checks the brackets and the number of elements against the type.
func (s *aggregateSyntax) checkShape(pos lexer.Position, t *Type, count int) error {
	want, fits := t.Len, false
	switch t.Kind {
	case ArrayType:
		fits = s.Array
	case VectorType:
		fits = s.Lanes != nil && !t.Scalable
	case StructType:
		want, fits = uint64(len(t.Fields)), s.Struct && !t.Packed || s.Packed && t.Packed
	case NamedType: // only the module knows its fields
		want, fits = uint64(count), s.Struct || s.Packed
	}
	if !fits {
		return errorAt(pos, "a constant of type %s is not written in these brackets", t)
	}
	if want != uint64(count) {
		return errorAt(pos, "type %s has %d elements, but this has %d", t, want, count)
	}
	return nil
}

// member returns the type of element i, or nil if only the module knows it.
func (t *Type) member(i int) *Type {
	if t.Kind == StructType {
		return t.Fields[i]
	}
	return t.Elem
}
