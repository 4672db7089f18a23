package interp

import (
	"cmp"
	"math"
	"sync"

	"github.com/mirrun/mirrun/mir"
)

const (
	oneWord          = -1 // in place of a number of bits
	maxRoutineParams = 3
)

// A routine is a function of the runtime library, done natively.
type routine struct {
	params []int // in bits
	result int
	run    func(t *thread, a, b, c cell) cell
}

var routines = sync.OnceValue(func() map[string]routine {
	all := libraryRoutines()
	integers := map[string]int{"hi": 16, "si": 32, "di": 64}
	for mode, w := range integers {
		for name, code := range map[string]opcode{"mul": opMul, "div": opSDiv, "udiv": opUDiv, "mod": opSRem, "umod": opURem} {
			all["__"+name+mode+"3"] = computing(code, w, w, w)
		}
		for name, code := range map[string]opcode{"ashl": opShl, "lshr": opLShr, "ashr": opAShr} {
			all["__"+name+mode+"3"] = computing(code, w, w, oneWord)
		}
	}
	for mode, w := range map[string]int{"sf": 32, "df": 64} {
		for name, code := range map[string]opcode{"add": opFAdd, "sub": opFSub, "mul": opFMul, "div": opFDiv} {
			all["__"+name+mode+"3"] = computing(code, w, w, w)
		}
		for name, unordered := range map[string]int{"eq": 1, "ne": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1} {
			all["__"+name+mode+"2"] = onFloats(w, 2, oneWord, func(x, y, _ float64) uint64 {
				if math.IsNaN(x) || math.IsNaN(y) {
					return uint64(unordered)
				}
				return uint64(cmp.Compare(x, y))
			})
		}
		all["__unord"+mode+"2"] = routine{[]int{w, w}, oneWord, func(t *thread, a, b, _ cell) cell {
			return t.apply(&op{code: opFCompare, width: 1, from: uint8(w), n: int32(mir.FloatUNO)}, a, b, cell{})
		}}
		for _, integer := range []string{"si", "di"} {
			n := integers[integer]
			all["__fix"+mode+integer], all["__fixuns"+mode+integer] = computing(opFToSigned, n, w), computing(opFToUnsigned, n, w)
			all["__float"+integer+mode], all["__floatun"+integer+mode] = computing(opSignedToF, w, n), computing(opUnsignedToF, w, n)
		}
	}
	all["__extendsfdf2"], all["__truncdfsf2"] = computing(opFConvert, 64, 32), computing(opFConvert, 32, 64)
	addMath(all, "f", 32)
	addMath(all, "", 64)
	return all
})

func computing(code opcode, result int, params ...int) routine {
	o := &op{code: code, width: uint8(result), from: uint8(params[0])}
	return routine{params, result, func(t *thread, a, b, c cell) cell { return t.apply(o, a, b, c) }}
}

func onFloats(width, params, result int, f func(x, y, z float64) uint64) routine {
	return routine{[]int{width, width, width}[:params], result, func(_ *thread, a, b, c cell) cell {
		for _, operand := range []cell{a, b, c} {
			if operand.undefined != 0 {
				return cell{undefined: ones(64), origin: operand.origin}
			}
		}
		return cell{bits: f(toFloat(a.bits, width), toFloat(b.bits, width), toFloat(c.bits, width))}
	}}
}

func addMath(all map[string]routine, suffix string, w int) {
	all["fmod"+suffix], all["sqrt"+suffix] = computing(opFRem, w, w, w), computing(opFSqrt, w, w)
	for name, f := range map[string]func(float64) float64{"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.Round, "rint": math.RoundToEven} {
		all[name+suffix] = onFloats(w, 1, w, func(x, _, _ float64) uint64 { return fromFloat(f(x), w) })
	}
	for name, f := range map[string]func(x, y float64) float64{"fmin": math.Min, "fmax": math.Max} {
		all[name+suffix] = onFloats(w, 2, w, func(x, y, _ float64) uint64 {
			if math.IsNaN(x) {
				x = y
			} else if !math.IsNaN(y) {
				x = f(x, y)
			}
			return fromFloat(x, w)
		})
	}
	all["fma"+suffix] = onFloats(w, 3, w, func(x, y, z float64) uint64 {
		sum := math.FMA(x, y, z)
		if w == 32 { // an inexact sum is made odd, so that rounding it again does no harm
			part := sum - x*y
			if lost := (x*y - (sum - part)) + (z - part); math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
				sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
			}
		}
		return fromFloat(sum, w)
	})
}

func libraryRoutines() map[string]routine {
	words := []int{oneWord, oneWord, oneWord}
	move := routine{words, oneWord, func(t *thread, to, from, size cell) cell {
		t.copyBytes(to, from, size)
		return to
	}}
	exit := routine{words[:1], 0, func(t *thread, status, _, _ cell) cell {
		t.fail("the program exits with status %d", signed(t.need(status, "the exit status"), t.word))
		return cell{}
	}}
	return map[string]routine{
		"memcpy": move, "memmove": move, "exit": exit, "_exit": exit,
		"memset": {words, oneWord, func(t *thread, to, value, size cell) cell {
			t.fillBytes(to, value, size)
			return to
		}},
		"memcmp": {words, oneWord, func(t *thread, a, b, size cell) cell {
			for i := range t.need(size, "a size") {
				if x, y := t.byteAt(a, i), t.byteAt(b, i); x != y {
					return cell{bits: x - y}
				}
			}
			return cell{}
		}},
		"strlen": {words[:1], oneWord, func(t *thread, s, _, _ cell) (n cell) {
			for t.byteAt(s, n.bits) != 0 {
				n.bits++
			}
			return n
		}},
		"abort": {nil, 0, func(t *thread, _, _, _ cell) cell {
			t.fail("the program aborts")
			return cell{}
		}},
	}
}

func (t *thread) byteAt(base cell, offset uint64) uint64 {
	return t.need(t.load(t.need(base, "an address")+offset, 1, 1), "a comparison")
}
