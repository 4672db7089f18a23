package riscv

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A regFile is a family of registers that are all copied and spilled in the same way.
type regFile uint8

const (
	wholeGPR regFile = iota
	doubleFPR
	singleFPR
	halfFPR
	singleInGPR // with Zfinx
	halfInGPR   // with Zhinx
	pairOfGPRs
	otherFile
)

var files = [otherFile]struct {
	class, load, store string
	bytes              int
}{
	wholeGPR:    {"gpr", "LD", "SD", 8},
	doubleFPR:   {"fpr64", "FLD", "FSD", 8},
	singleFPR:   {"fpr32", "FLW", "FSW", 4},
	halfFPR:     {"fpr16", "FLH", "FSH", 2},
	singleInGPR: {"gprf32", "LW_INX", "SW_INX", 4},
	halfInGPR:   {"gprf16", "LH_INX", "SH_INX", 2},
	pairOfGPRs:  {class: "gprpair"},
}

func (m machine) fileOf(r mir.Reg) regFile {
	for file := range otherFile {
		if m.Class(files[file].class).Contains(r) {
			return file
		}
	}
	return otherFile
}

// Copy keeps src's kill flag. Like LLVM, it keeps renamable only on a general register.
func (m machine) Copy(at *mir.Instr, dst, src mir.Operand) ([]*mir.Instr, error) {
	to, from := mir.Def(dst.Reg), mir.Use(src.Reg).With(src.Flags&mir.Killed)
	general := from.With(src.Flags & mir.Renamable)
	one := func(opcode string, sources ...mir.Operand) ([]*mir.Instr, error) {
		return []*mir.Instr{m.Instr(opcode, append([]mir.Operand{to}, sources...)...)}, nil
	}
	type way struct{ to, from regFile }
	switch (way{m.fileOf(to.Reg), m.fileOf(from.Reg)}) {
	case way{wholeGPR, wholeGPR}:
		return one("ADDI", general, mir.Imm(0))
	case way{singleInGPR, singleInGPR}:
		return one("PseudoMV_FPR32INX", general)
	case way{halfInGPR, halfInGPR}:
		return one("PseudoMV_FPR16INX", general)
	case way{pairOfGPRs, pairOfGPRs}:
		toLow, toHigh := m.halves(to)
		fromLow, fromHigh := m.halves(from)
		return []*mir.Instr{m.Instr("ADDI", toLow, fromLow, mir.Imm(0)), m.Instr("ADDI", toHigh, fromHigh, mir.Imm(0))}, nil
	case way{doubleFPR, doubleFPR}:
		return one("FSGNJ_D", from, from)
	case way{halfFPR, halfFPR}:
		if m.HasFeature("zfh") {
			return one("FSGNJ_H", from, from)
		}
		to.Reg, from.Reg = m.related(m.SuperRegs(to.Reg), singleFPR)[0], m.related(m.SuperRegs(from.Reg), singleFPR)[0]
		fallthrough
	case way{singleFPR, singleFPR}:
		return one("FSGNJ_S", from, from)
	case way{singleFPR, wholeGPR}:
		return one("FMV_W_X", from)
	case way{wholeGPR, singleFPR}:
		return one("FMV_X_W", from)
	case way{doubleFPR, wholeGPR}:
		return one("FMV_D_X", from)
	case way{wholeGPR, doubleFPR}:
		return one("FMV_X_D", from)
	}
	f := at.Block().Function()
	return nil, f.Unsupportedf(at.Pos, "mirrun does not handle copying %s to %s", f.RegName(from.Reg), f.RegName(to.Reg))
}

// related returns those of regs that are in file.
func (m machine) related(regs []mir.Reg, file regFile) (found []mir.Reg) {
	for _, r := range regs {
		if m.fileOf(r) == file {
			found = append(found, r)
		}
	}
	return found
}

// halves splits a pair of general registers. Both halves of the first pair are $x0.
func (m machine) halves(pair mir.Operand) (low, high mir.Operand) {
	parts := m.related(m.SubRegs(pair.Reg), wholeGPR)
	low, high = pair, pair
	low.Reg, high.Reg = parts[0], parts[len(parts)-1]
	return low, high
}

func (m machine) Spill(f *mir.Function, src mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return m.transfer(f, src, class, slot)
}

func (m machine) Reload(f *mir.Function, dst mir.Reg, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return m.transfer(f, mir.Def(dst), class, slot)
}

func (m machine) transfer(f *mir.Function, reg mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	for file := range pairOfGPRs {
		if m.Class(files[file].class).HasSubClass(class) {
			return m.slotTransfer(file, reg, slot), nil
		}
	}
	return nil, f.Unsupportedf(mir.NoPos, "mirrun does not handle spilling a register of class %s", class.Name)
}

// slotTransfer loads reg from slot if it is a def, and else stores it there.
func (m machine) slotTransfer(file regFile, reg mir.Operand, slot *mir.StackObject) *mir.Instr {
	opcode, direction := files[file].store, mir.Store
	if reg.IsDef() {
		opcode, direction = files[file].load, mir.Load
	}
	in := m.Instr(opcode, reg, mir.Ref(slot), mir.Imm(0))
	in.Mem = backend.WholeSlot(direction, slot)
	return in
}

func (m machine) SlotAccess(in *mir.Instr) (backend.SlotAccess, bool) {
	if len(in.Operands) < 3 || in.Operands[0].Sub != 0 || !in.Operands[2].IsImm() || in.Operands[2].Imm != 0 {
		return backend.SlotAccess{}, false
	}
	if slot := in.Operands[1].StackObject(); slot != nil {
		for _, file := range files[:pairOfGPRs] {
			if name := in.Op.Name; name == file.load || name == file.store {
				return backend.SlotAccess{Slot: slot, Bytes: file.bytes, IsStore: name == file.store}, true
			}
		}
	}
	return backend.SlotAccess{}, false
}

func (m machine) Jump(to *mir.Block) *mir.Instr { return m.Instr("PseudoBR", mir.Ref(to)) }

// Expand finds nothing to do: RISC-V's own pseudos wait for later passes of llc.
func (m machine) Expand(*mir.Instr) (bool, error) { return false, nil }

// IsScalable holds for all vector registers, for a vector of fixed width is kept in one too.
func (machine) IsScalable(c *targets.Class) bool {
	return strings.HasPrefix(c.Name, "vr") || strings.HasPrefix(c.Name, "vm")
}
