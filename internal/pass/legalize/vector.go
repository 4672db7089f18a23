package legalize

// In words, a vector is the integer that has the same bytes in memory. Any vector can be
// built, taken apart and moved. Arithmetic needs the machine's instructions. A held
// vector of truth values has 0 or -1 in each lane of what was compared.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// vector lowers an instruction that has a vector among its operands, and reports whether it can.
func (l *legalizer) vector(in *mir.Instr) bool {
	last := len(in.Operands) - 1
	switch name := gop.Op(in.Op.Name); name {
	case gop.Load, gop.Store:
		return l.accessOf(in).Type.Bits() == l.resultBits(0) && l.lower(in)
	case gop.BitCast, gop.Freeze, gop.ImplicitDef:
		return l.lower(in)
	case gop.BuildVector, gop.BuildVectorTrunc, gop.ConcatVectors:
		lanes := make([]integer, last)
		for i := range lanes {
			lanes[i] = l.resize(l.source(i+1), l.resultBits(0)/last, anything)
		}
		l.result(0, l.build(lanes, l.homes[in.Operands[0].Reg]))
		return true
	case gop.UnmergeValues:
		if !l.F.VReg(in.Operands[last].Reg).Type.IsVector() {
			return false
		}
		for i, lane := range l.lanesOf(l.kept(last), last) {
			l.values[in.Operands[i].Reg.Index()] = lane
		}
		return true
	}
	t, ok := l.Machine.VectorOperation(in)
	if ok {
		l.result(0, l.onVectors(in, t))
	}
	return ok
}

func (l *legalizer) onVectors(in *mir.Instr, t meaning.Type) integer {
	apply := func(opcode gop.Op, values ...integer) integer { return l.computed(opcode, t, l.held(t, values...)...) }
	switch name := gop.Op(in.Op.Name); name {
	case gop.SExt:
		return l.mask(l.kept(1), t)
	case gop.Select:
		b := integer{bits: t.Bits(), held: l.hold(l.kept(3), t)}
		return apply(gop.Xor, b, apply(gop.And, apply(gop.Xor, l.kept(2), b), l.mask(l.kept(1), t)))
	case gop.ICmp, gop.FCmp:
		way, _ := l.Machine.WayToCompare(in.Operands[1].Value.(mir.Predicate), t)
		v := l.computed(name, t.Truth(), l.comparands(way, t, l.kept(2), l.kept(3))...)
		if way.Inverted {
			v = l.computed(gop.Xor, t.Truth(), l.held(t.Truth(), v, l.constant(v.bits, -1))...)
		}
		return integer{bits: t.Lanes, held: v.held}
	default:
		return apply(name, l.keptFrom(1)...)
	}
}

// comparands returns the operands of a comparison, after its result.
func (l *legalizer) comparands(way described.Comparison, t meaning.Type, a, b integer) []mir.Operand {
	operands := l.held(t, a, b)
	if way.Swapped {
		slices.Reverse(operands)
	}
	return slices.Insert(operands, 0, mir.Ref(way.Predicate))
}

// mask extends the truth values to 0 or -1 in each lane of t.
func (l *legalizer) mask(truths integer, t meaning.Type) integer {
	if l.heldAs(truths) == t {
		return integer{bits: t.Bits(), held: truths.held}
	}
	lanes := l.lanesOf(truths, t.Lanes)
	for i, lane := range lanes {
		lanes[i] = l.resize(lane, t.LaneBits, signs)
	}
	return l.build(lanes, t)
}

// packs reports whether the machine has Pack, Splat or Lane for t.
func (l *legalizer) packs(op meaning.Op, t meaning.Type) bool {
	return t.LaneBits <= l.Machine.WordBits && l.Machine.Can(described.Operation{Op: op, Type: t})
}

// lanesOf cuts v into n parts.
func (l *legalizer) lanesOf(v integer, n int) []integer {
	lanes, bits := make([]integer, n), v.bits/n
	if t := l.heldAs(v); t.Lanes == n && l.packs(meaning.Lane, t) {
		for i := range lanes {
			lane := l.inClass(gop.ExtractVectorElt, meaning.Type{}, mir.Scalar(t.LaneBits), mir.Use(v.held), mir.Use(l.Constant(l.Word(), int64(i))))
			opcode := map[bool]gop.Op{false: gop.AnyExt, true: "COPY"}[t.LaneBits == l.Machine.WordBits]
			lanes[i] = integer{bits: bits, words: []word{{reg: l.Value(opcode, l.Word(), mir.Use(lane))}}}
		}
		return lanes
	}
	v = l.inWords(v)
	for i := range lanes {
		lanes[i] = l.slice(v, i*bits, bits)
	}
	if l.Machine.BigEndian {
		slices.Reverse(lanes)
	}
	return lanes
}

// fromLanes is the inverse of lanesOf.
func (l *legalizer) fromLanes(lanes []integer) integer {
	if lanes = slices.Clone(lanes); l.Machine.BigEndian {
		slices.Reverse(lanes)
	}
	return l.merge(lanes)
}

// build packs the lanes if they are wanted as a t. Constants are left to where they are used.
func (l *legalizer) build(lanes []integer, t meaning.Type) integer {
	isConstant := !slices.ContainsFunc(lanes, func(lane integer) bool { return l.bigValue(lane) == nil })
	if t.Lanes == len(lanes) && !isConstant && (l.packs(meaning.Pack, t) || l.splats(lanes, t)) {
		return l.pack(lanes, t)
	}
	return l.fromLanes(lanes)
}

func (l *legalizer) splats(lanes []integer, t meaning.Type) bool {
	return l.packs(meaning.Splat, t) && !slices.ContainsFunc(lanes, func(lane integer) bool { return lane.words[0] != lanes[0].words[0] })
}

func (l *legalizer) pack(lanes []integer, t meaning.Type) integer {
	operands, made := make([]mir.Operand, len(lanes)), map[word]mir.Operand{}
	for i, lane := range lanes {
		if _, ok := made[lane.words[0]]; !ok {
			made[lane.words[0]] = l.use(lane.words[0])
		}
		operands[i] = made[lane.words[0]]
	}
	if t.LaneBits < l.Machine.WordBits {
		return l.computed(gop.BuildVectorTrunc, t, operands...)
	}
	return l.computed(gop.BuildVector, t, operands...)
}

// packConstant reports false unless each lane can be an immediate, and they are few or all the same.
func (l *legalizer) packConstant(lanes []integer, t meaning.Type) (integer, bool) {
	const mostLanes = 4
	numbers, immediates := make([]integer, len(lanes)), make([]int64, len(lanes))
	for i, lane := range lanes {
		if numbers[i] = l.fill(lane, signs); !l.encodes(numbers[i].words[0]) {
			numbers[i] = l.fill(lane, zeros)
		}
		if immediates[i] = numbers[i].words[0].n; t.LaneBits > l.Machine.WordBits || !l.encodes(numbers[i].words[0]) {
			return integer{}, false
		}
	}
	if !l.splats(numbers, t) && (len(lanes) > mostLanes || !l.packs(meaning.Pack, t) && !l.Machine.PacksNumbers(t, immediates)) {
		return integer{}, false
	}
	return l.pack(numbers, t), true
}

// spellVector returns the IR of a constant.
func (l *legalizer) spellVector(lanes []integer) string {
	texts := make([]string, len(lanes))
	for i, lane := range lanes {
		texts[i] = fmt.Sprintf("i%d %v", lane.bits, l.bigValue(lane))
	}
	return fmt.Sprintf("<%d x i%d> <%s>", len(lanes), lanes[0].bits, strings.Join(texts, ", "))
}
