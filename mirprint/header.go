package mirprint

import (
	"bytes"
	"slices"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// llc's layout of YAML.
const (
	keyWidth   = 16 // values line up after keys shorter than this
	wrapColumn = 70 // a collection in brackets breaks before an entry that would start beyond this
)

// A headerWriter is the syntax.Mapper that prints a header. This file lays out the
// YAML; headervalue.go writes the leaves.
type headerWriter struct {
	*printer
	open      []collection
	lineStart int // in out
	padding   int // spaces that are due if a value follows on this line
	afterDash bool
	required  bool // the value at hand cannot be empty

	registers map[registerEntry]miryaml.Span // in out
}

// A collection is a mapping or list that is being written.
type collection struct {
	flow    bool
	indent  int // of its entries, or of the lines that it wraps onto
	entries int
	keys    written.Keys // those of the input that are still to be announced

	unknown []written.Entry // still to be printed
	lastKey string          // that was announced
}

func (w *headerWriter) top() *collection { return &w.open[len(w.open)-1] }

func (w *headerWriter) column() int { return len(w.out) - w.lineStart }

func (w *headerWriter) spaces(n int) {
	const some = "                "
	for ; n > 0; n -= len(some) {
		w.text(some[:min(n, len(some))])
	}
}

func (w *headerWriter) newLine(indent int) {
	w.text("\n")
	w.lineStart, w.padding = len(w.out), 0
	w.spaces(indent)
}

// value makes ready for a value on this line.
func (w *headerWriter) value() {
	w.spaces(w.padding)
	w.padding, w.afterDash = 0, false
}

func (w *headerWriter) begin(style written.Style, opener string) {
	c := collection{flow: style == written.Flow}
	if c.flow {
		w.value()
		c.indent = w.column() + len(opener)
		w.text(opener)
	} else if len(w.open) > 0 {
		c.indent = w.top().indent + 2
		if w.top().flow {
			c.indent = w.top().indent
		}
	}
	w.open = append(w.open, c)
}

func (w *headerWriter) end(closer, empty string) {
	if c := w.top(); c.flow {
		w.text(closer)
	} else if c.entries == 0 {
		w.value()
		w.text(empty)
	}
	w.open = w.open[:len(w.open)-1]
}

// entry makes ready for the next entry of the open collection.
func (w *headerWriter) entry() {
	c := w.top()
	switch {
	case c.flow:
		if w.comma(c.entries); w.column() > wrapColumn && w.style != Minimal {
			w.newLine(c.indent)
		}
	case !w.afterDash:
		w.newLine(c.indent)
	}
	w.afterDash = false
	c.entries++
}

func (w *headerWriter) BeginMap(style written.Style, keys *written.Keys, _ *mir.Pos) {
	if w.begin(style, "{ "); keys != nil {
		w.top().keys, w.top().unknown = *keys, slices.Clone(w.foreign.Entries(*keys))
	}
}

func (w *headerWriter) EndMap() {
	w.entries(func(written.Entry) bool { return true })
	w.end(" }", "{}")
}

func (w *headerWriter) Key(name string, presence syntax.Presence, isDefault bool) bool {
	c := w.top()
	wasWritten := c.keys&1 != 0
	c.keys >>= 1
	switch {
	case w.foreign != nil:
		w.entries(func(e written.Entry) bool { return !e.Replaces && e.After == c.lastKey })
		c.lastKey = name
		if w.entries(func(e written.Entry) bool { return e.Key == name }) ||
			!w.wantsForeignKey(name, presence, isDefault && !(name == "frameInfo" && w.foreign.Entries(w.f.Frame.Written) != nil), wasWritten) {
			return false
		}
	case presence == syntax.Required || !isDefault:
	case presence == syntax.Rare, w.style == Minimal:
		return false
	case w.style == AsWritten && !wasWritten, w.style == Simplified && presence == syntax.Optional:
		return false
	}
	w.key(name)
	w.required = presence == syntax.Required
	return true
}

func (w *headerWriter) key(name string) {
	w.entry()
	w.text(name)
	if w.top().flow {
		w.text(": ")
	} else {
		w.text(":")
		w.padding = max(keyWidth-len(name), 1)
	}
}

func (w *headerWriter) BeginList(style written.Style, n int) int {
	if style == written.Flow && len(w.open) > 0 && w.top().flow && w.listsOnNewLine() {
		w.newLine(w.top().indent)
	}
	w.begin(style, "[ ")
	return n
}

// listsOnNewLine reports whether the line already holds an empty block list, after
// which llc breaks it.
func (w *headerWriter) listsOnNewLine() bool {
	return bytes.Contains(w.out[w.lineStart:], []byte("[]"))
}

func (w *headerWriter) Item() {
	w.required = true
	if w.entry(); !w.top().flow {
		w.text("- ")
		w.afterDash = true
	}
}

func (w *headerWriter) EndList() { w.end(" ]", "[]") }

func (w *headerWriter) Setting(s *mir.Setting) {
	switch s.Kind {
	case mir.MapSetting:
		w.BeginMap(s.Written, nil, nil)
		for i := range s.Items {
			w.key(settingKey(s.Items[i].Key))
			w.Setting(&s.Items[i])
		}
		w.EndMap()
	case mir.ListSetting:
		w.begin(s.Written, "[ ")
		for i := range s.Items {
			w.Item()
			w.Setting(&s.Items[i])
		}
		w.EndList()
	default:
		if w.value(); s.Written == written.Quoted {
			w.out = miryaml.AppendQuoted(w.out, s.Value)
		} else {
			w.text(s.Value)
		}
	}
}

func settingKey(key string) string {
	if syntax.IsWord(key) && key[0] != '-' && key[0] != '.' {
		return key
	}
	return string(miryaml.AppendQuoted(nil, key))
}

func (w *headerWriter) Body() {
	w.value()
	w.text(" |")
	w.body()
}
