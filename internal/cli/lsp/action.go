package lsp

// What the user can ask to have done: a fix, or a run of the file as a test.

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/lit/runner"
	"github.com/mirrun/mirrun/internal/text/edit"
)

// The commands. Each takes the URI of an open document.
const (
	runTest      = "mirrun.test"
	updateTest   = "mirrun.update"
	validateTest = "mirrun.validate"
)

// testCommands returns none unless d has a RUN line, whose place it returns too.
func (d *document) testCommands() ([]protocol.Command, protocol.Range) {
	const mark = "RUN:"
	at := strings.Index(d.text, mark)
	if at < 0 {
		return nil, protocol.Range{}
	}
	return []protocol.Command{
		{Title: "Run test", Command: runTest, Arguments: []any{d.uri}},
		{Title: "Update CHECK lines", Command: updateTest, Arguments: []any{d.uri}},
		{Title: "Validate", Command: validateTest, Arguments: []any{d.uri}},
	}, d.rangeOf(between(at, at+len(mark)))
}

func (d *document) lenses(protocol.CodeLensParams) (list []protocol.CodeLens, _ error) {
	commands, at := d.testCommands()
	for _, c := range commands {
		list = append(list, protocol.CodeLens{Range: at, Command: &c})
	}
	return list, nil
}

// actions offers the fixes on the lines of a range, and then the commands.
func (d *document) actions(p protocol.CodeActionParams) (list []protocol.CodeAction, _ error) {
	for _, f := range d.findings() {
		if len(f.edits) > 0 && f.Range.Start.Line <= p.Range.End.Line && p.Range.Start.Line <= f.Range.End.Line {
			list = append(list, protocol.CodeAction{
				Title: f.fix, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
				Diagnostics: []protocol.Diagnostic{f.Diagnostic}, Edit: d.workspaceEdit(f.edits),
			})
		}
	}
	commands, _ := d.testCommands()
	for _, c := range commands {
		// A kind under "source" could be among those that an editor runs on saving.
		list = append(list, protocol.CodeAction{Title: c.Title, Kind: new(c.Command), Command: &c})
	}
	return slices.DeleteFunc(list, func(a protocol.CodeAction) bool {
		isWanted := func(kind protocol.CodeActionKind) bool { return strings.HasPrefix(*a.Kind+".", kind+".") }
		return len(p.Context.Only) > 0 && !slices.ContainsFunc(p.Context.Only, isWanted)
	}), nil
}

type executeParams struct {
	Command   string                 `json:"command"`
	Arguments []protocol.DocumentUri `json:"arguments"`
}

// execute tells of its errors in a message too, since some clients drop the answer.
func (s *server) execute(ctx context.Context, p executeParams) (task, error) {
	t, err := s.prepareTest(p)
	if err != nil {
		s.tell(ctx, protocol.MessageTypeError, err.Error())
	}
	return t, err
}

func (s *server) prepareTest(p executeParams) (task, error) {
	if !slices.Contains([]string{runTest, updateTest, validateTest}, p.Command) || len(p.Arguments) != 1 {
		return nil, fmt.Errorf("want %s, %s or %s, and the URI of a file", runTest, updateTest, validateTest)
	}
	d, err := s.document(p.Arguments[0])
	if err != nil {
		return nil, err
	}
	path, err := d.savedPath()
	if err != nil {
		return nil, err
	}
	r, err := s.host.Runner(p.Command == validateTest)
	if err != nil {
		return nil, err
	}
	if r.Regenerate = p.Command == updateTest; r.Regenerate {
		r.Deliver = s.deliverer(d)
	}
	return func(ctx context.Context) error {
		result := r.Run(ctx, path)
		kind, message := protocol.MessageTypeInfo, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", filepath.Base(path), result.Verdict, result.Reason), ": ")
		if r.Validate != nil {
			message += "\n" + result.Tally.String()
		}
		if result.Verdict == runner.Failed {
			kind, message = protocol.MessageTypeError, message+"\n"+result.Log
		}
		s.tell(ctx, kind, strings.TrimSpace(message))
		return nil
	}, nil
}

// deliverer returns a function that has the editor make d read as an updated test.
func (s *server) deliverer(d *document) func(ctx context.Context, updated string) error {
	asked := d.text
	return func(ctx context.Context, updated string) error {
		s.turn.Lock()
		unchanged := s.documents[d.uri] == d && d.text == asked
		changes := d.workspaceEdit(d.textEdits(d.lines, edit.Between(asked, textfile.Clean(updated))))
		s.turn.Unlock()
		if !unchanged {
			return errors.New("the file was edited while the test ran")
		}
		var answer protocol.ApplyWorkspaceEditResponse
		err := s.conn.Call(ctx, protocol.ServerWorkspaceApplyEdit, protocol.ApplyWorkspaceEditParams{Edit: *changes}, &answer)
		if err == nil && !answer.Applied {
			return errors.New("the editor refused the edit")
		}
		return err
	}
}

// savedPath returns the file that RUN lines will read, if it holds what the editor shows.
func (d *document) savedPath() (string, error) {
	u, err := url.Parse(d.uri)
	if err != nil || u.Scheme != "file" {
		return "", fmt.Errorf("a test must be a file, which %s is not", d.uri)
	}
	path := filepath.FromSlash(u.Path)
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" { // as in /C:/
		path = path[1:]
	}
	if saved, err := textfile.ReadFile(path); err != nil || !textfile.Same(string(saved), d.text) {
		return "", fmt.Errorf("save %s first, for its RUN lines read the file", filepath.Base(path))
	}
	return path, nil
}
