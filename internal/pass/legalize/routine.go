package legalize

// What the machine lacks is left to the routines of libgcc and libm.

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
)

// widestRoutine is the most bits that an integer routine takes.
func (l *legalizer) widestRoutine() int { return max(64, 2*l.Machine.WordBits) }

// call calls a routine whose result has the given width, or none if that is 0.
func (l *legalizer) call(name string, resultBits int, arguments ...integer) integer {
	if l.inCall {
		l.refuse("a call of " + name + " while the arguments of another call are passed")
	}
	passed := make([]gmir.Argument, len(arguments))
	for i, a := range arguments {
		for _, w := range l.inWords(a).words {
			passed[i].Words = append(passed[i].Words, l.register(w))
		}
	}
	result := integer{bits: resultBits}
	for _, r := range l.Call(mir.Ref(mir.ExternalSymbol(name)), passed, false, l.Machine.WordsIn(resultBits)) {
		result.words = append(result.words, word{reg: r})
	}
	return result
}

// integerMode returns the width of the routine for v, at least some bits, and its letters.
func (l *legalizer) integerMode(bits, least int) (int, string) {
	switch bits = max(bits, least); {
	case bits <= 16:
		return 16, "hi"
	case bits <= 32:
		return 32, "si"
	case bits <= 64:
		return 64, "di"
	case bits > l.widestRoutine():
		l.refuse(fmt.Sprintf("this operation on more than %d bits", l.widestRoutine()))
	}
	return 128, "ti"
}

// routine shifts, multiplies or divides. The amount of a shift is one word.
func (l *legalizer) routine(op meaning.Op, a, b integer) integer {
	name := map[meaning.Op]string{
		meaning.Shl: "ashl", meaning.LShr: "lshr", meaning.AShr: "ashr", meaning.Mul: "mul",
		meaning.SDiv: "div", meaning.UDiv: "udiv", meaning.SRem: "mod", meaning.URem: "umod",
	}[op]
	bits, mode := l.integerMode(a.bits, l.Machine.WordBits)
	if op != meaning.Shl && op != meaning.LShr && op != meaning.AShr {
		b = l.resize(b, bits, fillingOf(op))
	}
	return l.resize(l.call(fmt.Sprintf("__%s%s3", name, mode), bits, l.resize(a, bits, fillingOf(op)), b), a.bits, anything)
}
