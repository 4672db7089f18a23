package targets

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// Strings, unlike the files of an embed.FS, are read in place without a copy.
var (
	//go:embed data/aarch64.txt
	aarch64Dump string
	//go:embed data/amdgcn.txt
	amdgcnDump string
	//go:embed data/arm.txt
	armDump string
	//go:embed data/avr.txt
	avrDump string
	//go:embed data/bpf.txt
	bpfDump string
	//go:embed data/hexagon.txt
	hexagonDump string
	//go:embed data/lanai.txt
	lanaiDump string
	//go:embed data/loongarch.txt
	loongarchDump string
	//go:embed data/m68k.txt
	m68kDump string
	//go:embed data/mips.txt
	mipsDump string
	//go:embed data/msp430.txt
	msp430Dump string
	//go:embed data/nvptx.txt
	nvptxDump string
	//go:embed data/powerpc.txt
	powerpcDump string
	//go:embed data/r600.txt
	r600Dump string
	//go:embed data/riscv.txt
	riscvDump string
	//go:embed data/sparc.txt
	sparcDump string
	//go:embed data/spirv.txt
	spirvDump string
	//go:embed data/systemz.txt
	systemzDump string
	//go:embed data/ve.txt
	veDump string
	//go:embed data/wasm.txt
	wasmDump string
	//go:embed data/x86.txt
	x86Dump string
	//go:embed data/xcore.txt
	xcoreDump string
	//go:embed data/xtensa.txt
	xtensaDump string
)

type builtin struct {
	name string
	arch string // the one that Spec.Arch means by name, unless name is an architecture
	dump *string

	once    sync.Once
	machine *machine
}

var builtins = [...]builtin{
	{name: "aarch64", dump: &aarch64Dump},
	{name: "amdgcn", dump: &amdgcnDump},
	{name: "arm", dump: &armDump},
	{name: "avr", dump: &avrDump},
	{name: "bpf", dump: &bpfDump},
	{name: "hexagon", dump: &hexagonDump},
	{name: "lanai", dump: &lanaiDump},
	{name: "loongarch", arch: "loongarch64", dump: &loongarchDump},
	{name: "m68k", dump: &m68kDump},
	{name: "mips", dump: &mipsDump},
	{name: "msp430", dump: &msp430Dump},
	{name: "nvptx", dump: &nvptxDump},
	{name: "powerpc", dump: &powerpcDump},
	{name: "r600", dump: &r600Dump},
	{name: "riscv", arch: "riscv64", dump: &riscvDump},
	{name: "sparc", dump: &sparcDump},
	{name: "spirv", dump: &spirvDump},
	{name: "systemz", dump: &systemzDump},
	{name: "ve", dump: &veDump},
	{name: "wasm", arch: "wasm32", dump: &wasmDump},
	{name: "x86", dump: &x86Dump},
	{name: "xcore", dump: &xcoreDump},
	{name: "xtensa", dump: &xtensaDump},
}

// Names lists LLVM's machines. Each name also serves as [Spec.Arch].
func Names() []string {
	names := make([]string, len(builtins))
	for i := range builtins {
		names[i] = builtins[i].name
	}
	return names
}

// findBuiltin returns nil if there is no such machine.
func findBuiltin(name string) *builtin {
	if i := slices.Index(Names(), name); i >= 0 {
		return &builtins[i]
	}
	return nil
}

func (b *builtin) open() *machine {
	b.once.Do(func() { b.machine = newMachine(targetdata.Open(*b.dump)) })
	return b.machine
}
