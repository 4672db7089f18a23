// Package deadcode removes instructions that have no effect and whose results are unread.
//
//	%1 = ADD32ri %0, 1, implicit-def $eflags
//	%2 = SETCCr 4, implicit $eflags            =>    RET 0, %0
//	RET 0, %0
//
// Sweeping until nothing changes takes quadratic time. Instead, one sweep counts the
// readers of every value, and each removal then releases what the instruction read.
// As in LLVM, a cycle of instructions that read only each other stays.
package deadcode

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Eliminate is the pass dead-mi-elimination.
func Eliminate(f *mir.Function) error {
	if f.Entry() == nil || backend.HasAttribute(f, "optnone") {
		return nil
	}
	registers := allocatable.Of(f)
	if f.Frame.CalleeSavedInfoValid && !registers.KnowsConvention {
		return f.Unsupportedf(mir.NoPos, "the registers that this function must preserve are not known").
			WithFix("list them in calleeSavedRegisters")
	}
	e := &eliminator{
		target:   f.Target,
		reserved: registers.MayBeReserved,
		counts:   defuse.CountsOf(f),
		vregs:    make([]vreg, len(f.VRegs)),
		live:     liveness.NewUnits(f.Target),
		liveOuts: liveness.NewUnits(f.Target),
		current:  make([]*unitValue, f.Target.NumUnits()),
	}
	callers := liveness.CallerValuesOf(f, registers.CalleeSaved)
	for _, b := range slices.Backward(cfg.NewOrder(f).ReversePostorder()) {
		e.sweep(b, callers)
	}
	for len(e.pending) > 0 {
		c := e.pending[len(e.pending)-1]
		e.pending = e.pending[:len(e.pending)-1]
		if c.in.Block() != nil && e.isUnread(c) {
			e.erase(c)
		}
	}
	return nil
}

type eliminator struct {
	target   *targets.Target
	reserved func(mir.Reg) bool
	counts   defuse.Counts // less the uses that have been erased
	vregs    []vreg
	pending  []*candidate    // worth a look
	liveOuts *liveness.Units // of the block being swept

	// During the sweep, current holds the value in each live unit. It is nil for a
	// value that is needed whatever is removed.
	live    *liveness.Units
	current []*unitValue
}

// A candidate is an instruction, or a bundle, that goes once its results are unread.
type candidate struct {
	in        *mir.Instr
	readUnits int // how many of the unit values that it writes have readers
	reads     []*unitValue
}

type vreg struct {
	writers []*candidate
	own     int32 // the most uses that any one writer holds
}

// A unitValue is what a register unit holds from one write to the next.
type unitValue struct {
	readers int
	writer  *candidate // or nil
}

// sweep links the readers in b to the writers. Like LLVM, it takes what is live into
// the block that was swept before to be live out of this one too, and counts a debug
// instruction as a reader of a physical register.
func (e *eliminator) sweep(b *mir.Block, callers liveness.CallerValues) {
	e.pinLiveOuts(b, callers)
	for in := range b.Backward() {
		if in.Flags&mir.Bundled != 0 {
			continue
		}
		var c *candidate
		if effects.Removable(in) && !e.writesNeededUnit(in) {
			c = e.newCandidate(in)
		}
		e.live.RemoveDefs(in)
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Reg.IsPhysical() && o.Reads() {
				e.read(o.Reg, c)
			}
		}
	}
}

func (e *eliminator) pinLiveOuts(b *mir.Block, callers liveness.CallerValues) {
	e.liveOuts.Clear()
	e.liveOuts.AddLiveOuts(b, callers)
	for u := range e.liveOuts.All() {
		e.current[u] = nil
	}
	e.live.AddLiveOuts(b, callers)
}

func (e *eliminator) writesNeededUnit(in *mir.Instr) bool {
	isNeeded := func(u targets.Unit) bool { return e.live.Has(u) && e.current[u] == nil }
	for i := range in.Operands {
		o := &in.Operands[i]
		if o.IsDef() && o.Reg.IsPhysical() && (e.reserved(o.Reg) || slices.ContainsFunc(e.target.Units(o.Reg), isNeeded)) {
			return true
		}
	}
	return false
}

func (e *eliminator) newCandidate(in *mir.Instr) *candidate {
	c := &candidate{in: in}
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case !o.IsDef():
		case o.Reg.IsVirtual():
			v := &e.vregs[o.Reg.Index()]
			v.writers, v.own = append(v.writers, c), max(v.own, countUses(in, o.Reg))
		case o.Reg.IsPhysical():
			for _, u := range e.target.Units(o.Reg) {
				if value := e.current[u]; e.live.Has(u) && value.writer == nil {
					value.writer = c
					c.readUnits++
				}
			}
		}
	}
	e.pending = append(e.pending, c)
	return c
}

// read records a read of r by reader, which is nil for an instruction that stays.
func (e *eliminator) read(r mir.Reg, reader *candidate) {
	for _, u := range e.target.Units(r) {
		if reader == nil {
			e.current[u] = nil
		} else if !e.live.Has(u) {
			e.current[u] = new(unitValue)
		}
		if value := e.current[u]; value != nil {
			value.readers++
			reader.reads = append(reader.reads, value)
		}
	}
	e.live.Add(r)
}

func (e *eliminator) isUnread(c *candidate) bool {
	for i := range c.in.Operands {
		o := &c.in.Operands[i]
		if !o.IsDef() || !o.Reg.IsVirtual() || o.Has(mir.Dead) {
			continue
		}
		if uses := e.counts.Of(o.Reg).Uses; uses > e.vregs[o.Reg.Index()].own || uses > countUses(c.in, o.Reg) {
			return false
		}
	}
	return c.readUnits == 0
}

func (e *eliminator) erase(c *candidate) {
	for _, value := range c.reads {
		if value.readers--; value.readers == 0 && value.writer != nil {
			value.writer.readUnits--
			e.pending = append(e.pending, value.writer)
		}
	}
	for next := c.in.Next(); next != nil && next.Flags&mir.Bundled != 0; next = c.in.Next() {
		e.eraseInstr(next)
	}
	e.eraseInstr(c.in)
}

func (e *eliminator) eraseInstr(in *mir.Instr) {
	for i := range in.Operands {
		if o := &in.Operands[i]; defuse.IsUse(in, o) {
			count, v := e.counts.Of(o.Reg), &e.vregs[o.Reg.Index()]
			if count.Uses--; count.Uses <= v.own {
				e.pending = append(e.pending, v.writers...)
			}
		}
	}
	in.Erase()
}

func countUses(in *mir.Instr, r mir.Reg) (n int32) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg == r && defuse.IsUse(in, o) {
			n++
		}
	}
	return n
}
