// Package validate says whether a function means after a pass what it meant before.
//
// After is right if, on every input where Before has no undefined behaviour, all that it
// can be observed to do is something that Before could do. Both are run on the same seeded
// inputs, and the prover is asked about the rest. A difference is reported only once it has
// been seen in a run, and none of what could excuse it applies.
package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/prove"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/mir"
)

// How many inputs are tried: before the prover is asked, in any case, and while some
// changed instruction has not been reached.
const (
	firstInputs = 48
	usualInputs = 400
	mostInputs  = 3000
)

// maxQuestions bounds how often the solver is asked for an input that reaches more code.
const maxQuestions = 8

// Options say what to validate with.
type Options struct {
	Meanings *isa.File // the user's own, or nil
	Solver   string    // the path of z3, or ""
	Brief    bool      // only the first few inputs are tried
}

// A Kind is a sort of verdict. A lower one says more in a pass's favour.
type Kind uint8

// The kinds.
const (
	Proved Kind = iota
	Tested
	Unknown
	Differs
)

func (k Kind) String() string { return [...]string{"proved", "tested", "unknown", "differs"}[k] }

// A Verdict is on one function.
type Verdict struct {
	Function string
	Kind     Kind
	Summary  string   // what follows the kind on its line, as in " on 400 inputs"
	Details  []string // lines
	Flags    []string // with which exec shows a difference
	Inputs   int      // on how many both sides agreed
	Vague    bool     // the difference is that After has poison or undefined bits
}

func unknown(format string, args ...any) Verdict {
	return Verdict{Kind: Unknown, Summary: ": " + fmt.Sprintf(format, args...)}
}

// Functions judges those of before that are named against their namesakes in after.
func Functions(ctx context.Context, before, after *mir.Module, names []string, o Options) []Verdict {
	verdicts, modules := make([]Verdict, len(names)), newModules(before, after)
	parallel.Each(len(names), func(i int) {
		verdicts[i] = modules.judge(ctx, names[i], o)
		verdicts[i].Function = names[i]
	})
	return verdicts
}

func (m *modules) judge(ctx context.Context, name string, o Options) Verdict {
	before, after := m.before[name], m.after[name]
	switch {
	case ctx.Err() != nil:
		return unknown("%v", ctx.Err())
	case before == nil || after == nil:
		return unknown("the function is gone")
	case m.unchanged(before, after):
		return Verdict{Kind: Proved, Summary: ": it has not changed"}
	case before.Entry() == nil || after.Entry() == nil:
		return unknown("it has no code")
	}
	p, err := m.pair(before, after, interp.Options{Meanings: o.Meanings, Alone: true})
	if err != nil {
		return unknown("%v", err)
	}
	s := newSearch(p)
	if o.Brief {
		s.test(firstInputs)
		return s.conclude(s.unreached())
	}
	return s.judge(ctx, o.Solver)
}

// judge tries the cheap things first.
func (s *search) judge(ctx context.Context, solver string) Verdict {
	if s.test(firstInputs); s.witness != nil {
		return s.differs()
	}
	problem, err := prove.New(s.before.Side, s.after.Side)
	if err == nil && s.mayBeProved() && problem.Same() {
		return Verdict{Kind: Proved, Summary: ": it is the same computation", Inputs: s.agreed}
	}
	s.test(usualInputs)
	asks := func() bool { return err == nil && solver != "" && s.witness == nil && s.doubt == "" }
	if asks() && s.agreed == 0 {
		s.follow(problem.Reach(ctx, solver, nil))
	}
	if asks() && s.mayBeProved() {
		answer := problem.Refines(ctx, solver)
		if answer.Outcome == prove.Holds {
			return Verdict{Kind: Proved, Summary: " by the solver", Inputs: s.agreed}
		}
		s.follow(answer)
	}
	if s.doubt == "" && (len(s.unreached()) > 0 || s.agreed < usualInputs/4) {
		s.test(mostInputs)
	}
	missed := s.unreached()
	for n := 0; n < maxQuestions && asks() && len(missed) > 0 && s.observes; n++ {
		answer := problem.Reach(ctx, solver, missed)
		if answer.Outcome == prove.Holds {
			missed = slices.DeleteFunc(missed, func(in *mir.Instr) bool { return !s.isExceptional(in) })
			break
		}
		s.follow(answer)
		left := len(missed)
		if missed = s.unreached(); len(missed) == left {
			break
		}
	}
	return s.conclude(missed)
}

func (s *search) mayBeProved() bool {
	return s.observes && s.doubt == "" && s.excused == 0 && !slices.ContainsFunc(s.unreached(), s.isExceptional)
}

// follow runs what the solver has found, with each pattern of undefined bits.
func (s *search) follow(answer prove.Answer) {
	for seed := uint64(0); answer.Outcome == prove.Found && seed < interp.Patterns && s.witness == nil; seed++ {
		answer.Inputs.Seed = seed
		s.consider(answer.Inputs)
	}
}

func (s *search) conclude(missed []*mir.Instr) Verdict {
	switch {
	case s.witness != nil:
		return s.differs()
	case s.doubt != "":
		return unknown("%s", s.doubt)
	case s.excused > s.kept*excusedPerKept:
		return unknown("they differ only where %s, and too few inputs avoid that", s.excuse)
	case s.agreed == 0:
		return unknown("%s", cmp.Or(s.obstacle, "no input ran to the end"))
	case !s.observes:
		return unknown("there is nothing to observe")
	case len(missed) > 0:
		v := unknown("no input reached %s", s.describe(missed[0]))
		if s.obstacle != "" {
			v.Details = []string{"on some inputs, " + s.obstacle}
		}
		return v
	case s.agreed == 1:
		return Verdict{Kind: Tested, Summary: " on 1 input", Inputs: 1}
	}
	return Verdict{Kind: Tested, Summary: fmt.Sprintf(" on %d inputs", s.agreed), Inputs: s.agreed}
}
