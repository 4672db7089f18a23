package irindex

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// span is a part of a module's text. The zero span is none.
type span struct{ start, end int }

// metadataTable maps the numbers of nodes to their text.
type metadataTable struct {
	dense      []span
	denseLimit int // numbers from here on are too large for a gapless module of this size
	sparse     map[int]span
}

func newMetadataTable(text string) metadataTable {
	return metadataTable{denseLimit: len(text) / len("!0 = !{}\n"), sparse: map[int]span{}}
}

func (t *metadataTable) find(n int) span {
	if 0 <= n && n < len(t.dense) {
		return t.dense[n]
	}
	return t.sparse[n]
}

// add enters node n, unless it is there already.
func (t *metadataTable) add(n int, node span) bool {
	switch {
	case t.find(n) != span{}:
		return false
	case n >= t.denseLimit:
		t.sparse[n] = node
	default:
		if n >= len(t.dense) {
			grown := make([]span, min(2*n+16, t.denseLimit))
			copy(grown, t.dense)
			t.dense = grown
		}
		t.dense[n] = node
	}
	return true
}

// Metadata returns the text after "!n = ".
func (m *Module) Metadata(n int) (text string, ok bool) {
	if m == nil {
		return "", false
	}
	node := m.metadata.find(n)
	return m.Text[node.start:node.end], node != span{}
}

// MetadataNumbers yields the numbers of all nodes, in ascending order.
func (m *Module) MetadataNumbers() iter.Seq[int] {
	return func(yield func(int) bool) {
		if m == nil {
			return
		}
		for n, node := range m.metadata.dense {
			if node != (span{}) && !yield(n) {
				return
			}
		}
		slices.Values(slices.Sorted(maps.Keys(m.metadata.sparse)))(yield)
	}
}

// MetadataKind returns the kind of node n, such as "DILocation", or "" if it
// is a tuple or is not defined.
func (m *Module) MetadataKind(n int) string {
	text, _ := m.Metadata(n)
	l := lex(text)
	l.Accept("distinct")
	return strings.TrimPrefix(l.Token(), "!")
}

// MetadataField returns the value of a field of node n as it is written, such
// as `!7`, `12` or `"x"`.
func (m *Module) MetadataField(n int, key string) (string, bool) {
	text, _ := m.Metadata(n)
	for _, field := range operands(text) {
		if l := lex(field); l.Kind == irlex.Label && field[:l.End-1] == key {
			l.Next()
			return field[l.Start:], true
		}
	}
	return "", false
}

// ModuleFlag returns the value of a module flag: a constant without its type,
// a decoded string, or a node as it is written.
func (m *Module) ModuleFlag(name string) (value string, ok bool) {
	if m == nil {
		return "", false
	}
	for _, list := range m.moduleFlags {
		for _, reference := range operands(list) {
			n, isNumbered := irlex.Decimal(strings.TrimPrefix(reference, "!"))
			text, _ := m.Metadata(n)
			// A flag is !{behavior, name, value}.
			if flag := operands(text); isNumbered && len(flag) == 3 && operandValue(flag[1]) == name {
				return operandValue(flag[2]), true
			}
		}
	}
	return "", false
}

// operands returns the fields of a specialized node or the elements of a tuple.
func operands(node string) []string {
	l := lex(node)
	l.Accept("distinct")
	l.Next()
	return l.Items()
}

func operandValue(operand string) string {
	l := lex(operand)
	if l.AtType() {
		l.takeType()
		return operand[l.Start:]
	}
	if l.Accept("!") && l.Kind == irlex.Quoted {
		return irlex.Unquote(l.Token())
	}
	return operand
}
