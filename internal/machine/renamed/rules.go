package renamed

import "github.com/mirrun/mirrun/internal/machine/gop"

// A rule turns a name that matches old as a whole into now. The first rule wins whose
// result the target has.
type rule struct {
	kind     Kind
	machine  string // "" for all
	old, now string
	note     note
}

type note uint8

const (
	same        note = iota // nothing but the name changed
	doubtful                // see Change
	conditional             // the first group is one of conditions
)

// conditions has x86's, in the order of their codes.
const conditions = "O NO B AE E NE BE A S NS P NP L GE LE G"

var rules = [...]rule{
	{HeaderKey, "", `hasEHCatchret`, "hasEHContTarget", same},
	{HeaderKey, "aarch64", `stackSizeSVE`, "stackSizeZPR", same}, // which holds the predicates too, unless they are split off
	{Pass, "", `simple-register-coalescing`, "register-coalescer", same},
	{Intrinsic, "", `llvm\.experimental\.(.*)`, "llvm.${1}", same},
	{Intrinsic, "", `llvm\.flt\.rounds`, "llvm.get.rounding", same},
	{Opcode, "", `G_GEP`, string(gop.PtrAdd), same},
	{Opcode, "", `G_PTR_MASK`, string(gop.PtrMask), doubtful}, // took a count of bits, not a mask
	{Opcode, "", `Int_MemBarrier|CompilerBarrier`, "MEMBARRIER", same},

	{Opcode, "x86", `([LI]?RETI?)Q`, "${1}64", same},
	{Opcode, "x86", `([LI]?RETI?)L`, "${1}32", same},
	{Opcode, "x86", `([LI]?RETI?)W`, "${1}16", same},
	{Opcode, "x86", `((?:ADD|SUB|AND|OR|XOR|CMP|ADC|SBB)64[rm]i)`, "${1}32", doubtful},
	{Opcode, "x86", `J([A-Z]+)(_[124])`, "JCC${2}", conditional},
	{Opcode, "x86", `SET([A-Z]+)([rm])`, "SETCC${2}", conditional},
	{Opcode, "x86", `CMOV([A-Z]+)(\d+r[rm])`, "CMOV${2}", conditional},
	{Opcode, "x86", `ADD(16|32)ri8_DB`, "ADD${1}ri_DB", same},
	{Opcode, "x86", `ADD64ri8_DB`, "ADD64ri32_DB", same},
	{Opcode, "x86", `PUSHi(16|32)`, "PUSH${1}i", same},
	{Opcode, "x86", `MMX_MOVD64from64rm`, "MMX_MOVD64from64mr", same},
	// Names came to show every operand: i for an immediate, k for a mask.
	{Opcode, "x86", `(V?AESKEYGENASSIST)128(r[rm])`, "${1}${2}i", same},
	{Opcode, "x86", `(V(?:EXTRACT|INSERT)[FI]\d\d)x(\dZ(?:256)?[rm][rm])(k?z?)`, "${1}X${2}i${3}", same},
	{Opcode, "x86", `((?:V|MMX_)?(?:P?EXTR|P?INS|PCLMUL|PCMP[EI]STR|PERM2|SM3RNDS2|CMPS[SDH])[A-Z\d]*[rm][rm])(b?k?z?(?:_REV|_Int)?)`, "${1}i${2}", same},
	{Opcode, "x86", `(VCMPS[SDH]Zr[rm])(b?)_Intk`, "${1}i${2}k_Int", same},
	{Opcode, "x86", `(V?ROUND[PS][SD]Y?[rm])(_Int)?`, "${1}i${2}", same},
	{Opcode, "x86", `(VRNDSCALES[SDH]Z)([rm])(b?)(?:(_Int)(k?z?))?`, "${1}r${2}i${3}${5}${4}", same},
	{Opcode, "x86", `(VFPCLASS[PS][SDH]Z\d*)r([rm]b?)(k?)`, "${1}${2}i${3}", same},
	{Opcode, "x86", `(V\w+)_Int(kz?)`, "${1}${2}_Int", same},
	{Opcode, "x86", `(VP?BLENDV[A-Z]+r[rm])`, "${1}r", same},
	{Opcode, "x86", `(VPCMPU?[DQ]Z\d*rm)ib(k?)`, "${1}bi${2}", same},
	{Opcode, "x86", `(VPDP[A-Z]+\d*)([rm]b?k?z?)`, "${1}r${2}", same},
	{Opcode, "x86", `(VPERM[IT]2(?:[BWDQ]|P[SD]))((?:128|256)?r[rm]b?k?z?)`, "${1}Z${2}", same},
	{Opcode, "x86", `VBROADCAST[FI]128`, "${0}rm", same},
	{Opcode, "x86", `(VBROADCAST[FI]64X2Z)128(rmk?z?)`, "${1}256${2}", same}, // it always wrote 256 bits
	{Opcode, "x86", `(VBROADCAST[FI]\d\dX\d)(rmk?z?)`, "${1}Z${2}", same},
	{Opcode, "x86", `(K[A-Z]+)rr`, "${1}kk", same},
	{Opcode, "x86", `(KSHIFT[A-Z]+)ri`, "${1}ki", same},
	{Opcode, "x86", `(VPMOV[BWDQ]2MZ\d*)rr`, "${1}kr", same},
	{Opcode, "x86", `(VPMOVM2[BWDQ]Z\d*)rr`, "${1}rk", same},

	{Opcode, "aarch64", `(\w+)_(UNDEF|ZERO)_([BHSD])`, "${1}_${3}_${2}", same},
	{Opcode, "aarch64", `(\w+_SCALED)_SCALED_REAL`, "${1}", same},
	{Opcode, "aarch64", `(\w+)_(?:REAL|NAME)`, "${1}", same},
	{Opcode, "aarch64", `(STZ?2?G)Offset`, "${1}i", same},
	{Opcode, "aarch64", `([SU]DOT_ZZZI?)_S`, "${1}_BtoS", same},
	{Opcode, "aarch64", `([SU]DOT_ZZZI?)_D`, "${1}_HtoD", same},
	{Opcode, "aarch64", `(SQRDML[AS]H)(i\d\d_indexed)`, "${1}v1${2}", same},
	{Opcode, "aarch64", `PRFS_PRR`, "PRFW_PRR", same},
	{Opcode, "aarch64", `TCRETURNriBTI`, "TCRETURNrix16x17", same},
	{Class, "aarch64", `rtcgpr64`, "tcgprx16x17", same},

	{Opcode, "riscv", `(\w+)_AQ_RL`, "${1}_AQRL", same},
	{Opcode, "riscv", `CV_SLET(U?)`, "CV_SLE${1}", same},
	{Opcode, "riscv", `C_MOP(\d+)`, "C_MOP_${1}", same},
	{Opcode, "riscv", `MOP(RR?)(\d+)`, "MOP_${1}_${2}", same},
	{Opcode, "riscv", `(Pseudo)?((?:VC|VQMACC[SU]*|VFNRCLIP)_\w+|VFWMACC_4x4x4\w*)`, "${1}SF_${2}", same},
	{Opcode, "riscv", `(Pseudo)?THVdot(\w+)`, "${1}TH_${2}", same},
	{Opcode, "riscv", `PseudoRVVInitUndefM\d`, "INIT_UNDEF", same},
	{OperandFlag, "riscv", `riscv-plt`, "riscv-call", same},
	{Register, "riscv", `vcix_state`, "sf_vcix_state", same},
	{Class, "riscv", `vm`, "vr", same},
	{Class, "riscv", `gprf64`, "gpr", same},
	{Class, "riscv", `gprpf64`, "gprpair", same},

	{RegMask, "amdgcn", `csr_amdgpu_highregs`, "csr_amdgpu", same},
}
