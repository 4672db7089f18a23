package irconst

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
)

// Limits of LLVM's types.
const (
	maxIntBits    = 1 << 23
	addrSpaceBits = 24
	vectorLenBits = 32
)

// buildAll builds each node of a list.
func buildAll[Syntax, Node any](list []Syntax, build func(*Syntax) (*Node, error)) ([]*Node, error) {
	nodes := make([]*Node, len(list))
	for i := range list {
		var err error
		if nodes[i], err = build(&list[i]); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// buildName decodes a token such as @f, %"a b" or @0.
func buildName(token string) Name {
	if n, err := strconv.ParseUint(token[1:], 10, 32); err == nil {
		return Name{Text: strconv.FormatUint(n, 10), IsNumber: true}
	}
	return Name{Text: irindex.Unquote(token[1:])}
}

func buildCount(pos lexer.Position, what, digits string, bits int) (uint64, error) {
	n, err := strconv.ParseUint(digits, 10, bits)
	if err != nil {
		return 0, errorAt(pos, "%s must be a whole number below 2^%d, not %.40s", what, bits, digits)
	}
	return n, nil
}

func buildPointer(pos lexer.Position, space string) (*Type, error) {
	n, err := buildCount(pos, "an address space", cmp.Or(space, "0"), addrSpaceBits)
	return &Type{Kind: PointerType, AddrSpace: int(n)}, err
}

func (s *typeSyntax) build() (*Type, error) {
	t, err := s.buildBase()
	for i := 0; i < len(s.Suffixes) && err == nil; i++ {
		switch suffix := &s.Suffixes[i]; {
		case suffix.Pointer && (s.Pointer && i == 0 || t.Kind == SpecialType && !t.hasValues()):
			err = errorAt(s.Pos, "there is no type %s*; write ptr", t)
		case suffix.Pointer:
			t, err = buildPointer(s.Pos, suffix.Space)
		case t.Kind == FuncType:
			err = errorAt(s.Pos, "a function cannot return a function")
		default:
			t, err = buildFunc(t, suffix.Params)
		}
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func buildFunc(result *Type, params []paramSyntax) (*Type, error) {
	t := &Type{Kind: FuncType, Elem: result}
	for _, param := range params {
		if param.Type == nil {
			t.Variadic = true
			continue
		}
		if t.Variadic {
			return nil, errorAt(param.Type.Pos, "no parameter can follow '...'")
		}
		field, err := param.Type.build()
		if err != nil {
			return nil, err
		}
		t.Fields = append(t.Fields, field)
	}
	return t, nil
}

func (s *typeSyntax) buildBase() (*Type, error) {
	switch {
	case s.Array != nil:
		return s.Array.buildArray(s.Pos)
	case s.Vector != nil:
		return s.Vector.buildVector(s.Pos)
	case s.Struct != nil || s.Packed != nil:
		fields, err := buildAll(cmp.Or(s.Struct, s.Packed).Fields, (*typeSyntax).buildMember)
		return &Type{Kind: StructType, Fields: fields, Packed: s.Packed != nil}, err
	case s.Target != nil:
		return s.Target.build(s.Pos)
	case s.Named != "":
		return &Type{Kind: NamedType, Name: buildName(s.Named)}, nil
	case s.Pointer:
		return buildPointer(s.Pos, s.Space)
	}
	return s.buildKeyword()
}

func (s *typeSyntax) buildKeyword() (*Type, error) {
	if format, ok := FloatFormatNamed(s.Keyword); ok {
		return &Type{Kind: FloatType, Format: format}, nil
	}
	switch s.Keyword {
	case "void", "label", "metadata", "token", "x86_amx":
		return &Type{Kind: SpecialType, Name: Name{Text: s.Keyword}}, nil
	}
	width, isInt := strings.CutPrefix(s.Keyword, "i")
	bits, err := strconv.Atoi(width)
	if !isInt || err != nil {
		return nil, errorAt(s.Pos, "'%.40s' is not a type", s.Keyword)
	}
	if bits < 1 || bits > maxIntBits {
		return nil, errorAt(s.Pos, "an integer type has from 1 to %d bits", maxIntBits)
	}
	return &Type{Kind: IntType, Bits: bits}, nil
}

// buildMember builds a type that is part of an array or struct.
func (s *typeSyntax) buildMember() (*Type, error) {
	t, err := s.build()
	if err == nil && (t.Kind == FuncType || t.Kind == SpecialType) {
		return nil, errorAt(s.Pos, "type %s cannot be part of another", t)
	}
	return t, err
}

func (s *sequenceSyntax) buildArray(pos lexer.Position) (*Type, error) {
	if s.Scalable {
		return nil, errorAt(pos, "only a vector can have 'vscale'")
	}
	n, errLen := buildCount(pos, "the length of an array", s.Len, 64)
	elem, errElem := s.Elem.buildMember()
	return &Type{Kind: ArrayType, Len: n, Elem: elem}, cmp.Or(errLen, errElem)
}

func (s *sequenceSyntax) buildVector(pos lexer.Position) (*Type, error) {
	n, errLen := buildCount(pos, "the length of a vector", s.Len, vectorLenBits)
	elem, errElem := s.Elem.build()
	if err := cmp.Or(errLen, errElem); err != nil {
		return nil, err
	}
	if n == 0 || !elem.isScalar() {
		return nil, errorAt(pos, "a vector holds one or more numbers or pointers")
	}
	return &Type{Kind: VectorType, Len: n, Elem: elem, Scalable: s.Scalable}, nil
}

func (s *targetSyntax) build(pos lexer.Position) (*Type, error) {
	fields, err := buildAll(s.Types, (*typeSyntax).build)
	t := &Type{Kind: TargetType, Name: Name{Text: irindex.Unquote(s.Name)}, Fields: fields}
	for _, digits := range s.Ints {
		n, errInt := buildCount(pos, "a parameter of a target type", digits, 32)
		t.Ints, err = append(t.Ints, n), cmp.Or(err, errInt)
	}
	return t, err
}
