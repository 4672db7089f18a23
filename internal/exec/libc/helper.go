package libc

// A compiler calls these routines for the operations that a machine lacks. Their names
// hold the operation, the modes of its types and often a count of operands: __udivdi3.

import (
	"math"
	"math/big"
	"math/bits"
	"strings"
)

// cutMode takes the two letters of a mode off the end of a name. It returns void if there are none.
func cutMode(name string) (rest string, t scalar) {
	n := max(len(name)-2, 0)
	return name[:n], map[string]scalar{
		"qi": char, "hi": integer(16), "si": integer(32), "di": integer(64), "ti": integer(128),
		"hf": float(16), "sf": float(32), "df": float(64), "xf": float(80), "tf": float(128),
	}[name[n:]]
}

// helperName cuts a name at its last mode.
func helperName(name string) (operation, count string, t scalar) {
	name, ok := strings.CutPrefix(name, "__")
	if !ok {
		return "", "", void
	}
	stem := strings.TrimRight(name, "234")
	operation, t = cutMode(stem)
	return operation, name[len(stem):], t
}

func (l *Library) checkDivisor(v Value) {
	if v == (Value{}) {
		l.host.Fail("divides by zero")
	}
}

// operation returns a function of arith on two integers, done natively where they fit.
func (l *Library) operation(name string, t scalar) func(a, b Value) Value {
	native := map[string]func(x, y uint64) uint64{
		"mul":  func(x, y uint64) uint64 { return x * y },
		"udiv": func(x, y uint64) uint64 { return x / y },
		"urem": func(x, y uint64) uint64 { return x % y },
		"sdiv": func(x, y uint64) uint64 { return uint64(t.signed(x) / t.signed(y)) },
		"srem": func(x, y uint64) uint64 { return uint64(t.signed(x) % t.signed(y)) },
		"shl":  func(x, y uint64) uint64 { return x << y },
		"lshr": func(x, y uint64) uint64 { return x >> y },
		"ashr": func(x, y uint64) uint64 { return uint64(t.signed(x) >> y) },
	}[name]
	divides := strings.HasSuffix(name, "div") || strings.HasSuffix(name, "rem")
	return func(a, b Value) Value {
		if divides {
			l.checkDivisor(b)
		}
		if t.bits > 64 {
			return t.apply(name, t.number(a), t.number(b))
		}
		return Value{Low: t.cut(native(a.Low, b.Low))}
	}
}

func (l *Library) integerHelper(name string) *Routine {
	operation, count, t := helperName(name)
	if t.class != integerClass {
		return nil
	}
	binary := func(name string, second scalar) *Routine {
		op := l.operation(name, t)
		return declare(t, t, second).wide(Computes, func(a []Value) Value { return op(a[0], a[1]) })
	}
	counting := func(count func(v Value) int) *Routine {
		return declare(l.word, t).wide(Computes, func(a []Value) Value { return Value{Low: uint64(count(a[0]))} })
	}
	population := func(v Value) int { return bits.OnesCount64(v.Low) + bits.OnesCount64(v.High) }
	signed := func(v Value) *big.Int { return t.number(v).Signed() }
	switch operation + count {
	case "mul3", "div3", "udiv3", "mod3", "umod3":
		return binary(map[string]string{"mul": "mul", "div": "sdiv", "udiv": "udiv", "mod": "srem", "umod": "urem"}[operation], t)
	case "ashl3", "lshr3", "ashr3":
		r := binary(strings.Replace(operation, "ashl", "shl", 1), l.int)
		r.Shifts = t.bits <= 64
		return r
	case "divmod4", "udivmod4":
		kind := map[string]string{"divmod": "s", "udivmod": "u"}[operation]
		quotient, remainder := l.operation(kind+"div", t), l.operation(kind+"rem", t)
		return declare(t, t, t, l.ptr).wide(Touches, func(a []Value) Value {
			if a[2].Low != 0 {
				l.storeWide(a[2].Low, t, remainder(a[0], a[1]))
			}
			return quotient(a[0], a[1])
		})
	case "mulo4":
		return declare(t, t, t, l.ptr).wide(Touches, func(a []Value) Value {
			exact := new(big.Int).Mul(signed(a[0]), signed(a[1]))
			l.store(a[2].Low, l.int, truth(signed(t.value(exact)).Cmp(exact) != 0))
			return t.value(exact)
		})
	case "neg2":
		return declare(t, t).wide(Computes, func(a []Value) Value { return t.value(new(big.Int).Neg(signed(a[0]))) })
	case "cmp2", "ucmp2":
		return declare(l.word, t, t).wide(Computes, func(a []Value) Value {
			if operation == "cmp" {
				return Value{Low: uint64(signed(a[0]).Cmp(signed(a[1])) + 1)}
			}
			return Value{Low: uint64(t.number(a[0]).Value.Cmp(t.number(a[1]).Value) + 1)}
		})
	case "clz2", "ctz2":
		return exactly(operation, l.word, t)
	case "ffs2":
		return counting(func(v Value) int { return int(t.number(v).Value.TrailingZeroBits()) + int(truth(v != Value{})) })
	case "popcount2":
		return counting(population)
	case "parity2":
		return counting(func(v Value) int { return population(v) % 2 })
	case "bswap2":
		if t.bits <= 64 {
			return declare(t, t).as(Computes, func(a words) uint64 { return bits.ReverseBytes64(a[0]) >> (64 - t.bits) })
		}
	}
	return nil
}

func (l *Library) floatHelper(name string) *Routine {
	switch name {
	case "__gnu_h2f_ieee":
		return declare(float(32), integer(16)).wide(Computes, conversion("fconvert", float(32), float(16)).Run)
	case "__extendbfsf2": // a bfloat is passed as a half is
		return declare(float(32), float(16)).as(Computes, func(a words) uint64 { return a[0] << 16 })
	case "__truncsfbf2", "__truncdfbf2":
		_, from := cutMode(strings.TrimSuffix(name, "bf2"))
		return declare(float(16), from).as(Computes, func(a words) uint64 { return brainFloat(from.float64(Value{Low: a[0]})) })
	case "__gnu_f2h_ieee":
		return declare(integer(16), float(32)).wide(Computes, conversion("fconvert", float(16), float(32)).Run)
	}
	operation, count, t := helperName(name)
	if verb, from := cutMode(operation); from != void && t != void {
		switch floats := [2]bool{from.class == floatClass, t.class == floatClass}; {
		case floats == [2]bool{true, true} && count == "2" && (verb == "extend" && from.bits < t.bits || verb == "trunc" && from.bits > t.bits):
			return conversion("fconvert", t, from)
		case floats == [2]bool{true, false}:
			return conversion(map[string]string{"fix": "ftos", "fixuns": "ftou"}[verb+count], t, from)
		case floats == [2]bool{false, true}:
			return conversion(map[string]string{"float": "stof", "floatun": "utof"}[verb+count], t, from)
		}
	}
	if t.class != floatClass {
		return nil
	}
	switch operation + count {
	case "add3", "sub3", "mul3", "div3":
		op := t.arithmetic("f" + operation)
		return declare(t, t, t).wide(Computes, func(a []Value) Value { return op(a[0], a[1]) })
	case "neg2":
		return declare(t, t).wide(Computes, func(a []Value) Value { return t.withSign(a[0], !t.isNegative(a[0])) })
	case "eq2", "ne2", "lt2", "le2", "cmp2", "gt2", "ge2", "unord2":
		// The result stands to 0 as the first does to the second, and fails the test if they are unordered.
		return declare(l.word, t, t).wide(Computes, func(a []Value) Value {
			order, ordered := t.order(a[0], a[1])
			switch {
			case !ordered && operation[0] == 'g':
				order = -1
			case !ordered:
				order = 1
			case operation == "unord":
				order = 0
			case operation == "eq" || operation == "ne":
				order *= order
			}
			return Value{Low: l.word.cut(uint64(order))}
		})
	case "powi2":
		return declare(t, t, l.int).wide(Computes, func(a []Value) Value { return t.power(a[0], l.int.signed(a[1].Low)) })
	}
	return nil
}

// conversion returns the function of arith that has the name, or nil for "". What a
// float64 holds exactly goes through one, which is quicker.
func conversion(name string, to, from scalar) *Routine {
	if name == "" {
		return nil
	}
	exact := exactly(name, to, from)
	if to.bits > 64 || from.bits > 64 {
		return exact
	}
	return declare(to, from).wide(Computes, func(a []Value) Value {
		switch n := from.signed(a[0].Low); {
		case name == "fconvert":
			return to.fromFloat64(from.float64(a[0]))
		case name == "stof" && n == int64(int32(n)):
			return to.fromFloat64(float64(n))
		case name == "utof" && a[0].Low < 1<<32:
			return to.fromFloat64(float64(a[0].Low))
		case from.class == floatClass:
			if x := from.float64(a[0]); math.Abs(x) < float64(uint64(1)<<(to.bits-1)) && (x >= 0 || name == "ftos") {
				return Value{Low: to.cut(uint64(int64(x)))}
			}
		}
		return exact.Run(a)
	})
}

// brainFloat returns the nearest bfloat: a float of which only 8 bits are significant.
func brainFloat(x float64) uint64 {
	_, exponent := math.Frexp(x)
	unit := max(exponent, float(32).leastExponent()) - 8
	return float(32).fromFloat64(math.Ldexp(math.RoundToEven(math.Ldexp(x, -unit)), unit)).Low >> 16
}

// power multiplies by squares, rounding each time as libgcc does.
func (s scalar) power(x Value, n int64) Value {
	multiply, one := s.arithmetic("fmul"), s.fromFloat64(1)
	result := one
	for rest := max(n, -n); rest > 0; rest, x = rest/2, multiply(x, x) {
		if rest%2 == 1 {
			result = multiply(result, x)
		}
	}
	if n < 0 {
		return s.arithmetic("fdiv")(one, result)
	}
	return result
}
