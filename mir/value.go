package mir

import (
	"math/big"

	"github.com/mirrun/mirrun/targets"
)

// A Value is what an operand holds when it is neither a register nor a plain
// immediate, or what a memory operand is based on. Its types are those below,
// Metadata, *Block, *StackObject, *Constant, *JumpTable, *CFI and InstrRef.
type Value interface{ isValue() }

// An IRName refers to something in the IR module: by name, or by number if the
// name is empty.
type IRName struct {
	Name   string
	Number int
}

type (
	// A Global is a function or variable of the IR module: @name.
	Global IRName

	// An IRValue is an argument or instruction of the IR function: %ir.name.
	IRValue IRName

	// An IRConstant is a typed constant of LLVM IR, written in backquotes.
	IRConstant string

	// An ExternalSymbol is a symbol that the IR module does not declare: &name.
	ExternalSymbol string

	// A Label is a symbol of the assembler: <mcsymbol name>.
	Label string

	// A BlockAddress is the address of a block of an IR function.
	BlockAddress struct {
		Function Global
		Block    IRName
	}

	// A TypedInt is an integer with a width, such as i32 -1.
	TypedInt struct {
		Bits  int
		Value *big.Int // signed, and within the width
	}

	// A Float is a floating-point immediate, as the bits of its format.
	Float struct {
		Format    FloatFormat
		High, Low uint64
	}

	// A RegMask stands on a call, and clobbers every register it does not preserve.
	RegMask struct{ *targets.RegMask }

	// LiveOut lists the registers that are live after a patch point.
	LiveOut []Reg

	// A TargetIndex is a location that the target defines, by its number there.
	TargetIndex uint32

	// An Intrinsic is the name of one, such as llvm.returnaddress.
	Intrinsic string

	// A ShuffleMask gives the source lane of each lane, or -1 for any.
	ShuffleMask []int

	// A LaneMask selects parts of a register.
	LaneMask uint64

	// A CallEntry is the memory that holds the address of a Global or an ExternalSymbol.
	CallEntry struct{ Callee Value }

	// A CustomMemory is memory that the target defines, by its name there.
	CustomMemory string
)

// AllLanes is the whole of a register.
const AllLanes = ^LaneMask(0)

// FloatFormat is a floating-point type of LLVM IR.
type FloatFormat uint8

const (
	Half FloatFormat = iota
	BFloat
	Single
	Double
	X86FP80
	FP128
	PPCFP128
)

// A Region is memory that the backend itself lays out.
type Region uint8

const (
	StackRegion Region = iota
	GOTRegion
	JumpTableRegion
	ConstantPoolRegion
)

// A Predicate is the condition of a generic comparison.
type Predicate uint8

const (
	FloatFalse Predicate = iota
	FloatOEQ
	FloatOGT
	FloatOGE
	FloatOLT
	FloatOLE
	FloatONE
	FloatORD
	FloatUNO
	FloatUEQ
	FloatUGT
	FloatUGE
	FloatULT
	FloatULE
	FloatUNE
	FloatTrue
	IntEQ
	IntNE
	IntUGT
	IntUGE
	IntULT
	IntULE
	IntSGT
	IntSGE
	IntSLT
	IntSLE
)

// IsInteger reports whether p compares integers.
func (p Predicate) IsInteger() bool { return p >= IntEQ }

func (*Block) isValue()          {}
func (*StackObject) isValue()    {}
func (*Constant) isValue()       {}
func (*JumpTable) isValue()      {}
func (*CFI) isValue()            {}
func (Global) isValue()          {}
func (IRValue) isValue()         {}
func (IRConstant) isValue()      {}
func (ExternalSymbol) isValue()  {}
func (Label) isValue()           {}
func (BlockAddress) isValue()    {}
func (TypedInt) isValue()        {}
func (Float) isValue()           {}
func (RegMask) isValue()         {}
func (LiveOut) isValue()         {}
func (TargetIndex) isValue()     {}
func (Intrinsic) isValue()       {}
func (ShuffleMask) isValue()     {}
func (LaneMask) isValue()        {}
func (CallEntry) isValue()       {}
func (CustomMemory) isValue()    {}
func (Region) isValue()          {}
func (Predicate) isValue()       {}
func (InstrRef) isValue()        {}
func (MetadataID) isValue()      {}
func (MetadataAddress) isValue() {}
func (*DIExpression) isValue()   {}
func (*DILocation) isValue()     {}
