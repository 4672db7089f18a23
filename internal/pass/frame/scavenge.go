package frame

import (
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A scavenger finds free registers. It scans a block when first asked about it.
type scavenger struct {
	*lowering
	block *mir.Block
	sites map[*mir.Instr]*site // for each instruction with a frame index

	growth  int64 // of the use that is being resolved
	parking bool  // that use is of an emergency slot
}

// A site holds what is in use at an instruction.
type site struct {
	// Register units: those live into it, those and what it overwrites early, and all
	// that it names or that are live out of it.
	live, before, around *bitset.BitSet
	lent                 []mir.Reg
	parked               int  // how many emergency slots are taken
	usesClobbers         bool // an operand got a clobbered register, so parking would no longer make the site safe
}

func (s *scavenger) Free(in *mir.Instr, class *targets.Class) (mir.Reg, bool) {
	if s.parking || !s.f.Properties.Has(mir.TracksLiveness) {
		return mir.NoReg, false
	}
	at := s.siteOf(in)
	return s.lend(at, class, at.around)
}

func (s *scavenger) Borrow(in *mir.Instr, class *targets.Class) (mir.Reg, error) {
	if s.parking {
		return mir.NoReg, s.f.Unsupportedf(in.Pos, "prologepilog does not support a frame whose emergency slot is out of reach")
	}
	at := s.siteOf(in)
	tracked := s.f.Properties.Has(mir.TracksLiveness)
	mayClobber := tracked && in.IsInlineAsm()
	if tracked && !(mayClobber && s.LLCCompat) {
		if r, ok := s.lend(at, class, at.before); ok {
			return r, nil
		}
	}
	named := new(bitset.BitSet)
	for _, o := range in.Operands {
		s.mark(named, o.Reg, true)
	}
	_, canPark := s.pick(at, class, named)
	if mayClobber && (s.LLCCompat || at.usesClobbers || !canPark || at.parked+countIndices(in) > len(s.emergency)) {
		if r, ok := s.lend(at, class, at.live); ok {
			at.usesClobbers = true
			s.warnIfClobbered(in, at, r)
			return r, nil
		}
	}
	r, ok := s.lend(at, class, named)
	if !ok || at.parked == len(s.emergency) || in.Has(targets.Terminator|targets.Call) {
		return mir.NoReg, s.f.Unsupportedf(in.Pos, "prologepilog does not support this address: it needs a register, and none is free or can be set aside")
	}
	at.parked++
	return r, s.park(in, r, class, s.emergency[at.parked-1])
}

// warnIfClobbered reports an address in a register that the inline assembly in may
// overwrite before it is done with its operands. llc takes that risk in silence.
func (s *scavenger) warnIfClobbered(in *mir.Instr, at *site, r mir.Reg) {
	text, _ := in.Operands[inlineasm.TextOperand].Value.(mir.ExternalSymbol)
	if s.isBusy(at.before, r) && strings.TrimSpace(string(text)) != "" {
		d := s.f.Errorf(in.Pos, "the address of a memory operand is in %s, which this assembly may overwrite", s.f.RegName(r))
		d.Severity = mir.Warning
		s.Warn(d.WithFix("clobber fewer registers, or use the operand before writing %s", s.f.RegName(r)))
	}
}

func countIndices(in *mir.Instr) (n int) {
	for i := range in.Operands {
		if in.Operands[i].StackObject() != nil {
			n++
		}
	}
	return n
}

// pick returns a register that has no busy unit, and is not yet lent at the site.
func (s *scavenger) pick(at *site, class *targets.Class, busy *bitset.BitSet) (mir.Reg, bool) {
	for _, r := range s.f.Target.AllocationOrder(class) {
		if !s.regs.Reserved(r) && !slices.Contains(at.lent, r) && !s.isBusy(busy, r) {
			return r, true
		}
	}
	return mir.NoReg, false
}

// lend picks a register, and keeps it from being picked again at the site.
func (s *scavenger) lend(at *site, class *targets.Class, busy *bitset.BitSet) (mir.Reg, bool) {
	r, ok := s.pick(at, class, busy)
	if ok {
		at.lent = append(at.lent, r)
	}
	return r, ok
}

func (s *scavenger) isBusy(units *bitset.BitSet, r mir.Reg) bool {
	return slices.ContainsFunc(s.f.Target.Units(r), func(u targets.Unit) bool { return units.Test(uint(u)) })
}

// park keeps r in slot from before in until after it.
func (s *scavenger) park(in *mir.Instr, r mir.Reg, class *targets.Class, slot *mir.StackObject) error {
	moves := machines.Hooks(s.f.Target).Moves
	store, err := moves.Spill(s.f, mir.Use(r).With(mir.Killed), class, slot)
	if err != nil {
		return err
	}
	load, err := moves.Reload(s.f, r, class, slot)
	if err != nil {
		return err
	}
	store.Pos, load.Pos = in.Pos, in.Pos
	in.InsertBefore(store)
	in.InsertAfter(load)
	s.parking = true
	defer func() { s.parking = false }()
	if err := s.resolveOperands(backend.FrameUse{Instr: store, Growth: s.growth, Scavenger: s}); err != nil {
		return err
	}
	return s.resolveOperands(backend.FrameUse{Instr: load, Growth: s.growth, Scavenger: s})
}

func (s *scavenger) siteOf(in *mir.Instr) *site {
	if s.block != in.Block() {
		s.scan(in.Block())
	}
	return s.sites[in]
}

func (s *scavenger) scan(b *mir.Block) {
	s.block, s.sites = b, map[*mir.Instr]*site{}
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
		var at *site
		if countIndices(in) > 0 {
			at = &site{around: live.Clone()}
			s.sites[in] = at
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
		if at != nil {
			at.live, at.before = live.Clone(), live.Clone()
			for _, o := range in.Operands {
				s.mark(at.around, o.Reg, true)
				if o.Has(mir.EarlyClobber) {
					s.mark(at.before, o.Reg, true)
				}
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
