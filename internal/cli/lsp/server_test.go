package lsp

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/driver"
)

func TestBadMessagesAndPanicsDoNotEndTheServer(t *testing.T) {
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	call := func(method, params string) string {
		return frame(`{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`)
	}
	exchanges := []struct {
		message string
		code    int64
	}{
		{call("textDocument/hover", "{}"), codeNotInitialized},
		{call("initialize", `{"initializationOptions":{"llc":"panic"}}`), jsonrpc2.CodeInternalError},
		{call("initialize", `{"initializationOptions":[]}`), 0},
		{frame(`{"id":`), jsonrpc2.CodeParseError},
		{frame(""), jsonrpc2.CodeParseError},
		{frame(`[1]`), jsonrpc2.CodeInvalidRequest},
		{frame(`null`), jsonrpc2.CodeInvalidRequest},
		{"Content-Length: 2\r\n\r\n{\"understated\":1}", jsonrpc2.CodeParseError},
		{"Content-Length: x\r\n\r\n" + strings.Repeat("junk", 5000) + "\n" + call("nothing", "{}"), jsonrpc2.CodeMethodNotFound},
		{frame(`{"method":"$/nothing"}`) + call("textDocument/hover", `{"textDocument":1}`), jsonrpc2.CodeInvalidParams},
		{call("textDocument/hover", `{"textDocument":{"uri":"closed"}}`), codeFailed},
		{call("shutdown", "null"), 0},
		{call("textDocument/hover", "{}"), jsonrpc2.CodeInvalidRequest},
	}
	var in, out strings.Builder
	for _, e := range exchanges {
		in.WriteString(e.message)
	}
	in.WriteString(frame(`{"method":"exit"}`) + call("initialize", "{}"))
	host := Host{Reader: func(s Settings) (*driver.Job, error) {
		if s.LLC != "" {
			panic(s.LLC)
		}
		return &driver.Job{}, nil
	}}
	require.NoError(t, Serve(t.Context(), strings.NewReader(in.String()), &out, io.Discard, host))

	answers := &stream{in: bufio.NewReader(strings.NewReader(out.String()))}
	for _, e := range exchanges {
		var answer struct{ Error jsonrpc2.Error }
		require.NoError(t, answers.ReadObject(&answer))
		assert.Equal(t, e.code, answer.Error.Code, "%.80s", e.message)
	}
	assert.Equal(t, io.EOF, answers.ReadObject(new(struct{})))
}

func TestLeavingWithoutShutdownIsAnError(t *testing.T) {
	assert.ErrorContains(t, Serve(t.Context(), strings.NewReader(""), io.Discard, io.Discard, plainHost()), "without a shutdown")
}

func TestClosingClearsDiagnostics(t *testing.T) {
	c := connect(t, plainHost())
	assert.Len(t, c.open(t, strings.Replace(sample, "JMP_1", "JMP_", 1)), 1)
	assert.Empty(t, c.send(t, protocol.MethodTextDocumentDidClose, about{protocol.TextDocumentIdentifier{URI: uri}}))
}

// BenchmarkEdit times a key in the middle of a file, from its message to the diagnostics.
// The keys misspell an opcode, and put it right.
func BenchmarkEdit(b *testing.B) {
	for _, size := range []struct {
		name             string
		functions, lines int
	}{{"5000 lines, one function", 1, 5000}, {"9 MB, 750 functions", 750, 200}, {"9 MB, one function", 1, 145_000}} {
		b.Run(size.name, func(b *testing.B) {
			var text strings.Builder
			text.WriteString("--- |\n  target triple = \"x86_64--\"\n")
			for f := range size.functions {
				fmt.Fprintf(&text, "  define void @f%d() { ret void }\n", f)
			}
			for f := range size.functions {
				fmt.Fprintf(&text, "---\nname: f%d\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    %%0:gr32 = MOV32ri 1\n", f)
				for i := range size.lines {
					fmt.Fprintf(&text, "    %%%d:gr32 = ADD32rr %%%d, %%0, implicit-def dead $eflags\n", i+1, i)
				}
				text.WriteString("    RET64\n")
			}
			c, half := connect(b, plainHost()), text.Len()/2
			require.Empty(b, c.open(b, text.String()))
			offset := half + strings.Index(text.String()[half:], "32rr")
			l := newLines(text.String())
			empty, letter, broken := l.rangeOf(between(offset, offset)), l.rangeOf(between(offset, offset+1)), false
			for b.Loop() {
				if broken = !broken; broken {
					require.Len(b, c.edit(b, empty, "D"), 1)
				} else {
					require.Empty(b, c.edit(b, letter, ""))
				}
			}
			b.ReportMetric(float64(text.Len())/1e6, "MB")
		})
	}
}
