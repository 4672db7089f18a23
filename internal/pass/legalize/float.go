package legalize

import (
	"math/big"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

func floatType(bits int) meaning.Type { return meaning.Type{LaneBits: bits, IsFloat: true} }

// floatMode returns the letters for a float in the name of a routine.
func (l *legalizer) floatMode(bits int) string {
	mode := map[int]string{16: "hf", 32: "sf", 64: "df", 128: "tf"}[bits]
	if mode == "" || bits > l.widestRoutine() {
		l.refuse("floating point of this width")
	}
	return mode
}

// has reports whether one instruction does op on floats of a width. Conversions also give that of their result.
func (l *legalizer) has(op meaning.Op, from, to int) bool {
	o := described.Operation{Op: op, N: int64(to)}
	if from > 0 {
		o.Type = floatType(from)
	}
	return l.Machine.Can(o)
}

func (l *legalizer) signBit(bits int) integer {
	return l.bigConstant(bits, new(big.Int).Lsh(big.NewInt(1), uint(bits-1)))
}

func (l *legalizer) magnitude(a integer) integer {
	return l.bitwise(meaning.And, a, l.not(l.signBit(a.bits)))
}

// float lowers an operation on floating point, and reports whether it is one.
func (l *legalizer) float(in *mir.Instr) (v integer, ok bool) {
	bits := l.resultBits(0)
	switch name := gop.Op(in.Op.Name); name {
	case gop.FConstant:
		f := in.Operands[1].Value.(mir.Float)
		high := new(big.Int).Lsh(new(big.Int).SetUint64(f.High), 64)
		return l.bigConstant(bits, high.Or(high, new(big.Int).SetUint64(f.Low))), true
	case gop.FCopySign:
		return l.bitwise(meaning.Or, l.magnitude(l.source(1)), l.choose(l.isNegative(l.source(2)), l.signBit(bits), l.constant(bits, 0))), true
	case gop.FPExt, gop.FPTrunc:
		return l.convertFloat(l.kept(1), bits), true
	case gop.FPToSI, gop.FPToUI:
		return l.toInteger(l.kept(1), bits, name == gop.FPToSI), true
	case gop.SIToFP, gop.UIToFP:
		return l.toFloat(l.source(1), bits, name == gop.SIToFP), true
	case gop.FCmp:
		return l.resize(l.compareFloats(in.Operands[1].Value.(mir.Predicate), l.kept(2), l.kept(3)), bits, zeros), true
	case gop.IsFPClass:
		return l.resize(l.classify(l.source(1), in.Operands[2].Imm), bits, zeros), true
	}
	if name := gop.Op(in.Op.Name); name == gop.FNeg || name == gop.FAbs || routineFor(name) != "" {
		return l.onFloats(name, l.keptFrom(1)), true
	}
	return integer{}, false
}

// routineFor returns the name of the routine for doubles, or "".
func routineFor(opcode gop.Op) string {
	return map[gop.Op]string{
		gop.FAdd: "__adddf3", gop.FSub: "__subdf3", gop.FMul: "__muldf3", gop.FDiv: "__divdf3",
		gop.FRem: "fmod", gop.FSqrt: "sqrt", gop.FMA: "fma", gop.FMinNum: "fmin", gop.FMaxNum: "fmax", gop.FFloor: "floor", gop.FCeil: "ceil",
		gop.IntrinsicTrunc: "trunc", gop.IntrinsicRound: "round", gop.FRInt: "rint", gop.FNearbyInt: "rint",
	}[opcode]
}

// onFloats applies an operation whose arguments and result have one type.
func (l *legalizer) onFloats(opcode gop.Op, arguments []integer) integer {
	bits, name := arguments[0].bits, routineFor(opcode)
	switch op, _ := described.OperationOf(opcode); {
	case l.has(op, bits, 0):
		return l.computed(opcode, floatType(bits), l.held(floatType(bits), arguments...)...)
	case opcode == gop.FNeg:
		return l.bitwise(meaning.Xor, l.inWords(arguments[0]), l.signBit(bits))
	case opcode == gop.FAbs:
		return l.magnitude(l.inWords(arguments[0]))
	case bits == 16: // the wider float has enough bits that rounding twice does no harm
		wider := map[bool]int{false: 32, true: 64}[opcode == gop.FMA]
		for i, a := range arguments {
			arguments[i] = l.convertFloat(a, wider)
		}
		return l.convertFloat(l.onFloats(opcode, arguments), bits)
	case strings.HasPrefix(name, "__"):
		return l.call(strings.TrimSuffix(name, "df3")+l.floatMode(bits)+"3", bits, arguments...)
	}
	return l.call(name+map[string]string{"sf": "f", "tf": "l"}[l.floatMode(bits)], bits, arguments...)
}

func (l *legalizer) convertFloat(a integer, bits int) integer {
	opcode, verb := gop.FPExt, "__extend"
	if bits < a.bits {
		opcode, verb = gop.FPTrunc, "__trunc"
	}
	switch {
	case l.has(meaning.FConvert, a.bits, bits):
		return l.computed(opcode, floatType(bits), l.held(floatType(a.bits), a)...)
	case a.bits == 16 && bits > 32:
		return l.convertFloat(l.convertFloat(a, 32), bits)
	}
	return l.call(verb+l.floatMode(a.bits)+l.floatMode(bits)+"2", bits, a)
}

// conversionFor returns the signed or the unsigned conversion, whichever the machine has
// and suits an integer of that width.
func (l *legalizer) conversionFor(bits int, signed bool, ifSigned, ifUnsigned meaning.Op, from, to int) (gop.Op, bool) {
	if size := l.Machine.WordBits; (bits < size || bits == size && signed) && l.has(ifSigned, from, to) {
		return described.OpcodeOf(ifSigned), true
	}
	return described.OpcodeOf(ifUnsigned), bits <= l.Machine.WordBits && !signed && l.has(ifUnsigned, from, to)
}

func (l *legalizer) toInteger(a integer, bits int, signed bool) integer {
	if opcode, ok := l.conversionFor(bits, signed, meaning.FToS, meaning.FToU, a.bits, 0); ok {
		return l.resize(l.whole(l.frozen(word{reg: l.Value(opcode, l.Word(), l.held(floatType(a.bits), a)...)})), bits, anything)
	} else if a.bits == 16 {
		return l.toInteger(l.convertFloat(a, 32), bits, signed)
	}
	wide, mode := l.integerMode(bits, 32)
	verb := map[bool]string{true: "__fix", false: "__fixuns"}[signed]
	return l.resize(l.call(verb+l.floatMode(a.bits)+mode, wide, a), bits, anything)
}

func (l *legalizer) toFloat(a integer, bits int, signed bool) integer {
	if opcode, ok := l.conversionFor(a.bits, signed, meaning.SToF, meaning.UToF, 0, bits); ok {
		return l.computed(opcode, floatType(bits), l.use(l.fill(a, fillingFor(signed)).words[0]))
	} else if bits == 16 { // what a float must round is too large for a half
		return l.convertFloat(l.toFloat(a, 32, signed), bits)
	}
	wide, mode := l.integerMode(a.bits, 32)
	verb := map[bool]string{true: "__float", false: "__floatun"}[signed]
	return l.call(verb+mode+l.floatMode(bits), bits, l.resize(a, wide, fillingFor(signed)))
}

// compareHeld takes one or two instructions, and reports false if the machine lacks them.
func (l *legalizer) compareHeld(p mir.Predicate, a, b integer) (integer, bool) {
	t := floatType(a.bits)
	can := func(p mir.Predicate) bool { _, ok := l.Machine.WayToCompare(p, t); return ok }
	ask := func(p mir.Predicate, a, b integer) integer {
		way, _ := l.Machine.WayToCompare(p, t)
		holds := truth(word{reg: l.Value(gop.FCmp, l.Word(), l.comparands(way, t, a, b)...)})
		if way.Inverted {
			return l.not(holds)
		}
		return holds
	}
	switch {
	case can(p):
		return ask(p, a, b), true
	case p == mir.FloatORD && can(mir.FloatOEQ):
		return l.bitwise(meaning.And, ask(mir.FloatOEQ, a, a), ask(mir.FloatOEQ, b, b)), true
	}
	for part := mir.FloatOEQ; part < p; part++ { // a predicate is a set of outcomes
		if part&p == part && can(part) && can(p&^part) {
			return l.bitwise(meaning.Or, ask(part, a, b), ask(p&^part, a, b)), true
		}
	}
	return integer{}, false
}

// compareFloats falls back on routines whose result stands to 0 as a does to b, and fails
// that test if they are unordered. Each predicate is the opposite of FloatTrue minus it.
func (l *legalizer) compareFloats(p mir.Predicate, a, b integer) integer {
	if holds, ok := l.compareHeld(p, a, b); ok {
		return holds
	} else if a.bits == 16 && mir.FloatFalse < p && p <= mir.FloatORD {
		return l.compareFloats(p, l.convertFloat(a, 32), l.convertFloat(b, 32))
	}
	ask := func(name string, test mir.Predicate) integer {
		return l.compare(test, l.call("__"+name+l.floatMode(a.bits)+"2", l.Machine.WordBits, a, b), l.whole(word{}))
	}
	switch p {
	case mir.FloatFalse:
		return truth(word{})
	case mir.FloatOEQ:
		return ask("eq", mir.IntEQ)
	case mir.FloatOGT:
		return ask("gt", mir.IntSGT)
	case mir.FloatOGE:
		return ask("ge", mir.IntSGE)
	case mir.FloatOLT:
		return ask("lt", mir.IntSLT)
	case mir.FloatOLE:
		return ask("le", mir.IntSLE)
	case mir.FloatONE:
		return l.bitwise(meaning.Or, ask("lt", mir.IntSLT), ask("gt", mir.IntSGT))
	case mir.FloatORD:
		return ask("unord", mir.IntEQ)
	}
	return l.not(l.compareFloats(mir.FloatTrue-p, a, b))
}

// classify tests a against a set of LLVM's classes. Each is a range of magnitudes.
func (l *legalizer) classify(a integer, classes int64) integer {
	fraction := map[int]int{16: 10, 32: 23, 64: 52}[a.bits]
	if fraction == 0 {
		l.refuse("floating point of this width")
		return truth(word{})
	}
	infinity := int64(1)<<(a.bits-1) - 1<<fraction
	quiet := infinity + 1<<(fraction-1)
	magnitude, negative, found := l.magnitude(a), l.isNegative(a), truth(word{})
	for _, c := range [...]struct{ ifNegative, ifPositive, least, most int64 }{
		{1, 1, infinity + 1, quiet - 1}, {2, 2, quiet, quiet + 1<<(fraction-1) - 1}, {4, 512, infinity, infinity},
		{8, 256, 1 << fraction, infinity - 1}, {16, 128, 1, 1<<fraction - 1}, {32, 64, 0, 0},
	} {
		if classes&(c.ifNegative|c.ifPositive) == 0 {
			continue
		}
		within := l.compare(mir.IntULE, l.sum(meaning.Sub, magnitude, l.constant(a.bits, c.least)), l.constant(a.bits, c.most-c.least))
		wanted := l.choose(negative, l.constant(1, min(classes&c.ifNegative, 1)), l.constant(1, min(classes&c.ifPositive, 1)))
		found = l.bitwise(meaning.Or, found, l.bitwise(meaning.And, within, wanted))
	}
	return found
}
