package x86

// With probes, the stack pointer goes down one interval at a time, and each step but
// the last ends in a store. Beyond eight steps, that is a loop:
//
//	  $r11 = COPY $rsp
//	  $r11 = SUB64ri32 $r11, 36864
//	bb.1:
//	  $rsp = SUB64ri32 $rsp, 4096
//	  MOV64mi32 $rsp, 1, $noreg, 0, $noreg, 0
//	  CMP64rr $rsp, $r11
//	  JCC_1 %bb.1, 5
//	bb.2:
//	  $rsp = SUB64ri32 $rsp, 3144

import (
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const mostUnrolledProbes = 8

// The conditions of JCC_1 that the loops use.
const (
	ifBelow    = 2
	ifEqual    = 4
	ifNotEqual = 5
)

// allocateProbed lowers the stack pointer in a prologue, and probes on the way.
func (x *sysVFrame) allocateProbed(c backend.Cursor, size int64) error {
	var unprobed int64 // what realignment may have skipped
	if x.realigns {
		unprobed = int64(x.realignment()) % x.Interval
	}
	if size > mostUnrolledProbes*x.Interval {
		if unprobed != 0 {
			x.stepAndProbe(c, unprobed)
		}
		return x.probeInLoop(c, size-unprobed)
	}
	for step := x.Interval - unprobed; step < size; step = x.Interval {
		x.stepAndProbe(c, step)
		size -= step
	}
	return x.allocate(c, size)
}

func (x *sysVFrame) stepAndProbe(c backend.Cursor, step int64) {
	c.Add(mir.FrameSetup, x.moveStack(-step, backend.HasLiveIn(c.Block, x.flags)))
	x.describeMove(c, -step)
	x.probe(c)
}

func (x *sysVFrame) probe(c backend.Cursor) {
	c.Add(mir.FrameSetup, x.Instr("MOV64mi32", mir.Use(x.rsp), mir.Imm(1), mir.Use(mir.NoReg), mir.Imm(0), mir.Use(mir.NoReg), mir.Imm(0)))
}

func (x *sysVFrame) probeInLoop(c backend.Cursor, size int64) error {
	bound, err := x.boundRegister(c.Block)
	if err != nil {
		return err
	}
	rest := size % x.Interval
	if size -= rest; size <= math.MaxInt32 {
		c.Add(mir.FrameSetup, x.Instr("COPY", mir.Def(bound), mir.Use(x.rsp)))
		c.Add(mir.FrameSetup, x.Instr("SUB64ri32", mir.Def(bound), mir.Use(bound), mir.Imm(size)))
	} else {
		c.Add(mir.FrameSetup, x.Instr("MOV64ri", mir.Def(bound), mir.Imm(-size)))
		c.Add(mir.FrameSetup, x.Instr("ADD64rr", mir.Def(bound), mir.Use(bound), mir.Use(x.rsp)))
	}
	describes := x.needsCFI && !x.framePointer
	if describes {
		c.AddCFI(0, mir.CFI{Op: mir.CFIDefCFARegister, Reg: bound})
		x.describeMove(c, -size)
	}
	x.AddLoop(backend.ProbeLoop{After: c.Prev(), Blocks: 1, Fill: func(blocks []*mir.Block, exit *mir.Block) {
		loop := backend.Cursor{Block: blocks[0]}
		loop.Add(mir.FrameSetup, x.moveStack(-x.Interval, false))
		x.probe(loop)
		x.branch(loop, x.rsp, ifNotEqual, bound, loop.Block)
		backend.Link(loop.Block, loop.Block, exit)
	}})
	if rest != 0 {
		c.Add(mir.FrameSetup, x.moveStack(-rest, false))
	}
	if describes {
		c.AddCFI(0, mir.CFI{Op: mir.CFIDefCFARegister, Reg: x.rsp})
	}
	return nil
}

// realignProbed rounds the stack pointer down to a multiple of an interval or more.
func (x *sysVFrame) realignProbed(c backend.Cursor, align int64) error {
	bound, err := x.boundRegister(c.Block)
	if err != nil {
		return err
	}
	c.Add(mir.FrameSetup, x.Instr("COPY", mir.Def(bound), mir.Use(x.rsp)))
	round := c.Add(mir.FrameSetup, x.arithmetic("AND64ri32", mir.Imm(-align)))
	round.Operands[0].Reg, round.Operands[1].Reg = bound, bound
	x.AddLoop(backend.ProbeLoop{After: round, Blocks: 3, FirstHalfIsNew: true, Fill: func(blocks []*mir.Block, exit *mir.Block) {
		start, first, loop, last := backend.Cursor{Block: round.Block()}, backend.Cursor{Block: blocks[0]}, backend.Cursor{Block: blocks[1]}, backend.Cursor{Block: blocks[2]}
		step := func(c backend.Cursor) {
			c.Add(mir.FrameSetup, x.Instr("SUB64ri32", mir.Def(x.rsp), mir.Use(x.rsp), mir.Imm(x.Interval)))
		}
		x.branch(start, bound, ifEqual, x.rsp, exit)
		backend.Link(start.Block, exit)

		step(first)
		x.branch(first, x.rsp, ifBelow, bound, last.Block)
		backend.Link(first.Block, loop.Block, last.Block)

		x.probe(loop)
		step(loop)
		x.branch(loop, bound, ifBelow, x.rsp, loop.Block)
		backend.Link(loop.Block, loop.Block, last.Block)

		last.Add(mir.FrameSetup, x.Instr("COPY", mir.Def(x.rsp), mir.Use(bound)))
		x.probe(last)
		backend.Link(last.Block, exit)
	}})
	return nil
}

func (x *sysVFrame) branch(c backend.Cursor, a mir.Reg, condition int64, b mir.Reg, to *mir.Block) {
	c.Add(mir.FrameSetup, x.Instr("CMP64rr", mir.Use(a), mir.Use(b)))
	c.Add(mir.FrameSetup, x.Instr("JCC_1", mir.Ref(to), mir.Imm(condition)))
}

// followsProbes reports whether c comes right after a prologue that has probes. Its
// steps must stay, for a loop may be among them.
func (x *sysVFrame) followsProbes(c backend.Cursor) bool {
	in := c.Prev()
	for in != nil && (in.IsDebug() || in.Is(targets.CFIInstruction)) {
		in = in.Prev()
	}
	return x.Probed() && in != nil && in.Flags&mir.FrameSetup != 0
}

// boundRegister returns the register that tells a loop at the start of b where to stop.
func (x *sysVFrame) boundRegister(b *mir.Block) (mir.Reg, error) {
	if !backend.HasLiveIn(b, x.flags) {
		for _, r := range x.Regs("r11 r10 rax rcx rdx rsi rdi r8 r9") {
			isLive := slices.ContainsFunc(b.LiveIns, func(l mir.LiveIn) bool { return x.Overlap(l.Reg, r) })
			if !isLive && !slices.Contains(x.f.CalleeSaved, r) {
				return r, nil
			}
		}
	}
	return mir.NoReg, x.f.Unsupportedf(b.Pos, "prologepilog does not support a loop of stack probes where $eflags is live or no register is free").
		WithFix("put the savePoint earlier")
}
