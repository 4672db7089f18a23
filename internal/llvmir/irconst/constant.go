// Package irconst reads and prints the types and constants of LLVM IR that
// occur inside MIR, and computes their size and alignment.
//
// LLVM keeps each constant in one canonical form, so what it prints may differ
// from what it read. [Parse] returns that form:
//
//	<2 x i8> <i8 255, i8 -1>                  <2 x i8> splat (i8 -1)
//	i8* bitcast (i32* @g to i8*)              ptr @g
//	{ i1, float } { i1 false, float 0.0 }     { i1, float } zeroinitializer
package irconst

import "math/big"

// Constant is a value with its type. It is never changed once it is made.
type Constant struct {
	Type  *Type
	Value Value
}

// Value is one of [Int], [Float], [Keyword], [Bytes], [Aggregate], [Splat],
// [GlobalRef], [BlockAddress], [Expr] and [ElementPtr].
type Value interface {
	print(p *printer, t *Type)
}

// Int is an integer, within the signed range of its type.
type Int struct{ *big.Int }

// Keyword is a value that is spelled as one word.
type Keyword uint8

// The keyword values.
const (
	Zero Keyword = iota // null, none or zeroinitializer; never a number
	Undef
	Poison
)

// Bytes is an array of i8.
type Bytes string

// Aggregate is the elements of an array, vector or struct.
type Aggregate struct {
	Elements []*Constant
	Packed   bool // a struct in <{ }>
}

// Splat is a vector whose elements are all the same.
type Splat struct{ Element *Constant }

// GlobalRef is the address of a global.
type GlobalRef struct {
	Name    Name
	Wrapper string // "", "dso_local_equivalent" or "no_cfi"
}

// BlockAddress is the address of a block.
type BlockAddress struct{ Function, Block Name }

// Expr is a constant expression other than getelementptr. A cast has one
// operand, and converts it to the type of the constant.
type Expr struct {
	Opcode   Opcode
	Flags    Flags
	Operands []*Constant
}

// ElementPtr is a getelementptr expression.
type ElementPtr struct {
	Flags   Flags
	InRange *Range // nil if not given
	Source  *Type
	Base    *Constant
	Indices []*Constant
}

// Range is a half-open range of byte offsets.
type Range struct{ Start, End int64 }

// Opcode is the operation of an [Expr].
type Opcode uint8

// The operations that a constant may use.
const (
	Trunc Opcode = iota
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast
	Add
	Sub
	Xor
	ExtractElement
	InsertElement
	ShuffleVector
	PtrAuth
)

var opcodeNames = [...]string{
	"trunc", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast",
	"add", "sub", "xor", "extractelement", "insertelement", "shufflevector", "ptrauth",
}

func (o Opcode) String() string { return opcodeNames[o] }

// IsCast reports whether o is written "o (value to type)".
func (o Opcode) IsCast() bool { return o <= AddrSpaceCast }

// Flags is a set of promises that an expression does not wrap.
type Flags uint8

// The flags, in the order in which they are printed.
const (
	InBounds Flags = 1 << iota // implies NUSW, which is then left unset
	NUSW
	NUW
	NSW
)

var flagNames = [...]string{"inbounds", "nusw", "nuw", "nsw"}

// GlobalNames returns the globals that c refers to, each once, in order of first mention.
func (c *Constant) GlobalNames() []Name {
	var names []Name
	seen := map[Name]bool{}
	c.visitGlobals(func(name Name) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	})
	return names
}

func (c *Constant) visitGlobals(visit func(Name)) {
	switch v := c.Value.(type) {
	case GlobalRef:
		visit(v.Name)
	case BlockAddress:
		visit(v.Function)
	}
	for _, operand := range c.Operands() {
		operand.visitGlobals(visit)
	}
}
