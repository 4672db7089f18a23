package lower

// The instructions of a described machine. A value is a word, or as wide as its float or vector.
// A register holds a vector as the number that has the same bytes in memory.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// A describer lowers an instruction as one variant.
type describer struct {
	*compiler
	v *described.Variant
}

func (c *compiler) described(v *described.Variant) { describer{c, v}.statements() }

func (c describer) statements() {
	v := c.v
	for _, s := range v.Does {
		switch s.Action {
		case meaning.Assign:
			c.assign(s.To, s.Value)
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

func (c describer) assign(to, value *meaning.Expr) {
	switch to.Op {
	case meaning.Memory:
		c.b.Store(c.word(to.Args[0]), c.value(value).ZExt(8*int(to.N)), c.aligned(to), c.BigEndian)
	case meaning.Operand:
		c.write(int(to.N), c.value(value).ZExt(c.v.Operands[to.N].Class.Bits))
	default:
		r := c.machine.R(to.Name)
		if place := c.whole(r); place[0].Slot != c.SP && c.isDead(r) {
			c.clobbers = append(c.clobbers, place[0].Slot)
		} else {
			c.b.Assign(place, c.value(value).ZExt(place.Bits()))
		}
	}
}

// aligned asks no more of a wide access than of a word.
func (c describer) aligned(memory *meaning.Expr) micro.Access {
	return c.access(uint64(min(memory.N, c.machine.WordBytes())))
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
	meaning.FAdd: micro.FAdd, meaning.FSub: micro.FSub, meaning.FMul: micro.FMul, meaning.FDiv: micro.FDiv,
	meaning.FConvert: micro.FConvert, meaning.SToF: micro.SToF, meaning.UToF: micro.UToF, meaning.FToS: micro.FToS, meaning.FToU: micro.FToU,
}

func (c describer) word(e *meaning.Expr) micro.Value { return c.value(e).ZExt(c.Word) }

// value has zeros above whatever width it returns.
func (c describer) value(e *meaning.Expr) micro.Value {
	switch e.Op {
	case meaning.Number:
		return micro.Number(e.N, c.Word)
	case meaning.Operand:
		if class := c.v.Operands[e.N].Class; class != nil {
			return c.read(int(e.N)).ZExt(class.Bits)
		}
		return c.read(int(e.N)).ZExt(c.Word)
	case meaning.Register:
		r := c.machine.R(e.Name)
		if i := slices.IndexFunc(c.in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() }); i >= 0 {
			return c.read(i)
		}
		return c.whole(r)
	case meaning.Memory:
		return c.b.Load(c.word(e.Args[0]), 8*int(e.N), c.aligned(e), c.BigEndian)
	case meaning.Lane:
		return c.b.Lane(micro.Join(c.lanesOf(e.Args[0], e.Type)...), e.Type.LaneBits, c.word(e.Args[1]))
	}
	if e.Type.IsVector() {
		return c.vector(e)
	}
	args := make([]micro.Value, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = c.value(arg); e.Op != meaning.Select {
			args[i] = args[i].ZExt(cmp.Or(e.Type.Bits(), c.Word))
		}
	}
	return c.apply(e, args)
}

func (c describer) lanesOf(e *meaning.Expr, t meaning.Type) []micro.Value {
	lanes := c.value(e).ZExt(t.Bits()).Lanes(t.LaneBits)
	if c.BigEndian {
		slices.Reverse(lanes)
	}
	return lanes
}

func (c describer) vector(e *meaning.Expr) micro.Value {
	lanes, bits := make([]micro.Value, e.Type.Lanes), e.Type.LaneBits
	if e.Op == meaning.Pack || e.Op == meaning.Splat {
		for i := range lanes {
			if arg := e.Args[i%len(e.Args)]; arg.Op == meaning.Number {
				lanes[i] = micro.Number(arg.N, bits)
			} else {
				lanes[i] = c.value(arg).ZExt(bits)
			}
		}
	} else {
		args := make([][]micro.Value, len(lanes))
		for _, arg := range e.Args {
			for i, lane := range c.lanesOf(arg, e.Type) {
				args[i] = append(args[i], lane)
			}
		}
		for i := range lanes {
			lanes[i] = c.b.SExt(c.apply(e, args[i]), bits)
		}
	}
	if c.BigEndian {
		slices.Reverse(lanes)
	}
	return micro.Join(lanes...)
}

// apply works on scalars, or on one lane. A comparison gives one bit.
func (c describer) apply(e *meaning.Expr, args []micro.Value) micro.Value {
	b, x := c.b, args[0]
	switch top := x.Bits() - 1; e.Op {
	case meaning.SignExtend:
		return b.SExt(x.ZExt(int(e.N)), c.Word)
	case meaning.Select:
		bits := max(args[1].Bits(), args[2].Bits())
		return b.Select(b.NonZero(x), args[1].ZExt(bits), args[2].ZExt(bits))
	case meaning.Holds:
		n, ok := args[1].Constant()
		if !ok || n >= uint64(len(c.machine.Conditions)) {
			c.refuse("the condition of %s is not the number of one that the machine has", c.in.Op.Name)
		}
		return b.Narrow(micro.Holds, 1, int64(c.machine.Conditions[n]), x)
	case meaning.SumFlags, meaning.Compare:
		return b.Narrow(codes[e.Op], c.Word, 0, args...)
	case meaning.RotL, meaning.RotR:
		return c.rotate(x, args[1], e.Op == meaning.RotL)
	case meaning.FSqrt:
		return b.Unary(micro.FSqrt, x)
	case meaning.FNeg:
		return micro.Join(x.ZExt(top), b.Not(x.Slice(top, 1)))
	case meaning.FAbs:
		return x.ZExt(top).ZExt(x.Bits())
	case meaning.FMA:
		return b.Wide("fma", x.Bits(), args...)
	case meaning.FCmp:
		return b.FCmp(e.N, x, args[1])
	case meaning.FConvert, meaning.SToF, meaning.UToF, meaning.FToS, meaning.FToU:
		return b.Convert(codes[e.Op], x, cmp.Or(int(e.N), c.Word))
	}
	return b.Binary(codes[e.Op], x, args[1])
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
