package prove

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

// A bench makes unknowns, and knows what they hold.
type bench struct {
	algebra
	*rand.Rand
	holds bitvec.Values
}

func newBench(seed uint64) *bench {
	return &bench{algebra{bitvec.NewBuilder()}, rand.New(rand.NewPCG(seed, 0)), bitvec.Values{}}
}

func (b *bench) number(width int) uint64 {
	float := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.NaN()}[b.IntN(6)]
	return []uint64{
		0, ^uint64(0), b.Uint64N(70), 1<<(width-1) - b.Uint64N(2), ^uint64(0) << b.IntN(64), b.Uint64(), b.Uint64() >> b.IntN(64),
		math.Float64bits(float), uint64(math.Float32bits(float32(float))),
	}[b.IntN(9)] & micro.Ones(width)
}

// holding returns a constant or an unknown with that value.
func (b *bench) holding(n uint64, width int) term {
	if b.IntN(4) == 0 {
		return b.Const(n, width)
	}
	t := b.Apply(fmt.Sprint(len(b.holds)), width)
	b.holds[t] = n
	return t
}

func (b *bench) cell(width int) (micro.Cell, cell) {
	c := micro.Cell{Bits: b.number(width)}
	if b.IntN(2) == 0 {
		c.Undefined = b.number(width)
	}
	symbolic := cell{bits: b.holding(c.Bits, width), undefined: b.holding(c.Undefined, width)}
	if b.IntN(12) == 0 {
		c.Marks, c.Undefined = micro.Poisoned, micro.Ones(width)
	}
	symbolic.poisoned = b.holding(uint64(c.Marks), 1)
	return c, symbolic
}

func (b *bench) value(t term) uint64 { return complete(bitvec.Cone(t), b.holds)[t] }

func (b *bench) op(code micro.Code) micro.Op {
	in := []int{1, 3, 8, 13, 32, 33, 64}[b.IntN(7)]
	o := micro.Op{Code: code, A: 1, B: 2}
	out := in
	switch code {
	case micro.Eq, micro.Ne, micro.ULT, micro.ULE, micro.SLT, micro.SLE, micro.SAddO, micro.SSubO:
		out = 1
	case micro.SExt, micro.AnyExt:
		out = in + b.IntN(65-in)
	case micro.Extract:
		o.N = b.Int64N(int64(in))
		out = 1 + b.IntN(in-int(o.N))
	case micro.Insert:
		o.N = b.Int64N(int64(in))
		o.Whole = uint8(1 + b.IntN(in-int(o.N)))
	case micro.SumFlags, micro.Compare:
		in, out = 8<<b.IntN(3), flagBits
	case micro.Holds:
		in, out, o.N = flagBits, 1, b.Int64N(10)
	case micro.BSwap:
		in = 16 << b.IntN(3)
		out = in
	case micro.FCmp:
		in, out, o.N = 32<<b.IntN(2), 1, b.Int64N(16)
	}
	o.In, o.Out = uint8(in), uint8(out)
	return o
}

func isFloatArithmetic(code micro.Code) bool { return micro.FToS <= code && code <= micro.FConvert }

func TestOperationsAgreeWithTheInterpreter(t *testing.T) {
	for code := micro.Move; code <= micro.URem; code++ {
		for seed := uint64(0); seed < 250 && !isFloatArithmetic(code); seed++ {
			b := newBench(seed)
			o := b.op(code)
			var cells [3]micro.Cell
			var operands [3]cell
			for i := range cells {
				cells[i], operands[i] = b.cell(int(o.In))
			}
			if code == micro.Add && seed%8 == 0 {
				o.B, cells[1], operands[1] = o.A, cells[0], operands[0]
			}
			if code != micro.Select && code != micro.SumFlags {
				cells[2], operands[2] = micro.Cell{}, b.defined(b.zero(64))
			}
			if isUnary(code) {
				cells[1], operands[1] = cells[2], operands[2]
			} else if code >= micro.SDiv && cells[1].Bits == 0 {
				continue
			}
			want, r := o.Apply(cells[0], cells[1], cells[2], 0), b.apply(&o, operands[0], operands[1], operands[2])
			got := micro.Cell{Bits: b.value(r.bits), Undefined: b.value(b.settled(r).undefined), Marks: micro.Marks(b.value(r.poisoned))}
			if r.width() != int(o.Out) || got.Least() != want.Least() || got.Undefined != want.Undefined || got.Marks != want.Marks&micro.Poisoned {
				t.Fatalf("seed %d: %+v on %x gives %x, not %x", seed, o, cells, got, want)
			}
		}
	}
}

func isUnary(code micro.Code) bool {
	switch code {
	case micro.Move, micro.SExt, micro.Extract, micro.Holds, micro.AnyExt, micro.Freeze, micro.Settle, micro.Doubt:
		return true
	}
	return micro.BSwap <= code && code <= micro.Popcount
}

func TestWideOperationsAgreeWithTheInterpreter(t *testing.T) {
	for _, name := range []string{"shl", "lshr", "ashr", "clz", "ctz", "popcount"} {
		for seed := range uint64(100) {
			b, f := newBench(seed), arith.Lookup(name)
			width := []int{65, 96, 128, 200}[b.IntN(4)]
			args, numbers := make([][]term, f.Args), make([]arith.Number, f.Args)
			for k := range args {
				var cells []micro.Cell
				args[k] = b.limbs(width, func(i, bits int) term {
					n := b.number(bits)
					if k == 1 && seed%8 > 0 {
						n = b.Uint64N(uint64(width)+8) * micro.Truth(i == 0)
					}
					cells = append(cells, micro.Cell{Bits: n})
					return b.holding(n, bits)
				})
				numbers[k] = arith.Number{Bits: width, Value: micro.Big(cells)}
			}
			want := micro.Limbs(f.Apply(width, numbers), width)
			for i, limb := range b.wide(f, width, args) {
				if got := b.value(limb); got != want[i].Bits {
					t.Fatalf("seed %d: limb %d of %s%x is %#x, not %#x", seed, i, name, numbers, got, want[i].Bits)
				}
			}
		}
	}
}

func TestLoadsSeeStores(t *testing.T) {
	for seed := range uint64(300) {
		b := newBench(seed)
		m := newMemories(b.algebra, seed%2 == 1)
		bases := []term{b.holding(100, 64), b.holding(100+b.Uint64N(12), 64)}
		somewhere := func() span { return span{b.Plus(bases[b.IntN(2)], b.Uint64N(12)), 1 << b.IntN(4)} }
		shift := func(s span, i uint64) uint64 {
			if m.bigEndian {
				return 8 * (s.size - 1 - i)
			}
			return 8 * i
		}
		h, want := m.inputs(0), map[uint64]uint64{}
		for range 8 {
			s, n, happens := somewhere(), b.Uint64(), b.holding(micro.Truth(b.IntN(4) > 0), 1)
			next := m.stored(h, s.address, b.defined(b.Resize(b.holding(n, 64), 8*int(s.size))))
			if h = m.joined(happens, next, h); happens.Is(1) {
				h = next
			}
			for i := uint64(0); i < s.size && b.value(happens) == 1; i++ {
				want[b.value(s.address)+i] = n >> shift(s, i) & 0xff
			}
			s = somewhere()
			for got, i := b.value(m.load(h, s).bits), uint64(0); i < s.size; i++ {
				if got>>shift(s, i)&0xff != want[b.value(s.address)+i] {
					t.Fatalf("seed %d: byte %d of the load is wrong in %#x", seed, i, got)
				}
			}
		}
	}
}
