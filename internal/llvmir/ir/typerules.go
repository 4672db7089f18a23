package ir

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

// takes reports whether an instruction may have n operands.
func (o Opcode) takes(n int) bool {
	switch o {
	case Unreachable, Fence:
		return n == 0
	case Ret, Alloca:
		return n <= 1
	case Br:
		return n == 1 || n == 3
	case Switch:
		return n >= 2 && n%2 == 0
	case IndirectBr, GetElementPtr, Call:
		return n >= 1
	case Phi:
		return true
	case Store, AtomicRMW, ICmp, FCmp, InsertValue, ExtractElement:
		return n == 2
	case CmpXchg, Select, InsertElement, ShuffleVector:
		return n == 3
	}
	return o.IsBinary() && n == 2 || !o.IsBinary() && n == 1
}

func isInt(t *Type) bool     { return t.Kind == irconst.IntType }
func isFloat(t *Type) bool   { return t.Kind == irconst.FloatType }
func isPointer(t *Type) bool { return t.Kind == irconst.PointerType }
func isVector(t *Type) bool  { return t.Kind == irconst.VectorType }
func isLabel(t *Type) bool   { return isSpecial(t, "label") }
func isData(t *Type) bool    { return t.Kind != irconst.SpecialType && t.Kind != irconst.FuncType }

func all(types []*Type, holds func(*Type) bool) bool {
	return !slices.ContainsFunc(types, func(t *Type) bool { return !holds(t) })
}

func unless(holds bool, rule string) string {
	if holds {
		return ""
	}
	return rule
}

// brokenRule says what is wrong with the types of an instruction, or returns "".
func (m *Module) brokenRule(f *Function, instr *Instr) string {
	t := make([]*Type, len(instr.Operands))
	for i, operand := range instr.Operands {
		t[i] = TypeOf(operand)
	}
	switch op := instr.Op; {
	case op.IsTerminator():
		return brokenTerminatorRule(f, instr, t)
	case op == Call:
		fixed, n := instr.Signature.Fields, len(t)-1
		return unless((n == len(fixed) || n > len(fixed) && instr.Signature.Variadic) &&
			slices.EqualFunc(t[:len(fixed)], fixed, (*Type).Equal), "needs arguments that fit "+instr.Signature.String())
	case !all(t, isData) || op != Store && op != Fence && !isData(instr.Type):
		return "works only on data"
	case op.IsCast():
		return unless(canCast(op, t[0], instr.Type), "cannot turn "+t[0].String()+" into "+instr.Type.String())
	case FAdd <= op && op <= FRem, op == FNeg, op == FCmp:
		return unless(isFloat(t[0].Scalar()), "needs floating-point operands")
	case op.IsBinary():
		return unless(isInt(t[0].Scalar()), "needs integers")
	case (op == Fence || op == CmpXchg || op == AtomicRMW || instr.Flags.Has("atomic")) && instr.Ordering == mir.NotAtomic,
		op == CmpXchg && instr.FailureOrdering == mir.NotAtomic:
		return "lacks an ordering, such as seq_cst"
	}
	switch instr.Op {
	case ICmp:
		return unless(isInt(t[0].Scalar()) || isPointer(t[0].Scalar()), "needs integers or pointers")
	case Alloca:
		return unless(isData(instr.ElemType) && all(t, isInt), "needs a type of data and a whole count")
	case Load, VAArg, AtomicRMW:
		return unless(isPointer(t[0]), "needs a pointer")
	case Store:
		return unless(isPointer(t[1]), "needs a pointer")
	case CmpXchg:
		return unless(isPointer(t[0]) && t[1].Equal(t[2]), "needs a pointer and two values of one type")
	case GetElementPtr:
		return unless(isPointer(t[0].Scalar()) && m.canIndex(instr.ElemType, instr.Operands[1:]),
			"needs a pointer, and indices that fit its type")
	case Select:
		return unless((t[0].Equal(boolean()) || t[0].Equal(t[1].LanesOf(boolean()))) && t[1].Equal(t[2]),
			"needs an i1 and two values of one type")
	case InsertValue:
		return unless(t[1].Equal(m.memberAt(t[0], instr.Indices)), "needs a value that fits at its indices")
	case ExtractElement:
		return unless(isVector(t[0]) && isInt(t[1]), "needs a vector and an index")
	case InsertElement:
		return unless(isVector(t[0]) && t[0].Elem.Equal(t[1]) && isInt(t[2]), "needs a vector, an element and an index")
	case ShuffleVector:
		_, isConst := instr.Operands[2].(Const)
		return unless(all(t, isVector) && t[0].Equal(t[1]) && isConst && t[2].Elem.Bits == 32,
			"needs two vectors of one type and a constant mask of i32")
	}
	return ""
}

func brokenTerminatorRule(f *Function, instr *Instr, t []*Type) string {
	switch instr.Op {
	case Ret:
		return unless(len(t) == 0 && IsVoid(f.Result) || len(t) == 1 && t[0].Equal(f.Result), "must give "+f.Result.String())
	case Br:
		return unless(len(t) == 1 && isLabel(t[0]) || len(t) == 3 && t[0].Equal(boolean()) && all(t[1:], isLabel),
			"needs a label, or an i1 and two labels")
	case IndirectBr:
		return unless(isPointer(t[0]) && all(t[1:], isLabel), "needs a pointer and labels")
	case Switch:
		for i := 0; i < len(t); i += 2 {
			if !isInt(t[i]) || !t[i].Equal(t[0]) || !isLabel(t[i+1]) || i > 0 && IntOf(instr.Operands[i]) == nil {
				return "needs an integer, and cases that are constants of its type"
			}
		}
	}
	return ""
}

// canIndex reports whether the indices of a getelementptr fit its type.
func (m *Module) canIndex(t *Type, indices []Value) bool {
	for i, index := range indices {
		switch body := m.Underlying(t); {
		case !isInt(TypeOf(index).Scalar()):
			return false
		case i == 0:
		case body.Kind == irconst.ArrayType || isVector(body):
			t = body.Elem
		default:
			field, ok := fieldNumber(index)
			if t = m.Member(body, field); !ok || t == nil {
				return false
			}
		}
	}
	return isData(t)
}

func fieldNumber(index Value) (uint64, bool) {
	c, ok := index.(Const)
	if !ok {
		return 0, false
	}
	switch v := c.Value.(type) {
	case irconst.Int:
		return v.Uint64(), v.IsUint64()
	case irconst.Splat:
		return fieldNumber(Const{v.Element})
	}
	return 0, c.Value == irconst.Zero
}

func canCast(op Opcode, from, to *Type) bool {
	if op == BitCast && from.PrimitiveBits() != 0 {
		return from.PrimitiveBits() == to.PrimitiveBits()
	}
	if !from.LanesOf(to.Scalar()).Equal(to) {
		return false
	}
	from, to = from.Scalar(), to.Scalar()
	switch op {
	case Trunc:
		return isInt(from) && isInt(to) && from.PrimitiveBits() > to.PrimitiveBits()
	case ZExt, SExt:
		return isInt(from) && isInt(to) && from.PrimitiveBits() < to.PrimitiveBits()
	case FPTrunc:
		return isFloat(from) && isFloat(to) && from.PrimitiveBits() > to.PrimitiveBits()
	case FPExt:
		return isFloat(from) && isFloat(to) && from.PrimitiveBits() < to.PrimitiveBits()
	case FPToUI, FPToSI:
		return isFloat(from) && isInt(to)
	case UIToFP, SIToFP:
		return isInt(from) && isFloat(to)
	case PtrToInt, PtrToAddr:
		return isPointer(from) && isInt(to)
	case IntToPtr:
		return isInt(from) && isPointer(to)
	}
	return isPointer(from) && isPointer(to) && (from.AddrSpace == to.AddrSpace) == (op == BitCast)
}
