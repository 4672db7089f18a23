package image

import (
	"fmt"
	"math/big"

	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

// initialize writes c into room. What it leaves alone is zero, as in an object file.
func (p *Image) initialize(room []byte, c *irconst.Constant) error {
	if uint64(len(room)) < p.Sizes.Size(c.Type) {
		return fmt.Errorf("%s is larger than its place", c.Type)
	}
	if _, blank := c.Value.(irconst.Keyword); blank {
		return nil
	} else if c.Type.Kind == irconst.VectorType && uint64(p.bitsOf(c.Type.Elem)) != 8*p.Sizes.Size(c.Type.Elem) {
		return fmt.Errorf("the elements of %s are packed", c.Type)
	}
	n := new(big.Int)
	switch v := c.Value.(type) {
	case irconst.Bytes:
		copy(room, v)
		return nil
	case irconst.Aggregate:
		var offset uint64
		for _, e := range v.Elements {
			if !v.Packed && c.Type.Kind != irconst.VectorType {
				offset = memory.AlignUp(offset, p.Sizes.ABIAlign(e.Type))
			}
			if err := p.initialize(room[min(offset, uint64(len(room))):], e); err != nil {
				return err
			}
			offset += p.Sizes.Size(e.Type)
		}
		return nil
	case irconst.Splat:
		size, err := p.Sizes.Size(v.Element.Type), p.initialize(room, v.Element)
		for i := range c.Type.Len {
			copy(room[i*size:], room[:size])
		}
		return err
	case irconst.Int:
		n.Mod(v.Int, new(big.Int).Lsh(big.NewInt(1), uint(c.Type.Bits)))
	case irconst.Float:
		n = micro.Big([]micro.Cell{{Bits: v.Lo}, {Bits: v.Hi}})
	default:
		bits, err := p.evaluate(c, 0)
		if err != nil {
			return err
		}
		n.SetUint64(bits)
	}
	bytes := n.FillBytes(make([]byte, (p.bitsOf(c.Type)+7)/8))
	for i, b := range bytes {
		if !p.BigEndian {
			i = len(bytes) - 1 - i
		}
		room[i] = b
	}
	return nil
}

// bitsOf returns 0 unless t is a scalar.
func (p *Image) bitsOf(t *irconst.Type) int {
	switch t.Kind {
	case irconst.IntType:
		return t.Bits
	case irconst.FloatType:
		return t.Format.Bits()
	case irconst.PointerType:
		return p.Word
	}
	return 0
}

// evaluate returns the bits of a scalar. depth is as for globalAddress.
func (p *Image) evaluate(c *irconst.Constant, depth int) (n uint64, err error) {
	bits := p.bitsOf(c.Type)
	if bits == 0 || bits > 64 {
		return 0, fmt.Errorf("%s is no scalar of up to 64 bits", c.Type)
	}
	switch v := c.Value.(type) {
	case irconst.Int:
		n = micro.BigNumber(v.Int, 64)[0].Constant
	case irconst.Float:
		n = v.Lo
	case irconst.GlobalRef:
		n, err = p.globalAddress(irName(v.Name), depth)
	case irconst.BlockAddress:
		n, err = p.blockAddress(irName(v.Function), irName(v.Block))
	case irconst.ElementPtr:
		n, err = p.elementAddress(v, depth)
	case irconst.Expr:
		n, err = p.evaluateExpr(v, depth)
	}
	return n & micro.Ones(bits), err
}

func (p *Image) evaluateExpr(e irconst.Expr, depth int) (uint64, error) {
	a, err := p.evaluate(e.Operands[0], depth)
	if err != nil || e.Opcode.IsCast() {
		return a, err
	}
	b, err := p.evaluate(e.Operands[1], depth)
	switch e.Opcode {
	case irconst.Add:
		return a + b, err
	case irconst.Sub:
		return a - b, err
	case irconst.Xor:
		return a ^ b, err
	}
	return 0, fmt.Errorf("%s is not handled", e.Opcode)
}

func (p *Image) elementAddress(e irconst.ElementPtr, depth int) (uint64, error) {
	address, err := p.evaluate(e.Base, depth)
	if err != nil {
		return 0, err
	}
	t := &irconst.Type{Kind: irconst.ArrayType, Elem: e.Source}
	for _, index := range e.Indices {
		n, err := p.evaluate(index, depth)
		switch t = p.Sizes.Underlying(t); {
		case err != nil:
			return 0, err
		case t.Kind == irconst.ArrayType || t.Kind == irconst.VectorType:
			t = t.Elem
			address += uint64(micro.Signed(n, p.bitsOf(index.Type))) * p.Sizes.Size(t)
		case t.Kind == irconst.StructType && n < uint64(len(t.Fields)):
			address += p.Sizes.Offset(t, int(n))
			t = t.Fields[n]
		default:
			return 0, fmt.Errorf("%s has no element %d", t, n)
		}
	}
	return address, nil
}

func irName(name irconst.Name) mir.IRName {
	if n, ok := name.Number(); ok {
		return mir.IRName{Number: n}
	}
	return mir.IRName{Name: name.Text}
}
