package abi

import (
	"fmt"
	"math/bits"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// A kind is the sort of register that a part wants.
type kind uint8

const (
	integer kind = iota
	float
	vector
)

// A part fills one register or stack slot. Its Size is known from the start.
type part struct {
	Place
	kind   kind
	pieces []Piece
	field  *Field
	halves []part // stand in for the part, if it had to be divided
	// index counts the parts of the field, of which there are count.
	index, count int
}

// takeApart fills in the fields of v, and returns their parts.
func (c *Convention) takeApart(v *Value, p Param) (parts []part, err error) {
	budget := maxParts
	if !c.flatten(v, p.Type, 0, &budget) {
		return nil, fmt.Errorf("the type %s is not handled", p.Type)
	}
	for i := range v.Fields {
		own := c.rules.split(v.Fields[i], p.Extension)
		if own == nil || len(parts) > maxParts {
			return nil, fmt.Errorf("the type %s is not handled", p.Type)
		}
		for j := range own {
			own[j].field, own[j].index, own[j].count = &v.Fields[i], j, len(own)
			for k := range own[j].pieces {
				own[j].pieces[k].Field = i
			}
		}
		parts = append(parts, own...)
	}
	return parts, nil
}

func (c *Convention) flatten(v *Value, t *irconst.Type, offset uint64, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	switch t = c.sizes.Underlying(t); t.Kind {
	case irconst.StructType:
		for i, field := range t.Fields {
			if !c.flatten(v, field, offset+c.sizes.Offset(t, i), budget) {
				return false
			}
		}
		return true
	case irconst.ArrayType:
		for i := range t.Len {
			if !c.flatten(v, t.Elem, offset+i*c.sizes.Size(t.Elem), budget) {
				return false
			}
		}
		return true
	}
	width := t.PrimitiveBits()
	if t.Scalar().Kind == irconst.PointerType {
		width = 8 * c.sizes.Size(t.Scalar()) * max(t.Len, 1)
	}
	v.Fields = append(v.Fields, Field{t, int(width), offset})
	return width > 0 && width <= 8*maxParts && !t.Scalable
}

func piecesOf(parts []part) (pieces []Piece) {
	for _, p := range parts {
		if p.halves != nil {
			pieces = append(pieces, piecesOf(p.halves)...)
			continue
		}
		for _, piece := range p.pieces {
			piece.Place = p.Place
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// whole returns a part of the given size that holds some bits at its bottom.
func whole(k kind, size, start, width int, x Extension) part {
	piece := Piece{Start: start, Bits: width, Extended: width}
	if x != Any && width < size {
		piece.Extension, piece.Extended = x, size
	}
	return part{Place: Place{Size: size}, kind: k, pieces: []Piece{piece}}
}

// cut returns parts of one size that hold width bits from start on.
func cut(k kind, size, start, width int, x Extension) (parts []part) {
	for at := 0; at < width; at += size {
		parts = append(parts, whole(k, size, start+at, min(size, width-at), x))
	}
	return parts
}

// spread widens n lanes to fill a vector register of that size.
func spread(n, width, size int) []part {
	p := part{Place: Place{Size: size}, kind: vector}
	for i := range n {
		p.pieces = append(p.pieces, Piece{Start: i * width, Bits: width, At: i * size / n, Extended: width})
	}
	return []part{p}
}

// integers cuts an integer for a machine with registers of 32 and 64 bits.
func integers(width int, x Extension) []part {
	if width <= 32 {
		return cut(integer, 32, 0, width, x)
	}
	return cut(integer, 64, 0, width, x)
}

// lanes returns the number and width of a vector's lanes, and whether they are of a
// width that vector registers have.
func (f Field) lanes() (n, width int, usual bool) {
	n = int(f.Type.Len)
	width = f.Bits / n
	return n, width, width >= 8 && width <= 64 && isPowerOfTwo(width)
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

func nextPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }
