package lsp

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/require"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/driver"
)

const uri = "file:///f.mir"

const sample = `# RUN: llc -mtriple=x86_64-- -run-pass=none %s -o -
--- |
  @g = global i32 0
  define i32 @f() {
    %slot = alloca i32
    %v = load i32, ptr @g ; not @g
    ret i32 0
  }
  define void @h() { ret void }
...
---
name: f
tracksRegLiveness: true
registers:
  - { id: 0, class: gr32 }
  - { id: 1, class: gr32, preferred-register: '' }
liveins:
  - { reg: '$edi', virtual-reg: '%0' }
stack:
  - { id: 0, name: slot, size: 4 }
jumpTable:
  kind: block-address
  entries:
    - id: 0
      blocks: [ '%bb.1' ]
body: |
  bb.0:
    successors: %bb.1
    liveins: $edi
    %0 = COPY $edi
    %1 = MOV32rm $rip, 1, $noreg, @g, $noreg :: (load (s32) from @g)
    %wide:gr64 = MOV64ri 1 ; %1 stays
    MOV32mr %stack.0.slot, 1, $noreg, 0, $noreg, %1
    JMP_1 %bb.1

  bb.1:
    %2:gr32 = ADD32rr %0, %1, implicit-def dead $eflags
    INLINEASM &"😀", 1 /* sideeffect attdialect */, 12 /* clobber */, implicit-def early-clobber $ecx, 9, %2
    $eax = COPY %2
    RET64 implicit $eax
...
---
name: h
body: |
  bb.0:
    %1:gr64 = MOV64ri @f
    RET64
...
`

func opened(text string) *document {
	d := &document{uri: uri}
	d.spec.Arch = "x86-64"
	d.setText(text)
	d.check()
	return d
}

// at opens the sample with old replaced by new, in which ‸ marks the cursor. If new is
// empty, old has the mark.
func at(t *testing.T, old, new string) (*document, protocol.TextDocumentPositionParams) {
	t.Helper()
	if new == "" {
		old, new = strings.Replace(old, "‸", "", 1), old
	}
	require.Contains(t, sample, old)
	before, after, marked := strings.Cut(strings.Replace(sample, old, new, 1), "‸")
	require.True(t, marked)
	d := opened(before + after)
	return d, protocol.TextDocumentPositionParams{Position: d.position(len(before))}
}

// applied returns the text that an editor has after the edits.
func applied(d *document, edits []protocol.TextEdit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int { return d.saved.offset(a.Range.Start) - d.saved.offset(b.Range.Start) })
	var changes []protocol.TextDocumentContentChangeEvent
	for _, e := range slices.Backward(edits) {
		changes = append(changes, protocol.TextDocumentContentChangeEvent{Range: &e.Range, Text: e.NewText})
	}
	return d.saved.changed(changes)
}

func plainHost() Host {
	return Host{Reader: func(Settings) (*driver.Job, error) { return &driver.Job{}, nil }}
}

// A client talks to a server through a pipe.
type client struct {
	*jsonrpc2.Conn
	published chan protocol.PublishDiagnosticsParams
}

func (c *client) Handle(_ context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) {
	var p protocol.PublishDiagnosticsParams
	if r.Method == protocol.ServerTextDocumentPublishDiagnostics && json.Unmarshal(*r.Params, &p) == nil {
		c.published <- p
	}
}

func connect(t testing.TB, host Host) *client {
	ours, theirs := net.Pipe()
	go Serve(t.Context(), theirs, theirs, io.Discard, host)
	c := &client{published: make(chan protocol.PublishDiagnosticsParams, 1)}
	c.Conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), c)
	require.NoError(t, c.Call(t.Context(), protocol.MethodInitialize, struct{}{}, nil))
	return c
}

// send sends a notification, and returns the diagnostics that follow.
func (c *client) send(t testing.TB, method string, params any) []protocol.Diagnostic {
	require.NoError(t, c.Notify(t.Context(), method, params))
	return (<-c.published).Diagnostics
}

func (c *client) open(t testing.TB, text string) []protocol.Diagnostic {
	return c.send(t, protocol.MethodTextDocumentDidOpen, protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: uri, Text: text}})
}

func (c *client) edit(t testing.TB, r protocol.Range, text string) []protocol.Diagnostic {
	p := didChangeParams{Changes: []protocol.TextDocumentContentChangeEvent{{Range: &r, Text: text}}}
	p.TextDocument.URI = uri
	return c.send(t, protocol.MethodTextDocumentDidChange, p)
}
