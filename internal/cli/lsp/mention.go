package lsp

// Where names are mentioned: in bodies, in headers and in the IR module.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
)

// A kind of symbol is spelled as the prefix of a reference to one.
type kind string

const (
	virtual    kind = "%"
	physical   kind = "$"
	global     kind = "@"
	block      kind = "%bb."
	stack      kind = "%stack."
	fixedStack kind = "%fixed-stack."
	constant   kind = "%const."
	jumpTable  kind = "%jump-table."
)

// A symbol is something with a name, which only for a global holds beyond its function.
type symbol struct {
	kind kind
	name string // decoded; a number has no leading zeros
}

func (s symbol) String() string {
	if s.kind == global && !isNumber(s.name) {
		return string(syntax.AppendName([]byte(global), s.name))
	}
	return string(s.kind) + s.name
}

func isNumber(name string) bool { return name != "" && token.DigitsLen(name) == len(name) }

func named(k kind, name string) symbol {
	if isNumber(name) {
		name = cmp.Or(strings.TrimLeft(name, "0"), "0")
	}
	return symbol{k, name}
}

type role uint8

const (
	uses     role = iota
	declares      // a register's entry in the header, or a function's name: there
	defines
)

// A mention is a place that names a symbol.
type mention struct {
	symbol
	role  role
	whole span // %bb.3.entry
	own   span // the 3 of that, which a rename replaces

	shape string        // of a register, what is stated here: gr32, _(s32), (s32)
	entry *miryaml.Node // of a table in the header, if this is its id:
}

// mentionOf returns the mention that t is, if it is one.
func mentionOf(t token.Token) (m mention, ok bool) {
	m.whole = spanOf(t)
	take := func(k kind, skip, size int) (mention, bool) {
		m.symbol, m.own = named(k, irlex.Unquote(t.Text[skip:skip+size])), between(t.Start+skip, t.Start+skip+size)
		return m, size > 0
	}
	switch t.Kind {
	case token.VirtReg, token.PhysReg, token.Global:
		return take(kind(t.Text[:1]), 1, len(t.Text)-1)
	case token.Label:
		m.role = defines
		return take(block, len("bb."), token.DigitsLen(t.Text[len("bb."):]))
	case token.Block, token.Stack, token.Reference:
		for _, k := range [...]kind{block, stack, fixedStack, constant, jumpTable} {
			if rest, found := strings.CutPrefix(t.Text, string(k)); found {
				return take(k, len(k), token.DigitsLen(rest))
			}
		}
	}
	return m, false
}

// mentionsIn returns those in f, in order.
func (d *document) mentionsIn(f *function) []mention {
	var all []mention
	headers, _ := d.headers(f)
	for _, h := range headers {
		all = d.appendHeader(all, h.root, "")
	}
	for s := range statements(d.text, d.body(f)) {
		all = d.appendStatement(all, s)
	}
	slices.SortStableFunc(all, func(a, b mention) int { return cmp.Compare(a.whole.Start, b.whole.Start) })
	return all
}

type header struct {
	root     *miryaml.Node
	comments []span
}

// headers reads what stands before f's body and after it, and reports whether both could be read.
func (d *document) headers(f *function) (list []header, sound bool) {
	body, sound := d.body(f), true
	for _, part := range [...]span{between(f.Start, body.Start), between(body.End, f.End)} {
		var yaml miryaml.Reader
		root, fault := yaml.Read(d.text, part)
		if fault != nil { // the lines before it still tell something
			sound = false
			root, _ = yaml.Read(d.text, between(part.Start, max(part.Start, d.starts[d.lineOf(min(fault.Offset, part.End))])))
		}
		if root != nil {
			list = append(list, header{root, yaml.Comments})
		}
	}
	return list, sound
}

// tableKind returns what the ids number in the list under a key.
func tableKind(key string) kind {
	return map[string]kind{"registers": virtual, "stack": stack, "fixedStack": fixedStack, "constants": constant, "entries": jumpTable}[key]
}

// appendHeader adds the mentions under n. table is the key of the list that n is in.
func (d *document) appendHeader(all []mention, n *miryaml.Node, table string) []mention {
	for item := range n.Items() {
		at := between(item.Offset, item.End)
		inner := at
		if item.Quoted {
			inner = between(at.Start+1, at.End-1)
		}
		switch {
		case item.Kind != miryaml.Scalar:
			all = d.appendHeader(all, item, cmp.Or(item.Key, n.Key))
		case item.Key == "name" && table == "":
			all = append(all, mention{symbol: symbol{global, item.Value}, role: declares, whole: at, own: at})
		case item.Key == "callee":
			all = append(all, mention{symbol: symbol{global, item.Value}, whole: at, own: at})
		case item.Key == "id" && tableKind(table) != "":
			m := mention{symbol: named(tableKind(table), item.Value), role: defines, whole: inner, own: inner, entry: n}
			if m.kind == virtual {
				if m.role = declares; n.Item("class") != nil {
					m.shape = n.Item("class").Value
				}
			}
			all = append(all, m)
		case item.Key != "name":
			all = d.appendTokens(all, inner)
		}
	}
	return all
}

// appendTokens adds the mentions in a piece of MIR that stands in quotes.
func (d *document) appendTokens(all []mention, part span) []mention {
	for t := range token.From(d.text[:part.End], part.Start) {
		if m, ok := mentionOf(t); ok {
			all = append(all, m)
		}
	}
	return all
}

func (d *document) appendStatement(all []mention, s statement) []mention {
	written := slices.Clone(s.defs)
	for _, o := range s.uses {
		if o.has("def", syntax.ImplicitDef) {
			written = append(written, o)
		}
	}
	for i, t := range s.tokens {
		for len(written) > 0 && written[0].End <= t.Start {
			written = written[1:]
		}
		if t.Kind == token.String && t.Text[0] == '`' { // a constant of the IR
			all = d.appendTokens(all, between(t.Start+1, t.End()))
		} else if m, ok := mentionOf(t); ok {
			if (m.kind == virtual || m.kind == physical) && len(written) > 0 && written[0].Start <= t.Start {
				m.role = defines
			}
			if m.kind == virtual {
				m.shape = d.shapeAfter(s.tokens[i+1:])
			}
			all = append(all, m)
		}
	}
	return all
}

// shapeAfter returns the class or bank, and the type, in the tokens after a register.
func (d *document) shapeAfter(tokens []token.Token) (shape string) {
	if len(tokens) > 1 && tokens[0].Text == "." {
		tokens = tokens[2:]
	}
	if len(tokens) > 1 && tokens[0].Text == ":" {
		shape, tokens = tokens[1].Text, tokens[2:]
	}
	const longestType = len("(<vscale x 4 x s32>)")
	if len(tokens) > 1 && tokens[0].Text == "(" && tokens[1].Text != "tied-def" {
		if end := slices.IndexFunc(tokens[:min(len(tokens), longestType)], func(t token.Token) bool { return t.Text == ")" }); end >= 0 {
			shape += d.text[tokens[0].Start:tokens[end].End()]
		}
	}
	return shape
}

// shapes returns the fullest statement of each virtual register's class and type.
func shapes(mentions []mention) map[symbol]string {
	found := map[symbol]string{}
	for _, m := range mentions {
		if known := found[m.symbol]; strings.HasPrefix(m.shape, "(") && !strings.Contains(known, "(") {
			found[m.symbol] = known + m.shape
		} else if len(m.shape) > len(known) {
			found[m.symbol] = m.shape
		}
	}
	return found
}

// mentionsInIR returns those of globals, in order. A comdat counts as the global of
// its name, which may belong to it without saying so.
func (d *document) mentionsInIR() (all []mention) {
	module, _ := irindex.Scan(d.in(d.ir))
	defined := map[symbol]bool{}
	globals := module.Globals
	for l := irlex.At(d.in(d.ir), 0); l.Kind != irlex.EndOfText; l.Next() {
		if l.Kind != irlex.GlobalName && l.Kind != irlex.ComdatName || l.End-l.Start < 2 {
			continue
		}
		whole := between(d.ir.Start+l.Start, d.ir.Start+l.End)
		m := mention{symbol: named(global, irlex.Unquote(l.Token()[1:])), whole: whole, own: between(whole.Start+1, whole.End)}
		for len(globals) > 0 && globals[0].End <= l.Start {
			globals = globals[1:]
		}
		if len(globals) > 0 && globals[0].Start <= l.Start && l.Kind == irlex.GlobalName && !defined[m.symbol] {
			if g := globals[0]; g.Name == m.name || g.Name == "" && named(global, strconv.Itoa(g.Number)) == m.symbol {
				m.role, defined[m.symbol] = defines, true
			}
		}
		all = append(all, m)
	}
	return all
}

// mentionAt returns the mention under a cursor, and all that share its scope.
func (d *document) mentionAt(offset int) (m mention, scope []mention, found bool) {
	if f := d.functionAt(offset); f != nil {
		scope = d.mentionsIn(f)
	} else if touches(d.ir, offset) {
		scope = d.mentionsInIR()
	}
	for _, candidate := range scope {
		if touches(candidate.whole, offset) {
			m, found = candidate, true
		}
	}
	if found && m.kind == global {
		scope = d.mentionsOfGlobal(m.symbol)
	}
	return m, scope, found
}

// mentionsOfGlobal returns at least those of g, and all in the IR module.
func (d *document) mentionsOfGlobal(g symbol) []mention {
	all := d.mentionsInIR()
	for _, f := range d.functions {
		if text := d.in(f.span); strings.Contains(text, g.name) || strings.Contains(text, `\`) || f.name == g.name {
			all = append(all, only(d.mentionsIn(f), g)...)
		}
	}
	return all
}

func only(mentions []mention, s symbol) (chosen []mention) {
	for _, m := range mentions {
		if m.symbol == s {
			chosen = append(chosen, m)
		}
	}
	return chosen
}

// definitions returns those of a symbol's mentions that define it, or else declare it.
func definitions(mentions []mention) []mention {
	best := declares
	for _, m := range mentions {
		best = max(best, m.role)
	}
	return slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return m.role != best })
}
