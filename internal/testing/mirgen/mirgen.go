// Package mirgen draws valid functions in SSA form that are hard to allocate registers
// for. Those for LLVM's targets are for checking only, since a loop need not end. Those
// for a described machine can be run.
package mirgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/targets"
)

// Triple is the target that Function is for.
const Triple = "x86_64-linux-gnu"

// A class is a register class, by its name in MIR.
type class string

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

// A dialect is how a generator writes for one of LLVM's targets.
type dialect struct {
	classes      []class // each has a register in scope after enter
	enter, leave func()
	instructions []func() // each emits one, or a few that belong together
	branch       func(to *block)
	jump         string
	pointer      class
	store        func(c class, reg, address string)
}

type generator struct {
	target *targets.Target
	isa    dialect
	t      *rapid.T
	scope  scope
	blocks []*block // in layout order; the last is being filled
	regs   int
	labels int
}

// Function generates the text of a module with one function, called f. llc allocates these rightly.
func Function() *rapid.Generator[string] { return functions(Triple, (*generator).x86) }

// Awkward is like Function, for x86-64, AArch64 or 64-bit RISC-V with the D extension. It adds
// what compilers seldom emit: tuples, defs of parts, undef reads, early clobbers and x87.
func Awkward(arch string) *rapid.Generator[string] {
	return functions(arch, map[string]func(*generator) dialect{
		"x86_64": (*generator).awkwardX86, "aarch64": (*generator).aarch64, "riscv64": (*generator).riscv,
	}[arch])
}

func functions(triple string, dialectOf func(*generator) dialect) *rapid.Generator[string] {
	target, err := targets.New(targets.Spec{Triple: triple})
	if err != nil {
		panic(err)
	}
	return rapid.Custom(func(t *rapid.T) string {
		g := &generator{target: target, t: t, scope: scope{}}
		g.isa = dialectOf(g)
		g.start(g.newBlock())
		g.isa.enter()
		g.statements(2)
		g.keepAlive()
		g.isa.leave()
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
	return rapid.SampledFrom(g.isa.classes).Draw(g.t, "class")
}

func (g *generator) statements(depth int) {
	for range 1 + g.upTo(3, "statements") {
		for range g.upTo(8, "instructions") {
			rapid.SampledFrom(g.isa.instructions).Draw(g.t, "instruction")()
		}
		if depth > 0 {
			rapid.SampledFrom([]func(int){func(int) {}, g.diamond, g.loop}).Draw(g.t, "shape")(depth - 1)
		}
	}
}

// keepAlive stores every register of a class, so that all are live at once.
func (g *generator) keepAlive() {
	c, address := g.anyClass(), g.pick(g.isa.pointer)
	for _, reg := range g.scope[c] {
		g.isa.store(c, reg, address)
	}
}

// diamond emits an if, whose else may be a critical edge.
func (g *generator) diamond(depth int) {
	join := g.newBlock()
	other := join
	if rapid.Bool().Draw(g.t, "else") {
		other = g.newBlock()
	}
	g.isa.branch(other)
	g.arms(other, join, g.anyClass, func() {
		g.statements(depth)
		g.emit("%s %s", g.isa.jump, join.name)
	})
}

// arms emits what follows the branch of a diamond: each arm by fill, then the PHIs of join.
func (g *generator) arms(other, join *block, phiClass func() class, fill func()) {
	outer, head := g.scope, g.current()
	arm := func(b *block) (scope, *block) {
		g.scope = outer.clone()
		g.start(b)
		fill()
		return g.scope, g.current()
	}
	left, leftEnd := arm(g.newBlock())
	right, rightEnd := outer, head
	if other != join {
		right, rightEnd = arm(other)
	}
	g.scope = outer.clone()
	g.start(join)
	for range g.upTo(4, "phis") {
		c := phiClass()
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
	g.isa.branch(header)
	g.start(g.newBlock())
}
