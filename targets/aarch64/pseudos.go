package aarch64

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Expand leaves most of AArch64's pseudos alone, as LLVM does until aarch64-expand-pseudo.
func (m machine) Expand(in *mir.Instr) (bool, error) {
	switch {
	case in.Is(targets.LoadStackGuard):
		return true, m.loadStackGuard(in)
	case in.Op.Name == "CATCHRET":
		return false, in.Block().Function().Unsupportedf(in.Pos, "expanding CATCHRET is not supported on AArch64")
	}
	return false, nil
}

// loadStackGuard finds the guard's page or its entry in the GOT, and then loads the guard.
func (m machine) loadStackGuard(in *mir.Instr) error {
	f, r := in.Block().Function(), in.Operands[0].Reg
	ir := irindex.Open(f.Module.IR)
	var guard mir.Global
	named := len(in.Mem) > 0
	if named {
		guard, named = in.Mem[0].Base.(mir.Global)
	}
	_, hasCodeModel := ir.ModuleFlag("Code Model")
	switch kind, _ := ir.ModuleFlag("stack-protector-guard"); {
	case kind == "sysreg":
		return f.Unsupportedf(in.Pos, "a stack guard in a system register is not supported")
	case m.Triple().ObjectFormat() != "elf" || m.PointerBits() != 64:
		return f.Unsupportedf(in.Pos, "on AArch64, LOAD_STACK_GUARD is supported for 64-bit ELF only")
	case !named || !m.Class("gpr64common").Contains(r):
		return f.Unsupportedf(in.Pos, "LOAD_STACK_GUARD needs a 64-bit register and a memory operand that names the guard")
	}
	address, offset := m.Instr("LOADgot", mir.Def(r), m.symbol(guard, "aarch64-got")), mir.Imm(0)
	if isLocal(ir, guard) && !hasCodeModel {
		address, offset = m.Instr("ADRP", mir.Def(r), m.symbol(guard, "aarch64-page")), m.symbol(guard, "aarch64-pageoff", "aarch64-nc")
	}
	load := m.Instr("LDRXui", mir.Def(r), mir.Use(r).With(mir.Killed), offset)
	load.Mem = in.Mem
	in.Replace(address.At(in), load.At(in))
	return nil
}

// isLocal reports whether the variable is sure to be in the same linked file.
func isLocal(ir *irindex.Module, name mir.Global) bool {
	g := ir.Global(name.Name)
	if g == nil || g.Linkage() == "extern_weak" {
		return false
	}
	for word := range strings.FieldsSeq(ir.Text[g.Start:g.End]) {
		switch word {
		case "dso_local", "hidden", "protected", "internal", "private":
			return true
		case "global", "constant":
			return false
		}
	}
	return false
}

func (m machine) symbol(g mir.Global, flags ...string) mir.Operand {
	o := mir.Ref(g)
	direct, bitmask, _ := m.OperandFlags()
	for _, flag := range slices.Concat(direct, bitmask) {
		if slices.Contains(flags, flag.Name) {
			o.TargetFlags |= uint16(flag.Value)
		}
	}
	return o
}
