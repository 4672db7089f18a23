package interp

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/machine/patchable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (c *compiler) translate() {
	if wrapped, err := patchable.Unwrap(c.in); err != nil {
		c.refusal = err
		return
	} else if wrapped != nil {
		c.in = wrapped
	}
	if v := c.m.VariantOf(c.in); v != nil {
		c.described(v)
		return
	}
	if c.in.Op.Has(targets.Generic) {
		if c.genericBranch() {
			return
		}
		c.generic()
	} else {
		c.pseudo()
	}
	c.followStack()
	c.traceStep()
}

// followStack tells memory if the instruction has written the stack pointer.
func (c *compiler) followStack() {
	for _, o := range slices.Backward(c.f.ops) {
		if o.site != c.site {
			return
		} else if o.d == slot(c.sp) {
			c.emit(op{code: opMovedStack, a: o.d})
			return
		}
	}
}

func (c *compiler) pseudo() {
	switch c.in.Op.Pseudo {
	case targets.Copy:
		c.set(0, c.read(1))
	case targets.ImplicitDef, targets.InitUndef:
		c.set(0, c.op(opUndefine, c.width(0)))
	case targets.Kill:
		if ops := c.in.Operands; len(ops) > 1 && ops[0].IsDef() && ops[1].IsUse() && (ops[0].Reg != ops[1].Reg || ops[1].Has(mir.Undef)) {
			c.set(0, c.read(1))
		}
	case targets.CFIInstruction, targets.EHLabel, targets.GCLabel, targets.AnnotationLabel, targets.LifetimeStart, targets.LifetimeEnd,
		targets.PseudoProbe, targets.FakeUse, targets.MemBarrier,
		targets.PatchableFunctionEnter, targets.PatchableFunctionExit, targets.PatchableOp, targets.PatchableTailCall:
	default:
		if !c.in.Op.Has(targets.FrameSetup | targets.FrameDestroy) {
			c.refuse("%s cannot be run: nothing says what it does with these operands", c.in.Op.Name)
			return
		}
		size := alignUp(uint64(c.operand(0).Imm), uint64(c.m.Stack.Align))
		if c.in.Op.Has(targets.FrameSetup) {
			size = -size
		}
		c.emit(op{code: opAdd, width: uint8(c.word), d: slot(c.sp), a: slot(c.sp), b: c.number(size, c.word)})
	}
}

// described compiles the statements of v. Registers are written before memory, so that
// a push stores into the live stack.
func (c *compiler) described(v *described.Variant) {
	var changed, dead []slot
	var values []*meaning.Expr
	for _, s := range v.Does {
		switch {
		case s.Action != meaning.Assign || s.To.Op == meaning.Memory:
		case s.To.Op == meaning.Operand:
			changed, values = append(changed, c.written(int(s.To.N))), append(values, s.Value)
		case c.isDead(c.m.R(s.To.Name)):
			dead = append(dead, slot(c.m.R(s.To.Name)))
		default:
			changed, values = append(changed, slot(c.m.R(s.To.Name))), append(values, s.Value)
		}
	}
	for _, name := range v.Clobbers {
		dead = append(dead, slot(c.m.R(name)))
	}
	// hold keeps a value from before the instruction.
	hold := func(s slot) slot {
		if slices.Contains(changed, s) || slices.Contains(dead, s) {
			return c.op(opMove, c.word, s)
		}
		return s
	}
	stores, transfers := c.effects(v, hold)
	held := make([]slot, len(values))
	for i := 1; i < len(values); i++ {
		held[i] = hold(c.expr(values[i]))
	}
	for i, d := range changed {
		if i == 0 {
			held[0] = c.expr(values[0])
		}
		c.assign(d, held[i], c.word)
	}
	c.followStack()
	for _, o := range stores {
		c.emit(o)
	}
	for _, d := range dead {
		c.emit(op{code: opClobber, d: d})
	}
	c.traceStep()
	for _, transfer := range transfers {
		transfer()
	}
}

func (c *compiler) isDead(r mir.Reg) bool {
	return r != c.sp && slices.ContainsFunc(c.in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsDef() && o.Has(mir.Dead) })
}

// effects evaluates what the stores and the transfers of control need, and returns them to be emitted.
func (c *compiler) effects(v *described.Variant, hold func(slot) slot) (stores []op, transfers []func()) {
	for _, s := range v.Does {
		switch s.Action {
		case meaning.Assign:
			if s.To.Op == meaning.Memory {
				a, b := c.address(s.To.Args[0])
				stores = append(stores, op{code: opStore, from: uint8(8 * s.To.N), n: int32(s.To.N), a: hold(a), b: hold(b), c: hold(c.expr(s.Value))})
			}
		case meaning.Jump:
			transfers = append(transfers, c.describedJump(s, hold))
		case meaning.Call:
			callee := hold(c.expr(s.Value))
			c.handOver(c.arguments)
			transfers = append(transfers, func() { c.call(callee, v) })
		case meaning.Return:
			c.f.returnsValue = c.handOver(c.results) || c.f.returnsValue
			transfers = append(transfers, func() { c.emit(op{code: opReturn}) })
		}
	}
	return stores, transfers
}

func (c *compiler) describedJump(s meaning.Statement, hold func(slot) slot) func() {
	code, condition := opJump, slot(0)
	if s.Condition != nil {
		code, condition = opJumpIf, hold(c.expr(s.Condition))
	}
	if s.Value.Op == meaning.Operand {
		if to := c.operand(int(s.Value.N)).Block(); to != nil {
			return func() { c.jump(code, condition, edge{c.sites[c.site].in.Block(), to}) }
		}
	}
	address := hold(c.expr(s.Value))
	return func() {
		if code == opJumpIf {
			skip := c.op(opEq, c.word, condition)
			c.emit(op{code: opJumpIf, a: skip, n: int32(len(c.f.ops) + 2)})
		}
		c.emit(op{code: opJumpTo, a: address})
	}
}

// handOver reads those of regs that a call or return lists, and reports whether there are any.
func (c *compiler) handOver(regs []mir.Reg) (listed bool) {
	for i := range c.in.Operands {
		if o := &c.in.Operands[i]; o.IsUse() && o.Has(mir.Implicit) && slices.Contains(regs, o.Reg) {
			if listed = true; o.Has(mir.Undef) {
				c.emit(op{code: opUndefine, width: uint8(c.word), d: slot(o.Reg)})
			} else {
				c.emit(op{code: opNothing, a: slot(o.Reg)})
			}
		}
	}
	return listed
}

func (c *compiler) call(callee slot, v *described.Variant) {
	mask, call := c.m.CallMask(), callSite{site: c.site}
	for i := range c.in.Operands {
		if o := &c.in.Operands[i]; o.RegMask() != nil {
			mask = o.RegMask()
		} else if o.IsDef() && o.Reg.IsPhysical() && o.Reg != c.sp && !slices.Contains(v.Writes, c.f.RegName(o.Reg)[1:]) {
			call.results = append(call.results, o.Reg)
		}
	}
	for r := mir.Reg(1); int(r) < c.registers; r++ {
		if r != c.sp && (r == c.link || !mask.Preserves(r) && !slices.Contains(call.results, r)) {
			call.lost = append(call.lost, r)
		}
	}
	c.emit(op{code: opCall, a: callee, n: int32(len(c.f.calls))})
	c.f.calls = append(c.f.calls, call)
}

// address returns two values whose sum is e.
func (c *compiler) address(e *meaning.Expr) (a, b slot) {
	if e.Op == meaning.Add {
		return c.expr(e.Args[0]), c.expr(e.Args[1])
	}
	return c.expr(e), 0
}

var meaningOps = [...]opcode{
	meaning.Add: opAdd, meaning.Sub: opSub, meaning.Mul: opMul, meaning.SDiv: opSDiv, meaning.UDiv: opUDiv, meaning.SRem: opSRem, meaning.URem: opURem,
	meaning.And: opAnd, meaning.Or: opOr, meaning.Xor: opXor, meaning.Shl: opShl, meaning.LShr: opLShr, meaning.AShr: opAShr,
	meaning.Eq: opEq, meaning.Ne: opNe, meaning.SLT: opSLT, meaning.SLE: opSLE, meaning.ULT: opULT, meaning.ULE: opULE,
	meaning.Select: opSelect, meaning.SumFlags: opSumFlags, meaning.Compare: opCompare,
}

func (c *compiler) expr(e *meaning.Expr) slot {
	switch e.Op {
	case meaning.Number:
		return c.number(uint64(e.N), c.word)
	case meaning.Operand:
		return c.read(int(e.N))
	case meaning.Register:
		r := c.m.R(e.Name)
		if i := slices.IndexFunc(c.in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() }); i >= 0 {
			return c.read(i)
		}
		return slot(r)
	case meaning.Memory:
		a, b := c.address(e.Args[0])
		return c.load(a, b, int(e.N), uint64(e.N))
	case meaning.SignExtend:
		return c.convert(opSignExtend, int(e.N), c.word, c.expr(e.Args[0]))
	case meaning.Holds:
		flags, number := c.expr(e.Args[0]), c.expr(e.Args[1])
		n := c.f.cells[number].bits
		if known, ok := c.numbers[n]; !ok || known != number || n >= uint64(len(c.m.Conditions)) {
			c.refuse("the condition of %s is not the number of one that the machine has", c.in.Op.Name)
			return 0
		}
		return c.value(op{code: opHolds, width: 1, a: flags, n: int32(c.m.Conditions[n])})
	}
	args := make([]slot, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.expr(arg)
	}
	return c.op(meaningOps[e.Op], c.word, args...)
}

func (c *compiler) load(a, b slot, size int, align uint64) slot {
	return c.value(op{code: opLoad, width: uint8(8 * size), from: uint8(8 * size), a: a, b: b, n: int32(align)})
}
