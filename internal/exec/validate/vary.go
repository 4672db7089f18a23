package validate

// Variants of an input: edge values, the code's own constants, and pointers that meet.

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// A sample is an input that is spelled out.
type sample struct {
	interp.Inputs
	addresses []uint64 // that its run has accessed
}

// A place is a register or some memory in an input. Bytes count as a number, the first lowest.
type place struct {
	register *interp.Setting
	memory   *interp.Stretch
}

func placesOf(in interp.Inputs) (places []place) {
	for i := range in.Registers {
		places = append(places, place{register: &in.Registers[i]})
	}
	for i := range in.Memory {
		places = append(places, place{memory: &in.Memory[i]})
	}
	return places
}

func (p place) bits() int {
	if p.register != nil {
		return p.register.Bits
	}
	return 8 * len(p.memory.Bytes)
}

func (p place) get() *big.Int {
	if p.register != nil {
		return p.register.Value
	}
	bytes := slices.Clone(p.memory.Bytes)
	slices.Reverse(bytes)
	return new(big.Int).SetBytes(bytes)
}

// set cuts n to fit. It changes nothing that a copy of the input shares.
func (p place) set(n *big.Int) {
	if n = micro.Big(micro.Limbs(n, p.bits())); p.register != nil {
		p.register.Value = n
		return
	}
	p.memory.Bytes = n.FillBytes(make([]byte, len(p.memory.Bytes)))
	slices.Reverse(p.memory.Bytes)
}

func clone(in interp.Inputs) interp.Inputs {
	in.Registers, in.Memory = slices.Clone(in.Registers), slices.Clone(in.Memory)
	return in
}

// constantsOf returns the numbers in the code, each once.
func constantsOf(functions ...*mir.Function) []uint64 {
	list := []uint64{0}
	for _, f := range functions {
		for in := range f.Instrs() {
			for _, o := range in.Operands {
				switch v := o.Value.(type) {
				case nil:
					list = append(list, uint64(o.Imm))
				case mir.TypedInt:
					list = append(list, micro.Limbs(v.Value, 64)[0].Bits)
				case mir.Float:
					list = append(list, v.Low)
				}
			}
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

type varier struct {
	*rand.Rand
	constants []uint64
	floats    []int // the widths of those that the code computes with
	bigEndian bool
}

func newVarier(p *pair) varier {
	v := varier{Rand: rand.New(rand.NewPCG(1, 1)), constants: constantsOf(p.before.source, p.after.source), bigEndian: p.before.Code.BigEndian}
	for _, f := range []*lower.Function{p.before.Function, p.after.Function} {
		for _, o := range f.Ops {
			if micro.FCmp <= o.Code && o.Code <= micro.FConvert && o.Code != micro.SToF && o.Code != micro.UToF {
				v.floats = append(v.floats, int(o.In))
			}
		}
		for _, w := range f.Wides {
			if bits := w.Args[0].Bits(); w.Function.Name[0] == 'f' && arith.IsFloat(bits) {
				v.floats = append(v.floats, bits)
			}
		}
	}
	slices.Sort(v.floats)
	v.floats = slices.Compact(v.floats)
	return v
}

// vary returns a variant of s. With the fresh seed, what s does not spell out changes too.
func (v varier) vary(s sample, fresh uint64) interp.Inputs {
	in := clone(s.Inputs)
	places := placesOf(in)
	if len(places) == 0 || v.IntN(2) == 0 {
		in.Seed = fresh
	}
	isPointer := func(p place) bool {
		n := p.get().Uint64()
		return p.bits() >= 16 && slices.ContainsFunc(s.addresses, func(address uint64) bool { return isNear(address, n) })
	}
	if len(s.addresses) > 0 && v.IntN(3) == 0 {
		v.point(slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !isPointer(p) }))
	}
	changes := 1 + v.IntN(3) + v.IntN(2)*len(places)/2
	if len(v.floats) > 0 && v.IntN(3) == 0 {
		bits := v.floats[v.IntN(len(v.floats))]
		for _, p := range slices.DeleteFunc(slices.Clone(places), isPointer) {
			v.put(p, fill(p.bits(), bits, func() *big.Int { return arith.FromFloat64(4*v.NormFloat64(), bits).Value }))
		}
		changes = v.IntN(2)
	}
	for ; changes > 0 && len(places) > 0; changes-- {
		if p := places[v.IntN(len(places))]; v.IntN(4) == 0 || !isPointer(p) {
			v.put(p, v.value(p, places))
		}
	}
	return in
}

func (v varier) put(p place, n *big.Int) {
	if p.set(n); v.bigEndian && p.memory != nil {
		slices.Reverse(p.memory.Bytes)
	}
}

// fill returns a number of at least so many bits, made of lanes.
func fill(bits, laneBits int, lane func() *big.Int) *big.Int {
	n := new(big.Int)
	for at := 0; at < bits; at += laneBits {
		n.Lsh(n, uint(laneBits)).Or(n, lane())
	}
	return n
}

// point aims pointers at aligned places: far apart, close together, or all at one.
func (v varier) point(pointers []place) {
	const start = 0x10000
	stride := []uint64{0, 0, 1, 4, 8, 16, start, start}[v.IntN(8)]
	for i, p := range pointers {
		step := uint64(i)
		if stride < start {
			step = v.Uint64N(3)
		}
		if stride < start && len(pointers) > 2 && v.IntN(3) == 0 {
			continue
		}
		p.set(new(big.Int).SetUint64(start + step*stride))
	}
}

func (v varier) value(p place, all []place) *big.Int {
	switch v.IntN(8) {
	case 0:
		return new(big.Int).Add(all[v.IntN(len(all))].get(), big.NewInt(v.nudge()))
	case 1:
		old, bit := p.get(), v.IntN(p.bits())
		return new(big.Int).SetBit(old, bit, old.Bit(bit)^1)
	case 2:
		edge := new(big.Int).Lsh(big.NewInt(1), uint(v.IntN(p.bits()+1)))
		if v.IntN(2) == 0 {
			edge.Neg(edge)
		}
		return edge.Add(edge, big.NewInt(v.nudge()))
	}
	if len(v.floats) > 0 && v.IntN(2) == 0 {
		bits, edges := v.floats[v.IntN(len(v.floats))], [...]float64{0, 0, 0.5, 1, 1.5, 2.5, 1 << 31, 1 << 32, 1 << 63, 1e-40, math.Inf(1), math.NaN()}
		return fill(p.bits(), bits, func() *big.Int {
			return arith.FromFloat64(math.Copysign(edges[v.IntN(len(edges))], v.Float64()-0.5), bits).Value
		})
	}
	lane := 64
	if v.IntN(3) == 0 {
		lane = 8 << v.IntN(3)
	}
	word, same := v.word(), v.IntN(2) == 0
	return fill(p.bits(), lane, func() *big.Int {
		if !same {
			word = v.word()
		}
		return new(big.Int).SetUint64(word & micro.Ones(lane))
	})
}

func (v varier) nudge() int64 { return v.Int64N(2) * (v.Int64N(3) - 1) }

func (v varier) word() uint64 {
	constant := func() uint64 { return v.constants[v.IntN(len(v.constants))] }
	switch v.IntN(8) {
	case 0, 1, 2:
		return constant() + uint64(v.nudge())
	case 3:
		return -constant() + uint64(v.nudge())
	case 4:
		return constant()<<(constant()%64) + v.Uint64N(2)*constant()
	}
	return interp.Draw(v.Uint64())
}
