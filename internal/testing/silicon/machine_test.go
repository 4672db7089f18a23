package silicon

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

// A machine is what the test must know to run a target's instructions.
type machine struct {
	name, arch  string
	files       string // the stem of its files in testdata
	features    string
	driverFlags string
	qemuCPU     string // or "" for Bochs
	takes       string // if not all opcodes of the target are for it, those that are
	leaves      string // and those that are not

	probeLimit, runs int // for each opcode

	integers, vectors string // the registers that driver.c loads, in its order
	vectorBytes       int
	x87, masks        string
	flagsName         string
	flagBits          uint64

	ret  string // returns
	mark string // changes an integer register, and no flag, to show that a branch was not taken

	target    *targets.Target
	registers []slot
	rules     []rule
}

func machines() []*machine {
	const zfinx = `.*IN(32)?X.*|.*Zdinx.*`
	const avx512 = `V.*Z(128|256)?([a-z].*)?|K.*|AVX512.*|CMOV_(VK.*|VR512|.*X)|V?GF2P8.*|V(AES|PCLMUL).*Y.*`
	riscv := func(arch, cpu string) *machine {
		return &machine{
			name: arch, arch: arch, files: "riscv", features: "+m,+a,+f,+d,+zfh,+zba,+zbb,+zbs,-relax", probeLimit: 16, runs: 96,
			qemuCPU:  cpu + ",Zfh=true,zbkb=true,zbkc=true,zbkx=true,zknh=true,zksh=true,xventanacondops=true",
			integers: "x10 x11 x12 x13 x14 x15 x16 x17", vectors: "f10_d f11_d f12_d f13_d f14_d f15_d f16_d f17_d", vectorBytes: 8,
			ret: "PseudoRET", mark: "$x16 = ADDI $x0, 77", leaves: zfinx,
		}
	}
	withZfinx := func(arch, cpu, abi string) *machine {
		m := riscv(arch, cpu)
		m.name, m.takes, m.leaves, m.vectors = arch+"-zfinx", zfinx, "", ""
		m.features, m.qemuCPU, m.driverFlags = "+m,+zdinx,+zhinx,-relax", cpu+",f=false,d=false,zfinx=true,zdinx=true,zhinx=true", "-DFLOATS_IN_INTEGERS -march="+cpu+"im_zfinx -mabi="+abi
		return m
	}
	return []*machine{
		{
			name: "x86", arch: "x86_64", files: "x86", features: "+avx2,+cx16", qemuCPU: "max", leaves: avx512, probeLimit: 16, runs: 64,
			x87:      "st0 st1 st2 st3 st4",
			integers: "rax rcx rdx rsi rdi r8 r9 rbx", vectors: "ymm0 ymm1 ymm2 ymm3 ymm4", vectorBytes: 32,
			flagsName: "eflags", flagBits: 0x8d5, ret: "RET64", mark: "$r9 = MOV64ri 77",
		},
		{
			// Its families have so many opcodes that a few runs of each add up.
			name: "avx512", arch: "x86_64", files: "x86", features: "+avx512vl,+avx512bw,+avx512dq", driverFlags: "-DAVX512", takes: avx512, probeLimit: 2, runs: 8,
			integers: "rax rcx rdx rsi rdi r8 r9 rbx", vectors: "zmm0 zmm1 zmm2 zmm3 zmm4", vectorBytes: 64, masks: "k1 k2 k3 k4",
			flagsName: "eflags", flagBits: 0x8d5, ret: "RET64",
		},
		{
			name: "aarch64", arch: "aarch64", files: "aarch64", features: "+v8.6a,+fullfp16,+mte,+aes", qemuCPU: "max,pauth=off", probeLimit: 16, runs: 64,
			integers: "x0 x1 x2 x3 x4 x5 x6 x7", vectors: "q0 q1 q2 q3 q4 q5 q6 q7", vectorBytes: 16,
			flagsName: "nzcv", flagBits: 0xf0000000, ret: "RET_ReallyLR", mark: "$x6 = MOVZXi 77, 0",
		},
		riscv("riscv64", "rv64"),
		riscv("riscv32", "rv32"),
		withZfinx("riscv64", "rv64", "lp64"),
		withZfinx("riscv32", "rv32", "ilp32"),
	}
}

func (m *machine) triple() string { return m.arch + "-linux-gnu" }

func (m *machine) open(t *testing.T) {
	var err error
	m.target, err = targets.New(targets.Spec{Triple: m.triple(), Features: m.features})
	require.NoError(t, err)
	add := func(names string, at, stride, size int) {
		for i, name := range strings.Fields(names) {
			r, ok := m.target.Reg(name)
			require.True(t, ok, name)
			m.registers = append(m.registers, slot{"$" + name, r, at + i*stride, size})
		}
	}
	add(m.integers, integersAt, m.target.PointerBits()/8, m.target.PointerBits()/8)
	add(m.vectors, vectorsAt, m.vectorBytes, m.vectorBytes)
	add(m.x87, x87At, 16, 10)
	add(m.masks, masksAt, 8, 8)
	add(m.flagsName, flagsAt, 0, 4)
	m.rules = m.readRules(t, "testdata/"+m.files+".operands")
}

// slotsOf returns the registers of the state that r is made of, or nil if it has other parts.
func (m *machine) slotsOf(r targets.Reg) (slots []slot) {
	for _, s := range m.registers {
		if m.target.Overlap(r, s.reg) {
			slots = append(slots, s)
		}
	}
	// The name of a tuple joins those of its members with _.
	if name := m.target.RegName(r); m.files == "aarch64" && len(slots) != strings.Count(name, "_")+1 {
		return nil
	}
	return slots
}
