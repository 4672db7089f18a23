package fold

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/debugvalue"
	"github.com/mirrun/mirrun/mir"
)

// A flow connects the defs of registers with their uses.
type flow interface {
	// tracks reports whether t is a candidate at this stage.
	tracks(t transfer) bool
	// users returns all that read what def writes to r, or why they are not known.
	users(def *mir.Instr, r mir.Reg) ([]*mir.Instr, error)
	// producer returns what last wrote r before user, in the same block, or nil.
	producer(user *mir.Instr, r mir.Reg) *mir.Instr

	// moved says that the registers which from reads are now read at to.
	moved(from, to *mir.Instr)
	// erase removes in, after which r no longer holds the value that in moved.
	erase(in *mir.Instr, r mir.Reg)
	finish()
}

// ssaFlow serves virtual registers that are defined once.
type ssaFlow struct {
	f        *mir.Function
	lists    defuse.Lists // some mentions may be gone, and only their instructions count
	extended []bool       // its kill flags are stale
}

func (s *ssaFlow) tracks(t transfer) bool { return t.value.Reg.IsVirtual() }

func (s *ssaFlow) users(_ *mir.Instr, r mir.Reg) (users []*mir.Instr, err error) {
	for _, m := range s.lists.Mentions[r.Index()] {
		if len(users) > reach {
			return nil, fmt.Errorf("%s has more than %d users", s.f.RegName(r), reach)
		}
		if in := m.Instr; in.Block() != nil && !in.IsDebug() && !slices.Contains(users, in) &&
			slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() }) {
			users = append(users, in)
		}
	}
	return users, nil
}

func (s *ssaFlow) producer(user *mir.Instr, r mir.Reg) *mir.Instr {
	if def := s.lists.OnlyDef(r); def != nil && def.Block() == user.Block() {
		return def
	}
	return nil
}

func (s *ssaFlow) moved(from, to *mir.Instr) {
	for _, o := range from.Operands {
		if o.IsUse() && o.Reg.IsVirtual() {
			s.lists.Mentions[o.Reg.Index()] = append(s.lists.Mentions[o.Reg.Index()], defuse.Mention{Instr: to})
			s.extended[o.Reg.Index()] = true
		}
	}
	clearPhysicalKills(from, to)
}

func (s *ssaFlow) erase(in *mir.Instr, r mir.Reg) {
	in.Erase()
	for _, m := range s.lists.Mentions[r.Index()] {
		debugvalue.Forget(m.Instr)
	}
}

func (s *ssaFlow) finish() {
	for in := range s.f.Instrs() {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Reg.IsVirtual() && s.extended[o.Reg.Index()] {
				o.Flags &^= mir.Killed
			}
		}
	}
}

// clearPhysicalKills lets the physical registers that from reads live until to, if
// that is later in its block.
func clearPhysicalKills(from, to *mir.Instr) {
	if !slices.ContainsFunc(from.Operands, func(o mir.Operand) bool { return o.IsUse() && o.Reg.IsPhysical() }) {
		return
	}
	f := from.Block().Function()
	for in, steps := from.Next(), 0; in != nil && in != to && steps <= reach; in = in.Next() {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Has(mir.Killed) && o.Reg.IsPhysical() && mentions(f, from.Operands[from.Op.NumDefs:], o.Reg) {
				o.Flags &^= mir.Killed
			}
		}
		if !in.IsDebug() {
			steps++
		}
	}
}

// physicalFlow serves allocated registers, by looking along their block.
type physicalFlow struct{ f *mir.Function }

func (p physicalFlow) tracks(t transfer) bool {
	return t.IsSpill() && t.Address[0].StackObject() != nil
}

func (p physicalFlow) users(def *mir.Instr, r mir.Reg) (users []*mir.Instr, err error) {
	t, steps := p.f.Target, 0
	covers := func(whole mir.Reg) bool { return whole == r || slices.Contains(t.SuperRegs(r), whole) }
	for in := def.Next(); in != nil; in = in.Next() {
		if in.IsDebug() {
			continue
		} else if steps++; steps > reach {
			return nil, fmt.Errorf("%s stays live for more than %d instructions", p.f.RegName(r), reach)
		}
		reads, ends, mixes := false, false, false
		for _, o := range in.Operands {
			overlaps := t.Overlap(o.Reg, r)
			reads, mixes = reads || overlaps && o.IsUse(), mixes || overlaps && o.IsDef()
			ends = ends || covers(o.Reg) && o.Has(mir.Killed|mir.Define) || o.RegMask() != nil && !o.RegMask().Preserves(r)
		}
		if reads {
			users = append(users, in)
		}
		if ends {
			return users, nil
		} else if mixes {
			return nil, fmt.Errorf("%s changes a part of %s", in.Op.Name, p.f.RegName(r))
		}
	}
	if !p.f.Properties.Has(mir.TracksLiveness) {
		return nil, errors.New("without tracksRegLiveness, its register may be needed later")
	}
	for _, e := range def.Block().Succs() {
		if slices.ContainsFunc(e.To.LiveIns, func(in mir.LiveIn) bool { return t.Overlap(in.Reg, r) }) {
			return nil, fmt.Errorf("%s is live into %s", p.f.RegName(r), e.To)
		}
	}
	return users, nil
}

func (p physicalFlow) producer(user *mir.Instr, r mir.Reg) *mir.Instr {
	for in, steps := user.Prev(), 0; in != nil && steps < reach; in, steps = in.Prev(), steps+1 {
		if effects.Clobbers(p.f.Target, in, r) {
			return in
		}
	}
	return nil
}

func (p physicalFlow) moved(from, to *mir.Instr) { clearPhysicalKills(from, to) }

func (p physicalFlow) erase(in *mir.Instr, r mir.Reg) {
	for _, step := range [...]func(*mir.Instr) *mir.Instr{(*mir.Instr).Next, (*mir.Instr).Prev} {
		for near, steps := step(in), 0; near != nil && steps < reach; near, steps = step(near), steps+1 {
			if mentions(p.f, debugvalue.Locations(near), r) {
				debugvalue.Forget(near)
			} else if slices.ContainsFunc(near.Operands, func(o mir.Operand) bool { return o.IsDef() && p.f.Target.Overlap(o.Reg, r) }) {
				break
			}
		}
	}
	in.Erase()
}

func (p physicalFlow) finish() {}
