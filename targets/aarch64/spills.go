package aarch64

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (m machine) Spill(f *mir.Function, src mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return m.transfer(f, mir.Store, src, class, slot)
}

func (m machine) Reload(f *mir.Function, dst mir.Reg, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return m.transfer(f, mir.Load, mir.Def(dst), class, slot)
}

func (m machine) transfer(f *mir.Function, direction mir.MemFlags, reg mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	file := m.fileOfClass(class)
	if file.class == "" || reg.Reg == m.R("sp") || reg.Reg == m.R("wsp") {
		return nil, f.Unsupportedf(reg.Pos, "spilling %s, of class %s, is not supported on AArch64", f.RegName(reg.Reg), class.Name)
	}
	op := m.Opcode(file.store)
	if direction == mir.Load {
		op = m.Opcode(file.load)
	}
	var in *mir.Instr
	switch {
	case file.parts == "":
		if reg.Reg.IsVirtual() && reg.Sub == 0 { // it must not become the stack pointer
			v := f.VReg(reg.Reg)
			if narrower := m.CommonSubClass(v.Class, m.OperandClass(op, 0)); narrower != nil {
				v.Class = narrower
			}
		}
		in = mir.NewInstr(op, reg, mir.Ref(slot), mir.Imm(0))
	case strings.HasPrefix(file.store, "STP"):
		in = mir.NewInstr(op, append(m.partsOf(file, reg), mir.Ref(slot), mir.Imm(0))...)
	default:
		in = mir.NewInstr(op, reg, mir.Ref(slot))
	}
	in.Mem = backend.WholeSlot(direction, slot)
	return in, nil
}

func (m machine) fileOfClass(class *targets.Class) regFile {
	for _, file := range &regFiles {
		if m.Class(file.class).HasSubClass(class) {
			return file
		}
	}
	return regFile{}
}

// partsOf returns an operand like tuple for each of its parts.
func (m machine) partsOf(file regFile, tuple mir.Operand) (parts []mir.Operand) {
	for name := range strings.FieldsSeq(file.parts) {
		index, _ := m.SubIndex(name)
		part := tuple
		if tuple.Reg.IsPhysical() {
			part.Reg = m.SubReg(tuple.Reg, index)
		} else {
			part.Sub = index
			part.Set(mir.Undef, tuple.Has(mir.Define|mir.Undef))
		}
		parts = append(parts, part)
	}
	return parts
}

func (m machine) SlotAccess(in *mir.Instr) (backend.SlotAccess, bool) {
	ops := in.Operands
	if len(ops) < 2 || ops[1].StackObject() == nil || ops[0].Sub != 0 || len(in.Op.Operands) > 2 && (!ops[2].IsImm() || ops[2].Imm != 0) {
		return backend.SlotAccess{}, false
	}
	for _, file := range &regFiles {
		if isStore := in.Op.Name == file.store; isStore || in.Op.Name == file.load {
			return backend.SlotAccess{Slot: ops[1].StackObject(), Bytes: m.ClassBits(m.Class(file.class)) / 8, IsStore: isStore}, true
		}
	}
	return backend.SlotAccess{}, false
}

// IsScalable holds for SVE's vectors and predicates, and SME's tiles.
func (machine) IsScalable(c *targets.Class) bool {
	return slices.ContainsFunc([]string{"zpr", "ppr", "pnr", "mpr"}, func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) })
}
