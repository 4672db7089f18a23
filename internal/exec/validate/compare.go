package validate

// Two runs, observation by observation. An undefined bit of After holds what the seed has
// picked for it, so a difference is one of real bits, however roughly we track the undefined.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A mismatch is the first thing that After does otherwise.
type mismatch struct {
	index    int // of Before's observation
	subject  string
	was, now string
	marks    micro.Marks // of what has gone into it
	doubt    string      // why it may be right all the same, or ""
	isStop   bool        // After has undefined behaviour
	isVague  bool        // After has undefined bits where Before has none
}

func (m *mismatch) String() string {
	if m.was == "" {
		return m.subject + " " + m.now
	}
	return fmt.Sprintf("%s was %s, and is now %s", m.subject, m.was, m.now)
}

// isFirm reports whether m is worth reporting rather than a later one.
func (m *mismatch) isFirm() bool { return m != nil && m.marks&micro.Doubts == 0 && m.doubt == "" }

// firmest keeps the first mismatch, unless a later one is firm and that is not.
type firmest struct{ *mismatch }

func (f *firmest) add(m *mismatch) {
	if f.mismatch == nil || m.isFirm() && !f.isFirm() || m != nil && f.marks&micro.Chosen != 0 && m.marks&micro.Chosen == 0 {
		f.mismatch = m
	}
}

// marksOf leaves out After's choices: it may make only those that Before could.
func marksOf(before, after micro.Marks) micro.Marks { return before&micro.Doubts | after&micro.Assumed }

// compare returns nil if after does what before does. stop is what has ended after, or nil.
func (p *pair) compare(before, after interp.Result, stop *mir.Diagnostic) *mismatch {
	after.Observed = withoutNewFences(before.Observed, after.Observed)
	m := p.compareEach(before, after, stop)
	if m == nil && after.End != before.End && stop != nil {
		m = stopped(len(before.Observed), before, after, stop)
	}
	for _, name := range after.Unrestored {
		if m == nil && !slices.Contains(before.Unrestored, name) {
			m = &mismatch{index: len(before.Observed), subject: name, now: "is not restored", marks: marksOf(before.Doubts, after.Doubts)}
		}
	}
	return m
}

func withoutNewFences(was, now []interp.Observation) []interp.Observation {
	isFence := func(o interp.Observation) bool { return o.Kind == interp.FenceKind }
	if len(now) <= len(was) || !slices.ContainsFunc(now, isFence) {
		return now
	}
	var kept []interp.Observation
	for _, o := range now {
		if i := len(kept); !isFence(o) || i < len(was) && was[i].What == o.What {
			kept = append(kept, o)
		}
	}
	return kept
}

func (p *pair) compareEach(before, after interp.Result, stop *mir.Diagnostic) *mismatch {
	was, now := before.Observed, after.Observed
	for i := range max(len(was), len(now)) {
		switch {
		case i >= len(now) && stop != nil && after.End != interp.Trapped:
			return stopped(i, before, after, stop)
		case i >= len(was) && before.End == interp.Left: // control goes no further
			return nil
		case i >= len(was) || i >= len(now) || was[i].Kind != now[i].Kind || was[i].What != now[i].What:
			return p.otherDeed(i, before, after)
		}
		if m := p.compareOne(was[i], now[i]); m != nil {
			if m.index, m.marks = i, m.marks|marksOf(was[i].Doubts, now[i].Doubts); was[i].Kind == interp.AccessKind {
				m.doubt = recut(before, after)
			}
			return m
		}
	}
	return nil
}

func stopped(index int, before, after interp.Result, stop *mir.Diagnostic) *mismatch {
	m := &mismatch{index: index, isStop: true, subject: "After", now: "stops: " + stop.Message, marks: marksOf(before.Doubts, after.Doubts)}
	if index < len(before.Observed) {
		m.marks |= before.Observed[index].Doubts
	}
	if after.End == interp.Refused || after.End == interp.Exhausted {
		m.doubt = "in After, " + stop.Message
	}
	return m
}

// otherDeed is the mismatch of runs that part ways at their ith observations.
func (p *pair) otherDeed(i int, before, after interp.Result) *mismatch {
	m := &mismatch{index: i, subject: "what happens first"}
	if i > 0 {
		m.subject = "what follows the " + before.Observed[i-1].What
	}
	var deeds [2]string
	var marks [2]micro.Marks
	for k, r := range []interp.Result{before, after} {
		if deeds[k], marks[k] = "nothing", r.Doubts; i >= len(r.Observed) {
			continue
		}
		o := r.Observed[i]
		switch deeds[k], marks[k] = "the "+o.What, o.Doubts; o.Kind {
		case interp.AccessKind:
			m.doubt = cmp.Or(m.doubt, recut(before, after))
		case interp.CallKind:
			if callee, isNamed := strings.CutPrefix(o.What, "call of @"); isNamed {
				m.doubt = cmp.Or(m.doubt, p.needNotBeCalled(callee, []*side{p.after, p.before}[k].source))
			}
		}
	}
	m.was, m.now, m.marks = deeds[0], deeds[1], marksOf(marks[0], marks[1])
	return m
}

// needNotBeCalled says why the other side may lack a call, or returns "".
func (p *pair) needNotBeCalled(callee string, other *mir.Function) string {
	declared := irindex.FunctionOf(p.before.source.Module.IR, callee)
	effects, _ := declared.Attribute("memory")
	_, readsNone := declared.Attribute("readnone")
	_, readsOnly := declared.Attribute("readonly")
	switch {
	case readsNone || readsOnly || effects != "" && !strings.Contains(effects, "write"):
		return fmt.Sprintf("@%s has no effects, and what it computes is not known", callee)
	case declared == nil && !mentions(other, callee):
		return fmt.Sprintf("what the routine %s does is not known", callee)
	}
	return ""
}

func mentions(f *mir.Function, name string) bool {
	for in := range f.Instrs() {
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
			return o.Value == mir.Value(mir.ExternalSymbol(name)) || o.Value == mir.Value(mir.Global{Name: name})
		}) {
			return true
		}
	}
	return false
}

// recut says so if the volatile and atomic accesses may only be cut into other pieces, or
// done another way. They are not if both sides make the same ones, or After leaves a place alone.
func recut(before, after interp.Result) string {
	var shapes [2][]string
	for i, r := range []interp.Result{before, after} {
		for _, o := range r.Observed {
			if o.Kind == interp.AccessKind {
				shapes[i] = append(shapes[i], o.What)
			}
		}
		slices.Sort(shapes[i])
	}
	if slices.Equal(shapes[0], shapes[1]) {
		return ""
	}
	for _, o := range before.Observed {
		if o.Kind == interp.AccessKind && len(shapes[1]) < len(shapes[0]) && len(after.Accesses) < len(before.Accesses) &&
			!slices.ContainsFunc(after.Observed, func(o interp.Observation) bool { return o.Kind == interp.EffectKind }) &&
			!slices.ContainsFunc(shapes[1], func(shape string) bool { return !slices.Contains(shapes[0], shape) }) &&
			!slices.ContainsFunc(o.Instr.Mem, func(m mir.MemOperand) bool { return m.Flags&mir.Volatile == 0 }) {
			return ""
		}
	}
	return "the volatile or atomic accesses are made in another way"
}

func (p *pair) compareOne(was, now interp.Observation) *mismatch {
	var found firmest
	listed, listsNone := was.Values, was.IsTail && was.Kind == interp.EndKind
	if listsNone {
		listed = now.Values
	}
	for i, v := range listed {
		old, _ := was.Value(v.Key)
		if !listsNone {
			old = v
		}
		subject := func() string { return fmt.Sprintf("at the %s, %s", was.What, v.Name) }
		other, ok := now.Value(p.keyInAfter(was, i, v))
		if len(now.Values) == len(listed) && (v.IsVirtual && !ok || now.Values[i].IsVirtual && !v.IsVirtual) && sameRole(was.Instr, now.Instr) {
			other, ok = now.Values[i], true
		}
		if !ok && isPartlyDefined(old) {
			found.add(&mismatch{subject: subject(), doubt: fmt.Sprintf("at the %s, After has nothing that stands for %s", was.What, v.Name)})
		} else if marks, same := p.compareValues(old, other); !same {
			m := &mismatch{subject: subject(), was: old.String(), now: other.String(), marks: marks, isVague: losesBits(old.Limbs, other.Limbs)}
			if old.InMemory && len(old.Limbs) > 1 {
				p.narrow(m, old, other)
			} else if old.IsSpent {
				m.doubt = v.Name + " is left otherwise, but the fragment has already used it"
			}
			found.add(m)
		}
	}
	found.add(p.compareMemory(was, now))
	return found.mismatch
}

// narrow has m speak of the first word of some memory that differs.
func (p *pair) narrow(m *mismatch, was, now interp.Observed) {
	for i := range min(len(was.Limbs), len(now.Limbs)) {
		if _, same := p.compareValues(was.Word(i), now.Word(i)); !same {
			m.subject, m.was, m.now = fmt.Sprint(m.subject, " at offset ", 8*i), was.Word(i).String(), now.Word(i).String()
			return
		}
	}
}

// keyInAfter returns the key of v, which is the ith value of o. A return may list its
// renamed results in any register: their order says which they are.
func (p *pair) keyInAfter(o interp.Observation, i int, v interp.Observed) string {
	if len(p.renamed) == 0 || o.Kind != interp.EndKind || i >= len(o.Values) || v.Bits != p.renamed[0].bits {
		return v.Key
	}
	earlier := slices.DeleteFunc(slices.Clone(o.Values[:i]), func(w interp.Observed) bool { return w.Bits != v.Bits })
	return p.renamed[min(len(earlier), len(p.renamed)-1)].key
}

// sameRole reports whether the operands of two instructions correspond by their places.
func sameRole(a, b *mir.Instr) bool {
	return a.Op.Name == b.Op.Name || a.Has(targets.Return) && b.Has(targets.Return)
}

func (p *pair) compareValues(was, now interp.Observed) (marks micro.Marks, same bool) {
	if was.Raw != nil || now.Raw != nil { // a number may lie in the frame by chance
		if _, same := p.compareValues(was.Unplaced(), now.Unplaced()); same {
			return 0, true
		}
	}
	bits, same := min(was.Bits, now.Bits), true
	for i := 0; 64*i < bits; i++ {
		a, b := was.Limbs[i].Cut(min(bits-64*i, 64)), now.Limbs[i].Cut(min(bits-64*i, 64))
		if p.refines(a, b) {
			continue
		} else if own := p.marksOfCells(a, b); same || own == 0 {
			marks, same = own, false
		}
	}
	return marks, same
}

// marksOfCells is like marksOf. Poison is never among Before's choices.
func (p *pair) marksOfCells(was, now micro.Cell) micro.Marks {
	if p.isPoison(now) {
		was.Marks &^= micro.Chosen
	}
	if now.Marks&micro.Chosen != 0 && was.Marks&micro.Chosen == 0 && !p.after.generic && !p.after.Code.Facts.OneNaN {
		now.Marks |= micro.Assumed // the machine makes its own choice, which we do not know
	}
	return marksOf(was.Marks, now.Marks)
}

// isPoison has poison count only in generic code. A machine's instructions may mask it away.
func (p *pair) isPoison(now micro.Cell) bool { return now.Marks&micro.Poisoned != 0 && p.after.generic }

func (p *pair) refines(was, now micro.Cell) bool {
	return (was.Bits^now.Bits)&^was.Undefined == 0 && (was.Undefined != 0 || !p.isPoison(now))
}

func (p *pair) compareMemory(was, now interp.Observation) *mismatch {
	var found firmest
	for a, b := was.Memory, now.Memory; len(a)+len(b) > 0 && !found.isFirm(); {
		var address uint64
		var old, other micro.Cell
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Address < b[0].Address:
			address, old, other, a = a[0].Address, a[0].Now, a[0].Was, a[1:]
		case len(a) == 0 || b[0].Address < a[0].Address:
			address, old, other, b = b[0].Address, b[0].Was, b[0].Now, b[1:]
		default:
			address, old, other, a, b = a[0].Address, a[0].Now, b[0].Now, a[1:], b[1:]
		}
		if p.refines(old.Cut(8), other.Cut(8)) {
			continue
		} else if was.IsTail != now.IsTail && address-p.before.Code.StackTop < nearby {
			found.add(&mismatch{doubt: "only one side makes a tail call, which has arguments on the stack"})
		} else {
			found.add(&mismatch{
				subject: fmt.Sprintf("at the %s, the byte at %s", was.What, was.Place(address)),
				was:     showByte(old), now: showByte(other), marks: p.marksOfCells(old, other), isVague: other.Undefined&^old.Undefined != 0,
			})
		}
	}
	return found.mismatch
}

func losesBits(was, now []micro.Cell) bool {
	for i := range min(len(was), len(now)) {
		if now[i].Undefined&^was[i].Undefined != 0 {
			return true
		}
	}
	return false
}

func showByte(c micro.Cell) string {
	if c.Undefined != 0 {
		return interp.Show([]micro.Cell{c}, 8)
	}
	return "0x" + interp.ShowByte(c)
}
