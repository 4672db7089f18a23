package x86

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// longestBareNop is the length beyond which a nop grows by repeating a prefix.
const longestBareNop = 10

// Nops fills count bytes with as few instructions as the CPU decodes quickly.
func (m machine) Nops(pseudo *mir.Instr, count int) ([]*mir.Instr, error) {
	f := pseudo.Block().Function()
	// llc's longer nops have a 64-bit address, which is not valid MIR on x32.
	if count > 2 && m.is64Bit() && m.PointerBits() == 32 {
		return nil, f.Unsupportedf(pseudo.Pos, "xray-expand does not handle %s on x32", pseudo.Op.Name)
	}
	var code []*mir.Instr
	for longest := m.longestNop(f); count > 0; count -= longest {
		code = append(code, m.nop(min(count, longest))...)
	}
	return code, nil
}

func (m machine) longestNop(f *mir.Function) int {
	if !m.is64Bit() {
		return 2
	}
	switch tuning := m.tuning(f); {
	case tuning.HasFeature("fast-7bytenop"):
		return 7
	case tuning.HasFeature("fast-15bytenop"):
		return 15
	case tuning.HasFeature("fast-11bytenop"):
		return 11
	}
	return longestBareNop
}

// tuning returns the machine that f is tuned for, rather than compiled for.
func (m machine) tuning(f *mir.Function) machine {
	cpu, ok := f.Attribute("tune-cpu")
	if !ok {
		if cpu = m.CPU(); cpu == "x86-64" { // what front ends say when they mean no CPU
			cpu = "generic"
		}
	}
	features, _ := f.Attribute("target-features")
	// To a Target, generic is the same as no CPU, but LLVM tunes the two apart.
	switch cpu {
	case "generic":
		features = "+fast-15bytenop," + features
	case "":
		cpu = "i586"
	}
	return machine{backend.Builder{Target: m.Subtarget(cpu, features)}}
}

// nop returns one nop of size bytes. A prefix is an instruction of its own in MIR.
func (m machine) nop(size int) []*mir.Instr {
	// The 2-byte nop could be XCHG16ar, but that would claim to write $ax.
	if size == 2 || size > longestBareNop {
		return append([]*mir.Instr{m.Instr("DATA16_PREFIX")}, m.nop(size-1)...)
	}
	if size == 1 {
		return []*mir.Instr{m.Instr("NOOP")}
	}
	// The others get their length from an address that is never computed.
	form := [...]struct {
		opcode       string
		indexed      bool
		displacement int64
	}{
		3: {"NOOPL", false, 0}, 4: {"NOOPL", false, 8}, 5: {"NOOPL", true, 8}, 6: {"NOOPW", true, 8},
		7: {"NOOPL", false, 512}, 8: {"NOOPL", true, 512}, 9: {"NOOPW", true, 512}, 10: {"NOOPW", true, 512},
	}[size]
	base := mir.Use(m.R("rax")).With(mir.Undef)
	var index, segment mir.Operand
	if form.indexed {
		index = base
	}
	if size == longestBareNop {
		segment = mir.Use(m.R("cs")).With(mir.Undef)
	}
	return []*mir.Instr{m.Instr(form.opcode, base, mir.Imm(1), index, mir.Imm(form.displacement), segment)}
}

func (m machine) Widen(pseudo, next *mir.Instr, size int) ([]*mir.Instr, error) {
	f := pseudo.Block().Function()
	switch length := m.length(next); {
	case length.least >= size:
		return nil, nil
	case !length.exact:
		return nil, f.Errorf(next.Pos, "xray-expand cannot tell whether %s has the %d bytes that PATCHABLE_OP asks for", next.Op.Name, size)
	case size > m.longestNop(f):
		return nil, f.Errorf(pseudo.Pos, "PATCHABLE_OP asks for %d bytes, but the longest nop of this CPU has %d", size, m.longestNop(f))
	case size == 2 && m.usesLegacyHotPatch():
		edi := m.R("edi")
		return []*mir.Instr{m.Instr("MOV32rr_REV", mir.Def(edi), mir.Use(edi).With(mir.Undef))}, nil
	}
	return m.Nops(pseudo, size)
}

// usesLegacyHotPatch reports whether patching tools expect mov edi, edi.
func (m machine) usesLegacyHotPatch() bool {
	triple := m.Triple()
	return !m.is64Bit() && triple.IsWindows() && triple.Env == "msvc" && (m.CPU() == "" || m.CPU() == "pentium3")
}
