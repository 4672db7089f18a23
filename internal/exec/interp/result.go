package interp

import (
	"strconv"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// An End is how a run has ended.
type End uint8

// The ends. From Trapped on, Run gives an error, unless a program has exited.
const (
	Returned   End = iota
	RanOut         // a fragment has reached its last instruction
	Left           // a call has not come back
	Trapped        // as the code asks for
	Exited         // with Status
	Aborted        // likewise
	Unrestored     // it has returned, but not with the registers in Unrestored as they were
	Misbehaved     // it has done what has no defined outcome
	Refused        // it needs what has no meaning here, or was called wrongly
	Exhausted      // it has passed a limit
)

// A Result is the outcome of a call. What it refers to is good until the next.
type Result struct {
	End    End
	Value  int64 // sign-extended from the result's type; the bits, if that is floating-point
	Status int
	Steps  int64

	Observed   []Observation // in order
	Unrestored []string
	Accesses   []Access        // to the memory that a seed supplies
	Lapse      *mir.Diagnostic // what would have stopped a Tolerant run first
	Doubts     micro.Marks     // of what has decided its course

	read    []Setting
	value   arith.Number // it has no bits if there is none
	isFloat bool
	thread  *thread
}

// String returns the returned value in decimal, or "void".
func (r Result) String() string {
	switch bits := r.value.Bits; {
	case bits == 0:
		return "void"
	case !r.isFloat:
		return r.value.Signed().String()
	case bits <= 64:
		return strconv.FormatFloat(r.value.Float64(), 'g', -1, max(bits, 32))
	case r.value.Float() == nil:
		return "NaN"
	}
	return r.value.Float().SetPrec(uint(arith.Precision(r.value.Bits))).Text('g', -1)
}

// Global returns the final bytes of a variable, and whether there is one of that name.
func (r Result) Global(name string) ([]byte, bool) {
	if r.thread == nil || r.thread.options.Alone {
		return nil, false
	}
	switch o := r.thread.Variable(name); {
	case o == nil:
		return nil, false
	case o.IsConstant:
		return r.thread.RegionOf(o.Address, true).Bytes(o.Address, o.Size), true
	default:
		return r.thread.memory.Globals(o.Address).Bytes(o.Address, o.Size), true
	}
}

// IsInGlobal reports whether an address lies in one.
func (r Result) IsInGlobal(address uint64) bool { return r.thread.offsetInGlobal(address) != "" }

// Counts yields each instruction that was run, and how often. One may come more than once.
func (r Result) Counts(yield func(*mir.Instr, int64) bool) {
	for i := 0; r.thread != nil && i < len(r.thread.visited); i++ {
		if site := r.thread.visited[i]; !yield(r.thread.Sites[site].Instr, r.thread.visits[site].count) {
			return
		}
	}
}
