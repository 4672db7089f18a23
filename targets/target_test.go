package targets_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

func open(t testing.TB, spec targets.Spec) *targets.Target {
	t.Helper()
	target, err := targets.New(spec)
	require.NoError(t, err)
	return target
}

func on(t testing.TB, triple string) *targets.Target {
	t.Helper()
	return open(t, targets.Spec{Triple: triple})
}

var triples = []struct{ given, normal, machine, arch, os string }{
	{"x86_64--", "x86_64-unknown-unknown", "x86", "x86_64", "unknown"},
	{"x86_64-linux", "x86_64-unknown-linux", "x86", "x86_64", "linux"},
	{"x86_64-gnu-linux", "x86_64-unknown-linux-gnu", "x86", "x86_64", "linux"},
	{"x86_64-linux-gnux32", "x86_64-unknown-linux-gnux32", "x86", "x86_64", "linux"},
	{"x86_64h-apple-macos10.15", "x86_64h-apple-macos10.15", "x86", "x86_64", "macosx"},
	{"i686-win32", "i686-unknown-windows-msvc", "x86", "i386", "windows"},
	{"i686-w64-mingw32", "i686-w64-windows-gnu", "x86", "i386", "windows"},
	{"arm64e-apple-ios13.0", "arm64e-apple-ios13.0", "aarch64", "aarch64", "ios"},
	{"arm64_32-apple-watchos", "arm64_32-apple-watchos", "aarch64", "aarch64_32", "watchos"},
	{"armv7s-apple-ios", "armv7s-apple-ios", "arm", "arm", "ios"},
	{"armv7eb-linux-gnueabi", "armv7eb-unknown-linux-gnueabi", "arm", "armeb", "linux"},
	{"thumbv8.1m.main-none-eabi", "thumbv8.1m.main-unknown-none-eabi", "arm", "thumb", "none"},
	{"mipsisa64r6el-linux-gnu", "mipsisa64r6el-unknown-linux-gnu", "mips", "mips64el", "linux"},
	{"ppc64le-linux", "ppc64le-unknown-linux", "powerpc", "powerpc64le", "linux"},
	{"powerpc-ibm-aix7.2", "powerpc-ibm-aix7.2", "powerpc", "powerpc", "aix"},
	{"s390x-ibm-zos", "s390x-ibm-zos", "systemz", "s390x", "zos"},
	{"amdgcn--amdhsa", "amdgcn-unknown-amdhsa", "amdgcn", "amdgcn", "amdhsa"},
	{"r600--", "r600-unknown-unknown", "r600", "r600", "unknown"},
}

func TestTriples(t *testing.T) {
	for _, c := range triples {
		target := on(t, c.given)
		triple := target.Triple()
		assert.Equal(t, []string{c.normal, c.machine, c.arch, c.os}, []string{triple.String(), target.Name(), triple.Arch, triple.OS})
	}
	assert.True(t, on(t, "i686-pc-cygwin").Triple().IsWindows())
	assert.True(t, on(t, "arm64-apple-tvos").Triple().IsDarwin())
	assert.Equal(t, "elf", on(t, "x86_64-pc-windows-elf").Triple().ObjectFormat())
	assert.Equal(t, runtime.GOOS, on(t, "").Triple().OS)
	assert.Equal(t, "i386-apple-darwin", open(t, targets.Spec{Triple: "x86_64-apple-darwin", Arch: "x86"}).Triple().String())
	for _, bad := range []string{"z80", "armv99", "-linux"} {
		_, err := targets.New(targets.Spec{Triple: bad})
		assert.ErrorContains(t, err, "unknown architecture", bad)
	}
}

func TestFeatures(t *testing.T) {
	for _, c := range []struct {
		spec    targets.Spec
		on, off string
	}{
		{targets.Spec{Triple: "x86_64"}, "sse2", "avx"},
		{targets.Spec{Triple: "i686"}, "32bit-mode", "64bit-mode"},
		{targets.Spec{Triple: "x86_64", CPU: "haswell"}, "64bit-mode", "avx512f"},
		{targets.Spec{Triple: "x86_64", CPU: "haswell", Features: "-sse4.1"}, "ssse3", "avx2"},
		{targets.Spec{Triple: "x86_64", Features: "avx2,+nonsense"}, "sse4.2", "nonsense"},
		{targets.Spec{Triple: "thumbv7m"}, "mclass", "neon"},
		{targets.Spec{Triple: "thumb", CPU: "cortex-a8"}, "thumb-mode", "mclass"},
		{targets.Spec{Triple: "riscv64", Features: "+d"}, "f", "32bit"},
		{targets.Spec{Triple: "amdgcn", CPU: "gfx900"}, "wavefrontsize64", "wavefrontsize32"},
		{targets.Spec{Triple: "amdgcn", CPU: "gfx1100"}, "wavefrontsize32", "wavefrontsize64"},
		{targets.Spec{Triple: "amdgcn", CPU: "gfx1100", Features: "+wavefrontsize64"}, "wavefrontsize64", "wavefrontsize32"},
	} {
		target := open(t, c.spec)
		assert.True(t, target.HasFeature(c.on), "%v", c)
		assert.False(t, target.HasFeature(c.off), "%v", c)
	}
}

func TestSubtarget(t *testing.T) {
	root := open(t, targets.Spec{Triple: "x86_64", CPU: "nehalem", Features: "-bmi"})
	sub := root.Subtarget("haswell", "+bmi,+sha")
	assert.Equal(t, "haswell", sub.CPU())
	assert.True(t, sub.HasFeature("sha"))
	assert.False(t, sub.HasFeature("bmi"), "-mattr wins")
	assert.Equal(t, "nehalem", root.Subtarget("", "+sha").CPU())
	assert.Same(t, sub, root.Subtarget("haswell", "+bmi,+sha"))
	assert.Same(t, root, sub.Subtarget("", ""))
	assert.Same(t, root.Opcode("RET64"), sub.Opcode("RET64"))
}

func TestSizes(t *testing.T) {
	for _, c := range []struct {
		triple, features         string
		pointer, function, stack int
	}{
		{"x86_64-linux", "", 64, 1, 16}, {"x86_64-linux-gnux32", "", 32, 1, 16}, {"i686-windows", "", 32, 1, 4},
		{"aarch64", "", 64, 4, 16}, {"thumbv7m-none-eabi", "", 32, 2, 8}, {"armv7-linux-gnueabi", "", 32, 4, 8},
		{"riscv32", "", 32, 4, 16}, {"riscv64", "+c", 64, 2, 16}, {"avr", "", 16, 2, 1},
	} {
		target := open(t, targets.Spec{Triple: c.triple, Features: c.features})
		got := []int{target.PointerBits(), int(target.FunctionAlignment()), int(target.StackAlignment())}
		assert.Equal(t, []int{c.pointer, c.function, c.stack}, got, c.triple)
	}
}

func TestFile(t *testing.T) {
	target := open(t, targets.Spec{File: "data/msp430.txt"})
	assert.Equal(t, "msp430", target.Triple().Arch)
	assert.Equal(t, on(t, "msp430").Opcode("ADD16rr"), target.Opcode("ADD16rr"))

	_, err := targets.New(targets.Spec{File: "data/msp430.txt", Triple: "x86_64"})
	assert.EqualError(t, err, `data/msp430.txt describes msp430, not "x86_64"`)
	_, err = targets.New(targets.Spec{File: "target.go"})
	assert.ErrorContains(t, err, "target.go:2:1: this is not YAML")
}

func TestEqualSpecsShareTheirTarget(t *testing.T) {
	spec := targets.Spec{Triple: "x86_64-linux", Features: "+avx"}
	assert.Same(t, open(t, spec), open(t, spec))
	assert.False(t, on(t, spec.Triple).HasFeature("avx"))
}
