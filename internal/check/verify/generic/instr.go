package generic

// The terms in which rules are written. Each check returns nil if it holds, and is
// safe on an operand of any kind, so that a rule can list several in one cmp.Or.

import (
	"cmp"
	"fmt"

	"github.com/mirrun/mirrun/mir"
)

// An instr is an instruction under check, with the function that knows its types.
type instr struct {
	*mir.Instr
	f *mir.Function
}

// typ returns the type of operand i, which is no type unless that is a generic register.
func (c instr) typ(i int) mir.Type {
	if r := c.Operands[i].Reg; r.IsVirtual() {
		return c.f.VReg(r).Type
	}
	return mir.Type{}
}

// describe says what operand i is: "%3 is s32".
func (c instr) describe(i int) string {
	switch o := &c.Operands[i]; {
	case !o.IsReg():
		return fmt.Sprintf("operand %d is not a register", i)
	case !c.typ(i).IsValid():
		return c.f.RegName(o.Reg) + " has no type"
	default:
		return c.f.RegName(o.Reg) + " is " + c.typ(i).String()
	}
}

// errorIn returns an error whose subject is the opcode.
func (c instr) errorIn(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	return c.f.Errorf(cmp.Or(pos, c.Pos), "%s %s", c.Op.Name, fmt.Sprintf(format, args...))
}

func (c instr) errorf(format string, args ...any) *mir.Diagnostic {
	return c.errorIn(c.Pos, format, args...)
}

func (c instr) errorAt(i int, format string, args ...any) *mir.Diagnostic {
	return c.errorIn(c.Operands[i].Pos, format, args...)
}

// mismatch reports, at operand j, that operands i and j do not have what is needed.
func (c instr) mismatch(i, j int, needed string) *mir.Diagnostic {
	return c.errorAt(j, "needs %s, but %s and %s", needed, c.describe(i), c.describe(j))
}

// require reports a mismatch unless ok.
func (c instr) require(ok bool, i, j int, needed string) *mir.Diagnostic {
	if ok {
		return nil
	}
	return c.mismatch(i, j, needed)
}

// A shape is a set of types.
type shape uint8

const (
	typed shape = iota
	scalar
	pointer
	scalars  // one, or a vector
	pointers // one, or a vector
	single
	vector
	scalable
)

var shapes = [...]struct {
	name string
	has  func(mir.Type) bool
}{
	typed:    {"a register with a type", mir.Type.IsValid},
	scalar:   {"a scalar", mir.Type.IsScalar},
	pointer:  {"a pointer", mir.Type.IsPointer},
	scalars:  {"a scalar or a vector of scalars", func(t mir.Type) bool { return t.Kind == mir.ScalarType }},
	pointers: {"a pointer or a vector of pointers", func(t mir.Type) bool { return t.Kind == mir.PointerType }},
	single:   {"a scalar or a pointer", func(t mir.Type) bool { return t.IsValid() && !t.IsVector() }},
	vector:   {"a vector", mir.Type.IsVector},
	scalable: {"a scalable vector", func(t mir.Type) bool { return t.Scalable }},
}

// want checks that operand i is a register of shape s.
func (c instr) want(i int, s shape) *mir.Diagnostic {
	if shapes[s].has(c.typ(i)) {
		return nil
	}
	d := c.errorAt(i, "needs %s here, but %s", shapes[s].name, c.describe(i))
	switch o := &c.Operands[i]; {
	case o.IsImm() || holds[mir.TypedInt](o):
		d.WithFix("put the number in a register with G_CONSTANT")
	case o.Reg.IsVirtual() && !c.typ(i).IsValid():
		d.WithFix("write one after its def, such as (s32)")
	case s == scalars:
		d.WithFix("convert with G_PTRTOINT or G_INTTOPTR")
	}
	return d
}

// sameLanes checks that operands i and j are vectors of one length, or that neither is one.
func (c instr) sameLanes(i, j int) *mir.Diagnostic {
	a, b := c.typ(i), c.typ(j)
	return c.require(a.Lanes == b.Lanes && a.Scalable == b.Scalable, i, j, "the same number of lanes")
}

func (c instr) sameElement(i, j int) *mir.Diagnostic {
	return c.require(c.typ(i).Element() == c.typ(j).Element(), i, j, "one element type")
}

// sameTypes checks that the operands from first up to end have one type.
func (c instr) sameTypes(first, end int) *mir.Diagnostic {
	for i := first + 1; i < end; i++ {
		if c.typ(i) != c.typ(first) {
			return c.mismatch(first, i, "one type")
		}
	}
	return nil
}

// immediate checks that operand i is a plain number, and says what for if it is not.
func (c instr) immediate(i int, role string) *mir.Diagnostic {
	if c.Operands[i].IsImm() {
		return nil
	}
	return c.errorAt(i, "needs a plain number as its %s", role)
}

// between checks that operand i is a plain number from low to high.
func (c instr) between(i int, role string, low, high int64) *mir.Diagnostic {
	if o := &c.Operands[i]; o.IsImm() && (o.Imm < low || o.Imm > high) {
		return c.errorAt(i, "needs its %s to be from %d to %d, but it is %d", role, low, high, o.Imm)
	}
	return c.immediate(i, role)
}

func holds[V mir.Value](o *mir.Operand) bool {
	_, ok := o.Value.(V)
	return ok
}

// wantValue checks that operand i is a V, which the user knows as what.
func wantValue[V mir.Value](c instr, i int, what string) *mir.Diagnostic {
	if holds[V](&c.Operands[i]) {
		return nil
	}
	return c.errorAt(i, "needs %s", what)
}
