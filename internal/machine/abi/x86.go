package abi

import "github.com/mirrun/mirrun/internal/llvmir/irconst"

// x86 is the System V convention of x86-64.
type x86 struct{ *Convention }

var x86Arguments = [...][2]string{{"edi", "rdi"}, {"esi", "rsi"}, {"edx", "rdx"}, {"ecx", "rcx"}, {"r8d", "r8"}, {"r9d", "r9"}}

func (m x86) split(f Field, x Extension) []part {
	switch {
	case f.Type.Scalar().Kind != irconst.FloatType && f.Type.Len <= 1:
		return integers(f.Bits, x)
	case !m.target.HasFeature("sse2") || m.target.HasFeature("soft-float") || f.Type.Format == irconst.PPCFP128:
		return nil
	case f.Type.Scalar().Kind == irconst.FloatType && f.Type.Scalar().Format == irconst.Half && m.isBefore(15):
		if f.Type.Len > 0 {
			return nil
		}
		return integers(f.Bits, Any)
	case f.Type.Len <= 1:
		return cut(float, f.Bits, 0, f.Bits, Any)
	}
	n, width, usual := f.lanes()
	if width == 1 && n <= 16 && isPowerOfTwo(n) {
		return spread(n, width, 128)
	}
	widest := 128
	if m.target.HasFeature("avx512f") && f.Bits > 256 {
		return nil // whether ZMM registers are used depends on the function's attributes
	} else if m.target.HasFeature("avx") {
		widest = 256
	}
	if !usual || f.Bits > widest && !isPowerOfTwo(n) {
		return nil
	}
	return cut(vector, min(max(nextPowerOfTwo(f.Bits), 128), widest), 0, f.Bits, Any)
}

func (m x86) argument(c *Call, v *Value, p Param, parts []part, _ bool) {
	if p.ByVal != nil {
		c.copyToStack(v, 8)
		return
	} else if p.SRet {
		c.PointerReg = m.reg("rax")
	}
	// Since LLVM 20, an i128 is never divided between a register and the stack.
	if p.Type.Kind == irconst.IntType && p.Type.Bits == 128 && c.general+2 > len(x86Arguments) && !m.isBefore(20) {
		c.push(&parts[0], 8, 16)
		c.push(&parts[1], 8, 8)
		return
	}
	for i := range parts {
		switch part := &parts[i]; {
		case part.kind == integer && part.index == 0 && part.count > 1 && c.general+2 > len(x86Arguments) && m.isBefore(20) && !m.isBefore(18):
			c.general = len(x86Arguments)
			c.push(part, 8, 16)
		case part.kind == integer && c.general < len(x86Arguments):
			part.Reg = m.reg("%s", x86Arguments[c.general][part.Size/64])
			c.general++
		case part.kind != integer && part.Size != 80 && c.vectors < 8 && (part.Size <= 128 || !c.variadic):
			m.vectorRegister(part, c.vectors)
			c.vectors++
		default:
			slot := max(nextPowerOfTwo(part.Size)/8, 8)
			c.push(part, slot, slot)
		}
	}
	c.Count = c.vectors
}

func (m x86) vectorRegister(p *part, n int) {
	if p.Reg = m.reg("xmm%d", n); p.Size == 256 {
		p.Reg = m.reg("ymm%d", n)
	} else if p.Size == 16 { // MIR cannot copy so little of the register
		p.Size = 128
	}
}

func (m x86) result(c *Call, parts []part) bool {
	var general, vectors, x87 int
	for i := range parts {
		switch p := &parts[i]; {
		case p.kind == integer && general < 3:
			m.narrow(p)
			name := map[int]string{8: "%cl", 16: "%cx", 32: "e%cx", 64: "r%cx"}[p.Size]
			p.Reg = m.reg(name, "adc"[general])
			general++
		case p.kind == float && (p.Size == 32 || p.Size == 64) && vectors >= 2 && x87 < 2:
			c.unhandled = true // llc returns it as an x87 number
			x87++
		case p.kind != integer && p.Size != 80 && vectors < 4 && (p.kind == vector || p.Size == 16 || vectors < 2):
			m.vectorRegister(p, vectors)
			vectors++
		case p.kind == float && p.Size == 80 && x87 < 2:
			p.Reg = m.reg("fp%d", x87)
			x87++
		default:
			return false
		}
	}
	return true
}

// narrow gives a small result a register of its own size, where the convention does not widen it.
func (m x86) narrow(p *part) {
	piece := &p.pieces[0]
	widened := piece.Extension != Any && piece.Bits != 1 && (m.target.Triple().IsDarwin() || piece.Bits != 8 && piece.Bits != 16)
	if p.count == 1 && piece.Bits <= 16 && !widened {
		p.Size = roundUp(piece.Bits, 8)
		*piece = Piece{Field: piece.Field, Bits: piece.Bits, Extension: piece.Extension, Extended: min(piece.Extended, p.Size)}
		if piece.Extended == piece.Bits {
			piece.Extension = Any
		}
	}
}

func (m x86) list() listRules { return x86List(m) }
