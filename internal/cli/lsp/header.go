package lsp

// Completion in a function's header, whose keys are learnt by walking it as the parser does.

import (
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

func (c *completion) inHeader() {
	n := c.d.lineOf(c.typed.End)
	start := c.d.starts[n]
	if line := c.d.text[start:c.typed.End]; strings.Contains(line, "#") || strings.HasPrefix(line, "---") {
		return
	}
	before := c.takeWord(slices.Collect(token.From(c.d.text[:c.typed.End], start)))
	here := headerKeys()
	for _, name := range c.keysAbove(n) {
		here = here.child(name)
	}
	open := []*key{here} // here is the key whose value the cursor is in
	for i, t := range before {
		switch t.Text {
		case ":":
			here = open[len(open)-1].child(fromEnd(before[:i], 1).Text)
		case "{", "[":
			open = append(open, here)
		case "}", "]":
			open = open[:max(1, len(open)-1)]
			fallthrough
		case ",":
			here = open[len(open)-1]
		}
	}
	switch last := fromEnd(before, 1); {
	case last.Text == ":" && last.End() == c.typed.Start: // a space must come first
	case here.values != nil:
		here.values(c)
	case last.Text != ":":
		for _, k := range here.children {
			c.offer(offer{text: k.name + ":", kind: protocol.CompletionItemKindProperty})
		}
	}
}

// keysAbove returns the keys that line n is nested in, the outermost first.
func (c *completion) keysAbove(n int) (path []string) {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }
	limit := depth(c.d.text[c.d.starts[n]:c.typed.End])
	for n--; n >= c.f.line && limit > 0; n-- {
		line, _, _ := strings.Cut(c.d.line(n), "#")
		if text := strings.TrimSpace(line[depth(line):]); text != "" && depth(line) < limit {
			if limit = depth(line); strings.HasSuffix(text, ":") {
				path = append(path, strings.TrimSuffix(text, ":"))
			}
		}
	}
	slices.Reverse(path)
	return path
}

// A key has either keys under it, or values.
type key struct {
	name     string
	children []*key
	values   func(*completion) // nil if they cannot be listed
}

// child returns an empty key for a name that k lacks.
func (k *key) child(name string) *key {
	if i := slices.IndexFunc(k.children, func(c *key) bool { return c.name == name }); i >= 0 {
		return k.children[i]
	}
	return &key{}
}

func headerKeys() *key {
	root := &key{}
	syntax.MapHeader(&keyLister{last: root}, &syntax.Header{Function: &mir.Function{}})
	return root
}

// A keyLister is a [syntax.Mapper] that asks for every key, and one item of every list.
type keyLister struct {
	open []*key
	last *key
}

func (l *keyLister) Key(name string, _ syntax.Presence, _ bool) bool {
	parent := l.open[len(l.open)-1]
	l.last = &key{name: name}
	parent.children = append(parent.children, l.last)
	return true
}

func (l *keyLister) BeginMap(written.Style, *written.Keys, *mir.Pos) { l.open = append(l.open, l.last) }
func (l *keyLister) EndMap()                                         { l.open = l.open[:len(l.open)-1] }
func (l *keyLister) BeginList(written.Style, int) int                { return 1 }

func (l *keyLister) words(words ...string) {
	l.last.values = func(c *completion) { c.keywords(words...) }
}
func (l *keyLister) symbols(k kind) { l.last.values = func(c *completion) { c.symbols(nil, k) } }

func (l *keyLister) Bool(*bool)                    { l.words("true", "false") }
func (l *keyLister) StackID(*mir.StackID)          { l.words(syntax.StackIDs...) }
func (l *keyLister) Word(_ *uint8, words []string) { l.words(words...) }
func (l *keyLister) VirtReg(*mir.Reg)              { l.symbols(virtual) }
func (l *keyLister) Block(**mir.Block)             { l.symbols(block) }
func (l *keyLister) StackObject(**mir.StackObject) { l.symbols(stack) }
func (l *keyLister) RegClass(mir.Reg)              { l.last.values = func(c *completion) { c.classes(nil) } }
func (l *keyLister) AnyReg(r *mir.Reg)             { l.PhysReg(r) }
func (l *keyLister) PhysReg(*mir.Reg) {
	l.last.values = func(c *completion) { c.physicalRegisters(nil) }
}

func (l *keyLister) Register(list []mir.Reg, i int, spell func(syntax.Mapper, *mir.Reg)) {
	spell(l, &list[i])
}

func (l *keyLister) Object(list []*mir.StackObject, i int, spell func(syntax.Mapper, **mir.StackObject)) {
	spell(l, &list[i])
}

func (*keyLister) Item()                          {}
func (*keyLister) EndList()                       {}
func (*keyLister) Int(*int64, int)                {}
func (*keyLister) Uint(*uint64, int)              {}
func (*keyLister) ID(*int)                        {}
func (*keyLister) Align(*uint64, int)             {}
func (*keyLister) RegFlag(*string)                {}
func (*keyLister) Text(*string)                   {}
func (*keyLister) MetadataNode(*mir.MetadataNode) {}
func (*keyLister) AllocaName(*string)             {}
func (*keyLister) Setting(*mir.Setting)           {}
func (*keyLister) RegID(*mir.Reg)                 {}
func (*keyLister) Body()                          {}

func (*keyLister) Metadata(nodes []mir.Metadata, _ string) []mir.Metadata { return nodes }
