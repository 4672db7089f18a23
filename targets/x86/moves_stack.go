package x86

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (m machine) Spill(f *mir.Function, src mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return m.slotTransfer(f, src, class, slot)
}

func (m machine) Reload(f *mir.Function, dst mir.Reg, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return m.slotTransfer(f, mir.Def(dst), class, slot)
}

func (m machine) slotTransfer(f *mir.Function, reg mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	align := uint64(1)
	if size, _ := m.SpillSize(class); size >= 16 && m.isAlignedSlot(f, slot, uint64(size)) {
		align = uint64(size)
	}
	return backend.SlotTransfer(m, f, reg, class, slot, align)
}

// transferOpcodes returns the load and the store for r, or "" for both.
func (m machine) transferOpcodes(r mir.Reg, class *targets.Class, aligned bool) (load, store string) {
	size, _ := m.SpillSize(class)
	is := func(name string) bool { return m.Class(name).HasSubClass(class) }
	switch {
	case size == 8 && is("gr64"):
		return "MOV64rm", "MOV64mr"
	case size == 4 && is("gr32"):
		return "MOV32rm", "MOV32mr"
	case size == 2 && is("gr16"):
		return "MOV16rm", "MOV16mr"
	case size == 1 && m.is64Bit() && (m.isHighByte(r) || is("gr8_abcd_h")):
		return "MOV8rm_NOREX", "MOV8mr_NOREX"
	case size == 1 && is("gr8"):
		return "MOV8rm", "MOV8mr"

	case size == 4 && is("fr32x"):
		move := m.byEncoding("MOVSS", "VMOVSS", "VMOVSSZ")
		return move + "rm_alt", move + "mr"
	case size == 8 && is("fr64x"):
		move := m.byEncoding("MOVSD", "VMOVSD", "VMOVSDZ")
		return move + "rm_alt", move + "mr"
	case size == 4 && is("fr16x") && m.HasFeature("avx512fp16"):
		return "VMOVSHZrm_alt", "VMOVSHZmr"
	case size == 4 && is("fr16x"):
		return "MOVSHPrm", "MOVSHPmr"
	case size == 16 && is("vr128x"), size == 32 && is("vr256x"), size == 64 && is("vr512"):
		return m.vectorSlotOpcodes(size, aligned)

	case size == 2 && is("vk16"):
		return m.maskMove("KMOVWkm"), m.maskMove("KMOVWmk")
	case size == 4 && is("vk32"):
		return m.maskMove("KMOVDkm"), m.maskMove("KMOVDmk")
	case size == 8 && is("vk64"):
		return m.maskMove("KMOVQkm"), m.maskMove("KMOVQmk")
	case size == 4 && is("vk16pair"):
		return "MASKPAIR16LOAD", "MASKPAIR16STORE"

	case size == 4 && is("rfp32"):
		return "LD_Fp32m", "ST_Fp32m"
	case size == 8 && is("rfp64"):
		return "LD_Fp64m", "ST_Fp64m"
	case size == 10 && is("rfp80"):
		return "LD_Fp80m", "ST_FpP80m"
	case size == 8 && is("vr64"):
		return "MMX_MOVQ64rm", "MMX_MOVQ64mr"
	}
	return "", ""
}

func (m machine) vectorSlotOpcodes(size int, aligned bool) (load, store string) {
	move, suffix := "VMOVUPS", ""
	if aligned {
		move = "VMOVAPS"
	}
	switch {
	case size == 64:
		move += "Z"
	case m.HasFeature("avx512f") && size == 32:
		move, suffix = move+"Z256", m.ifFeature("avx512vl", "", "_NOVLX")
	case m.HasFeature("avx512f"):
		move, suffix = move+"Z128", m.ifFeature("avx512vl", "", "_NOVLX")
	case size == 32:
		move += "Y"
	case !m.HasFeature("avx"):
		move = move[1:]
	}
	return move + "rm" + suffix, move + "mr" + suffix
}

// isAlignedSlot reports whether slot's address will be a multiple of align. Whoever
// makes a slot asks for more than the stack's alignment only if the frame can give it.
func (m machine) isAlignedSlot(f *mir.Function, slot *mir.StackObject, align uint64) bool {
	return slot.Align >= align && (stackAlignment(f) >= align || !slot.Fixed && !backend.HasAttribute(f, "no-realign-stack"))
}

func (m machine) SlotAccess(in *mir.Instr) (backend.SlotAccess, bool) {
	return backend.SlotAccessOf(m, in)
}

// bytesMoved returns the size of a plain load or store, and 0 for any other opcode.
func bytesMoved(opcode string) int {
	for _, variant := range [...]string{"_alt", "_NOREX", "_NOVLX", "_EVEX"} {
		opcode = strings.TrimSuffix(opcode, variant)
	}
	switch opcode {
	case "KMOVBkm", "KMOVBmk":
		return 1
	case "KMOVWkm", "KMOVWmk":
		return 2
	case "KMOVDkm", "KMOVDmk", "LD_Fp32m", "ST_Fp32m", "MASKPAIR16LOAD", "MASKPAIR16STORE":
		return 4
	case "KMOVQkm", "KMOVQmk", "LD_Fp64m", "ST_Fp64m":
		return 8
	case "LD_Fp80m", "ST_FpP80m":
		return 10
	}
	if !strings.HasSuffix(opcode, "rm") && !strings.HasSuffix(opcode, "mr") {
		return 0
	}
	move := strings.TrimPrefix(opcode[:len(opcode)-2], "V")
	switch move {
	case "MOV8":
		return 1
	case "MOV16", "MOVSHZ":
		return 2
	case "MOV32", "MOVSHP", "MOVSS", "MOVSSZ":
		return 4
	case "MOV64", "MOVSD", "MOVSDZ", "MMX_MOVQ64":
		return 8
	}
	size := 16
	switch {
	case strings.HasSuffix(move, "Z"):
		size = 64
	case strings.HasSuffix(move, "Y"), strings.HasSuffix(move, "Z256"):
		size = 32
	}
	if width := strings.IndexAny(move, "YZ"); width >= 0 {
		move = move[:width]
	}
	switch move {
	case "MOVAPS", "MOVUPS", "MOVAPD", "MOVUPD", "MOVDQA", "MOVDQU",
		"MOVDQA32", "MOVDQA64", "MOVDQU8", "MOVDQU16", "MOVDQU32", "MOVDQU64":
		return size
	}
	return 0
}
