package lower

// The statements of a meaning. A definition's arguments are evaluated when they are first
// used, in the scope where they were written, so that one may also be assigned to.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// These bound what one instruction's meaning may expand to.
const (
	maxDepth = 1000
	maxWork  = 1 << 20
)

// A scope binds one name, and has the others in its parent.
type scope struct {
	name   string
	parent *scope

	operand int           // or -1
	expr    *meaning.Expr // what it stands for,
	in      *scope        // with the names of this scope
	value   *term
}

func (s *scope) find(name string) *scope {
	for s != nil && s.name != name {
		s = s.parent
	}
	return s
}

func (s *scope) with(name string, value term) *scope {
	return &scope{name: name, parent: s, operand: -1, value: &value}
}

type evaluator struct {
	*compiler
	lane        int // of a generic vector, or -1
	depth, work int
	from        *isa.Meaning // or nil
}

// faulty refuses the instruction for a fault of its meaning.
func (e *evaluator) faulty(format string, args ...any) {
	where := ""
	if e.from != nil && e.from.IsOwn {
		where = " at " + e.from.Where
	}
	e.refuse("the meaning of %s%s %s", e.name(), where, fmt.Sprintf(format, args...))
}

// byMeaning lowers the instruction if it has a meaning, and reports whether it has.
func (c *compiler) byMeaning() bool {
	if c.meanings.Of(c.name()) == nil || c.isScalable() {
		return false
	}
	var operands []int
	for i := range c.in.NumExplicit() {
		if i != c.intrinsicAt() && c.operand(i).RegMask() == nil {
			operands = append(operands, i)
		}
	}
	m, generic := c.meanings.With(c.name(), len(operands)), c.in.Op.Has(targets.Generic)
	if c.check(m.Err); !m.Takes(len(operands)) {
		c.refuse("%s cannot be run: its meaning has %d operands, not %d", c.name(), m.NumOperands(), len(operands))
	}
	lanes := 0
	for i := 0; generic && i < len(operands); i++ {
		lanes = max(lanes, int(c.typeOf(operands[i]).Lanes))
	}
	if lanes > 0 && (len(c.in.Mem) > 0 || c.mentions(m.String(), "lanewidth", 0)) {
		lanes = 0
	}
	e := &evaluator{compiler: c, from: m}
	for e.lane = min(lanes-1, 0); e.lane < lanes; e.lane++ {
		e.statements(m.Does, bind(m, operands), nil)
	}
	if !generic && !c.in.Op.Has(targets.Call|targets.Return) {
		c.undefineUnassigned()
	}
	return true
}

// mentions reports whether a meaning's text has a word, itself or through definitions.
func (c *compiler) mentions(text, word string, depth int) bool {
	const deepest = 3
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r < 'a' && r != '_' && (r < '0' || r > '9') || r > 'z' }), func(w string) bool {
		if w == word || len(w) < 3 || depth == deepest {
			return w == word
		}
		d := c.meanings.Definition(w)
		return d != nil && c.mentions(d.Text, word, depth+1)
	})
}

func bind(m *isa.Meaning, operands []int) (s *scope) {
	for _, o := range m.Operands {
		if o.Group == nil {
			s, operands = &scope{name: o.Name, parent: s, operand: operands[0]}, operands[1:]
			continue
		}
		var own *scope
		for _, param := range o.Group.Params {
			own, operands = &scope{name: param, parent: own, operand: operands[0]}, operands[1:]
		}
		s = &scope{name: o.Name, parent: s, operand: -1, expr: o.Group.Value, in: own}
	}
	return s
}

// undefineUnassigned sees to the registers that the opcode defines and the meaning has left alone.
func (c *compiler) undefineUnassigned() {
	undefine := func(place micro.Value, dead bool) {
		for _, f := range place {
			cell, isPhysical := c.PhysicalIn(f.Slot)
			if dead && isPhysical && c.Bits(f.Slot) == 1 {
				c.clobbers = append(c.clobbers, f.Slot)
			} else if f.Slot != 0 && !c.b.Writes(f.Slot) && !(isPhysical && c.IsKept(cell)) {
				c.b.Assign(micro.Value{f}, c.b.AnyExt(nil, f.Bits))
			}
		}
	}
	for i := range c.in.NumExplicit() {
		if o := c.operand(i); o.IsDef() {
			undefine(c.place(o), false)
		}
	}
	for _, r := range c.in.Op.ImplicitDefs {
		if !c.keepsImplicit {
			undefine(c.whole(r), c.isDead(r))
		}
	}
}

// statements does them if the bit condition is nil or set.
func (e *evaluator) statements(list meaning.Statements, s *scope, condition micro.Value) {
	for _, st := range list {
		switch st.Action {
		case meaning.Let:
			s = s.with(st.To.Name, e.eval(st.Value, s))
		case meaning.Assign:
			e.assign(st.To, s, e.eval(st.Value, s), condition)
		case meaning.Clear:
			if t := e.target(st.To, s); t.reg != mir.NoReg {
				rest := e.around(t.part)
				e.b.Assign(rest, e.guarded(condition, micro.Number(0, rest.Bits()), rest))
			}
		case meaning.If:
			holds := e.b.NonZero(e.eval(st.Condition, s).Value)
			if n, ok := holds.Constant(); ok {
				e.statements([]meaning.Statements{st.Else, st.Then}[n], s, condition)
				continue
			}
			e.statements(st.Then, s, e.both(condition, holds))
			e.statements(st.Else, s, e.both(condition, e.b.Not(holds)))
		case meaning.Do:
			d := e.definition(st.Value)
			if d == nil && e.builtinStatement(st.Value, s, condition) {
				continue
			} else if d == nil || d.Does == nil && d.Text != "" {
				e.faulty("has no statements called %s, of %d arguments", st.Value.Name, len(st.Value.Args))
			}
			e.descend()
			e.statements(d.Does, arguments(d, st.Value, s), condition)
			e.depth--
		case meaning.Jump:
			to := e.eval(st.Value, s)
			e.jump(condition, to.block, to.Value)
		case meaning.Call:
			e.call(micro.Call, condition, e.eval(st.Value, s).Value)
		case meaning.TailCall:
			e.call(micro.TailCall, condition, e.eval(st.Value, s).Value)
		case meaning.Return:
			e.leave(condition)
		case meaning.Trap:
			e.transfers = append(e.transfers, transfer{code: micro.Trap, condition: condition})
		}
	}
}

// forbid stops the run if the bit is set.
func (c *compiler) forbid(bit micro.Value) {
	if n, ok := bit.Constant(); !ok || n != 0 {
		c.b.Emit(micro.Op{Code: micro.Forbid, In: 1, A: c.b.InSlot(bit)})
	}
}

func (e *evaluator) descend() {
	if e.depth++; e.depth > maxDepth {
		e.faulty("does not end")
	}
}

// definition returns the one that call names, or nil.
func (e *evaluator) definition(call *meaning.Expr) *isa.Definition {
	d := e.meanings.Definition(call.Name)
	if d == nil || len(d.Params) != len(call.Args) {
		return nil
	}
	e.check(d.Err)
	return d
}

func arguments(d *isa.Definition, call *meaning.Expr, in *scope) (s *scope) {
	for i, param := range d.Params {
		s = &scope{name: param, parent: s, operand: -1, expr: call.Args[i], in: in}
	}
	return s
}

func (e *evaluator) both(condition, holds micro.Value) micro.Value {
	if condition == nil {
		return holds
	}
	return e.b.Binary(micro.And, condition, holds)
}

func (e *evaluator) guarded(condition, v, place micro.Value) micro.Value {
	if condition == nil {
		return v
	}
	return e.b.Select(condition, v, e.b.Kept(place))
}

// A target is what can be assigned to: cells, or else memory.
type target struct {
	part             // that the cells are of
	operand      int // or -1
	cells, above micro.Value
	address      *term
	bits         int
}

func (e *evaluator) target(to *meaning.Expr, s *scope) target {
	e.descend()
	defer func() { e.depth-- }()
	switch bound := s.find(to.Name); {
	case to.Op == meaning.Operand && bound != nil && bound.expr != nil:
		return e.target(bound.expr, bound.in)
	case to.Op == meaning.Operand && bound != nil && bound.operand >= 0 && e.operand(bound.operand).IsReg():
		o, bits := e.operand(bound.operand), e.width(bound.operand)
		place := e.place(o)
		if t := e.typeOf(bound.operand); e.lane >= 0 && t.IsVector() {
			place, bits = place.Slice(e.lane*int(t.ElementBits), int(t.ElementBits)), int(t.ElementBits)
		}
		return target{part: part{o.Reg, o.Sub}, operand: bound.operand, cells: place.ZExt(bits), above: place.Slice(bits, place.Bits()-bits), bits: bits}
	case to.Op == meaning.Register:
		r, cells := e.register(to.Name)
		return target{part: part{reg: r}, operand: -1, cells: cells, bits: cells.Bits()}
	case to.Op == meaning.Memory:
		address := e.eval(to.Args[0], s)
		return target{address: &address, bits: 8 * int(to.N)}
	case to.Op == meaning.Slice:
		t := e.target(to.Args[0], s)
		if low, bits := e.bounds(to, s); t.address == nil {
			t.cells, t.above, t.bits = t.cells.Slice(low, bits), nil, bits
			return t
		}
	case to.Op == meaning.Select:
		if n, ok := e.eval(to.Args[0], s).Constant(); ok {
			return e.target(to.Args[1+micro.Truth(n == 0)], s)
		}
	case to.Op == meaning.Apply && e.definition(to) != nil && e.definition(to).Value != nil:
		return e.target(e.definition(to).Value, arguments(e.definition(to), to, s))
	case to.Op == meaning.Apply && to.Name == "mem" && len(to.Args) == 2:
		address := e.eval(to.Args[1], s)
		return target{address: &address, bits: e.byteBits(to.Args[0], s)}
	}
	e.faulty("assigns to what is no register or memory")
	return target{}
}

func (e *evaluator) assign(to *meaning.Expr, s *scope, value term, condition micro.Value) {
	t := e.target(to, s)
	v := e.sized(value, t.bits)
	if t.address != nil {
		if condition != nil {
			v = e.b.Select(condition, v, e.b.Load(t.address.Value, t.bits, e.access(t.address.align), e.BigEndian))
		}
		e.b.Store(t.address.Value, v, e.access(t.address.align), e.BigEndian)
		return
	}
	if t.operand >= 0 {
		e.forgetRest(e.operand(t.operand))
	}
	if t.operand == 0 && e.options.Open {
		v = e.freed(v)
	}
	v = e.guarded(condition, v, t.cells)
	if t.reg != mir.NoReg && !e.in.Op.Has(targets.Generic) && e.clearsItself(t.part) {
		rest := micro.Join(t.above, e.around(t.part))
		e.b.Assign(rest, e.guarded(condition, micro.Number(0, rest.Bits()), rest))
		t.above = nil
	}
	place := micro.Join(t.cells, t.above)
	e.b.Assign(place, e.b.AnyExt(v, place.Bits()))
}

// freed returns an instruction's result as far as its flags fix it. A meaning has seen to
// the poison of a generic opcode. On a machine's own, that is kept for two registers only:
// llc leaves the flags on where it negates a constant.
func (e *evaluator) freed(v micro.Value) micro.Value {
	b, flags := e.b, e.in.Flags
	loose := mir.NoSignedZeros | mir.AllowReciprocal | mir.AllowContract | mir.ApproxFunc | mir.AllowReassoc
	if gop.Op(e.in.Op.Name) == gop.ZExt { // the zeros above poison are poison too
		return b.Spoil(micro.Poison, b.Narrow(micro.Move, 2, 0, v.ZExt(1).ZExt(2)).Slice(1, 1), v)
	} else if e.in.Op.Has(targets.Generic) && flags&loose == 0 {
		return v
	} else if flags&(loose|mir.NoNaNs|mir.NoInfs) != 0 {
		return b.Doubt(micro.Assumed, v)
	}
	o := b.Maker(v)
	if o != nil && o.Code == micro.SExt {
		o = b.Maker(b.Operand(o.A, int(o.In)))
	}
	isRegister := func(s micro.Slot) bool { return !e.IsTemp(s) && !e.IsConstant(s) }
	if o == nil || o.Code < micro.Add || o.Code > micro.Mul || !isRegister(o.A) || !isRegister(o.B) {
		return v
	}
	code, bits := o.Code, int(o.In)
	x, y := b.Operand(o.A, bits), b.Operand(o.B, bits)
	wraps := func(extend func(micro.Value, int) micro.Value) micro.Value {
		return b.Binary(micro.Ne, b.Binary(code, extend(x, 2*bits), extend(y, 2*bits)), extend(b.Binary(code, x, y), 2*bits))
	}
	if flags&mir.NoSignedWrap != 0 {
		v = b.Spoil(micro.Undefine, wraps(b.SExt), v)
	}
	if flags&mir.NoUnsignedWrap != 0 {
		v = b.Spoil(micro.Undefine, wraps(micro.Value.ZExt), v)
	}
	return v
}
