package riscv

// With probes, the stack pointer goes down one interval at a time, and each whole step
// ends in a store. From five steps on, that is a loop:
//
//	  $x10 = LUI 9
//	  $x6 = SUB $x2, killed $x10
//	  $x7 = LUI 1
//	bb.1:
//	  $x2 = SUB $x2, $x7
//	  SD $x0, $x2, 0
//	  BNE $x2, $x6, %bb.1
//	bb.2:
//	  $x2 = ADDI $x2, -1136

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const mostUnrolledProbes = 4

// grow takes the stack pointer from one depth in the frame to a greater one, and may
// describe each step to the unwinder.
func (fr *frame) grow(c backend.Cursor, flags mir.InstrFlags, depth, to int64, describes bool) {
	describe := func(cfi mir.CFI) {
		if describes {
			fr.describe(c, flags, cfi)
		}
	}
	isLooped := fr.Probed() && (to-depth)/fr.Interval > mostUnrolledProbes
	if isLooped {
		if fr.llcCompat { // llc's directives leave out what is already there, and so mislead the unwinder
			depth, to = 0, to-depth
		}
		size := (to - depth) / fr.Interval * fr.Interval
		depth += size
		fr.probeInLoop(c, flags, size, func(bound mir.Reg) { describe(mir.CFI{Op: mir.CFIDefCFA, Reg: bound, Offset: depth}) })
		describe(mir.CFI{Op: mir.CFIDefCFARegister, Reg: fr.sp})
	} else if fr.Probed() && to-depth > fr.Interval {
		for to-depth >= fr.Interval {
			fr.move(c, flags, fr.sp, fr.sp, -fr.Interval)
			fr.probe(c, flags)
			depth += fr.Interval
			describe(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: depth})
		}
	}
	fr.move(c, flags, fr.sp, fr.sp, depth-to)
	if depth != to || isLooped {
		describe(mir.CFI{Op: mir.CFIDefCFAOffset, Offset: to})
	}
	// The loop of an alloca takes a step before its first probe. llc forgets that when it reads MIR.
	if depth != to && fr.Probed() && !fr.llcCompat && backend.HasVariableSizedObjects(fr.f) {
		fr.probe(c, flags)
	}
}

func (fr *frame) probe(c backend.Cursor, flags mir.InstrFlags) {
	c.Add(flags, fr.Instr("SD", mir.Use(fr.R("x0")), mir.Use(fr.sp), mir.Imm(0)))
}

// probeInLoop grows the stack by whole intervals. It calls describe once a register holds the end.
func (fr *frame) probeInLoop(c backend.Cursor, flags mir.InstrFlags, size int64, describe func(bound mir.Reg)) {
	bound := fr.scratch(c, fr.R("x6"), mir.NoReg)
	step := fr.scratch(c, fr.R("x7"), bound)
	fr.move(c, flags, bound, fr.sp, -size)
	describe(bound)
	fr.constant(c, flags, step, fr.Interval)
	fr.AddLoop(backend.ProbeLoop{After: c.Prev(), Blocks: 1, Fill: func(blocks []*mir.Block, exit *mir.Block) {
		loop := backend.Cursor{Block: blocks[0], DebugLoc: c.DebugLoc}
		loop.Add(flags, fr.Instr("SUB", mir.Def(fr.sp), mir.Use(fr.sp), mir.Use(step)))
		fr.probe(loop, flags)
		loop.Add(flags, fr.Instr("BNE", mir.Use(fr.sp), mir.Use(bound), mir.Ref(loop.Block)))
		backend.Link(loop.Block, exit, loop.Block)
	}})
}
