package aarch64

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// A regFile is a family of registers that are all moved in the same way.
type regFile struct {
	class       string
	store, load string
	move        string // copies one register, or one part of a tuple
	parts       string // the sub-register indices of a tuple
}

var regFiles = [...]regFile{
	{"gpr32all", "STRWui", "LDRWui", "ORRWrr", ""},
	{"gpr64all", "STRXui", "LDRXui", "ORRXrr", ""},
	{"fpr8", "STRBui", "LDRBui", "FMOVSr", ""},
	{"fpr16", "STRHui", "LDRHui", "FMOVSr", ""},
	{"fpr32", "STRSui", "LDRSui", "FMOVSr", ""},
	{"fpr64", "STRDui", "LDRDui", "FMOVDr", ""},
	{"fpr128", "STRQui", "LDRQui", "ORRv16i8", ""},
	{"wseqpairsclass", "STPWi", "LDPWi", "ORRWrs", "sube32 subo32"},
	{"xseqpairsclass", "STPXi", "LDPXi", "ORRXrs", "sube64 subo64"},
	{"dd", "ST1Twov1d", "LD1Twov1d", "ORRv8i8", "dsub0 dsub1"},
	{"ddd", "ST1Threev1d", "LD1Threev1d", "ORRv8i8", "dsub0 dsub1 dsub2"},
	{"dddd", "ST1Fourv1d", "LD1Fourv1d", "ORRv8i8", "dsub0 dsub1 dsub2 dsub3"},
	{"qq", "ST1Twov2d", "LD1Twov2d", "ORRv16i8", "qsub0 qsub1"},
	{"qqq", "ST1Threev2d", "LD1Threev2d", "ORRv16i8", "qsub0 qsub1 qsub2"},
	{"qqqq", "ST1Fourv2d", "LD1Fourv2d", "ORRv16i8", "qsub0 qsub1 qsub2 qsub3"},
}

// flagsSystemRegister is NZCV as MRS and MSR name it.
const flagsSystemRegister = 0xda10

// fileOf returns the zero regFile for a register that is in none.
func (m machine) fileOf(r mir.Reg) regFile {
	for _, file := range &regFiles {
		if m.Class(file.class).Contains(r) {
			return file
		}
	}
	return regFile{}
}

// Copy keeps src's kill flag. Like LLVM, it drops renamable.
func (m machine) Copy(at *mir.Instr, dst, src mir.Operand) ([]*mir.Instr, error) {
	to, from := dst.Reg, mir.Use(src.Reg).With(src.Flags&mir.Killed)
	var moves []*mir.Instr
	if file := m.fileOf(to); file != m.fileOf(from.Reg) {
		moves = m.copyAcross(to, from)
	} else if file.parts != "" {
		moves = m.copyTuple(file, to, from)
	} else if file.move != "" {
		moves = m.copyWithin(file, to, from)
	}
	if moves == nil {
		f := at.Block().Function()
		return nil, f.Unsupportedf(at.Pos, "copying %s to %s is not supported on AArch64", f.RegName(from.Reg), f.RegName(to))
	}
	return moves, nil
}

func one(in *mir.Instr) []*mir.Instr { return []*mir.Instr{in} }

func (m machine) copyWithin(file regFile, to mir.Reg, from mir.Operand) []*mir.Instr {
	switch file.class {
	case "gpr32all":
		return m.copyGeneral("W", m.R("wsp"), m.R("wzr"), to, from)
	case "gpr64all":
		return m.copyGeneral("X", m.R("sp"), m.R("xzr"), to, from)
	case "fpr8", "fpr16":
		to, from.Reg = m.widenedTo("fpr32", to), m.widenedTo("fpr32", from.Reg)
	case "fpr128":
		if m.HasFeature("neon") {
			return one(m.movePart(file.move, to, from))
		}
		sp := m.R("sp")
		return []*mir.Instr{
			m.Instr("STRQpre", mir.Def(sp), from, mir.Use(sp), mir.Imm(-16)),
			m.Instr("LDRQpost", mir.Def(sp), mir.Def(to), mir.Use(sp), mir.Imm(16)),
		}
	}
	return one(m.Instr(file.move, mir.Def(to), from))
}

// copyGeneral picks an instruction in which register 31 means what is wanted: the
// stack pointer in an ADD, and zero in an ORR.
func (m machine) copyGeneral(width string, sp, zero, to mir.Reg, from mir.Operand) []*mir.Instr {
	switch {
	case to == zero && from.Reg == sp, to == sp && from.Reg == zero:
		return nil
	case to == sp || from.Reg == sp:
		return one(m.Instr("ADD"+width+"ri", mir.Def(to), from, mir.Imm(0), mir.Imm(0)))
	case from.Reg == zero && (width == "W" && m.HasFeature("zcz-gpr32") || width == "X" && m.HasFeature("zcz-gpr64")):
		return one(m.Instr("MOVZ"+width+"i", mir.Def(to), mir.Imm(0), mir.Imm(0)))
	case from.Reg == zero:
		from = mir.Use(zero)
	}
	return one(m.Instr("ORR"+width+"rr", mir.Def(to), mir.Use(zero), from))
}

func (m machine) movePart(opcode string, to mir.Reg, from mir.Operand) *mir.Instr {
	switch opcode {
	case "ORRWrs":
		return m.Instr(opcode, mir.Def(to), mir.Use(m.R("wzr")), from, mir.Imm(0))
	case "ORRXrs":
		return m.Instr(opcode, mir.Def(to), mir.Use(m.R("xzr")), from, mir.Imm(0))
	}
	return m.Instr(opcode, mir.Def(to), mir.Use(from.Reg), from)
}

// copyTuple goes from the last part to the first if a part would otherwise be
// overwritten before it is read.
func (m machine) copyTuple(file regFile, to mir.Reg, from mir.Operand) (moves []*mir.Instr) {
	targets, sources := m.partsOf(file, mir.Def(to)), m.partsOf(file, from)
	for i := range targets {
		moves = append(moves, m.movePart(file.move, targets[i].Reg, sources[i]))
	}
	if slices.ContainsFunc(sources, func(o mir.Operand) bool { return o.Reg == targets[0].Reg }) {
		slices.Reverse(moves)
	}
	return moves
}

func (m machine) copyAcross(to mir.Reg, from mir.Operand) []*mir.Instr {
	in := func(r mir.Reg, class string) bool { return m.Class(class).Contains(r) }
	flags := m.R("nzcv")
	switch {
	case in(to, "fpr64") && from.Reg == m.R("xzr"):
		return one(m.Instr("FMOVD0", mir.Def(to)))
	case in(to, "fpr32") && from.Reg == m.R("wzr"):
		return one(m.Instr("FMOVS0", mir.Def(to)))
	case in(to, "fpr64") && in(from.Reg, "gpr64"):
		return one(m.Instr("FMOVXDr", mir.Def(to), from))
	case in(to, "gpr64") && in(from.Reg, "fpr64"):
		return one(m.Instr("FMOVDXr", mir.Def(to), from))
	case in(to, "fpr32") && in(from.Reg, "gpr32"):
		return one(m.Instr("FMOVWSr", mir.Def(to), from))
	case in(to, "gpr32") && in(from.Reg, "fpr32"):
		return one(m.Instr("FMOVSWr", mir.Def(to), from))
	case to == flags && in(from.Reg, "gpr64"):
		return one(m.Instr("MSR", mir.Imm(flagsSystemRegister), from, mir.Def(flags).With(mir.Implicit)))
	case from.Reg == flags && in(to, "gpr64"):
		return one(m.Instr("MRS", mir.Def(to), mir.Imm(flagsSystemRegister), from.With(mir.Implicit)))
	}
	return nil
}

// widenedTo returns the member of a class that r is a part of, or else r.
func (m machine) widenedTo(class string, r mir.Reg) mir.Reg {
	if i := slices.IndexFunc(m.SuperRegs(r), m.Class(class).Contains); i >= 0 {
		return m.SuperRegs(r)[i]
	}
	return r
}

func (m machine) Jump(to *mir.Block) *mir.Instr { return m.Instr("B", mir.Ref(to)) }
