package targets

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
