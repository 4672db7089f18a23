package irindex

import (
	"fmt"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// Scan indexes the text of a module. It reports only faults that LLVM is sure
// to refuse too, and indexes all that it can in spite of them.
func Scan(text string) (*Module, []Error) {
	s := scanner{
		lexer:  lex(text),
		bodies: newBodySkipper(text),
		module: &Module{
			Text:     text,
			named:    map[string]*Global{},
			numbered: map[int]*Global{},
			types:    map[string]string{},
			groups:   map[int][]attribute{},
			metadata: newMetadataTable(text),
		},
	}
	for s.Kind != irlex.EndOfText {
		if s.Kind == irlex.MetadataName {
			s.Resume(s.module.metadata.addLines(text, s.Start))
		}
		s.entity()
	}
	if s.OpenQuote > 0 {
		s.errors = append(s.errors, Error{s.OpenQuote - 1, "this string has no closing quote"})
	}
	return s.module, s.errors
}

type scanner struct {
	lexer
	module     *Module
	bodies     bodySkipper
	nextNumber int // of the next unnamed global
	errors     []Error
}

// errorf reports a fault, unless an unterminated string has caused it.
func (s *scanner) errorf(offset int, format string, args ...any) {
	if s.OpenQuote == 0 {
		s.errors = append(s.errors, Error{offset, fmt.Sprintf(format, args...)})
	}
}

// atEntity reports whether a top-level entity starts here, or the text ends.
func (s *scanner) atEntity() bool {
	switch s.Kind {
	case irlex.EndOfText:
		return true
	case irlex.GlobalName, irlex.LocalName, irlex.MetadataName, irlex.ComdatName, irlex.SummaryName:
		after := irlex.SkipBlank(s.Text, s.End)
		return after < len(s.Text) && s.Text[after] == '='
	case irlex.Word:
		switch s.Token() {
		case "define", "declare", "attributes", "source_filename", "module", "uselistorder", "uselistorder_bb":
			return true
		case "target":
			return s.Peek() != "("
		}
	}
	return false
}

func (s *scanner) entity() {
	start, kind := s.Start, s.Kind
	if !s.atEntity() {
		s.errorf(start, "expected a definition or declaration of LLVM IR, found %.40q", s.Token())
		s.skipToEntity()
		return
	}
	first := s.Take()
	s.Accept("=")
	switch {
	case kind == irlex.MetadataName:
		s.metadataDefinition(start, first)
	case kind == irlex.GlobalName:
		s.variable(start, first)
	case kind == irlex.LocalName:
		s.typeDefinition(start, first)
	case first == "define" || first == "declare":
		s.function(start, first == "define")
	case first == "attributes":
		s.attributeGroup(start)
	case first == "target":
		s.targetProperty(start)
	case first == "source_filename":
		s.Next()
	default:
		s.skipToEntity()
	}
}

func (s *scanner) skipToEntity() {
	for !s.atEntity() {
		s.skipGroup()
	}
}

// skipGroup is skip, with an error for a bracket that is never closed.
func (s *scanner) skipGroup() {
	if start := s.Start; s.Kind != irlex.EndOfText && !s.Skip() {
		s.errorf(start, "this '%c' is never closed", s.Text[start])
	}
}

// target (triple | datalayout) = "text"
func (s *scanner) targetProperty(start int) {
	property := s.Take()
	hasValue := s.Accept("=") && s.Kind == irlex.Quoted
	switch {
	case hasValue && property == "triple":
		s.module.Triple = irlex.Unquote(s.Take())
	case hasValue && property == "datalayout":
		s.module.DataLayout = irlex.Unquote(s.Take())
	default:
		s.errorf(start, `expected 'target triple = "..."' or 'target datalayout = "..."'`)
		s.skipToEntity()
	}
}

// %name = type body
func (s *scanner) typeDefinition(start int, token string) {
	if !s.Accept("type") {
		s.errorf(start, "%s is outside any function, so it can only name a type", token)
		s.skipToEntity()
		return
	}
	bodyStart := s.Start
	s.skipToEntity()
	name := irlex.Unquote(token[1:])
	// %0 and %"0" are different types, though they share a key here.
	if _, defined := s.module.types[name]; !defined {
		s.module.types[name] = s.Since(bodyStart)
	} else if _, isNumber := irlex.Decimal(name); !isNumber {
		s.errorf(start, "type %s is defined twice", token)
	}
}

// attributes #N = { attribute... }
func (s *scanner) attributeGroup(start int) {
	n, ok := s.takeGroupNumber()
	if !ok || !s.Accept("=") || !s.Accept("{") {
		s.errorf(start, "expected 'attributes #N = { ... }'")
		s.skipToEntity()
		return
	}
	for !s.Accept("}") {
		if s.atEntity() {
			s.errorf(start, "attribute group #%d has no closing '}'", n)
			return
		}
		s.module.groups[n] = append(s.module.groups[n], s.takeAttribute())
	}
}

// @name = keyword... (global | constant | alias | ifunc) ...
func (s *scanner) variable(start int, token string) {
	g := &Global{Start: start, module: s.module}
	for !s.atEntity() && !s.Is("global") && !s.Is("constant") && !s.Is("alias") && !s.Is("ifunc") {
		s.skipGroup()
	}
	switch {
	case s.atEntity():
		s.errorf(start, "%s needs one of 'global', 'constant', 'alias' and 'ifunc'", token)
	case s.Is("alias"):
		g.Kind = Alias
	case s.Is("ifunc"):
		g.Kind = IFunc
	}
	s.skipToEntity()
	g.End = s.Previous
	s.define(g, start, token)
}

// (define | declare) keyword... type @name ( parameters ) property... [ { body } ]
func (s *scanner) function(start int, isDefinition bool) {
	for s.Kind != irlex.GlobalName && !s.atEntity() {
		s.skipGroup()
	}
	if s.Kind != irlex.GlobalName || s.Peek() != "(" {
		s.errorf(start, "this function needs a name and parameters, as in @f()")
		s.skipToEntity()
		return
	}
	g := &Global{Kind: Func, Start: start, module: s.module}
	g.Function = &Function{Global: g, IsDefinition: isDefinition}
	name := s.Token()
	s.define(g, s.Start, name)
	s.Next()
	if isDefinition {
		s.skipToBody()
	} else {
		s.skipToEntity()
	}
	g.Function.headerEnd, g.End = s.Previous, s.Previous
	if isDefinition {
		s.body(g, name)
	}
}

// skipToBody steps over the rest of a header, which may have braces of its own.
func (s *scanner) skipToBody() {
	for !s.Is("{") && !s.atEntity() {
		switch {
		case s.Accept("prefix"), s.Accept("prologue"), s.Accept("personality"):
			s.takeType()
			s.takeConstant()
		case s.Kind == irlex.MetadataName:
			s.takeMetadata()
		default:
			s.skipGroup()
		}
	}
}

func (s *scanner) body(g *Global, name string) {
	if !s.Is("{") {
		s.errorf(g.Start, "the definition of %s has no body; write 'declare' or add '{ ... }'", name)
		return
	}
	end, closed := s.bodies.skip(s.End)
	if !closed {
		s.errorf(s.Start, "the body of %s has no closing '}'", name)
	}
	g.End = end
	s.Resume(end)
}

// define names g after its token and enters it in the module.
func (s *scanner) define(g *Global, offset int, token string) {
	m := s.module
	number, isNumbered := irlex.Decimal(token[1:])
	if token == `@""` {
		number, isNumbered = s.nextNumber, true
		token = "@" + strconv.Itoa(number)
	}
	name := irlex.Unquote(token[1:])
	switch {
	case isNumbered && m.numbered[number] == nil:
		g.Number, m.numbered[number] = number, g
		s.nextNumber = number + 1
	case !isNumbered && m.named[name] == nil:
		g.Name, g.Number, m.named[name] = name, -1, g
	default:
		s.errorf(offset, "%s is defined twice", token)
		return
	}
	m.Globals = append(m.Globals, g)
}

// !name = [distinct] node
func (s *scanner) metadataDefinition(start int, token string) {
	nodeStart := s.Start
	s.Accept("distinct")
	if s.Kind != irlex.MetadataName || s.atEntity() {
		s.errorf(start, "expected a metadata node after '%s ='", token)
		s.skipToEntity()
	} else if _, closed := s.takeMetadata(); !closed {
		s.errorf(start, "the metadata node %s is never closed", token)
	}
	n, isNumbered := irlex.Decimal(token[1:])
	switch {
	case token == "!llvm.module.flags":
		s.module.moduleFlags = append(s.module.moduleFlags, s.Since(nodeStart))
	case isNumbered && !s.module.metadata.add(n, span{nodeStart, max(nodeStart, s.Previous)}):
		s.errorf(start, "%s is defined twice", token)
	}
}
