package backend

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Forms knows the ways in which a machine can write each of its operations.
type Forms interface {
	// FormsOf returns all the forms of the operation that op does, its own among them,
	// or nil. The caller must not change them.
	FormsOf(op *targets.Opcode) []*Form

	// Addressing returns the shape of an address.
	Addressing() Addressing

	// IsPinned reports whether the linker needs the access to address to stay in the
	// instruction that has it.
	IsPinned(address []mir.Operand) bool

	// PlainAccess recognizes an instruction that only loads or stores a register.
	PlainAccess(in *mir.Instr) (access PlainAccess, ok bool)

	// Transfer builds such an instruction, a load if reg is a def, for a whole register
	// of class. The address is a multiple of align. It returns nil if there is none.
	Transfer(reg mir.Operand, class *targets.Class, address []mir.Operand, align uint64) *mir.Instr

	// MemoryIsCheap reports whether an operand in memory costs no more than a register.
	MemoryIsCheap() bool
}

// A Kind is where an operand of an operation is.
type Kind uint8

// The kinds of operand.
const (
	Register Kind = iota
	Immediate
	Memory
)

func (k Kind) String() string { return [...]string{"register", "immediate", "memory"}[k] }

// A Form is one way to write an operation. Several forms share an opcode whose
// operands accept several kinds.
type Form struct {
	Operation string
	Op        *targets.Opcode
	Results   int     // how many of the first Places are written
	Places    []Place // by operand of the operation

	NoFold bool // it cannot always stand for the form that has a register instead
}

// A Place is where a form has one operand of its operation. A result and the source
// that is tied to it have the same Start if they are one address.
type Place struct {
	Kind       Kind
	Start, Len int // among the instruction's operands; those that the kind has no use for are $noreg

	Class *targets.Class // of a Register operand

	Bytes    int  // that a Memory operand accesses
	Narrower bool // it may access fewer than Bytes, from the same address
	Align    uint64
}

// Addressing describes the operands of an address.
type Addressing struct {
	// Plain is the address 0 bytes from its first operand, which is a register or a
	// frame index.
	Plain []mir.Operand
	// Offset is the index of the operand that is added to the rest.
	Offset int
}

// A PlainAccess is a load or a store of a register.
type PlainAccess struct {
	Value, Address int // the indices of the register, and of the start of the address
	Bytes          int
	IsStore        bool
}

// SlotAccessOf answers [Moves.SlotAccess] for a machine that has Forms.
func SlotAccessOf(forms Forms, in *mir.Instr) (SlotAccess, bool) {
	access, ok := forms.PlainAccess(in)
	if !ok || in.Operands[access.Value].Sub != 0 || in.Operands[access.Address].StackObject() == nil {
		return SlotAccess{}, false
	}
	for i, want := range forms.Addressing().Plain[1:] {
		if o := &in.Operands[access.Address+1+i]; o.Kind != want.Kind || o.Reg != want.Reg || o.Imm != want.Imm {
			return SlotAccess{}, false
		}
	}
	return SlotAccess{Slot: in.Operands[access.Address].StackObject(), Operand: access.Value, Bytes: access.Bytes, IsStore: access.IsStore}, true
}

// SlotAddress returns the address of the start of slot.
func (a Addressing) SlotAddress(slot *mir.StackObject) []mir.Operand {
	address := slices.Clone(a.Plain)
	address[0] = mir.Ref(slot)
	return address
}

// SlotTransfer answers [Moves.Spill], or [Moves.Reload] if reg is a def, for a machine
// that has Forms. The slot's address will be a multiple of align.
func SlotTransfer(forms Forms, f *mir.Function, reg mir.Operand, class *targets.Class, slot *mir.StackObject, align uint64) (*mir.Instr, error) {
	in := forms.Transfer(reg, class, forms.Addressing().SlotAddress(slot), align)
	if in == nil {
		return nil, f.Unsupportedf(mir.NoPos, "mirrun does not handle spilling a register of class %s", class.Name)
	}
	if in.Mem = WholeSlot(mir.Store, slot); reg.IsDef() {
		in.Mem[0].Flags = mir.Load
	}
	return in, nil
}
