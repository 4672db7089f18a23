package lint

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// checkCopy warns of a COPY between a wide and a narrow register of one family, as
// $rdi and $eax are. Between families, a machine may well have such a move.
func (l *linter) checkCopy(in *mir.Instr) {
	to, from := &in.Operands[0], &in.Operands[1]
	wide, narrow := l.example(to), l.example(from)
	if wide == mir.NoReg || narrow == mir.NoReg {
		return
	}
	toBits, fromBits := l.target.RegBits(wide), l.target.RegBits(narrow)
	if toBits == fromBits {
		return
	}
	fix := "use an instruction that extends it, or INSERT_SUBREG"
	if toBits < fromBits {
		wide, narrow, fix = narrow, wide, "copy a sub-register of that size"
	}
	if slices.ContainsFunc(l.target.SubRegs(wide), func(part mir.Reg) bool { return l.shareClass(part, narrow) }) {
		l.warnf(in.Pos, "this copies the %d bits of %s to the %d bits of %s", fromBits, l.f.RegName(from.Reg), toBits, l.f.RegName(to.Reg)).
			WithFix("%s", fix)
	}
}

// example returns a physical register that o could end up as, or NoReg.
func (l *linter) example(o *mir.Operand) mir.Reg {
	if !o.Reg.IsVirtual() {
		return o.Reg
	}
	class := l.f.VReg(o.Reg).Class
	if class == nil || len(class.Regs) == 0 {
		return mir.NoReg
	}
	return l.target.SubReg(class.Regs[0], o.Sub)
}

func (l *linter) shareClass(a, b mir.Reg) bool {
	if l.target.RegBits(a) != l.target.RegBits(b) {
		return false
	}
	// One at a time, for decoding all of a large machine's classes takes longer than a run.
	for id := 0; ; id++ {
		if c := l.target.ClassByID(id); c == nil || c.Contains(a) && c.Contains(b) {
			return c != nil
		}
	}
}
