package isel

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A node is a value that an instruction needs.
type node struct {
	op   meaning.Op
	n    int64
	on   meaning.Type
	args []*node
	leaf mir.Operand // of a symbol; $sp for a copy of it that is still good

	reg     mir.Reg // that holds it if its own instruction is kept, or NoReg
	shared  bool    // that instruction is kept anyway, or cannot move
	derived bool    // another way to say a node, which needs no third

	covers map[goal]*cover
}

// The kinds of node that meanings do not have.
const (
	opaque = meaning.Operand  // only a register holds it
	symbol = meaning.Register // a frame index, global, constant or block
)

// maxDepth is how far a tree reaches, which keeps selection linear.
const maxDepth = 4

func number(n int64) *node { return &node{op: meaning.Number, n: n} }

func derive(op meaning.Op, args ...*node) *node { return &node{op: op, args: args, derived: true} }

func (n *node) is(value int64) bool { return n.op == meaning.Number && n.n == value }

func (n *node) isComparison() bool { return meaning.Eq <= n.op && n.op <= meaning.ULE && n.on.IsWord() }

// operand returns the tree of a register that the instruction at hand reads.
func (s *selector) operand(r mir.Reg, depth int) *node {
	def := s.counts.Of(r).Def
	whole := &node{op: opaque, reg: r, shared: true}
	if def == nil || s.f.VReg(r).Class != nil {
		return whole
	}
	if from := def.Operands[len(def.Operands)-1].Reg; def.Is(targets.Copy) && from == s.sp && s.epochs[def] == s.epochs[s.at] {
		whole.leaf = mir.Use(s.sp)
		return whole
	} else if depth > 2*maxDepth || def.Op.Has(targets.MayLoad) {
		return whole
	} else if (isCast(def) || def.Is(targets.Copy)) && from.IsVirtual() && !s.isApart(from) {
		n := s.operand(from, depth+1)
		n.shared = n.shared || s.counts.Of(r).Uses > 1 && n.args != nil
		return n
	}
	if len(def.Operands) > 2 && (depth >= maxDepth || def.Block() != s.at.Block()) {
		return whole
	}
	n := s.describe(def, depth+1)
	if n == nil {
		return whole
	}
	n.reg, n.shared = r, n.args != nil && s.counts.Of(r).Uses > 1
	return n
}

// isApart reports whether r holds floats or vectors, in registers that words are not in.
func (s *selector) isApart(r mir.Reg) bool {
	return !s.holds(r).IsWord() && !s.General().HasSubClass(s.classOf(r))
}

func (s *selector) holds(r mir.Reg) meaning.Type { return s.Holds(s.f.VReg(r).Class) }

// root returns the tree of the instruction at hand, or nil.
func (s *selector) root(in *mir.Instr) *node {
	switch gop.Op(in.Op.Name) {
	case gop.Load, gop.ZExtLoad:
		return s.memory(in)
	case gop.SExtLoad:
		return &node{op: meaning.SignExtend, n: int64(in.Mem[0].Type.Bits()), args: []*node{s.memory(in)}}
	}
	return s.describe(in, 0)
}

// memory returns what a load or store accesses. No instruction matches one that is not aligned.
func (s *selector) memory(in *mir.Instr) *node {
	size := int64(in.Mem[0].Type.Bytes())
	if int64(in.Mem[0].Align()) < min(size, s.WordBytes()) {
		size = 0
	}
	return &node{op: meaning.Memory, n: size, args: []*node{s.operand(in.Operands[1].Reg, 1)}}
}

func (s *selector) describe(in *mir.Instr, depth int) *node {
	source := func(i int) *node { return s.operand(in.Operands[i].Reg, depth) }
	if n := s.describeTyped(in, source); n != nil {
		return n
	}
	switch gop.Op(in.Op.Name) {
	case gop.Constant:
		return number(in.Operands[1].Value.(mir.TypedInt).Value.Int64())
	case gop.FrameIndex, gop.GlobalValue, gop.ConstantPool, gop.BlockAddr:
		return &node{op: symbol, leaf: in.Operands[1]}
	case gop.PtrAdd:
		return &node{op: meaning.Add, args: []*node{source(1), source(2)}}
	case gop.SExtInReg:
		return &node{op: meaning.SignExtend, n: in.Operands[2].Imm, args: []*node{source(1)}}
	case gop.Select:
		return &node{op: meaning.Select, args: []*node{asCondition(source(1)), source(2), source(3)}}
	case gop.ICmp:
		return comparison(in.Operands[1].Value.(mir.Predicate), source(2), source(3))
	}
	if op, ok := described.OperationOf(gop.Op(in.Op.Name)); ok && op <= meaning.RotR {
		return &node{op: op, args: []*node{source(1), source(2)}}
	}
	return nil
}

// describeTyped returns nil unless in works on floats or vectors, or makes one.
func (s *selector) describeTyped(in *mir.Instr, source func(int) *node) *node {
	last := len(in.Operands) - 1
	if last < 1 || !in.Operands[0].Reg.IsVirtual() {
		return nil
	}
	name, result, first := gop.Op(in.Op.Name), s.holds(in.Operands[0].Reg), 1
	if k, ok := in.Operands[1].Value.(mir.TypedInt); ok && name == gop.Constant && 0 < result.Bits() && result.Bits() < s.WordBits {
		return number(k.Value.Int64() & (1<<result.Bits() - 1))
	}
	predicate, compares := in.Operands[1].Value.(mir.Predicate)
	if compares {
		first++
	}
	op, ok := described.OperationOf(name)
	if !ok && name != gop.ICmp || !in.Operands[first].Reg.IsVirtual() {
		return nil
	}
	n := &node{op: op, on: s.holds(in.Operands[first].Reg)}
	if n.on.IsWord() && result.IsWord() {
		return nil
	}
	for i := first; i <= last; i++ {
		n.args = append(n.args, source(i))
	}
	switch {
	case name == gop.ICmp:
		whole := comparison(predicate, n.args[0], n.args[1])
		n.op, n.args = whole.op, whole.args
	case op == meaning.FCmp:
		n.n = int64(predicate)
	case op == meaning.FConvert || op == meaning.SToF || op == meaning.UToF:
		n.n = int64(result.LaneBits)
	case op == meaning.Pack:
		if n.on = result; !slices.ContainsFunc(in.Operands[1:], func(o mir.Operand) bool { return o.Reg != in.Operands[1].Reg }) &&
			s.Can(described.Operation{Op: meaning.Splat, Type: result}) {
			n.op, n.args = meaning.Splat, n.args[:1]
		}
	case n.on.IsWord(): // a select, for one, which no word's instruction may stand for
		n.on = result
	}
	return n
}

func comparison(p mir.Predicate, a, b *node) *node {
	op, swapped := described.ComparisonOf(p)
	if swapped {
		a, b = b, a
	}
	return &node{op: op, args: []*node{a, b}}
}

// opposite returns the comparison that holds when n does not.
func opposite(n *node) *node {
	op := [...]meaning.Op{meaning.Ne, meaning.Eq, meaning.SLE, meaning.SLT, meaning.ULE, meaning.ULT}[n.op-meaning.Eq]
	if op == meaning.Eq || op == meaning.Ne {
		return derive(op, n.args...)
	}
	return derive(op, n.args[1], n.args[0])
}

// asCondition returns a comparison that holds when n, which is 0 or 1, is 1. It is made
// anew at its use, for flags and guards do not last.
func asCondition(n *node) *node {
	switch {
	case n.isComparison():
		return &node{op: n.op, args: n.args}
	case n.op == meaning.Xor && n.args[1].is(1) && n.args[0].isComparison():
		inverse := opposite(n.args[0])
		inverse.derived = false
		return inverse
	}
	return &node{op: meaning.Ne, args: []*node{n, number(0)}}
}

// sayings returns the ways to say n, itself first. A condition need only be 0 or not.
func sayings(n *node, isCondition bool) []*node {
	all := []*node{n}
	switch {
	case n.derived, !n.on.IsWord():
	case n.op == symbol:
		all = append(all, derive(meaning.Add, n, number(0)))
	case n.op == meaning.Add && n.args[1].op == meaning.Number:
		all = append(all, derive(meaning.Sub, n.args[0], number(-n.args[1].n)))
	case n.op == meaning.Sub && n.args[1].op == meaning.Number:
		all = append(all, derive(meaning.Add, n.args[0], number(-n.args[1].n)))
	case n.op == meaning.Select:
		all = append(all, derive(meaning.Select, opposite(n.args[0]), n.args[2], n.args[1]))
	case n.isComparison():
		all = append(all, derive(meaning.Eq, opposite(n), number(0)), derive(meaning.Xor, opposite(n), number(1)))
		difference := derive(meaning.Xor, n.args...)
		if n.args[1].is(0) {
			difference = n.args[0]
		}
		switch {
		case isCondition && n.op == meaning.Ne:
			all = append(all, difference)
		case n.op == meaning.Ne:
			all = append(all, derive(meaning.ULT, number(0), difference))
		case n.op == meaning.Eq:
			all = append(all, derive(meaning.ULT, difference, number(1)))
		}
		if isCondition {
			all = append(all, derive(meaning.Ne, derive(n.op, n.args...), number(0)))
		}
	}
	return all
}

// A statement is an effect other than a value in a register.
type statement struct {
	action               meaning.Action
	to, value, condition *node
}

func (s *selector) statement(in *mir.Instr) (statement, bool) {
	source := func(i int) *node { return s.operand(in.Operands[i].Reg, 0) }
	switch gop.Op(in.Op.Name) {
	case gop.Store:
		return statement{to: s.memory(in), value: source(0)}, true
	case gop.Br:
		return statement{action: meaning.Jump, value: &node{op: symbol, leaf: in.Operands[0]}}, true
	case gop.BrCond:
		return statement{action: meaning.Jump, value: &node{op: symbol, leaf: in.Operands[1]}, condition: asCondition(source(0))}, true
	case gop.BrIndirect:
		return statement{action: meaning.Jump, value: source(0)}, true
	}
	return statement{}, false
}
