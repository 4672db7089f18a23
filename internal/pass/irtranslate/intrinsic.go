package irtranslate

import (
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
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
		"experimental.noalias.scope.decl": dropped, "prefetch": dropped, "var.annotation": dropped, "fake.use": dropped, "va_end": dropped,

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
	}
})

func (t *translator) intrinsic(name string, in *ir.Instr) []mir.Reg {
	l, known := lowerings()[withoutTypes(strings.TrimPrefix(name, intrinsicPrefix))]
	if !known {
		t.parts(in.Type) // a vector is the better reason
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

// withoutTypes drops the endings, such as .p0.i32, that tell overloads apart.
func withoutTypes(name string) string {
	for {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") {
			return name
		}
		name = name[:dot]
	}
}

// plain is an instruction that takes the first n arguments.
func plain(opcode gop.Op, n int) lowering {
	return lowering{n, func(t *translator, in *ir.Instr) []mir.Reg {
		return t.apply(opcode, in.Type, t.uses(in.Args()[:n]...)...)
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

// library is a call of C's function of that name, or of its twin for float.
func library(name string, n int) lowering {
	return lowering{n, func(t *translator, in *ir.Instr) []mir.Reg {
		symbol := mir.ExternalSymbol(name)
		if bits := t.scalarType(in.Type).Bits(); bits == 32 {
			symbol += "f"
		} else if bits != 64 {
			t.refuse("llvm.%s of %s", name, in.Type)
		}
		arguments := make([]gmir.Argument, n)
		for i := range arguments {
			arguments[i].Words = t.split(in.Args()[i], nil)
		}
		return t.callWith(mir.Ref(symbol), arguments, false, in.Type)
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

func (t *translator) multiplyAdd(in *ir.Instr) []mir.Reg {
	product := t.operation(gop.FMul, t.scalarType(in.Type), in.Args()[:2]...)
	return t.apply(gop.FAdd, in.Type, mir.Use(product), mir.Use(t.reg(in.Args()[2])))
}

func (t *translator) classify(in *ir.Instr) []mir.Reg {
	return t.apply(gop.IsFPClass, in.Type, mir.Use(t.reg(in.Args()[0])), mir.Imm(t.immediate(in.Args()[1])))
}

// objectSize answers that the size is unknown: 0 as a lower bound, -1 as an upper one.
func (t *translator) objectSize(in *ir.Instr) []mir.Reg {
	size := int64(-1)
	if t.immediate(in.Args()[1]) != 0 {
		size = 0
	}
	return []mir.Reg{t.Constant(t.scalarType(in.Type), size)}
}

func (t *translator) isConstant(in *ir.Instr) []mir.Reg {
	truth := int64(0)
	if c, ok := in.Args()[0].(ir.Const); ok {
		switch c.Value.(type) {
		case irconst.Int, irconst.Float:
			truth = -1
		}
	}
	return []mir.Reg{t.Constant(t.scalarType(in.Type), truth)}
}

// listAt describes an access to a va_list, which is one pointer.
func (t *translator) listAt(list ir.Value) mir.MemOperand {
	access := memoryAt(list, uint64(t.Machine.WordBytes()))
	access.Type = t.Pointer()
	return access
}

func (t *translator) startArguments(in *ir.Instr) []mir.Reg {
	if !t.function.Variadic {
		t.fail("llvm.va_start is in a function that is not variadic")
	}
	access := t.listAt(in.Args()[0])
	access.Flags, t.F.Frame.HasVAStart = mir.Store, true
	t.Do(gop.VAStart, t.uses(in.Args()[0])...).Mem = []mir.MemOperand{access}
	return nil
}

func (t *translator) copyArguments(in *ir.Instr) []mir.Reg {
	to, from := in.Args()[0], in.Args()[1]
	t.Store(t.Load(t.Pointer(), t.reg(from), t.listAt(from)), t.reg(to), t.listAt(to))
	return nil
}
