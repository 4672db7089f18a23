package irconst

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// Limits of LLVM's types.
const (
	maxIntBits    = 1 << 23
	addrSpaceBits = 24
	vectorLenBits = 32
)

// Type reads: base { [addrspace] * | ( parameters ) }
func (p *Parser) Type() *Type {
	start, isPtr := p.Start, p.Is("ptr")
	t := p.baseType()
	for ; p.Is("(") || p.Is("*") || p.Is("addrspace"); isPtr = false {
		if p.Accept("(") {
			if t.Kind == FuncType {
				p.Fail(start, "a function cannot return a function")
			}
			t = p.funcType(t)
			continue
		}
		pointer := p.pointerType(start)
		if p.Expect("*"); isPtr || t.Kind == SpecialType && !t.hasValues() {
			p.Fail(start, "there is no type %s*; write ptr", t)
		}
		t = pointer
	}
	return t
}

// count reads a number that is part of the type at start.
func (p *Parser) count(start int, what string, bits int) uint64 {
	digits := p.ExpectKind(irlex.Number)
	n, err := strconv.ParseUint(digits, 10, bits)
	if err != nil {
		p.Fail(start, "%s must be a whole number below 2^%d, not %.40s", what, bits, digits)
	}
	return n
}

// [ addrspace ( N ) ]
func (p *Parser) pointerType(start int) *Type {
	t := &Type{Kind: PointerType}
	if p.Accept("addrspace") {
		p.Expect("(")
		t.AddrSpace = int(p.count(start, "an address space", addrSpaceBits))
		p.Expect(")")
	}
	return t
}

// type , ... )
func (p *Parser) funcType(result *Type) *Type {
	t := &Type{Kind: FuncType, Elem: result}
	p.List(")", func() {
		if p.Accept("...") {
			t.Variadic = true
			return
		}
		start := p.Start
		if t.Fields = append(t.Fields, p.Type()); t.Variadic {
			p.Fail(start, "no parameter can follow '...'")
		}
	})
	return t
}

func (p *Parser) baseType() *Type {
	switch start := p.Start; {
	case p.Accept("["):
		return p.arrayType(start)
	case p.Accept("{"):
		return p.structType()
	case p.Accept("<"):
		if !p.Accept("{") {
			return p.vectorType(start)
		}
		t := p.structType()
		t.Packed = true
		p.Expect(">")
		return t
	case p.Accept("target"):
		return p.targetType(start)
	case p.Accept("ptr"):
		return p.pointerType(start)
	case p.Kind == irlex.LocalName:
		if p.OnTypeName != nil {
			p.OnTypeName()
		}
		return &Type{Kind: NamedType, Name: p.name(irlex.LocalName)}
	}
	return p.keywordType()
}

func (p *Parser) keywordType() *Type {
	start := p.Start
	keyword := p.ExpectKind(irlex.Word)
	if format, ok := FloatFormatNamed(keyword); ok {
		return &Type{Kind: FloatType, Format: format}
	}
	switch keyword {
	case "void", "label", "metadata", "token", "x86_amx":
		return &Type{Kind: SpecialType, Name: Name{Text: keyword}}
	}
	width, isInt := strings.CutPrefix(keyword, "i")
	bits, err := strconv.Atoi(width)
	if !isInt || err != nil {
		p.Fail(start, "'%.40s' is not a type", keyword)
	} else if bits < 1 || bits > maxIntBits {
		p.Fail(start, "an integer type has from 1 to %d bits", maxIntBits)
	}
	return intType(bits)
}

// memberType reads a type that is part of an array or struct.
func (p *Parser) memberType() *Type {
	start := p.Start
	t := p.Type()
	if t.Kind == FuncType || t.Kind == SpecialType {
		p.Fail(start, "type %s cannot be part of another", t)
	}
	return t
}

// type , ... }
func (p *Parser) structType() *Type {
	t := &Type{Kind: StructType}
	p.List("}", func() { t.Fields = append(t.Fields, p.memberType()) })
	return t
}

// N x type ]
func (p *Parser) arrayType(start int) *Type {
	if p.Is("vscale") {
		p.Fail(start, "only a vector can have 'vscale'")
	}
	t := &Type{Kind: ArrayType, Len: p.count(start, "the length of an array", 64)}
	p.Expect("x")
	t.Elem = p.memberType()
	p.Expect("]")
	return t
}

// [ vscale x ] N x type >
func (p *Parser) vectorType(start int) *Type {
	t := &Type{Kind: VectorType, Scalable: p.Accept("vscale")}
	if t.Scalable {
		p.Expect("x")
	}
	t.Len = p.count(start, "the length of a vector", vectorLenBits)
	p.Expect("x")
	t.Elem = p.Type()
	if p.Expect(">"); t.Len == 0 || !t.Elem.isScalar() {
		p.Fail(start, "a vector holds one or more numbers or pointers")
	}
	return t
}

// ( "name" { , type | , N } )
func (p *Parser) targetType(start int) *Type {
	p.Expect("(")
	t := &Type{Kind: TargetType, Name: Name{Text: irlex.Unquote(p.ExpectKind(irlex.Quoted))}}
	for p.Accept(",") {
		if p.Kind == irlex.Number {
			t.Ints = append(t.Ints, p.count(start, "a parameter of a target type", 32))
		} else {
			t.Fields = append(t.Fields, p.Type())
		}
	}
	p.Expect(")")
	return t
}
