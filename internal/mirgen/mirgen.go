// Package mirgen draws valid functions in SSA form that are hard to allocate registers
// for. Those for x86-64 are for checking only, since a loop need not end. Those for a
// described machine can be run.
package mirgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// Triple is the target that the functions are for.
const Triple = "x86_64-linux-gnu"

// A class is a register class, by its name in MIR.
type class string

const (
	gr8      class = "gr8"
	gr8NoREX class = "gr8_norex"
	gr32     class = "gr32"
	abcd     class = "gr32_abcd"
	gr64     class = "gr64"
	vr128    class = "vr128"
)

// A scope holds the registers whose defs dominate a point.
type scope map[class][]string

func (s scope) clone() scope {
	inner := maps.Clone(s)
	for c, regs := range inner {
		inner[c] = slices.Clip(regs)
	}
	return inner
}

type block struct {
	name       string
	phis, body []string
}

type generator struct {
	t      *rapid.T
	scope  scope
	blocks []*block // in layout order; the last is being filled
	regs   int
	labels int
}

// Function generates the text of a module with one function, called f.
func Function() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		g := &generator{t: t, scope: scope{}}
		g.start(g.newBlock())
		g.emit("liveins: $edi, $esi, $rdx, $cl, $xmm0")
		g.define(gr32, "COPY $edi")
		g.define(abcd, "COPY $esi")
		g.define(gr64, "COPY $rdx")
		g.define(gr8, "COPY $cl")
		g.define(vr128, "COPY $xmm0")
		g.statements(2)
		g.keepAlive()
		g.emit("$eax = COPY %s", g.pick(gr32))
		g.emit("RET 0, $eax")
		return g.text()
	})
}

func (g *generator) text() string {
	return "---\nname: f\ntracksRegLiveness: true\nframeInfo:\n  adjustsStack: true\n  hasCalls: true\n" + g.body()
}

func (g *generator) body() string {
	var out strings.Builder
	out.WriteString("body: |\n")
	for _, b := range g.blocks {
		fmt.Fprintf(&out, "  %s:\n", b.name[1:])
		for _, line := range slices.Concat(b.phis, b.body) {
			fmt.Fprintf(&out, "    %s\n", line)
		}
	}
	return out.String() + "...\n"
}

func (g *generator) newBlock() *block {
	g.labels++
	return &block{name: fmt.Sprintf("%%bb.%d", g.labels-1)}
}

func (g *generator) start(b *block)  { g.blocks = append(g.blocks, b) }
func (g *generator) current() *block { return g.blocks[len(g.blocks)-1] }

func (g *generator) emit(format string, args ...any) {
	b := g.current()
	b.body = append(b.body, fmt.Sprintf(format, args...))
}

func (g *generator) newReg() string {
	g.regs++
	return fmt.Sprintf("%%%d", g.regs-1)
}

// define emits an instruction with one result, and brings that into scope.
func (g *generator) define(c class, format string, args ...any) string {
	reg := g.newReg()
	g.emit("%s:%s = %s", reg, c, fmt.Sprintf(format, args...))
	g.scope[c] = append(g.scope[c], reg)
	return reg
}

func (g *generator) pick(c class) string { return g.pickFrom(g.scope, c) }

func (g *generator) pickFrom(s scope, c class) string {
	return rapid.SampledFrom(s[c]).Draw(g.t, string(c))
}

func (g *generator) upTo(n int, label string) int { return rapid.IntRange(0, n).Draw(g.t, label) }

func (g *generator) anyClass() class {
	return rapid.SampledFrom([]class{abcd, gr32, gr64, gr8, vr128}).Draw(g.t, "class")
}

func (g *generator) statements(depth int) {
	for range 1 + g.upTo(3, "statements") {
		for range g.upTo(8, "instructions") {
			g.instruction()
		}
		if depth > 0 {
			rapid.SampledFrom([]func(int){func(int) {}, g.diamond, g.loop}).Draw(g.t, "shape")(depth - 1)
		}
	}
}

func (g *generator) branch(to *block) {
	g.emit("CMP32rr %s, %s, implicit-def $eflags", g.pick(gr32), g.pick(abcd))
	g.emit("JCC_1 %s, 5, implicit $eflags", to.name)
}

// diamond emits an if, whose else may be a critical edge.
func (g *generator) diamond(depth int) {
	outer, head, join := g.scope, g.current(), g.newBlock()
	arm := func(b *block) (scope, *block) {
		g.scope = outer.clone()
		g.start(b)
		g.statements(depth)
		g.emit("JMP_1 %s", join.name)
		return g.scope, g.current()
	}
	other := join
	if rapid.Bool().Draw(g.t, "else") {
		other = g.newBlock()
	}
	g.branch(other)
	left, leftEnd := arm(g.newBlock())
	right, rightEnd := outer, head
	if other != join {
		right, rightEnd = arm(other)
	}
	g.scope = outer.clone()
	g.start(join)
	for range g.upTo(4, "phis") {
		c := g.anyClass()
		g.define(c, "PHI %s, %s, %s, %s", g.pickFrom(left, c), leftEnd.name, g.pickFrom(right, c), rightEnd.name)
	}
}

// loop emits a do-while. Its PHIs come in pairs, which may swap on each turn.
func (g *generator) loop(depth int) {
	type phi struct {
		class            class
		reg, first, next string
	}
	var phis []phi
	for range g.upTo(3, "pairs") {
		c := g.anyClass()
		a, b := phi{c, g.newReg(), g.pick(c), ""}, phi{c, g.newReg(), g.pick(c), ""}
		if rapid.Bool().Draw(g.t, "swap") {
			a.next, b.next = b.reg, a.reg
		}
		phis = append(phis, a, b)
	}
	for _, p := range phis {
		g.scope[p.class] = append(g.scope[p.class], p.reg)
	}
	entry, header := g.current(), g.newBlock()
	g.start(header)
	g.statements(depth)
	for _, p := range phis {
		if p.next == "" {
			p.next = g.pick(p.class)
		}
		header.phis = append(header.phis, fmt.Sprintf("%s:%s = PHI %s, %s, %s, %s", p.reg, p.class, p.first, entry.name, p.next, g.current().name))
	}
	g.branch(header)
	g.start(g.newBlock())
}
