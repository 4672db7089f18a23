package mirgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

func (g *runnable) oneOf(variants []*variant) *variant {
	// rapid favors small numbers, and so would favor the start of the list.
	const prime = 7919
	return variants[g.upTo(1<<16, "variant")*prime%len(variants)]
}

func (g *runnable) arithmetic() { g.instantiate(g.oneOf(g.pure), nil) }

func (g *runnable) access() {
	if len(g.areas) > 0 {
		g.instantiate(g.oneOf(g.accesses), nil)
	}
}

// instantiate emits v with drawn operands, after whatever must give them values.
func (g *runnable) instantiate(v *variant, to *block) {
	operands := make([]string, len(v.Operands))
	var notes []string
	for i, o := range v.Operands {
		switch memory := accessAt(v, i); {
		case operands[i] != "":
		case memory != nil:
			a := rapid.SampledFrom(g.areas).Draw(g.t, "area")
			offset := memory.N * int64(g.upTo(int(areaWords*g.m.WordBytes()/memory.N)-1, "offset"))
			if !g.isBaseOf(v, i, a) { // an access that only the stack pointer can make
				return
			}
			operands[i], operands[i+1] = g.address(a, offset, v.Operands[i+1].Range)
			notes = append(notes, a.note(v.Does[0].To == memory, memory.N, offset))
		case o.IsDef:
			operands[i] = g.newReg()
		case o.Kind == machinedesc.RegisterOperand:
			operands[i] = g.value(class(o.Class.Name))
		case o.Kind == machinedesc.ImmediateOperand:
			operands[i] = fmt.Sprint(g.immediate(v, o.Range))
		case o.Kind == machinedesc.BlockOperand:
			operands[i] = to.name
		default:
			operands[i] = "$noreg"
		}
	}
	for _, flags := range v.Reads {
		g.instantiate(g.oneOf(g.pureWhere(func(w *variant) bool { return w.Reads == nil && slices.Contains(w.Writes, flags) })), nil)
	}
	text := g.spell(v, operands)
	if notes != nil {
		text += " :: " + strings.Join(notes, ", ")
	}
	g.emit("%s", text)
	if len(operands) > 0 && v.Operands[0].IsDef {
		g.keep(class(v.Operands[0].Class.Name), operands[0])
	}
}

func (g *runnable) pureWhere(wanted func(*variant) bool) []*variant {
	return slices.DeleteFunc(slices.Clone(g.pure), func(v *variant) bool { return !wanted(v) })
}

// value returns a register of class c, and computes one from words if there is none.
func (g *runnable) value(c class) string {
	if len(g.scope[c]) == 0 {
		g.instantiate(g.oneOf(g.pureWhere(func(v *variant) bool {
			return len(v.Operands) == 3 && v.Operands[0].IsDef && class(v.Operands[0].Class.Name) == c
		})), nil)
	}
	if g.chance("recent") {
		return g.recent(c)
	}
	return g.pick(c)
}

func (g *runnable) immediate(v *variant, r machinedesc.Range) int64 {
	walk(v, func(e *meaning.Expr) {
		if slices.Contains([]meaning.Op{meaning.SDiv, meaning.UDiv, meaning.SRem, meaning.URem}, e.Op) {
			r = machinedesc.Range{Min: 1, Max: min(r.Max, 100)}
		}
	})
	return rapid.Int64Range(r.Min, r.Max).Draw(g.t, "immediate")
}

// compute emits the first variant whose result is op of the arguments, or else is its
// one argument. An argument is a register or a number. It returns "" if there is none.
func (g *runnable) compute(among []*variant, c class, op meaning.Op, arguments ...string) string {
	for _, v := range among {
		if v.Reads != nil || !v.Operands[0].IsDef || class(v.Operands[0].Class.Name) != c || v.Does[0].Value.Op != op {
			continue
		}
		plain := !slices.ContainsFunc(v.Does[0].Value.Args, func(e *meaning.Expr) bool { return e.Op != meaning.Operand })
		if plain && takes(v.Operands[1:], arguments) {
			reg := g.newReg()
			g.emit("%s", g.spell(v, append([]string{reg}, arguments...)))
			return reg
		}
	}
	return ""
}

func takes(operands []machinedesc.Operand, arguments []string) bool {
	return slices.EqualFunc(operands, arguments, func(o machinedesc.Operand, argument string) bool {
		switch argument[0] {
		case '%', '$':
			return o.Kind == machinedesc.RegisterOperand
		case '@':
			return o.TakesGlobal
		}
		n, err := strconv.ParseInt(argument, 10, 64)
		return err == nil && o.Kind == machinedesc.ImmediateOperand && o.Range.Has(n)
	})
}

func (g *runnable) number(n int64) string {
	return g.compute(g.pure, g.word, meaning.Operand, fmt.Sprint(n))
}
func (g *runnable) sum(a, b string) string { return g.compute(g.pure, g.word, meaning.Add, a, b) }

// offset adds a number to a register or a frame index. Only an addition with no other
// effect is sure to take the latter.
func (g *runnable) offset(base string, n int64) string {
	quiet := g.pureWhere(func(v *variant) bool { return v.Writes == nil })
	return g.compute(quiet, g.word, meaning.Add, base, fmt.Sprint(n))
}

// branchUnlessZero uses a branch that compares, or else flags, or else a guard.
func (g *runnable) branchUnlessZero(reg string, to *block) {
	for _, v := range g.branches {
		var operands []string
		switch test := v.Does[0].Condition; {
		case test.Op == meaning.Ne && len(v.Operands) == 3 && !v.Loads() && takes(v.Operands[:2], []string{reg, "0"}):
			operands = []string{reg, "0", to.name}
		case test.Op == meaning.Operand && class(v.Operands[0].Class.Name) == g.word:
			operands = []string{reg, to.name}
		case test.Op == meaning.Holds:
			compare := g.pureWhere(func(w *variant) bool {
				return w.Does[0].Value.Op == meaning.Compare && takes(w.Operands, []string{reg, "0"})
			})
			g.emit("%s", g.spell(compare[0], []string{reg, "0"}))
			operands = []string{to.name, fmt.Sprint(slices.Index(g.m.Conditions, meaning.IfNE))}
		case test.Op == meaning.Eq && test.Args[1].Op == meaning.Number:
			operands = []string{g.compute(g.pure, class(v.Operands[0].Class.Name), meaning.Eq, reg, "0"), to.name}
		default:
			continue
		}
		g.emit("%s", g.spell(v, operands))
		return
	}
	g.t.Fatalf("%s has no branch that can close a loop", g.m.Description.Name)
}
