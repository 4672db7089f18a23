package irtranslate

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// longestChain is the most cases of a switch that are tested one by one.
const longestChain = 4

// newBlock adds a block that holds some of origin's code.
func (t *translator) newBlock(after *mir.Block, origin *ir.Block) *mir.Block {
	b := t.F.NewBlock(after)
	b.Pos, t.origins = origin.Pos, append(t.origins, origin)
	return b
}

// continuation adds a block right after the current one, for more of the same IR block.
func (t *translator) continuation() *mir.Block { return t.newBlock(t.Block, t.origins[t.Block.ID()]) }

func (t *translator) block(label ir.Value) *mir.Block { return t.blocks[label.(*ir.Block)] }

func (t *translator) link(to *mir.Block) {
	if to == t.F.Entry() {
		t.fail("the entry block cannot be branched to")
	} else if !t.Block.HasSucc(to) {
		t.Block.AddSucc(mir.Edge{To: to, Pos: t.Pos})
	}
}

func (t *translator) jump(to *mir.Block) {
	if t.link(to); to != t.Block.Next() {
		t.Do(gop.Br, mir.Ref(to))
	}
}

func (t *translator) jumpIf(condition mir.Reg, yes, no *mir.Block) {
	if yes != no {
		t.link(yes)
		t.Do(gop.BrCond, mir.Use(condition), mir.Ref(yes))
	}
	t.jump(no)
}

func (t *translator) branch(operands []ir.Value) {
	if len(operands) == 1 {
		t.jump(t.block(operands[0]))
	} else {
		t.jumpIf(t.reg(operands[0]), t.block(operands[1]), t.block(operands[2]))
	}
}

type switchCase struct {
	value ir.Value
	to    *mir.Block
}

func (t *translator) multiway(operands []ir.Value) {
	var cases []switchCase
	for pair := range slices.Chunk(operands[2:], 2) {
		if ir.IntOf(pair[0]) == nil {
			t.fail("each case of a switch must be an integer constant")
			return
		}
		cases = append(cases, switchCase{pair[0], t.block(pair[1])})
	}
	slices.SortStableFunc(cases, func(a, b switchCase) int { return ir.IntOf(a.value).Cmp(ir.IntOf(b.value)) })
	t.search(t.reg(operands[0]), cases, t.block(operands[1]))
}

// search halves the sorted cases until few are left.
func (t *translator) search(value mir.Reg, cases []switchCase, otherwise *mir.Block) {
	switch half := len(cases) / 2; {
	case len(cases) == 0:
		t.jump(otherwise)
	case len(cases) == 1:
		t.jumpIf(t.compare(mir.IntEQ, value, t.reg(cases[0].value)), cases[0].to, otherwise)
	case len(cases) <= longestChain:
		rest := t.continuation()
		t.search(value, cases[:1], rest)
		t.Block = rest
		t.search(value, cases[1:], otherwise)
	default:
		upper, lower := t.continuation(), t.continuation()
		t.jumpIf(t.compare(mir.IntSGE, value, t.reg(cases[half].value)), upper, lower)
		t.Block = lower
		t.search(value, cases[:half], otherwise)
		t.Block = upper
		t.search(value, cases[half:], otherwise)
	}
}

// A phi has a G_PHI for each part. They get their operands once all edges are known.
type phi struct {
	source *ir.Instr
	parts  []*mir.Instr
}

func (t *translator) beginPHI(in *ir.Instr) []mir.Reg {
	if len(in.Operands) == 0 {
		return t.undefined(in.Type)
	}
	// Defining the registers that regs hands out keeps copies from between the PHIs.
	p := phi{source: in}
	for _, r := range t.regs(in) {
		p.parts = append(p.parts, t.Do(gop.Phi, mir.Def(r)))
	}
	t.phis = append(t.phis, p)
	return nil
}

func (t *translator) completePHIs() {
	for _, p := range t.phis {
		if t.Pos = p.source.Pos; len(p.parts) == 0 {
			continue
		}
		incoming := make(map[*ir.Block]ir.Value, len(p.source.Incoming))
		for i, from := range p.source.Incoming {
			incoming[from] = p.source.Operands[i]
		}
		for _, pred := range p.parts[0].Block().Preds() {
			origin := t.origins[pred.ID()]
			if incoming[origin] == nil {
				t.fail("the phi has no value for the edge from %%%s", origin.Name.Text)
				return
			}
			t.Block, t.Before = pred, pred.FirstTerminator()
			for i, r := range t.regs(incoming[origin]) {
				p.parts[i].Add(mir.Use(r), mir.Ref(pred))
			}
		}
	}
}
