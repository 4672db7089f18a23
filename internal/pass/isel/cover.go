package isel

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A goal is where a value must end up: in a class, or in one physical register.
type goal struct {
	class   *targets.Class
	exactly mir.Reg
}

// A cover is an instruction that matches the top of a tree, and how its operands are had.
type cover struct {
	pattern
	operands []binding
	flags    *cover // sets the flags that it reads, just before it
	cost     int
}

// A binding is an operand as it stands, or else how to compute its register.
type binding struct {
	node    *node
	operand mir.Operand
	from    *cover
}

// A byte of code outweighs the preferences, which only break ties.
const (
	costOfByte   = 16
	costOfChange = 1 // of commuting, of a tie, of flags, of a frame index where the stack pointer will not fit
)

func (s *selector) begin(p pattern) cover {
	return cover{pattern: p, operands: make([]binding, len(p.Operands)), cost: costOfByte*p.Size + costOfChange*len(p.Writes)}
}

// cheapest returns a function that keeps in best the cheapest cover that it is given.
func cheapest(best **cover, accepts func(cover) bool) func(cover) {
	return func(c cover) {
		if (*best == nil || c.cost < (*best).cost) && accepts(c) {
			*best = &c
		}
	}
}

// isComplete reports whether c has a value for each operand but its result.
func isComplete(c cover) bool {
	for i, o := range c.Operands {
		if c.operands[i].node == nil && !o.IsDef && o.Kind != machinedesc.UnusedOperand {
			return false
		}
	}
	return true
}

// computing returns the cheapest way to put n where g wants it, or nil.
func (s *selector) computing(n *node, g goal) (best *cover) {
	if found, ok := n.covers[g]; ok {
		return found
	} else if n.covers == nil {
		n.covers = map[goal]*cover{}
	}
	n.covers[g] = nil // a way that needs n there already is no way
	keep := cheapest(&best, func(c cover) bool { return isComplete(c) && s.tiesAllow(c, g) })
	for _, saying := range sayings(n, false) {
		for _, p := range s.patterns.computing(saying) {
			result := s.Class(p.Operands[p.effect.To.N].Class.Name)
			if g.class != nil && result.HasSubClass(g.class) || result.Contains(g.exactly) {
				s.match(p.effect.Value, saying, s.begin(p), keep)
			}
		}
	}
	n.covers[g] = best
	return best
}

// tiesAllow lets the stack pointer be overwritten if and only if that is the goal.
func (s *selector) tiesAllow(c cover, g goal) bool {
	for i, o := range c.Operands {
		if o.TiedTo >= 0 && (c.operands[i].operand.Reg == s.sp) != (g.exactly == s.sp) {
			return false
		}
	}
	return true
}

// doing returns the cheapest way to have the effect, or nil.
func (s *selector) doing(want statement) (best *cover) {
	keep := cheapest(&best, isComplete)
	for _, p := range s.patterns.statements {
		e := p.effect
		if e.Action != want.action || (e.Condition == nil) != (want.condition == nil) || e.To != nil && (e.To.Op == meaning.Memory) != (want.to.op == meaning.Memory) {
			continue
		}
		s.match(e.Value, want.value, s.begin(p), func(c cover) {
			switch {
			case want.condition != nil:
				s.matchCondition(e.Condition, want.condition, c, keep)
			case e.To != nil && e.To.Op == meaning.Memory:
				s.match(e.To, want.to, c, keep)
			case e.To == nil || s.R(e.To.Name) == want.to.leaf.Reg:
				keep(c)
			}
		})
	}
	return best
}

// match calls found with each way to extend c so that e means n.
func (s *selector) match(e *meaning.Expr, n *node, c cover, found func(cover)) {
	switch {
	case e.Op == meaning.Operand:
		s.bind(int(e.N), n, c, found)
	case e.Op == meaning.Number:
		if n.op == meaning.Number && s.truncate(n.n) == s.truncate(e.N) {
			found(c)
		}
	case e.Op == meaning.Holds:
		s.matchFlags(e, n, c, found)
	case e.Op != n.op || e.N != n.n || e.Type != n.on || e.Op == meaning.Register:
	case e.Op == meaning.Memory:
		s.matchAddress(e.Args[0], n.args[0], c, found)
	case e.Op == meaning.Select:
		s.matchCondition(e.Args[0], n.args[0], c, func(c cover) { s.matchAll(e.Args[1:], n.args[1:], c, found) })
	default:
		if s.matchAll(e.Args, n.args, c, found); e.Op.Commutes() {
			c.cost += costOfChange
			s.matchAll(e.Args, []*node{n.args[1], n.args[0]}, c, found)
		}
	}
}

func (s *selector) matchAll(es []*meaning.Expr, ns []*node, c cover, found func(cover)) {
	if len(es) == 0 {
		found(c)
	} else if len(es[0].Args) == 0 || !ns[0].shared {
		s.match(es[0], ns[0], c, func(c cover) { s.matchAll(es[1:], ns[1:], c, found) })
	}
}

// matchAddress also tries an offset of 0. A sum is worth repeating in each access.
func (s *selector) matchAddress(e *meaning.Expr, n *node, c cover, found func(cover)) {
	for _, saying := range append(sayings(n, false), derive(meaning.Add, n, number(0))) {
		s.match(e, saying, c, found)
	}
}

func (s *selector) matchCondition(e *meaning.Expr, n *node, c cover, found func(cover)) {
	for _, saying := range sayings(n, true) {
		s.match(e, saying, c, found)
	}
}

// matchFlags matches "holds($flags, condition)" with a comparison, which another
// instruction makes, either way round.
func (s *selector) matchFlags(e *meaning.Expr, n *node, c cover, found func(cover)) {
	if !n.isComparison() || e.Args[0].Op != meaning.Register || c.flags != nil {
		return
	}
	conditions := [...][2]meaning.Condition{
		{meaning.IfEQ, meaning.IfEQ}, {meaning.IfNE, meaning.IfNE}, {meaning.IfSLT, meaning.IfSGT},
		{meaning.IfSLE, meaning.IfSGE}, {meaning.IfULT, meaning.IfUGT}, {meaning.IfULE, meaning.IfUGE},
	}[n.op-meaning.Eq]
	flags := &node{op: symbol, leaf: mir.Use(s.R(e.Args[0].Name))}
	for swapped, condition := range conditions {
		if code := slices.Index(s.Conditions, condition); code >= 0 {
			with := c
			if with.flags = s.doing(statement{to: flags, value: derive(meaning.Compare, n.args[swapped], n.args[1-swapped])}); with.flags != nil {
				with.cost += with.flags.cost
				s.match(e.Args[1], number(int64(code)), with, found)
			}
		}
	}
}

func (s *selector) truncate(n int64) int64 { return n & (1<<s.WordBits - 1) }

// bind makes n operand i of c, if it can be.
func (s *selector) bind(i int, n *node, c cover, found func(cover)) {
	if earlier := c.operands[i].node; earlier != nil {
		if earlier == n || n.reg != mir.NoReg && earlier.reg == n.reg {
			found(c)
		}
		return
	}
	want, b, cost, ok := &c.Operands[i], binding{node: n}, 0, false
	if want.Kind == machinedesc.RegisterOperand {
		b, cost, ok = s.inRegister(c, i, n)
	} else if n.op == symbol {
		b.operand, ok = n.leaf, s.Fits(s.at.Block(), want, &n.leaf)
	} else if n.op == meaning.Number {
		if b.operand = mir.Imm(n.n); !s.Fits(nil, want, &b.operand) {
			b.operand = mir.Imm(s.truncate(n.n))
		}
		ok = s.Fits(nil, want, &b.operand)
	}
	if ok {
		with := c
		with.operands, with.cost = slices.Clone(c.operands), c.cost+cost
		with.operands[i] = b
		found(with)
	}
	if want.TiedTo >= 0 && b.operand.Reg == s.sp { // where the stack pointer may not be overwritten, its copy may
		c.cost += costOfByte
		s.bind(i, &node{op: opaque, reg: n.reg, shared: true}, c, found)
	}
}

func (s *selector) inRegister(c cover, i int, n *node) (b binding, cost int, ok bool) {
	want := &c.Operands[i]
	class, b := s.Class(want.Class.Name), binding{node: n}
	if want.TiedTo >= 0 {
		cost = costOfChange
	}
	switch {
	case n.op == opaque && n.leaf.Reg == s.sp && class.Contains(s.sp):
		b.operand = n.leaf
		return b, cost, true
	case n.leaf.StackObject() != nil && want.TiedTo < 0 && described.AddsOffset(c.Variant, i):
		if b.operand = n.leaf; !class.Contains(s.sp) {
			cost += costOfChange
		}
		return b, cost, true
	case n.shared && class.HasSubClass(s.classOf(n.reg)):
		if b.operand = mir.Use(n.reg); n.leaf.Reg == s.sp {
			cost += costOfByte // the copy must be kept
		}
		return b, cost, true
	case !class.Allocatable:
		return b, 0, false
	}
	if b.from = s.computing(n, goal{class: class}); b.from == nil {
		b.operand = mir.Use(n.reg)
		return b, costOfBranching, n.isComparison() && n.reg != mir.NoReg && class.HasSubClass(s.classOf(n.reg))
	}
	// A value that has an instruction of its own is left to that, in its own place.
	if cost += b.from.cost; n.args != nil && n.reg != mir.NoReg && class.HasSubClass(s.classOf(n.reg)) {
		b.operand, b.from = mir.Use(n.reg), nil
	}
	return b, cost, true
}

// emit adds the instructions of c before the one at hand. result is its register, if any.
func (s *selector) emit(c *cover, result mir.Reg) {
	operands := s.emitOperands(c, result)
	if c.flags != nil {
		s.add(c.flags, s.emitOperands(c.flags, mir.NoReg))
	}
	s.add(c, operands)
}

func (s *selector) emitOperands(c *cover, result mir.Reg) []mir.Operand {
	operands := make([]mir.Operand, len(c.Operands))
	for i, b := range c.operands {
		switch want := &c.Operands[i]; {
		case want.IsDef:
			operands[i] = mir.Def(result)
		case b.from != nil:
			operands[i] = mir.Use(s.f.NewVReg(s.Class(want.Class.Name)))
			s.emit(b.from, operands[i].Reg)
		default:
			operands[i] = b.operand
		}
	}
	return operands
}

func (s *selector) add(c *cover, operands []mir.Operand) {
	in := s.Instr(c.Name, operands...).At(s.at)
	if c.Loads() || c.Stores() {
		in.Mem = s.at.Mem
	}
	for i := len(operands); i < len(in.Operands); i++ {
		if o := &in.Operands[i]; o.IsDef() && (c.effect.To == nil || c.effect.To.Name != s.RegName(o.Reg)) {
			o.Flags |= mir.Dead
		}
	}
	s.keep(in)
	s.at.InsertBefore(in)
}
