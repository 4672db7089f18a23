package frame

import (
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/debugvalue"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// The operands of DBG_VALUE, and those of DBG_VALUE_LIST.
const (
	valueIndirection, valueVariable, valueExpression = 1, 2, 3
	listVariable, listExpression, listFirstLocation  = 0, 1, 2
)

const (
	opStackValue = "DW_OP_stack_value"
	opFragment   = "DW_OP_LLVM_fragment"
	opArgument   = "DW_OP_LLVM_arg"
	opTagOffset  = "DW_OP_LLVM_tag_offset"
)

func isDebugValue(in *mir.Instr) bool { return in.Is(targets.DbgValue) || in.Is(targets.DbgValueList) }

// describe returns the variable and the expression of a debug value, or false if it is malformed.
func describe(in *mir.Instr) (variable mir.Value, e expression, ok bool) {
	v, x := valueVariable, valueExpression
	if in.Is(targets.DbgValueList) {
		v, x = listVariable, listExpression
	}
	if x >= len(in.Operands) {
		return nil, nil, false
	}
	e, ok = debugvalue.Terms(irindex.Open(in.Block().Function().Module.IR), in.Operands[x].Value)
	return in.Operands[v].Value, e, ok
}

// takeParameterValues removes and returns the debug values at the start of b that
// place parameters outside the frame, for they hold before the prologue too.
func takeParameterValues(b *mir.Block) (taken []*mir.Instr) {
	ir := irindex.Open(b.Function().Module.IR)
	inFrame := map[mir.MetadataID][]expression{}
	for in := range b.Instrs() {
		if !in.IsDebug() {
			break
		}
		if !isDebugValue(in) {
			continue
		}
		variable, e, ok := describe(in)
		id, isNumbered := variable.(mir.MetadataID)
		if arg, _ := ir.MetadataField(int(id), "arg"); !ok || !isNumbered || arg == "" || arg == "0" {
			continue
		}
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.StackObject() != nil }) {
			inFrame[id] = append(inFrame[id], e)
		} else if !slices.ContainsFunc(inFrame[id], e.overlaps) {
			in.Erase()
			taken = append(taken, in)
		}
	}
	return taken
}

// relocateDebugValue turns the frame index at operand i into base, and moves the
// offset into the expression.
func relocateDebugValue(in *mir.Instr, i int, base mir.Reg, offset int64) error {
	_, e, ok := describe(in)
	if !ok {
		return in.Block().Function().Errorf(in.Pos, "%s has no !DIExpression to hold the offset of its frame index", in.Op.Name)
	}
	size := in.Operands[i].StackObject().Size
	in.Operands[i] = mir.Use(base)
	if in.Is(targets.DbgValueList) {
		in.Operands[listExpression].Value = &mir.DIExpression{Terms: e.afterArgument(uint64(i-listFirstLocation), offsetTerms(offset))}
		return nil
	}
	indirect := in.Operands[valueIndirection].IsImm()
	isAddress := !indirect && !e.computes() // the variable is a pointer to the object
	if indirect && e.find(opStackValue) >= 0 {
		e = slices.Concat(expression{{Keyword: "DW_OP_deref_size"}, {Number: size}}, e)
		in.Operands[valueIndirection] = mir.Use(mir.NoReg)
	}
	if isAddress && offset != 0 {
		end := e.find(opFragment)
		if end < 0 {
			end = len(e)
		}
		e = slices.Concat(e[:end], expression{{Keyword: opStackValue}}, e[end:])
	}
	in.Operands[valueExpression].Value = &mir.DIExpression{Terms: slices.Concat(offsetTerms(offset), e)}
	return nil
}

// An expression is the terms of a DIExpression. It may be shared, so it is never changed.
type expression []mir.DITerm

func offsetTerms(offset int64) expression {
	switch {
	case offset > 0:
		return expression{{Keyword: "DW_OP_plus_uconst"}, {Number: uint64(offset)}}
	case offset < 0:
		return expression{{Keyword: "DW_OP_constu"}, {Number: uint64(-offset)}, {Keyword: "DW_OP_minus"}}
	}
	return nil
}

func (e expression) find(op string) int { return slices.Index(e, mir.DITerm{Keyword: op}) }

// computes reports whether e does more than label its location.
func (e expression) computes() bool {
	return slices.ContainsFunc(e, func(t mir.DITerm) bool {
		return t.Keyword != "" && t.Keyword != opFragment && t.Keyword != opArgument && t.Keyword != opTagOffset
	})
}

// afterArgument returns e with terms applied to each use of its nth location.
func (e expression) afterArgument(n uint64, terms expression) (result expression) {
	if e.find(opArgument) < 0 {
		return slices.Concat(terms, e)
	}
	for i, t := range e {
		result = append(result, t)
		if i > 0 && e[i-1].Keyword == opArgument && t.Number == n {
			result = append(result, terms...)
		}
	}
	return result
}

// bits returns the part of its variable that e describes.
func (e expression) bits() (from, to uint64) {
	if i := e.find(opFragment); i >= 0 && i+2 < len(e) {
		return e[i+1].Number, e[i+1].Number + e[i+2].Number
	}
	return 0, math.MaxUint64
}

func (e expression) overlaps(other expression) bool {
	from, to := e.bits()
	otherFrom, otherTo := other.bits()
	return from < otherTo && otherFrom < to
}
