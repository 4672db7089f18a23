// Package inlineasm decodes the operands of INLINEASM and INLINEASM_BR.
//
// Operand 0 is the text and operand 1 its Properties. Then come groups, each an
// immediate Flag that describes the operands after it:
//
//	INLINEASM &"inc $0", 1, 10 /* regdef */, def $eax, 2147483657 /* reguse tiedto:$0 */, $eax
package inlineasm

import (
	"iter"

	"github.com/mirrun/mirrun/mir"
)

// The fixed operands.
const (
	TextOperand = iota
	PropertiesOperand
	FirstGroup
)

// Properties is the set that operand 1 holds.
type Properties uint32

const (
	SideEffects Properties = 1 << iota
	AlignStack
	IntelDialect
	MayLoad
	MayStore
	Convergent
	MayUnwind
)

// Kind says what the operands of a group are.
type Kind uint8

const (
	RegUse Kind = iota + 1
	RegDef
	RegDefEarlyClobber
	Clobber
	Imm
	Mem
	Func
)

// A Flag describes a group.
type Flag uint32

// AnyMemory is LLVM's number for the constraint "m".
const AnyMemory = 4

// NewFlag returns that of a group of n operands.
func NewFlag(kind Kind, n int) Flag { return Flag(kind) | Flag(n)<<3 }

// TiedTo returns f for uses that are tied to that group of defs.
func (f Flag) TiedTo(group int) Flag { return f | 1<<31 | Flag(group)<<16 }

// Kind returns what the group's operands are.
func (f Flag) Kind() Kind { return Kind(f & 7) }

// Operands returns how many operands follow the flag.
func (f Flag) Operands() int { return int(f >> 3 & 0x1fff) }

// TiedGroup returns the number of the group of defs that these uses are tied to.
func (f Flag) TiedGroup() (int, bool) { return int(f >> 16 & 0x7fff), f>>31 != 0 }

// ClassID returns the ID of the class that the group's registers must be in.
func (f Flag) ClassID() (int, bool) {
	id := int(f>>16&0x3fff) - 1
	return id, id >= 0 && f>>31 == 0 && f.Kind() != Imm && f.Kind() != Mem
}

// MemConstraint returns LLVM's number for the constraint of a Mem group.
func (f Flag) MemConstraint() int { return int(f >> 16 & 0x7fff) }

// WithClassID returns f with another class.
func (f Flag) WithClassID(id int) Flag { return f&^(0x3fff<<16) | Flag(id+1)<<16 }

// WithMemConstraint returns f with another constraint.
func (f Flag) WithMemConstraint(number int) Flag { return f&^(0x7fff<<16) | Flag(number)<<16 }

// Foldable reports whether the group's register may be replaced by memory.
func (f Flag) Foldable() bool { return f>>30&1 != 0 && f.Kind() <= RegDefEarlyClobber }

// Groups yields the index and value of each of in's flags.
func Groups(in *mir.Instr) iter.Seq2[int, Flag] {
	return func(yield func(int, Flag) bool) {
		for i := FirstGroup; i < len(in.Operands) && in.Operands[i].IsImm(); {
			flag := Flag(in.Operands[i].Imm)
			if !yield(i, flag) {
				return
			}
			i += 1 + flag.Operands()
		}
	}
}
