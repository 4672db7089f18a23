package mirparse

import (
	"cmp"
	"math"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// The limits of LLVM's low-level types.
const (
	maxScalarBits = math.MaxUint16
	maxLanes      = math.MaxUint16
	maxAddrSpace  = 1<<24 - 1
)

// lowLevelType = elementType | "<" [ "vscale" "x" ] N "x" elementType ">"
func (p *parser) lowLevelType() mir.Type {
	if !p.accept('<') {
		return p.elementType()
	}
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	pos := p.pos()
	lanes := int(p.uint("a number of lanes", maxLanes))
	p.expectWord("x")
	t := mir.Vector(lanes, p.elementType())
	if t.Scalable = scalable; lanes == 0 || t.ElementBits == 0 {
		p.fail(pos, nil, "a vector cannot be empty")
	}
	p.expect('>')
	return t
}

// elementType = "s" N | "p" N
func (p *parser) elementType() mir.Type {
	switch hasNumber := syntax.IsDigit(p.ahead(1)); {
	case hasNumber && (p.rawPrefix("s") || p.foreign != nil && (p.rawPrefix("i") || p.rawPrefix("f"))):
		return mir.Scalar(int(p.uint("the width of a scalar", maxScalarBits)))
	case p.foreign != nil && p.acceptWord("bf16"):
		return mir.Scalar(16)
	case hasNumber && p.rawPrefix("p"):
		space := int(p.uint("an address space", maxAddrSpace))
		return mir.Pointer(space, p.pointerBits(space))
	}
	p.expected("a type, such as s32, p0 or <4 x s32>")
	return mir.Type{}
}

func (p *parser) pointerBits(space int) int {
	if p.layout == nil {
		layout, err := irconst.ParseLayout(cmp.Or(p.ir.DataLayout, p.target.DataLayout()))
		if err != nil {
			p.failOnce(p.pos(), nil, "the size of a pointer is unknown, for the data layout is malformed: %v", err)
		}
		p.layout = layout
	}
	return p.layout.PointerBits(space)
}
