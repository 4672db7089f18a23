package lint

// A live-in is lost if a predecessor ends its value and does not set it again:
//
//	bb.0:
//	  $eax = COPY killed $edi
//	bb.1:
//	  liveins: $edi
//	  RET64 implicit $edi
//
// llc's late passes leave registers in liveins: that nothing needs any more, so only
// one that is really read counts.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (l *linter) checkLiveIns() {
	if !l.f.Properties.Has(mir.TracksLiveness) {
		return
	}
	var fates *fates
	for b := range l.f.Blocks() {
		for _, e := range b.Succs() {
			// These are entered from the middle of a block, and the unwinder sets registers.
			if len(e.To.LiveIns) == 0 || e.To.IsLandingPad || e.To.IsInlineAsmBrTarget {
				continue
			}
			if fates == nil {
				fates = newFates(l.target)
			}
			fates.follow(b, e.To)
			for _, in := range e.To.LiveIns {
				if end := fates.endOf(in.Reg); end.in != nil && !l.target.Reserved(in.Reg) && l.readersOf(in.Reg).Test(uint(e.To.ID())) {
					l.warnLost(in, e.To, end)
				}
			}
		}
	}
}

func (l *linter) warnLost(in mir.LiveIn, b *mir.Block, end ending) {
	how, fix := "clobbers it in a call", "keep the value in a register that the call preserves"
	if end.operand.IsReg() {
		flag := "killed"
		if how = "kills it"; end.operand.IsDef() {
			how, flag = "defines it as dead", "dead"
		}
		fix = fmt.Sprintf("remove %s from %s", flag, l.f.RegName(end.operand.Reg))
	}
	line := l.f.Module.Source.Position(end.in.Pos).Line
	l.warnf(cmp.Or(in.Pos, b.Pos), "%s is live into bb.%d, but its predecessor %s %s on line %d", l.f.RegName(in.Reg), b.Number, end.in.Block(), how, line).
		WithFix("%s", fix)
}

// An ending is the kill, dead def or register mask that ends a value.
type ending struct {
	in      *mir.Instr // nil if the value goes on
	operand *mir.Operand
}

// fates holds what one block does last to each register unit.
type fates struct {
	target *targets.Target
	turn   int
	units  []fate
	calls  []call
}

type fate struct {
	turn, step int // the fate is stale in another turn
	ending
}

type call struct {
	step int
	ending
}

func newFates(t *targets.Target) *fates { return &fates{target: t, units: make([]fate, t.NumUnits())} }

// follow goes through b up to where it leaves for succ.
func (s *fates) follow(b, succ *mir.Block) {
	s.turn, s.calls = s.turn+1, s.calls[:0]
	step, leaves := 0, false
	for in := range b.Instrs() {
		if in.Flags&mir.Bundled == 0 {
			if step++; leaves {
				return
			}
		}
		if in.IsDebug() || in.Has(targets.Return) { // if control goes on, the return was not taken
			continue
		}
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case o.RegMask() != nil:
				s.calls = append(s.calls, call{step, ending{in, o}})
			case !o.Reg.IsPhysical():
				leaves = leaves || o.Block() == succ && in.Op.Has(targets.Branch)
			case o.Has(mir.Dead), o.Has(mir.Killed) && o.Reads():
				s.set(o.Reg, step, ending{in, o})
			case o.IsDef():
				s.set(o.Reg, step, ending{})
			}
		}
	}
}

// set lets a def prevail over what else its instruction or bundle does.
func (s *fates) set(r mir.Reg, step int, end ending) {
	for _, u := range s.target.Units(r) {
		if old := &s.units[u]; old.turn != s.turn || old.step != step || old.in != nil {
			*old = fate{s.turn, step, end}
		}
	}
}

// endOf returns what ended r's value, unless some part of that is left.
func (s *fates) endOf(r mir.Reg) (end ending) {
	for _, u := range s.target.Units(r) {
		last := s.units[u]
		if last.turn != s.turn {
			last = fate{}
		}
		if end = cmp.Or(last.ending, s.clobberAfter(last.step, r)); end.in == nil {
			break
		}
	}
	return end
}

func (s *fates) clobberAfter(step int, r mir.Reg) ending {
	for _, c := range slices.Backward(s.calls) {
		if c.step <= step {
			break
		}
		if mask := c.operand.RegMask(); !mask.Preserves(r) && !slices.ContainsFunc(s.target.SubRegs(r), mask.Preserves) {
			return c.ending
		}
	}
	return ending{}
}

// readersOf returns the IDs of the blocks from whose start some path reads r before writing it.
func (l *linter) readersOf(r mir.Reg) *bitset.BitSet {
	if known := l.readers[r]; known != nil {
		return known
	}
	readers, settled := bitset.New(uint(l.f.NumBlockIDs())), make([]bool, l.f.NumBlockIDs())
	var pending []*mir.Block
	for b := range l.f.Blocks() {
		reads, touches := l.firstAccess(b, r)
		if settled[b.ID()] = touches; reads {
			pending = append(pending, b)
		}
	}
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		readers.Set(uint(b.ID()))
		for _, pred := range b.Preds() {
			if !settled[pred.ID()] {
				settled[pred.ID()], pending = true, append(pending, pred)
			}
		}
	}
	if l.readers == nil {
		l.readers = map[mir.Reg]*bitset.BitSet{}
	}
	l.readers[r] = readers
	return readers
}

// firstAccess reports whether b does anything to a part of r, and whether it first reads it.
func (l *linter) firstAccess(b *mir.Block, r mir.Reg) (reads, touches bool) {
	for in := range b.Instrs() {
		if in.IsDebug() {
			continue
		}
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case o.RegMask() != nil:
				touches = touches || !o.RegMask().Preserves(r)
			case !o.Reg.IsPhysical() || !l.target.Overlap(o.Reg, r):
			case o.Reads():
				return true, true
			case o.IsDef():
				touches = true
			}
		}
		if touches {
			break
		}
	}
	return false, touches
}
