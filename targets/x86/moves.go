package x86

import (
	"github.com/mirrun/mirrun/mir"
)

// A regFile is a family of registers that are all copied in the same way.
type regFile uint8

const (
	otherFile regFile = iota
	gr8File
	gr16File
	gr32File
	gr64File
	mmxFile
	xmmFile
	ymmFile
	zmmFile
	maskFile
)

func (m machine) fileOf(r mir.Reg) regFile {
	for i, class := range [...]string{"gr8", "gr16", "gr32", "gr64", "vr64", "vr128x", "vr256x", "vr512", "vk16"} {
		if m.Class(class).Contains(r) {
			return gr8File + regFile(i)
		}
	}
	return otherFile
}

// Copy keeps src's kill flag. Like LLVM, it drops renamable.
func (m machine) Copy(at *mir.Instr, dst, src mir.Operand) ([]*mir.Instr, error) {
	to, from := dst.Reg, src.Reg
	toFile, fromFile := m.fileOf(to), m.fileOf(from)
	var opcode string
	switch {
	case toFile != fromFile:
		opcode = m.crossingOpcode(toFile, fromFile)
	case (toFile == xmmFile || toFile == ymmFile) && !m.HasFeature("avx512vl") && (m.needsEVEX(to) || m.needsEVEX(from)):
		opcode, to, from = "VMOVAPSZrr", m.widenedTo("vr512", to), m.widenedTo("vr512", from)
	case toFile == gr8File && m.is64Bit() && (m.isHighByte(to) || m.isHighByte(from)):
		if noREX := m.Class("gr8_norex"); noREX.Contains(to) && noREX.Contains(from) {
			opcode = "MOV8rr_NOREX"
		}
	default:
		opcode = m.copyOpcode(toFile)
	}
	if opcode == "" {
		f := at.Block().Function()
		return nil, f.Unsupportedf(at.Pos, "no x86 instruction copies %s to %s", f.RegName(from), f.RegName(to))
	}
	return []*mir.Instr{m.Instr(opcode, mir.Def(to), mir.Use(from).With(src.Flags&mir.Killed))}, nil
}

// copyOpcode returns the move within a file, or "".
func (m machine) copyOpcode(file regFile) string {
	switch file {
	case gr8File:
		return "MOV8rr"
	case gr16File:
		return "MOV16rr"
	case gr32File:
		return "MOV32rr"
	case gr64File:
		return "MOV64rr"
	case mmxFile:
		return "MMX_MOVQ64rr"
	case xmmFile:
		return m.ifFeature("avx512vl", "VMOVAPSZ128rr", m.ifFeature("avx", "VMOVAPSrr", "MOVAPSrr"))
	case ymmFile:
		return m.ifFeature("avx512vl", "VMOVAPSZ256rr", "VMOVAPSYrr")
	case zmmFile:
		return "VMOVAPSZrr"
	case maskFile:
		return m.ifFeature("egpr", "KMOVQkk_EVEX", m.ifFeature("avx512bw", "KMOVQkk", "KMOVWkk"))
	}
	return ""
}

// crossingOpcode returns the move from one file to another, or "".
func (m machine) crossingOpcode(to, from regFile) string {
	type way struct{ to, from regFile }
	switch (way{to, from}) {
	case way{gr64File, maskFile}:
		return m.maskMove("KMOVQrk")
	case way{maskFile, gr64File}:
		return m.maskMove("KMOVQkr")
	case way{gr32File, maskFile}:
		return m.maskMove(m.ifFeature("avx512bw", "KMOVDrk", "KMOVWrk"))
	case way{maskFile, gr32File}:
		return m.maskMove(m.ifFeature("avx512bw", "KMOVDkr", "KMOVWkr"))
	case way{gr64File, xmmFile}:
		return m.byEncoding("MOVPQIto64rr", "VMOVPQIto64rr", "VMOVPQIto64Zrr")
	case way{xmmFile, gr64File}:
		return m.byEncoding("MOV64toPQIrr", "VMOV64toPQIrr", "VMOV64toPQIZrr")
	case way{gr32File, xmmFile}:
		return m.byEncoding("MOVPDI2DIrr", "VMOVPDI2DIrr", "VMOVPDI2DIZrr")
	case way{xmmFile, gr32File}:
		return m.byEncoding("MOVDI2PDIrr", "VMOVDI2PDIrr", "VMOVDI2PDIZrr")
	case way{gr64File, mmxFile}:
		return "MMX_MOVD64from64rr"
	case way{mmxFile, gr64File}:
		return "MMX_MOVD64to64rr"
	}
	return ""
}

func (m machine) ifFeature(feature, with, without string) string {
	if m.HasFeature(feature) {
		return with
	}
	return without
}

// byEncoding picks the newest form of a vector instruction that the subtarget has.
func (m machine) byEncoding(sse, avx, avx512 string) string {
	return m.ifFeature("avx512f", avx512, m.ifFeature("avx", avx, sse))
}

// maskMove returns the form of a KMOV that can name every general register.
func (m machine) maskMove(opcode string) string {
	return m.ifFeature("egpr", opcode+"_EVEX", opcode)
}

func (m machine) isHighByte(r mir.Reg) bool {
	return r.IsPhysical() && m.Class("gr8_abcd_h").Contains(r)
}

// needsEVEX reports whether the vector register r has a number above 15.
func (m machine) needsEVEX(r mir.Reg) bool {
	return !m.Class("vr512_0_15").Contains(m.widenedTo("vr512", r))
}

// widenedTo returns the member of a class that r is a part of, or else r.
func (m machine) widenedTo(class string, r mir.Reg) mir.Reg {
	c := m.Class(class)
	for _, whole := range m.SuperRegs(r) {
		if c.Contains(whole) {
			return whole
		}
	}
	return r
}
