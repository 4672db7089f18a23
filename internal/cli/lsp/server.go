// Package lsp is a language server for MIR.
//
// Messages are handled in turn, so a request sees every edit before it. Only tests,
// which take their time, run beside them. Diagnostics come from the parser and the
// verifier. All else works on tokens, and so in a function that does not parse.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/lit/runner"
)

// Settings are an editor's initializationOptions. Its later, per-folder configuration
// is not heeded, since a folder must not choose a program to run.
type Settings struct {
	LLC        string `json:"llc"`
	TargetFile string `json:"targetFile"`
}

// A Host is what the server needs of the command line.
type Host struct {
	// Reader returns the job that reads files. It does so even beside an error, which
	// tells of a setting that it could not follow.
	Reader func(Settings) (*driver.Job, error)

	// Runner returns a runner of tests, with the settings that Reader was given.
	Runner func(validate bool) (*runner.Runner, error)
}

// The codes of errors that the protocol adds to JSON-RPC's.
const (
	codeNotInitialized = -32002
	codeFailed         = -32803
)

type server struct {
	host    Host
	log     *log.Logger
	methods map[string]method
	conn    *jsonrpc2.Conn

	turn      sync.Mutex  // guards what follows, and the documents' contents
	reader    *driver.Job // nil until initialize
	documents map[protocol.DocumentUri]*document
	shutDown  bool
	ended     bool

	tests   sync.WaitGroup
	cancels sync.Map // a context.CancelFunc for the jsonrpc2.ID of each running test
}

// Serve answers a client until it says exit, its input ends or ctx is done.
func Serve(ctx context.Context, in io.Reader, out, errorLog io.Writer, host Host) error {
	s := &server{host: host, log: log.New(errorLog, "mirrun: ", 0), documents: map[protocol.DocumentUri]*document{}}
	s.methods = s.methodTable()
	conn := jsonrpc2.NewConn(ctx, &stream{in: bufio.NewReader(in), out: out}, s, jsonrpc2.SetLogger(s.log))
	<-conn.DisconnectNotify()
	s.turn.Lock() // a message may still be in hand
	s.ended = true
	s.turn.Unlock()
	s.tests.Wait()
	if !s.shutDown {
		return errors.New("the editor left without a shutdown request")
	}
	return nil
}

// A method answers a message. If its result is a task, that gives the answer later.
type method func(ctx context.Context, params json.RawMessage) (result any, err error)

// A task is slow work. It runs out of turn.
type task func(context.Context) error

func (s *server) methodTable() map[string]method {
	return map[string]method{
		protocol.MethodInitialize:    request(s.initialize),
		protocol.MethodShutdown:      notification(func(context.Context, struct{}) error { s.shutDown = true; return nil }),
		protocol.MethodExit:          notification(func(context.Context, struct{}) error { return s.conn.Close() }),
		protocol.MethodCancelRequest: notification(s.cancel),

		protocol.MethodTextDocumentDidOpen:   notification(s.didOpen),
		protocol.MethodTextDocumentDidChange: notification(s.didChange),
		protocol.MethodTextDocumentDidSave:   notification(s.didSave),
		protocol.MethodTextDocumentDidClose:  notification(s.didClose),

		protocol.MethodTextDocumentHover:               query(s, (*document).hover),
		protocol.MethodTextDocumentDefinition:          query(s, (*document).definition),
		protocol.MethodTextDocumentReferences:          query(s, (*document).references),
		protocol.MethodTextDocumentDocumentHighlight:   query(s, (*document).highlights),
		protocol.MethodTextDocumentPrepareRename:       query(s, (*document).prepareRename),
		protocol.MethodTextDocumentRename:              query(s, (*document).rename),
		protocol.MethodTextDocumentCompletion:          query(s, (*document).complete),
		protocol.MethodTextDocumentSignatureHelp:       query(s, (*document).signature),
		protocol.MethodTextDocumentFormatting:          query(s, (*document).format),
		protocol.MethodTextDocumentDocumentSymbol:      query(s, (*document).outline),
		protocol.MethodTextDocumentFoldingRange:        query(s, (*document).folds),
		protocol.MethodTextDocumentSemanticTokensFull:  query(s, (*document).allColours),
		protocol.MethodTextDocumentSemanticTokensRange: query(s, (*document).someColours),
		protocol.MethodTextDocumentCodeAction:          query(s, (*document).actions),
		protocol.MethodTextDocumentCodeLens:            query(s, (*document).lenses),
		protocol.MethodWorkspaceExecuteCommand:         request(s.execute),
	}
}

func capabilities() protocol.ServerCapabilities {
	return protocol.ServerCapabilities{
		TextDocumentSync:           protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: true},
		HoverProvider:              true,
		DefinitionProvider:         true,
		ReferencesProvider:         true,
		DocumentHighlightProvider:  true,
		RenameProvider:             protocol.RenameOptions{PrepareProvider: new(true)},
		CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{"$", "%", "@", ":", "."}},
		SignatureHelpProvider:      &protocol.SignatureHelpOptions{TriggerCharacters: []string{" ", ","}},
		DocumentFormattingProvider: true,
		DocumentSymbolProvider:     true,
		FoldingRangeProvider:       true,
		SemanticTokensProvider:     protocol.SemanticTokensOptions{Legend: legend(), Full: true, Range: true},
		CodeActionProvider:         true,
		CodeLensProvider:           &protocol.CodeLensOptions{},
		ExecuteCommandProvider:     &protocol.ExecuteCommandOptions{Commands: []string{runTest, updateTest, validateTest}},
	}
}

func request[P, R any](answer func(context.Context, P) (R, error)) method {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return answer(ctx, params)
	}
}

func notification[P any](act func(context.Context, P) error) method {
	return request(func(ctx context.Context, params P) (any, error) { return nil, act(ctx, params) })
}

// about is the part of a message that names its document.
type about struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

// query makes a method of a question about an open document.
func query[P, R any](s *server, answer func(*document, P) (R, error)) method {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		return request(func(ctx context.Context, a about) (any, error) {
			d, err := s.document(a.TextDocument.URI)
			if err != nil {
				return nil, err
			}
			return request(func(_ context.Context, params P) (R, error) { return answer(d, params) })(ctx, raw)
		})(ctx, raw)
	}
}

func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.ended {
		return
	} else if s.conn == nil {
		s.conn = conn
	}
	result, err := s.guarded(func() (any, error) { return s.dispatch(ctx, r) })
	slow, isTask := result.(task)
	if !isTask || err != nil {
		s.reply(ctx, r, result, err)
		return
	}
	running, cancel := context.WithCancel(ctx)
	s.cancels.Store(r.ID, cancel)
	s.tests.Go(func() {
		defer cancel()
		_, err := s.guarded(func() (any, error) { return nil, slow(running) })
		s.cancels.Delete(r.ID)
		s.reply(ctx, r, nil, err)
	})
}

func (s *server) dispatch(ctx context.Context, r *jsonrpc2.Request) (any, error) {
	answer := s.methods[r.Method]
	switch {
	case r.Method == protocol.MethodExit:
	case answer == nil && r.Notif:
		return nil, nil
	case s.reader == nil && r.Method != protocol.MethodInitialize:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "initialize must come first"}
	case s.shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "only exit may follow shutdown"}
	case answer == nil:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "there is no method " + r.Method}
	}
	if r.Params == nil || r.Method == protocol.MethodExit || r.Method == protocol.MethodShutdown {
		return answer(ctx, json.RawMessage("null"))
	}
	return answer(ctx, *r.Params)
}

// guarded makes an error of a panic in work.
func (s *server) guarded(work func() (any, error)) (result any, err error) {
	defer func() {
		if r := recover(); r != nil {
			s.log.Printf("internal error: %v\n%s", r, debug.Stack())
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprintf("internal error, which is a bug: %v", r)}
		}
	}()
	return work()
}

// reply ignores a failure to write, after which the input ends too. So does tell.
func (s *server) reply(ctx context.Context, r *jsonrpc2.Request, result any, err error) {
	fault, coded := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case r.Notif && err != nil:
		s.log.Printf("%s: %v", r.Method, err)
	case r.Notif:
	case coded:
		s.conn.ReplyWithError(ctx, r.ID, fault)
	case err != nil:
		s.conn.ReplyWithError(ctx, r.ID, &jsonrpc2.Error{Code: codeFailed, Message: err.Error()})
	default:
		s.conn.Reply(ctx, r.ID, result)
	}
}

func (s *server) tell(ctx context.Context, kind protocol.MessageType, message string) {
	s.conn.Notify(ctx, protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: message})
}

type initializeParams struct {
	Options json.RawMessage `json:"initializationOptions"`
}

func (s *server) initialize(ctx context.Context, p initializeParams) (protocol.InitializeResult, error) {
	var settings Settings
	var malformed, unusable error
	if p.Options != nil && string(p.Options) != "[]" { // as Lua writes an empty table
		malformed = json.Unmarshal(p.Options, &settings)
	}
	s.reader, unusable = s.host.Reader(settings)
	if err := errors.Join(malformed, unusable); err != nil {
		s.tell(ctx, protocol.MessageTypeError, "a setting is ignored: "+err.Error())
	}
	return protocol.InitializeResult{Capabilities: capabilities(), ServerInfo: &protocol.InitializeResultServerInfo{Name: "mirrun"}}, nil
}

type cancelParams struct {
	ID jsonrpc2.ID `json:"id"`
}

func (s *server) cancel(_ context.Context, p cancelParams) error {
	if cancel, running := s.cancels.Load(p.ID); running {
		cancel.(context.CancelFunc)()
	}
	return nil
}
