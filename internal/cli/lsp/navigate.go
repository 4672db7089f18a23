package lsp

import (
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// mentionsAt returns all mentions of the symbol under a cursor.
func (d *document) mentionsAt(p protocol.Position) []mention {
	m, scope, found := d.mentionAt(d.offset(p))
	if !found {
		return nil
	}
	return only(scope, m.symbol)
}

func (d *document) locations(mentions []mention) []protocol.Location {
	list := make([]protocol.Location, len(mentions))
	for i, m := range mentions {
		list[i] = protocol.Location{URI: d.uri, Range: d.rangeOf(m.whole)}
	}
	return list
}

func (d *document) definition(p protocol.DefinitionParams) ([]protocol.Location, error) {
	return d.locations(definitions(d.mentionsAt(p.Position))), nil
}

func (d *document) references(p protocol.ReferenceParams) ([]protocol.Location, error) {
	mentions := d.mentionsAt(p.Position)
	if !p.Context.IncludeDeclaration {
		mentions = slices.DeleteFunc(mentions, func(m mention) bool { return m.role != uses })
	}
	return d.locations(mentions), nil
}

func (d *document) highlights(p protocol.DocumentHighlightParams) (list []protocol.DocumentHighlight, _ error) {
	kinds := [...]protocol.DocumentHighlightKind{
		uses: protocol.DocumentHighlightKindRead, declares: protocol.DocumentHighlightKindText, defines: protocol.DocumentHighlightKindWrite,
	}
	for _, m := range d.mentionsAt(p.Position) {
		list = append(list, protocol.DocumentHighlight{Range: d.rangeOf(m.whole), Kind: &kinds[m.role]})
	}
	return list, nil
}
