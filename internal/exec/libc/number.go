package libc

// This file reads numbers from text, and has the integer functions of stdlib.h.

import (
	"math/big"
	"math/bits"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

func (l *Library) numberRoutine(name string) *Routine {
	name, c23 := strings.CutPrefix(name, "__isoc23_")
	ptr := l.ptr
	t := map[string]scalar{
		"abs": l.int, "labs": l.long, "llabs": l.longLong, "imaxabs": l.longLong,
		"div": l.int, "ldiv": l.long, "lldiv": l.longLong, "imaxdiv": l.longLong,
		"ffs": l.int, "ffsl": l.long, "ffsll": l.longLong,
		"atoi": l.int, "atol": l.long, "atoll": l.longLong,
		"strtol": l.long, "strtoul": l.long, "strtoll": l.longLong, "strtoull": l.longLong, "strtoimax": l.longLong, "strtoumax": l.longLong,
		"atof": l.double, "strtof": float(32), "strtod": l.double, "strtold": l.longDouble,
	}[name]
	switch {
	case t == void:
		return nil
	case strings.HasSuffix(name, "abs"):
		return declare(t, t).as(Computes, func(a words) uint64 { return uint64(max(t.signed(a[0]), -t.signed(a[0]))) })
	case strings.HasSuffix(name, "div"): // the pair is returned as an integer of its size would be
		return declare(integer(2*t.bits), t, t).wide(Computes, func(a []Value) Value {
			l.checkDivisor(a[1])
			x, y := t.signed(a[0].Low), t.signed(a[1].Low)
			if t.bits == 64 {
				return Value{uint64(x / y), uint64(x % y)}
			}
			return Value{Low: t.cut(uint64(x/y)) | t.cut(uint64(x%y))<<t.bits}
		})
	case strings.HasPrefix(name, "ffs"):
		return declare(l.int, t).as(Computes, func(a words) uint64 { return uint64(bits.Len64(a[0] & -a[0])) })
	case name == "atof":
		return declare(t, ptr).wide(Touches, func(a []Value) Value {
			v, _ := l.scan(a[0].Low).float(t)
			return v
		})
	case strings.HasPrefix(name, "ato"):
		return declare(t, ptr).as(Touches, func(a words) uint64 {
			n, _ := l.scan(a[0]).integer(integer(max(t.bits, l.long.bits)), true, 10, false)
			return n
		})
	case t.class == floatClass:
		return declare(t, ptr, ptr).wide(Outside, func(a []Value) Value {
			s := l.scan(a[0].Low)
			v, inRange := s.float(t)
			l.endScan(s, a[1].Low, inRange)
			return v
		})
	}
	return declare(t, ptr, ptr, l.int).as(Outside, func(a words) uint64 {
		if a[2] == 1 || a[2] > 36 {
			l.setErrno(invalid)
			return 0
		}
		s := l.scan(a[0])
		n, inRange := s.integer(t, !strings.HasPrefix(name, "strtou"), a[2], c23)
		l.endScan(s, a[1], inRange)
		return n
	})
}

// A scanner reads a string in the program's memory, no further than it must. Where it
// finds no number it stays in place.
type scanner struct {
	library *Library
	at, end uint64
}

func (l *Library) scan(address uint64) *scanner { return &scanner{l, address, unlimited} }

func (l *Library) endScan(s *scanner, endPointer uint64, inRange bool) {
	if endPointer != 0 {
		l.store(endPointer, l.ptr, s.at)
	}
	if !inRange {
		l.setErrno(outOfRange)
	}
}

func (s *scanner) peek() byte {
	if s.at >= s.end {
		return 0
	}
	return s.library.byteAt(s.at)
}

func (s *scanner) skipSpace() {
	for isSpace(s.peek()) {
		s.at++
	}
}

// accept passes over a word in either case, if it is next.
func (s *scanner) accept(word string) bool {
	ahead := *s
	for i := range len(word) {
		if toLower(uint64(ahead.peek())) != uint64(word[i]) {
			return false
		}
		ahead.at++
	}
	*s = ahead
	return true
}

func (s *scanner) sign() (negative bool) { return !s.accept("+") && s.accept("-") }

func digitValue(c byte) uint64 {
	switch kind := classes(uint64(c)); {
	case kind&digit != 0:
		return uint64(c - '0')
	case kind&letter != 0:
		return toLower(uint64(c)) - 'a' + 10
	}
	return unlimited
}

func (s *scanner) digits(base uint64) (all []byte) {
	for ; digitValue(s.peek()) < base; s.at++ {
		all = append(all, s.peek())
	}
	return all
}

// prefix passes over the mark of a base, if a digit follows, or a point and a digit may and do.
func (s *scanner) prefix(mark string, base uint64, point bool) bool {
	ahead := *s
	if !ahead.accept(mark) {
		return false
	}
	after := ahead.at
	if point {
		ahead.accept(".")
	}
	if digitValue(ahead.peek()) >= base {
		return false
	}
	s.at = after
	return true
}

// integer is strtol and its like. C23 added the prefix 0b.
func (s *scanner) integer(t scalar, signed bool, base uint64, c23 bool) (n uint64, inRange bool) {
	start := s.at
	s.skipSpace()
	negative := s.sign()
	switch {
	case (base == 0 || base == 16) && s.prefix("0x", 16, false):
		base = 16
	case (base == 0 || base == 2) && c23 && s.prefix("0b", 2, false):
		base = 2
	case base == 0 && s.peek() == '0':
		base = 8
	case base == 0:
		base = 10
	}
	magnitude, ok := new(big.Int).SetString(string(s.digits(base)), int(base))
	if !ok {
		s.at = start
		return 0, true
	}
	most := t.cut(unlimited)
	if signed {
		most = most>>1 + truth(negative)
	}
	if n = magnitude.Uint64(); !magnitude.IsUint64() || n > most {
		return most, false
	} else if negative {
		n = -n
	}
	return n, true
}

// float is strtod and its like, correctly rounded.
func (s *scanner) float(t scalar) (v Value, inRange bool) {
	start := s.at
	s.skipSpace()
	negative := s.sign()
	switch {
	case s.accept("infinity") || s.accept("inf"):
		return t.fromFloat(new(big.Float).SetInf(negative)), true
	case s.accept("nan"):
		if ahead := *s; ahead.accept("(") {
			for ahead.accept("_") || ahead.digits(36) != nil {
			}
			if ahead.accept(")") {
				*s = ahead
			}
		}
		return t.withSign(t.fromFloat(nil), negative), true
	}
	x := s.magnitude()
	if x == nil {
		s.at = start
		return Value{}, true
	}
	v = t.fromFloat(x)
	rounded := t.float(v)
	return t.withSign(v, negative), !rounded.IsInf() && (rounded.Cmp(x) == 0 || t.isNormal(v))
}

// magnitude reads digits and an exponent, or returns nil. A value that is not exact has
// more bits than any float, and the last is set.
func (s *scanner) magnitude() *big.Float {
	base, radix, step, mark := uint64(10), int64(10), 1, "e"
	if s.prefix("0x", 16, true) {
		base, radix, step, mark = 16, 2, 4, "p"
	}
	digits, exponent := s.digits(base), int64(0)
	if s.accept(".") {
		fraction := s.digits(base)
		digits, exponent = append(digits, fraction...), -int64(step*len(fraction))
	}
	n, ok := new(big.Int).SetString(string(digits), int(base))
	if !ok {
		return nil
	}
	if ahead := *s; ahead.accept(mark) && !isSpace(ahead.peek()) {
		written, _ := ahead.integer(integer(32), true, 10, false)
		if ahead.at > s.at+1 {
			*s, exponent = ahead, exponent+integer(32).signed(written)
		}
	}
	beyondAnyFormat := int64(17000 + n.BitLen())
	scale := new(big.Int).Exp(big.NewInt(radix), big.NewInt(min(max(exponent, -exponent), beyondAnyFormat)), nil)
	if exponent >= 0 {
		return new(big.Float).SetInt(n.Mul(n, scale))
	}
	shift := scale.BitLen() + arith.Precision(128) + 4
	n, rest := n.QuoRem(n.Lsh(n, uint(shift)), scale, new(big.Int))
	x := new(big.Float).SetInt(n.Or(n, big.NewInt(int64(rest.Sign()))))
	return x.SetMantExp(x, -shift)
}
