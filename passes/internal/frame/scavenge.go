package frame

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A scavenger finds free registers. It scans a block when first asked about it.
type scavenger struct {
	*lowering
	block *mir.Block
	busy  map[*mir.Instr]*bitset.BitSet // the units in use around each instruction with a frame index
}

func (s *scavenger) Free(in *mir.Instr, class *targets.Class) (mir.Reg, bool) {
	if !s.f.Properties.Has(mir.TracksLiveness) {
		return mir.NoReg, false
	}
	if s.block != in.Block() {
		s.scan(in.Block())
	}
	t, busy := s.f.Target, s.busy[in]
	for _, r := range t.AllocationOrder(class) {
		if !s.regs.Reserved(r) && !slices.ContainsFunc(t.Units(r), func(u targets.Unit) bool { return busy.Test(uint(u)) }) {
			s.mark(busy, r, true)
			return r, true
		}
	}
	return mir.NoReg, false
}

func (s *scavenger) scan(b *mir.Block) {
	s.block, s.busy = b, map[*mir.Instr]*bitset.BitSet{}
	live := new(bitset.BitSet)
	for _, r := range s.regs.CalleeSaved {
		isSaved := slices.ContainsFunc(s.saved, func(saved backend.SavedReg) bool { return saved.Reg == r })
		s.mark(live, r, !isSaved || backend.IsReturnBlock(b))
	}
	for _, e := range b.Succs() {
		for _, liveIn := range e.To.LiveIns {
			s.mark(live, liveIn.Reg, true)
		}
	}
	for in := range b.Backward() {
		if in.IsDebug() {
			continue
		}
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.StackObject() != nil }) {
			s.busy[in] = live.Clone()
			for _, o := range in.Operands {
				s.mark(s.busy[in], o.Reg, true)
			}
		}
		for _, o := range in.Operands {
			if o.IsDef() {
				s.mark(live, o.Reg, false)
			}
		}
		for _, o := range in.Operands {
			if o.Reads() {
				s.mark(live, o.Reg, true)
			}
		}
	}
}

func (s *scavenger) mark(units *bitset.BitSet, r mir.Reg, busy bool) {
	if r.IsPhysical() {
		for _, u := range s.f.Target.Units(r) {
			units.SetTo(uint(u), busy)
		}
	}
}
