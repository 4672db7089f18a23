package lsp

// Keeping the open documents as the editor has them.

import (
	"context"
	"fmt"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/driver"
)

func (s *server) document(uri protocol.DocumentUri) (*document, error) {
	if d := s.documents[uri]; d != nil {
		return d, nil
	}
	return nil, fmt.Errorf("%s is not open", uri)
}

func (s *server) didOpen(ctx context.Context, p protocol.DidOpenTextDocumentParams) error {
	d := &document{uri: p.TextDocument.URI, version: p.TextDocument.Version, spec: s.reader.Target}
	d.setText(p.TextDocument.Text)
	s.documents[d.uri] = d
	return s.readAfresh(ctx, d)
}

type didChangeParams struct {
	TextDocument protocol.VersionedTextDocumentIdentifier  `json:"textDocument"`
	Changes      []protocol.TextDocumentContentChangeEvent `json:"contentChanges"`
}

func (s *server) didChange(ctx context.Context, p didChangeParams) error {
	d, err := s.document(p.TextDocument.URI)
	if err != nil {
		return err
	}
	d.version = p.TextDocument.Version
	d.setText(d.saved.changed(p.Changes))
	d.check()
	return s.publish(ctx, d)
}

func (s *server) didSave(ctx context.Context, p about) error {
	d, err := s.document(p.TextDocument.URI)
	if err != nil {
		return err
	}
	return s.readAfresh(ctx, d)
}

func (s *server) didClose(ctx context.Context, p about) error {
	delete(s.documents, p.TextDocument.URI)
	return s.publish(ctx, &document{uri: p.TextDocument.URI})
}

// readAfresh decides whose MIR d is, which may take a run of llc: too much for each key.
func (s *server) readAfresh(ctx context.Context, d *document) error {
	d.spec = s.reader.SpecFor(ctx, driver.Input{Name: d.uri, Text: []byte(d.text)})
	if d.spec.File != "" { // it may have changed
		d.surroundings = surroundings{}
	}
	d.check()
	return s.publish(ctx, d)
}

func (s *server) publish(ctx context.Context, d *document) error {
	params := protocol.PublishDiagnosticsParams{URI: d.uri, Diagnostics: []protocol.Diagnostic{}}
	if s.documents[d.uri] != nil && d.version >= 0 {
		params.Version = new(protocol.UInteger(d.version))
	}
	for _, f := range d.findings() {
		params.Diagnostics = append(params.Diagnostics, f.Diagnostic)
	}
	return s.conn.Notify(ctx, protocol.ServerTextDocumentPublishDiagnostics, params)
}
