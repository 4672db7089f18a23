package silicon

import (
	"math"
	"math/rand/v2"
	"strings"
)

// A dealer draws the state that one run starts from. Faults hide at the edges of lanes
// and where operands are equal, so all operands of a run tend to share a lane width,
// and a value tends to come again.
type dealer struct {
	*rand.Rand
	state  *state
	bytes  int  // of a lane
	floats bool // lanes are floats
	same   bool // nearly all lanes are equal
	last   [9]uint64
	dealt  [9]bool
}

// misalignment is now and then added to an address, which some instructions refuse.
const misalignment = 4

func (p *probe) deal(m *machine, random *rand.Rand, s *state) {
	for at := integersAt; at < len(s); at += 8 {
		s.put(at, 8, random.Uint64())
	}
	s.put(flagsAt, 8, s.word(flagsAt)&m.flagBits)
	d := dealer{Rand: random, state: s, bytes: 1 << random.IntN(4), same: random.IntN(8) == 0}
	if d.floats = p.floats && random.IntN(8) > 0; d.floats {
		d.bytes = []int{2, 4, 4, 8, 8}[random.IntN(5)]
	}
	scalar := 0
	for _, in := range p.inputs {
		switch {
		case in.pointer:
			s.put(in.at, in.size, stateAddress+middleAt)
		case in.lanes > 0:
			for at := in.at; at < in.at+in.size; at += in.lanes {
				s.put(at, in.lanes, uint64(in.values.draw(random)))
			}
		case in.values != nil:
			s.put(in.at, in.size, uint64(in.values.draw(random)))
		case in.size == 10:
			d.extended(in.at)
		case in.isInteger():
			s.put(in.at, in.size, d.lane(in.size, d.floats && m.vectors == ""))
		case in.size <= 8 && random.IntN(2) == 0 || in.boxed:
			s.put(in.at, in.size, d.lane(in.size, d.floats))
		default:
			d.fill(in.slot, d.bytes)
		}
		if in.boxed && in.size < 8 {
			s.put(in.at+in.size, 8-in.size, math.MaxUint64)
		}
		if !in.pointer && in.size <= 8 && scalar == 0 && (p.address == nil || in.at != p.address.base.at && in.at != p.address.index.at) {
			scalar = in.size
		}
	}
	if scalar == 0 || !d.same && random.IntN(2) == 0 {
		scalar = d.bytes
	}
	d.fill(slot{at: middleAt - 32, size: 64}, scalar)
	if strings.Contains(p.instruction, "LD_Fp80m") || strings.Contains(p.instruction, "LD_F80m") {
		d.extended(middleAt)
	}
	if a := p.address; a != nil {
		target := uint64(stateAddress + middleAt)
		if !p.isX87 && !p.aligned && random.IntN(16) == 0 {
			target += misalignment
		}
		if a.index.size > 0 {
			target -= uint64(a.scale) * s.word(a.index.at)
		}
		s.put(a.base.at, 8, target-uint64(a.displacement))
	}
}

func (d *dealer) fill(s slot, bytes int) {
	bytes = min(bytes, s.size)
	for at := s.at; at < s.at+s.size; at += bytes {
		d.state.put(at, bytes, d.lane(bytes, d.floats))
	}
}

func (d *dealer) lane(bytes int, float bool) uint64 {
	switch again := d.dealt[bytes]; {
	case again && (d.same && d.IntN(16) > 0 || d.IntN(12) == 0):
		return d.last[bytes]
	case again && d.IntN(16) == 0:
		return d.last[bytes] ^ 1<<(8*bytes-1)
	case float && bytes > 1:
		d.last[bytes] = d.float(8 * bytes)
	default:
		d.last[bytes] = d.integer(8 * bytes)
	}
	d.dealt[bytes] = true
	return d.last[bytes]
}

func (d *dealer) integer(bits int) uint64 {
	near := uint64(d.IntN(3) - 1)
	switch d.IntN(10) {
	case 0, 1:
		return near
	case 2:
		return 1<<(bits-1) + near
	case 3: // the edges of narrower types
		return (1<<(8<<d.IntN(3)-d.IntN(2)) + near) * uint64(1-2*d.IntN(2))
	case 4: // counts of shifts
		return uint64(d.IntN(bits+3)) * uint64(1-2*(d.IntN(4)/3))
	case 5:
		return 1<<d.IntN(bits) + near
	case 6:
		return uint64(int64(d.Uint64()) >> (64 - bits + d.IntN(bits)))
	}
	return d.Uint64()
}

func exponentBits(bits int) int { return [...]int{5, 8, 11}[bits/32] }

// parts draws the exponent of a float, and its fraction from the top bit down.
func (d *dealer) parts(exponentBits int) (exponent, fraction uint64) {
	top := 1<<exponentBits - 1
	e := top/2 + d.IntN(8) - 2
	switch d.IntN(12) {
	case 0:
		e = d.IntN(3) / 2
	case 1:
		e = top - d.IntN(3)/2
	case 2, 3: // the edges of integers
		e = min(top/2+8<<d.IntN(4)-d.IntN(3), top-1)
	case 4:
		e = d.IntN(top)
	case 5:
		e = min(top/2+d.IntN(66), top-1)
	}
	switch d.IntN(6) {
	case 0, 1:
		return uint64(e), 0
	case 2: // halves and quarters
		return uint64(e), d.Uint64() << (63 - d.IntN(4))
	case 3:
		return uint64(e), math.MaxUint64
	}
	return uint64(e), d.Uint64()
}

func (d *dealer) float(bits int) uint64 {
	fractionBits := bits - 1 - exponentBits(bits)
	exponent, fraction := d.parts(exponentBits(bits))
	return d.Uint64N(2)<<(bits-1) | exponent<<fractionBits | fraction>>(64-fractionBits)
}

// extended puts a float of 80 bits, whose integer bit agrees with its exponent.
func (d *dealer) extended(at int) {
	if d.same {
		d.state.put(at, 8, 3<<62)
		d.state.put(at+8, 2, 0x4000)
		return
	}
	exponent, fraction := d.parts(15)
	d.state.put(at, 8, min(exponent, 1)<<63|fraction>>1)
	d.state.put(at+8, 2, d.Uint64N(2)<<15|exponent)
}
