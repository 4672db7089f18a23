// Package targetdata supplies the raw facts of a machine to package targets.
// [Source] is what a description must answer; [Dump] answers from the text that
// tools/dumper prints.
package targetdata

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// A Table is a kind of thing that a machine numbers from 0 and names.
type Table uint8

// The tables. Register 0 and sub-register index 0 mean none. Units have no names.
const (
	Opcodes Table = iota
	Registers
	SubIndices
	Classes
	Banks
	Masks
	Features
	CPUs
	Units
	numTables
)

// A Source describes a machine. Callers pass only IDs below [Source.Count], and
// keep what they get, so a Source need not be fast twice. It must be safe for
// concurrent use.
type Source interface {
	// Machine returns its name and architectures, the default one first.
	Machine() (name string, arches []string)

	Count(Table) int
	Name(t Table, id int) string
	Find(t Table, name string) (id int, ok bool)

	Opcode(id int) Opcode
	Register(id int) Register
	SubIndex(id int) SubIndex
	Class(id int) Class
	Feature(id int) Feature
	// Members returns the classes of a bank, the registers that a mask
	// preserves, or the features of a CPU.
	Members(t Table, id int) []int
	// SuperClasses returns the classes whose sub-registers at index are all in class.
	SuperClasses(class, index int) []int

	Values(ValueKind) []NamedValue
	// DirectMask returns the bits of an operand's flags that hold a direct flag.
	DirectMask() uint32

	MemoryForms(opcode int) []MemoryForm
	RegisterForm(opcode int) (MemoryForm, bool)
	Commutable(opcode int) (i, j int, ok bool)

	// Numbers and Text return a setting's value in a subtarget, or nothing.
	Numbers(Setting, Subtarget) []int
	Text(Setting, Subtarget) string
	// Set is Numbers for IDs in no order, of which a GPU reserves ten thousand.
	Set(Setting, Subtarget) *bitset.BitSet
}

// An Opcode has the fields of targets.Opcode.
type Opcode struct {
	Name               string
	Flags, TargetFlags uint64
	Size, NumDefs      int
	Operands           []Operand
	Uses, Defs         []int
}

// An Operand is an explicit operand of an opcode.
type Operand struct {
	Type   int  // LLVM's operand type
	Class  int  // -1 if none
	Modal  bool // Class is an index into the setting OperandClasses
	TiedTo int  // -1 if none

	Predicate, OptionalDef, EarlyClobber bool
}

// A Register is a physical register.
type Register struct {
	MinimalClass int // -1 if it is in none
	Constant     bool
	Units        []int // ascending
	SubRegs      []int
	SubIndices   []int // of each of SubRegs
	SuperRegs    []int
}

// A SubIndex names a part of a register.
type SubIndex struct {
	Lanes    uint64
	Composed []int // by the index that is applied next
	Classes  []int // those whose registers all have this part
}

// A Class is a register class.
type Class struct {
	SourceName  string
	Name        string
	Allocatable bool
	Regs        []int
	SubClasses  []int // itself included; larger classes have lower IDs
}

// A Feature lists all that it implies and all that imply it, itself included.
type Feature struct{ Implies, ImpliedBy []int }

// A ValueKind is a family of the machine's own names in MIR.
type ValueKind string

// The kinds of named value.
const (
	DirectFlags   ValueKind = "direct"
	BitmaskFlags  ValueKind = "bitmask"
	MemoryFlags   ValueKind = "memory"
	TargetIndices ValueKind = "index"
	CPUAliases    ValueKind = "cpu" // other names for entries of [CPUs]
)

// A NamedValue is a number with its spelling in MIR.
type NamedValue struct {
	Name  string
	Value uint32
}

// A MemoryForm has the fields of targets.MemoryForm.
type MemoryForm struct {
	Register, Memory, Operand, Align int
	Load, Store, NoFold, NoUnfold    bool
}

// FlagNames names the bits of an opcode's flags, from the lowest.
var FlagNames = [...]string{
	"generic", "variadic", "variadic-defs", "optional-def", "pseudo", "meta",
	"return", "eh-scope-return", "call", "barrier", "terminator", "branch",
	"indirect-branch", "compare", "move-imm", "move-reg", "delay-slot", "foldable-as-load",
	"may-load", "may-store", "may-raise-fp-exception", "predicable", "not-duplicable", "side-effects",
	"commutable", "rematerializable", "cheap-as-move", "convergent", "trap", "frame-setup",
	"frame-destroy",
}

// Flags returns the bits of the given names.
func Flags(names ...string) (flags uint64) {
	for _, name := range names {
		flags |= 1 << slices.Index(FlagNames[:], name)
	}
	return flags
}
