package lower

// The functions that meanings may use. docs/meanings.md lists them.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

type signature struct {
	name string
	args int
}

// builtin reports whether x applies one of them.
func (e *evaluator) builtin(x *meaning.Expr, s *scope) (term, bool) {
	b := e.b
	arg := func(i int) term { return e.eval(x.Args[i], s) }
	count := func(i int) int { return e.count(x.Args[i], s, 1) }
	var v micro.Value
	switch (signature{x.Name, len(x.Args)}) {
	case signature{"width", 1}:
		return number(int64(arg(0).Bits())), true
	case signature{"lanewidth", 1}:
		return number(int64(arg(0).laneBits)), true
	case signature{"symbolic", 1}:
		return truth(arg(0).symbolic), true
	case signature{"present", 1}:
		return truth(!arg(0).absent), true
	case signature{"hardwired", 1}:
		return truth(arg(0).hardwired), true
	case signature{"outlined", 0}:
		return truth(e.f.Source.IsOutlined), true
	case signature{"outlined", 1}:
		address, _ := arg(0).Constant()
		callee := e.Body(e.PlaceAt(address).Name)
		return truth(callee != nil && callee.IsOutlined), true
	case signature{"knows", 1}:
		return truth(e.Target.Opcode(x.Args[0].Name) != nil), true
	case signature{"partner", 1}:
		v = e.partner(arg(0).label)
	case signature{"same", 2}:
		return truth(arg(0).reg != mir.NoReg && arg(0).reg == arg(1).reg), true
	case signature{"refuse", 0}:
		e.refuseOperands()
	case signature{"aligned", 2}:
		return term{Value: arg(1).Value, align: uint64(count(0))}, true
	case signature{"mem", 2}:
		return e.load(arg(1), e.byteBits(x.Args[0], s)), true
	case signature{"threadpointer", 0}:
		v = micro.Number(int64(e.ThreadPointer()), e.Word)
	case signature{"spare", 0}:
		v = micro.Number(int64(e.Spare()), e.Word)
	case signature{"within", 1}:
		return truth(e.in.Op.Name == x.Args[0].Name), true
	case signature{"got", 1}:
		n, ok := arg(0).Constant()
		if !ok {
			e.refuse("%s cannot be run: it wants a table entry for an address that is not fixed", e.name())
		}
		v = micro.Number(int64(e.WordHolding(n)), e.Word)
	case signature{"zext", 2}:
		v = e.sized(arg(0), count(1))
	case signature{"sext", 2}:
		v = b.SExt(arg(0).Value, count(1))
	case signature{"anyext", 2}:
		v = b.AnyExt(arg(0).Value, count(1))
	case signature{"undefined", 1}:
		v = b.AnyExt(nil, count(0))
	case signature{"poison", 2}:
		t, broken := arg(1), b.NonZero(arg(0).Value)
		if e.options.Open && e.in.Flags&Promises == 0 { // else see micro.Op.Apply
			t.Value = b.Spoil(micro.Undefine, broken, t.Value)
		}
		return term{Value: b.Spoil(micro.Poison, broken, t.Value), isNumber: t.isNumber}, true
	case signature{"entry", 2}:
		v = e.tableEntry(arg(0).Value, arg(1).Value)
	case signature{"perhaps", 2}:
		if v = arg(0).Value; e.options.Open && e.Described == nil {
			v = b.Temp(v.Bits())
			e.emitOpaque(micro.OpaqueOp{Name: "perhaps", Inputs: []micro.Value{arg(1).Value}, Outputs: []micro.Value{v}})
		}
	case signature{"chosen", 2}:
		t := arg(1)
		return term{Value: b.Select(b.NonZero(arg(0).Value), b.Doubt(micro.Chosen, t.Value), t.Value), isNumber: t.isNumber}, true
	case signature{"concat", max(len(x.Args), 1)}:
		for i := range slices.Backward(x.Args) {
			v = micro.Join(v, arg(i).Value)
		}
	case signature{"repeat", 2}:
		v = e.bounded(slices.Repeat([]micro.Value{arg(0).Value}, count(1)))
	case signature{"lane", 3}:
		v = b.Lane(arg(0).Value, count(1), arg(2).Value)
	case signature{"lanes", 3}:
		lanes := make([]micro.Value, count(0))
		for i := range lanes {
			lanes[i] = e.eval(x.Args[2], s.with(x.Args[1].Name, number(int64(i)))).Value
		}
		v = e.bounded(lanes)
	case signature{"fold", 5}:
		sum := arg(3)
		for i := range e.count(x.Args[0], s, 0) {
			sum = e.eval(x.Args[4], s.with(x.Args[1].Name, number(int64(i))).with(x.Args[2].Name, sum))
		}
		return sum, true
	case signature{"fcmp", 3}:
		both, _ := e.alike(arg(1), arg(2))
		e.needFloat(both[0].Bits())
		v = b.FCmp(int64(e.count(x.Args[0], s, 0)), both[0], both[1])
	default:
		return e.operation(x, s)
	}
	return typed(v), true
}

// builtinStatement is like builtin. Only the first can be done on a condition.
func (e *evaluator) builtinStatement(x *meaning.Expr, s *scope, condition micro.Value) bool {
	arg := func(i int) micro.Value { return e.eval(x.Args[i], s).Value }
	switch name := (signature{x.Name, len(x.Args)}); {
	case name == signature{"overflows", 1}:
		e.forbid(e.both(condition, e.b.NonZero(arg(0))))
	case condition != nil:
		return false
	case name == signature{"refuse", 0}:
		e.refuseOperands()
	case name == signature{"keepsimplicit", 0}:
		e.keepsImplicit = true
	case name == signature{"fence", 0}:
		if e.options.Open { // what it does for other threads is not known
			e.refuseOperands()
		}
	case name == signature{"copybytes", 3}:
		e.moveBytes(micro.CopyBytes, arg(0), arg(1), arg(2))
	case name == signature{"fillbytes", 3}:
		e.moveBytes(micro.FillBytes, arg(0), arg(1), arg(2))
	default:
		return false
	}
	return true
}

func (e *evaluator) refuseOperands() {
	e.refuse("%s cannot be run: it has no meaning with these operands", e.name())
}

func (e *evaluator) bounded(parts []micro.Value) micro.Value {
	if len(parts)*parts[0].Bits() > maxBits {
		e.faulty("has a value of over %d bits", maxBits)
	}
	return micro.Join(parts...)
}

// operation reports whether x applies a function that is one micro-operation.
func (e *evaluator) operation(x *meaning.Expr, s *scope) (term, bool) {
	code, ok := micro.CodeNamed(x.Name)
	isUnary := micro.BSwap <= code && code <= micro.Popcount || code == micro.FSqrt || code == micro.Freeze
	if !ok || len(x.Args) != 2-int(micro.Truth(isUnary)) {
		return term{}, false
	}
	first := e.eval(x.Args[0], s)
	switch {
	case isUnary:
		if code == micro.FSqrt {
			e.needFloat(first.Bits())
		}
		return term{Value: e.b.Unary(code, first.Value), isNumber: first.isNumber}, true
	case micro.FToS <= code && code <= micro.UToF || code == micro.FConvert:
		bits := e.count(x.Args[1], s, 1)
		if code != micro.SToF && code != micro.UToF {
			e.needFloat(first.Bits())
		}
		if code != micro.FToS && code != micro.FToU {
			e.needFloat(bits)
		}
		return typed(e.b.Convert(code, first.Value, bits)), true
	}
	second := e.eval(x.Args[1], s)
	if both, _ := e.alike(first, second); code >= micro.FAdd {
		e.needFloat(both[0].Bits())
	}
	return e.binary(code, first, second), true
}
