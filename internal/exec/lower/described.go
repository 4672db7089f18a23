package lower

// The instructions of a described machine, where every value is a word.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

func (c *compiler) described(v *described.Variant) {
	for _, s := range v.Does {
		switch s.Action {
		case meaning.Assign:
			c.assignWord(s.To, s.Value)
		case meaning.Jump:
			var condition micro.Value
			if s.Condition != nil {
				condition = c.b.NonZero(c.word(s.Condition))
			}
			if s.Value.Op == meaning.Operand && c.operand(int(s.Value.N)).Block() != nil {
				c.jump(condition, c.operand(int(s.Value.N)).Block(), nil)
			} else {
				c.jump(condition, nil, c.word(s.Value))
			}
		case meaning.Call:
			call := c.call(micro.Call, nil, c.word(s.Value))
			call.Results = slices.DeleteFunc(call.Results, func(r micro.Named) bool { return slices.Contains(v.Writes, c.Target.RegName(r.Reg)) })
		case meaning.Return:
			c.leave(nil)
		}
	}
	for _, name := range v.Clobbers {
		c.clobbers = append(c.clobbers, c.whole(c.machine.R(name))[0].Slot)
	}
}

func (c *compiler) assignWord(to, value *meaning.Expr) {
	switch to.Op {
	case meaning.Memory:
		c.b.Store(c.word(to.Args[0]), c.word(value).ZExt(8*int(to.N)), c.access(uint64(to.N)), c.BigEndian)
	case meaning.Operand:
		c.write(int(to.N), c.word(value))
	default:
		r := c.machine.R(to.Name)
		if place := c.whole(r); place[0].Slot != c.SP && c.isDead(r) {
			c.clobbers = append(c.clobbers, place[0].Slot)
		} else {
			c.b.Assign(place, c.word(value))
		}
	}
}

func (c *compiler) isDead(r mir.Reg) bool {
	return slices.ContainsFunc(c.in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsDef() && o.Has(mir.Dead) })
}

// codes has the operation for each of the language's that is one.
var codes = [...]micro.Code{
	meaning.Add: micro.Add, meaning.Sub: micro.Sub, meaning.Mul: micro.Mul, meaning.SDiv: micro.SDiv, meaning.UDiv: micro.UDiv,
	meaning.SRem: micro.SRem, meaning.URem: micro.URem, meaning.And: micro.And, meaning.Or: micro.Or, meaning.Xor: micro.Xor,
	meaning.Shl: micro.Shl, meaning.LShr: micro.LShr, meaning.AShr: micro.AShr, meaning.Eq: micro.Eq, meaning.Ne: micro.Ne,
	meaning.SLT: micro.SLT, meaning.SLE: micro.SLE, meaning.ULT: micro.ULT, meaning.ULE: micro.ULE,
	meaning.SumFlags: micro.SumFlags, meaning.Compare: micro.Compare,
}

func (c *compiler) word(e *meaning.Expr) micro.Value {
	args := make([]micro.Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.word(arg)
	}
	var v micro.Value
	switch e.Op {
	case meaning.Number:
		v = micro.Number(e.N, c.Word)
	case meaning.Operand:
		v = c.read(int(e.N))
	case meaning.Register:
		r := c.machine.R(e.Name)
		if i := slices.IndexFunc(c.in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() }); i >= 0 {
			return c.read(i)
		}
		v = c.whole(r)
	case meaning.Memory:
		v = c.b.Load(args[0], 8*int(e.N), c.access(uint64(e.N)), c.BigEndian)
	case meaning.SignExtend:
		v = c.b.SExt(args[0].ZExt(int(e.N)), c.Word)
	case meaning.Select:
		v = c.b.Select(c.b.NonZero(args[0]), args[1], args[2])
	case meaning.Holds:
		n, ok := args[1].Constant()
		if !ok || n >= uint64(len(c.machine.Conditions)) {
			c.refuse("the condition of %s is not the number of one that the machine has", c.in.Op.Name)
		}
		v = c.b.Narrow(micro.Holds, 1, int64(c.machine.Conditions[n]), args[0])
	case meaning.SumFlags, meaning.Compare:
		v = c.b.Narrow(codes[e.Op], c.Word, 0, args...)
	case meaning.RotL, meaning.RotR:
		v = c.rotate(args[0], args[1], e.Op == meaning.RotL)
	default:
		v = c.b.Binary(codes[e.Op], args[0], args[1])
	}
	return v.ZExt(c.Word)
}

// rotate takes a width that is a power of two.
func (c *compiler) rotate(x, amount micro.Value, left bool) micro.Value {
	within := func(n micro.Value) micro.Value {
		return c.b.Binary(micro.And, n, micro.Number(int64(x.Bits()-1), n.Bits()))
	}
	up, down := within(amount), within(c.b.Binary(micro.Sub, micro.Number(0, amount.Bits()), amount))
	if !left {
		up, down = down, up
	}
	return c.b.Binary(micro.Or, c.b.Binary(micro.Shl, x, up), c.b.Binary(micro.LShr, x, down))
}
