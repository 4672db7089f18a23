package legalize

// The loops that package counted finds. Only when they are legal is it known whether they
// call a routine, so until then they keep their own test.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/pass/counted"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// findLoops leaves a function alone that has intrinsics for loops, or uses the counter itself.
func (l *legalizer) findLoops() []counted.Loop {
	jump, counter := l.Machine.LoopJump()
	if jump == nil {
		return nil
	}
	taken := l.Machine.R(counter)
	for in := range l.F.Instrs() {
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == taken || isIntrinsic(o, "llvm.set.loop.iterations") }) {
			return nil
		}
	}
	return counted.Find(l.F)
}

func hasCall(b *mir.Block) bool {
	for in := range b.Instrs() {
		if in.Has(targets.Call) {
			return true
		}
	}
	return false
}

func (l *legalizer) convertLoop(loop counted.Loop) {
	jump, counter := l.Machine.LoopJump()
	count := l.valueOf(loop.Count).words[0]
	setter := l.loopSetter(counter, count)
	if setter == nil || slices.ContainsFunc(loop.Blocks, hasCall) {
		return
	}
	// The setter ends a block of its own, which falls into the loop.
	start := l.F.NewBlock(loop.Top.Prev())
	if prev := start.Prev(); prev != loop.Entry && prev.HasSucc(loop.Top) && prev.FallsThrough() {
		l.Block, l.Before = prev, nil
		l.Do(gop.Br, mir.Ref(loop.Top))
	}
	loop.Entry.Redirect(loop.Top, start)
	loop.Top.RenamePHIPred(loop.Entry, start)
	start.AddSucc(mir.Edge{To: loop.Top})
	l.Block, l.Before, l.Pos = start, nil, loop.Top.Pos
	l.setCounter(setter, count)

	for loop.Latch.FirstTerminator() != nil {
		loop.Latch.Last().Erase()
	}
	if !loop.Latch.HasSucc(loop.Exit) {
		loop.Latch.RemoveSucc(loop.Entry)
		loop.Latch.AddSucc(mir.Edge{To: loop.Top})
		loop.Latch.AddSucc(mir.Edge{To: loop.Exit})
	}
	l.Block = loop.Latch
	l.Do(gop.Op(jump.Name), mir.Ref(loop.Top))
	l.Do(gop.Br, mir.Ref(loop.Exit))
}
