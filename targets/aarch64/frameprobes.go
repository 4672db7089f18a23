package aarch64

// With probes, the stack pointer goes down one interval at a time, and each step ends
// in a store. Beyond four steps, that is a loop:
//
//	  $x9 = SUBXri $sp, 9, 12
//	bb.1:
//	  $sp = SUBXri $sp, 1, 12
//	  STRXui $xzr, $sp, 0
//	  $xzr = SUBSXrx64 $sp, $x9, 24
//	  Bcc 1, %bb.1
//	bb.2:
//	  $sp = SUBXri $sp, 816, 0

import (
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	mostUnrolledProbes = 4
	// maxUnprobed is how much of the stack a callee may find untouched above its own frame.
	maxUnprobed = 1024

	ifNotEqual    = 1 // conditions of Bcc
	ifLessOrEqual = 13
	unextended    = 24 // UXTX, the operand with which SUBS can read $sp
)

// probesOf heeds the module's flags where the function has no attribute.
func probesOf(f *mir.Function) (backend.Probes, error) {
	return backend.ProbesOf(f, func(name string) (string, bool) {
		if value, ok := f.Attribute(name); ok {
			return value, true
		}
		return irindex.Open(f.Module.IR).ModuleFlag(name)
	}, stackAlign)
}

// growProbed is moveStack for a stack that grows with probes.
func (e emitter) growProbed(depth, to int64, describe bool) {
	rest := (to - depth) % e.Interval
	if to-rest-depth > mostUnrolledProbes*e.Interval {
		e.probeInLoop(depth, to-rest, describe)
	} else {
		for ; depth < to-rest; depth += e.Interval {
			e.moveStack(depth, depth+e.Interval, describe)
			e.probe()
		}
	}
	e.moveStack(to-rest, to, describe)
	if rest > maxUnprobed {
		e.probe()
	}
}

func (e emitter) probe() {
	e.Add(e.flags, e.Instr("STRXui", mir.Use(e.R("xzr")), mir.Use(e.sp), mir.Imm(0)))
}

func (e emitter) probeInLoop(depth, to int64, describe bool) {
	bound := e.boundRegister()
	from := e.sp
	for part := range addends(depth - to) {
		e.Add(e.flags, e.addition("", bound, from, part))
		if from, depth = bound, depth-part; describe {
			e.cfi(mir.CFI{Op: mir.CFIDefCFA, Reg: bound, Offset: depth})
		}
	}
	e.AddLoop(backend.ProbeLoop{After: e.Prev(), Blocks: 1, Fill: func(blocks []*mir.Block, exit *mir.Block) {
		loop := e.atEndOf(blocks[0])
		loop.add(e.sp, e.sp, -e.Interval)
		loop.probe()
		loop.branch(ifNotEqual, bound, loop.Block)
		backend.Link(loop.Block, exit, loop.Block)
	}})
	if describe {
		e.cfi(mir.CFI{Op: mir.CFIDefCFARegister, Reg: e.sp})
	}
}

// probeDownTo takes the stack pointer to bound, which is any distance below it.
func (e emitter) probeDownTo(bound mir.Reg) {
	e.AddLoop(backend.ProbeLoop{After: e.Prev(), Blocks: 2, Fill: func(blocks []*mir.Block, exit *mir.Block) {
		test, body := e.atEndOf(blocks[0]), e.atEndOf(blocks[1])
		test.add(e.sp, e.sp, -e.Interval)
		test.branch(ifLessOrEqual, bound, exit)
		backend.Link(test.Block, exit, body.Block)
		body.probe()
		body.Add(e.flags, e.Jump(test.Block))
		backend.Link(body.Block, test.Block)
	}})
	e.add(e.sp, bound, 0)
	e.Add(e.flags, e.Instr("LDRXui", mir.Def(e.R("xzr")), mir.Use(e.sp), mir.Imm(0)))
}

func (e emitter) atEndOf(b *mir.Block) emitter {
	e.Block, e.Before = b, nil
	return e
}

// branch compares the stack pointer with bound.
func (e emitter) branch(condition int64, bound mir.Reg, to *mir.Block) {
	e.Add(e.flags, e.Instr("SUBSXrx64", mir.Def(e.R("xzr")), mir.Use(e.sp), mir.Use(bound), mir.Imm(unextended)))
	e.Add(e.flags, e.Instr("Bcc", mir.Imm(condition), mir.Ref(to)))
}

// boundRegister is spare for a loop, which also writes the flags.
func (e emitter) boundRegister() mir.Reg {
	if liveness.UnitsBefore(e.Block, e.Before).IsLive(e.R("nzcv")) {
		e.refuse("a loop of stack probes where $nzcv is live")
	}
	return e.spare()
}
