package machinedesc

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/mirrun/mirrun/internal/base/spell"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// An Error is a fault in a description.
type Error struct {
	File, Text   string
	Line, Column int // from 1, in characters
	Message, Fix string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// A node is a piece of YAML. Its methods panic with an *Error if it is not what they ask for.
type node struct{ *yaml.Node }

func wrap(n *yaml.Node) node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return node{n}
}

func (n node) fail(format string, args ...any) { n.failAt(0, "", format, args...) }

// failAt points offset bytes into a scalar, if that is on one line as it is written.
func (n node) failAt(offset int, fix, format string, args ...any) {
	column := n.Column
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && offset > 0 {
		column++
	}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && !strings.Contains(n.Value, "{") {
		column += offset
	}
	panic(&Error{Line: n.Line, Column: column, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// unknown fails on a word that is not among the known ones.
func (n node) unknown(what, word string, known []string) {
	fix := "the choices are " + strings.Join(known[:min(len(known), 20)], ", ")
	if nearest, ok := spell.Nearest(word, slices.Values(known)); ok {
		fix = "did you mean " + nearest + "?"
	}
	n.failAt(offsetOf(word, n.Value), fix, "there is no %s %s", what, word)
}

func (n node) text() string {
	if n.Kind != yaml.ScalarNode {
		n.fail("expected a word or a number here")
	}
	return n.Value
}

func (n node) number() int64 {
	value, err := meaning.ParseNumber(n.text())
	if err != nil {
		n.fail("expected a number, not %q", n.Value)
	}
	return value
}

func (n node) choice(what string, words ...string) int {
	i := slices.Index(words, n.text())
	if i < 0 {
		n.unknown(what, n.Value, words)
	}
	return i
}

func (n node) boolean() bool { return n.choice("truth value", "false", "true") == 1 }

// items returns the entries of a list, or a lone value as a list of one.
func (n node) items() []node {
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	items := make([]node, len(n.Content))
	for i, item := range n.Content {
		items[i] = wrap(item)
	}
	return items
}

// entries calls visit on each key of a mapping.
func (n node) entries(visit func(key, value node)) {
	if n.Kind != yaml.MappingNode {
		n.fail("expected keys and values here")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := wrap(pair[0])
		if seen[key.text()] {
			key.fail("%s is given twice", key.Value)
		}
		seen[key.Value] = true
		visit(key, wrap(pair[1]))
	}
}

// A field is a key that a mapping may have.
type field struct {
	key      string
	required bool
	read     func(node)
}

// fields reads a mapping in the order of fields, whatever its own.
func (n node) fields(fields ...field) {
	known, values := map[string]bool{}, map[string]node{}
	for _, f := range fields {
		known[f.key] = true
	}
	n.entries(func(key, value node) {
		if !known[key.Value] {
			key.unknown("key", key.Value, slices.Sorted(maps.Keys(known)))
		}
		values[key.Value] = value
	})
	for _, f := range fields {
		if value, given := values[f.key]; given {
			f.read(value)
		} else if f.required {
			n.fail("%s: is missing", f.key)
		}
	}
}

// name returns a word that MIR can spell.
func (n node) name(lowerCase bool) string { return n.checkName(n.text(), lowerCase) }

func (n node) checkName(word string, lowerCase bool) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	first := letters
	if !lowerCase {
		first = strings.ToUpper(letters)
	}
	if word == "" || !strings.Contains(first, word[:1]) || strings.Trim(word, letters+first+"0123456789_") != "" {
		n.fail("%q is not a name: it must start with one of %s-%s, and go on with letters, digits and _", word, first[:1], first[25:])
	}
	return word
}

// offsetOf returns where word first stands alone in text, or 0.
func offsetOf(word, text string) int {
	if found := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + `\b`).FindStringIndex(text); found != nil {
		return found[0]
	}
	return 0
}
