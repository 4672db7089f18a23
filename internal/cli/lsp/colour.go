package lsp

// Semantic tokens.

import (
	"cmp"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
)

// A colour is an index in the legend.
type colour uint8

const (
	asComment colour = iota
	asKeyword
	asOpcode
	asVirtual
	asPhysical
	asBlock
	asObject
	asGlobal
	asType
	asNumber
	asString
	asKey
	plain
)

func legend() protocol.SemanticTokensLegend {
	return protocol.SemanticTokensLegend{
		TokenTypes:     []string{"comment", "keyword", "function", "variable", "enumMember", "namespace", "parameter", "macro", "type", "number", "string", "property"},
		TokenModifiers: []string{},
	}
}

// A painter collects coloured spans, in any order.
type painter struct {
	d       *document
	strokes []stroke
}

type stroke struct {
	span
	colour colour
}

func (d *document) allColours(protocol.SemanticTokensParams) (protocol.SemanticTokens, error) {
	return d.colours(between(0, len(d.text))), nil
}

func (d *document) someColours(p protocol.SemanticTokensRangeParams) (protocol.SemanticTokens, error) {
	return d.colours(between(d.offset(p.Range.Start), d.offset(p.Range.End))), nil
}

func (d *document) colours(part span) protocol.SemanticTokens {
	overlaps := func(s span) bool { return s.Start < part.End && part.Start < s.End }
	p, done := &painter{d: d}, d.ir.End
	p.hashComments(between(0, d.ir.Start))
	if overlaps(d.ir) {
		p.module()
	}
	for _, f := range d.functions {
		p.hashComments(between(done, f.Start))
		if done = f.End; overlaps(f.span) {
			p.function(f)
		}
	}
	p.hashComments(between(done, len(d.text)))
	slices.SortStableFunc(p.strokes, func(a, b stroke) int { return cmp.Compare(a.Start, b.Start) })

	data := []protocol.UInteger{}
	var previous protocol.Position
	done = 0
	for _, s := range p.strokes {
		if !overlaps(s.span) || s.Start < done {
			continue
		}
		r := d.rangeOf(s.span)
		if r.Start.Line != previous.Line {
			previous.Character = 0
		}
		data = append(data, r.Start.Line-previous.Line, r.Start.Character-previous.Character, r.End.Character-r.Start.Character, protocol.UInteger(s.colour), 0)
		previous, done = r.Start, s.End
	}
	return protocol.SemanticTokens{Data: data}
}

// paint cuts s at the ends of lines, which not every client lets a token cross.
func (p *painter) paint(s span, c colour) {
	for line := range strings.Lines(p.d.in(s)) {
		if size := len(strings.TrimSuffix(line, "\n")); size > 0 && c != plain {
			p.strokes = append(p.strokes, stroke{between(s.Start, s.Start+size), c})
		}
		s.Start += len(line)
	}
}

// comments paints those that start with mark, in a gap that has no strings.
func (p *painter) comments(gap span, mark byte) {
	for line := range strings.Lines(p.d.text[gap.Start:max(gap.Start, gap.End)]) {
		if at := strings.IndexByte(line, mark); at >= 0 {
			p.paint(between(gap.Start+at, gap.Start+len(line)), asComment)
		}
		gap.Start += len(line)
	}
}

func (p *painter) hashComments(gap span) { p.comments(gap, '#') }

func (p *painter) module() {
	colours := map[irlex.Kind]colour{
		irlex.Word: asKeyword, irlex.Label: asBlock, irlex.Quoted: asString, irlex.GlobalName: asGlobal, irlex.LocalName: asVirtual, irlex.MetadataName: asObject,
	}
	base, done := p.d.ir.Start, p.d.ir.Start
	for l := irlex.At(p.d.in(p.d.ir), 0); l.Kind != irlex.EndOfText; l.Next() {
		p.comments(between(done, base+l.Start), ';')
		done = base + l.End
		if c, known := colours[l.Kind]; known {
			if first := l.Text[l.Start]; c == asKeyword && (syntax.IsDigit(first) || first == '-') {
				c = asNumber
			} else if c == asKeyword && l.AtType() {
				c = asType
			}
			p.paint(between(base+l.Start, done), c)
		}
	}
	p.comments(between(done, p.d.ir.End), ';')
}

func (p *painter) function(f *function) {
	headers, _ := p.d.headers(f)
	for _, h := range headers {
		p.keys(h.root)
		for _, comment := range h.comments {
			p.paint(comment, asComment)
		}
		for _, m := range p.d.appendHeader(nil, h.root, "") {
			p.paint(m.whole, colourOfKind(m.kind))
		}
	}
	body := p.d.body(f)
	for t := range token.From(p.d.text[:body.End], body.Start) {
		if t.Kind == token.Comment || t.Kind == token.Aside {
			p.paint(spanOf(t), asComment)
		}
	}
	for s := range statements(p.d.text, body) {
		for i, t := range s.tokens {
			p.paint(spanOf(t), colourOf(s, i))
		}
	}
}

func (p *painter) keys(n *miryaml.Node) {
	for item := range n.Items() {
		if item.Key != "" && strings.HasPrefix(p.d.text[item.KeyOffset:], item.Key) {
			p.paint(between(item.KeyOffset, item.KeyOffset+len(item.Key)), asKey)
		}
		p.keys(item)
	}
}

func colourOfKind(k kind) colour {
	switch k {
	case virtual:
		return asVirtual
	case physical:
		return asPhysical
	case block:
		return asBlock
	case global:
		return asGlobal
	}
	return asObject
}

func colourOf(s statement, i int) colour {
	t := s.tokens[i]
	if m, ok := mentionOf(t); ok {
		return colourOfKind(m.kind)
	}
	switch t.Kind {
	case token.Word:
		isType := strings.ContainsAny(t.Text[:1], "sp") && isNumber(t.Text[1:])
		if t == s.opcode {
			return asOpcode
		} else if isType || fromEnd(s.tokens[:i], 1).Text == ":" {
			return asType
		}
		return asKeyword
	case token.Number:
		return asNumber
	case token.String:
		return asString
	case token.Symbol:
		return asGlobal
	case token.Reference, token.Metadata:
		return asObject
	}
	return plain
}
