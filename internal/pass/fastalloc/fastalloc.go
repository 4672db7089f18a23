// Package fastalloc is the register allocator of -O0, and makes LLVM's choices.
//
// It needs a function with no PHIs, whose tied operands name one register. It takes
// one block at a time, from the last instruction to the first, so it meets a value's
// last use first and gives it a register there. If that register is then needed for
// something else, the value is reloaded after that point, and spilled where it is
// defined. A value that may cross a block's edge does so in its stack slot.
//
//	%0 = MOV32ri 1          $eax = MOV32ri 1
//	                        MOV32mr %stack.0, $eax
//	CALL @f           =>    CALL @f
//	                        $eax = MOV32rm %stack.0
//	RET %0                  RET $eax
package fastalloc

import (
	"cmp"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/base/reuse"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

type allocator struct {
	f       *mir.Function
	target  *targets.Target
	regs    *allocatable.Registers
	moves   backend.Moves
	unitsOf [][]targets.Unit // by physical register; nil until asked for
	values  []value          // by virtual register
	err     error            // the first

	block     *mir.Block
	loops     bool      // the block is its own successor
	live      []mir.Reg // the virtual registers met in the block, in that order
	holders   []mir.Reg // by unit: a virtual register, pinned, or NoReg if it is free
	redundant []*mir.Instr
	debugged  []mir.Reg // those with waiting debug values

	in         *mir.Instr
	step       uint32   // twice the count of instructions so far
	taken      []uint32 // by unit: step if in reads it as a physical register, step+1 if an operand was given it
	masks      []*targets.RegMask
	defs, uses []mir.Reg // its virtual registers
	kept       []mir.Reg // the registers that in writes a part of, keeping the rest
}

// pinned holds a unit for an instruction further down that names it.
const pinned mir.Reg = 1

// A value is a virtual register.
type value struct {
	mentions
	slot    *mir.StackObject
	shownBy []*mir.Instr // debug values to repeat when it is spilled

	inBlock
}

// inBlock is what is known of a value from the code below, in the block at hand.
type inBlock struct {
	order    int // one more than its index in live, or 0
	reg      mir.Reg
	isUsed   bool // in its register
	liveOut  bool
	reloaded bool
	waiting  []*mir.Instr // debug values that it has had no register for

	readsEntry bool // the block reads the value that it is entered with; known from the start
}

var (
	valueTables reuse.Pool[value]
	unitTables  reuse.Pool[[]targets.Unit]
)

// Allocate gives every virtual register of f a physical one.
func Allocate(f *mir.Function) error {
	a := &allocator{
		f: f, target: f.Target, regs: allocatable.Of(f), moves: machines.Hooks(f.Target).Moves,
		unitsOf: unitTables.Take(f.Target.NumRegs()), values: valueTables.Take(len(f.VRegs)), holders: make([]mir.Reg, f.Target.NumUnits()), taken: make([]uint32, f.Target.NumUnits()),
	}
	defer unitTables.Give(a.unitsOf)
	defer valueTables.Give(a.values)
	if err := a.regs.CheckAllocatable("regallocfast"); err != nil {
		return err
	}
	if err := cmp.Or(a.survey(), checkLandingPads(f)); err != nil {
		return err
	}
	for b := range f.Blocks() {
		if a.allocateBlock(b); a.err != nil {
			return a.err
		}
	}
	allocatable.ForgetVirtual(f)
	return nil
}

func (a *allocator) value(r mir.Reg) *value { return &a.values[r.Index()] }

func (a *allocator) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *allocator) allocateBlock(b *mir.Block) {
	a.block, a.loops = b, b.HasSucc(b)
	a.surveyBlock()
	clear(a.holders)
	for _, e := range b.Succs() {
		for _, in := range e.To.LiveIns {
			if !e.To.IsLandingPad { // the unwinder sets those
				a.hold(in.Reg, pinned)
			}
		}
	}
	for in := range b.Backward() {
		if a.in = in; isDebugValue(in) {
			a.debugValue(in)
		} else if a.instr(in); a.err != nil {
			return
		}
	}
	a.reloadLiveIns()
	for _, in := range a.redundant {
		in.Erase()
	}
	a.abandonDebugValues()
	for _, r := range a.live {
		a.value(r).inBlock = inBlock{}
	}
	a.live, a.redundant = a.live[:0], a.redundant[:0]
}

// reloadLiveIns loads the values that still have a register at the top of the block.
func (a *allocator) reloadLiveIns() {
	code := a.block.First()
	for code != nil && (code.IsLabel() || a.isSpillOfAsmOutput(code)) {
		code = code.Next()
	}
	for _, r := range a.live {
		if a.value(r).reg != mir.NoReg {
			a.reload(code, r)
		}
	}
}
