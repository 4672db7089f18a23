package legalize

// A counted loop has llvm.set.loop.iterations before it, and llvm.loop.decrement deciding
// its branch back. It gets the machine's loop instructions if it has them, and nothing in
// the loop needs the one counter: no call, and no other such loop. Otherwise it counts in
// a stack slot.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A loopMark is where one of the two intrinsics stood.
type loopMark struct {
	in     *mir.Instr // a placeholder; for a decrement, it defines the result
	amount word
}

type countedLoops struct {
	starts map[*mir.Block]loopMark
	steps  []loopMark
}

func (l *legalizer) loopIntrinsic(in *mir.Instr) bool {
	switch last := len(in.Operands) - 1; {
	case last == 1 && isIntrinsic(in.Operands[0], "llvm.set.loop.iterations") && l.source(1).bits <= l.Machine.WordBits:
		if l.loops.starts == nil {
			l.loops.starts = map[*mir.Block]loopMark{}
		}
		count := l.resize(l.source(1), l.Machine.WordBits, zeros).words[0]
		l.loops.starts[l.Block] = loopMark{l.Do("KILL"), count}
	case last == 2 && isIntrinsic(in.Operands[1], "llvm.loop.decrement"):
		amount, goesOn := l.resize(l.source(2), l.Machine.WordBits, zeros).words[0], l.F.NewGenericVReg(l.Word())
		l.loops.steps = append(l.loops.steps, loopMark{l.Do(gop.ImplicitDef, mir.Def(goesOn)), amount})
		l.values[in.Operands[0].Reg.Index()] = truth(word{reg: goesOn})
	default:
		return false
	}
	return true
}

func isIntrinsic(o mir.Operand, name string) bool {
	intrinsic, _ := o.Value.(mir.Intrinsic)
	return string(intrinsic) == name || strings.HasPrefix(string(intrinsic), name+".i")
}

func (l *legalizer) moveTo(in *mir.Instr) { l.Block, l.Before, l.Pos = in.Block(), in, in.Pos }

func (l *legalizer) lowerCountedLoops() {
	if l.loops.steps == nil && l.loops.starts == nil {
		return
	}
	dominators := cfg.NewDominators(cfg.NewOrder(l.F))
	loops := cfg.NewLoops(dominators)
	busy, counts, stepsOf := l.busyLoops(loops), defuse.CountsOf(l.F), map[*mir.Instr]int{}
	starts := make([]loopMark, len(l.loops.steps))
	for i, step := range l.loops.steps {
		if loop := loops.Innermost(step.in.Block()); loop != nil {
			starts[i] = l.loops.starts[dominators.Immediate(loop.Header)]
		}
		if stepsOf[starts[i].in]++; starts[i].in == nil || stepsOf[starts[i].in] > 1 {
			l.Err = l.F.Unsupportedf(step.in.Pos, "legalizer needs each llvm.loop.decrement to be the only one in a loop, with llvm.set.loop.iterations in the block before")
			return
		}
	}
	for i, step := range l.loops.steps {
		if busy[loops.Innermost(step.in.Block())] || !l.countInHardware(starts[i], step, counts) {
			l.countInSlot(starts[i], step)
		}
		step.in.Erase()
	}
	for _, start := range l.loops.starts {
		start.in.Erase()
	}
}

// busyLoops returns those that hold a call, or the start of a counted loop.
func (l *legalizer) busyLoops(loops *cfg.Loops) map[*cfg.Loop]bool {
	busy := map[*cfg.Loop]bool{}
	for in := range l.F.Instrs() {
		if in.Has(targets.Call) || l.loops.starts[in.Block()].in == in {
			for loop := loops.Innermost(in.Block()); loop != nil && !busy[loop]; loop = loop.Parent {
				busy[loop] = true
			}
		}
	}
	return busy
}

func (l *legalizer) countInSlot(start, step loopMark) {
	size := uint64(l.Machine.WordBytes())
	slot := l.F.Frame.NewObject(mir.DefaultObject, size, size)
	address := func() word { return word{reg: l.Value(gop.FrameIndex, l.Pointer(), mir.Ref(slot))} }
	l.moveTo(start.in)
	l.store(l.whole(start.amount), address(), l.wordAccess(mir.Store))
	l.moveTo(step.in)
	left := l.simple(meaning.Sub, l.load(address(), l.wordAccess(mir.Load), anything).words[0], step.amount)
	l.store(l.whole(left), address(), l.wordAccess(mir.Store))
	l.Copy(step.in.Operands[0].Reg, l.test(mir.IntNE, left, word{}).reg)
}

// countInHardware reports false, and changes nothing, unless the step is by one and
// only decides the branch of its block.
func (l *legalizer) countInHardware(start, step loopMark, counts defuse.Counts) bool {
	jump, counter := l.Machine.LoopJump()
	branch, goesOn := step.in.Block().FirstTerminator(), step.in.Operands[0].Reg
	if jump == nil || !step.amount.is(1) || branch == nil || gop.Op(branch.Op.Name) != gop.BrCond || branch.Operands[0].Reg != goesOn || counts.Of(goesOn).Uses != 1 {
		return false
	}
	setter := l.loopSetter(counter, start.amount)
	if setter == nil {
		return false
	}
	l.Block, l.Before, l.Pos = start.in.Block(), start.in.Block().FirstTerminator(), start.in.Pos
	l.setCounter(setter, start.amount)
	branch.Replace(l.Machine.Instr(jump.Name, branch.Operands[1]).At(branch))
	return true
}

func (l *legalizer) setCounter(setter *described.Variant, amount word) {
	operands := make([]mir.Operand, len(setter.Operands))
	for i, o := range setter.Operands {
		operands[i] = mir.Imm(max(o.Range.Min, 0))
	}
	count := &operands[setter.Does[0].Value.N]
	if *count = mir.Imm(amount.n); setter.Operands[setter.Does[0].Value.N].Kind == machinedesc.RegisterOperand {
		*count = mir.Use(l.F.NewVReg(l.Machine.General()))
		l.Copy(count.Reg, l.register(amount))
	}
	l.Do(gop.Op(setter.Name), operands...)
}

// loopSetter returns the instruction that sets the counter to count.
func (l *legalizer) loopSetter(counter string, count word) (setter *described.Variant) {
	for _, v := range l.Machine.Variants {
		if len(v.Does) != 1 || !slices.Equal(v.Writes, []string{counter}) || v.Does[0].Value == nil || v.Does[0].Value.Op != meaning.Operand {
			continue
		}
		if o := &v.Operands[v.Does[0].Value.N]; o.Kind == machinedesc.ImmediateOperand && count.reg == mir.NoReg && o.Range.Has(count.n) {
			return v
		} else if l.Machine.IsGeneral(o) {
			setter = v
		}
	}
	return setter
}
