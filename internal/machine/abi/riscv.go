package abi

import (
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// RISCVVariant returns the letter that ends the ABI's name, such as the d of lp64d, or 0.
// It is the module's if t can have that one, and else follows from the features.
func RISCVVariant(m *mir.Module, t *targets.Target) byte {
	if t.HasFeature("e") {
		return 'e'
	}
	family := "ilp32"
	if t.PointerBits() == 64 {
		family = "lp64"
	}
	switch name, _ := irindex.Open(m.IR).ModuleFlag("target-abi"); name {
	case family:
		return 0
	case family + "e", family + "f", family + "d":
		return name[len(family)]
	}
	for _, feature := range []string{"d", "f"} {
		if t.HasFeature(feature) {
			return feature[0]
		}
	}
	return 0
}

type riscv struct {
	*Convention
	variant byte
}

// The registers for arguments, in order. Only fastcc goes past the first eight.
var (
	riscvGeneral = [...]int{10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31}
	riscvFloats  = [...]int{10, 11, 12, 13, 14, 15, 16, 17, 0, 1, 2, 3, 4, 5, 6, 7, 28, 29, 30, 31}
)

// registers returns how many general registers take arguments.
func (m riscv) registers(fast bool) int {
	switch {
	case m.variant == 'e':
		return 6
	case fast:
		return len(riscvGeneral)
	}
	return 8
}

func (m riscv) split(f Field, x Extension) (parts []part) {
	scalar, n := f.Type.Scalar(), max(int(f.Type.Len), 1)
	width := f.Bits / n
	isFloat := scalar.Kind == irconst.FloatType
	if f.Type.Kind == irconst.VectorType && (m.target.HasFeature("zve32x") || !isFloat && !isPowerOfTwo(width) || width > m.Word && !isFloat) ||
		isFloat && (scalar.Format == irconst.BFloat || scalar.Format == irconst.X86FP80 || scalar.Format == irconst.PPCFP128) {
		return nil
	}
	for start := 0; start < f.Bits; start += width {
		switch {
		case isFloat && width == 16 && m.target.HasFeature("zfhmin"), isFloat && width == 32 && m.target.HasFeature("f"), isFloat && width == 64 && m.target.HasFeature("d"):
			parts = append(parts, whole(float, width, start, width, Any))
		case isFloat && width == 16 && m.target.HasFeature("f"):
			if f.Type.Kind == irconst.VectorType {
				return nil
			}
			parts = append(parts, whole(float, 32, start, width, Ones))
		case isFloat && n > 1 && width > m.Word:
			return nil
		default:
			parts = append(parts, cut(integer, m.Word, start, width, x)...)
		}
	}
	return parts
}

// takeFloat gives p a floating-point register, if it may have one of the first n.
func (m riscv) takeFloat(c *Call, p *part, n int) bool {
	if p.kind != float || c.vectors >= n || !c.fast && m.variant != 'd' && (m.variant != 'f' || p.Size > 32) {
		return false
	}
	p.Reg = m.reg("f%d_%c", riscvFloats[c.vectors], "hfd"[p.Size/32])
	c.vectors++
	return true
}

// place gives p a general register, or else a stack slot with that alignment.
func (m riscv) place(c *Call, p *part, align int) {
	if c.general < m.registers(c.fast) {
		p.Reg, p.Size = m.reg("x%d", riscvGeneral[c.general]), m.Word
		c.general++
	} else {
		c.push(p, m.Word/8, max(align, m.Word/8))
	}
}

// halve places the halves of a double as two words.
func (m riscv) halve(c *Call, p *part, align int) {
	start, field := p.pieces[0].Start, p.pieces[0].Field
	halves := cut(integer, 32, start, 64, Any)
	halves[0].pieces[0].Field, halves[1].pieces[0].Field = field, field
	m.place(c, &halves[0], align)
	m.place(c, &halves[1], 0)
	p.halves = halves
}

func (m riscv) argument(c *Call, v *Value, _ Param, parts []part, unnamed bool) {
	for i := range parts {
		p := &parts[i]
		align := min(int(m.sizes.ABIAlign(p.field.Type)), 2*m.Word/8)
		if p.index > 0 || m.variant == 'e' && m.Word == 32 {
			align = 0
		}
		if unnamed && (p.count == 1 || p.kind == integer) && align == 2*m.Word/8 && m.sizes.Size(p.field.Type) == uint64(align) && c.general < m.registers(false) {
			c.general = roundUp(c.general, 2)
		}
		if p.Size <= m.Word && (p.count != 2 || p.kind == float) {
			align = 0
		}
		switch {
		case c.fast && m.takeFloat(c, p, len(riscvFloats)):
		case c.fast && (p.Size > m.Word || p.kind == float && c.general >= m.registers(true)):
			c.push(p, p.Size/8, p.Size/8)
		case c.fast:
			m.place(c, p, 0)
		case !unnamed && m.takeFloat(c, p, 8):
		case p.Size > m.Word:
			c.unhandled = c.unhandled || p.count > 1
			m.halve(c, p, align)
		case p.kind == integer && p.count > 2:
			m.indirect(c, v, p)
		default:
			m.place(c, p, align)
		}
	}
}

// indirect places a part of a field that is passed by its address.
func (m riscv) indirect(c *Call, v *Value, p *part) {
	if p.index == 0 {
		pointer := []part{whole(integer, m.Word, 0, m.Word, Any)}
		m.place(c, &pointer[0], 0)
		v.Pointer, v.Size, v.Align = &piecesOf(pointer)[0], uint64(p.count*m.Word/8), max(m.sizes.PreferredAlign(p.field.Type), uint64(m.Word/8))
	}
	p.InMemory, p.Offset = true, int64(p.index*m.Word/8)
}

func (m riscv) result(_ *Call, parts []part) bool {
	var taken Call
	if len(parts) > 2 {
		return false
	}
	for i := range parts {
		switch p := &parts[i]; {
		case m.takeFloat(&taken, p, 2):
		case p.Size > m.Word:
			m.halve(&taken, p, 0)
		default:
			m.place(&taken, p, 0)
		}
	}
	return true
}

func (m riscv) list() listRules {
	l := pointerList{Convention: m.Convention, maxAlign: uint64(m.Word / 4), maxDirect: uint64(m.Word / 4), below: m.registers(false)}
	if m.variant == 'e' && m.Word == 32 {
		l.maxAlign = 4
	}
	return l
}
