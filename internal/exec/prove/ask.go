package prove

// A question to the solver. It is first asked as if all unknowns were independent, which is
// enough for most proofs. What a model then gets wrong is added, and it is asked again.

import (
	"context"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/base/smt"
)

// ask looks for values that make t hold, and if asked prefers those that can be run.
func (p *Problem) ask(ctx context.Context, solver string, t term, toRun bool) (answer Answer, values bitvec.Values) {
	if answer, values = p.solve(ctx, solver, t); answer.Outcome == GaveUp && p.neverInOutline(ctx, solver, t) {
		return Answer{Outcome: Holds}, nil
	} else if answer.Outcome != Found {
		return answer, nil
	}
	var consistent, runnable term
	if !p.Within(QuestionWork, func() {
		if runnable = p.Bool(true); toRun {
			runnable = p.runnable()
		}
		consistent = p.congruence(bitvec.Cone(t, runnable))
		t, runnable = p.And(t, consistent), p.every(t, consistent, runnable)
	}) {
		return answer, values
	}
	if !holdsIn(t, values) {
		if answer, values = p.solve(ctx, solver, t); answer.Outcome != Found {
			return answer, nil
		}
	}
	if !holdsIn(runnable, values) {
		if better, values := p.solve(ctx, solver, runnable); better.Outcome == Found {
			return better, values
		}
	}
	return answer, values
}

// neverInOutline reports whether t is false whatever products and quotients give. A solver
// is slow to see that two of those are equal because their operands are.
func (p *Problem) neverInOutline(ctx context.Context, solver string, t term) bool {
	outline := t
	if !p.Within(QuestionWork, func() {
		if outline = p.Abstract(t); outline != t {
			outline = p.And(outline, p.congruence(bitvec.Cone(outline)))
		}
	}) || outline == t {
		return false
	}
	answer, _ := p.solve(ctx, solver, outline)
	return answer.Outcome == Holds
}

func complete(cone []term, model bitvec.Values) bitvec.Values {
	return bitvec.Evaluate(cone, func(t term, _ bitvec.Values) uint64 { return model[t] })
}

func holdsIn(t term, model bitvec.Values) bool { return complete(bitvec.Cone(t), model)[t] == 1 }

func (p *Problem) solve(ctx context.Context, solver string, t term) (Answer, bitvec.Values) {
	if t.Is(0) {
		return Answer{Outcome: Holds}, nil
	} else if bitvec.Cost(t) > MaxCircuit {
		return Answer{Reason: tooLarge}, nil
	}
	answers, err := smt.Solve(ctx, solver, Effort, t)
	switch {
	case err != nil:
		return Answer{Reason: err.Error()}, nil
	case answers[0].Status == smt.Unknown:
		return Answer{Reason: "the solver has used up its budget"}, nil
	case answers[0].Status == smt.Unsat:
		return Answer{Outcome: Holds}, nil
	}
	cone := bitvec.Cone(t)
	values := complete(cone, answers[0].Model)
	return Answer{Outcome: Found, Inputs: p.inputsOf(cone, values)}, values
}

// congruence says that each unknown function in a cone gives equal results for equal arguments.
func (p *Problem) congruence(cone []term) term {
	all, uses := p.Bool(true), map[uint64][]term{}
	for _, t := range cone {
		if t.Op != bitvec.Apply {
			continue
		}
		for _, earlier := range uses[t.N] {
			p.Spend(1)
			alike := p.Bool(true)
			for i := 0; i < len(t.Args) && !alike.Is(0); i++ {
				alike = p.And(alike, p.Eq(t.Args[i], earlier.Args[i]))
			}
			if !alike.Is(0) {
				all = p.And(all, p.Or(p.Not(alike), p.Eq(t, earlier)))
			}
		}
		uses[t.N] = append(uses[t.N], t)
	}
	return all
}
