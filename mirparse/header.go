package mirparse

import (
	"slices"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// A headerReader is the syntax.Mapper that fills a function from its YAML tree.
// This file walks the tree; headervalue.go reads the leaves.
type headerReader struct {
	*parser
	value    *miryaml.Node // the one to be mapped next
	required bool          // whether its key is
	open     []collection
	asked    []string // the keys that the open mappings were asked for

	body     *miryaml.Node
	deferred []func() // references to what is defined further down
}

// A collection is a mapping or list that is being read.
type collection struct {
	node     *miryaml.Node
	next     *miryaml.Node // the item to come, or the entry most likely to
	keys     *written.Keys
	firstKey int  // in asked
	found    int  // entries that were asked for
	faulty   bool // it has been blamed, so missing keys are no news
	missing  string

	unknownValues []written.Entry
}

func (r *headerReader) top() *collection { return &r.open[len(r.open)-1] }

func (r *headerReader) valuePos() mir.Pos { return posAt(r.value.Offset) }

func (r *headerReader) BeginMap(_ written.Style, keys *written.Keys, pos *mir.Pos) {
	c := collection{node: r.value, keys: keys, firstKey: len(r.asked)}
	if pos != nil {
		*pos = r.valuePos()
	}
	switch r.value.Kind {
	case miryaml.Map, miryaml.Null:
		c.next = r.value.First
	default:
		r.report(r.valuePos(), nil, "expected keys and values here")
		c.node, c.faulty = &miryaml.Node{}, true
	}
	r.open = append(r.open, c)
}

func (r *headerReader) Key(name string, presence syntax.Presence, _ bool) bool {
	c := r.top()
	r.asked = append(r.asked, name)
	entry := c.next
	if entry == nil || entry.Key != name {
		if entry = nil; c.found < c.node.Len {
			entry = c.node.Item(name)
		}
	}
	if entry == nil {
		if presence == syntax.Required && c.missing == "" {
			c.missing = name
		}
		return false
	}
	if entry.IsNone() && syntax.TakesNone(name) {
		c.found++
		return false
	}
	if c.keys != nil {
		*c.keys |= 1 << (len(r.asked) - 1 - c.firstKey)
	}
	r.value, r.required, c.next = entry, presence == syntax.Required, entry.Next
	c.found++
	return true
}

func (r *headerReader) EndMap() {
	c := r.top()
	if r.foreign != nil && !r.keepEntries(c, r.asked[c.firstKey:]) {
		r.reportOnce(posAt(c.node.Offset), nil, "this function has too many unknown keys")
	}
	if c.found < c.node.Len {
		r.blameExtraKeys(c.node, slices.Clone(r.asked[c.firstKey:]))
	} else if c.missing != "" && !c.faulty {
		r.report(posAt(c.node.Offset), nil, "the key %s: is missing", c.missing)
	}
	r.asked, r.open = r.asked[:c.firstKey], r.open[:len(r.open)-1]
}

func (r *headerReader) blameExtraKeys(mapping *miryaml.Node, known []string) {
	seen := map[string]bool{}
	for entry := range mapping.Items() {
		switch pos := posAt(entry.KeyOffset); {
		case !slices.Contains(known, entry.Key) && r.foreign != nil && r.top().keys != nil:
		case !slices.Contains(known, entry.Key):
			r.reportOnce(pos, nearest("", entry.Key, slices.Values(known)), "%q is not a key here", entry.Key)
		case seen[entry.Key] && entry.Key == "name" && len(r.open) == 1:
			r.report(pos, advise("start each function with a --- line"), "this function already has a name")
			return
		case seen[entry.Key]:
			r.report(pos, nil, "the key %s: is given twice", entry.Key)
		}
		seen[entry.Key] = true
	}
}

func (r *headerReader) BeginList(written.Style, int) int {
	list := r.value
	if list.IsNull() {
		list = &miryaml.Node{}
	} else if list.Kind == miryaml.Scalar && (list.Key == "savePoint" || list.Key == "restorePoint") {
		if list = savePointList(list); r.foreign != nil {
			r.foreign.OneSavePoint = true
		}
	} else if list.Kind != miryaml.List {
		r.report(r.valuePos(), nil, "expected a list here")
		list = &miryaml.Node{}
	}
	r.open = append(r.open, collection{next: list.First})
	return list.Len
}

// savePointList returns today's form of the single block that LLVM 21 wrote for
// savePoint and restorePoint.
func savePointList(block *miryaml.Node) *miryaml.Node {
	if block.Value == "" {
		return &miryaml.Node{}
	}
	point := *block
	point.Key, point.Next = "point", nil
	return &miryaml.Node{Len: 1, First: &miryaml.Node{Kind: miryaml.Map, Len: 1, First: &point}}
}

func (r *headerReader) Item() {
	c := r.top()
	r.value, c.next = c.next, c.next.Next
}

func (r *headerReader) EndList() { r.open = r.open[:len(r.open)-1] }

func (r *headerReader) Body() {
	if r.value.Kind == miryaml.Literal {
		r.body = r.value
	} else if r.value.Value != "" || r.value.Len > 0 {
		r.report(r.valuePos(), advise("write body: | and start the blocks on the next line"), "the body must be introduced by |")
	}
}

func (r *headerReader) resolveReferences() {
	for _, resolve := range r.deferred {
		resolve()
	}
}
