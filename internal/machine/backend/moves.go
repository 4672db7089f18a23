package backend

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Moves gives the instructions that carry a value between registers and the stack.
// They come with no position or debug location, and in no block.
type Moves interface {
	// Copy returns what copies one physical register to another. at is the pseudo
	// that it will stand for, still in its block. src may be marked killed or renamable.
	Copy(at *mir.Instr, dst, src mir.Operand) ([]*mir.Instr, error)

	// Spill returns what stores the register src, of the given class, in slot, and
	// Reload what loads it. Each is one instruction with a frame index and a memory
	// operand. The register may be virtual.
	Spill(f *mir.Function, src mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error)
	Reload(f *mir.Function, dst mir.Reg, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error)

	// SlotAccess recognizes a plain load or store of a whole register at the start of
	// a stack object, such as Spill and Reload make.
	SlotAccess(in *mir.Instr) (access SlotAccess, ok bool)
}

// Scalable knows the register classes whose size is fixed only at run time.
type Scalable interface {
	IsScalable(c *targets.Class) bool
}

// A SlotAccess is a spill or a reload.
type SlotAccess struct {
	Slot    *mir.StackObject
	Operand int // the register that is stored, or the def that is loaded
	Bytes   int
	IsStore bool
}

// Pseudos expands the machine's own pseudo-instructions once registers are allocated.
type Pseudos interface {
	// Expand replaces or rewrites in, and reports whether it was one of them.
	Expand(in *mir.Instr) (expanded bool, err error)
}

// WholeSlot returns the memory operand of a load or store of all of slot.
func WholeSlot(direction mir.MemFlags, slot *mir.StackObject) []mir.MemOperand {
	return []mir.MemOperand{{Flags: direction, Type: mir.Scalar(8 * int(slot.Size)), Base: slot, BaseAlign: max(slot.Align, 1)}}
}
