package targets

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// OpcodeID is LLVM's number for an opcode, as PATCHABLE_RET's operand shows it.
type OpcodeID uint32

// An Opcode describes one kind of instruction. A machine has one Opcode value
// for each, so pointers can be compared.
type Opcode struct {
	ID           OpcodeID
	Name         string        // as MIR spells it
	Pseudo       Pseudo        // which target-independent opcode this is, if any
	Flags        OpcodeFlags   // its properties
	NumDefs      int           // how many of the first Operands are definitions
	Operands     []OperandInfo // the explicit operands; a Variadic opcode takes more
	ImplicitUses []Reg         // registers that it always reads
	ImplicitDefs []Reg         // registers that it always writes
	TargetFlags  uint64        // LLVM's TSFlags, whose meaning is the machine's own
	Size         int           // in bytes; 0 if it varies or is unknown
}

// Has reports whether the opcode has any of the flags.
func (o *Opcode) Has(flags OpcodeFlags) bool { return o.Flags&flags != 0 }

// OperandInfo describes an explicit operand of an opcode. Its register class
// depends on the subtarget: see [Target.OperandClass].
type OperandInfo struct {
	Type         OperandType
	TypeIndex    int  // which generic type or immediate it is, or -1
	TiedTo       int  // the definition that this use shares a register with, or -1
	EarlyClobber bool // written before the uses are read
	Predicate    bool // part of the instruction's predicate
	OptionalDef  bool // a definition that may be $noreg
	TargetType   int  // LLVM's number for the operand's type

	class int32 // a class ID, or a column of the hardware mode's classes; -1 if none
	modal bool  // class is a column
}

// OperandType says what an operand holds.
type OperandType uint8

// The types of operand.
const (
	UnknownOperand    OperandType = iota // anything
	ImmediateOperand                     // a constant or a symbol
	RegisterOperand                      // a register
	MemoryOperand                        // part of an address
	PCRelOperand                         // an address relative to the instruction
	GenericOperand                       // a register with a GlobalISel type
	GenericImmOperand                    // an immediate of a generic opcode
	TargetOperand                        // the machine's own: see [OperandInfo.TargetType]
)

// LLVM numbers the operand types up to PCRelOperand as we do, and then these.
const (
	firstGenericType = 6
	genericImmType   = 12
	firstTargetType  = 13
)

func (m *machine) decodeOpcode(id int) Opcode {
	raw := m.source.Opcode(id)
	op := Opcode{
		ID: OpcodeID(id), Name: raw.Name, Pseudo: Pseudo(max(slices.Index(pseudoNames[:], raw.Name), 0)),
		Flags: OpcodeFlags(raw.Flags), NumDefs: raw.NumDefs, TargetFlags: raw.TargetFlags, Size: raw.Size,
		ImplicitUses: convert[Reg](raw.Uses), ImplicitDefs: convert[Reg](raw.Defs),
		Operands: make([]OperandInfo, len(raw.Operands)),
	}
	for i, operand := range raw.Operands {
		op.Operands[i] = decodeOperand(operand)
	}
	return op
}

func decodeOperand(raw targetdata.Operand) OperandInfo {
	info := OperandInfo{
		TypeIndex: -1, TiedTo: raw.TiedTo, TargetType: raw.Type, class: int32(raw.Class), modal: raw.Modal,
		EarlyClobber: raw.EarlyClobber, Predicate: raw.Predicate, OptionalDef: raw.OptionalDef,
	}
	switch {
	case raw.Type >= firstTargetType:
		info.Type = TargetOperand
	case raw.Type == genericImmType:
		info.Type, info.TypeIndex = GenericImmOperand, 0
	case raw.Type >= firstGenericType:
		info.Type, info.TypeIndex = GenericOperand, raw.Type-firstGenericType
	case raw.Type <= int(PCRelOperand):
		info.Type = OperandType(raw.Type)
	}
	return info
}

// Opcode finds an opcode by its name in MIR. It returns nil if there is none.
func (t *Target) Opcode(name string) *Opcode { return t.opcode.at(t.opcodes.find(name)) }

// OpcodeByID returns the opcode with that ID, or nil if there is none.
func (t *Target) OpcodeByID(id OpcodeID) *Opcode { return t.opcode.at(int(id)) }

// NumOpcodes returns one more than the highest ID.
func (t *Target) NumOpcodes() int { return t.opcode.count }

// OpcodeName returns the name of an opcode without decoding the rest, or "" if there is none.
func (t *Target) OpcodeName(id OpcodeID) string { return t.opcodes.of(int(id)) }

// Pseudo returns the machine's opcode for p, or nil for [NotPseudo].
func (t *Target) Pseudo(p Pseudo) *Opcode {
	if int(p) >= len(pseudoNames) {
		return nil
	}
	return t.Opcode(pseudoNames[p])
}

// ReturnOpcode returns the plain return that XRay looks for. It is nil on
// machines that do not single one out.
func (t *Target) ReturnOpcode() *Opcode {
	if id := t.returnOpcode(); len(id) > 0 {
		return t.opcode.at(id[0])
	}
	return nil
}

// OperandClass returns the class of op's operand i in this subtarget. It is nil
// if the operand has none, or if i is past op's listed operands.
func (t *Target) OperandClass(op *Opcode, i int) *Class {
	if uint(i) >= uint(len(op.Operands)) {
		return nil
	}
	class := int(op.Operands[i].class)
	if op.Operands[i].modal {
		classes := t.operandClasses()
		if uint(class) >= uint(len(classes)) {
			return nil
		}
		class = classes[class]
	}
	return t.class.at(class)
}
