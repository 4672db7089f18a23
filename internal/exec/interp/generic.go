package interp

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// genericBranch compiles the instruction if it is a branch, and reports whether it was.
func (c *compiler) genericBranch() bool {
	code, a, to := opJump, slot(0), c.in.Block()
	switch gop.Op(c.in.Op.Name) {
	case gop.Br:
		to = c.operand(0).Block()
	case gop.BrCond:
		code, a, to = opJumpIf, c.op(opMove, 1, c.read(0)), c.operand(1).Block()
	case gop.BrIndirect:
		code, a = opJumpTo, c.read(0)
	default:
		return false
	}
	switch c.traceStep(); {
	case to == nil:
		c.refuse("%s names no block", c.in.Op.Name)
	case code == opJumpTo:
		c.emit(op{code: code, a: a})
	default:
		c.jump(code, a, edge{c.in.Block(), to})
	}
	return true
}

func (c *compiler) generic() {
	switch name := gop.Op(c.in.Op.Name); name {
	case gop.Store:
		size, align := c.access()
		c.emit(op{code: opStore, from: uint8(8 * size), n: int32(align), a: c.read(1), c: c.read(0)})
	case gop.MemCpy, gop.MemCpyInline, gop.MemMove:
		c.emit(op{code: opCopyBytes, a: c.read(0), b: c.read(1), c: c.read(2)})
	case gop.MemSet:
		c.emit(op{code: opFillBytes, a: c.read(0), b: c.read(1), c: c.read(2)})
	case gop.UnmergeValues:
		last := len(c.in.Operands) - 1
		for i := range last {
			c.set(i, c.op(opLShr, c.width(last), c.read(last), c.number(uint64(i*c.width(0)), 64)))
		}
	case gop.UAddO, gop.SAddO, gop.USubO, gop.SSubO, gop.UMulO, gop.SMulO:
		result, overflow := c.checked(name, c.width(0), c.read(2), c.read(3))
		c.set(1, overflow)
		c.set(0, result)
	case gop.DynStackAlloc:
		align := max(uint64(c.operand(2).Imm), uint64(c.m.Stack.Align))
		c.assign(slot(c.sp), c.op(opAnd, c.word, c.op(opSub, c.word, slot(c.sp), c.read(1)), c.number(-align, c.word)), c.word)
		c.set(0, slot(c.sp))
	case gop.StackRestore:
		c.assign(slot(c.sp), c.read(0), c.word)
	case gop.VAStart:
		c.storeWord(c.read(0), c.stackAddress(c.namedBytes(), true))
	case gop.VAArg:
		c.nextArgument()
	case gop.Trap, gop.DebugTrap, gop.UBSanTrap:
		c.failWith(c.f.Errorf(c.in.Pos, "the program traps"))
	case gop.Fence:
	case gop.Intrinsic, gop.IntrinsicWSideEffects:
		c.intrinsic()
	default:
		if value, ok := c.genericValue(); ok {
			c.set(0, value)
		} else {
			c.refusal = c.f.Unsupportedf(c.in.Pos, "%s cannot be run", name)
		}
	}
}

// access returns what the memory operand says.
func (c *compiler) access() (size int, align uint64) {
	if len(c.in.Mem) != 1 || !c.in.Mem[0].Type.IsValid() || c.in.Mem[0].Type.Bits() > 64 {
		c.refuse("%s needs one memory operand, of up to 64 bits", c.in.Op.Name)
		return 1, 1
	}
	return c.in.Mem[0].Type.Bytes(), min(max(c.in.Mem[0].Align(), 1), 1<<30)
}

func (c *compiler) genericLoad() slot {
	size, align := c.access()
	value, w := c.load(c.read(1), 0, size, align), c.width(0)
	switch {
	case c.refusal != nil:
		return 0
	case gop.Op(c.in.Op.Name) == gop.SExtLoad:
		return c.convert(opSignExtend, c.in.Mem[0].Type.Bits(), w, value)
	case gop.Op(c.in.Op.Name) == gop.Load:
		return c.anyExtend(value, 8*size, w)
	}
	return c.op(opMove, c.in.Mem[0].Type.Bits(), value)
}

func (c *compiler) anyExtend(value slot, from, to int) slot {
	if from >= to {
		return value
	}
	return c.op(opOr, to, value, c.op(opShl, to, c.op(opUndefine, to), c.number(uint64(from), 64)))
}

func (c *compiler) storeWord(address, value slot) {
	c.emit(op{code: opStore, from: uint8(c.word), n: 1, a: address, c: value})
}

// namedBytes returns how much stack the named arguments take.
func (c *compiler) namedBytes() (size uint64) {
	if ir := c.declaration(c.f); ir != nil {
		if s, err := c.signatureOf(ir); err == nil {
			_, size, _, _ = c.locate(s)
			return size
		}
	}
	for _, o := range c.f.Frame.Fixed {
		size = max(size, alignUp(uint64(max(o.Offset+int64(o.Size), 0)), c.wordBytes()))
	}
	return size
}

func (c *compiler) nextArgument() {
	list, size := c.read(1), c.wordBytes()
	next, words, value := c.load(list, 0, int(size), 1), c.m.WordsIn(c.width(0)), slot(0)
	for i := range words {
		word := c.load(next, c.number(uint64(i)*size, c.word), int(size), 1)
		value = c.op(opOr, 64, value, c.op(opShl, 64, word, c.number(uint64(i*c.word), 64)))
	}
	c.storeWord(list, c.op(opAdd, c.word, next, c.number(uint64(words)*size, c.word)))
	c.set(0, value)
}

func (c *compiler) intrinsic() {
	at := slices.IndexFunc(c.in.Operands, func(o mir.Operand) bool { return !o.IsDef() })
	switch name, _ := c.operand(max(at, 0)).Value.(mir.Intrinsic); name {
	case "llvm.set.loop.iterations":
		c.assign(c.counter, c.read(at+1), c.width(at+1))
	case "llvm.loop.decrement":
		w := c.width(at + 1)
		c.assign(c.counter, c.op(opSub, w, c.counter, c.read(at+1)), w)
		c.set(0, c.op(opNe, w, c.counter))
	default:
		c.refuse("the intrinsic %s cannot be run", name)
	}
}
