// Package bitvec makes formulas on strings of 1 to 64 bits. A truth value is one bit.
//
// A Builder makes each term once, and in a normal form, so that two ways to compute a value
// often give the same pointer:
//
//	(x << 2) + x              5 * x
//	low half of x + y         low half of x + low half of y
//	x & 0xff                  the low byte of x, beside zeros
//
// Equal pointers mean equal values. Unequal pointers mean nothing.
package bitvec

import (
	"encoding/binary"
	"math/bits"
)

// An Op is what a term does with its Args.
type Op uint8

// The operations. Unless it is said otherwise, Args are as wide as the result.
const (
	Const   Op = iota // N
	Apply             // the unknown function N, of Args of any width; a variable has none
	Concat            // Args side by side, the first lowest
	Extract           // some bits of a wider term, from N up
	Fill              // copies of one bit
	Sum               // N, plus each of Args times its Factor
	Mul
	And
	Xor
	Ite // the second if the first, which is one bit, is set; else the third
	Eq  // these three give one bit
	ULT
	SLT
	Shl // shifting by the width or more is like shifting a bit at a time
	LShr
	AShr
	UDiv // a divisor of 0 gives what SMT-LIB says
	URem
	SDiv
	SRem
	UMulH // the upper half of the product
	SMulH
	Reverse
	Clz
	Popcount
)

// A Term is never changed.
type Term struct {
	Op      Op
	Bits    int
	ID      int // above those of its Args
	N       uint64
	Args    []*Term
	Factors []uint64

	zeros, ones uint64 // the bits that are known
	depth       int
}

// Constant returns the value of t, if it has only one.
func (t *Term) Constant() (n uint64, ok bool) { return t.N, t.Op == Const }

// Is reports whether t is the constant n.
func (t *Term) Is(n uint64) bool { return t.Op == Const && t.N == n }

// Least returns the bits that are surely set.
func (t *Term) Least() uint64 { return t.ones }

// Most returns the bits that may be set.
func (t *Term) Most() uint64 { return mask(t.Bits) &^ t.zeros }

func mask(width int) uint64 { return 1<<uint(width) - 1 }

func signed(n uint64, width int) int64 { return int64(n<<(64-width)) >> (64 - width) }

// A Builder makes terms. It is for one goroutine at a time.
type Builder struct {
	terms     map[string]*Term
	constants map[constant]*Term
	functions map[string]uint64
	narrowed  map[resized]*Term
	widened   map[resized]*Term // some term of which it is the low bits
	key       []byte
	count     int
	left      int // of the work that Within allows
}

type constant struct {
	n    uint64
	bits int
}

type resized struct {
	*Term
	to int
}

// NewBuilder returns a builder that has no terms yet.
func NewBuilder() *Builder {
	return &Builder{
		terms: map[string]*Term{}, constants: map[constant]*Term{}, functions: map[string]uint64{},
		narrowed: map[resized]*Term{}, widened: map[resized]*Term{}, left: unlimited,
	}
}

const unlimited = int(^uint(0) >> 1)

type exhausted struct{}

// Within calls do, and reports whether it has ended within that much work. Asking for a term is one unit.
func (b *Builder) Within(work int, do func()) (ended bool) {
	defer func() {
		b.left = unlimited
		if r := recover(); r != nil && r != (exhausted{}) {
			panic(r)
		}
	}()
	b.left = work
	do()
	return true
}

// Spend counts work of the caller's own towards the limit of Within.
func (b *Builder) Spend(work int) {
	if b.left -= work; b.left < 0 {
		panic(exhausted{})
	}
}

// Const returns the low bits of n.
func (b *Builder) Const(n uint64, width int) *Term {
	c := constant{n & mask(width), width}
	t := b.constants[c]
	if t == nil {
		b.count++
		t = &Term{Bits: width, ID: b.count, N: c.n, zeros: ^n & mask(width), ones: c.n}
		b.constants[c] = t
	}
	return t
}

// Bool returns a truth value.
func (b *Builder) Bool(holds bool) *Term { return b.Const(truth(holds), 1) }

// Apply returns an unknown function of args. Functions are the same if their names and widths are.
func (b *Builder) Apply(name string, width int, args ...*Term) *Term {
	key := append(binary.AppendUvarint(nil, uint64(len(args))), byte(width))
	for _, arg := range args {
		key = append(key, byte(arg.Bits))
	}
	key = append(key, name...)
	n, ok := b.functions[string(key)]
	if !ok {
		n = uint64(len(b.functions))
		b.functions[string(key)] = n
	}
	return b.intern(Term{Op: Apply, Bits: width, N: n, Args: args})
}

func (b *Builder) node(op Op, width int, args ...*Term) *Term {
	return b.intern(Term{Op: op, Bits: width, Args: args})
}

// intern returns the one term that is like t, or a constant if all its bits are known.
func (b *Builder) intern(t Term) *Term {
	b.Spend(1)
	key := binary.AppendUvarint(append(b.key[:0], byte(t.Op), byte(t.Bits)), t.N)
	isConstant := t.Op != Apply
	for _, arg := range t.Args {
		key, isConstant, t.depth = binary.AppendUvarint(key, uint64(arg.ID)), isConstant && arg.Op == Const, max(t.depth, arg.depth+1)
	}
	for _, factor := range t.Factors {
		key = binary.AppendUvarint(key, factor)
	}
	if b.key = key; isConstant {
		return b.Const(t.Compute(func(arg *Term) uint64 { return arg.N }), t.Bits)
	} else if found := b.terms[string(key)]; found != nil {
		return found
	}
	zeros, ones := t.known()
	if t.zeros, t.ones = zeros&mask(t.Bits), ones&mask(t.Bits); t.zeros|t.ones == mask(t.Bits) {
		return b.Const(ones, t.Bits)
	}
	b.count++
	made := t
	made.ID, b.terms[string(key)] = b.count, &made
	return &made
}

// known works out which bits of t are sure to be 0, and which 1.
func (t *Term) known() (zeros, ones uint64) {
	atMost := func(n uint64) uint64 { return ^mask(bits.Len64(n)) }
	switch t.Op {
	case Concat:
		at := 0
		for _, part := range t.Args {
			zeros, ones, at = zeros|part.zeros<<at, ones|part.ones<<at, at+part.Bits
		}
	case Extract:
		return t.Args[0].zeros >> t.N, t.Args[0].ones >> t.N
	case Sum:
		low, most, over := t.Bits, t.N, uint64(0)
		for i, arg := range t.Args {
			high, product := bits.Mul64(t.Factors[i], arg.Most())
			sum, carry := bits.Add64(most, product, 0)
			low, most, over = min(low, bits.TrailingZeros64(product)), sum, over|high|carry
		}
		if zeros, ones = ^t.N&mask(low), t.N&mask(low); over == 0 {
			zeros |= atMost(most)
		}
	case And:
		ones = mask(t.Bits)
		for _, arg := range t.Args {
			zeros, ones = zeros|arg.zeros, ones&arg.ones
		}
	case Xor:
		zeros = mask(t.Bits)
		for _, arg := range t.Args {
			zeros, ones = zeros&arg.zeros|ones&arg.ones, zeros&arg.ones|ones&arg.zeros
		}
	case Ite:
		return t.Args[1].zeros & t.Args[2].zeros, t.Args[1].ones & t.Args[2].ones
	case LShr, URem:
		zeros = atMost(t.Args[0].Most())
	case Clz, Popcount:
		zeros = atMost(uint64(t.Bits))
	}
	return zeros, ones
}

// Cone returns the terms that roots are made of, themselves included, each after its Args.
func Cone(roots ...*Term) (terms []*Term) {
	seen := map[*Term]bool{}
	var visit func(list []*Term)
	visit = func(list []*Term) {
		for _, t := range list {
			if !seen[t] {
				seen[t] = true
				visit(t.Args)
				terms = append(terms, t)
			}
		}
	}
	visit(roots)
	return terms
}
