package patchable

import "github.com/mirrun/mirrun/mir"

// A statepoint holds the indices of the parts of
//
//	results... = STATEPOINT id, bytes, count, callee, arguments...,
//	    2, convention, 2, flags,
//	    2, count, deopt values...,
//	    2, count, GC pointers...,
//	    2, count, allocas...,
//	    2, count, pairs...
//
// A pair is the numbers of two GC pointers, a base and one that is derived from it.
type statepoint struct {
	firstConstant int
	pointers      []int
	firstPair     int
}

// CheckStatepoint returns the error that llc's verifier finds in a STATEPOINT, or nil.
func CheckStatepoint(in *mir.Instr) *mir.Diagnostic {
	s, fault := readStatepoint(in)
	if fault != nil {
		return fault
	}
	return s.checkResults(in)
}

func readStatepoint(in *mir.Instr) (statepoint, *mir.Diagnostic) {
	id := countResults(in)
	count, arguments := id+2, id+4
	if !numbersAt(in, id, id+1, count) || len(in.Operands) < arguments {
		return statepoint{}, errorAt(in, -1, "STATEPOINT starts with three immediates and a callee")
	}
	n := in.Operands[count].Imm
	if room := len(in.Operands) - arguments; n < 0 || n > int64(room) {
		return statepoint{}, errorAt(in, count, "this announces %d arguments, but %d operands follow the callee", n, room)
	}
	r := reader{in: in, next: arguments + int(n)}
	s := statepoint{firstConstant: r.next}
	r.constant("calling convention")
	r.constant("flags")
	r.list("deopt values")
	s.pointers = r.list("GC pointers")
	r.list("allocas")
	r.constant("count of base and derived pairs")
	s.firstPair = r.next
	return s, r.fault
}

// A reader goes through the constants and lists of a STATEPOINT, up to the first fault.
type reader struct {
	in    *mir.Instr
	next  int
	fault *mir.Diagnostic
}

func (r *reader) constant(what string) int64 {
	if r.fault == nil && (!numbersAt(r.in, r.next, r.next+1) || r.in.Operands[r.next].Imm != constantMark) {
		r.fault = errorAt(r.in, r.next, "STATEPOINT needs its %s next", what).
			WithFix("write %d and then the number, or correct the count before this", constantMark)
	}
	if r.fault != nil {
		return 0
	}
	r.next += 2
	return r.in.Operands[r.next-1].Imm
}

// list returns where each value starts.
func (r *reader) list(what string) (values []int) {
	n := r.constant("count of " + what)
	for count := r.next - 1; int64(len(values)) != n; r.next = valueEnd(r.in, r.next) {
		if r.next >= len(r.in.Operands) {
			r.fault = errorAt(r.in, count, "this announces %d %s, but the operands end after %d", n, what, len(values))
			break
		}
		values = append(values, r.next)
	}
	return values
}

// checkResults requires the results to be the GC pointers that are in registers, in order.
func (s statepoint) checkResults(in *mir.Instr) *mir.Diagnostic {
	results, next := countResults(in), 0
	for _, i := range s.pointers {
		if o := &in.Operands[i]; o.IsReg() && next < results {
			if def, _ := o.TiedDef(); def != next {
				return errorAt(in, i, "result %d of STATEPOINT is this GC pointer after the call, so the two must be tied", next).
					WithFix("write (tied-def %d) here, and nowhere else", next)
			}
			next++
		}
	}
	if next < results {
		return errorAt(in, next, "each result of STATEPOINT must be tied to a GC pointer in a register, and none is left for this one")
	}
	return nil
}

func (s statepoint) checkPairs(in *mir.Instr) *mir.Diagnostic {
	count, end := s.firstPair-1, s.firstPair
	for ; numbersAt(in, end); end++ {
		if n := in.Operands[end].Imm; n < 0 || n >= int64(len(s.pointers)) {
			return errorAt(in, end, "this names GC pointer %d, counting from 0, but the STATEPOINT has %d", n, len(s.pointers))
		}
	}
	if n, numbers := in.Operands[count].Imm, end-s.firstPair; numbers%2 != 0 || n != int64(numbers/2) {
		return errorAt(in, count, "this announces %d base and derived pairs, but %d numbers follow", n, numbers)
	}
	return nil
}
