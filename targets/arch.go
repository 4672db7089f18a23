package targets

import (
	"slices"
	"strings"
)

// An arch is an architecture as LLVM names it, with the machine that serves it.
type arch struct {
	name, machine string
	// sub tells variants apart in a dump's rules. It is the spelling that
	// tools/machines uses, without name if it starts with that.
	sub       string
	spellings string // other than name
}

var arches = [...]arch{
	{"aarch64", "aarch64", "", "arm64"},
	{"aarch64", "aarch64", "arm64e", "arm64e"},
	{"aarch64", "aarch64", "arm64ec", "arm64ec"},
	{"aarch64_32", "aarch64", "", "arm64_32"},
	{"aarch64_be", "aarch64", "", "arm64eb"},
	{"amdgcn", "amdgcn", "", ""},
	{"arm", "arm", "", ""},
	{"arm", "arm", "v5te", "xscale"},
	{"armeb", "arm", "", ""},
	{"armeb", "arm", "v5te", "xscaleeb"},
	{"avr", "avr", "", ""},
	{"bpfeb", "bpf", "", "bpf_be"},
	{"bpfel", "bpf", "", "bpf bpf_le"},
	{"hexagon", "hexagon", "", ""},
	{"i386", "x86", "", "i486 i586 i686 i786 i886 i986 x86"},
	{"lanai", "lanai", "", ""},
	{"loongarch32", "loongarch", "", ""},
	{"loongarch64", "loongarch", "", ""},
	{"m68k", "m68k", "", ""},
	{"mips", "mips", "", "mipseb mipsallegrex"},
	{"mips", "mips", "isa32r6", "mipsisa32r6 mipsr6"},
	{"mips64", "mips", "", "mips64eb mipsn32"},
	{"mips64", "mips", "mipsisa64r6", "mipsisa64r6 mips64r6 mipsn32r6"},
	{"mips64el", "mips", "", "mipsn32el"},
	{"mips64el", "mips", "mipsisa64r6el", "mipsisa64r6el mips64r6el mipsn32r6el"},
	{"mipsel", "mips", "", "mipsallegrexel"},
	{"mipsel", "mips", "mipsisa32r6el", "mipsisa32r6el mipsr6el"},
	{"msp430", "msp430", "", ""},
	{"nvptx", "nvptx", "", ""},
	{"nvptx64", "nvptx", "", ""},
	{"powerpc", "powerpc", "", "ppc ppc32"},
	{"powerpc", "powerpc", "spe", "powerpcspe"},
	{"powerpc64", "powerpc", "", "ppc64 ppu"},
	{"powerpc64le", "powerpc", "", "ppc64le"},
	{"powerpcle", "powerpc", "", "ppcle ppc32le"},
	{"r600", "r600", "", ""},
	{"riscv32", "riscv", "", ""},
	{"riscv32be", "riscv", "", ""},
	{"riscv64", "riscv", "", ""},
	{"riscv64be", "riscv", "", ""},
	{"s390x", "systemz", "", "systemz"},
	{"sparc", "sparc", "", ""},
	{"sparcel", "sparc", "", ""},
	{"sparcv9", "sparc", "", "sparc64"},
	{"spirv", "spirv", "", "spirv1.5 spirv1.6"},
	{"spirv32", "spirv", "", "spirv32v1.0 spirv32v1.1 spirv32v1.2 spirv32v1.3 spirv32v1.4 spirv32v1.5 spirv32v1.6"},
	{"spirv64", "spirv", "", "spirv64v1.0 spirv64v1.1 spirv64v1.2 spirv64v1.3 spirv64v1.4 spirv64v1.5 spirv64v1.6"},
	{"thumb", "arm", "", ""},
	{"thumbeb", "arm", "", ""},
	{"ve", "ve", "", ""},
	{"wasm32", "wasm", "", ""},
	{"wasm64", "wasm", "", ""},
	{"x86_64", "x86", "", "amd64 x86-64"},
	{"x86_64", "x86", "h", "x86_64h"},
	{"xcore", "xcore", "", ""},
	{"xtensa", "xtensa", "", ""},
}

// armVersions gives the spellings of each version of ARM, the canonical one first.
var armVersions = [...]string{
	"v4 v2 v2a v3 v3m", "v4t", "v5t v5", "v5te v5e", "v5tej", "v6 v6j", "v6k v6hl", "v6kz v6z v6zk", "v6t2",
	"v6m v6sm", "v7a v7 v7l v7hl", "v7ve", "v7r", "v7m", "v7em", "v7s", "v7k", "v8a v8 v8l",
	"v8.1a", "v8.2a", "v8.3a", "v8.4a", "v8.5a", "v8.6a", "v8.7a", "v8.8a", "v8.9a",
	"v9a v9", "v9.1a", "v9.2a", "v9.3a", "v9.4a", "v9.5a", "v9.6a", "v9.7a",
	"v8r", "v8m.base", "v8m.main", "v8.1m.main",
}

// findArch returns an arch with no machine for a spelling that it does not know.
func findArch(spelling string) arch {
	for _, a := range arches {
		if a.name == spelling || hasWord(a.spellings, spelling) {
			return a
		}
	}
	if a, ok := findARM(spelling); ok {
		return a
	}
	return arch{name: spelling}
}

// findARM reads arm or thumb, a version, and "eb" before or after the version.
func findARM(spelling string) (arch, bool) {
	name, version, _ := strings.Cut(spelling, "v")
	version, bigAfter := strings.CutSuffix("v"+version, "eb")
	name, bigBefore := strings.CutSuffix(name, "eb")
	i := slices.IndexFunc(armVersions[:], func(v string) bool { return hasWord(v, version) })
	if i < 0 || name != "arm" && name != "thumb" {
		return arch{}, false
	}
	version, _, _ = strings.Cut(armVersions[i], " ")
	if version == "v6m" {
		name = "thumb"
	}
	if bigBefore || bigAfter {
		name += "eb"
	}
	return arch{name: name, machine: "arm", sub: version}, true
}

func hasWord(words, word string) bool {
	if !strings.Contains(words, word) {
		return false
	}
	for w := range strings.FieldsSeq(words) {
		if w == word {
			return true
		}
	}
	return false
}
