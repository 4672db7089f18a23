package smt

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

const effort = 1_000_000

func TestSolverComputesAsWeDo(t *testing.T) {
	b, random := bitvec.NewBuilder(), rand.New(rand.NewPCG(1, 1))
	var questions []*bitvec.Term
	for round := range 24 {
		width := []int{3, 8, 13, 64}[round%4]
		x, y, all := b.Apply("x", width), b.Apply("y", width), b.Bool(true)
		terms := []*bitvec.Term{
			x, y, b.Sub(b.Plus(x, 3), y), b.Mul(x, y), b.Or(x, y), b.Xor(x, y), b.Ite(b.ULT(x, y), x, y), b.SLT(x, y), b.Eq(x, y),
			b.Concat(b.Resize(x, 2), b.Fill(b.Sign(y), 5), b.Extract(y, 1, 2)),
			b.Unary(bitvec.Reverse, x), b.Unary(bitvec.Clz, x), b.Unary(bitvec.Popcount, x),
		}
		for op := bitvec.Shl; op <= bitvec.SMulH; op++ {
			terms = append(terms, b.Binary(op, x, y))
		}
		values := bitvec.Evaluate(bitvec.Cone(terms...), func(*bitvec.Term, bitvec.Values) uint64 {
			return []uint64{0, random.Uint64N(9), random.Uint64(), ^uint64(0)}[random.IntN(4)]
		})
		for _, term := range terms {
			all = b.And(all, b.Eq(term, b.Const(values[term], term.Bits)))
		}
		questions = append(questions, all)
	}
	answers, err := Solve(t.Context(), harness.Solver(t), effort, questions...)
	require.NoError(t, err)
	for i, answer := range answers {
		require.Equal(t, Sat, answer.Status, "question %d", i)
		values := bitvec.Evaluate(bitvec.Cone(questions[i]), func(t *bitvec.Term, _ bitvec.Values) uint64 { return answer.Model[t] })
		assert.EqualValues(t, 1, values[questions[i]], "the model of question %d", i)
	}
}

func TestEachQuestionHasItsOwnEffort(t *testing.T) {
	b := bitvec.NewBuilder()
	x, y := b.Apply(") (assert false) (", 64), b.Apply("y", 64)
	never := b.And(b.ULT(x, y), b.ULT(y, x))
	hard := b.Not(b.Eq(b.Mul(b.And(x, y), b.Or(x, y)), b.Sub(b.Mul(x, y), b.Mul(b.And(x, b.Not(y)), b.And(b.Not(x), y)))))
	answers, err := Solve(t.Context(), harness.Solver(t), effort/5, never, hard, b.Eq(b.Mul(x, b.Const(3, 64)), b.Const(21, 64)), never, b.Bool(true))
	require.NoError(t, err)
	assert.Equal(t, []Answer{{Status: Unsat}, {Status: Unknown}, {Sat, bitvec.Values{x: 7}}, {Status: Unsat}, {Sat, bitvec.Values{}}}, answers)
}

func TestNoAnswerIsAnError(t *testing.T) {
	x := bitvec.NewBuilder().Apply("x", 1)
	for output, want := range map[string]string{
		"":                             "has ended before it answered",
		"sat\n":                        "has ended before it answered",
		"(error \"no\")\nunsat\n#b0\n": `answers "(error \"no\")"`,
		"sat\nt1\n":                    `gives "t1" for a value`,
	} {
		_, err := read(output, [][]*bitvec.Term{{x}})
		assert.EqualError(t, err, want)
	}
	_, err := Solve(t.Context(), t.TempDir()+"/z3", effort, x)
	assert.ErrorContains(t, err, "running ")
}

func FuzzRead(f *testing.F) {
	f.Add("sat\n#x1f\nunsat\n")
	x := bitvec.NewBuilder().Apply("x", 8)
	f.Fuzz(func(t *testing.T, output string) {
		if answers, err := read(output, [][]*bitvec.Term{{x}, nil}); err == nil && answers[0].Status == Sat {
			assert.Contains(t, answers[0].Model, x, "from %q", output)
		}
	})
}
