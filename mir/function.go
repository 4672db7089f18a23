package mir

import (
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/targets"
)

// A Function is a machine function: a header of facts and tables, and blocks.
type Function struct {
	Name       string
	Module     *Module
	Target     *targets.Target // with the CPU and features that the IR function asks for
	Pos        Pos
	Align      uint64 // in bytes; 0 for the target's default
	Properties Properties

	ExposesReturnsTwice bool
	HasWinCFI           bool
	CallsEHReturn       bool
	CallsUnwindInit     bool
	HasEHContTarget     bool
	HasEHScopes         bool
	HasEHFunclets       bool
	IsOutlined          bool
	UsesDebugInstrRef   bool

	VRegs       []VReg // indexed by Reg.Index; add to it with AddVReg
	LiveIns     []Argument
	CalleeSaved []Reg // nil leaves the choice to the calling convention; empty means none
	Frame       Frame
	Constants   []*Constant
	JumpTables  JumpTables

	EntryValues        []EntryValue
	DebugSubstitutions []DebugSubstitution
	MetadataNodes      []MetadataNode

	// TargetInfo is the machineFunctionInfo mapping, whose keys are the target's own.
	TargetInfo Setting

	// ModuleAsm holds lines of assembly that a pass wants outside any function.
	// The printer adds them to the IR module.
	ModuleAsm []string

	Written written.Keys
	Dialect written.Dialect

	first, last *Block
	blockIDs    int

	blockNumbers, vregNumbers numbering
}

// Attribute returns the value of an attribute of f's IR function, such as
// "frame-pointer" or "nounwind", and whether the function has it.
func (f *Function) Attribute(name string) (value string, ok bool) {
	if f.Module == nil {
		return "", false
	}
	return irindex.FunctionOf(f.Module.IR, f.Name).Attribute(name)
}

// Renumber numbers the blocks in layout order and the virtual registers in order
// of creation, which for a parsed function is that of first mention.
func (f *Function) Renumber() {
	f.blockNumbers = numbering{}
	for b := range f.Blocks() {
		b.Number = f.blockNumbers.next
		f.blockNumbers.next++
	}
	for i := range f.VRegs {
		f.VRegs[i].Number = i
	}
	f.vregNumbers = numbering{next: len(f.VRegs)}
}

// An Argument is a physical register that is live into the function.
type Argument struct {
	Reg     Reg
	Virtual Reg // the virtual register that stands for it, or NoReg
	Pos     Pos
	Written written.Keys
}

// A Constant is an entry of the constant pool. As an operand it is %const.ID.
type Constant struct {
	ID             int
	Value          string // a typed constant of LLVM IR, such as "double 3.25"
	Align          uint64 // in bytes; 0 for the type's preferred alignment
	TargetSpecific bool   // Value is in a notation of the target's own
	Pos            Pos
	Written        written.Keys
}

// JumpTables holds the jump tables of a function, which are all of one kind.
type JumpTables struct {
	Kind    JumpTableKind
	Tables  []*JumpTable
	Written written.Keys
}

// A JumpTable lists the destinations of an indirect branch. As an operand it is
// %jump-table.ID.
type JumpTable struct {
	ID      int
	Blocks  []*Block
	Pos     Pos
	Written written.Keys
}

// JumpTableKind says how the entries of a jump table are encoded.
type JumpTableKind uint8

const (
	BlockAddressEntries JumpTableKind = iota
	GPRel64Entries
	GPRel32Entries
	LabelDifference32Entries
	LabelDifference64Entries
	InlineEntries
	Custom32Entries
)

// A Setting is a piece of header that is kept without being interpreted: a
// scalar, or a mapping or list of further settings.
type Setting struct {
	Key     string // "" in a list
	Kind    SettingKind
	Value   string    // of a scalar
	Items   []Setting // of a mapping or a list
	Pos     Pos
	Written written.Style
}

// SettingKind is the shape of a Setting.
type SettingKind uint8

const (
	MapSetting SettingKind = iota
	ListSetting
	ScalarSetting
)

// Item returns the entry of the mapping s that has the given key, or nil.
func (s *Setting) Item(key string) *Setting {
	for i := range s.Items {
		if s.Items[i].Key == key {
			return &s.Items[i]
		}
	}
	return nil
}
