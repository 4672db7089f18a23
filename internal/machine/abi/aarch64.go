package abi

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// aarch64 is the AAPCS64, or Apple's variant of it.
type aarch64 struct {
	*Convention
	darwin bool
}

func (m aarch64) split(f Field, x Extension) []part {
	switch {
	case f.Type.Kind != irconst.FloatType && f.Type.Kind != irconst.VectorType:
		parts := integers(f.Bits, x)
		if f.Bits == 1 && x == Any { // a bool fills a byte
			parts[0].pieces[0].Extension, parts[0].pieces[0].Extended = Zero, 8
		}
		return parts
	case !m.target.HasFeature("fp-armv8") || f.Type.Format == irconst.X86FP80 || f.Type.Format == irconst.PPCFP128:
		return nil
	case f.Type.Kind == irconst.FloatType:
		return cut(float, f.Bits, 0, f.Bits, Any)
	}
	n, width, usual := f.lanes()
	isInteger := f.Type.Elem.Kind != irconst.FloatType
	switch {
	case isInteger && n > 1 && isPowerOfTwo(n) && n <= 16 && (f.Bits < 64 || !usual && f.Bits <= 128):
		return spread(n, width, max(nextPowerOfTwo(f.Bits), 64, 8*n))
	case !usual || !isPowerOfTwo(n) && (f.Bits > 128 || nextPowerOfTwo(f.Bits) < 64):
		return nil
	}
	return cut(vector, min(max(nextPowerOfTwo(f.Bits), 64), 128), 0, f.Bits, Any)
}

// take gives p the next register of its kind, if there is one.
func (m aarch64) take(c *Call, p *part) bool {
	next, letter := &c.vectors, "hsdq"[bits.Len(uint(p.Size))-5]
	if p.kind == integer {
		next, letter = &c.general, "wx"[p.Size/64]
	}
	if *next >= 8 {
		return false
	}
	p.Reg = m.reg("%c%d", letter, *next)
	*next++
	return true
}

func (m aarch64) argument(c *Call, v *Value, p Param, parts []part, unnamed bool) {
	// Among Apple's unnamed arguments, llc converts small floats and packs small arrays.
	c.unhandled = m.darwin && unnamed && slices.ContainsFunc(parts, func(own part) bool {
		return own.Size < 64 && (own.kind == float || m.sizes.Underlying(p.Type).Kind == irconst.ArrayType)
	})
	switch {
	case p.ByVal != nil:
		c.copyToStack(v, 8)
		return
	case p.SRet:
		parts[0].Reg = m.reg("x8")
		return
	case m.isBlock(p, v, parts):
		m.block(c, p, parts, unnamed)
		return
	}
	for i := range parts {
		part := &parts[i]
		size := max(part.Size/8, 8)
		align := size
		if part.kind == integer && part.index == 0 && part.count > 1 {
			if align = 16; !m.darwin || c.general == 7 {
				c.general = roundUp(c.general, 2)
			}
		}
		if (!m.darwin || !unnamed) && m.take(c, part) {
			continue
		} else if !unnamed && part.Size < 64 { // small values keep their size
			if piece := &part.pieces[0]; p.Type.Kind == irconst.IntType && (piece.Bits == 1 || piece.Bits == 8 || piece.Bits == 16) {
				part.Size = max(piece.Bits, 8)
				piece.Extended = min(piece.Extended, part.Size)
			}
			if m.darwin { // and are packed
				size, align = part.Size/8, part.Size/8
			}
		}
		c.push(part, size, align)
	}
}

// isBlock reports whether p is an array that is never divided between registers and the stack.
func (m aarch64) isBlock(p Param, v *Value, parts []part) bool {
	return m.sizes.Underlying(p.Type).Kind == irconst.ArrayType && len(parts) > 0 && (parts[0].kind != integer || parts[0].Size == 64) &&
		!slices.ContainsFunc(v.Fields, func(f Field) bool { return f.Bits != v.Fields[0].Bits || f.Type.Kind != v.Fields[0].Type.Kind })
}

func (m aarch64) block(c *Call, p Param, parts []part, unnamed bool) {
	next := &c.vectors
	if parts[0].kind == integer {
		next = &c.general
	}
	fits := *next+len(parts) <= 8 && (!m.darwin || !unnamed)
	align := min(int(cmp.Or(p.Align, m.sizes.ABIAlign(p.Type))), 16)
	if !m.darwin || unnamed {
		align = max(align, 8)
	}
	for i := range parts {
		if fits {
			m.take(c, &parts[i])
		} else {
			c.push(&parts[i], parts[i].Size/8, align)
			*next, align = 8, 1
		}
	}
}

func (m aarch64) result(_ *Call, parts []part) bool {
	var taken Call
	for i := range parts {
		if !m.take(&taken, &parts[i]) {
			return false
		}
	}
	return true
}

func (m aarch64) list() listRules {
	if m.darwin {
		return pointerList{Convention: m.Convention, maxAlign: 16}
	}
	return aarch64List{m.Convention}
}
