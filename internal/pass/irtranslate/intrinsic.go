package irtranslate

import (
	"slices"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const intrinsicPrefix = "llvm."

func isIntrinsic(name ir.Name) bool { return strings.HasPrefix(name.Text, intrinsicPrefix) }

// A lowering adds the code for a call of an intrinsic, and returns its result.
type lowering struct {
	arguments int // the least that it needs
	lower     func(*translator, *ir.Instr) []mir.Reg
}

// lowerings has each intrinsic by its name, without the prefix and the types at its end.
var lowerings = sync.OnceValue(func() map[string]lowering {
	dropped := lowering{0, func(*translator, *ir.Instr) []mir.Reg { return nil }}
	first := lowering{1, func(t *translator, in *ir.Instr) []mir.Reg { return t.regs(in.Args()[0]) }}
	return map[string]lowering{
		"lifetime.start": dropped, "lifetime.end": dropped, "invariant.end": dropped, "assume": dropped, "donothing": dropped,
		"dbg.value": dropped, "dbg.declare": dropped, "dbg.assign": dropped, "dbg.label": dropped, "sideeffect": dropped,
		"noalias.scope.decl": dropped, "prefetch": dropped, "var.annotation": dropped, "fake.use": dropped, "va_end": dropped,

		"expect": first, "expect.with.probability": first, "annotation": first, "ptr.annotation": first, "ssa.copy": first,
		"launder.invariant.group": first, "strip.invariant.group": first, "threadlocal.address": first, "arithmetic.fence": first,
		"start.loop.iterations": first,

		"smin": plain(gop.SMin, 2), "smax": plain(gop.SMax, 2), "umin": plain(gop.UMin, 2), "umax": plain(gop.UMax, 2),
		"abs": plain(gop.Abs, 1), "scmp": plain(gop.SCmp, 2), "ucmp": plain(gop.UCmp, 2), "ptrmask": plain(gop.PtrMask, 2),
		"fshl": plain(gop.FShl, 3), "fshr": plain(gop.FShr, 3), "bswap": plain(gop.BSwap, 1), "bitreverse": plain(gop.BitReverse, 1),
		"ctpop": plain(gop.CtPop, 1), "ctlz": plain(gop.CtLZ, 1), "cttz": plain(gop.CtTZ, 1),
		"sadd.sat": plain(gop.SAddSat, 2), "uadd.sat": plain(gop.UAddSat, 2), "ssub.sat": plain(gop.SSubSat, 2), "usub.sat": plain(gop.USubSat, 2),
		"sadd.with.overflow": plain(gop.SAddO, 2), "ssub.with.overflow": plain(gop.SSubO, 2), "smul.with.overflow": plain(gop.SMulO, 2),
		"uadd.with.overflow": plain(gop.UAddO, 2), "usub.with.overflow": plain(gop.USubO, 2), "umul.with.overflow": plain(gop.UMulO, 2),

		"fabs": plain(gop.FAbs, 1), "copysign": plain(gop.FCopySign, 2), "sqrt": plain(gop.FSqrt, 1), "fma": plain(gop.FMA, 3),
		"minnum": plain(gop.FMinNum, 2), "maxnum": plain(gop.FMaxNum, 2), "floor": plain(gop.FFloor, 1), "ceil": plain(gop.FCeil, 1),
		"trunc": plain(gop.IntrinsicTrunc, 1), "round": plain(gop.IntrinsicRound, 1), "rint": plain(gop.FRInt, 1), "nearbyint": plain(gop.FNearbyInt, 1),
		"convert.from.fp16": plain(gop.FPExt, 1), "convert.to.fp16": plain(gop.FPTrunc, 1),
		"fmuladd": {3, (*translator).multiplyAdd}, "is.fpclass": {2, (*translator).classify},
		"sin": library("sin", 1), "cos": library("cos", 1), "tan": library("tan", 1), "exp": library("exp", 1), "exp2": library("exp2", 1),
		"log": library("log", 1), "log2": library("log2", 1), "log10": library("log10", 1), "pow": library("pow", 2),

		"memcpy": bulk(gop.MemCpy), "memcpy.inline": bulk(gop.MemCpy), "memmove": bulk(gop.MemMove),
		"memset": bulk(gop.MemSet), "memset.inline": bulk(gop.MemSet),
		"stacksave": plain(gop.StackSave, 0), "stackrestore": plain(gop.StackRestore, 1),
		"va_start": {1, (*translator).startArguments}, "va_copy": {2, (*translator).copyArguments},
		"trap": plain(gop.Trap, 0), "debugtrap": plain(gop.Trap, 0), "ubsantrap": plain(gop.Trap, 0),

		"objectsize": {2, (*translator).objectSize}, "is.constant": {1, (*translator).isConstant},
		"invariant.start": {0, func(t *translator, in *ir.Instr) []mir.Reg { return t.undefined(in.Type) }},

		"set.loop.iterations": kept("llvm.set.loop.iterations"), "loop.decrement": kept("llvm.loop.decrement"), "loop.decrement.reg": plain(gop.Sub, 2),

		"vector.reduce.add": reduction(gop.VecReduceAdd), "vector.reduce.mul": reduction(gop.VecReduceMul),
		"vector.reduce.and": reduction(gop.VecReduceAnd), "vector.reduce.or": reduction(gop.VecReduceOr), "vector.reduce.xor": reduction(gop.VecReduceXor),
		"vector.reduce.smin": reduction(gop.VecReduceSMin), "vector.reduce.smax": reduction(gop.VecReduceSMax),
		"vector.reduce.umin": reduction(gop.VecReduceUMin), "vector.reduce.umax": reduction(gop.VecReduceUMax),
		"vector.reduce.fmin": reduction(gop.VecReduceFMin), "vector.reduce.fmax": reduction(gop.VecReduceFMax),
		"vector.reduce.fminimum": reduction(gop.VecReduceFMinimum), "vector.reduce.fmaximum": reduction(gop.VecReduceFMaximum),
		"vector.reduce.fadd": orderedReduction(gop.VecReduceSeqFAdd, gop.FAdd), "vector.reduce.fmul": orderedReduction(gop.VecReduceSeqFMul, gop.FMul),

		"vector.reverse": rearranged(1, false, reversed), "vector.splice": rearranged(2, true, spliced),
		"vector.extract": rearranged(1, true, extracted), "vector.insert": rearranged(2, true, inserted),
		"vector.interleave2": rearranged(2, false, interleaved), "vector.deinterleave2": rearranged(1, false, everyOther),
		"stepvector": {0, (*translator).stepVector}, "get.active.lane.mask": {2, (*translator).activeLanes},
		"masked.load": {3, (*translator).maskedLoad}, "masked.gather": {3, (*translator).maskedLoad},
		"masked.store": {3, (*translator).maskedStore}, "masked.scatter": {3, (*translator).maskedStore},
	}
})

// llvmLowerings come first on LLVM's machines, where no legalizer of ours has to follow.
var llvmLowerings = sync.OnceValue(func() map[string]lowering {
	return map[string]lowering{
		"assume": {1, (*translator).assume}, "abs": {2, (*translator).absolute},
		"lifetime.start": lifetime(targets.LifetimeStart), "lifetime.end": lifetime(targets.LifetimeEnd),
		"ctlz": count(gop.CtLZ, gop.CtLZZeroUndef), "cttz": count(gop.CtTZ, gop.CtTZZeroUndef),
		"sshl.sat": plain(gop.SShlSat, 2), "ushl.sat": plain(gop.UShlSat, 2),
		"smul.fix": scaled(gop.SMulFix), "umul.fix": scaled(gop.UMulFix), "smul.fix.sat": scaled(gop.SMulFixSat), "umul.fix.sat": scaled(gop.UMulFixSat),
		"sdiv.fix": scaled(gop.SDivFix), "udiv.fix": scaled(gop.UDivFix), "sdiv.fix.sat": scaled(gop.SDivFixSat), "udiv.fix.sat": scaled(gop.UDivFixSat),

		"sin": plain(gop.FSin, 1), "cos": plain(gop.FCos, 1), "tan": plain(gop.FTan, 1), "sincos": plain(gop.FSinCos, 1),
		"asin": plain(gop.FASin, 1), "acos": plain(gop.FACos, 1), "atan": plain(gop.FATan, 1), "atan2": plain(gop.FATan2, 2),
		"sinh": plain(gop.FSinH, 1), "cosh": plain(gop.FCosH, 1), "tanh": plain(gop.FTanH, 1), "pow": plain(gop.FPow, 2), "powi": plain(gop.FPowI, 2),
		"exp": plain(gop.FExp, 1), "exp2": plain(gop.FExp2, 1), "exp10": plain(gop.FExp10, 1),
		"log": plain(gop.FLog, 1), "log2": plain(gop.FLog2, 1), "log10": plain(gop.FLog10, 1),
		"ldexp": plain(gop.FLdExp, 2), "frexp": plain(gop.FFrExp, 1), "modf": plain(gop.FModF, 1), "canonicalize": plain(gop.FCanonicalize, 1),
		"minimum": plain(gop.FMinimum, 2), "maximum": plain(gop.FMaximum, 2), "minimumnum": plain(gop.FMinimumNum, 2), "maximumnum": plain(gop.FMaximumNum, 2),
		"roundeven": plain(gop.IntrinsicRoundEven, 1), "lround": plain(gop.LRound, 1), "llround": plain(gop.LLRound, 1),
		"lrint": plain(gop.IntrinsicLRInt, 1), "llrint": plain(gop.IntrinsicLLRInt, 1),
		"fptosi.sat": plain(gop.FPToSISat, 1), "fptoui.sat": plain(gop.FPToUISat, 1), "vector.compress": plain(gop.VectorCompress, 3),
	}
})

// loweringOf tries the name without each of the endings, such as .p0.i32, that tell overloads apart.
func (t *translator) loweringOf(name string) (lowering, bool) {
	for stem := name; ; {
		short := strings.TrimPrefix(stem, intrinsicPrefix)
		if l, ok := llvmLowerings()[strings.TrimPrefix(short, "experimental.")]; ok && t.Machine == nil {
			return l, true
		} else if l, ok := lowerings()[strings.TrimPrefix(short, "experimental.")]; ok {
			return l, true
		} else if t.Machine == nil && t.hasMeaning(stem) {
			return targetIntrinsic(mir.Intrinsic(stem)), true
		}
		dot := strings.LastIndexByte(stem, '.')
		if dot < 0 || !strings.ContainsAny(stem[dot:], "0123456789") {
			return lowering{}, false
		}
		stem = stem[:dot]
	}
}

func (t *translator) hasMeaning(intrinsic string) bool {
	meanings, err := isa.For(t.F.Target, nil)
	return err == nil && meanings.Of(intrinsic) != nil
}

// targetIntrinsic is one that stays as it is, and has a meaning of its own.
func targetIntrinsic(name mir.Intrinsic) lowering {
	return lowering{0, func(t *translator, in *ir.Instr) []mir.Reg {
		opcode := gop.Intrinsic
		if slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return ir.TypeOf(v).Kind == irconst.PointerType }) {
			opcode = gop.IntrinsicWSideEffects
		}
		return t.apply(opcode, in.Type, append([]mir.Operand{mir.Ref(name)}, t.uses(in.Args()...)...)...)
	}}
}

func (t *translator) intrinsic(name string, in *ir.Instr) []mir.Reg {
	l, known := t.loweringOf(name)
	if !known {
		t.refuse("the intrinsic %s", name)
		return nil
	} else if len(in.Args()) < l.arguments {
		t.fail("%s needs at least %d arguments", name, l.arguments)
		return nil
	}
	result := l.lower(t, in)
	if len(result) != len(t.parts(in.Type)) {
		t.fail("%s cannot give a result of type %s", name, in.Type)
	}
	return result
}

// plain is an instruction that takes the first n arguments.
func plain(opcode gop.Op, n int) lowering {
	return lowering{n, func(t *translator, in *ir.Instr) []mir.Reg {
		defer t.markAs(in)
		return t.apply(opcode, in.Type, t.uses(in.Args()[:n]...)...)
	}}
}

// count is ctlz or cttz, whose second argument rules out 0.
func count(opcode, ofNonZero gop.Op) lowering {
	return lowering{2, func(t *translator, in *ir.Instr) []mir.Reg {
		if t.immediate(in.Args()[1]) != 0 {
			return plain(ofNonZero, 1).lower(t, in)
		}
		return plain(opcode, 1).lower(t, in)
	}}
}

// scaled is an operation on fixed-point numbers.
func scaled(opcode gop.Op) lowering {
	return lowering{3, func(t *translator, in *ir.Instr) []mir.Reg {
		return t.apply(opcode, in.Type, append(t.uses(in.Args()[:2]...), mir.Imm(t.immediate(in.Args()[2])))...)
	}}
}

// lifetime is a marker. Before LLVM 22, a size comes before its pointer.
func lifetime(marker targets.Pseudo) lowering {
	return lowering{1, func(t *translator, in *ir.Instr) []mir.Reg {
		if alloca, ok := in.Args()[len(in.Args())-1].(*ir.Instr); ok && t.slots[alloca].object != nil {
			t.Add(mir.NewInstr(t.F.Target.Pseudo(marker), mir.Ref(t.slots[alloca].object)))
		}
		return nil
	}}
}

// kept is an intrinsic of one argument that is left to the legalizer.
func kept(name mir.Intrinsic) lowering {
	return lowering{1, func(t *translator, in *ir.Instr) []mir.Reg {
		return t.apply(gop.IntrinsicWSideEffects, in.Type, mir.Ref(name), mir.Use(t.reg(in.Args()[0])))
	}}
}

// apply adds an instruction that defines each part of a result.
func (t *translator) apply(opcode gop.Op, of *ir.Type, sources ...mir.Operand) (result []mir.Reg) {
	var operands []mir.Operand
	for _, p := range t.parts(of) {
		r := t.F.NewGenericVReg(p.Type)
		result, operands = append(result, r), append(operands, mir.Def(r))
	}
	t.Do(opcode, append(operands, sources...)...)
	return result
}

// library is a described machine's call of C's function of that name, or of its twin for float.
func library(name string, n int) lowering {
	return lowering{n, func(t *translator, in *ir.Instr) []mir.Reg {
		symbol := mir.ExternalSymbol(name)
		if bits := t.simpleType(in.Type).Bits(); bits == 32 {
			symbol += "f"
		} else if bits != 64 {
			t.refuse("llvm.%s of %s", name, in.Type)
		}
		arguments := make([]gmir.Argument, n)
		for i := range arguments {
			arguments[i].Words = inWords{t}.split(in.Args()[i], nil)
		}
		return inWords{t}.callWith(mir.Ref(symbol), arguments, false, in.Type)
	}}
}

func bulk(opcode gop.Op) lowering {
	return lowering{4, func(t *translator, in *ir.Instr) []mir.Reg {
		args := in.Args()
		accesses := make([]mir.MemOperand, 2)
		if opcode == gop.MemSet {
			accesses = accesses[:1]
		}
		for i := range accesses {
			if accesses[i] = memoryAt(args[i], 1); i < len(in.ArgAttrs) {
				accesses[i] = memoryAt(args[i], in.ArgAttrs[i].Align())
			}
			if t.immediate(args[3]) != 0 {
				accesses[i].Flags = mir.Volatile
			}
		}
		if opcode == gop.MemCpy && t.strict && t.Err == nil {
			t.requireApart(t.reg(args[0]), t.reg(args[1]), t.reg(args[2]))
		}
		t.bulk(opcode, t.reg(args[0]), t.reg(args[1]), t.reg(args[2]), accesses...)
		return nil
	}}
}

func (t *translator) immediate(v ir.Value) int64 {
	n := ir.IntOf(v)
	if n == nil {
		t.fail("the intrinsic needs a constant for its argument of type %s", ir.TypeOf(v))
		return 0
	}
	return n.Int64()
}

// multiplyAdd may round once or twice. It does as llc would, and its flag allows the other.
func (t *translator) multiplyAdd(in *ir.Instr) []mir.Reg {
	flags, of := flagsOf(in.Flags)|t.math|mir.AllowContract, t.simpleType(in.Type)
	defer t.mark(flags)
	if t.Machine == nil && t.fuses(int(of.ElementBits)) {
		return t.apply(gop.FMA, in.Type, t.uses(in.Args()[:3]...)...)
	}
	product := t.operation(gop.FMul, of, in.Args()[:2]...)
	t.mark(flags)
	return t.apply(gop.FAdd, in.Type, mir.Use(product), mir.Use(t.reg(in.Args()[2])))
}

// fuses reports whether the target has a feature that multiplies and adds floats of that width at once.
func (t *translator) fuses(bits int) bool {
	features := map[int][]string{
		16: {"avx512fp16", "fullfp16", "zfh", "zhinx"}, 32: {"fma", "fma4", "fp-armv8", "f", "zfinx"}, 64: {"fma", "fma4", "fp-armv8", "d", "zdinx"},
	}
	return slices.ContainsFunc(features[bits], t.F.Target.HasFeature)
}

func (t *translator) classify(in *ir.Instr) []mir.Reg {
	return t.apply(gop.IsFPClass, in.Type, mir.Use(t.reg(in.Args()[0])), mir.Imm(t.immediate(in.Args()[1])))
}

// objectSize answers that the size is unknown: 0 as a lower bound, -1 as an upper one.
func (t *translator) objectSize(in *ir.Instr) []mir.Reg {
	size := int64(-1)
	if t.strict {
		t.refuse("llvm.objectsize, whose result is llc's choice")
	}
	if t.immediate(in.Args()[1]) != 0 {
		size = 0
	}
	return []mir.Reg{t.Constant(t.simpleType(in.Type), size)}
}

func (t *translator) isConstant(in *ir.Instr) []mir.Reg {
	truth := int64(0)
	if c, ok := in.Args()[0].(ir.Const); ok {
		switch c.Value.(type) {
		case irconst.Int, irconst.Float:
			truth = -1
		}
	}
	if t.strict && truth == 0 {
		t.refuse("llvm.is.constant, whose result is llc's choice")
	}
	return []mir.Reg{t.Constant(t.simpleType(in.Type), truth)}
}
