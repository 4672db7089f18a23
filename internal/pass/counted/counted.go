// Package counted finds the loops of generic code whose number of rounds is known on entry,
// and adds the code that computes it. The legalizer gives them the machine's loop instructions.
//
// Such a loop holds no other, and has one way in, one branch back and one way out. That
// is a comparison of a bound that does not change with a variable that moves by a constant
// in each round. The variable is a PHI or, as at -O0, a stack slot whose address goes nowhere.
// The comparison ends the last block, or else the first, which then does nothing more:
// it stays as the guard against no rounds at all.
package counted

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Loop goes from Top to Latch Count times, once it is entered from Entry, and then to Exit.
type Loop struct {
	Entry, Top, Latch, Exit *mir.Block
	Blocks                  []*mir.Block
	Count                   mir.Reg // a word; 0 stands for one more than the largest
}

// function is what is known of the code as it came.
type function struct {
	gmir.Builder
	defs       defuse.Counts
	nest       *cfg.Loops
	dominators *cfg.Dominators
	escapes    map[*mir.StackObject]bool // it is used for more than plain loads and stores of all of it
	travels    map[*mir.Block]bool       // another block reads a value of this one's
}

// A candidate is a loop under study.
type candidate struct {
	*function
	Loop
	loop   *cfg.Loop
	stores map[*mir.StackObject][]*mir.Instr
}

// Find returns the counted loops of f, which is in SSA form. What it adds has no effects.
func Find(f *mir.Function) (found []Loop) {
	order := cfg.NewOrder(f)
	fn := &function{Builder: gmir.Builder{F: f}, defs: defuse.CountsOf(f), dominators: cfg.NewDominators(order)}
	fn.nest = cfg.NewLoops(fn.dominators)
	fn.survey()
	blocks, isOuter := map[*cfg.Loop][]*mir.Block{}, map[*cfg.Loop]bool{}
	for _, b := range order.ReversePostorder() {
		if loop := fn.nest.Innermost(b); loop != nil {
			blocks[loop], isOuter[loop.Parent] = append(blocks[loop], b), true
		}
	}
	for _, loop := range fn.nest.All() {
		c := &candidate{function: fn, Loop: Loop{Blocks: blocks[loop]}, loop: loop}
		if isOuter[loop] {
			continue
		} else if tester := c.findShape(); tester != nil && c.count(tester) {
			found = append(found, c.Loop)
		}
	}
	return found
}

func opcodeOf(in *mir.Instr) gop.Op {
	if in == nil {
		return ""
	}
	return gop.Op(in.Op.Name)
}

// def returns nil for a register that is new.
func (f *function) def(r mir.Reg) *mir.Instr {
	if !r.IsVirtual() || r.Index() >= len(f.defs) {
		return nil
	}
	return f.defs.OnlyDef(r)
}

func (f *function) survey() {
	f.escapes, f.travels = map[*mir.StackObject]bool{}, map[*mir.Block]bool{}
	for in := range f.F.Instrs() {
		for i, o := range in.Operands {
			if object := o.StackObject(); object != nil && opcodeOf(in) != gop.FrameIndex {
				f.escapes[object] = true
			}
			def := f.def(o.Reg)
			if def == nil || o.IsDef() || in.IsDebug() {
				continue
			} else if def.Block() != in.Block() || in.IsPHI() {
				f.travels[def.Block()] = true
			}
			if opcodeOf(def) == gop.FrameIndex && (i != 1 || f.slotOf(in) == nil) {
				f.escapes[def.Operands[1].StackObject()] = true
			}
		}
	}
}

// slotOf returns the local that in plainly loads or stores all of, or nil.
func (f *function) slotOf(in *mir.Instr) *mir.StackObject {
	if opcodeOf(in) != gop.Load && opcodeOf(in) != gop.Store || opcodeOf(f.def(in.Operands[1].Reg)) != gop.FrameIndex {
		return nil
	}
	object, access := f.def(in.Operands[1].Reg).Operands[1].StackObject(), in.Mem[0]
	if bits := f.F.VReg(in.Operands[0].Reg).Type.Bits(); object.Aliased || uint64(bits) != 8*object.Size || access.Type.Bits() != bits || effects.IsOrdered(access) {
		return nil
	}
	return object
}

// variableOf is like slotOf, for a local that nothing else can reach.
func (f *function) variableOf(in *mir.Instr) *mir.StackObject {
	if object := f.slotOf(in); !f.escapes[object] {
		return object
	}
	return nil
}

func (c *candidate) has(b *mir.Block) bool { return c.nest.Innermost(b) == c.loop }

// findShape returns the block that can leave the loop, or nil if the shape is wrong.
func (c *candidate) findShape() (tester *mir.Block) {
	header := c.loop.Header
	if len(header.Preds()) != 2 {
		return nil
	} else if c.Entry, c.Latch, c.Top = header.Preds()[0], header.Preds()[1], header; c.has(c.Entry) {
		c.Entry, c.Latch = c.Latch, c.Entry
	}
	seen := map[*mir.Block]bool{}
	c.stores = map[*mir.StackObject][]*mir.Instr{}
	for _, b := range c.Blocks {
		seen[b] = true
		for _, e := range b.Succs() {
			if seen[e.To] && e.To != header || !c.has(e.To) && tester != nil { // the first is a cycle with two ways in
				return nil
			} else if !c.has(e.To) {
				tester, c.Exit = b, e.To
			}
		}
		for in := range b.Instrs() {
			if in.Has(targets.Call) || in.IsInlineAsm() && in.Operands[inlineasm.TextOperand].Value != mir.ExternalSymbol("") {
				return nil
			} else if opcodeOf(in) == gop.Store {
				c.stores[c.slotOf(in)] = append(c.stores[c.slotOf(in)], in)
			}
		}
	}
	switch {
	case tester == nil || c.has(c.Entry) || len(tester.Succs()) != 2 || !branchesPlainly(c.Entry) || !branchesPlainly(c.Latch):
		return nil
	case tester == c.Latch:
		return tester
	case tester != header || len(c.Latch.Succs()) != 1 || !c.onlyTests(header):
		return nil
	}
	if c.Entry, c.Top = header, c.Blocks[1]; startsWithPHI(c.Top) || startsWithPHI(c.Exit) {
		return nil
	}
	return tester
}

func startsWithPHI(b *mir.Block) bool { return b.First() != nil && b.First().IsPHI() }

func branchesPlainly(b *mir.Block) bool {
	for in := b.FirstTerminator(); in != nil; in = in.Next() {
		if opcodeOf(in) != gop.Br && opcodeOf(in) != gop.BrCond {
			return false
		}
	}
	return true
}

// onlyTests reports whether nothing but its branch would miss b.
func (c *candidate) onlyTests(b *mir.Block) bool {
	for in := range b.Instrs() {
		if !isCheap(in) && c.variableOf(in) == nil && !in.Has(targets.Terminator) || opcodeOf(in) == gop.Store {
			return false
		}
	}
	return !c.travels[b] && branchesPlainly(b)
}

// isCheap reports whether in only computes, and with no call on any machine.
func isCheap(in *mir.Instr) bool {
	return slices.Contains([]gop.Op{
		gop.Constant, gop.FrameIndex, gop.GlobalValue, gop.Add, gop.Sub, gop.PtrAdd, gop.And, gop.Or, gop.Xor, gop.SExt, gop.ZExt, gop.Trunc, gop.ICmp,
	}, opcodeOf(in))
}
