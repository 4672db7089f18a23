package mirgen

// Programs for a described machine are made to be run: every loop ends, no word is read
// before it is written, and no address reaches a result, since the passes move the frame.

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// RunnableArguments is how many words the function f of a runnable program takes.
const RunnableArguments = 6

// areaWords is how many words of an object are in use, however large it is.
const areaWords = 3

// A runnable generates one function for a described machine.
type runnable struct {
	generator
	*repertoire
	callee string // "" in a leaf
	areas  []area
	header []string
}

// Runnable generates a module for the described machine t. Its function f returns a
// word, and may call g.
func Runnable(t *targets.Target) *rapid.Generator[string] { return program(t, false) }

// Aliasing is like Runnable, but most accesses go through overlapping pointers into the
// global @data.
func Aliasing(t *targets.Target) *rapid.Generator[string] { return program(t, true) }

func program(target *targets.Target, aliasing bool) *rapid.Generator[string] {
	r := newRepertoire(described.Of(target))
	return rapid.Custom(func(t *rapid.T) string {
		function := func(name, callee string, depth int) string {
			g := &runnable{generator: generator{t: t, scope: scope{}}, repertoire: r, callee: callee}
			return g.function(name, depth, aliasing)
		}
		ir := strings.ReplaceAll(`--- |
  @data = global [6 x WORD] [WORD 3, WORD 5, WORD 7, WORD 11, WORD 13, WORD 17]
  define WORD @f(WORD, WORD, WORD, WORD, WORD, WORD) { unreachable }
  define WORD @g(WORD, WORD, WORD, WORD, WORD, WORD) { unreachable }
...
`, "WORD", fmt.Sprint("i", r.m.WordBits))
		return ir + function("f", "g", 2) + function("g", "", 0)
	})
}

func (g *runnable) function(name string, depth int, aliasing bool) string {
	g.start(g.newBlock())
	g.receive()
	if aliasing {
		g.pointIntoGlobal()
	} else {
		g.allocate()
	}
	g.statements(depth)
	result := g.m.Calls.Results[0]
	g.emit("$%s = COPY %s", result, g.digest())
	g.emit("%s", g.spell(g.ret, nil, "implicit $"+result))
	frame := ""
	if g.callee != "" {
		frame = "frameInfo: {adjustsStack: true, hasCalls: true}\n"
	}
	return fmt.Sprintf("---\nname: %s\ntracksRegLiveness: true\n%s%s\n%s", name, frame, strings.Join(g.header, "\n"), g.body())
}

func (g *runnable) chance(label string) bool { return rapid.Bool().Draw(g.t, label) }

func (g *runnable) locations() ([]described.Location, int64) {
	words, size := g.m.Assign([]described.Argument{{Words: RunnableArguments}}, false)
	return words[0], size
}

func (g *runnable) receive() {
	locations, _ := g.locations()
	g.emit("liveins: $%s", strings.Join(g.m.Calls.Arguments[:min(len(locations), len(g.m.Calls.Arguments))], ", $"))
	g.header = append(g.header, "fixedStack:")
	for i, l := range locations {
		if !l.OnStack {
			g.define(g.word, "COPY $%s", g.m.Calls.Arguments[i])
			continue
		}
		g.header = append(g.header, fmt.Sprintf("  - {id: %d, offset: %d, size: %d, alignment: %[3]d}", i, l.Offset, g.m.WordBytes()))
		slot := fmt.Sprintf("%%fixed-stack.%d", i)
		g.keep(g.word, g.loadWord(area{base: slot, object: slot}, 0))
	}
}

func (g *runnable) call() {
	if g.callee == "" {
		return
	}
	locations, size := g.locations()
	g.callPseudo(g.m.Stack.Open, size)
	for _, l := range locations {
		if l.OnStack {
			g.storeWord(area{base: "$" + g.m.Stack.Pointer}, l.Offset, g.pick(g.word))
		}
	}
	extra := []string{"csr"}
	for i, l := range locations {
		if l.Reg != mir.NoReg {
			g.emit("$%s = COPY %s", g.m.Calls.Arguments[i], g.pick(g.word))
			extra = append(extra, "implicit $"+g.m.Calls.Arguments[i])
		}
	}
	result := g.m.Calls.Results[0]
	g.emit("%s", g.spell(g.directCall, []string{"@" + g.callee}, append(extra, "implicit-def $"+result)...))
	g.callPseudo(g.m.Stack.Close, size)
	g.define(g.word, "COPY $%s", result)
}

func (g *runnable) callPseudo(name string, size int64) {
	g.emit("%s %s", name, strings.Join(append([]string{fmt.Sprint(size), "0"}, g.implicit(name)...), ", "))
}

// digest mixes values and memory into one word. The more it takes, the higher the pressure.
func (g *runnable) digest() string {
	sum, stride := g.pick(g.word), 1+g.upTo(3, "stride")
	mix := func(value string) { sum = g.sum(g.sum(g.sum(sum, sum), sum), value) }
	for i, value := range g.scope[g.word] {
		if i%stride == 0 {
			mix(value)
		}
	}
	for _, a := range g.areas {
		for i := range int64(areaWords) {
			mix(g.loadWord(a, i*g.m.WordBytes()))
		}
	}
	return sum
}

func (g *runnable) statements(depth int) {
	for range 1 + g.upTo(1, "statements") {
		for range 1 + g.upTo(7, "instructions") {
			rapid.SampledFrom([]func(){g.arithmetic, g.access, g.modify, g.call, g.arithmetic}).Draw(g.t, "kind")()
		}
		if depth > 0 {
			rapid.SampledFrom([]func(int){func(int) {}, g.diamond, g.loop}).Draw(g.t, "shape")(depth - 1)
		}
	}
}

// diamond emits an if, whose else may be a critical edge.
func (g *runnable) diamond(depth int) {
	join := g.newBlock()
	other := join
	if g.chance("else") {
		other = g.newBlock()
	}
	possible := slices.DeleteFunc(slices.Clone(g.branches), func(v *variant) bool { return v.Loads() && g.areas == nil })
	g.instantiate(g.oneOf(possible), other)
	g.arms(other, join, func() class { return g.word }, func() {
		g.statements(depth)
		g.instantiate(g.jump, join)
	})
}

// loop emits a do-while of a few turns, whose PHIs may take each other's values.
func (g *runnable) loop(depth int) {
	type phi struct{ reg, first string }
	count := phi{g.newReg(), g.number(int64(1 + g.upTo(2, "turns")))}
	var phis []phi
	for range g.upTo(4, "phis") {
		phis = append(phis, phi{g.newReg(), g.pick(g.word)})
	}
	for _, p := range phis {
		g.keep(g.word, p.reg)
	}
	entry, header := g.current(), g.newBlock()
	g.start(header)
	g.statements(depth)
	finish := func(p phi, next string) {
		header.phis = append(header.phis, fmt.Sprintf("%s:%s = PHI %s, %s, %s, %s", p.reg, g.word, p.first, entry.name, next, g.current().name))
	}
	for i, p := range phis {
		if g.chance("rotate") {
			finish(p, phis[(i+1)%len(phis)].reg)
		} else {
			finish(p, g.recent(g.word))
		}
	}
	left := g.offset(count.reg, -1)
	finish(count, left)
	g.branchUnlessZero(left, header)
	g.start(g.newBlock())
}

func (g *runnable) keep(c class, reg string) { g.scope[c] = append(g.scope[c], reg) }

// recent picks a register, and favors the newest so that values form chains.
func (g *runnable) recent(c class) string {
	regs := slices.Clone(g.scope[c])
	slices.Reverse(regs)
	return rapid.SampledFrom(regs).Draw(g.t, "recent")
}
