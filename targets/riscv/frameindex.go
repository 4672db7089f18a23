package riscv

// An offset has 12 bits. What does not fit goes into a register first:
//
//	                               $x10 = LUI 2
//	SD $x11, %stack.0, 0     =>    $x10 = ADD $x2, killed $x10
//	                               SD $x11, killed $x10, -24

import (
	"math"
	"math/bits"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// reach is the first number that is too large for an immediate.
const reach = 2048

func fitsImmediate(n int64) bool { return -reach <= n && n < reach }

// lowPart returns the immediate that leaves of n a multiple of 4096.
func lowPart(n int64) int64 { return n << 52 >> 52 }

func (fr *frame) Resolve(use backend.FrameUse) error {
	in, i := use.Instr, use.Operand
	step := fr.offsetStep(in, i+1)
	if step == 0 {
		return fr.f.Unsupportedf(in.Operands[i].Pos, "prologepilog does not support a frame index in %s unless a 12-bit offset follows it", in.Op.Name)
	}
	base, offset := fr.Locate(in.Operands[i].StackObject())
	if offset += in.Operands[i+1].Imm; offset < -math.MaxInt32+reach || offset > math.MaxInt32-reach {
		return fr.f.Unsupportedf(in.Operands[i].Pos, "prologepilog does not support an offset of about 2 GiB or more")
	}
	isAddress, low := in.Op.Name == "ADDI", lowPart(offset)
	if isAddress && low != offset || low%step != 0 {
		low = 0
	}
	address := mir.Use(base)
	if low != offset {
		s := sum{dst: in.Operands[0].Reg, src: base, n: offset - low, align: 1}
		if !isAddress || s.needsScratch() {
			var err error
			if s.scratch, err = use.Borrow(in, fr.Class("gpr")); err != nil {
				return err
			}
		}
		if !isAddress {
			s.dst = s.scratch
		}
		fr.addSum(backend.CursorAt(in.Block(), in), 0, s)
		address = mir.Use(s.dst).With(mir.Killed)
	}
	in.Operands[i], in.Operands[i+1].Imm = address, low
	if isAddress && low == 0 && in.Operands[0].Reg == in.Operands[1].Reg {
		in.Erase()
	}
	return nil
}

// offsetStep returns what the offset at operand i must be a multiple of, or 0 if that
// operand is no offset of 12 bits.
func (m machine) offsetStep(in *mir.Instr, i int) int64 {
	switch {
	case i >= len(in.Operands) || !in.Operands[i].IsImm():
		return 0
	case in.IsInlineAsm():
		return 1
	case i >= len(in.Op.Operands):
		return 0
	}
	if field, ok := m.fieldOf(in.Op, i); ok && field.min == -reach {
		return max(field.step, 1)
	}
	return 0
}

// A sum sets dst to src plus n, which has 32 bits. On the way, dst stays a multiple of align.
type sum struct {
	dst, src, scratch mir.Reg
	n, align          int64
}

// needsScratch reports whether n is more than two immediates.
func (s sum) needsScratch() bool { return s.n <= -2*reach || s.n > 2*(reach-s.align) }

func (m machine) addSum(c backend.Cursor, flags mir.InstrFlags, s sum) {
	dst, src, n := s.dst, s.src, s.n
	add := func(opcode string, a, b mir.Operand) { c.Add(flags, m.Instr(opcode, mir.Def(dst), a, b)) }
	step := reach - s.align
	if n < 0 {
		step = -reach
	}
	scales := m.HasFeature("zba") && lowPart(n) != 0
	switch {
	case n == 0 && dst == src:
	case fitsImmediate(n):
		add("ADDI", mir.Use(src), mir.Imm(n))
	case !s.needsScratch():
		add("ADDI", mir.Use(src), mir.Imm(step))
		add("ADDI", mir.Use(dst).With(mir.Killed), mir.Imm(n-step))
	case scales && n%8 == 0 && fitsImmediate(n/8):
		add("SH3ADD", m.constant(c, flags, s.scratch, n/8), mir.Use(src))
	case scales && n%4 == 0 && fitsImmediate(n/4):
		add("SH2ADD", m.constant(c, flags, s.scratch, n/4), mir.Use(src))
	case n < 0:
		add("SUB", mir.Use(src), m.constant(c, flags, s.scratch, -n))
	default:
		add("ADD", mir.Use(src), m.constant(c, flags, s.scratch, n))
	}
}

// constant puts n in r, and returns the last use of r.
func (m machine) constant(c backend.Cursor, flags mir.InstrFlags, r mir.Reg, n int64) mir.Operand {
	add := func(opcode string, sources ...mir.Operand) {
		c.Add(flags, m.Instr(opcode, append([]mir.Operand{mir.Def(r)}, sources...)...))
	}
	last, zero := mir.Use(r).With(mir.Killed), mir.Use(m.R("x0"))
	low, shift := lowPart(n), int64(bits.TrailingZeros64(uint64(n)))
	switch {
	case low == n:
		add("ADDI", zero, mir.Imm(n))
	case low == 0:
		add("LUI", mir.Imm(n>>12))
	case n>>shift < 32 && !m.HasFeature("lui-addi-fusion"): // both can be compressed
		add("ADDI", zero, mir.Imm(n>>shift))
		add("SLLI", last, mir.Imm(shift))
	default:
		add("LUI", mir.Imm((n-low)>>12))
		add("ADDI", last, mir.Imm(low))
	}
	return last
}
