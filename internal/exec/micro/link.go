package micro

// Most of what an instruction computes is flags that nothing reads. Linking drops those,
// has operations write their registers directly, and lays the blocks end to end.

import "slices"

// Link sets f.Ops from blocks, of which the first is the entry. If steps is set, each
// instruction keeps its Step, and flags are live where the function ends.
func (f *Function) Link(slots *Slots, blocks []*Block, steps bool) {
	l := linker{Function: f, Slots: slots, steps: steps, liveIn: make([]uint64, len(blocks)), isRead: make([]bool, len(slots.Initial))}
	for changed := len(slots.flags) > 0; changed; {
		changed = false
		for i, b := range slices.Backward(blocks) {
			live, _ := l.sweep(b.Ops, false)
			changed, l.liveIn[i] = changed || live != l.liveIn[i], live
		}
	}
	starts := make([]int64, len(blocks))
	for i, b := range blocks {
		starts[i] = int64(len(f.Ops))
		_, ops := l.sweep(b.Ops, true)
		if last := len(ops) - 1; ops[last].Code == Jump && ops[last].N == int64(i+1) {
			ops = ops[:last]
		}
		l.append(l.coalesce(ops))
	}
	for i := range f.Ops {
		if o := &f.Ops[i]; o.Code == Jump || o.Code == JumpIf {
			o.N = starts[o.N]
		}
	}
	for _, targets := range f.Targets {
		for address, block := range targets {
			targets[address] = starts[block]
		}
	}
}

type linker struct {
	*Function
	*Slots
	steps  bool
	liveIn []uint64 // the flags, by block
	isRead []bool   // of each temporary, further on in the instruction
}

// sweep returns the flags that are live before ops, and if asked those of ops that are needed.
func (l *linker) sweep(ops []Op, collect bool) (live uint64, needed []Op) {
	for i := len(ops) - 1; i >= 0; i-- {
		o := &ops[i]
		switch o.Code {
		case Jump, JumpIf:
			live |= l.liveIn[o.N]
		case JumpTo:
			for _, block := range l.Targets[o.N] {
				live |= l.liveIn[block]
			}
		case Trace, End, Return, TailCall:
			live |= -Truth(l.steps || o.Code == Trace)
		}
		isNeeded := o.Code >= SDiv && o.Code != Clobber && (o.Code != Wide || l.Wides[o.N].Divides)
		for d := range l.Writes(o) {
			if l.IsTemp(d) {
				isNeeded, l.isRead[d] = isNeeded || l.isRead[d], false
			} else if d != 0 {
				flag := l.flags[d]
				isNeeded, live = isNeeded || flag == 0 || live&flag != 0, live&^flag
			}
		}
		if !isNeeded {
			continue
		}
		for s := range l.Reads(o) {
			if l.isRead[s] = l.IsTemp(s); l.bits[s] == 1 {
				live |= l.flags[s]
			}
		}
		if collect {
			needed = append(needed, *o)
		}
	}
	slices.Reverse(needed)
	return live, needed
}

// coalesce turns "t = a + b; r = t" into "r = a + b", where nothing between minds.
func (l *linker) coalesce(ops []Op) (kept []Op) {
	for j := range ops {
		if move := ops[j]; move.Code != Move || !l.IsTemp(move.A) || l.IsTemp(move.D) || !l.redirect(kept, move, ops[j+1:]) {
			kept = append(kept, move)
		}
	}
	return kept
}

func (l *linker) redirect(before []Op, move Op, after []Op) bool {
	const reach = 64 // keeps the time linear
	temp, register := move.A, move.D
	usesTable := func(o *Op) bool { return o.Code == Wide || o.Code == Opaque || o.Code == End }
	i := len(before) - 1
	for ; i >= 0 && before[i].D != temp; i-- {
		if o := &before[i]; usesTable(o) || len(before)-i > reach || slices.Contains([]Slot{o.D, o.A, o.B, o.C}, register) {
			return false
		}
	}
	if i < 0 || before[i].Out > move.In {
		return false
	}
	end := slices.IndexFunc(after, func(o Op) bool { return o.Code == Step })
	if end >= 0 {
		after = after[:end]
	}
	if len(after) > reach || slices.ContainsFunc(after, func(o Op) bool { return usesTable(&o) || o.D == register }) {
		return false
	}
	before[i].D = register
	for _, ops := range [][]Op{before[i+1:], after} {
		for k := range ops {
			for _, s := range []*Slot{&ops[k].A, &ops[k].B, &ops[k].C} {
				if *s == temp {
					*s = register
				}
			}
		}
	}
	return true
}

// append has the operation after a Step count for it, unless steps are kept.
func (l *linker) append(ops []Op) {
	pending := uint8(0)
	for i, o := range ops {
		if o.Code == Step {
			if pending++; !l.steps && i+1 < len(ops) && pending < 255 {
				continue
			} else if !l.steps {
				o.Code = Read
			}
		}
		o.Steps, pending = pending, 0
		l.Ops = append(l.Ops, o)
	}
}
