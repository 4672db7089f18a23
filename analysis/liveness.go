package analysis

import (
	"iter"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Liveness says which registers hold a value that may still be read. It does not rely on
// killed and dead flags. Between blocks it follows virtual registers itself, and takes
// physical ones from the lists of live-ins; without [mir.TracksLiveness], every physical
// register counts as live at the end of a block.
//
// It stays good through edits that change nothing of what is live between blocks.
type Liveness struct {
	target   *targets.Target
	virtual  [][]mir.Reg // by block ID: those that are live at its end
	callers  liveness.CallerValues
	reserved func(mir.Reg) bool
	unlisted bool // the live-ins do not tell what is live at the end of a block
}

// NewLiveness analyses f.
func NewLiveness(f *mir.Function) *Liveness {
	registers := allocatable.Of(f)
	return &Liveness{
		target: f.Target, virtual: liveness.VirtualLiveOuts(f), callers: liveness.CallerValuesOf(f, registers.CalleeSaved), reserved: registers.MayBeReserved,
		unlisted: !f.Properties.Has(mir.TracksLiveness) || f.Frame.CalleeSavedInfoValid && !registers.KnowsConvention,
	}
}

// A LiveSet is the registers that are live at one point.
type LiveSet struct {
	reserved func(mir.Reg) bool
	units    *liveness.Units
	virtual  map[mir.Reg]bool
}

// Has reports whether any part of r is live. A reserved register always is.
func (s *LiveSet) Has(r mir.Reg) bool {
	if r.IsPhysical() {
		return s.reserved(r) || s.units.IsLive(r)
	}
	return s.virtual[r]
}

// Out returns what is live at the end of b, which includes what the PHIs of its successors take from it.
func (l *Liveness) Out(b *mir.Block) *LiveSet {
	s := &LiveSet{l.reserved, liveness.NewUnits(l.target), map[mir.Reg]bool{}}
	s.units.AddLiveOuts(b, l.callers)
	for r := 1; l.unlisted && r < l.target.NumRegs(); r++ {
		s.units.Add(mir.Reg(r))
	}
	for _, r := range l.virtual[b.ID()] {
		s.virtual[r] = true
	}
	return s
}

// In returns what is live at the start of b, before its PHIs. It walks the block.
func (l *Liveness) In(b *mir.Block) *LiveSet {
	s := l.Out(b)
	s.stepBack(b.Last(), nil)
	return s
}

// Backward yields the instructions of b from the last, each with what is live just after
// it. A bundle is yielded once, as its head. The loop may change, erase or replace the
// instruction at hand and insert others next to it: the set, which is good until the
// next turn, takes that into account.
func (l *Liveness) Backward(b *mir.Block) iter.Seq2[*mir.Instr, *LiveSet] {
	return func(yield func(*mir.Instr, *LiveSet) bool) {
		s := l.Out(b)
		for last := b.Last(); last != nil; {
			head := headOf(last)
			before, after := head.Prev(), last.Next()
			if !yield(head, s) {
				return
			}
			if last = b.Last(); after != nil {
				last = after.Prev()
			}
			s.stepBack(last, before)
			last = before
		}
	}
}

func headOf(in *mir.Instr) *mir.Instr {
	for in.Flags&mir.Bundled != 0 && in.Prev() != nil {
		in = in.Prev()
	}
	return in
}

// stepBack turns what is live after last into what is live after stop, which is earlier or nil.
func (s *LiveSet) stepBack(last, stop *mir.Instr) {
	var bundle []*mir.Instr // it reads all that it reads before it writes anything
	for in := last; in != stop; in = in.Prev() {
		if !in.IsDebug() {
			s.removeDefs(in)
			bundle = append(bundle, in)
		}
		if in.Flags&mir.Bundled == 0 {
			for _, member := range bundle {
				s.addReads(member)
			}
			bundle = bundle[:0]
		}
	}
}

func (s *LiveSet) removeDefs(in *mir.Instr) {
	s.units.RemoveDefs(in)
	for _, o := range in.Operands {
		if o.IsDef() {
			delete(s.virtual, o.Reg)
		}
	}
}

func (s *LiveSet) addReads(in *mir.Instr) {
	for _, o := range in.Operands {
		if o.Reads() && o.Reg.IsPhysical() {
			s.units.Add(o.Reg)
		} else if o.Reads() && o.Reg.IsVirtual() && !in.IsPHI() {
			s.virtual[o.Reg] = true
		}
	}
}
