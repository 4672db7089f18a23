package irconst

import (
	"math/big"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// Value reads a constant of type t that is not part of another. Its text,
// with the type if that is written, began at start.
func (p *Parser) Value(t *Type, start int) *Constant {
	if t.hasValues() && p.Accept("null") { // on its own, LLVM takes it as the zero of any type
		return zeroOf(t)
	}
	c := p.valueOf(t, start)
	if limit := maxParts + partsPerByte*(p.Previous-start); p.Err == nil && c.spend(limit) < 0 {
		p.Fail(start, "with its vectors spelled out, this constant has more than %d parts", limit)
	}
	return c
}

// type value
func (p *Parser) constant() *Constant {
	start := p.Start
	return p.valueOf(p.Type(), start)
}

func (p *Parser) valueOf(t *Type, typeStart int) *Constant {
	if !t.hasValues() {
		p.Fail(typeStart, "there are no constants of type %s", t)
	}
	start := p.Start
	c := p.value(t)
	if p.Err != nil {
		return &Constant{t, Poison}
	}
	if !c.Type.Equal(t) {
		p.Fail(start, "this value has type %s, not %s", c.Type, t)
	}
	return c
}

// value returns a constant of type t, or of its own type if its text gives it one.
// After a fault it may return nil, as may the rules that only it calls.
func (p *Parser) value(t *Type) *Constant {
	switch start, token := p.Start, p.Token(); {
	case p.Kind == irlex.Number:
		return p.number(t)
	case IsKeyword(token):
		return p.keyword(t)
	case p.Accept("c"):
		return bytesOf(irlex.Unquote(p.ExpectKind(irlex.Quoted)))
	case p.Accept("splat"):
		return p.splat(t, start)
	case p.Kind == irlex.Opener && token != "(":
		return p.aggregate(t)
	case p.Accept("getelementptr"):
		return p.elementPtr(start)
	case p.Kind == irlex.GlobalName, token == "dso_local_equivalent", token == "no_cfi", token == "blockaddress":
		address := p.address()
		if t.Kind != PointerType {
			p.Fail(start, "an address has a pointer type, not %s", t)
		}
		return &Constant{t, address}
	}
	return p.expr()
}

// [ dso_local_equivalent | no_cfi ] @name | blockaddress ( @name , %name )
func (p *Parser) address() Value {
	if p.Accept("blockaddress") {
		p.Expect("(")
		function := p.name(irlex.GlobalName)
		p.Expect(",")
		block := p.name(irlex.LocalName)
		p.Expect(")")
		return BlockAddress{function, block}
	}
	wrapper := ""
	if p.Kind == irlex.Word {
		wrapper = p.Take()
	}
	return GlobalRef{p.name(irlex.GlobalName), wrapper}
}

func (p *Parser) number(t *Type) *Constant {
	start := p.Start
	literal := p.ExpectKind(irlex.Number)
	if t.Kind == FloatType && p.Err == nil {
		f, err := ParseFloat(t.Format, literal)
		if err != nil {
			p.Fail(start, "%v", err)
		}
		return &Constant{t, f}
	}
	n, ok := parseInt(literal)
	if !ok || t.Kind != IntType {
		p.Fail(start, "'%.40s' is not a constant of type %s", literal, t)
		return nil
	}
	return intOf(t, n)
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

// IsKeyword reports whether word is a whole constant.
func IsKeyword(word string) bool {
	switch word {
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer":
		return true
	}
	return false
}

func (p *Parser) keyword(t *Type) *Constant {
	start := p.Start
	switch keyword := p.Take(); {
	case keyword == "true":
		return intOf(intType(1), big.NewInt(1))
	case keyword == "false":
		return zeroOf(intType(1))
	case keyword == "undef":
		return &Constant{t, Undef}
	case keyword == "poison":
		return &Constant{t, Poison}
	case keyword == "null" && t.Kind != PointerType, keyword == "none" && t.Kind != SpecialType:
		p.Fail(start, "'%s' is not a constant of type %s; write zeroinitializer", keyword, t)
	}
	return zeroOf(t)
}

// ( constant )
func (p *Parser) splat(t *Type, start int) *Constant {
	p.Expect("(")
	element := p.constant()
	if p.Expect(")"); p.Err != nil || t.Kind != VectorType || !t.Elem.Equal(element.Type) {
		p.Fail(start, "a splat of %s is a vector of them, not %s", element.Type, t)
		return nil
	}
	return splatOf(t, element)
}

// constants reads a list up to its closer, and also returns where each item starts.
func (p *Parser) constants(closer string) (items []*Constant, starts []int) {
	p.List(closer, func() {
		starts = append(starts, p.Start)
		items = append(items, p.constant())
	})
	return items, starts
}

// [ constants ] | { constants } | <{ constants }> | < constants >
func (p *Parser) aggregate(t *Type) *Constant {
	start := p.Start
	opener := p.Take()
	packed := opener == "<" && p.Accept("{")
	closer, want, fits := "]", t.Len, t.Kind == ArrayType
	if packed || opener == "{" {
		closer, want = "}", uint64(len(t.Fields))
		fits = t.Kind == NamedType || t.Kind == StructType && t.Packed == packed
	} else if opener == "<" {
		closer, fits = ">", t.Kind == VectorType && !t.Scalable
	}
	elements, starts := p.constants(closer)
	if packed {
		p.Expect(">")
	}
	if !fits {
		p.Fail(start, "a constant of type %s is not written in these brackets", t)
	} else if t.Kind != NamedType && want != uint64(len(elements)) { // only the module knows a named type's fields
		p.Fail(start, "type %s has %d elements, but this has %d", t, want, len(elements))
	}
	for i := 0; i < len(elements) && p.Err == nil; i++ {
		if member := t.member(i); member != nil && !member.Equal(elements[i].Type) {
			p.Fail(starts[i], "this element must have type %s, not %s", member, elements[i].Type)
		}
	}
	if p.Err != nil || opener == "[" && len(elements) == 0 {
		return &Constant{t, Poison} // LLVM's reading of []
	}
	return aggregateOf(t, Aggregate{elements, packed})
}

// member returns the type of element i, or nil if only the module knows it.
func (t *Type) member(i int) *Type {
	if t.Kind == StructType {
		return t.Fields[i]
	}
	return t.Elem
}
