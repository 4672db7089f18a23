// Package analysis gives a pass the facts about a function that the built-in passes use:
// definitions and uses, liveness, dominators and loops, and effects.
//
// What a New function returns describes the function as it was then, and takes time
// roughly in step with its size. Make it once, and again after edits that outdate it.
package analysis

import (
	"iter"

	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/mir"
)

// DefUse says where virtual registers are defined and used. It knows nothing of physical
// registers, nor of those added since it was made.
type DefUse struct{ lists defuse.Lists }

// NewDefUse indexes f.
func NewDefUse(f *mir.Function) *DefUse { return &DefUse{defuse.ListsOf(f)} }

func (d *DefUse) knows(r mir.Reg) bool { return r.IsVirtual() && r.Index() < len(d.lists.Counts) }

// Def returns the instruction that defines all of r if no other writes it, as in SSA
// form, and otherwise nil.
func (d *DefUse) Def(r mir.Reg) *mir.Instr {
	if !d.knows(r) {
		return nil
	}
	return d.lists.OnlyDef(r)
}

// NumUses returns how many operands use r, those for debug info aside.
func (d *DefUse) NumUses(r mir.Reg) int {
	if !d.knows(r) {
		return 0
	}
	return int(d.lists.Of(r).Uses)
}

// Defs yields each instruction that writes r or a part of it, in layout order, with the
// index of the operand. It skips the operands that have since been erased or changed.
func (d *DefUse) Defs(r mir.Reg) iter.Seq2[*mir.Instr, int] { return d.mentions(r, true) }

// Uses is like Defs, for the operands that use r. It yields those of debug instructions
// too, for a pass that replaces r must reach them.
func (d *DefUse) Uses(r mir.Reg) iter.Seq2[*mir.Instr, int] { return d.mentions(r, false) }

func (d *DefUse) mentions(r mir.Reg, defs bool) iter.Seq2[*mir.Instr, int] {
	return func(yield func(*mir.Instr, int) bool) {
		if !d.knows(r) {
			return
		}
		for _, m := range d.lists.Mentions[r.Index()] {
			isThere := m.Instr.Block() != nil && m.Index < len(m.Instr.Operands) && m.Operand().Reg == r
			if isThere && m.Operand().IsDef() == defs && !yield(m.Instr, m.Index) {
				return
			}
		}
	}
}
