package regalloc

// Where a piece begins at a gap, its register is filled: from the piece that ends there,
// or else from memory. The slot must then be up to date. Between the defs and the places
// where the value leaves its last register, a minimum cut finds the cheapest blocks to store in.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/base/mincut"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A place is a part of a piece that has a register.
type place struct {
	segment
	register mir.Reg
	served   []mention
}

// A transfer moves a value to a register from another, or from memory if that is NoReg.
type transfer struct {
	*value
	to, from mir.Reg
}

// An edit is what goes into one gap: stores, and then transfers that happen at once.
type edit struct{ stores, transfers []transfer }

func (a *allocator) editAt(gap point) *edit {
	if a.edits[gap/perInstr] == nil {
		a.edits[gap/perInstr] = new(edit)
	}
	return a.edits[gap/perInstr]
}

// A run is a time within a block for which a value stays in registers, and is not written again.
type run struct {
	block    *block
	storeAt  point   // the first gap at which it can be stored
	register mir.Reg // that has it there
	written  bool    // it begins with a def
	liveIn   bool
	liveOut  bool
	toMemory bool // the value lives on after it
}

func (a *allocator) resolve() {
	parts := 0
	for i := range a.values {
		for _, p := range a.values[i].pieces {
			parts += len(p.parts) * btoi(p.register != mir.NoReg)
		}
	}
	a.edits, a.storage.places = make([]*edit, len(a.instrs)), placeTables.Take(parts)
	room := a.storage.places[:0]
	for i := range a.values {
		v := &a.values[i]
		v.places = room
		for _, p := range v.pieces {
			for j := 0; j < len(p.parts) && p.register != mir.NoReg; j++ {
				v.places = append(v.places, place{p.parts[j], p.register, within(p.served, p.parts[j])})
			}
		}
		if room = v.places[len(v.places):]; len(v.pieces) < 2 && v.inMemory == nil {
			continue
		}
		slices.SortFunc(v.places, func(x, y place) int { return int(x.start - y.start) })
		if runs := a.connect(v); v.recipe == nil {
			a.placeStores(v, runs)
		}
	}
}

// connect adds the transfers of v, and returns its runs.
func (a *allocator) connect(v *value) (runs []run) {
	for i, p := range v.places {
		b := a.blockAt(p.start)
		follows := i > 0 && v.places[i-1].end >= p.start
		switch {
		case p.start == b.start:
			runs = append(runs, run{block: b, storeAt: b.firstGap, register: p.register, liveIn: true})
		case p.start != p.start.gap():
		case follows && v.places[i-1].end == p.start:
			a.editAt(p.start).transfers = append(a.editAt(p.start).transfers, transfer{v, p.register, v.places[i-1].register})
		default:
			a.editAt(p.start).transfers = append(a.editAt(p.start).transfers, transfer{v, p.register, mir.NoReg})
			runs = append(runs, run{block: b})
		}
		for _, m := range p.served {
			if m.writes {
				runs = append(runs, run{block: b, storeAt: m.gap + perInstr, register: p.register, written: true})
			}
		}
		last := &runs[len(runs)-1]
		last.liveOut = p.end == b.end
		moves := i+1 < len(v.places) && v.places[i+1].start == p.end && p.end == p.end.gap()
		if j := search(v.segments, p.end-1); !last.liveOut && !moves && v.segments[j].end > p.end {
			last.toMemory = true
		}
	}
	return runs
}

// placeStores has a node for each end of each block, which is yes if the slot may be stale there.
func (a *allocator) placeStores(v *value, runs []run) {
	if !slices.ContainsFunc(runs, func(r run) bool { return r.toMemory }) {
		return
	}
	const entry, exit = 0, 1
	exits := map[*mir.Block]int{}
	a.cut.Reset(2 * len(runs))
	for i, r := range runs {
		switch frequency := r.block.frequency * (1 + costOfFrame*float64(btoi(r.block.isFrameless))); {
		case r.liveIn && r.toMemory:
			a.cut.Add(2*i+entry, 0, frequency)
		case r.liveIn && r.liveOut:
			a.cut.AddSplit(2*i+entry, 2*i+exit, frequency)
		case r.written && r.liveOut && (r.storeAt > r.block.lastGap || a.jumpsWith(v, r.storeAt-perInstr)):
			a.cut.Add(2*i+exit, mincut.Never/2, 0)
		case r.written && r.liveOut:
			a.cut.Add(2*i+exit, frequency, 0)
		}
		if r.liveOut {
			exits[r.block.Block] = 2*i + exit
		}
	}
	for i, r := range runs {
		for _, pred := range r.block.Preds() {
			if node, ok := exits[pred]; ok && r.liveIn {
				a.cut.AddSplit(node, 2*i+entry, mincut.Never)
			}
		}
	}
	a.cut.Solve()
	for i, r := range runs {
		if stale := r.written || r.liveIn && a.cut.Yes(2*i+entry); stale && (r.toMemory || r.liveOut && !a.cut.Yes(2*i+exit)) {
			if def := r.storeAt - perInstr; r.written && (def >= r.block.lastGap || a.jumpsWith(v, def)) {
				a.fail(a.f.Unsupportedf(a.instrAt(def).Pos, "regalloc does not handle spilling %s, whose def may leave the block", a.f.RegName(v.reg)))
			}
			a.editAt(r.storeAt).stores = append(a.editAt(r.storeAt).stores, transfer{value: v, from: r.register})
		}
	}
}

// emit returns the instructions of an edit.
func (a *allocator) emit(e *edit, gap point) (code []*mir.Instr) {
	add := func(in *mir.Instr, err error) {
		if a.fail(err); err == nil {
			code = append(code, in)
		}
	}
	store := func(t transfer) { add(a.hooks.Moves.Spill(a.f, mir.Use(t.from), a.classOf(t.reg), a.slotOf(t.value))) }
	for _, t := range e.stores {
		store(t)
	}
	var loads, moves []transfer
	for _, t := range e.transfers {
		if t.from == mir.NoReg {
			loads = append(loads, t)
		} else if t.from != t.to {
			moves = append(moves, t)
		}
	}
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(t transfer) bool {
			return !slices.ContainsFunc(moves, func(other transfer) bool { return other != t && a.target.Overlap(other.from, t.to) })
		})
		if i >= 0 {
			add(mir.NewInstr(a.target.Pseudo(targets.Copy), mir.Def(moves[i].to).With(mir.Renamable), mir.Use(moves[i].from).With(mir.Renamable)), nil)
		} else if i, loads = 0, append(loads, moves[0]); moves[0].recipe == nil { // a cycle goes through memory
			store(moves[0])
		}
		moves = slices.Delete(moves, i, i+1)
	}
	for _, t := range loads {
		if t.recipe == nil {
			add(a.hooks.Moves.Reload(a.f, t.to, a.classOf(t.reg), a.slotOf(t.value)))
		} else {
			in := a.remake(t.recipe, gap)
			a.substitute(in, t.reg, t.to)
			add(in, nil)
		}
	}
	return code
}
