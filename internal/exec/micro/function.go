package micro

import (
	"iter"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Function is the operations of a machine function, and the tables that they refer to.
type Function struct {
	Ops      []Op
	Wides    []WideOp
	Opaques  []OpaqueOp
	Calls    []*CallSite
	Exits    [][]Named          // the registers that each return or end uses
	Targets  []map[uint64]int64 // for an indirect jump, where each address leads
	Failures []*mir.Diagnostic
}

// A Block is operations that end in a transfer of control. Until Link, jumps lead to the numbers of blocks.
type Block struct{ Ops []Op }

// A Named value is a register.
type Named struct {
	Reg   mir.Reg
	Value Value
}

// A CallSite says what a call does to the registers.
type CallSite struct {
	Site               SiteID
	Mask               *targets.RegMask // nil if the callee keeps all that it does not define
	Arguments, Results []Named
	StackBytes         uint64 // of arguments; a bound, after frame lowering
	Lost               []Slot // of the cells that the caller uses; they become empty
	Spoiled            []Slot // likewise, the upper ones of wide registers; they become undefined
}

// An OpaqueOp is an instruction whose meaning is not known: some function of its inputs.
type OpaqueOp struct {
	Name                       string // the opcode, and the operands that have no value
	Inputs, Outputs            []Value
	Loads, Stores, SideEffects bool
	Source                     bool      // it gives new values each time
	IsFence                    bool      // it only waits, so that one more changes nothing
	IsExact                    bool      // nothing about it is assumed: its outputs are inputs of the function
	Call                       *CallSite // nil unless it is a call
}

// Reads yields the cells that o reads, and Slot 0 at will.
func (f *Function) Reads(o *Op) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		var values []Value
		var named []Named
		switch o.Code {
		case Wide:
			values = f.Wides[o.N].Args
		case Opaque:
			values = f.Opaques[o.N].Inputs
		case Call, TailCall:
			named = f.Calls[o.N].Arguments
		case Return, End:
			named = f.Exits[o.N]
		}
		if yield(o.A) && yield(o.B) && yield(o.C) && yieldSlots(yield, values...) {
			for i := 0; i < len(named) && yieldSlots(yield, named[i].Value); i++ {
			}
		}
	}
}

// Writes is like Reads. The results of a call do not count.
func (f *Function) Writes(o *Op) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		switch o.Code {
		case Wide:
			yieldSlots(yield, f.Wides[o.N].Result)
		case Opaque:
			yieldSlots(yield, f.Opaques[o.N].Outputs...)
		default:
			yield(o.D)
		}
	}
}

func yieldSlots(yield func(Slot) bool, values ...Value) bool {
	for _, v := range values {
		for _, f := range v {
			if !yield(f.Slot) {
				return false
			}
		}
	}
	return true
}

// Holding reports whether a slot is part of one of the registers.
func Holding(registers []Named, s Slot) bool {
	return slices.ContainsFunc(registers, func(r Named) bool {
		return slices.ContainsFunc(r.Value, func(f Field) bool { return f.Slot == s })
	})
}
