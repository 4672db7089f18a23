package mirgen

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// An area is a few words of memory that all have values.
type area struct {
	base   string // a frame index or a register
	object string // what memory operands say that it is in, or ""
	start  int64  // within object
}

// note returns the memory operand of an access to a.
func (a area) note(isStore bool, bytes, offset int64) string {
	verb, preposition := "load", "from"
	if isStore {
		verb, preposition = "store", "into"
	}
	if a.object == "" {
		return fmt.Sprintf("(%s (s%d))", verb, 8*bytes)
	}
	return fmt.Sprintf("(%s (s%d) %s %s + %d)", verb, 8*bytes, preposition, a.object, a.start+offset)
}

// allocate makes stack objects, some so large that they put others out of the reach of
// short offsets, and perhaps one of variable size.
func (g *runnable) allocate() {
	word := g.m.WordBytes()
	var objects []string
	for id := range g.upTo(3, "objects") {
		size := rapid.SampledFrom([]int64{areaWords * word, 120, 300, 5000}).Draw(g.t, "size")
		objects = append(objects, fmt.Sprintf("  - {id: %d, size: %d, alignment: %d}", id, size, word))
		slot := fmt.Sprintf("%%stack.%d", id)
		a := area{base: slot, object: slot}
		if g.chance("through a pointer") {
			a.base = g.offset(slot, 0)
		}
		g.fill(a)
	}
	if g.upTo(3, "dynamic") == 3 {
		objects = append(objects, fmt.Sprintf("  - {id: %d, type: variable-sized, alignment: 1}", len(objects)))
		top := g.newReg()
		g.emit("%s:%s = COPY $%s", top, g.word, g.m.Stack.Pointer)
		bottom := g.sum(top, g.number(-4*word*int64(1+g.upTo(2, "length"))))
		g.emit("$%s = COPY %s", g.m.Stack.Pointer, bottom)
		g.fill(area{base: bottom})
	}
	if objects != nil {
		g.header = append(append(g.header, "stack:"), objects...)
	}
}

func (g *runnable) fill(a area) {
	for i := range int64(areaWords) {
		g.storeWord(a, i*g.m.WordBytes(), g.pick(g.word))
	}
	g.areas = append(g.areas, a)
}

// pointIntoGlobal makes pointers into @data, of which only some admit where they point.
func (g *runnable) pointIntoGlobal() {
	for range 2 + g.upTo(1, "pointers") {
		a := area{start: g.m.WordBytes() * int64(g.upTo(3, "start"))}
		if a.base = g.compute(g.pure, g.word, meaning.Operand, fmt.Sprintf("@data + %d", a.start)); g.chance("known") {
			a.object = "@data"
		}
		g.areas = append(g.areas, a)
	}
}

// modify loads, computes and stores, perhaps with another access in the way.
func (g *runnable) modify() {
	if len(g.areas) == 0 {
		return
	}
	word := func() (area, int64) {
		return rapid.SampledFrom(g.areas).Draw(g.t, "area"), g.m.WordBytes() * int64(g.upTo(areaWords-1, "word"))
	}
	interfere := func() {
		if g.chance("interfere") {
			g.access()
		}
	}
	loaded := g.loadWord(word())
	interfere()
	result := g.sum(loaded, g.pick(g.word))
	interfere()
	a, offset := word()
	g.storeWord(a, offset, result)
}

// isBaseOf reports whether operand i of v can hold the base of a.
func (g *runnable) isBaseOf(v *variant, i int, a area) bool {
	c := v.Operands[i].Class
	if register, physical := strings.CutPrefix(a.base, "$"); physical {
		return c.Has(register)
	}
	return class(c.Name) == g.word || strings.Contains(a.base, "stack") && c.Has(g.m.Stack.Pointer)
}

// address returns a base and an offset within reach for a place in a.
func (g *runnable) address(a area, offset int64, reach machinedesc.Range) (string, string) {
	if reach.Has(offset) {
		return a.base, fmt.Sprint(offset)
	}
	return g.offset(a.base, offset), "0"
}

func (g *runnable) loadWord(a area, offset int64) string {
	reg := g.newReg()
	g.transfer(false, a, offset, reg)
	return reg
}

func (g *runnable) storeWord(a area, offset int64, reg string) { g.transfer(true, a, offset, reg) }

func (g *runnable) transfer(isStore bool, a area, offset int64, reg string) {
	for _, v := range g.accesses {
		memory, value := v.Does[0].Value, v.Does[0].To
		if isStore {
			memory, value = value, memory
		}
		if memory.Op != meaning.Memory || memory.N != g.m.WordBytes() || !isKind(v, value, machinedesc.RegisterOperand) {
			continue
		}
		if i := int(memory.Args[0].Args[0].N); class(v.Operands[value.N].Class.Name) == g.word && g.isBaseOf(v, i, a) {
			operands := make([]string, len(v.Operands))
			operands[value.N] = reg
			operands[i], operands[i+1] = g.address(a, offset, v.Operands[i+1].Range)
			g.emit("%s :: %s", g.spell(v, operands), a.note(isStore, memory.N, offset))
			return
		}
	}
	g.t.Fatalf("%s cannot move a word at %s", g.m.Description.Name, a.base)
}
