package x86

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
)

const (
	alwaysTrue     = 0x0f // the predicate of VCMPPS
	allOnesOfThree = 0xff // the truth table of VPTERNLOG
)

// expandVector is Expand for the pseudos of vector and mask registers.
func (m machine) expandVector(in *mir.Instr) bool {
	switch name := in.Op.Name; name {
	case "MMX_SET0":
		m.combineWithItself(in, "MMX_PXORrr")
	case "V_SET0", "FsFLD0SH", "FsFLD0SS", "FsFLD0SD", "FsFLD0F128":
		m.combineWithItself(in, m.ifFeature("avx", "VXORPSrr", "XORPSrr"))
	case "AVX_SET0":
		m.narrowResult(in, "sub_xmm")
		m.combineWithItself(in, "VXORPSrr")
	case "AVX512_128_SET0", "AVX512_256_SET0", "AVX512_512_SET0",
		"AVX512_FsFLD0SH", "AVX512_FsFLD0SS", "AVX512_FsFLD0SD", "AVX512_FsFLD0F128":
		m.zeroWithAVX512(in)

	case "V_SETALLONES":
		m.combineWithItself(in, m.ifFeature("avx", "VPCMPEQDrr", "PCMPEQDrr"))
	case "AVX1_SETALLONES":
		m.combineWithItself(in, "VCMPPSYrri")
		in.Add(mir.Imm(alwaysTrue))
	case "AVX2_SETALLONES":
		m.combineWithItself(in, "VPCMPEQDYrr")
	case "AVX512_128_SETALLONES":
		m.onesWithAVX512(in, "VPCMPEQDrr", "VPTERNLOGDZ128rri")
	case "AVX512_256_SETALLONES":
		m.onesWithAVX512(in, "VPCMPEQDYrr", "VPTERNLOGDZ256rri")
	case "AVX512_512_SETALLONES":
		m.onesByTruthTable(in, "VPTERNLOGDZrri")
	case "AVX512_512_SEXT_MASK_32":
		m.onesUnderMask(in, "VPTERNLOGDZrrikz")
	case "AVX512_512_SEXT_MASK_64":
		m.onesUnderMask(in, "VPTERNLOGQZrrikz")

	// $k0 cannot be a write mask, so it is the least likely to be waited for.
	case "KSET0B", "KSET0W", "KSET0D", "KSET0Q":
		m.become(in, "KXOR"+strings.TrimPrefix(name, "KSET0")+"kk", undefined(m.R("k0")), undefined(m.R("k0")))
	case "KSET1B", "KSET1W", "KSET1D", "KSET1Q":
		m.become(in, "KXNOR"+strings.TrimPrefix(name, "KSET1")+"kk", undefined(m.R("k0")), undefined(m.R("k0")))

	case "VMOVAPSZ128rm_NOVLX", "VMOVUPSZ128rm_NOVLX":
		m.loadWithoutVLX(in, name[:len("VMOVAPS")]+"rm", "VBROADCASTF32X4Zrm")
	case "VMOVAPSZ256rm_NOVLX", "VMOVUPSZ256rm_NOVLX":
		m.loadWithoutVLX(in, name[:len("VMOVAPS")]+"Yrm", "VBROADCASTF64X4Zrm")
	case "VMOVAPSZ128mr_NOVLX", "VMOVUPSZ128mr_NOVLX":
		m.storeWithoutVLX(in, name[:len("VMOVAPS")]+"mr", "VEXTRACTF32X4Zmri")
	case "VMOVAPSZ256mr_NOVLX", "VMOVUPSZ256mr_NOVLX":
		m.storeWithoutVLX(in, name[:len("VMOVAPS")]+"Ymr", "VEXTRACTF64X4Zmri")
	case "MOVSHPrm":
		m.become(in, m.singleMove(in.Operands[0].Reg)+"rm")
	case "MOVSHPmr":
		m.become(in, m.singleMove(in.Operands[addressLength].Reg)+"mr")
	default:
		return false
	}
	return true
}

func (m machine) zeroWithAVX512(in *mir.Instr) {
	result := &in.Operands[0]
	if !m.HasFeature("avx512vl") && m.needsEVEX(result.Reg) {
		rename(result, m.widenedTo("vr512", result.Reg))
		m.combineWithItself(in, "VPXORDZrr")
		return
	}
	if m.fileOf(result.Reg) != xmmFile {
		m.narrowResult(in, "sub_xmm")
	}
	m.combineWithItself(in, m.ifFeature("avx512vl", "VPXORDZ128rr", "VXORPSrr"))
}

func (m machine) onesWithAVX512(in *mir.Instr, compare, ternary string) {
	if m.needsEVEX(in.Operands[0].Reg) {
		m.onesByTruthTable(in, ternary)
	} else {
		m.combineWithItself(in, compare)
	}
}

func (m machine) onesByTruthTable(in *mir.Instr, opcode string) {
	input := undefined(in.Operands[0].Reg)
	m.become(in, opcode, input, input, input, mir.Imm(allOnesOfThree))
}

func (m machine) onesUnderMask(in *mir.Instr, opcode string) {
	input, mask := undefined(in.Operands[0].Reg), in.Operands[1]
	in.RemoveOperand(1)
	m.become(in, opcode, input, mask, input, input, mir.Imm(allOnesOfThree))
}

// Without VLX, only a 512-bit instruction can name a register above 15.
func (m machine) loadWithoutVLX(in *mir.Instr, move, broadcast string) {
	if result := &in.Operands[0]; m.needsEVEX(result.Reg) {
		rename(result, m.widenedTo("vr512", result.Reg))
		move = broadcast
	}
	m.become(in, move)
}

func (m machine) storeWithoutVLX(in *mir.Instr, move, extract string) {
	if value := &in.Operands[addressLength]; m.needsEVEX(value.Reg) {
		rename(value, m.widenedTo("vr512", value.Reg))
		m.become(in, extract, mir.Imm(0))
	} else {
		m.become(in, move)
	}
}

// singleMove returns the shortest move of 32 bits that can name r.
func (m machine) singleMove(r mir.Reg) string {
	if m.needsEVEX(r) {
		return "VMOVSSZ"
	}
	return m.ifFeature("avx", "VMOVSS", "MOVSS")
}
