// Package meaning is the language in which a description says what an instruction does:
//
//	d = a + b; $sr = sumflags(a, b, 0)
//	mem16[base + offset] = value
//	if holds($sr, cc) goto target
//
// In a description, a value is one machine word, unless its class holds floats or vectors.
// The meanings of LLVM's machines use the whole language, which has widths: see
// docs/meanings.md. All of an instruction's expressions are evaluated before any of its
// statements takes effect.
package meaning

import (
	"fmt"
	"slices"
	"strings"
)

// An Op is what an expression computes.
type Op uint8

// The operations. A comparison gives 0 or 1. A shift by the word size or more gives
// what shifting one bit at a time would.
const (
	Number     Op = iota // N
	Operand              // Name as parsed; once bound, the instruction's operand N
	Register             // the physical register Name
	Memory               // the N bytes at Args[0], zero-extended
	SignExtend           // the low N bits of Args[0]
	Add
	Sub
	Mul
	SDiv
	UDiv
	SRem
	URem
	And
	Or
	Xor
	Shl
	LShr
	AShr
	Eq
	Ne
	SLT
	SLE
	ULT
	ULE
	Select   // Args[1] if Args[0] is not 0, and else Args[2]
	SumFlags // the Flags of Args[0] + Args[1] + Args[2], the last being 0 or 1
	Compare  // the Flags of Args[0] - Args[1]
	Holds    // whether the Flags Args[0] meet the machine's condition number Args[1]
	RotL     // by Args[1] modulo the width
	RotR
	FAdd
	FSub
	FMul
	FDiv
	FSqrt
	FNeg
	FAbs
	FMA
	FCmp     // N is LLVM's number for the predicate
	FConvert // to a float of N bits, as are the next two
	SToF
	UToF
	FToS // to a word, as is the next
	FToU
	Pack  // a vector of the low bits of each argument, lane 0 first
	Splat // one with those of Args[0] in every lane
	Lane  // number Args[1] of Args[0], zero-extended; 0 if there is none

	// These are of the whole language only.
	Slice // the bits of Args[0] from Args[1] down to Args[2]
	Apply // the function or definition Name
)

var opNames = [...]string{
	Memory: "mem", SignExtend: "sext", Add: "add", Sub: "sub", Mul: "mul", SDiv: "sdiv", UDiv: "udiv", SRem: "srem", URem: "urem",
	And: "and", Or: "or", Xor: "xor", Shl: "shl", LShr: "lshr", AShr: "ashr", Eq: "eq", Ne: "ne",
	SLT: "slt", SLE: "sle", ULT: "ult", ULE: "ule", Select: "select", SumFlags: "sumflags", Compare: "compare", Holds: "holds",
	RotL: "rotl", RotR: "rotr", FAdd: "fadd", FSub: "fsub", FMul: "fmul", FDiv: "fdiv", FSqrt: "fsqrt", FNeg: "fneg", FAbs: "fabs", FMA: "fma",
	FCmp: "a comparison of floats", FConvert: "fconvert", SToF: "stof", UToF: "utof", FToS: "ftos", FToU: "ftou", Pack: "pack", Splat: "splat", Lane: "lane",
	Slice: "slice", Apply: "",
}

func (op Op) String() string { return opNames[op] }

// Compares reports whether op gives 0 or 1, or in each lane of a vector 0 or -1.
func (op Op) Compares() bool { return Eq <= op && op <= ULE || op == FCmp }

// isArithmetic reports whether the result of op has the type of its arguments.
func (op Op) isArithmetic() bool { return Add <= op && op <= AShr || RotL <= op && op <= FMA }

func (op Op) isFloat() bool { return FAdd <= op && op <= FCmp }

// Commutes reports whether the first two arguments of op may be swapped.
func (op Op) Commutes() bool {
	return slices.Contains([]Op{Add, Mul, And, Or, Xor, Eq, Ne, SumFlags, FAdd, FMul}, op)
}

// An Expr is an expression. It is never changed once it is made.
type Expr struct {
	Op   Op
	N    int64
	Name string
	Args []*Expr
	Type Type // what it works on; the result, for Pack and Splat
}

// New returns op applied to args.
func New(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Args: args} }

// Constant returns the expression for n.
func Constant(n int64) *Expr { return &Expr{Op: Number, N: n} }

// OperandAt returns the expression for an instruction's operand i.
func OperandAt(i int) *Expr { return &Expr{Op: Operand, N: int64(i)} }

// String returns a form in which expressions that differ only by commuting are equal.
func (e *Expr) String() string {
	switch {
	case e == nil:
		return ""
	case e.Op == Number:
		return fmt.Sprint(e.N)
	case e.Op == Operand:
		return fmt.Sprint("#", e.N, e.Name)
	case e.Op == Register:
		return "$" + e.Name
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.String()
	}
	if e.Op.Commutes() {
		slices.Sort(args[:2])
	}
	name := opNames[e.Op] + e.Name
	if e.N != 0 {
		name += fmt.Sprint(e.N)
	}
	if !e.Type.IsWord() {
		name += "<" + e.Type.String() + ">"
	}
	return name + "(" + strings.Join(args, ",") + ")"
}

// Map returns e with each part replaced for which replace returns something. It does
// not look inside what is replaced.
func (e *Expr) Map(replace func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	} else if with := replace(e); with != nil {
		return with
	}
	mapped := &Expr{Op: e.Op, N: e.N, Name: e.Name, Type: e.Type, Args: slices.Clone(e.Args)}
	for i, arg := range e.Args {
		mapped.Args[i] = arg.Map(replace)
	}
	return mapped
}

// Walk calls visit on e and all its parts.
func (e *Expr) Walk(visit func(*Expr)) {
	if e != nil {
		visit(e)
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// An Action is what a statement does.
type Action uint8

// The actions. Where a call leaves its return address is the calling convention's to say.
const (
	Assign Action = iota // To = Value, where To is an Operand, a Register or Memory
	Jump                 // to Value, if Condition is nil or not 0
	Call                 // Value
	Return

	// These are of the whole language only.
	TailCall // Value
	Trap
	Let   // names Value by the Operand To
	Clear // the rest of the register that To is part of
	If    // Then if Condition is not 0, and else Else
	Do    // the statements of the definition that Value applies
)

// A Statement is one effect of an instruction.
type Statement struct {
	Action               Action
	To, Value, Condition *Expr
	Then, Else           Statements
}

// Statements are all the effects of an instruction.
type Statements []Statement

// Map applies [Expr.Map] throughout.
func (list Statements) Map(replace func(*Expr) *Expr) Statements {
	mapped := make(Statements, len(list))
	for i, s := range list {
		mapped[i] = Statement{s.Action, s.To.Map(replace), s.Value.Map(replace), s.Condition.Map(replace), s.Then.Map(replace), s.Else.Map(replace)}
	}
	return mapped
}

// Walk calls visit on every expression, be it read or assigned to.
func (list Statements) Walk(visit func(*Expr)) {
	for _, s := range list {
		s.Condition.Walk(visit)
		s.To.Walk(visit)
		s.Value.Walk(visit)
		s.Then.Walk(visit)
		s.Else.Walk(visit)
	}
}

// WalkReads calls visit on every expression that is evaluated.
func (list Statements) WalkReads(visit func(*Expr)) {
	for _, s := range list {
		if s.To != nil && s.To.Op == Memory {
			s.To.Args[0].Walk(visit)
		}
		s.Value.Walk(visit)
		s.Condition.Walk(visit)
	}
}

// String returns a form in which a description's lists with the same effects are mostly equal.
func (list Statements) String() string {
	texts := make([]string, len(list))
	for i, s := range list {
		texts[i] = [...]string{s.To.String() + "=", "goto ", "call ", "return"}[s.Action] + s.Value.String()
		if s.Condition != nil {
			texts[i] += " if " + s.Condition.String()
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, ";")
}
