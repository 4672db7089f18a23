package legalize

import (
	"math/big"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

func (l *legalizer) floatMode(bits int) string {
	if bits == 32 {
		return "sf"
	} else if bits != 64 {
		l.refuse("floating point of this width")
	}
	return "df"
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
	case gop.FNeg:
		return l.bitwise(meaning.Xor, l.source(1), l.signBit(bits)), true
	case gop.FAbs:
		return l.magnitude(l.source(1)), true
	case gop.FCopySign:
		return l.bitwise(meaning.Or, l.magnitude(l.source(1)), l.choose(l.isNegative(l.source(2)), l.signBit(bits), l.constant(bits, 0))), true
	case gop.FAdd, gop.FSub, gop.FMul, gop.FDiv:
		return l.call("__"+strings.ToLower(strings.TrimPrefix(string(name), gop.Prefix+"F"))+l.floatMode(bits)+"3", bits, l.source(1), l.source(2)), true
	case gop.FPExt, gop.FPTrunc:
		verb := map[gop.Op]string{gop.FPExt: "__extend", gop.FPTrunc: "__trunc"}[name]
		return l.call(verb+l.floatMode(l.source(1).bits)+l.floatMode(bits)+"2", bits, l.source(1)), true
	case gop.FPToSI, gop.FPToUI:
		wide, mode := l.integerMode(bits, 32)
		verb := map[gop.Op]string{gop.FPToSI: "__fix", gop.FPToUI: "__fixuns"}[name]
		return l.resize(l.call(verb+l.floatMode(l.source(1).bits)+mode, wide, l.source(1)), bits, anything), true
	case gop.SIToFP, gop.UIToFP:
		wide, mode := l.integerMode(l.source(1).bits, 32)
		verb := map[gop.Op]string{gop.SIToFP: "__float", gop.UIToFP: "__floatun"}[name]
		return l.call(verb+mode+l.floatMode(bits), bits, l.resize(l.source(1), wide, fillingFor(name == gop.SIToFP))), true
	case gop.FCmp:
		return l.resize(l.compareFloats(in.Operands[1].Value.(mir.Predicate), l.source(2), l.source(3)), bits, zeros), true
	case gop.IsFPClass:
		return l.resize(l.classify(l.source(1), in.Operands[2].Imm), bits, zeros), true
	}
	function := map[gop.Op]string{
		gop.FRem: "fmod", gop.FSqrt: "sqrt", gop.FMA: "fma", gop.FMinNum: "fmin", gop.FMaxNum: "fmax", gop.FFloor: "floor", gop.FCeil: "ceil",
		gop.IntrinsicTrunc: "trunc", gop.IntrinsicRound: "round", gop.FRInt: "rint", gop.FNearbyInt: "rint",
	}[gop.Op(in.Op.Name)]
	if function == "" {
		return integer{}, false
	} else if l.floatMode(bits) == "sf" {
		function += "f"
	}
	var arguments []integer
	for i := range in.Operands[1:] {
		arguments = append(arguments, l.source(i+1))
	}
	return l.call(function, bits, arguments...), true
}

// compareFloats uses routines whose result stands to 0 as a does to b, and fails that
// test if they are unordered. Each predicate is the opposite of FloatTrue minus it.
func (l *legalizer) compareFloats(p mir.Predicate, a, b integer) integer {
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
	fraction := map[string]int{"sf": 23, "df": 52}[l.floatMode(a.bits)]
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
