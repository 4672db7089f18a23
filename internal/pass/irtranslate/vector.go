package irtranslate

// Vectors. One with a single lane is a scalar in MIR.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

func vectorOf(lanes int, element mir.Type) mir.Type {
	if lanes <= 1 {
		return element
	}
	return mir.Vector(lanes, element)
}

// withElement returns the type with as many lanes as like.
func withElement(like, element mir.Type) mir.Type { return vectorOf(int(like.Lanes), element) }

func (t *translator) laneCount(r mir.Reg) int { return max(int(t.typeOf(r).Lanes), 1) }

// cast gives the bits of r another type of the same size.
func (t *translator) cast(r mir.Reg, to mir.Type) mir.Reg {
	if t.typeOf(r) == to {
		return r
	}
	return t.Value(gop.BitCast, to, mir.Use(r))
}

func (t *translator) lanes(r mir.Reg) []mir.Reg {
	if !t.typeOf(r).IsVector() {
		return []mir.Reg{r}
	}
	return t.Unmerge(r, t.typeOf(r).Element(), t.laneCount(r))
}

// build is the inverse of lanes.
func (t *translator) build(lanes []mir.Reg) mir.Reg {
	if len(lanes) == 1 {
		return lanes[0]
	}
	operands := make([]mir.Operand, len(lanes))
	for i, lane := range lanes {
		operands[i] = mir.Use(lane)
	}
	return t.Value(gop.BuildVector, vectorOf(len(lanes), t.typeOf(lanes[0])), operands...)
}

// splat repeats a scalar in as many lanes as like has. It leaves a vector as it is.
func (t *translator) splat(r mir.Reg, like mir.Type) mir.Reg {
	if !like.IsVector() || t.typeOf(r).IsVector() {
		return r
	}
	return t.build(slices.Repeat([]mir.Reg{r}, int(like.Lanes)))
}

func (t *translator) laneIndex(index ir.Value) mir.Operand {
	if n := ir.IntOf(index); n != nil && n.Sign() >= 0 && n.BitLen() < 16 {
		return mir.Use(t.Constant(t.Word(), n.Int64()))
	}
	return mir.Use(t.resize(t.reg(index), t.Word().Bits(), gop.ZExt))
}

func (t *translator) extractElement(vector, index ir.Value) mir.Reg {
	r := t.reg(vector)
	if !t.typeOf(r).IsVector() {
		return r
	}
	return t.Value(gop.ExtractVectorElt, t.typeOf(r).Element(), mir.Use(r), t.laneIndex(index))
}

func (t *translator) insertElement(vector, element, index ir.Value) mir.Reg {
	r := t.reg(vector)
	if !t.typeOf(r).IsVector() {
		return t.reg(element)
	}
	return t.Value(gop.InsertVectorElt, t.typeOf(r), mir.Use(r), mir.Use(t.reg(element)), t.laneIndex(index))
}

func (t *translator) shuffleVector(in *ir.Instr) mir.Reg {
	a, b, n := t.reg(in.Operands[0]), t.reg(in.Operands[1]), max(int(t.simpleType(in.Type).Lanes), 1)
	written, ok := in.Operands[2].(ir.Const)
	if !ok {
		t.fail("the mask of a shufflevector must be a constant")
		return a
	}
	return t.shuffle(a, b, n, func(i int) int {
		lane := written.Constant
		switch v := lane.Value.(type) {
		case irconst.Aggregate:
			lane = v.Elements[i]
		case irconst.Splat:
			lane = v.Element
		}
		if index, ok := lane.Value.(irconst.Int); ok {
			return int(index.Int64())
		} else if lane.Value == irconst.Zero {
			return 0
		}
		return -1
	})
}

// shuffle returns n lanes, each of which pick finds among those of a and then b. At -1 it is poison.
func (t *translator) shuffle(a, b mir.Reg, n int, pick func(int) int) mir.Reg {
	mask, element := make(mir.ShuffleMask, n), t.typeOf(a).Element()
	for i := range mask {
		if mask[i] = pick(i); mask[i] < -1 || mask[i] >= t.laneCount(a)+t.laneCount(b) {
			t.fail("there is no lane %d to take", mask[i])
			return a
		}
	}
	// G_SHUFFLE_VECTOR would give an undefined lane for -1.
	if n > 1 && t.typeOf(a).IsVector() && t.typeOf(a) == t.typeOf(b) && !(t.strict && slices.Contains(mask, -1)) {
		return t.Value(gop.ShuffleVector, vectorOf(n, element), mir.Use(a), mir.Use(b), mir.Ref(mask))
	}
	from, lanes := slices.Concat([]mir.Reg{t.poison(element)}, t.lanes(a), t.lanes(b)), make([]mir.Reg, n)
	for i := range lanes {
		lanes[i] = from[mask[i]+1]
	}
	return t.build(lanes)
}

// rearranged is an intrinsic that shuffles its first vectors. pick is told the lanes of
// the first and of the last of them, and any constant that follows.
func rearranged(vectors int, hasConstant bool, pick func(lane, first, last, k int) int) lowering {
	arguments := vectors
	if hasConstant {
		arguments++
	}
	return lowering{arguments, func(t *translator, in *ir.Instr) (result []mir.Reg) {
		a, b, k := t.reg(in.Args()[0]), t.reg(in.Args()[vectors-1]), 0
		if hasConstant {
			k = int(t.immediate(in.Args()[vectors]))
		}
		for i, p := range t.parts(in.Type) { // where there are several, k counts them
			result = append(result, t.shuffle(a, b, max(int(p.Lanes), 1), func(lane int) int { return pick(lane, t.laneCount(a), t.laneCount(b), k+i) }))
		}
		return result
	}}
}

func reversed(lane, n, _, _ int) int      { return n - 1 - lane }
func extracted(lane, _, _, start int) int { return start + lane }
func spliced(lane, n, _, start int) int   { return lane + (start+n)%n }
func interleaved(lane, n, _, _ int) int   { return lane/2 + lane%2*n }
func everyOther(lane, _, _, odd int) int  { return 2*lane + odd }

func inserted(lane, n, m, start int) int {
	if start <= lane && lane < start+m {
		return n + lane - start
	}
	return lane
}

// reduction is one of a vector alone.
func reduction(opcode gop.Op) lowering {
	return lowering{1, func(t *translator, in *ir.Instr) []mir.Reg {
		if r := t.reg(in.Args()[0]); !t.typeOf(r).IsVector() {
			return []mir.Reg{r}
		}
		return plain(opcode, 1).lower(t, in)
	}}
}

// orderedReduction is one that starts from a float. step serves for a single lane.
func orderedReduction(opcode, step gop.Op) lowering {
	return lowering{2, func(t *translator, in *ir.Instr) []mir.Reg {
		if !t.simpleType(ir.TypeOf(in.Args()[1])).IsVector() {
			return plain(step, 2).lower(t, in)
		}
		return plain(opcode, 2).lower(t, in)
	}}
}

// steps returns a vector that holds 0, 1, 2 and so on.
func (t *translator) steps(of mir.Type) mir.Reg {
	lanes := make([]mir.Reg, max(of.Lanes, 1))
	for i := range lanes {
		lanes[i] = t.resize(t.Constant(mir.Scalar(32), int64(i)), int(of.ElementBits), gop.ZExt)
	}
	return t.build(lanes)
}

func (t *translator) stepVector(in *ir.Instr) []mir.Reg {
	return []mir.Reg{t.steps(t.simpleType(in.Type))}
}

func (t *translator) activeLanes(in *ir.Instr) []mir.Reg {
	base, end := t.reg(in.Args()[0]), t.reg(in.Args()[1])
	of := withElement(t.simpleType(in.Type), t.typeOf(base).Element())
	indices := t.Value(gop.UAddSat, of, mir.Use(t.splat(base, of)), mir.Use(t.steps(of)))
	return []mir.Reg{t.compare(mir.IntULT, indices, t.splat(end, of))}
}

// maskedAddresses returns where each lane of a masked access goes: a lane that is off uses a spare slot.
func (t *translator) maskedAddresses(pointer, mask ir.Value, element mir.Type) (addresses []mir.Reg) {
	if element.Bits()%8 != 0 {
		t.refuse("a masked access to lanes of %d bits", element.Bits())
	}
	spare := t.addressOf(t.newSlot(uint64(element.Bytes()), 1))
	pointers := t.lanes(t.reg(pointer))
	for i, on := range t.lanes(t.reg(mask)) {
		address := pointers[min(i, len(pointers)-1)]
		if t.typeOf(address) != t.Pointer() {
			t.refuse("a masked access outside address space 0")
		}
		if ir.TypeOf(pointer).Kind != irconst.VectorType {
			address = t.Offset(address, int64(i*element.Bytes()))
		}
		addresses = append(addresses, t.Value(gop.Select, t.Pointer(), mir.Use(on), mir.Use(address), mir.Use(spare)))
	}
	return addresses
}

// maskedLoad is a load or gather. Before LLVM 22 these have their alignment as a second argument.
func (t *translator) maskedLoad(in *ir.Instr) []mir.Reg {
	args, of := in.Args(), t.simpleType(in.Type)
	mask, otherwise := args[len(args)-2], args[len(args)-1]
	lanes := t.maskedAddresses(args[0], mask, of.Element())
	for i, address := range lanes {
		lanes[i] = t.Load(of.Element(), address, mir.MemOperand{BaseAlign: 1})
	}
	return t.apply(gop.Select, in.Type, mir.Use(t.reg(mask)), mir.Use(t.build(lanes)), mir.Use(t.reg(otherwise)))
}

// maskedStore is a store or scatter.
func (t *translator) maskedStore(in *ir.Instr) []mir.Reg {
	args := in.Args()
	lanes := t.lanes(t.reg(args[0]))
	addresses := t.maskedAddresses(args[1], args[len(args)-1], t.typeOf(lanes[0]))
	for i := range min(len(lanes), len(addresses)) {
		t.Store(lanes[i], addresses[i], mir.MemOperand{BaseAlign: 1})
	}
	return nil
}
