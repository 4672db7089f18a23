package mirparse

import (
	"cmp"
	"math"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/dialect"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// metadata = "!" ID | "!DIExpression" expression | "!DILocation" location | "<" address ">"
func (p *parser) metadata() mir.Metadata { return p.nestedMetadata(0) }

func (p *parser) nestedMetadata(depth int) mir.Metadata {
	pos := p.pos()
	switch {
	case p.peek() == '!' && syntax.IsDigit(p.ahead(1)):
		id := p.metadataID()
		p.checkMetadataID(id, pos)
		return id
	case p.rawPrefix("!DIExpression"):
		p.space()
		return p.expression()
	case p.rawPrefix("!DILocation"):
		if p.space(); depth == miryaml.MaxDepth {
			p.fail(pos, nil, "locations nest more than %d levels deep", depth)
		}
		return p.location(pos, depth+1)
	case p.ahead(1) == '0' && p.accept('<'):
		address := mir.MetadataAddress(p.uint("an address", math.MaxUint64))
		p.expect('>')
		return address
	}
	p.expected("metadata, such as !0")
	return nil
}

func (p *parser) metadataID() mir.MetadataID {
	if !p.rawPrefix("!") {
		p.expected("metadata, such as !0")
	}
	return mir.MetadataID(p.uint("a metadata number", math.MaxUint32))
}

func (p *parser) checkMetadataID(id mir.MetadataID, pos mir.Pos) {
	if _, ok := p.ir.Metadata(int(id)); !ok && !p.metadataNodes[id] {
		p.reportOnce(pos, nil, "the metadata !%d is not defined", id)
	}
}

// metadataOfKind reads metadata that must be a node such as a DILocation.
func (p *parser) metadataOfKind(want string) mir.Metadata {
	pos, node := p.pos(), p.metadata()
	got := want
	switch node := node.(type) {
	case *mir.DIExpression:
		got = "DIExpression"
	case *mir.DILocation:
		got = "DILocation"
	case mir.MetadataID:
		if _, defined := p.ir.Metadata(int(node)); defined {
			got = cmp.Or(p.ir.MetadataKind(int(node)), "tuple")
		}
	}
	if got != want {
		p.report(pos, nil, "expected a %s, but this is a %s", want, got)
	}
	return node
}

// expression = "(" [ term { "," term } ] ")"
func (p *parser) expression() *mir.DIExpression {
	e := new(mir.DIExpression)
	p.list(func() {
		if word := p.peekWord(); strings.HasPrefix(word, "DW_OP_") || strings.HasPrefix(word, "DW_ATE_") {
			p.checkDWARFName(word)
			e.Terms = append(e.Terms, mir.DITerm{Keyword: p.word()})
		} else {
			e.Terms = append(e.Terms, mir.DITerm{Number: p.uint("a DWARF operation or an unsigned number", math.MaxUint64)})
		}
	})
	return e
}

func (p *parser) checkDWARFName(word string) {
	if p.dialect == nil || p.dwarfNames[word] {
		return
	} else if !dialect.IsDWARFName(word) {
		p.failOnce(p.pos(), nearest("", word, dialect.Names()), "DWARF has nothing called %s", word)
	}
	p.dwarfNames[word] = true
}

// location = "(" field ":" value { "," field ":" value } ")"
func (p *parser) location(start mir.Pos, depth int) *mir.DILocation {
	l, hasLine := new(mir.DILocation), false
	p.list(func() {
		pos, field := p.pos(), p.word()
		switch p.expect(':'); field {
		case "line":
			l.Line, hasLine = p.uint("a line number", math.MaxUint32), true
		case "column":
			l.Column = p.uint("a column number", math.MaxUint32)
		case "scope":
			l.Scope = p.nestedMetadata(depth)
		case "inlinedAt":
			l.InlinedAt = p.nestedMetadata(depth)
		case "atomGroup":
			l.AtomGroup = p.uint("a group number", math.MaxUint64)
		case "atomRank":
			l.AtomRank = p.uint("a rank", math.MaxUint8)
		case "isImplicitCode":
			if l.ImplicitCode = p.acceptWord("true"); !l.ImplicitCode {
				p.expectWord("false")
			}
		default:
			fields := []string{"line", "column", "scope", "inlinedAt", "isImplicitCode", "atomGroup", "atomRank"}
			p.fail(pos, oneOf(field, fields), "a DILocation has no field %q", field)
		}
	})
	if !hasLine || l.Scope == nil {
		p.fail(start, nil, "a DILocation needs a line: and a scope:")
	}
	return l
}

// A metadataUse is a reference to a node that may be defined further down.
type metadataUse struct {
	id  mir.MetadataID
	pos mir.Pos
}

// metadataDefinition reads an entry of machineMetadataNodes.
//
//	"!" ID "=" [ "distinct" ] "!{" [ element { "," element } ] "}"
func (p *parser) metadataDefinition(node *mir.MetadataNode) (uses []metadataUse) {
	pos := p.pos()
	if node.ID = p.metadataID(); p.metadataNodes[node.ID] {
		p.fail(pos, nil, "the metadata !%d is defined twice", node.ID)
	}
	if p.metadataNodes == nil {
		p.metadataNodes = map[mir.MetadataID]bool{}
	}
	p.metadataNodes[node.ID] = true
	p.expect('=')
	node.Distinct = p.acceptWord("distinct")
	p.expect('!')
	p.expect('{')
	for more := p.peek() != '}'; more; more = p.accept(',') {
		if p.ahead(1) == '"' && p.rawPrefix("!") {
			node.Elements = append(node.Elements, mir.MetadataElement{Text: p.quoted()})
			continue
		}
		use := metadataUse{pos: p.pos()}
		use.id = p.metadataID()
		uses, node.Elements = append(uses, use), append(node.Elements, mir.MetadataElement{Node: use.id})
	}
	p.expect('}')
	return uses
}
