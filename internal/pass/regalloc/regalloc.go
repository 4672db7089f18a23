// Package regalloc is an optimizing register allocator.
//
// It takes a function in SSA form, or already out of it, and works in four steps.
//
//  1. prepare.go leaves SSA form, and coalesce.go merges the registers that copies join.
//     Each virtual register that is left is a value, with a live interval.
//  2. assign.go gives registers to pieces of those intervals, at first one for each value.
//     A piece that finds none free evicts lighter ones. If it cannot, it is cut: by
//     region.go into the blocks where a register pays and the rest, or by spill.go within
//     a block, down to single instructions, which may take their operand from memory.
//     Wherever a live value has no piece it is in its stack slot, or is a constant that
//     can be made again. No instruction is added in this step, so intervals never change.
//  3. resolve.go adds the moves, reloads and spills where pieces begin and end.
//  4. rewrite.go puts the registers into the instructions, and liveins.go into the blocks.
//
// The searches that only make the code better have budgets, so that time stays in step with the
// intervals: see evictionEffort, maxDisturbances and regionEffort.
//
// The edges that share a source or a destination form a bundle, and a value has one place
// on all the edges of a bundle. So every move falls inside a block.
//
//	bb.0: %0 = COPY $edi              bb.0: MOV32mr %stack.0, $edi
//	bb.1: ... %0 ...     (hot)   =>   bb.1: ... $edi ...
//	bb.2: CALL @f        (cold)       bb.2: CALL @f
//	      JMP %bb.1                         $edi = MOV32rm %stack.0
//	                                        JMP %bb.1
package regalloc

import (
	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/base/mincut"
	"github.com/mirrun/mirrun/internal/base/reuse"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/pass/unssa"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

type allocator struct {
	f      *mir.Function
	target *targets.Target
	hooks  backend.Hooks
	regs   *allocatable.Registers
	err    error // the first

	frequency  []float64 // by block ID
	edgeBlocks []*mir.Block
	untied     map[*mir.Instr]bool // their result and first source need not share a register
	written    *liveness.Units     // of the reserved registers that the function changes
	resumes    bool                // a call may return twice; see twice.go

	numbering
	values    []value // by virtual register
	occupancy occupancy
	queue     queue
	cut       mincut.Problem
	evicted   int // see mayEvict
	hinted    int // how many mentions have been asked for hints
	regions   regions
	storage   storage
	foldable  map[operandOf]bool
	edits     []*edit // by point/perInstr
}

// Allocate gives every virtual register of f a physical one.
func Allocate(f *mir.Function) error {
	a := newAllocator(f)
	a.values, a.storage.segments = valueTables.Take(2 * len(f.VRegs))[:0], segmentTables.Take(8 * len(f.VRegs))[:0]
	defer func() {
		a.occupancy.release()
		valueTables.Give(a.values)
		segmentTables.Give(a.storage.segments)
		placeTables.Give(a.storage.places)
	}()
	return a.allocate()
}

var (
	valueTables   reuse.Pool[value]
	segmentTables reuse.Pool[segment]
	placeTables   reuse.Pool[place]
)

func newAllocator(f *mir.Function) *allocator {
	return &allocator{
		f: f, target: f.Target, hooks: machines.Hooks(f.Target), regs: allocatable.Of(f),
		untied: map[*mir.Instr]bool{}, written: liveness.NewUnits(f.Target), foldable: map[operandOf]bool{},
	}
}

func (a *allocator) allocate() error {
	f := a.f
	if err := a.check(); err != nil || f.Entry() == nil {
		return err
	}
	a.resumes = mayResume(f)
	a.splitEdges()
	if err := unssa.EliminatePHIs(f); err != nil {
		return err
	}
	f.Properties &^= mir.IsSSA
	a.findIntervals()
	a.prepare()
	if err := unssa.RewriteTies(f); err != nil {
		return err
	}
	a.findIntervals()
	a.coalesce()
	a.findIntervals()
	a.findFixedRanges()
	if a.remakeCopiedConstants() {
		a.findIntervals()
		a.findFixedRanges()
	}
	a.protectFramelessBlocks()
	if a.assignAll(); a.err != nil {
		return a.err
	}
	a.improveHints()
	a.resolve()
	a.rewrite()
	a.listLiveIns()
	a.shareSlots()
	a.removeEmptyEdgeBlocks()
	allocatable.ForgetVirtual(f)
	return a.err
}

func (a *allocator) check() error {
	if err := a.regs.CheckAllocatable("regalloc"); err != nil {
		return err
	}
	for in := range a.f.Instrs() {
		if in.Is(targets.SubregToReg) && !in.Operands[2].IsReg() {
			return a.f.Errorf(in.Pos, "SUBREG_TO_REG takes a number, a register and a sub-register index, in that order")
		}
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case o.Reg.IsVirtual():
				o.Flags &^= mir.Killed | mir.Dead
			case o.IsDef() && a.regs.Reserved(o.Reg):
				a.written.Add(o.Reg)
			}
		}
	}
	return nil
}

func (a *allocator) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *allocator) value(r mir.Reg) *value { return &a.values[r.Index()] }

func (a *allocator) classOf(r mir.Reg) *targets.Class { return a.f.VReg(r).Class }

// become makes in into another instruction, in its place.
func become(in, other *mir.Instr) { in.Op, in.Operands, in.Mem = other.Op, other.Operands, other.Mem }
