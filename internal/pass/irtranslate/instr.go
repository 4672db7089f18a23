package irtranslate

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// plainOpcodes has the instructions whose generic form takes the same operands.
var plainOpcodes = [ir.ShuffleVector + 1]gop.Op{
	ir.Add: gop.Add, ir.Sub: gop.Sub, ir.Mul: gop.Mul, ir.UDiv: gop.UDiv, ir.SDiv: gop.SDiv, ir.URem: gop.URem, ir.SRem: gop.SRem,
	ir.Shl: gop.Shl, ir.LShr: gop.LShr, ir.AShr: gop.AShr, ir.And: gop.And, ir.Or: gop.Or, ir.Xor: gop.Xor,
	ir.FAdd: gop.FAdd, ir.FSub: gop.FSub, ir.FMul: gop.FMul, ir.FDiv: gop.FDiv, ir.FRem: gop.FRem, ir.FNeg: gop.FNeg,
	ir.Trunc: gop.Trunc, ir.ZExt: gop.ZExt, ir.SExt: gop.SExt, ir.FPTrunc: gop.FPTrunc, ir.FPExt: gop.FPExt,
	ir.FPToUI: gop.FPToUI, ir.FPToSI: gop.FPToSI, ir.UIToFP: gop.UIToFP, ir.SIToFP: gop.SIToFP,
	ir.PtrToInt: gop.PtrToInt, ir.PtrToAddr: gop.PtrToInt, ir.IntToPtr: gop.IntToPtr, ir.BitCast: gop.BitCast,
	ir.AddrSpaceCast: gop.AddrSpaceCast,
}

// instr adds the code for in, and returns the registers of its result.
func (t *translator) instr(in *ir.Instr) (result []mir.Reg) {
	if opcode := plainOpcodes[in.Op]; opcode != "" {
		r := t.operation(opcode, t.simpleType(in.Type), in.Operands...)
		if opcode != gop.BitCast {
			t.markAs(in)
		}
		t.markStep(in, r)
		return []mir.Reg{r}
	} else if t.Machine != nil && ir.Fence <= in.Op && in.Op <= ir.AtomicRMW {
		t.refuse("the instruction '%s'", in.Op)
		return nil
	}
	switch in.Op {
	case ir.Ret:
		t.convention.leave(in.Operands)
	case ir.Br:
		t.branch(in.Operands)
	case ir.Switch:
		t.multiway(in.Operands)
	case ir.IndirectBr:
		t.Do(gop.BrIndirect, t.uses(in.Operands[0])...)
		for _, to := range in.Operands[1:] {
			t.link(t.block(to))
		}
	case ir.Unreachable:
		t.forbidArrival()
	case ir.Fence:
		t.fence(in)
	case ir.CmpXchg, ir.AtomicRMW:
		return t.update(in)
	case ir.ExtractElement:
		return []mir.Reg{t.extractElement(in.Operands[0], in.Operands[1])}
	case ir.InsertElement:
		return []mir.Reg{t.insertElement(in.Operands[0], in.Operands[1], in.Operands[2])}
	case ir.ShuffleVector:
		return []mir.Reg{t.shuffleVector(in)}
	case ir.Phi:
		return t.beginPHI(in)
	case ir.Call:
		return t.call(in)
	case ir.Alloca:
		return t.alloca(in)
	case ir.Load:
		return t.load(in)
	case ir.Store:
		t.store(in)
	case ir.GetElementPtr:
		result = []mir.Reg{t.elementAddress(t.simpleType(in.Type), in.ElemType, in.Operands[0], in.Operands[1:], flagsOf(in.Flags))}
		t.markStep(in, result[0])
	case ir.VAArg:
		return t.convention.nextArgument(t.reg(in.Operands[0]), in.Type)
	case ir.ICmp:
		p := mir.IntEQ + mir.Predicate(slices.Index(syntax.IntPredicates, string(in.Predicate)))
		result = []mir.Reg{t.compare(p, t.reg(in.Operands[0]), t.reg(in.Operands[1]))}
		t.markAs(in)
	case ir.FCmp:
		p := mir.FloatFalse + mir.Predicate(slices.Index(syntax.FloatPredicates, string(in.Predicate)))
		result = []mir.Reg{t.compare(p, t.reg(in.Operands[0]), t.reg(in.Operands[1]))}
		t.markAs(in)
	case ir.Select:
		condition, yes, no := t.reg(in.Operands[0]), t.regs(in.Operands[1]), t.regs(in.Operands[2])
		for i := range min(len(yes), len(no)) {
			result = append(result, t.Value(gop.Select, t.typeOf(yes[i]), mir.Use(condition), mir.Use(yes[i]), mir.Use(no[i])))
			t.markAs(in)
		}
	case ir.Freeze:
		for _, r := range t.regs(in.Operands[0]) {
			result = append(result, t.Value(gop.Freeze, t.typeOf(r), mir.Use(r)))
		}
	case ir.ExtractValue:
		if whole := t.regs(in.Operands[0]); t.Err == nil {
			return whole[t.firstPart(in):][:len(t.parts(in.Type))]
		}
	case ir.InsertValue:
		if result = slices.Clone(t.regs(in.Operands[0])); t.Err == nil {
			copy(result[t.firstPart(in):], t.regs(in.Operands[1]))
		}
	default:
		t.refuse("the instruction '%s'", in.Op)
	}
	return result
}

func (t *translator) operation(opcode gop.Op, result mir.Type, operands ...ir.Value) mir.Reg {
	if opcode == gop.BitCast {
		return t.cast(t.reg(operands[0]), result)
	}
	return t.Value(opcode, result, t.uses(operands...)...)
}

func (t *translator) compare(p mir.Predicate, a, b mir.Reg) mir.Reg {
	opcode := gop.FCmp
	if p.IsInteger() {
		opcode = gop.ICmp
	}
	return t.Value(opcode, withElement(t.typeOf(a), mir.Scalar(1)), mir.Ref(p), mir.Use(a), mir.Use(b))
}

// firstPart returns how many parts of its aggregate come before the member that in names.
func (t *translator) firstPart(in *ir.Instr) (n int) {
	of := ir.TypeOf(in.Operands[0])
	for _, index := range in.Indices {
		if of = t.module.Underlying(of); of.Kind == irconst.ArrayType {
			n += int(index) * len(t.parts(of.Elem))
		} else {
			for _, field := range of.Fields[:index] {
				n += len(t.parts(field))
			}
		}
		of = t.module.Member(of, index)
	}
	return n
}
