package verify

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// flow holds the analyses of the control-flow graph, each made when first needed.
type flow struct {
	order      *cfg.Order
	dominators *cfg.Dominators
}

func (v *verifier) order() *cfg.Order {
	if v.flow.order == nil {
		v.flow.order = cfg.NewOrder(v.f)
	}
	return v.flow.order
}

func (v *verifier) dominators() *cfg.Dominators {
	if v.flow.dominators == nil {
		v.flow.dominators = cfg.NewDominators(v.order())
	}
	return v.flow.dominators
}

func (v *verifier) checkBlock(b *mir.Block) {
	v.checkLiveInList(b)
	v.checkSuccessorList(b)
	if v.checkInstrs(b) {
		v.checkBranches(b)
	}
}

// checkInstrs checks each instruction, and that PHIs come first and terminators
// last. It reports whether the terminators are in order.
func (v *verifier) checkInstrs(b *mir.Block) (inOrder bool) {
	var terminator *mir.Instr
	pastPHIs, inOrder := false, true
	for in := range b.Instrs() {
		if v.report(v.instrFault(in)) && in.Op.Has(targets.Terminator) {
			inOrder = false
		}
		if !in.IsPHI() {
			pastPHIs = true
		} else if pastPHIs {
			v.errorf(in.Pos, "a PHI must come before the other instructions of its block")
		}
		switch {
		case in.Flags&mir.Bundled != 0:
		case in.Has(targets.Terminator):
			if terminator == nil {
				terminator = in
			}
		case terminator != nil && inOrder && gop.Op(terminator.Op.Name) != gop.InvokeRegionStart:
			inOrder = false
			v.errorf(in.Pos, "%s comes after the terminator %s, so it would never run", in.Op.Name, terminator.Op.Name).
				WithFix("move it up, or start a new block before it")
		}
	}
	return inOrder
}

// checkLiveInList requires, until PHIs are gone, that values pass between blocks in
// virtual registers.
func (v *verifier) checkLiveInList(b *mir.Block) {
	if v.has(mir.NoPHIs) || !v.has(mir.TracksLiveness) || b.Prev() == nil || b.IsLandingPad || b.IsInlineAsmBrTarget {
		return
	}
	for _, in := range b.LiveIns {
		if allocatable.InAllocatableClass(v.target, in.Reg) && !v.target.MayBeReserved(in.Reg) {
			v.errorf(in.Pos, "%s cannot be live into bb.%d while the function has PHIs", v.name(in.Reg), b.Number).
				WithFix("copy it to a virtual register in the entry block")
			return
		}
	}
}

func (v *verifier) checkSuccessorList(b *mir.Block) {
	if len(b.Succs()) < 2 {
		return
	}
	seen, landingPads := map[*mir.Block]bool{}, 0
	for _, e := range b.Succs() {
		if seen[e.To] {
			v.errorf(edgePos(b, e), "%s is listed twice as a successor", e.To)
		} else if e.To.IsLandingPad {
			landingPads++
		}
		seen[e.To] = true
	}
	// With a personality, the scheme of exception handling may allow several.
	if ir := irindex.FunctionOf(v.f.Module.IR, v.f.Name); landingPads > 1 && v.rules != nil && (ir == nil || !ir.HasPersonality()) {
		v.errorf(b.Pos, "bb.%d has %d landing pads among its successors, and may have only one", b.Number, landingPads)
	}
}

func edgePos(from *mir.Block, e mir.Edge) mir.Pos {
	if e.Pos != mir.NoPos {
		return e.Pos
	}
	return from.Pos
}

// checkBranches compares b's successors with where its branches lead, if they are
// of the kind that llc understands.
func (v *verifier) checkBranches(b *mir.Block) {
	branches, ok := v.plainBranches(b, make([]*mir.Instr, 0, 2))
	if !ok {
		return
	}
	reached := make([]*mir.Block, 0, 3)
	for _, in := range branches {
		o := &in.Operands[slices.IndexFunc(in.Operands, func(o mir.Operand) bool { return o.Block() != nil })]
		if reached = append(reached, o.Block()); !b.HasSucc(o.Block()) {
			v.errorf(at(in, o), "this branches to %s, which is not a successor of bb.%d", o.Block(), b.Number).
				WithFix("add it to successors:, or leave that line out to have it inferred")
		}
	}
	switch last := b.Last(); {
	case len(branches) == 0:
		reached = append(reached, b.Next())
	case last.Op.Has(targets.Barrier):
	case b.Next() == nil:
		v.errorf(last.Pos, "if this branch is not taken, control runs off the end of the function")
	default:
		if reached = append(reached, b.Next()); !b.HasSucc(b.Next()) {
			v.errorf(last.Pos, "if this branch is not taken, control reaches %s, which is not a successor of bb.%d", b.Next(), b.Number).
				WithFix("add it to successors:, or end the block with a jump")
		}
	}
	for _, e := range b.Succs() {
		if !slices.Contains(reached, e.To) && !e.To.IsLandingPad && !e.To.IsInlineAsmBrTarget {
			v.errorf(edgePos(b, e), "%s is listed as a successor, but bb.%d neither branches nor falls through to it", e.To, b.Number)
		}
	}
}

// plainBranches appends b's terminators, if they are at most a conditional branch and
// then an unconditional one.
func (v *verifier) plainBranches(b *mir.Block, branches []*mir.Instr) (_ []*mir.Instr, ok bool) {
	if v.rules == nil {
		return nil, false
	}
	for in := b.FirstTerminator(); in != nil; in = in.Next() {
		if len(branches) == 2 || in.Flags&mir.Bundled != 0 || !v.rules.IsPlainBranch(in) ||
			!slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Block() != nil }) {
			return nil, false
		}
		branches = append(branches, in)
	}
	return branches, len(branches) < 2 || !branches[0].Op.Has(targets.Barrier) && branches[1].Op.Has(targets.Barrier)
}
