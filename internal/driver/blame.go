package driver

// From verdicts on single steps to one on a function's whole way, and the pass to blame.
//
// Both the ends and each pair of neighbours are compared. Neighbours alone miss a fault in
// a step that cannot be decided. The ends alone miss a wrongly kept nsw: selection drops
// the flag, and the poison with it, unless a pass in between has relied on it.

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/mir"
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

// eachStep fills in the steps of the ways, on all cores. compare returns whether the later
// steps of its way are still wanted.
func eachStep(ways []*way, compare func(way, to int) (v Verdict, goOn bool)) {
	type step struct{ way, to int }
	var steps []step
	ends := make([]atomic.Int64, len(ways)) // 0, or a step after which none is wanted
	for i, w := range ways {
		w.steps = make([]Verdict, len(w.versions)-1)
		for n := range w.steps {
			steps = append(steps, step{i, n + 1})
		}
	}
	parallel.Each(len(steps), func(i int) {
		s, goOn := steps[i], true
		if end := ends[s.way].Load(); end == 0 || int64(s.to) < end {
			ways[s.way].steps[s.to-1], goOn = compare(s.way, s.to)
		}
		if !goOn {
			ends[s.way].Store(int64(s.to))
		}
	})
}

// Steps tells show of the verdict on each function that a pass has changed. The stage
// counts the calls of [Job.OnStage].
func (h *History) Steps(ctx context.Context, v Validation, show func(stage int, v Verdict)) error {
	ways, err := h.ways(ctx, v)
	j := h.judge(ctx, v)
	eachStep(ways, func(i, to int) (Verdict, bool) { return j.compare(ways[i], to-1, to), true })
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
	j, verdicts := h.judge(ctx, v), make([]Verdict, len(ways))
	parallel.Each(len(ways), func(i int) { verdicts[i] = j.compare(ways[i], 0, len(ways[i].versions)-1) })
	eachStep(ways, func(i, to int) (Verdict, bool) {
		w, j := ways[i], j
		if len(w.steps) == 1 {
			return verdicts[i], false
		} else if verdicts[i].Kind == validate.Proved && !mayMakePoison(w.versions[to].module.Function(w.function)) {
			j.options.Solver = "" // it could add nothing
		}
		step := j.compare(w, to-1, to)
		return step, step.Kind != validate.Differs
	})
	parallel.Each(len(ways), func(i int) {
		verdicts[i] = j.combine(ways[i], verdicts[i])
		verdicts[i].Unchecked = ways[i].unchecked
	})
	return verdicts, ctx.Err()
}

func mayMakePoison(f *mir.Function) bool {
	const promises = mir.NoUnsignedWrap | mir.NoSignedWrap | mir.NoUnsignedSignedWrap | mir.InBounds | mir.Exact |
		mir.NonNegative | mir.Disjoint | mir.SameSign | mir.NoNaNs | mir.NoInfs
	for in := range f.Instrs() {
		if in.Flags&promises != 0 {
			return true
		}
	}
	return false
}

// combine returns the verdict on a way, given that on its ends.
func (j judge) combine(w *way, ends Verdict) Verdict {
	if len(w.steps) <= 1 {
		return ends
	}
	wrong := slices.IndexFunc(w.steps, func(v Verdict) bool { return v.Kind == validate.Differs })
	if wrong >= 0 {
		return w.steps[wrong]
	} else if ends.Kind == validate.Differs {
		return j.trace(w, ends)
	}
	weakest := w.steps[0]
	for _, step := range w.steps {
		if step.Kind > weakest.Kind || step.Kind == weakest.Kind && step.Inputs < weakest.Inputs {
			weakest = step
		}
	}
	if ends.Kind < validate.Unknown && ends.Kind <= weakest.Kind {
		return ends
	}
	return weakest
}

// trace finds the first version that differs from the start, where no two neighbours do.
func (j judge) trace(w *way, ends Verdict) Verdict {
	right := 0 // the last version that is known to be
	for to := 1; to <= len(w.steps); to++ {
		v := ends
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
	return ends
}
