package ir

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/mir"
)

// reader builds a module by recursive descent. Its parser sees one statement at a time.
type reader struct {
	*Module
	irconst.Parser
	unsupported bool        // the parser's error is about valid input
	rest        irlex.Lexer // at the next statement

	typeCache  map[string]*Type
	constCache map[string]*irconst.Constant
	constants  []placedConstant // each distinct one, to check when all names are known
	defined    map[symbol]bool
	mentions   []mention
	scope      *scope                     // of the function being read
	skipped    map[string]*mir.Diagnostic // nil unless functions may be
}

type placedConstant struct {
	*irconst.Constant
	pos mir.Pos
}

// symbol is a global, type, attribute group or metadata node, however it is spelled.
type symbol struct {
	sigil byte
	name  Name
}

func symbolOf(token string) symbol { return symbol{token[0], irconst.ParseName(token)} }

type mention struct {
	token  string
	offset int
}

// Parse reads a module. An error is a [mir.Diagnostics].
func Parse(source *mir.Source) (*Module, error) { return parse(source, nil) }

// ParsePartly is like Parse, but makes a declaration of each function that it cannot
// read to the end. skipped says why, by the function's name.
func ParsePartly(source *mir.Source) (m *Module, skipped map[string]*mir.Diagnostic, err error) {
	skipped = map[string]*mir.Diagnostic{}
	m, err = parse(source, skipped)
	return m, skipped, err
}

func parse(source *mir.Source, skipped map[string]*mir.Diagnostic) (*Module, error) {
	m := &Module{
		Source: source, symbols: map[Name]Symbol{}, types: map[Name]*NamedType{},
		groups: map[string]*AttributeGroup{},
	}
	m.Layout, _ = irconst.ParseLayout("")
	r := &reader{
		Module: m, rest: irlex.At(source.Text, 0), typeCache: map[string]*Type{},
		constCache: map[string]*irconst.Constant{}, defined: map[symbol]bool{}, skipped: skipped,
	}
	r.OnTypeName = func() { r.mention(&r.Lexer) }
	for r.advance() {
		r.readEntity()
	}
	if r.check(); r.Err != nil {
		return nil, mir.Diagnostics{r.fault()}
	}
	return m, nil
}

func (r *reader) fault() *mir.Diagnostic {
	fault := r.Errorf(mir.Pos(r.Err.Offset+1), "%s", r.Err.Message)
	fault.Unsupported = r.unsupported
	return fault
}

func (r *reader) pos() mir.Pos { return mir.Pos(r.Start + 1) }

func (r *reader) fail(pos mir.Pos, format string, args ...any) { r.Fail(int(pos)-1, format, args...) }

func (r *reader) refuse(pos mir.Pos, what string) {
	r.unsupported = r.unsupported || r.Err == nil
	r.fail(pos, "%s is not supported in LLVM IR input", what)
}

func isNodeNumber(token string) bool {
	return len(token) > 1 && token[0] == '!' && '0' <= token[1] && token[1] <= '9'
}

// mention notes that the current token of l must be defined somewhere.
func (r *reader) mention(l *irlex.Lexer) {
	r.mentions = append(r.mentions, mention{l.Token(), l.Start})
}

// define reads the name that the statement at pos defines.
func (r *reader) define(pos mir.Pos, kind irlex.Kind) string {
	token := r.ExpectKind(kind)
	if r.Err == nil {
		if r.defined[symbolOf(token)] {
			r.fail(pos, "'%s' is defined twice", token)
		}
		r.defined[symbolOf(token)] = true
	}
	return token
}

func (r *reader) readEntity() {
	switch pos, first := r.pos(), r.Token(); {
	case first == "define" || first == "declare":
		r.readFunction()
	case first == "source_filename" || first == "target" || first == "module":
		r.readSetting()
	case r.Accept("attributes"):
		r.What = "attribute group"
		group := &AttributeGroup{Name: r.define(pos, irlex.GroupName)}
		r.Expect("=", "{")
		group.Attrs = r.attrs()
		r.Expect("}")
		r.AttributeGroups, r.groups[group.Name] = append(r.AttributeGroups, group), group
	case r.Kind == irlex.GlobalName:
		r.readGlobal()
	case r.Kind == irlex.LocalName:
		r.readNamedType()
	case r.Kind == irlex.ComdatName:
		r.What = "comdat"
		r.Comdats = append(r.Comdats, oneLine(r.Text[r.Start:]))
		r.Expect(first, "=", "comdat")
		r.ExpectKind(irlex.Word)
	case r.atMetadataName():
		r.readMetadataNode()
	case strings.HasPrefix(first, "uselistorder"):
		r.refuse(pos, "'"+first+"'")
	case r.Kind == irlex.SummaryName:
		r.refuse(pos, "a ThinLTO summary")
	default:
		r.fail(pos, "unexpected '%.40s' outside a function", r.Shown())
	}
}

// ( source_filename = | target triple = | target datalayout = | module asm ) "text"
func (r *reader) readSetting() {
	r.What = "line"
	text := func(before ...string) string {
		r.Expect(before...)
		return irlex.Unquote(r.ExpectKind(irlex.Quoted))
	}
	switch first := r.Take(); {
	case first == "source_filename":
		r.SourceName = text("=")
	case first == "module":
		r.Asm = append(r.Asm, text("asm"))
	case r.Accept("triple"):
		r.Triple = text("=")
	default:
		r.Expect("datalayout", "=")
		pos := r.pos()
		r.DataLayout = text()
		var err error
		if r.Layout, err = irconst.ParseLayout(r.DataLayout); err != nil {
			r.fail(pos, "%v", err)
		}
	}
}

// !name = [ distinct ] node
func (r *reader) readMetadataNode() {
	r.What = "metadata"
	name := r.Token()
	if isNodeNumber(name) {
		r.define(r.pos(), irlex.MetadataName)
	} else {
		r.Next()
	}
	r.Expect("=")
	distinct := ""
	if r.Accept("distinct") {
		distinct = "distinct "
	}
	r.Metadata = append(r.Metadata, &MetadataNode{name, distinct + r.node()})
}

// %name = type ( opaque | struct )
func (r *reader) readNamedType() {
	r.What = "type"
	named := &NamedType{Pos: r.pos()}
	named.Name = irconst.ParseName(r.define(named.Pos, irlex.LocalName))
	r.Expect("=", "type")
	if pos := r.pos(); !r.Accept("opaque") {
		named.Body = r.typ()
		if r.ExpectEnd(); named.Body.Kind != irconst.StructType {
			r.refuse(pos, "a name for a type that is not a struct")
		}
	}
	r.Types, r.types[named.Name] = append(r.Types, named), named
}

// @name = attribute... ( global | constant ) type [ value ] trailer
// @name = attribute... ( alias | ifunc ) type , [ type ] value trailer
func (r *reader) readGlobal() {
	r.What = "global"
	g := &Global{Header: Header{Pos: r.pos()}}
	name := r.define(g.Pos, irlex.GlobalName)
	r.Expect("=")
	g.Name, g.Prefix = irconst.ParseName(name), r.attrs()
	g.Kind = GlobalKind(max(slices.Index(globalKindNames[:], r.Token()), 0))
	r.Expect(g.Kind.String())
	if g.ValueType = r.typ(); g.Kind == Alias || g.Kind == IFunc {
		pointer := Pointer()
		if r.Expect(","); r.AtType() {
			pointer = r.typ()
		}
		g.Init = r.constant(pointer)
	} else if r.atValue() {
		g.Init = r.constant(g.ValueType)
	}
	if g.Attrs, g.Attachments = r.trailer(); g.Init == nil && !g.Prefix.Has("external") && !g.Prefix.Has("extern_weak") {
		r.fail(g.Pos, "'%s' needs an initializer, or the word 'external'", name)
	}
	r.AddGlobal(g)
}
