package libc

import "math"

func (l *Library) randomRoutine(name string) *Routine {
	switch name {
	case "rand", "random":
		result := map[string]scalar{"rand": l.int, "random": l.long}[name]
		return declare(result).as(Outside, func(words) uint64 {
			if l.random == nil {
				l.random = seeded(1)
			}
			return uint64(l.random.next()) & (1<<(result.bits-1) - 1)
		})
	case "srand", "srandom":
		return declare(void, l.int).does(Outside, func(a words) { l.random = seeded(int32(a[0])) })
	case "srand48":
		return declare(void, l.long).does(Outside, func(a words) { l.rand48 = a[0]<<16 | 0x330e })
	case "drand48":
		return declare(double).as(Outside, func(words) uint64 { return math.Float64bits(float64(l.next48()) / (1 << 48)) })
	case "lrand48":
		return declare(l.long).as(Outside, func(words) uint64 { return l.next48() >> 17 })
	case "mrand48":
		return declare(l.long).as(Outside, func(words) uint64 { return uint64(int32(l.next48() >> 16)) })
	}
	return nil
}

func (l *Library) next48() uint64 {
	l.rand48 = (l.rand48*0x5deece66d + 11) % (1 << 48)
	return l.rand48
}

// additive gives glibc's sequence: each number is the sum of the 3rd and the 31st before it.
type additive struct {
	last   [31]uint32
	oldest int
}

func seeded(seed int32) *additive {
	const modulus = 1<<31 - 1
	g, x := &additive{oldest: 3}, int64(seed)
	if x == 0 {
		x = 1
	}
	for i := range g.last {
		g.last[i], x = uint32(x), (16807*x%modulus+modulus)%modulus
	}
	for range 10 * len(g.last) {
		g.next()
	}
	return g
}

func (g *additive) next() uint32 {
	i, n := g.oldest, len(g.last)
	g.last[i] += g.last[(i+n-3)%n]
	g.oldest = (i + 1) % n
	return g.last[i] >> 1
}
