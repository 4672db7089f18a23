package ir

import (
	"iter"
	"math/big"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

// Value is an operand: a [*Param], [*Instr], [*Block], [Const], [*InlineAsm] or [*Metadata].
type Value interface{ valueType() *Type }

// TypeOf returns the type of v.
func TypeOf(v Value) *Type { return v.valueType() }

// Param is a parameter of a function.
type Param struct {
	Pos   mir.Pos
	Name  Name // zero in a declaration
	Type  *Type
	Attrs Attrs
}

// Block is a basic block. Its PHIs come first, and it ends in a terminator.
type Block struct {
	Pos    mir.Pos
	Name   Name
	Instrs []*Instr
}

// Const is a constant, which may be the address of a global or function.
type Const struct{ *irconst.Constant }

// IntOf returns the value of v if it is an integer constant, and otherwise nil.
func IntOf(v Value) *big.Int {
	if c, ok := v.(Const); ok {
		if n, ok := c.Value.(irconst.Int); ok {
			return n.Int
		}
	}
	return nil
}

// InlineAsm is the callee of a call to inline assembly.
type InlineAsm struct {
	Flags             Attrs  // sideeffect, alignstack, inteldialect, unwind
	Text, Constraints string // decoded
}

// Metadata is an argument of an intrinsic or debug record: a node, or values
// wrapped as one.
type Metadata struct {
	Node   string  // as written, such as "!7"; "" if it wraps values
	Values []Value // one, unless IsList
	IsList bool    // !DIArgList(...)
}

// DebugRecord is a line such as "#dbg_value(i32 %x, !7, !DIExpression(), !9)".
type DebugRecord struct {
	Kind string // "#dbg_value"
	Args []*Metadata
}

// Instr is an instruction, and the value that it gives. [Opcode] lists the
// operands of each.
type Instr struct {
	Pos      mir.Pos
	Op       Opcode
	Name     Name  // if zero, the printer makes one up
	Type     *Type // of the result; void if there is none
	Operands []Value

	// Flags follow the opcode: nsw, exact, inbounds, volatile, atomic, fast...
	// For a call they include its calling convention and the attributes of its result.
	Flags     Attrs
	Predicate Predicate // icmp, fcmp
	ElemType  *Type     // what an alloca holds, or a getelementptr steps over
	Align     uint64    // in bytes; 0 if not given
	Indices   []uint64  // extractvalue, insertvalue
	Incoming  []*Block  // phi: where each operand comes from

	Signature *Type   // call: the function type
	ArgAttrs  []Attrs // call: those of each argument
	Attrs     Attrs   // call: those after the arguments
	Tail      string  // call: "", "tail", "musttail" or "notail"

	RMW                       string       // atomicrmw: the operation, such as "xchg" or "add"
	SyncScope                 string       // decoded; "" for the whole system
	Ordering, FailureOrdering mir.Ordering // the second is for cmpxchg

	Attachments []Attachment
	Debug       []*DebugRecord // those that come just before it
}

// Callee returns what a call calls.
func (i *Instr) Callee() Value { return i.Operands[len(i.Operands)-1] }

// Args returns the arguments of a call.
func (i *Instr) Args() []Value { return i.Operands[:len(i.Operands)-1] }

// Terminator returns the last instruction of b.
func (b *Block) Terminator() *Instr { return b.Instrs[len(b.Instrs)-1] }

// Successors returns the blocks that b's terminator names, repeats included.
func (b *Block) Successors() []*Block {
	var blocks []*Block
	for _, operand := range b.Terminator().Operands {
		if block, ok := operand.(*Block); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func (p *Param) valueType() *Type   { return p.Type }
func (i *Instr) valueType() *Type   { return i.Type }
func (c Const) valueType() *Type    { return c.Type }
func (*Block) valueType() *Type     { return special("label") }
func (*InlineAsm) valueType() *Type { return Pointer() }
func (*Metadata) valueType() *Type  { return special("metadata") }

// Address returns the address of the global or function with the given name.
func Address(name Name) Const {
	return Const{&irconst.Constant{Type: Pointer(), Value: irconst.GlobalRef{Name: name}}}
}

// Pointer returns the type ptr.
func Pointer() *Type { return &Type{Kind: irconst.PointerType} }

// IsVoid reports whether t is the type void.
func IsVoid(t *Type) bool { return isSpecial(t, "void") }

func special(name string) *Type { return &Type{Kind: irconst.SpecialType, Name: Name{Text: name}} }

func isSpecial(t *Type, name string) bool {
	return t.Kind == irconst.SpecialType && t.Name.Text == name
}

// Instrs yields the instructions of f, block by block.
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, block := range f.Blocks {
			for _, instr := range block.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}
