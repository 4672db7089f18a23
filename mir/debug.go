package mir

import "github.com/mirrun/mirrun/internal/text/written"

// Metadata is a metadata node: a MetadataID, a *DIExpression, a *DILocation or a
// MetadataAddress. nil is no node.
type Metadata interface {
	Value
	isMetadata()
}

// A MetadataID is !N, a node of the IR module or of the function's MetadataNodes.
type MetadataID int

// A MetadataAddress is <0x…>, which llc prints for a node that has no number.
// The node's contents are lost.
type MetadataAddress uint64

// A DIExpression says how to compute a variable from its location.
type DIExpression struct {
	Terms []DITerm
}

// A DITerm is a DWARF keyword such as DW_OP_deref, or else a number.
type DITerm struct {
	Keyword string
	Number  uint64
}

// A DILocation is a source location written in place.
type DILocation struct {
	Line, Column        uint64
	Scope, InlinedAt    Metadata
	ImplicitCode        bool
	AtomGroup, AtomRank uint64
}

func (MetadataID) isMetadata()      {}
func (MetadataAddress) isMetadata() {}
func (*DIExpression) isMetadata()   {}
func (*DILocation) isMetadata()     {}

// A MetadataNode is a tuple that the backend made and the IR module lacks.
type MetadataNode struct {
	ID       MetadataID
	Distinct bool
	Elements []MetadataElement
}

// A MetadataElement is a node, or else a string.
type MetadataElement struct {
	Node Metadata
	Text string
}

// A DebugVariable ties storage to a variable of the source program.
type DebugVariable struct {
	Variable, Expression, Location Metadata
}

// An EntryValue is a variable found from what a register held on entry.
type EntryValue struct {
	Reg       Reg
	Variables []DebugVariable
}

// An InstrRef names an operand of the instruction with a given DebugNumber.
type InstrRef struct {
	Instr, Operand uint64
}

// A DebugSubstitution redirects references to a value whose instruction was replaced.
type DebugSubstitution struct {
	From, To InstrRef
	SubIndex uint64 // the part of To that is meant; 0 for all of it
}

// A CallSite holds what debug info and call graphs want to know of a call.
type CallSite struct {
	Arguments     []ForwardedArgument
	CalleeTypeIDs []uint64
	Written       written.Keys
}

// A ForwardedArgument says which register carries an argument of a call.
type ForwardedArgument struct {
	Index uint64
	Reg   Reg
}

// A CalledGlobal names the callee of a call, for Windows import call optimization.
type CalledGlobal struct {
	Callee string
	Flags  uint64
}
