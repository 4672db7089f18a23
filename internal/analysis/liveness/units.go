package liveness

import (
	"iter"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Units is a set of live register units. To follow a block, start from its
// live-outs and step back over each instruction.
type Units struct {
	target *targets.Target
	live   *bitset.BitSet
	roots  []mir.Reg // the smallest register with each unit, once it has been live
}

// NewUnits returns an empty set.
func NewUnits(t *targets.Target) *Units {
	return &Units{target: t, live: bitset.New(uint(t.NumUnits())), roots: make([]mir.Reg, t.NumUnits())}
}

// UnitsBefore returns what the code of b reads from at on, and what its successors
// list and that code leaves alone. With at nil, it speaks of the end of b.
func UnitsBefore(b *mir.Block, at *mir.Instr) *Units {
	live := NewUnits(b.Function().Target)
	live.AddLiveOuts(b, CallerValues{})
	for in := b.Last(); at != nil && in != at.Prev(); in = in.Prev() {
		live.StepBack(in)
	}
	return live
}

// Clear empties the set.
func (s *Units) Clear() { s.live.ClearAll() }

// Has reports whether u is live.
func (s *Units) Has(u targets.Unit) bool { return s.live.Test(uint(u)) }

// IsLive reports whether any part of the physical register r is live.
func (s *Units) IsLive(r mir.Reg) bool { return slices.ContainsFunc(s.target.Units(r), s.Has) }

// All yields the live units.
func (s *Units) All() iter.Seq[targets.Unit] {
	return func(yield func(targets.Unit) bool) {
		u, ok := s.live.NextSet(0)
		for ok && yield(targets.Unit(u)) {
			u, ok = s.live.NextSet(u + 1)
		}
	}
}

// Add makes all of r live.
func (s *Units) Add(r mir.Reg) {
	for _, u := range s.target.Units(r) {
		s.add(u, r)
	}
}

func (s *Units) add(u targets.Unit, r mir.Reg) {
	s.live.Set(uint(u))
	if s.roots[u] != mir.NoReg {
		return
	}
	for _, part := range s.target.SubRegs(r) {
		if slices.Contains(s.target.Units(part), u) && len(s.target.SubRegs(part)) < len(s.target.SubRegs(r)) {
			r = part
		}
	}
	s.roots[u] = r
}

// Remove makes all of r dead.
func (s *Units) Remove(r mir.Reg) {
	for _, u := range s.target.Units(r) {
		s.live.Clear(uint(u))
	}
}

// AddLiveIns adds the live-ins that b lists.
func (s *Units) AddLiveIns(b *mir.Block) {
	for _, in := range b.LiveIns {
		for _, u := range s.target.Units(in.Reg) {
			if in.Lanes == mir.AllLanes || s.inLanes(u, in) {
				s.add(u, in.Reg)
			}
		}
	}
}

// inLanes reports whether u is in no part of the register that in's lanes leave out.
func (s *Units) inLanes(u targets.Unit, in mir.LiveIn) bool {
	for i := 1; i < s.target.NumSubIndices(); i++ {
		index := targets.SubIndex(i)
		part := s.target.SubReg(in.Reg, index)
		if part != mir.NoReg && s.target.SubIndexLanes(index)&uint64(in.Lanes) == 0 && slices.Contains(s.target.Units(part), u) {
			return false
		}
	}
	return true
}

// AddLiveOuts adds what is live at the end of b: the live-ins of its successors, and
// what the caller counts on. callers must describe b's function.
func (s *Units) AddLiveOuts(b *mir.Block, callers CallerValues) {
	for _, e := range b.Succs() {
		s.AddLiveIns(e.To)
	}
	for _, r := range callers.untouched {
		s.Add(r)
	}
	last := b.Last()
	for last != nil && last.Flags&mir.Bundled != 0 {
		last = last.Prev()
	}
	if last != nil && last.Has(targets.Return) {
		for _, r := range callers.restored {
			s.Add(r)
		}
	}
}

// CallerValues says where callee-saved registers hold the caller's values.
type CallerValues struct {
	untouched []mir.Reg // everywhere
	restored  []mir.Reg // at each return
}

// CallerValuesOf sorts f's callee-saved registers. Until frame lowering has chosen
// which to save, none counts as live.
func CallerValuesOf(f *mir.Function, calleeSaved []mir.Reg) CallerValues {
	var values CallerValues
	if !f.Frame.CalleeSavedInfoValid {
		return values
	}
	slots := slices.Concat(f.Frame.Fixed, f.Frame.Objects)
	for _, r := range calleeSaved {
		if i := slices.IndexFunc(slots, func(o *mir.StackObject) bool { return o.CalleeSaved == r }); i < 0 {
			values.untouched = append(values.untouched, r)
		} else if !slots[i].NotRestored {
			values.restored = append(values.restored, r)
		}
	}
	return values
}

// StepBack turns what is live after in into what is live before it.
func (s *Units) StepBack(in *mir.Instr) {
	if in.IsDebug() {
		return
	}
	s.RemoveDefs(in)
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg.IsPhysical() && o.Reads() {
			s.Add(o.Reg)
		}
	}
}

// RemoveDefs is the first half of StepBack: it removes what in writes or clobbers.
func (s *Units) RemoveDefs(in *mir.Instr) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg.IsPhysical() && o.IsDef() {
			s.Remove(o.Reg)
		} else if mask := o.RegMask(); mask != nil {
			for u := range s.All() {
				s.live.SetTo(uint(u), mask.Preserves(s.roots[u]))
			}
		}
	}
}
