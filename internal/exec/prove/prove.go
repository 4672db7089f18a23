// Package prove shows that two functions do the same for every input.
//
// Each side's micro-operations are executed on terms instead of numbers, by the
// interpreter's rules. That gives the events which the outside may see, and from those one
// truth value, which holds on the inputs where After is wrong. Often the normal form of terms
// makes it false outright. Else a solver looks for such an input. docs/validate.md says what is assumed.
package prove

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/image"
	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/mir"
)

// The budget of a function. Work counts operations and terms, and effort is the solver's own
// count of its steps, so neither depends on the machine or its load.
const (
	MaxRounds     = 16        // of a loop
	ExecutionWork = 400_000   // for both sides
	CaseWork      = 50_000    // for Same
	QuestionWork  = 400_000   // for preparing a question
	MaxCircuit    = 25_000    // the bitvec.Cost of a question; the solver does not count making that
	Effort        = 2_000_000 // for each run of the solver
)

// A Side is one of the two functions, in a program loaded to run alone.
type Side struct {
	Code     *lower.Program
	Function *lower.Function
}

// An Outcome is how a question ended.
type Outcome uint8

// The outcomes.
const (
	GaveUp Outcome = iota // the question is open
	Holds                 // no input is as asked
	Found                 // an input may be
)

// An Answer is what came of a question.
type Answer struct {
	Outcome Outcome
	Inputs  interp.Inputs // if Found
	Reason  string        // if GaveUp
}

// A Problem is two functions, executed on the same symbolic inputs.
type Problem struct {
	*world
	before, after *execution
	wrong         term // After does what Before could not
	open          term // a run that counts has been abandoned
	defined       term // Before is, as far as it has been followed
}

const tooLarge = "the function is too large to prove"

// New executes both functions symbolically. The error says what is beyond it.
func New(before, after Side) (*Problem, error) {
	if err := checkSurroundings(before.Code, after.Code); err != nil {
		return nil, err
	}
	p := &Problem{world: &world{memories: newMemories(algebra{bitvec.NewBuilder()}, before.Code.BigEndian), registers: map[term]limb{}}}
	ended := p.Within(ExecutionWork, func() {
		p.before, p.after = p.execute(before), p.execute(after)
		p.compare()
		p.defined = p.Not(p.anyOf(p.before.faults))
	})
	switch {
	case !ended:
		return nil, errors.New(tooLarge)
	case p.defined.Is(0):
		return nil, errors.New("no run of Before is defined")
	case !slices.EqualFunc(p.before.exposed, p.after.exposed, func(a, b exposure) bool { return a.alias == b.alias && a.size == b.size }):
		return nil, errors.New("the sides show different frame objects to the outside")
	}
	for _, s := range slices.Concat(p.before.abandoned, p.after.abandoned) {
		if s.when.Is(1) && s.events == 0 {
			return nil, errors.New(s.reason)
		}
	}
	return p, nil
}

// checkSurroundings sees that the address of a global means the same on both sides.
func checkSurroundings(before, after *lower.Program) error {
	if before.Word != after.Word || before.BigEndian != after.BigEndian || before.StackTop != after.StackTop {
		return errors.New("the sides are for different machines")
	}
	namesakes := map[string]*image.Object{}
	for _, o := range after.Objects() {
		namesakes[o.Name] = o
	}
	for _, o := range before.Objects() {
		if isPooled(o) || o.Address == 0 {
			continue
		}
		n := namesakes[o.Name]
		if n == nil || n.Address != o.Address || n.Size != o.Size || n.IsConstant != o.IsConstant ||
			o.IsConstant && !bytes.Equal(before.RegionOf(o.Address, true).Bytes(o.Address, o.Size), after.RegionOf(o.Address, true).Bytes(o.Address, o.Size)) {
			return fmt.Errorf("%s has changed or moved", o.Name)
		}
	}
	return nil
}

func (p *Problem) anyOf(stops []stop) term {
	either := p.Bool(false)
	for _, s := range stops {
		either = p.Or(either, s.when)
	}
	return either
}

// Same reports whether both are the same computation. It needs no solver.
func (p *Problem) Same() (same bool) {
	p.Within(CaseWork, func() { same = p.detour() == "" && p.Refutes(p.open) && p.Refutes(p.wrong) })
	return same
}

// detour names what the function may do that no run shows, or returns "".
func (p *Problem) detour() string {
	for _, f := range []*mir.Function{p.before.Function.Source, p.after.Function.Source} {
		for b := range f.Blocks() {
			if b.IsEHFuncletEntry || b.IsInlineAsmBrTarget {
				return fmt.Sprintf("an exception or inline assembly may lead to %s", b)
			}
		}
		if f.ExposesReturnsTwice {
			return "a call may return twice"
		} else if f.IsOutlined {
			return "the caller of an outlined function may use all that it leaves"
		}
	}
	return ""
}

// Refines asks whether After does what Before does on every input.
func (p *Problem) Refines(ctx context.Context, solver string) Answer {
	answer := p.search(ctx, solver, p.wrong, p.open)
	if reason := p.detour(); answer.Outcome == Holds && reason != "" {
		return Answer{Reason: reason}
	}
	return answer
}

// Reach looks for an input on which Before is defined, and which reaches one of the
// instructions, of either side. With no instructions, any such input will do.
func (p *Problem) Reach(ctx context.Context, solver string, instrs []*mir.Instr) Answer {
	var found, open term
	if !p.Within(QuestionWork, func() {
		reached := p.Bool(len(instrs) == 0)
		for _, in := range instrs {
			reached = p.some(reached, p.some(p.before.reached[in]...), p.some(p.after.reached[in]...))
		}
		abandoned := p.Or(p.anyOf(p.before.abandoned), p.anyOf(p.after.abandoned))
		found, open = p.every(p.defined, reached, p.Not(abandoned)), p.And(p.defined, abandoned)
	}) {
		return Answer{Reason: tooLarge}
	}
	return p.search(ctx, solver, found, open)
}

// search looks for an input on which found holds. That there is none counts only if open never holds.
func (p *Problem) search(ctx context.Context, solver string, found, open term) Answer {
	answer, _ := p.ask(ctx, solver, found, true)
	if answer.Outcome != Holds {
		return answer
	}
	answer, values := p.ask(ctx, solver, open, false)
	if answer.Outcome != Found {
		return answer
	}
	stops := slices.Concat(p.before.abandoned, p.after.abandoned)
	return Answer{Reason: stops[max(slices.IndexFunc(stops, func(s stop) bool { return values[s.when] == 1 }), 0)].reason}
}
