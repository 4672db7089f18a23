package interp

// The generic instructions that have one result and no effect. Most are spelled out in
// simpler operations, so that undefined bits need no rules of their own.

import (
	"sync"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// directOps has the instructions that are one op each.
var directOps = sync.OnceValue(func() map[gop.Op]opcode {
	return map[gop.Op]opcode{
		gop.Add: opAdd, gop.Sub: opSub, gop.Mul: opMul, gop.SDiv: opSDiv, gop.UDiv: opUDiv, gop.SRem: opSRem, gop.URem: opURem,
		gop.And: opAnd, gop.Or: opOr, gop.Xor: opXor, gop.Shl: opShl, gop.LShr: opLShr, gop.AShr: opAShr, gop.PtrMask: opAnd,
		gop.UMulH: opUMulH, gop.SMulH: opSMulH, gop.BSwap: opSwapBytes, gop.BitReverse: opReverseBits, gop.CtPop: opCountOnes,
		gop.CtLZ: opLeadingZeros, gop.CtLZZeroUndef: opLeadingZeros, gop.CtTZ: opTrailingZeros, gop.CtTZZeroUndef: opTrailingZeros,
		gop.SExt: opSignExtend, gop.Freeze: opFreeze,
		gop.FAdd: opFAdd, gop.FSub: opFSub, gop.FMul: opFMul, gop.FDiv: opFDiv, gop.FRem: opFRem, gop.FSqrt: opFSqrt,
		gop.FPExt: opFConvert, gop.FPTrunc: opFConvert, gop.FPToSI: opFToSigned, gop.FPToUI: opFToUnsigned, gop.SIToFP: opSignedToF, gop.UIToFP: opUnsignedToF,
	}
})

func (c *compiler) direct(code opcode) slot {
	o := op{code: code, width: uint8(c.width(0)), from: uint8(c.width(1)), a: c.read(1)}
	if c.in.NumExplicit() > 2 {
		o.b = c.read(2)
	}
	if code == opSignedToF || code == opUnsignedToF || code == opFConvert {
		c.needFloat(0)
	}
	if opFAdd <= code && code <= opFToUnsigned {
		c.needFloat(1)
	}
	return c.value(o)
}

func (c *compiler) needFloat(i int) {
	if w := c.width(i); w != 32 && w != 64 {
		c.refuse("%s of %d bits cannot be run: only 32 and 64 can", c.in.Op.Name, w)
	}
}

func (c *compiler) genericValue() (value slot, ok bool) {
	name := gop.Op(c.in.Op.Name)
	if code, ok := directOps()[name]; ok {
		return c.direct(code), true
	}
	w := c.width(0)
	sign := c.number(1<<(w-1), w)
	switch name {
	case gop.Constant, gop.FConstant, gop.FrameIndex, gop.GlobalValue, gop.ConstantPool, gop.BlockAddr, gop.ZExt, gop.Trunc,
		gop.PtrToInt, gop.IntToPtr, gop.BitCast, gop.AssertSExt, gop.AssertZExt, gop.AssertAlign, gop.ConstantFoldBarrier:
		value = c.read(1)
	case gop.ImplicitDef:
		value = c.op(opUndefine, w)
	case gop.AnyExt:
		value = c.anyExtend(c.read(1), c.width(1), w)
	case gop.SExtInReg:
		value = c.convert(opSignExtend, int(c.operand(2).Imm), w, c.read(1))
	case gop.MergeValues:
		for i := 1; i < len(c.in.Operands); i++ {
			value = c.op(opOr, w, value, c.op(opShl, w, c.read(i), c.number(uint64((i-1)*c.width(1)), 64)))
		}
	case gop.PtrAdd:
		value = c.op(opAdd, w, c.read(1), c.convert(opSignExtend, c.width(2), w, c.read(2)))
	case gop.Load, gop.SExtLoad, gop.ZExtLoad:
		value = c.genericLoad()
	case gop.StackSave:
		value = slot(c.sp)
	case gop.Select:
		value = c.op(opSelect, w, c.op(opMove, 1, c.read(1)), c.read(2), c.read(3))
	case gop.ICmp, gop.FCmp:
		value = c.comparison()
	case gop.SMin, gop.UMin:
		value = c.op(opSelect, w, c.less(1, 2), c.read(1), c.read(2))
	case gop.SMax, gop.UMax:
		value = c.op(opSelect, w, c.less(2, 1), c.read(1), c.read(2))
	case gop.SCmp, gop.UCmp:
		value = c.op(opSub, w, c.less(2, 1), c.less(1, 2))
	case gop.Abs:
		value = c.op(opSelect, w, c.op(opSLT, w, c.read(1)), c.op(opSub, w, 0, c.read(1)), c.read(1))
	case gop.FShl, gop.FShr:
		value = c.funnel(name == gop.FShl, w, c.read(1), c.read(2), c.read(3))
	case gop.RotL, gop.RotR:
		value = c.funnel(name == gop.RotL, w, c.read(1), c.read(1), c.read(2))
	case gop.UAddSat, gop.USubSat, gop.SAddSat, gop.SSubSat:
		result, overflow := c.checked(name, w, c.read(1), c.read(2))
		limit := c.number(-truth(name == gop.UAddSat), w)
		if name.IsSigned() {
			limit = c.op(opXor, w, c.signOf(result, w), sign)
		}
		value = c.op(opSelect, w, overflow, limit, result)
	case gop.FNeg:
		value = c.op(opXor, w, c.read(1), sign)
	case gop.FAbs:
		value = c.op(opMove, max(w-1, 1), c.read(1))
	case gop.FCopySign:
		value = c.op(opOr, w, c.op(opMove, max(w-1, 1), c.read(1)), c.op(opSelect, w, c.op(opSLT, c.width(2), c.read(2)), sign))
	default:
		return 0, false
	}
	return value, true
}

// less compares two operands, as signed if the opcode starts with G_S.
func (c *compiler) less(i, j int) slot {
	code := opULT
	if gop.Op(c.in.Op.Name).IsSigned() {
		code = opSLT
	}
	return c.op(code, c.width(i), c.read(i), c.read(j))
}

// signOf returns all ones if a is negative, and else 0.
func (c *compiler) signOf(a slot, w int) slot { return c.op(opAShr, w, a, c.number(uint64(w), 64)) }

func (c *compiler) comparison() slot {
	predicate, _ := c.operand(1).Value.(mir.Predicate)
	w, a, b := c.width(2), c.read(2), c.read(3)
	switch predicate {
	case mir.IntUGT, mir.IntUGE, mir.IntSGT, mir.IntSGE:
		a, b = b, a
	}
	if predicate.IsInteger() {
		return c.op([...]opcode{opEq, opNe, opULT, opULE, opULT, opULE, opSLT, opSLE, opSLT, opSLE}[predicate-mir.IntEQ], w, a, b)
	}
	c.needFloat(2)
	return c.value(op{code: opFCompare, width: 1, from: uint8(w), a: a, b: b, n: int32(predicate)})
}

func (c *compiler) funnel(left bool, w int, high, low, amount slot) slot {
	whole := c.number(uint64(w), 64)
	if w&(w-1) == 0 {
		amount = c.op(opAnd, 64, amount, c.number(uint64(w-1), 64))
	} else {
		amount = c.op(opURem, 64, amount, whole)
	}
	up, down := amount, c.op(opSub, 64, whole, amount)
	if !left {
		up, down = down, up
	}
	return c.op(opOr, w, c.op(opShl, w, high, up), c.op(opLShr, w, low, down))
}

// checked does the plain operation of an opcode, and says whether it overflows.
func (c *compiler) checked(name gop.Op, w int, a, b slot) (result, overflow slot) {
	isSigned, operation := name.IsSigned(), name.Unchecked()
	result = c.op(directOps()[operation], w, a, b)
	switch {
	case operation == gop.Mul && isSigned:
		return result, c.op(opNe, w, c.op(opSMulH, w, a, b), c.signOf(result, w))
	case operation == gop.Mul:
		return result, c.op(opNe, w, c.op(opUMulH, w, a, b))
	case operation == gop.Add && isSigned:
		return result, c.op(opXor, 1, c.op(opSLT, w, result, a), c.op(opSLT, w, b))
	case operation == gop.Add:
		return result, c.op(opULT, w, result, a)
	case isSigned:
		return result, c.op(opXor, 1, c.op(opSLT, w, a, result), c.op(opSLT, w, b))
	}
	return result, c.op(opULT, w, a, b)
}
