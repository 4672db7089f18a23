package bitvec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

const trials = 8

// A sample is a term, and what it should be in each trial.
type sample struct {
	*Term
	want [trials]uint64
}

type generator struct {
	*Builder
	*rand.Rand
	made      []sample
	variables map[*Term][trials]uint64
}

func (g *generator) number() uint64 {
	return []uint64{0, 1, mask(64), g.Uint64N(9), mask(g.IntN(64)), 1 << g.IntN(64), mask(g.IntN(64)) << g.IntN(32), g.Uint64()}[g.IntN(8)]
}

func (g *generator) width() int { return []int{1, 1, 2, 3, 8, 8, 13, 32, 33, 64, 64}[g.IntN(11)] }

// keep notes that t was asked for as the plain operation like, on args.
func (g *generator) keep(t *Term, like Term, args ...sample) sample {
	s := sample{Term: t}
	for i := range trials {
		like.Args, like.Bits = nil, t.Bits
		for _, arg := range args {
			like.Args = append(like.Args, &Term{Bits: arg.Bits, N: arg.want[i]})
		}
		s.want[i] = like.Compute(func(arg *Term) uint64 { return arg.N })
	}
	g.made = append(g.made, s)
	return s
}

func (g *generator) operand(width int) sample {
	switch choice := g.IntN(8); {
	case choice == 0 || len(g.made) == 0:
		v := g.Apply(fmt.Sprint(g.IntN(2)), width)
		if _, ok := g.variables[v]; !ok {
			var values [trials]uint64
			for i := range values {
				values[i] = g.number() & mask(width)
			}
			g.variables[v] = values
		}
		return sample{v, g.variables[v]}
	case choice < 3:
		n := g.number()
		return g.keep(g.Const(n, width), Term{N: n})
	}
	x := g.made[max(len(g.made)-1-g.IntN(12), 0)]
	if low := g.IntN(x.Bits) * g.IntN(2) * g.IntN(2); width <= x.Bits || g.IntN(2) == 0 {
		return g.keep(g.Extract(x.Term, low, width), Term{Op: Extract, N: uint64(low)}, x)
	}
	s := sample{Term: g.SExt(x.Term, width)}
	for i := range trials {
		s.want[i] = uint64(signed(x.want[i], x.Bits)) & mask(width)
	}
	return s
}

func (g *generator) step(width int) {
	x, y := g.operand(width), g.operand(width)
	binary := []func(x, y *Term) *Term{Mul: g.Mul, And: g.And, Xor: g.Xor, Eq: g.Eq, ULT: g.ULT, SLT: g.SLT}
	switch op := Op(g.IntN(int(Popcount) + 1)); op {
	case Const, Sum:
		g.keep(g.Add(x.Term, y.Term), Term{Op: Sum, Factors: []uint64{1, 1}}, x, y)
	case Apply:
		g.keep(g.Sub(x.Term, y.Term), Term{Op: Sum, Factors: []uint64{1, mask(64)}}, x, y)
	case Extract:
		g.keep(g.Not(x.Term), Term{Op: Sum, N: mask(64), Factors: []uint64{mask(64)}}, x)
	case Fill:
		both := g.keep(g.And(x.Term, y.Term), Term{Op: And}, x, y)
		g.keep(g.Or(x.Term, y.Term), Term{Op: Xor}, x, y, both)
	case Concat:
		if width < 64 {
			y = g.operand(min(g.width(), 64-width))
			g.keep(g.Concat(x.Term, y.Term), Term{Op: op}, x, y)
		}
	case Ite:
		c := g.operand(1)
		g.keep(g.Ite(c.Term, x.Term, y.Term), Term{Op: op}, c, x, y)
	case Mul, And, Xor, Eq, ULT, SLT:
		g.keep(binary[op](x.Term, y.Term), Term{Op: op}, x, y)
	case Reverse, Clz, Popcount:
		g.keep(g.Unary(op, x.Term), Term{Op: op}, x)
	case SMulH:
		less := []Op{ULT, SLT}[g.IntN(2)]
		p, q := g.keep(binary[less](x.Term, y.Term), Term{Op: less}, x, y), g.keep(g.Eq(x.Term, y.Term), Term{Op: Eq}, x, y)
		g.keep(g.Or(p.Term, q.Term), Term{Op: Xor}, p, q)
		fallthrough
	default:
		g.keep(g.Binary(op, x.Term, y.Term), Term{Op: op}, x, y)
	}
}

func checkSeed(t *testing.T, seed uint64) {
	g := &generator{Builder: NewBuilder(), Rand: rand.New(rand.NewPCG(seed, 0)), variables: map[*Term][trials]uint64{}}
	for width := g.width(); len(g.made) < 100; g.step(width) {
		if g.IntN(4) == 0 {
			width = g.width()
		}
	}
	var roots []*Term
	for _, s := range g.made {
		roots = append(roots, s.Term)
	}
	cone := Cone(roots...)
	for i := range trials {
		values := Evaluate(cone, func(v *Term, _ Values) uint64 { return g.variables[v][i] })
		for k, s := range g.made {
			if values[s.Term] != s.want[i] {
				t.Fatalf("seed %d: term %d, %+v, is %#x, not %#x", seed, k, *s.Term, values[s.Term], s.want[i])
			}
		}
		for _, term := range cone {
			if n := values[term]; n&term.zeros != 0 || ^n&term.ones != 0 {
				t.Fatalf("seed %d: %+v is %#x, against its known bits", seed, *term, n)
			}
		}
	}
	for _, s := range g.made {
		g.Within(1000, func() {
			if s.Bits == 1 && slices.Contains(s.want[:], 1) && g.Refutes(s.Term) {
				t.Fatalf("seed %d: %+v is refuted, but can hold", seed, *s.Term)
			}
		})
	}
}

func TestNormalFormsKeepValues(t *testing.T) {
	for seed := range uint64(1500) {
		checkSeed(t, seed)
	}
}

func FuzzNormalForms(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkSeed)
}

func TestWaysToOneValueMeet(t *testing.T) {
	b := NewBuilder()
	x, y, z, c := b.Apply("x", 64), b.Apply("y", 64), b.Apply("z", 64), b.Apply("c", 1)
	n := func(n uint64) *Term { return b.Const(n, 64) }
	low := func(t *Term) *Term { return b.Resize(t, 32) }
	sum := b.Add(x, y)
	for name, pair := range map[string][2]*Term{
		"order":         {b.Add(sum, z), b.Add(b.Add(z, y), x)},
		"shift and add": {b.Add(b.Binary(Shl, x, n(2)), x), b.Mul(x, n(5))},
		"width":         {low(b.Mul(sum, z)), b.Mul(low(z), b.Add(low(x), low(y)))},
		"mask":          {b.And(x, n(0xffff_ffff)), b.Resize(low(x), 64)},
		"two shifts":    {b.Binary(AShr, b.Binary(Shl, x, n(32)), n(32)), b.SExt(low(x), 64)},
		"halves":        {b.Concat(low(sum), b.Extract(sum, 32, 32)), sum},
		"difference":    {b.NonZero(b.Sub(x, y)), b.Not(b.Eq(y, x))},
		"opposite":      {b.Ite(b.Not(c), x, y), b.Ite(c, y, x)},
		"extended":      {b.SLT(b.SExt(low(x), 64), b.SExt(low(y), 64)), b.SLT(low(x), low(y))},
		"extended arms": {b.Ite(c, b.SExt(low(x), 64), n(5)), b.SExt(b.Ite(c, low(x), low(n(5))), 64)},
		"greater":       {b.And(b.Not(b.ULT(x, y)), b.NonZero(b.Sub(x, y))), b.ULT(y, x)},
		"pushed out":    {b.Mul(b.Concat(b.Resize(z, 63), c), n(10)), b.Mul(z, n(10))},
		"range":         {b.ULT(n(7), b.And(x, n(7))), b.Bool(false)},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: %+v is not %+v", name, *pair[0], *pair[1])
		}
	}
	if joined, apart := b.Mul(b.Ite(c, x, y), z), b.Ite(c, b.Mul(x, z), b.Mul(y, z)); !b.Refutes(b.Not(b.Eq(joined, apart))) {
		t.Error("a product is not seen to be the same in both cases")
	}
}

func TestAbstractKeepsWhatCanHold(t *testing.T) {
	b := NewBuilder()
	x, y := b.Apply("x", 64), b.Apply("y", 64)
	exact := b.ULT(b.Binary(UDiv, b.Mul(x, y), y), x)
	outline := b.Abstract(exact)
	if Cost(exact) < 10_000 || Cost(outline) > 100 {
		t.Errorf("the costs are %d and %d", Cost(exact), Cost(outline))
	}
	product := b.Apply(fmt.Sprint("abstract ", Mul), 64, x, y)
	for _, pair := range [][2]uint64{{3, 5}, {1 << 63, 2}} {
		unknown := func(t *Term, values Values) uint64 {
			switch {
			case t.Args == nil:
				return pair[truth(t == y)]
			case t.N == product.N:
				return values[t.Args[0]] * values[t.Args[1]]
			}
			return values[t.Args[0]] / values[t.Args[1]]
		}
		if values := Evaluate(Cone(exact, outline), unknown); values[exact] != values[outline] {
			t.Errorf("they differ on %d", pair)
		}
	}
}

func TestWorkIsLimited(t *testing.T) {
	b := NewBuilder()
	if b.Within(100, func() {
		for x := b.Apply("x", 8); ; {
			x = b.Apply("f", 8, x)
		}
	}) {
		t.Error("endless work has ended")
	}
}
