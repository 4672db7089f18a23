package counted

import (
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxDepth bounds the expression of a bound.
const maxDepth = 4

// An induction is a value that moves by step in each round.
type induction struct {
	start   mir.Reg // the variable on entry, or a load of it
	stepped bool    // the value is the variable after this round's step
	step    int64
	flags   mir.InstrFlags // of the addition
}

// A test lets the loop go on while the value is unequal to the bound, or else on one side of it.
type test struct{ ordered, signed, below, orEqual bool }

// holds does an ordered test on numbers of that width.
func (t test) holds(value, bound int64, width int) bool {
	value, bound = value<<(64-width), bound<<(64-width)
	if value == bound {
		return t.orEqual
	} else if t.signed {
		return value < bound == t.below
	}
	return uint64(value) < uint64(bound) == t.below
}

// testOf reports false for a loop that goes on while two values are equal.
func testOf(p mir.Predicate, inverted bool) (test, bool) {
	if p == mir.IntEQ || p == mir.IntNE {
		return test{}, (p == mir.IntEQ) == inverted
	}
	among := func(list ...mir.Predicate) bool { return slices.Contains(list, p) }
	return test{
		ordered: true,
		signed:  among(mir.IntSLT, mir.IntSLE, mir.IntSGT, mir.IntSGE),
		below:   among(mir.IntSLT, mir.IntSLE, mir.IntULT, mir.IntULE) != inverted,
		orEqual: among(mir.IntSLE, mir.IntSGE, mir.IntULE, mir.IntUGE) != inverted,
	}, true
}

// count sets Count, if the branch of tester allows that.
func (c *candidate) count(tester *mir.Block) bool {
	branch := tester.FirstTerminator()
	if opcodeOf(branch) != gop.BrCond || opcodeOf(c.def(branch.Operands[0].Reg)) != gop.ICmp {
		return false
	}
	compare := c.def(branch.Operands[0].Reg)
	t, ok := testOf(compare.Operands[1].Value.(mir.Predicate), !c.has(branch.Operands[1].Block()))
	value, bound := compare.Operands[2].Reg, compare.Operands[3].Reg
	if c.isFixed(value, 0) {
		value, bound, t.below = bound, value, !t.below
	}
	as := mir.Scalar(c.F.VReg(value).Type.Bits())
	v, moves := c.inductionOf(value)
	if !ok || !moves || as.Bits() < 8 || as.Bits() > c.Word().Bits() || !c.isFixed(bound, 0) || !c.arrives(v, t, bound, as.Bits()) {
		return false
	}
	c.Block, c.Before, c.Pos = c.Entry, c.Entry.FirstTerminator(), branch.Pos
	if c.Count = c.passes(v, t, bound, as); c.Count == mir.NoReg {
		return false
	} else if as != c.Word() {
		c.Count = c.Value(gop.ZExt, c.Word(), mir.Use(c.Count))
	}
	if tester == c.Latch { // the round in which the test fails is one too
		c.Count = c.with(gop.Add, c.Count, 1)
	}
	return true
}

// isFixed reports whether r is the same in each round, and can be had on entry.
func (c *candidate) isFixed(r mir.Reg, depth int) bool {
	switch def := c.def(r); {
	case def == nil || depth > maxDepth:
		return false
	case !c.has(def.Block()):
		return true
	case opcodeOf(def) == gop.Load:
		return c.variableOf(def) != nil && c.stores[c.variableOf(def)] == nil
	default:
		return isCheap(def) && !slices.ContainsFunc(def.Operands[1:], func(o mir.Operand) bool { return o.IsReg() && !c.isFixed(o.Reg, depth+1) })
	}
}

// onEntry repeats what the loop computes r from.
func (c *candidate) onEntry(r mir.Reg) mir.Reg {
	def := c.def(r)
	if def == nil || !c.has(def.Block()) {
		return r
	}
	sources := slices.Clone(def.Operands[1:])
	for i, o := range sources {
		if o.IsReg() {
			sources[i] = mir.Use(c.onEntry(o.Reg))
		}
	}
	again := c.F.NewGenericVReg(c.F.VReg(r).Type)
	c.Do(opcodeOf(def), append([]mir.Operand{mir.Def(again)}, sources...)...).Mem = slices.Clone(def.Mem)
	return again
}

// stepOf reads r as a register plus a constant.
func (c *candidate) stepOf(r mir.Reg) (from mir.Reg, v induction, ok bool) {
	def := c.def(r)
	for def != nil && def.Is(targets.Copy) && c.has(def.Block()) {
		def = c.def(def.Operands[1].Reg)
	}
	if op := opcodeOf(def); op != gop.Add && op != gop.Sub && op != gop.PtrAdd || !c.has(def.Block()) {
		return from, v, false
	}
	if v.step, ok = gmir.ConstantIn(c.defs, def.Operands[2].Reg); opcodeOf(def) == gop.Sub {
		v.step = -v.step
	}
	if v.flags = def.Flags; (v.step < 0) != (opcodeOf(def) == gop.Sub) { // nuw then speaks of a step the other way
		v.flags &^= mir.NoUnsignedWrap
	}
	if def.Flags&mir.InBounds != 0 {
		v.flags |= mir.NoUnsignedWrap
	}
	return def.Operands[1].Reg, v, ok && v.step != 0 && max(v.step, -v.step)>>(c.F.VReg(r).Type.Bits()-2) == 0
}

func (c *candidate) inductionOf(value mir.Reg) (induction, bool) {
	variable, _, stepped := c.stepOf(value)
	if !stepped {
		variable = value
	}
	def := c.def(variable)
	if def == nil || !c.has(def.Block()) {
		return induction{}, false
	}
	start, next := variable, mir.NoReg
	if stores := c.stores[c.variableOf(def)]; def.IsPHI() && def.Block() == c.loop.Header {
		if start, next = def.Operands[1].Reg, def.Operands[3].Reg; def.Operands[2].Block() == c.Latch {
			start, next = next, start
		}
	} else if c.variableOf(def) == nil || len(stores) != 1 || !c.dominators.Dominates(stores[0].Block(), c.Latch) {
		return induction{}, false
	} else if next = stores[0].Operands[0].Reg; c.precedes(stores[0], def) {
		if stepped {
			return induction{}, false
		}
		stepped, value = true, next
	}
	from, v, ok := c.stepOf(next)
	v.start, v.stepped = start, stepped
	if !ok || from != variable && (def.IsPHI() || c.variableOf(c.def(from)) != c.variableOf(def) || !c.has(c.def(from).Block())) {
		return v, false
	}
	if _, own, _ := c.stepOf(value); stepped {
		v.flags &= own.flags
		return v, own.step == v.step
	}
	return v, true
}

// precedes reports whether a, which each round passes, comes before b.
func (c *candidate) precedes(a, b *mir.Instr) bool {
	if a.Block() != b.Block() {
		return c.dominators.Dominates(a.Block(), b.Block())
	}
	for a != nil && a != b {
		a = a.Next()
	}
	return a != nil
}

// arrives reports whether the test fails before the value wraps around, or at the latest as it meets the bound.
func (c *candidate) arrives(v induction, t test, bound mir.Reg, width int) bool {
	stride := uint64(max(v.step, -v.step))
	if !t.ordered {
		return stride == 1 || v.flags&(mir.NoSignedWrap|mir.NoUnsignedWrap) != 0
	} else if t.below != (v.step > 0) {
		return false
	}
	overshoot := stride
	if !t.orEqual {
		overshoot--
	}
	n, known := gmir.ConstantIn(c.defs, bound)
	room, promise := uint64(n), mir.NoUnsignedWrap // from the bound to the end of its type
	if t.signed {
		room, promise = room^1<<(width-1), mir.NoSignedWrap
	}
	if t.below {
		room = ^room
	}
	return overshoot == 0 || v.flags&promise != 0 || known && room&(1<<width-1) >= overshoot
}

func (c *candidate) with(op gop.Op, r mir.Reg, n int64) mir.Reg {
	if n == 0 {
		return r
	}
	t := c.F.VReg(r).Type
	return c.Value(op, t, mir.Use(r), mir.Use(c.Constant(t, n)))
}

// passes computes how often the test holds. It returns NoReg if that would take a division.
func (c *candidate) passes(v induction, t test, bound mir.Reg, as mir.Type) mir.Reg {
	stride, ahead, short := uint64(max(v.step, -v.step)), int64(0), int64(0)
	if v.stepped {
		ahead = v.step
	}
	if t.ordered && !t.orEqual {
		short = 1
	}
	start, startKnown := gmir.ConstantIn(c.defs, v.start)
	end, endKnown := gmir.ConstantIn(c.defs, bound)
	if bits.OnesCount64(stride) != 1 && !(startKnown && endKnown) {
		return mir.NoReg
	}
	number := func(r mir.Reg) mir.Reg {
		if r = c.onEntry(r); c.F.VReg(r).Type.IsPointer() {
			return c.Value(gop.PtrToInt, as, mir.Use(r))
		}
		return r
	}
	low, high, distance := c.with(gop.Add, number(v.start), ahead), number(bound), end-start-ahead
	if v.step < 0 {
		low, high, distance = high, low, -distance
	}
	var steps mir.Reg
	if bits.OnesCount64(stride) == 1 {
		steps = c.Value(gop.Sub, as, mir.Use(high), mir.Use(low))
		if t.ordered && stride > 1 {
			steps = c.with(gop.Sub, steps, short)
		}
		steps = c.with(gop.LShr, steps, int64(bits.TrailingZeros64(stride)))
	} else {
		steps = c.Constant(as, int64(uint64(distance-short)&(1<<as.Bits()-1)/stride))
	}
	if !t.ordered {
		return steps
	} else if t.orEqual || stride > 1 {
		steps = c.with(gop.Add, steps, 1)
	}
	if c.Top != c.loop.Header { // the guard has seen the test hold
		return steps
	}
	if startKnown && endKnown {
		if t.holds(start+ahead, end, as.Bits()) {
			return steps
		}
		return c.Constant(as, 0)
	}
	p := map[test]mir.Predicate{{}: mir.IntULT, {orEqual: true}: mir.IntULE, {signed: true}: mir.IntSLT, {signed: true, orEqual: true}: mir.IntSLE}
	holds := c.Value(gop.ICmp, mir.Scalar(1), mir.Ref(p[test{signed: t.signed, orEqual: t.orEqual}]), mir.Use(low), mir.Use(high))
	return c.Value(gop.Select, as, mir.Use(holds), mir.Use(steps), mir.Use(c.Constant(as, 0)))
}
