package ir

import (
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

type printer struct {
	strings.Builder
	madeUp map[Value]Name // for the values of the current function that have no name
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// paragraph leaves an empty line before a list of n things.
func (p *printer) paragraph(n int) {
	if n > 0 && p.Len() > 0 {
		p.WriteByte('\n')
	}
}

// String returns the text of the module. Values keep their names and numbers.
func (m *Module) String() string {
	var p printer
	p.setting("source_filename =", m.SourceName)
	p.setting("target datalayout =", m.DataLayout)
	p.setting("target triple =", m.Triple)
	p.paragraph(len(m.Asm))
	for _, line := range m.Asm {
		p.printf("module asm %s\n", irconst.Quote(line))
	}
	p.namedTypes(m)
	p.paragraph(len(m.Comdats))
	for _, line := range m.Comdats {
		p.printf("%s\n", line)
	}
	p.paragraph(len(m.Globals))
	for _, g := range m.Globals {
		p.global(g)
	}
	for _, f := range m.Functions {
		p.paragraph(1)
		p.function(f)
	}
	p.paragraph(len(m.AttributeGroups))
	for _, group := range m.AttributeGroups {
		p.printf("attributes %s = {%s }\n", group.Name, group.Attrs.spaced())
	}
	p.paragraph(len(m.Metadata))
	for _, node := range m.Metadata {
		p.printf("%s = %s\n", node.Name, node.Text)
	}
	return p.String()
}

func (p *printer) setting(key, value string) {
	if value != "" {
		p.printf("%s %s\n", key, irconst.Quote(value))
	}
}

func (p *printer) namedTypes(m *Module) {
	p.paragraph(len(m.Types))
	for _, named := range m.Types {
		if named.Body == nil {
			p.printf("%%%s = type opaque\n", named.Name)
		} else {
			p.printf("%%%s = type %s\n", named.Name, named.Body)
		}
	}
}

func (a Attr) String() string {
	switch {
	case a.Type != nil:
		return a.Name + "(" + a.Type.String() + ")"
	case a.Arg == "":
		return a.Name
	case a.joint == spaced:
		return a.Name + " " + a.Arg
	case a.joint == assigned:
		return a.Name + "=" + a.Arg
	}
	return a.Name + "(" + a.Arg + ")"
}

// spaced returns the attributes with a space before each.
func (as Attrs) spaced() string {
	var b strings.Builder
	for _, a := range as {
		b.WriteString(" " + a.String())
	}
	return b.String()
}

func (p *printer) attachments(separator string, list []Attachment) {
	for _, a := range list {
		p.printf("%s%s %s", separator, a.Kind, a.Node)
	}
}

func (p *printer) global(g *Global) {
	p.printf("@%s =%s %s %s", g.Name, g.Prefix.spaced(), g.Kind, g.ValueType)
	switch {
	case g.Init == nil:
	case g.Kind == Variable || g.Kind == ReadOnly:
		p.printf(" %s", g.Init.ValueString())
	case len(g.Init.Operands()) > 0: // here, an expression goes without its type
		p.printf(", %s", g.Init.ValueString())
	default:
		p.printf(", %s", g.Init)
	}
	var last Attrs // groups and string attributes
	for _, attr := range g.Attrs {
		if attr.Name[0] == '#' || attr.Name[0] == '"' {
			last = append(last, attr)
		} else {
			p.printf(", %s", attr)
		}
	}
	p.attachments(", ", g.Attachments)
	p.printf("%s\n", last.spaced())
}

func (p *printer) function(f *Function) {
	hasBody := len(f.Blocks) > 0
	if hasBody {
		p.makeUpNames(f)
		p.WriteString("define")
	} else {
		p.WriteString("declare")
		p.attachments(" ", f.Attachments)
	}
	var params []string
	for _, param := range f.Params {
		text := param.Type.String() + param.Attrs.spaced()
		if hasBody {
			text += " " + p.value(param)
		}
		params = append(params, text)
	}
	if f.Variadic {
		params = append(params, "...")
	}
	p.printf("%s %s @%s(%s)%s", f.Prefix.spaced(), f.Result, f.Name, strings.Join(params, ", "), f.Attrs.spaced())
	if hasBody {
		p.attachments(" ", f.Attachments)
		p.WriteString(" {\n")
		p.body(f)
		p.WriteByte('}')
	}
	p.WriteByte('\n')
}

func (p *printer) body(f *Function) {
	implied := 0 // the number that the first block has if its label is left out
	for _, param := range f.Params {
		if n, ok := param.Name.Number(); ok {
			implied = n + 1
		}
	}
	for i, block := range f.Blocks {
		p.paragraph(i)
		if n, ok := block.Name.Number(); i > 0 || !ok || n != implied {
			p.printf("%s:\n", p.value(block)[1:])
		}
		for _, instr := range block.Instrs {
			p.instr(instr)
		}
	}
}

// makeUpNames names the values that a pass added. They get no numbers, because
// the others would then change theirs, which a blockaddress may hold.
func (p *printer) makeUpNames(f *Function) {
	taken := map[Name]bool{}
	var nameless []Value
	note := func(v Value, name Name) {
		if taken[name] = true; name == (Name{}) && !IsVoid(TypeOf(v)) {
			nameless = append(nameless, v)
		}
	}
	for _, param := range f.Params {
		note(param, param.Name)
	}
	for _, block := range f.Blocks {
		note(block, block.Name)
		for _, instr := range block.Instrs {
			note(instr, instr.Name)
		}
	}
	p.madeUp = map[Value]Name{}
	for n := 0; len(nameless) > 0; n++ {
		if name := (Name{Text: fmt.Sprint("t", n)}); !taken[name] {
			p.madeUp[nameless[0]], nameless = name, nameless[1:]
		}
	}
}
