package validate

// One input, on both sides.

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// On one input, Before may at first take fewSteps more than it has instructions. That is
// raised toward maxSteps where too few runs end. After may take slowdown times as many.
const (
	fewSteps = 400
	maxSteps = 100_000
	slowdown = 64
)

// padding moves a frame by an amount that has many bits set, and keeps it aligned.
const padding = 0x1fc0

// An outcome is what a trial shows.
type outcome uint8

const (
	agreed    outcome = iota
	undefined         // Before has undefined behaviour
	hindered          // Before does not end in time, or cannot be run
	excused           // they differ, as the input lets them
	doubted           // they differ, and we cannot tell whether they may
	differed
)

// A trial has results that are good until the next.
type trial struct {
	outcome       outcome
	why           string // unless they agreed
	mismatch      *mismatch
	before, after interp.Result
}

// work returns roughly how many simple operations t has taken.
func (p *pair) work(t trial) int64 {
	const perByte = 8
	work := t.before.Steps*p.before.cost + t.after.Steps*p.after.cost
	for _, a := range slices.Concat(t.before.Accesses, t.after.Accesses) {
		work += perByte * int64(a.Size)
	}
	return work
}

func (p *pair) try(in interp.Inputs) (t trial) {
	in.MaxSteps, in.Tolerant = p.patience, false
	var stop *mir.Diagnostic
	switch t.before, stop = p.before.run(in); t.before.End {
	case interp.Misbehaved, interp.Unrestored:
		t.outcome, t.why = undefined, "Before has no defined run: "+stop.Message
		return t
	case interp.Refused, interp.Exhausted:
		t.outcome, t.why = hindered, "in Before, "+stop.Message
		return t
	}
	in.MaxSteps, in.Tolerant = slowdown*(t.before.Steps+slowdown), true
	t.after, stop = p.after.run(in)
	if t.mismatch = p.compare(t.before, t.after, stop); t.mismatch != nil {
		t.outcome, t.why = p.weigh(in, &t)
	}
	return t
}

// weigh says what a mismatch shows.
func (p *pair) weigh(in interp.Inputs, t *trial) (outcome, string) {
	m := t.mismatch
	if broken := p.promises.brokenBy(t.before, t.after); broken != "" {
		return excused, broken
	} else if p.isCoincidence(in, m) {
		return undefined, "Before has no defined run: an input points into the frame or among the constants"
	}
	switch {
	case m.marks&micro.Chosen != 0:
		return excused, "Before may give any of several results"
	case m.doubt != "":
		return doubted, m.doubt
	case m.marks&micro.Assumed != 0, m.isStop && len(p.before.Function.Opaques) > len(p.after.Function.Opaques): // that may have stopped too
		return doubted, fmt.Sprintf("%s depends on %s", m.subject, p.assumption(t))
	case p.standingDoubt != "":
		return doubted, p.standingDoubt
	}
	in.MaxSteps, in.Tolerant, in.Recording = p.patience, false, true
	t.before, _ = p.before.run(in)
	if broken := p.promises.brokenByArguments(t.before); broken != "" {
		return excused, broken
	} else if p.dependsOnPlace(in, t.before, m) {
		return doubted, m.subject + " depends on where the frame lies"
	}
	return differed, ""
}

// isCoincidence reports whether a mismatch goes away once the stack and the constants are
// elsewhere. In a small memory, any number may be the address of one of those.
func (p *pair) isCoincidence(in interp.Inputs, m *mismatch) bool {
	if p.moved == nil {
		return false
	}
	moved, err := p.moved()
	if err != nil {
		return false
	}
	moved.patience = p.patience
	t := moved.try(in)
	return t.outcome == agreed || t.mismatch != nil && (t.mismatch.index != m.index || t.mismatch.subject != m.subject)
}

// dependsOnPlace reports whether Before differs from itself, once its frame is elsewhere.
func (p *pair) dependsOnPlace(in interp.Inputs, first interp.Result, m *mismatch) bool {
	if p.before.Function.Lowered {
		return false
	}
	in.Padding, in.Recording = padding, false
	first.Observed = slices.Clone(first.Observed)
	moved, stop := p.before.run(in)
	own := (&pair{before: p.before, after: p.before}).compare(first, moved, stop)
	return own != nil && own.index <= m.index
}

// assumption names what a trial has run without knowing its meaning. What one side alone has comes first.
func (p *pair) assumption(t *trial) string {
	var names [2][]string
	for i, s := range []*side{p.before, p.after} {
		ran := map[*mir.Instr]bool{}
		for in := range []interp.Result{t.before, t.after}[i].Counts {
			ran[in] = true
		}
		for _, o := range s.Function.Ops {
			if in := s.Code.Sites[o.Site].Instr; ran[in] && o.Code == micro.Opaque {
				names[i] = append(names[i], in.Op.Name+", which has no meaning here")
			} else if ran[in] && o.Code == micro.Doubt && micro.Marks(o.N) == micro.Assumed {
				names[i] = append(names[i], in.Op.Name+", whose flags leave its result free")
			}
		}
	}
	all := slices.Concat(names[1], names[0])
	if len(all) == 0 && (t.before.Doubts|t.after.Doubts)&micro.Assumed != 0 {
		return "where things lie in the frame"
	} else if len(all) == 0 {
		return "the bits of a NaN"
	}
	return all[max(slices.IndexFunc(all, func(name string) bool { return slices.Contains(names[0], name) != slices.Contains(names[1], name) }), 0)]
}

// shows reports whether a run does anything that could be got wrong.
func (p *pair) shows(r interp.Result) bool {
	return r.End == interp.Returned && p.after.Function.Lowered || slices.ContainsFunc(r.Observed, func(o interp.Observation) bool {
		return o.Kind != interp.EndKind && o.Kind != interp.FenceKind || slices.ContainsFunc(o.Values, isPartlyDefined) ||
			slices.ContainsFunc(o.Memory, func(c interp.Change) bool { return c.Now.Undefined != 0xff })
	})
}

func isPartlyDefined(v interp.Observed) bool {
	for i, c := range v.Limbs {
		if ^c.Undefined&micro.Ones(min(v.Bits-64*i, 64)) != 0 {
			return true
		}
	}
	return false
}
