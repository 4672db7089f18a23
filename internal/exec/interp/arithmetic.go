package interp

// The generic instructions that have one result and no effect. Most are spelled out in
// simpler operations, so that undefined bits need no rules of their own.

import (
	"sync"

	"github.com/mirrun/mirrun/mir"
)

// directOps has the instructions that are one op each.
var directOps = sync.OnceValue(func() map[string]opcode {
	return map[string]opcode{
		"G_ADD": opAdd, "G_SUB": opSub, "G_MUL": opMul, "G_SDIV": opSDiv, "G_UDIV": opUDiv, "G_SREM": opSRem, "G_UREM": opURem,
		"G_AND": opAnd, "G_OR": opOr, "G_XOR": opXor, "G_SHL": opShl, "G_LSHR": opLShr, "G_ASHR": opAShr, "G_PTRMASK": opAnd,
		"G_UMULH": opUMulH, "G_SMULH": opSMulH, "G_BSWAP": opSwapBytes, "G_BITREVERSE": opReverseBits, "G_CTPOP": opCountOnes,
		"G_CTLZ": opLeadingZeros, "G_CTLZ_ZERO_UNDEF": opLeadingZeros, "G_CTTZ": opTrailingZeros, "G_CTTZ_ZERO_UNDEF": opTrailingZeros,
		"G_SEXT": opSignExtend, "G_FREEZE": opFreeze,
		"G_FADD": opFAdd, "G_FSUB": opFSub, "G_FMUL": opFMul, "G_FDIV": opFDiv, "G_FREM": opFRem, "G_FSQRT": opFSqrt,
		"G_FPEXT": opFConvert, "G_FPTRUNC": opFConvert, "G_FPTOSI": opFToSigned, "G_FPTOUI": opFToUnsigned, "G_SITOFP": opSignedToF, "G_UITOFP": opUnsignedToF,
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
	name := c.in.Op.Name
	if code, ok := directOps()[name]; ok {
		return c.direct(code), true
	}
	w := c.width(0)
	sign := c.number(1<<(w-1), w)
	switch name {
	case "G_CONSTANT", "G_FCONSTANT", "G_FRAME_INDEX", "G_GLOBAL_VALUE", "G_CONSTANT_POOL", "G_BLOCK_ADDR", "G_ZEXT", "G_TRUNC",
		"G_PTRTOINT", "G_INTTOPTR", "G_BITCAST", "G_ASSERT_SEXT", "G_ASSERT_ZEXT", "G_ASSERT_ALIGN", "G_CONSTANT_FOLD_BARRIER":
		value = c.read(1)
	case "G_IMPLICIT_DEF":
		value = c.op(opUndefine, w)
	case "G_ANYEXT":
		value = c.anyExtend(c.read(1), c.width(1), w)
	case "G_SEXT_INREG":
		value = c.convert(opSignExtend, int(c.operand(2).Imm), w, c.read(1))
	case "G_MERGE_VALUES":
		for i := 1; i < len(c.in.Operands); i++ {
			value = c.op(opOr, w, value, c.op(opShl, w, c.read(i), c.number(uint64((i-1)*c.width(1)), 64)))
		}
	case "G_PTR_ADD":
		value = c.op(opAdd, w, c.read(1), c.convert(opSignExtend, c.width(2), w, c.read(2)))
	case "G_LOAD", "G_SEXTLOAD", "G_ZEXTLOAD":
		value = c.genericLoad()
	case "G_STACKSAVE":
		value = slot(c.sp)
	case "G_SELECT":
		value = c.op(opSelect, w, c.op(opMove, 1, c.read(1)), c.read(2), c.read(3))
	case "G_ICMP", "G_FCMP":
		value = c.comparison()
	case "G_SMIN", "G_UMIN":
		value = c.op(opSelect, w, c.less(1, 2), c.read(1), c.read(2))
	case "G_SMAX", "G_UMAX":
		value = c.op(opSelect, w, c.less(2, 1), c.read(1), c.read(2))
	case "G_SCMP", "G_UCMP":
		value = c.op(opSub, w, c.less(2, 1), c.less(1, 2))
	case "G_ABS":
		value = c.op(opSelect, w, c.op(opSLT, w, c.read(1)), c.op(opSub, w, 0, c.read(1)), c.read(1))
	case "G_FSHL", "G_FSHR":
		value = c.funnel(name == "G_FSHL", w, c.read(1), c.read(2), c.read(3))
	case "G_ROTL", "G_ROTR":
		value = c.funnel(name == "G_ROTL", w, c.read(1), c.read(1), c.read(2))
	case "G_UADDSAT", "G_USUBSAT", "G_SADDSAT", "G_SSUBSAT":
		result, overflow := c.checked(name[2] == 'S', name[3:6], w, c.read(1), c.read(2))
		limit := c.number(-truth(name == "G_UADDSAT"), w)
		if name[2] == 'S' {
			limit = c.op(opXor, w, c.signOf(result, w), sign)
		}
		value = c.op(opSelect, w, overflow, limit, result)
	case "G_FNEG":
		value = c.op(opXor, w, c.read(1), sign)
	case "G_FABS":
		value = c.op(opMove, max(w-1, 1), c.read(1))
	case "G_FCOPYSIGN":
		value = c.op(opOr, w, c.op(opMove, max(w-1, 1), c.read(1)), c.op(opSelect, w, c.op(opSLT, c.width(2), c.read(2)), sign))
	default:
		return 0, false
	}
	return value, true
}

// less compares two operands, as signed if the opcode starts with G_S.
func (c *compiler) less(i, j int) slot {
	code := opULT
	if c.in.Op.Name[2] == 'S' {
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

// checked does the ADD, SUB or MUL of an opcode's name, and says whether it overflows.
func (c *compiler) checked(isSigned bool, operation string, w int, a, b slot) (result, overflow slot) {
	result = c.op(directOps()["G_"+operation], w, a, b)
	switch {
	case operation == "MUL" && isSigned:
		return result, c.op(opNe, w, c.op(opSMulH, w, a, b), c.signOf(result, w))
	case operation == "MUL":
		return result, c.op(opNe, w, c.op(opUMulH, w, a, b))
	case operation == "ADD" && isSigned:
		return result, c.op(opXor, 1, c.op(opSLT, w, result, a), c.op(opSLT, w, b))
	case operation == "ADD":
		return result, c.op(opULT, w, result, a)
	case isSigned:
		return result, c.op(opXor, 1, c.op(opSLT, w, a, result), c.op(opSLT, w, b))
	}
	return result, c.op(opULT, w, a, b)
}
