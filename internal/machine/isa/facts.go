package isa

import (
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/mirrun/mirrun/targets"
)

// A writtenFact is kept to be checked against a target.
type writtenFact struct {
	key   string
	value *yaml.Node
}

const maxWidth = 1 << 16

// checkFacts returns the first name or number that does not fit t.
func (f *File) checkFacts(t *targets.Target) (first error) {
	need := func(ok bool, n *yaml.Node, format string, args ...any) {
		if !ok && first == nil {
			first = f.errorAt(placeOf(n), format, args...)
		}
	}
	register := func(n *yaml.Node) (bits int) {
		r, _ := t.Reg(n.Value)
		if need(r.IsPhysical(), n, "%s has no register %s", t.Name(), n.Value); r.IsPhysical() {
			bits = t.RegBits(r)
		}
		return bits
	}
	class := func(n *yaml.Node) { need(t.Class(n.Value) != nil, n, "%s has no class %s", t.Name(), n.Value) }
	within := func(n *yaml.Node, least, most int) bool {
		x, err := strconv.ParseInt(n.Value, 0, 32)
		return err == nil && least <= int(x) && int(x) <= most
	}
	for _, fact := range f.written {
		for _, item := range fact.value.Content {
			switch fact.key {
			case "zero", "renamed":
				register(item)
			case "clears", "widened":
				class(item)
			}
		}
		for key, value := range entries(fact.value) {
			switch {
			case fact.key == "initial":
				register(key)
			case fact.key == "stack" && key.Value != "mask" && key.Value != "red-zone":
				register(value)
			case fact.key == "widths":
				class(key)
				need(within(value, 1, maxWidth), value, "a width is from 1 to %d", maxWidth)
			case fact.key == "fields":
				bits := min(register(key), 64)
				for _, bit := range entries(value) {
					need(within(bit, 0, bits-1), bit, "%s has no bit %s", key.Value, bit.Value)
				}
			}
		}
	}
	return first
}
