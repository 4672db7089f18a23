package verify

import (
	"math"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/mir"
)

func (l *liveness) setLive(set *bitset.BitSet, r mir.Reg, live bool) {
	if r.IsVirtual() {
		return
	}
	words, fill := set.Words(), uint64(0) // SetTo is too slow for every operand
	if live {
		fill = math.MaxUint64
	}
	put := func(r mir.Reg) { words[r/64] ^= (words[r/64] ^ fill) & (1 << (r % 64)) }
	put(r)
	for _, part := range l.target.SubRegs(r) {
		put(part)
	}
}

// findPristine finds the callee-saved registers that the prologue did not save.
// They hold the caller's values throughout, with no block listing them.
func (l *liveness) findPristine() {
	saved := map[mir.Reg]bool{}
	for _, objects := range [...][]*mir.StackObject{l.f.Frame.Fixed, l.f.Frame.Objects} {
		for _, o := range objects {
			if o.CalleeSaved != mir.NoReg {
				saved[o.CalleeSaved] = true
				l.setLive(l.saved, o.CalleeSaved, true)
			}
		}
	}
	if !l.f.Frame.CalleeSavedInfoValid && len(saved) == 0 {
		return
	}
	regs, known := machines.Hooks(l.target).CalleeSaved(l.f)
	l.trusting = !known
	for _, r := range regs {
		if !saved[r] {
			l.setLive(l.pristine, r, true)
		}
	}
}

// claim notes the registers that s names, with all that overlap them.
func (l *liveness) claim(s *mir.Setting) {
	if name, ok := strings.CutPrefix(s.Value, "$"); ok {
		if r, ok := l.target.Reg(name); ok {
			l.setLive(l.claimed, r, true)
		}
	}
	for i := range s.Items {
		l.claim(&s.Items[i])
	}
}

// readUnlisted judges a read of a physical register that is not itself live.
func (l *liveness) readUnlisted(in *mir.Instr, o *mir.Operand) {
	t := l.target
	holdsValue := func(r mir.Reg) bool { return l.physical.Test(uint(r)) || l.claimed.Test(uint(r)) }
	if l.trusting && !l.saved.Test(uint(o.Reg)) || t.MayBeReserved(o.Reg) || holdsValue(o.Reg) || slices.ContainsFunc(t.SubRegs(o.Reg), holdsValue) {
		return
	}
	for i := range in.Operands { // an implicit use of the whole answers for its parts
		if whole := &in.Operands[i]; whole.IsUse() && whole.Has(mir.Implicit) && whole.Reg.IsPhysical() && whole.Reg != o.Reg && l.covers(whole.Reg, o.Reg) {
			return
		}
	}
	if len(l.errors) < maxErrors {
		l.explainUndefined(l.errorf(at(in, o), "%s is read here, but holds no value", l.name(o.Reg)), in, o.Reg)
	}
	l.setLive(l.physical, o.Reg, true)
}

func (l *liveness) covers(whole, part mir.Reg) bool {
	for _, unit := range l.target.Units(part) {
		if !slices.Contains(l.target.Units(whole), unit) {
			return false
		}
	}
	return true
}

// explainUndefined looks back from reader for what ended r's value, and gives d its fix.
func (l *liveness) explainUndefined(d *mir.Diagnostic, reader *mir.Instr, r mir.Reg) *mir.Diagnostic {
	for in := reader.Prev(); in != nil; in = in.Prev() {
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case o.RegMask() != nil && !o.RegMask().Preserves(r):
				return d.WithFix("the call on line %d clobbers it", l.line(in.Pos))
			case !o.Reg.IsPhysical() || !l.target.Overlap(o.Reg, r):
			case o.Has(mir.Dead):
				return d.WithFix("remove dead from %s on line %d", l.name(o.Reg), l.line(in.Pos)).WithEdits(edit.RemoveFlag(d.Source, o.Pos, "dead"))
			case o.Has(mir.Killed):
				return d.WithFix("remove killed from %s on line %d", l.name(o.Reg), l.line(in.Pos)).WithEdits(edit.RemoveFlag(d.Source, o.Pos, "killed"))
			}
		}
	}
	return d.WithFix("add it to the liveins: of bb.%d, or read it as undef", reader.Block().Number).
		WithEdits(edit.AddLiveIn(d.Source, reader.Block(), l.name(r)))
}

// checkFlagsOut requires b to provide those live-ins of its successors that are
// condition flags or the like: not allocatable, and overlapping nothing.
func (l *liveness) checkFlagsOut(b *mir.Block) {
	t := l.target
	for _, e := range b.Succs() {
		for _, in := range e.To.LiveIns {
			r := in.Reg
			if r == mir.NoReg || l.physical.Test(uint(r)) || l.trusting || len(t.SubRegs(r))+len(t.SuperRegs(r)) > 0 ||
				t.MayBeReserved(r) || allocatable.InAllocatableClass(t, r) {
				continue
			}
			l.errorf(in.Pos, "%s is live into bb.%d, but holds no value at the end of its predecessor %s", l.name(r), e.To.Number, b)
		}
	}
}
