package ir

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// reader builds a module. It keeps the first error, and stops at the end of
// the statement that has it.
type reader struct {
	*Module
	err *mir.Diagnostic

	stream     lexer.Lexer
	pushedBack span
	statement  span

	typeCache  map[string]*Type
	constCache map[string]*irconst.Constant
	constants  []placedConstant // each distinct one, to check when all names are known
	defined    map[string]bool  // the keys of what a mention may name
	mentions   []lexer.Token    // of globals, types and metadata
	scope      *scope           // of the function being read
}

type placedConstant struct {
	*irconst.Constant
	pos mir.Pos
}

// Parse reads a module. An error is a [mir.Diagnostics].
func Parse(source *mir.Source) (*Module, error) {
	m := &Module{
		Source: source, symbols: map[Name]Symbol{}, types: map[Name]*NamedType{},
		groups: map[string]*AttributeGroup{},
	}
	stream, err := tokenRules().LexString("", source.Text)
	if err != nil {
		return nil, mir.Diagnostics{m.Errorf(1, "%v", err)}
	}
	m.Layout, _ = irconst.ParseLayout("")
	r := &reader{
		Module: m, stream: stream, typeCache: map[string]*Type{},
		constCache: map[string]*irconst.Constant{}, defined: map[string]bool{},
	}
	for r.advance() {
		r.readEntity(r.statement)
	}
	r.check()
	if r.err != nil {
		return nil, mir.Diagnostics{r.err}
	}
	return m, nil
}

func (r *reader) fail(pos mir.Pos, format string, args ...any) {
	if r.err == nil {
		r.err = r.Errorf(pos, format, args...)
	}
}

func (r *reader) refuse(pos mir.Pos, what string) {
	if r.err == nil {
		r.err = r.Unsupportedf(pos, "%s is not supported in LLVM IR input", what)
	}
}

// advance moves to the next statement, and reports whether there is one.
func (r *reader) advance() bool {
	r.statement = r.nextStatement()
	for _, token := range r.statement {
		if is(&token, "Global") || isNodeNumber(token.Value) {
			r.mentions = append(r.mentions, token)
		}
	}
	return r.statement != nil
}

func isNodeNumber(token string) bool {
	return len(token) > 1 && token[0] == '!' && '0' <= token[1] && token[1] <= '9'
}

// key returns the one spelling of a name with its sigil.
func key(token string) string { return token[:1] + irconst.ParseName(token).String() }

func (r *reader) define(pos mir.Pos, token string) {
	if r.defined[key(token)] {
		r.fail(pos, "'%s' is defined twice", token)
	}
	r.defined[key(token)] = true
}

func (r *reader) readEntity(s span) {
	switch first := &s[0]; {
	case first.Value == "define" || first.Value == "declare":
		r.readFunction(s)
	case first.Value == "source_filename" || first.Value == "target" || first.Value == "module":
		r.readSetting(s)
	case first.Value == "attributes":
		if syntax := parse(r, groupGrammar(), s, "attribute group"); syntax != nil {
			r.define(s.pos(), syntax.Name)
			r.groups[syntax.Name] = &AttributeGroup{syntax.Name, r.attrs(syntax.Attrs)}
			r.AttributeGroups = append(r.AttributeGroups, r.groups[syntax.Name])
		}
	case is(first, "Global"):
		r.readGlobal(s)
	case is(first, "Local"):
		r.readNamedType(s)
	case is(first, "Comdat"):
		parse(r, comdatGrammar(), s, "comdat")
		r.Comdats = append(r.Comdats, s.String())
	case is(first, "Meta"):
		if syntax := parse(r, metadataNodeGrammar(), s, "metadata"); syntax != nil {
			if isNodeNumber(syntax.Name) {
				r.define(s.pos(), syntax.Name)
			}
			r.Metadata = append(r.Metadata, &MetadataNode{syntax.Name, s[2:].String()})
		}
	case strings.HasPrefix(first.Value, "uselistorder"):
		r.refuse(s.pos(), "'"+first.Value+"'")
	case first.Value == "^":
		r.refuse(s.pos(), "a ThinLTO summary")
	default:
		r.fail(s.pos(), "unexpected '%.40s' outside a function", first.Value)
	}
}

func (r *reader) readSetting(s span) {
	syntax := parse(r, settingGrammar(), s, "line")
	if syntax == nil {
		return
	}
	switch value := irindex.Unquote(syntax.Value); syntax.Key {
	case "source_filename":
		r.SourceName = value
	case "triple":
		r.Triple = value
	case "asm":
		r.Asm = append(r.Asm, value)
	default:
		layout, err := irconst.ParseLayout(value)
		if err != nil {
			r.fail(s[len(s)-1:].pos(), "%v", err)
		}
		r.DataLayout, r.Layout = value, layout
	}
}

func (r *reader) readNamedType(s span) {
	syntax := parse(r, namedTypeGrammar(), s, "type")
	if syntax == nil {
		return
	}
	r.define(s.pos(), syntax.Name)
	named := &NamedType{Pos: s.pos(), Name: irconst.ParseName(syntax.Name)}
	if syntax.Body != nil {
		if named.Body = r.typeOf(syntax.Body.span); named.Body.Kind != irconst.StructType {
			r.refuse(syntax.Body.pos(), "a name for a type that is not a struct")
		}
	}
	r.Types, r.types[named.Name] = append(r.Types, named), named
}

func (r *reader) readGlobal(s span) {
	syntax := parse(r, globalGrammar(), s, "global")
	if syntax == nil {
		return
	}
	r.define(s.pos(), syntax.Name)
	trailer := syntax.Trailer
	g := &Global{Kind: GlobalKind(slices.Index(globalKindNames[:], syntax.Kind+syntax.Link)), Header: Header{
		Pos: s.pos(), Name: irconst.ParseName(syntax.Name), Prefix: r.attrs(syntax.Prefix),
		Attrs:       r.attrs(slices.Concat(trailer.Options, trailer.Attrs, trailer.Groups)),
		Attachments: attachments(trailer.Attachments),
	}}
	if syntax.Link != "" {
		pointer := Pointer()
		if syntax.Pointer != nil {
			pointer = r.typeOf(syntax.Pointer.span)
		}
		g.ValueType, g.Init = r.typeOf(syntax.Linked.span), r.constant(pointer, syntax.Target.span)
	} else if g.ValueType = r.typeOf(syntax.Type.span); syntax.Init != nil {
		g.Init = r.constant(g.ValueType, syntax.Init.span)
	} else if !g.Prefix.Has("external") && !g.Prefix.Has("extern_weak") {
		r.fail(s.pos(), "'%s' needs an initializer, or the word 'external'", syntax.Name)
	}
	r.Globals, r.symbols[g.Name] = append(r.Globals, g), g
}
