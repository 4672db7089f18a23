package lower

// The expressions of a meaning.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// A term is the value of an expression.
type term struct {
	micro.Value
	isNumber bool // it has 64 bits for now, and takes the width of what it meets

	// These are of an operand, and are lost in computing.
	symbolic, absent, hardwired bool
	reg                         mir.Reg
	laneBits                    int
	block                       *mir.Block
	label                       mir.Value // what a relocation is applied to
	align                       uint64
}

func number(n int64) term { return term{Value: micro.Number(n, 64), isNumber: true} }

func truth(b bool) term { return number(int64(micro.Truth(b))) }

func typed(v micro.Value) term { return term{Value: v} }

func (e *evaluator) sized(t term, bits int) micro.Value {
	if t.isNumber {
		return e.b.SExt(t.Value, bits)
	}
	return t.ZExt(bits)
}

// alike gives terms one width, and reports whether all are numbers.
func (e *evaluator) alike(terms ...term) (values []micro.Value, numbers bool) {
	bits := 0
	for _, t := range terms {
		if !t.isNumber {
			bits = max(bits, t.Bits())
		}
	}
	for _, t := range terms {
		values = append(values, e.sized(t, bits+64*int(micro.Truth(bits == 0))))
	}
	return values, bits == 0
}

func (e *evaluator) eval(x *meaning.Expr, s *scope) term {
	if e.work++; e.work > maxWork {
		e.faulty("is too large")
	}
	switch x.Op {
	case meaning.Number:
		return number(x.N)
	case meaning.Operand:
		return e.named(x, s)
	case meaning.Register:
		r, cells := e.register(x.Name)
		if i := slices.IndexFunc(e.in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() && o.Has(mir.Implicit) }); r != mir.NoReg && i >= 0 {
			cells = e.read(i)
		} else if r == mir.NoReg && e.readsUndefinedFlags(cells[0].Slot) {
			cells = e.b.AnyExt(nil, 1)
		}
		return term{Value: cells, reg: r}
	case meaning.Memory:
		return e.load(e.eval(x.Args[0], s), 8*int(x.N))
	case meaning.Slice:
		low, bits := e.bounds(x, s)
		return typed(e.eval(x.Args[0], s).Slice(low, bits))
	case meaning.Select:
		holds := e.b.NonZero(e.eval(x.Args[0], s).Value)
		if n, ok := holds.Constant(); ok {
			return e.eval(x.Args[2-n], s)
		}
		both, numbers := e.alike(e.eval(x.Args[1], s), e.eval(x.Args[2], s))
		return term{Value: e.b.Select(holds, both[0], both[1]), isNumber: numbers}
	case meaning.Apply:
		return e.apply(x, s)
	}
	return e.binary(codes[x.Op], e.eval(x.Args[0], s), e.eval(x.Args[1], s))
}

func (e *evaluator) readsUndefinedFlags(flag micro.Slot) bool {
	return slices.ContainsFunc(e.in.Operands, func(o mir.Operand) bool {
		return o.IsUse() && o.Has(mir.Undef) && o.Reg.IsPhysical() && micro.Holding([]micro.Named{{Value: e.whole(o.Reg)}}, flag)
	})
}

func (e *evaluator) binary(code micro.Code, x, y term) term {
	if micro.Shl <= code && code <= micro.AShr {
		return term{Value: e.b.Binary(code, x.Value, y.Value), isNumber: x.isNumber}
	}
	both, numbers := e.alike(x, y)
	v := e.b.Binary(code, both[0], both[1])
	if n, ok := v.Constant(); ok && numbers {
		return number(int64(n))
	}
	return term{Value: v, isNumber: numbers && v.Bits() == 64}
}

func (e *evaluator) load(address term, bits int) term {
	return typed(e.b.Load(address.Value, bits, e.access(address.align), e.BigEndian))
}

// register returns the cells of a flag, or else of a register.
func (e *evaluator) register(name string) (mir.Reg, micro.Value) {
	if flag := e.fields[name]; flag != nil {
		return mir.NoReg, flag
	}
	r, ok := e.Target.Reg(name)
	if !ok {
		e.faulty("has $%s, which is no register", name)
	}
	return r, e.whole(r)
}

func (e *evaluator) named(x *meaning.Expr, s *scope) term {
	if bound := s.find(x.Name); bound != nil {
		if bound.value == nil {
			var t term
			if bound.expr != nil {
				t = e.eval(bound.expr, bound.in)
			} else {
				t = e.operandTerm(bound.operand)
			}
			bound.value = &t
		}
		return *bound.value
	}
	flags := [...]mir.InstrFlags{mir.NoSignedWrap, mir.NoUnsignedWrap, mir.Exact, mir.Disjoint, mir.NonNegative, mir.SameSign, mir.NoNaNs, mir.NoInfs, mir.NoUnsignedSignedWrap}
	if i := slices.Index([]string{"nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "nusw"}, x.Name); i >= 0 {
		return truth(e.in.Flags&flags[i] != 0)
	}
	switch x.Name {
	case "word":
		return number(int64(e.Word))
	case "vector":
		return truth(e.lane >= 0)
	case "accessed":
		return number(int64(e.accessed().Bits()))
	}
	return e.apply(x, s)
}

func (e *evaluator) operandTerm(i int) term {
	o := e.operand(i)
	switch _, isPredicate := o.Value.(mir.Predicate); {
	case o.IsReg() && o.Reg == mir.NoReg:
		return term{Value: micro.Number(0, 64), isNumber: true, absent: true}
	case o.IsImm() || isPredicate:
		return term{Value: e.read(i), isNumber: true}
	case !o.IsReg():
		_, isInt := o.Value.(mir.TypedInt)
		_, isFloat := o.Value.(mir.Float)
		return term{Value: e.read(i), symbolic: !isInt && !isFloat, block: o.Block()}
	}
	v, bits := e.b.AnyExt(e.read(i), e.width(i)), e.laneBits(i)
	if e.lane >= 0 && e.typeOf(i).IsVector() {
		v = v.Slice(e.lane*bits, bits)
	}
	return term{Value: v, reg: o.Reg, laneBits: bits, hardwired: e.place(o)[0].Slot == 0}
}

// relocated applies an operand's target flags to its address.
func (c *compiler) relocated(address micro.Value, flags uint16, label mir.Value) micro.Value {
	type step struct {
		order int
		does  *meaning.Expr
	}
	if flags == 0 {
		return address
	}
	var steps []step
	direct, bitmask, directMask := c.Target.OperandFlags()
	for i, flag := range slices.Concat(direct, bitmask) {
		if i < len(direct) && uint32(flags)&directMask == flag.Value || i >= len(direct) && uint32(flags)&flag.Value == flag.Value {
			does, order, err := c.meanings.Relocate(flag.Name)
			c.check(err)
			steps = append(steps, step{order, does})
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return a.order - b.order })
	e := &evaluator{compiler: c, lane: -1}
	for _, s := range steps {
		address = e.sized(e.eval(s.does, (*scope)(nil).with("x", term{Value: address, label: label})), c.Word)
	}
	return address
}

// partner returns the last operand of the instruction at a label, or at the start of a block.
func (c *compiler) partner(label mir.Value) micro.Value {
	var in *mir.Instr
	switch label := label.(type) {
	case mir.Label:
		in = c.labelled[label]
	case *mir.Block:
		in = label.First()
	}
	if in == nil || in.NumExplicit() == 0 || in.Operands[in.NumExplicit()-1].TargetFlags == 0 {
		c.refuse("%s needs the label of an instruction that has the other part of an address", c.name())
	}
	o := &in.Operands[in.NumExplicit()-1]
	address, err := c.address(o)
	c.check(err)
	return c.relocated(address, o.TargetFlags, nil)
}

// count returns an expression that must be a constant from least to maxBits.
func (e *evaluator) count(x *meaning.Expr, s *scope, least uint64) int {
	n, ok := e.eval(x, s).Constant()
	if !ok || n < least || n > maxBits {
		e.refuse("%s cannot be run with these operands: a width, count or position in its meaning is out of range", e.name())
	}
	return int(n)
}

func (e *evaluator) byteBits(x *meaning.Expr, s *scope) int { return (e.count(x, s, 1) + 7) &^ 7 }

func (e *evaluator) bounds(slice *meaning.Expr, s *scope) (low, bits int) {
	low = e.count(slice.Args[2], s, 0)
	return low, e.count(slice.Args[1], s, uint64(low)) - low + 1
}

func (e *evaluator) apply(x *meaning.Expr, s *scope) term {
	e.descend()
	defer func() { e.depth-- }()
	if d := e.definition(x); d != nil && d.Value != nil {
		return e.eval(d.Value, arguments(d, x, s))
	}
	if t, ok := e.builtin(x, s); ok {
		return t
	}
	f := arith.Lookup(x.Name)
	if f == nil || f.Args != len(x.Args) {
		e.faulty("has %s, which is no name or function of %d arguments", x.Name, len(x.Args))
	}
	args := make([]micro.Value, f.Args)
	for i, arg := range x.Args {
		args[i] = e.eval(arg, s).Value
	}
	e.needFloat(args[0].Bits())
	return typed(e.b.Wide(x.Name, args[0].Bits(), args...))
}

func (e *evaluator) needFloat(bits int) {
	if !arith.IsFloat(bits) {
		e.refuse("%s cannot be run: no float has %d bits", e.name(), bits)
	}
}
