package mirgen

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
)

// undefined returns an undef read of a register that may hold a value all the same.
func (g *generator) undefined(c class) string { return "undef " + g.pick(c) }

// source returns a read that is sometimes undef.
func (g *generator) source(c class) string {
	if g.upTo(3, "undef") == 3 {
		return g.undefined(c)
	}
	return g.pick(c)
}

func (g *generator) oneName(names ...string) string {
	return rapid.SampledFrom(names).Draw(g.t, "name")
}

// writePart emits an instruction that defines a part of a copy of some register. The def may
// keep the rest, and may clobber early. It takes the function out of SSA form.
func (g *generator) writePart(c class, part, instruction string) {
	whole := g.define(c, "COPY %s", g.pick(c))
	g.emit("%s%s.%s = %s", g.oneName("", "early-clobber ", "undef ", "undef early-clobber "), whole, part, instruction)
}

// earlyClobber emits inline assembly whose result and sources are all of class c.
func (g *generator) earlyClobber(c class, sources ...string) {
	flag := func(kind inlineasm.Kind) int { return int(kind) | 1<<3 | (g.target.Class(string(c)).ID+1)<<16 }
	reg := g.newReg()
	text := fmt.Sprintf(`INLINEASM &"", 1, %d, def early-clobber %s:%s`, flag(inlineasm.RegDefEarlyClobber), reg, c)
	for _, source := range sources {
		text += fmt.Sprintf(", %d, %s", flag(inlineasm.RegUse), source)
	}
	g.emit("%s", text)
	g.scope[c] = append(g.scope[c], reg)
}
