package patchable

import (
	"cmp"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// The marks.
const (
	addressMark = iota
	memoryMark
	constantMark
)

// valueEnd returns the index after the value that starts at operand i. Like llc's
// verifier, it takes an unknown mark for that of a constant.
func valueEnd(in *mir.Instr, i int) int {
	switch mark := &in.Operands[i]; {
	case !mark.IsImm():
		return i + 1
	case mark.Imm == addressMark:
		return i + 3
	case mark.Imm == memoryMark:
		return i + 4
	}
	return i + 2
}

// CheckEmittable returns the fault that keeps llc from writing the stack map of in,
// which must have passed the verifier, or nil.
func CheckEmittable(in *mir.Instr) *mir.Diagnostic {
	switch in.Op.Pseudo {
	case targets.StackMap:
		if !numbersAt(in, 0, 1) {
			return errorAt(in, -1, "STACKMAP starts with an ID and a number of bytes")
		}
		return checkValues(in, 2, in.NumExplicit())
	case targets.PatchPoint:
		return checkPatchPoint(in)
	}
	s, fault := readStatepoint(in)
	if fault != nil {
		return fault
	}
	return cmp.Or(checkValues(in, s.firstConstant, s.firstPair), s.checkPairs(in))
}

// checkPatchPoint follows
//
//	[result =] PATCHPOINT id, bytes, callee, count, convention, arguments..., values...
func checkPatchPoint(in *mir.Instr) *mir.Diagnostic {
	id := countResults(in)
	count, arguments := id+3, id+5
	if !numbersAt(in, id, id+1, count, count+1) {
		return errorAt(in, -1, "PATCHPOINT starts with an ID, a number of bytes, a callee, a count of arguments and a convention")
	}
	end, explicit := arguments, in.NumExplicit()
	for end < explicit && in.Operands[end].RegMask() == nil {
		end++
	}
	n := in.Operands[count].Imm
	if n < 0 || n > int64(end-arguments) {
		return errorAt(in, count, "this announces %d arguments, but %d follow", n, end-arguments)
	}
	return checkValues(in, arguments+int(n), end)
}

// checkValues checks the values from operand i up to end.
func checkValues(in *mir.Instr, i, end int) *mir.Diagnostic {
	for ; i < end; i = valueEnd(in, i) {
		switch mark := &in.Operands[i]; {
		case !mark.IsImm():
		case mark.Imm == addressMark && !addressAt(in, i+1):
			return errorAt(in, i, "in a stack map, %d needs a base and an offset after it", addressMark)
		case mark.Imm == memoryMark && !(numbersAt(in, i+1) && addressAt(in, i+2)):
			return errorAt(in, i, "in a stack map, %d needs a size, a base and an offset after it", memoryMark)
		case mark.Imm == constantMark && !numbersAt(in, i+1):
			return errorAt(in, i, "in a stack map, %d needs a number after it", constantMark)
		case mark.Imm < addressMark || mark.Imm > constantMark:
			return errorAt(in, i, "a stack map cannot hold the bare number %d", mark.Imm).WithFix("write %d, %d", constantMark, mark.Imm)
		}
	}
	return nil
}

func countResults(in *mir.Instr) (n int) {
	for n < len(in.Operands) && in.Operands[n].IsDef() && !in.Operands[n].Has(mir.Implicit) {
		n++
	}
	return n
}

func numbersAt(in *mir.Instr, indices ...int) bool {
	for _, i := range indices {
		if i >= len(in.Operands) || !in.Operands[i].IsImm() {
			return false
		}
	}
	return true
}

func addressAt(in *mir.Instr, i int) bool {
	return numbersAt(in, i+1) && (in.Operands[i].IsReg() || in.Operands[i].StackObject() != nil)
}

// errorAt returns an error at operand i, or at the opcode if in has no such operand.
func errorAt(in *mir.Instr, i int, format string, args ...any) *mir.Diagnostic {
	pos := in.Pos
	if 0 <= i && i < len(in.Operands) {
		pos = cmp.Or(in.Operands[i].Pos, pos)
	}
	return in.Block().Function().Errorf(pos, format, args...)
}
