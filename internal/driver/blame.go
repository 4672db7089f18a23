package driver

// From verdicts on single steps to one on a function's whole way, and the pass to blame.
//
// Both the ends and each pair of neighbours are compared. Neighbours alone miss a fault in
// a step that cannot be decided. The ends alone miss a wrongly kept nsw: selection drops
// the flag, and the poison with it, unless a pass in between has relied on it.
//
// Tests are cheap and find most faults, so all comparisons are first made without the solver.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/validate"
)

// A judge compares versions of functions.
type judge struct {
	ctx     context.Context
	options validate.Options
}

func (h *History) judge(ctx context.Context, v Validation) judge {
	return judge{ctx, validate.Options{Meanings: h.job.Meanings, Solver: v.Solver}}
}

func (j judge) compare(w *way, from, to int) Verdict {
	v := Verdict{before: w.versions[from], after: w.versions[to]}
	v.Verdict = validate.Functions(j.ctx, v.before.module, v.after.module, []string{w.function}, j.options)[0]
	if v.Kind >= validate.Unknown {
		v.Pass = w.passes[to]
	}
	return v
}

// eachStep calls judge for each step of the ways, on all cores. It returns whether the
// later steps of its way are still wanted.
func eachStep(ways []*way, judge func(w *way, n int) (goOn bool)) {
	type step struct{ way, n int }
	var steps []step
	ends := make([]atomic.Int64, len(ways)) // 0, or how many steps are wanted
	for i, w := range ways {
		for n := range w.steps {
			steps = append(steps, step{i, n})
		}
	}
	parallel.Each(len(steps), func(i int) {
		s := steps[i]
		if end := ends[s.way].Load(); (end == 0 || int64(s.n) < end) && !judge(ways[s.way], s.n) {
			ends[s.way].Store(int64(s.n) + 1)
		}
	})
}

// Steps tells show of the verdict on each function that a pass has changed. The stage
// counts the calls of [Job.OnStage].
func (h *History) Steps(ctx context.Context, v Validation, show func(stage int, v Verdict)) error {
	ways, err := h.ways(ctx, v)
	j := h.judge(ctx, v)
	eachStep(ways, func(w *way, n int) bool {
		w.steps[n] = j.step(w, n)
		return true
	})
	for _, w := range ways {
		for _, step := range w.steps {
			step.Pass = ""
			show(slices.Index(h.versions, step.after), step)
		}
	}
	return err
}

// Verdicts returns one for each function, on all the passes together.
func (h *History) Verdicts(ctx context.Context, v Validation) ([]Verdict, error) {
	ways, err := h.ways(ctx, v)
	if err != nil {
		return nil, err
	}
	h.judge(ctx, Validation{}).test(ways)
	j, verdicts := h.judge(ctx, v), make([]Verdict, len(ways))
	parallel.Each(len(ways), func(i int) {
		if v.Solver != "" && ways[i].culprit() < 0 {
			j.prove(ways[i])
		}
		verdicts[i] = j.combine(ways[i])
		verdicts[i].Unchecked = ways[i].unchecked
	})
	return verdicts, ctx.Err()
}

// test makes all the comparisons along the ways, up to a step that is wrong.
func (j judge) test(ways []*way) {
	parallel.Each(len(ways), func(i int) { ways[i].ends = j.compare(ways[i], 0, len(ways[i].steps)) })
	eachStep(ways, func(w *way, n int) bool {
		j := j
		j.options.Brief = w.ends.Kind < validate.Unknown && !w.mayMakePoison(n)
		if w.steps[n] = w.ends; len(w.steps) > 1 {
			w.steps[n] = j.step(w, n)
		}
		return !w.explains(w.steps[n])
	})
}

// step compares neighbours. New poison does no harm where the IR has poison too, and an
// earlier pass has only happened to give that a value.
func (j judge) step(w *way, n int) Verdict {
	v := j.compare(w, n, n+1)
	if v.Kind == validate.Differs && v.Vague && n > 0 && w.startsAtIR {
		if whole := j.compare(w, 0, n+1); whole.Kind < validate.Unknown {
			return whole
		}
	}
	return v
}

// patience is how many steps the solver may fail on, where the ends agree. What stops it
// is mostly a loop or a division, which the later steps have too.
const patience = 2

// prove makes again, with the solver, the comparisons that can still tell something.
func (j judge) prove(w *way) {
	if w.ends.Kind == validate.Tested || w.ends.Kind == validate.Unknown {
		w.ends = j.compare(w, 0, len(w.steps))
	}
	agree, failures := w.ends.Kind < validate.Unknown, 0
	for n := 0; len(w.steps) > 1 && n < len(w.steps) && (!agree || failures < patience); n++ {
		if w.steps[n].Kind == validate.Proved || w.ends.Kind == validate.Proved && !w.mayMakePoison(n) {
			continue
		} else if w.steps[n] = j.step(w, n); w.explains(w.steps[n]) {
			return
		} else if w.steps[n].Kind != validate.Proved {
			failures++
		}
	}
}

// explains reports whether a step is wrong, and not just by poison or undefined bits
// where the ends have other values.
func (w *way) explains(step Verdict) bool {
	return step.Kind == validate.Differs && (!step.Vague || w.ends.Kind != validate.Differs || w.ends.Vague)
}

// culprit returns the number of the step to blame, or -1.
func (w *way) culprit() int {
	if n := slices.IndexFunc(w.steps, w.explains); n >= 0 {
		return n
	}
	return w.firstWrong()
}

func (w *way) firstWrong() int {
	return slices.IndexFunc(w.steps, func(v Verdict) bool { return v.Kind == validate.Differs })
}

// mayMakePoison reports whether the code after step n has a flag that can.
func (w *way) mayMakePoison(n int) bool {
	f := w.versions[n+1].module.Function(w.function)
	if f == nil {
		return false
	}
	for in := range f.Instrs() {
		if in.Flags&lower.Promises != 0 {
			return true
		}
	}
	return false
}

// combine returns the verdict on a whole way.
func (j judge) combine(w *way) Verdict {
	switch n := w.culprit(); {
	case len(w.steps) <= 1:
		return w.ends
	case n >= 0:
		return w.blame(n)
	case w.ends.Kind == validate.Differs:
		return j.trace(w)
	}
	weakest := slices.MaxFunc(w.steps, func(a, b Verdict) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), b.Inputs-a.Inputs) })
	switch {
	case w.ends.Kind < validate.Unknown && w.ends.Kind <= weakest.Kind:
		return w.ends
	case weakest.Kind == validate.Proved:
		weakest.Summary = " pass by pass"
	case weakest.Kind == validate.Tested:
		weakest.Summary += ", pass by pass"
	}
	return weakest
}

// blame returns the verdict on step n, with what the others add to it.
func (w *way) blame(n int) Verdict {
	v := w.steps[n]
	if first := w.steps[w.firstWrong()]; first.after != v.after {
		v.Details = append(v.Details, fmt.Sprintf("before that, %s leaves a value poison or undefined", first.Pass))
	} else if w.ends.Kind < validate.Unknown {
		v.Details = append(v.Details, "it was not seen after the last pass, where the function is "+w.ends.String())
	}
	return v
}

// trace finds the first version that differs from the start, where no two neighbours do.
func (j judge) trace(w *way) Verdict {
	right := 0 // the last version that is known to be
	for to := 1; to <= len(w.steps); to++ {
		v := w.ends
		if to == 1 || right == to-1 && w.steps[to-1].Kind == validate.Proved {
			v = w.steps[to-1]
		} else if to < len(w.steps) {
			v = j.compare(w, 0, to)
		}
		if v.Kind < validate.Unknown {
			right = to
		} else if v.Kind == validate.Differs {
			if right < to-1 {
				v.Details = append(v.Details, fmt.Sprintf("an earlier pass may be to blame: from %s on, the code could not be judged", w.passes[right+1]))
			}
			return v
		}
	}
	return w.ends
}
