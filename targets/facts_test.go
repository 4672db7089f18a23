package targets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

func reg(t *testing.T, target *targets.Target, name string) targets.Reg {
	t.Helper()
	r, ok := target.Reg(name)
	require.True(t, ok, name)
	return r
}

func index(t *testing.T, target *targets.Target, name string) targets.SubIndex {
	t.Helper()
	i, ok := target.SubIndex(name)
	require.True(t, ok, name)
	return i
}

func TestRegisters(t *testing.T) {
	x86 := on(t, "x86_64")
	rax, eax, al, ah := reg(t, x86, "rax"), reg(t, x86, "eax"), reg(t, x86, "al"), reg(t, x86, "ah")
	assert.True(t, x86.Overlap(rax, ah))
	assert.False(t, x86.Overlap(al, ah))
	assert.False(t, x86.Overlap(targets.VirtualReg(0), targets.VirtualReg(1)))
	assert.Equal(t, []targets.Reg{rax}, x86.SuperRegs(eax))
	assert.Equal(t, eax, x86.SubReg(rax, index(t, x86, "sub_32bit")))
	assert.Equal(t, 32, x86.RegBits(eax))
	high := index(t, x86, "sub_8bit_hi")
	offset, bits := x86.SubIndexRange(high)
	assert.Equal(t, []int{8, 8}, []int{offset, bits})
	assert.Zero(t, x86.SubIndexLanes(high)&x86.SubIndexLanes(index(t, x86, "sub_8bit")))
	assert.Equal(t, 7, targets.VirtualReg(7).Index())

	gpu := on(t, "amdgcn")
	assert.Equal(t, index(t, gpu, "sub3"), gpu.Compose(index(t, gpu, "sub2_sub3"), index(t, gpu, "sub1")))
	arm := on(t, "aarch64")
	assert.True(t, arm.IsConstant(reg(t, arm, "xzr")))
}

func TestDwarfNumbers(t *testing.T) {
	for _, c := range []struct {
		triple, reg string
		number      int
	}{{"x86_64", "rsp", 7}, {"i686-linux", "esp", 4}, {"i686-darwin", "esp", 5}, {"riscv64", "x2", 2}, {"arm", "lr", 14}} {
		target := on(t, c.triple)
		number, _ := target.DwarfNumber(reg(t, target, c.reg))
		assert.Equal(t, c.number, number, "%v", c)
		back, _ := target.DwarfReg(c.number)
		assert.Equal(t, c.reg, target.RegName(back))
	}
}

func TestReserved(t *testing.T) {
	for _, c := range []struct {
		triple, features, reg string
		always, ever          bool
	}{
		{"x86_64", "", "rsp", true, true}, {"x86_64", "", "rbp", false, true}, {"x86_64", "", "rbx", false, true},
		{"x86_64", "", "rax", false, false}, {"i686", "", "r8", true, true},
		{"x86_64", "", "xmm16", true, true}, {"x86_64", "+avx512vl", "xmm16", false, false},
		{"aarch64-linux", "", "x18", false, false}, {"arm64-apple-ios", "", "x18", true, true},
		{"aarch64-linux", "", "fp", false, true}, {"arm64-apple-ios", "", "fp", true, true},
		{"aarch64-linux", "+reserve-x18", "w18", true, true}, {"aarch64-linux", "", "x19", false, true},
		{"riscv64", "", "x8", false, true}, {"riscv64", "+reserve-x20", "x20", true, true},
	} {
		target := open(t, targets.Spec{Triple: c.triple, Features: c.features})
		r := reg(t, target, c.reg)
		assert.Equal(t, []bool{c.always, c.ever}, []bool{target.Reserved(r), target.MayBeReserved(r)}, "%v", c)
	}
}

func TestClasses(t *testing.T) {
	x64, x32 := on(t, "x86_64"), on(t, "i686")
	class, low := x64.Class, index(t, x64, "sub_8bit")
	assert.True(t, class("gr32").HasSubClass(class("gr32_abcd")))
	assert.False(t, class("gr32_abcd").HasSubClass(class("gr32")))
	assert.Same(t, class("gr32_norex_nosp"), x64.CommonSubClass(class("gr32_norex"), class("gr32_nosp")))
	assert.Nil(t, x64.CommonSubClass(class("gr32"), class("gr64")))
	assert.Same(t, class("gr32"), x64.SubClassWith(class("gr32"), low))
	assert.Same(t, class("gr32_abcd"), x32.SubClassWith(class("gr32"), low))
	assert.Same(t, class("gr32"), x64.MatchingSuperClass(class("gr32"), class("gr8"), low))
	assert.Same(t, class("gr32_abcd"), x32.MatchingSuperClass(class("gr32"), class("gr8"), low))
	assert.Same(t, class("gr32"), x64.LargestLegalSuperClass(class("gr32_abcd")))
	assert.Contains(t, x32.AllocationOrder(class("gr8")), reg(t, x32, "ah"))
	assert.NotContains(t, x64.AllocationOrder(class("gr8")), reg(t, x64, "ah"))
	assert.True(t, x64.Bank("gpr").Covers(class("gr64")))
	assert.Equal(t, 64, x64.BankBits(x64.Bank("gpr")))
	for triple, want := range map[string]int{"riscv32": 4, "riscv64": 8} {
		target := on(t, triple)
		size, align := target.SpillSize(target.Class("gpr"))
		assert.Equal(t, []int{want, want, 8 * want}, []int{size, align, target.ClassBits(target.Class("gpr"))})
	}
}

func TestOpcodes(t *testing.T) {
	x86 := on(t, "x86_64")
	add := x86.Opcode("ADD32rr")
	assert.Equal(t, 1, add.NumDefs)
	assert.Equal(t, 0, add.Operands[1].TiedTo)
	assert.Equal(t, []targets.Reg{reg(t, x86, "eflags")}, add.ImplicitDefs)
	assert.Equal(t, "RET64", x86.ReturnOpcode().Name)
	assert.Equal(t, "RET32", on(t, "i686").ReturnOpcode().Name)
	for name, flag := range map[string]targets.OpcodeFlags{
		"G_ADD": targets.Generic, "RET64": targets.Return, "JMP64r": targets.IndirectBranch, "MOV32mr": targets.MayStore,
		"TRAP": targets.Trap, "ADJCALLSTACKDOWN32": targets.FrameSetup, "ADJCALLSTACKUP64": targets.FrameDestroy,
	} {
		assert.True(t, x86.Opcode(name).Has(flag), name)
		assert.False(t, add.Has(flag), name)
	}
	assert.Equal(t, 1, x86.Opcode("G_ZEXT").Operands[1].TypeIndex)
	assert.Nil(t, x86.Opcode("ADD32r"))
	assert.Nil(t, x86.OpcodeByID(targets.OpcodeID(x86.NumOpcodes())))
	assert.Nil(t, x86.Pseudo(targets.NotPseudo))
}

func TestOperandClassFollowsTheHardwareMode(t *testing.T) {
	for triple, want := range map[string]string{"x86_64": "gr64", "i686": "gr32"} {
		target := on(t, triple)
		assert.Equal(t, want, target.OperandClass(target.Opcode("MOV32rm"), 1).Name)
	}
}

func TestMasksAndFlags(t *testing.T) {
	x86 := on(t, "x86_64")
	rbx, rax := reg(t, x86, "rbx"), reg(t, x86, "rax")
	for _, mask := range []*targets.RegMask{x86.RegMask("csr_64"), x86.NewRegMask([]targets.Reg{rbx})} {
		assert.True(t, mask.Preserves(rbx))
		assert.False(t, mask.Preserves(rax))
	}
	direct, bitmask, directMask := on(t, "aarch64").OperandFlags()
	assert.Contains(t, direct, targets.NamedValue{Name: "aarch64-page", Value: 1})
	assert.Contains(t, bitmask, targets.NamedValue{Name: "aarch64-got", Value: 0x10})
	assert.EqualValues(t, 7, directMask)
}

func TestOtherForms(t *testing.T) {
	x86 := on(t, "x86_64")
	op := x86.Opcode
	assert.ElementsMatch(t, []targets.MemoryForm{
		{Register: op("ADD32rr"), Memory: op("ADD32mr"), Load: true, Store: true, TwoAddress: true, NoUnfold: true, Align: 1},
		{Register: op("ADD32rr"), Memory: op("ADD32rm"), Operand: 2, Load: true, Align: 1},
	}, x86.MemoryForms(op("ADD32rr")))
	form, _ := x86.RegisterForm(op("ADDPSrm"))
	assert.Equal(t, targets.MemoryForm{Register: op("ADDPSrr"), Memory: op("ADDPSrm"), Operand: 2, Load: true, Align: 16}, form)

	i, j, _ := x86.CommutableOperands(op("ADD32rr"))
	assert.Equal(t, []int{1, 2}, []int{i, j})
	for _, name := range []string{"SUB32rr", "CMOV32rr", "SHLD32rri8", "CMPPSrri"} {
		_, _, ok := x86.CommutableOperands(op(name))
		assert.False(t, ok, name)
	}
}
