package mir

import (
	"slices"

	"github.com/mirrun/mirrun/targets"
)

// An Edge leads from a block to one of its successors.
type Edge struct {
	To *Block
	// Probability counts relative to the block's other edges. If all are 0,
	// the edges are equally likely.
	Probability Probability
	Pos         Pos
}

// A Probability is a fraction of Certain.
type Probability uint32

// Certain is the probability 1.
const Certain Probability = 1 << 31

// Succs returns b's outgoing edges. The caller may change their probabilities only.
func (b *Block) Succs() []Edge { return b.succs }

// Preds returns the blocks that have an edge to b. The caller must not change it.
func (b *Block) Preds() []*Block { return b.preds }

// HasSucc reports whether b has an edge to succ.
func (b *Block) HasSucc(succ *Block) bool {
	if len(succ.preds) < len(b.succs) {
		return slices.Contains(succ.preds, b)
	}
	return slices.ContainsFunc(b.succs, func(e Edge) bool { return e.To == succ })
}

// AddSucc adds an edge from b. It changes no branch.
func (b *Block) AddSucc(e Edge) {
	if b.succs == nil {
		b.succs = make([]Edge, 0, 2) // as many as most blocks come to have
	}
	b.succs = append(b.succs, e)
	e.To.preds = append(e.To.preds, b)
}

// RemoveSucc removes the edges from b to succ. It changes no branch or PHI.
func (b *Block) RemoveSucc(succ *Block) {
	b.succs = slices.DeleteFunc(b.succs, func(e Edge) bool { return e.To == succ })
	succ.preds = slices.DeleteFunc(succ.preds, func(p *Block) bool { return p == b })
}

// Redirect makes b's edge to old lead to new instead, in its terminators and in the jump
// tables that they go through. It changes no PHI, and no block's place in the layout.
//
// If another block jumps through the same table, b gets a copy. That takes b to name the
// table: where its address comes from a third block, a shared table stays as it is.
func (b *Block) Redirect(old, new *Block) {
	if old == new {
		return
	}
	for _, table := range b.tablesTo(old) {
		isShared := slices.ContainsFunc(old.preds, func(p *Block) bool { return p != b && slices.Contains(p.tablesTo(old), table) })
		if isShared {
			if table = b.ownCopy(table); table == nil {
				continue
			}
		}
		for i, to := range table.Blocks {
			if to == old {
				table.Blocks[i] = new
			}
		}
	}
	for i := range b.succs {
		if b.succs[i].To == old {
			b.succs[i].To, new.preds = new, append(new.preds, b)
		}
	}
	old.preds = slices.DeleteFunc(old.preds, func(p *Block) bool { return p == b })
	for in := b.FirstTerminator(); in != nil; in = in.next {
		for i := range in.Operands {
			if in.Operands[i].Block() == old {
				in.Operands[i].Value = new
			}
		}
	}
}

// tablesTo returns the jump tables through which b may reach to. Of those that lead
// only to its successors, they are the ones that it names, or else all.
func (b *Block) tablesTo(to *Block) []*JumpTable {
	isIndirect := false
	for in := b.FirstTerminator(); in != nil; in = in.next {
		isIndirect = isIndirect || in.Has(targets.IndirectBranch) || len(in.tableOperands()) > 0
	}
	if !isIndirect {
		return nil
	}
	var fitting, named []*JumpTable
	for _, table := range b.function.JumpTables.Tables {
		if !slices.ContainsFunc(table.Blocks, func(entry *Block) bool { return !b.HasSucc(entry) }) {
			fitting = append(fitting, table)
		}
	}
	for in := range b.Instrs() {
		for _, o := range in.tableOperands() {
			if table := o.Value.(*JumpTable); slices.Contains(fitting, table) && !slices.Contains(named, table) {
				named = append(named, table)
			}
		}
	}
	if named != nil {
		fitting = named
	}
	return slices.DeleteFunc(fitting, func(table *JumpTable) bool { return !slices.Contains(table.Blocks, to) })
}

func (in *Instr) tableOperands() (operands []*Operand) {
	for i := range in.Operands {
		if _, ok := in.Operands[i].Value.(*JumpTable); ok {
			operands = append(operands, &in.Operands[i])
		}
	}
	return operands
}

// ownCopy has b name a copy of table instead, and returns that. It returns nil if b does not name table.
func (b *Block) ownCopy(table *JumpTable) (copied *JumpTable) {
	all := &b.function.JumpTables
	for in := range b.Instrs() {
		for _, o := range in.tableOperands() {
			if o.Value != table {
				continue
			}
			if copied == nil {
				copied = &JumpTable{ID: all.freeID(), Blocks: slices.Clone(table.Blocks), Written: table.Written}
				all.Tables = append(all.Tables, copied)
			}
			o.Value = copied
		}
	}
	return copied
}

// NormalizeProbabilities scales the probabilities of b's edges to add up to
// Certain, give or take rounding.
func (b *Block) NormalizeProbabilities() {
	var sum uint64
	for _, e := range b.succs {
		sum += uint64(e.Probability)
	}
	for i := range b.succs {
		part, whole := uint64(b.succs[i].Probability), sum
		if sum == 0 {
			part, whole = 1, uint64(len(b.succs))
		}
		b.succs[i].Probability = Probability((part*uint64(Certain) + whole/2) / whole)
	}
}

// FallsThrough reports whether control can run past the end of b, judging by its
// last instruction alone.
func (b *Block) FallsThrough() bool {
	for in := range b.Backward() {
		if in.Flags&Bundled == 0 && !in.IsDebug() && !in.Is(targets.PseudoProbe) {
			return !in.Has(targets.Barrier)
		}
	}
	return true
}

// InferSuccs returns the successors that b has if none are stated: the blocks
// that its instructions name, then the next block if b falls through.
func (b *Block) InferSuccs() []*Block {
	var succs []*Block
	seen := map[*Block]bool{}
	add := func(succ *Block) {
		if succ != nil && !seen[succ] {
			seen[succ] = true
			succs = append(succs, succ)
		}
	}
	for in := range b.Instrs() {
		if in.Flags&Bundled == 0 && !in.IsPHI() {
			for i := range in.Operands {
				add(in.Operands[i].Block())
			}
		}
	}
	if b.FallsThrough() {
		add(b.next)
	}
	return succs
}
