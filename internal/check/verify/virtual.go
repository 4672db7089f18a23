package verify

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A vregState is what is known of a virtual register in the block at hand.
type vregState struct {
	block     *mir.Block // the other fields are stale if this is another
	live      bool
	demanded  bool    // it was read before the block defined it
	killed    mir.Pos // where, if it was; -1 if that has no position
	dead      mir.Pos // where it was last defined as dead, in any block
	lastEvent int32   // 0 if none
	blamed    bool
}

// An event is what a block does to a virtual register that crosses blocks.
type event struct {
	kind     eventKind
	previous int32 // of the same register
	pos      mir.Pos
	block    *mir.Block
}

type eventKind uint8

const (
	demandsOnEntry eventKind = iota
	demandsOnExit            // for a PHI in a successor
	provides
	kills
)

func (l *liveness) state(r mir.Reg) *vregState {
	s := &l.states[r.Index()]
	if s.block != l.block {
		s.block, s.live, s.demanded, s.killed = l.block, false, false, mir.NoPos
		if l.vregs[r.Index()].crosses {
			l.seen = append(l.seen, r)
		}
	}
	return s
}

func (l *liveness) record(s *vregState, kind eventKind, b *mir.Block, pos mir.Pos) {
	l.events = append(l.events, event{kind, s.lastEvent, pos, b})
	s.lastEvent = int32(len(l.events) - 1)
}

func (l *liveness) readVirtual(in *mir.Instr, i int) {
	o := &in.Operands[i]
	switch s := l.state(o.Reg); {
	case s.blamed:
	case l.vregs[o.Reg.Index()].def == nil:
		s.blamed = true
		l.errorf(at(in, o), "%s is read, but never defined", l.name(o.Reg)).WithFix("define it, or read it as undef")
	case in.IsPHI():
		if i+1 < len(in.Operands) && in.Operands[i+1].Block() != nil {
			l.record(s, demandsOnExit, in.Operands[i+1].Block(), at(in, o))
		}
	case s.live:
	case s.killed != mir.NoPos:
		s.blamed = true
		l.errorf(at(in, o), "%s is read after its last use", l.name(o.Reg)).WithFix("remove killed on line %d", l.line(max(s.killed, 0)))
	case !s.demanded:
		s.demanded = true
		l.record(s, demandsOnEntry, l.block, at(in, o))
	}
}

func (l *liveness) endVirtual(in *mir.Instr, o *mir.Operand) {
	s := l.state(o.Reg)
	if s.live = false; o.IsDef() {
		s.dead = at(in, o)
	} else if s.killed = at(in, o); s.killed == mir.NoPos {
		s.killed = -1
	}
}

func (l *liveness) recordExits() {
	for _, r := range l.seen {
		if s := &l.states[r.Index()]; s.live {
			l.record(s, provides, l.block, mir.NoPos)
		} else if s.killed != mir.NoPos {
			l.record(s, kills, l.block, max(s.killed, 0))
		}
	}
}

// A mark is what the search for one register knows of a block.
type mark struct {
	reg     mir.Reg // the other fields are stale if this is another
	stops   bool    // it provides the register, or has been visited
	kills   bool
	killPos mir.Pos
}

// checkAcrossBlocks follows each demand backward until blocks provide the register.
// It must not get through a block that kills it, nor out of the entry block.
func (l *liveness) checkAcrossBlocks() {
	if l == nil {
		return
	}
	marks := make([]mark, l.f.NumBlockIDs())
	var demands []event
	for i := range l.states {
		r := targets.VirtualReg(i)
		demands = demands[:0]
		for at := l.states[i].lastEvent; at != 0 && !l.states[i].blamed; at = l.events[at].previous {
			if e := l.events[at]; e.kind == provides || e.kind == kills {
				marks[e.block.ID()] = mark{r, e.kind == provides, e.kind == kills, e.pos}
			} else if !l.isDominated(r, e) {
				demands = append(demands, e)
			}
		}
		for _, demand := range slices.Backward(demands) {
			if l.report(l.demandFault(r, demand, marks)) {
				break
			}
		}
	}
}

// isDominated spares the search for the usual SSA register, whose range may be long.
func (l *liveness) isDominated(r mir.Reg, demand event) bool {
	info := &l.vregs[r.Index()]
	home := info.def.Block()
	return !info.endsEarly && (home != demand.block || demand.kind == demandsOnExit) && l.dominators().Dominates(home, demand.block)
}

func (l *liveness) demandFault(r mir.Reg, demand event, marks []mark) *mir.Diagnostic {
	pending := []*mir.Block{demand.block}
	if demand.kind == demandsOnEntry {
		pending = append(pending[:0], demand.block.Preds()...)
	}
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		m := &marks[b.ID()]
		if m.reg != r {
			*m = mark{reg: r}
		}
		switch {
		case m.stops:
			continue
		case m.kills:
			return l.f.Errorf(m.killPos, "%s is killed here, but is read again on line %d", l.name(r), l.line(demand.pos)).WithFix("remove killed")
		case b.Prev() == nil:
			d := l.f.Errorf(demand.pos, "%s is not defined on every path that leads here", l.name(r))
			if dead := l.states[r.Index()].dead; dead != mir.NoPos {
				d.WithFix("remove dead on line %d", l.line(dead))
			}
			return d
		}
		m.stops = true
		pending = append(pending, b.Preds()...)
	}
	return nil
}
