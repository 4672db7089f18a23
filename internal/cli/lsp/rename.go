package lsp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
)

// renamable is mentionAt for a symbol whose name is the file's to choose.
func (d *document) renamable(p protocol.Position) (mention, []mention, error) {
	m, scope, found := d.mentionAt(d.offset(p))
	switch {
	case !found:
		return m, nil, errors.New("there is no virtual register, block, stack object or global here")
	case m.kind == physical:
		return m, nil, fmt.Errorf("%s is the target's own name", m.symbol)
	case m.kind == global && strings.HasPrefix(m.name, "llvm."):
		return m, nil, fmt.Errorf("%s is LLVM's own name", m.symbol)
	case m.kind == global && isNumber(m.name):
		return m, nil, fmt.Errorf("%s is numbered by its place in the IR module", m.symbol)
	}
	for _, f := range d.functions {
		if touches(f.span, m.whole.Start) || m.kind == global && strings.Contains(d.in(f.span), m.name) {
			if _, sound := d.headers(f); !sound {
				return m, nil, fmt.Errorf("the header at line %d cannot be read, and may mention %s", f.line+1, m.symbol)
			}
		}
	}
	return m, scope, nil
}

func (d *document) prepareRename(p protocol.PrepareRenameParams) (*protocol.RangeWithPlaceholder, error) {
	m, _, err := d.renamable(p.Position)
	if err != nil {
		return nil, err
	}
	return &protocol.RangeWithPlaceholder{Range: d.rangeOf(m.whole), Placeholder: m.name}, nil
}

func (d *document) rename(p protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	old, scope, err := d.renamable(p.Position)
	if err != nil {
		return nil, err
	}
	renamed, err := newName(old.kind, p.NewName)
	if err != nil || renamed == old.symbol {
		return nil, err
	}
	mentions := only(scope, old.symbol)
	if old.kind == global {
		scope = d.mentionsOfGlobal(renamed)
	}
	if taken := only(scope, renamed); taken != nil {
		return nil, fmt.Errorf("%s is taken: see line %d", renamed, d.lineOf(taken[0].whole.Start)+1)
	}
	var edits []mir.Edit
	var body span
	if old.kind == virtual {
		body = d.body(d.functionAt(old.whole.Start))
	}
	for _, m := range mentions {
		if m.kind != virtual || isNumber(renamed.name) || touches(body, m.whole.Start) {
			edits = append(edits, replace(m.own, renamed.name))
			continue
		} else if m.entry == nil {
			return nil, fmt.Errorf("line %d of the header mentions %s, and can take only a number", d.lineOf(m.whole.Start)+1, m.symbol)
		}
		more, err := d.undeclare(m, mentions, body)
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	if err := d.confirm(edits); err != nil {
		return nil, fmt.Errorf("%s cannot become %s: %w", old.symbol, renamed, err)
	}
	return d.workspaceEdit(d.textEdits(d.lines, edits)), nil
}

// newName takes a name with or without its prefix.
func newName(k kind, name string) (symbol, error) {
	name = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(name), "%"), strings.TrimPrefix(string(k), "%"))
	isWord := syntax.IsWord(name) && (syntax.IsLetter(name[0]) || name[0] == '_')
	switch {
	case k == global && (!isWord || strings.HasPrefix(name, "llvm.")):
		return symbol{}, errors.New("a global's name starts with a letter or _, but not with llvm., and goes on with letters, digits and _ - . $")
	case k == virtual && !isNumber(name) && (!isWord || strings.Contains(name, ".")):
		return symbol{}, errors.New("a register's name is a number, or starts with a letter or _ and goes on with letters, digits and _ - $")
	case k != global && k != virtual && !isNumber(name):
		return symbol{}, fmt.Errorf("what follows %s is a number; a name after that is the IR's", k)
	}
	return named(k, name), nil
}

// undeclare takes a register out of the header's list, which has only numbered ones,
// and sees to it that the body states its class.
func (d *document) undeclare(declared mention, mentions []mention, body span) ([]mir.Edit, error) {
	for item := range declared.entry.Items() {
		if item.Key != "id" && item.Key != "class" && (item.Kind == miryaml.Scalar && item.Value != "" || item.Len > 0) {
			return nil, fmt.Errorf("%s has %s: in the header, which only a numbered register can have", declared.symbol, item.Key)
		}
	}
	first, last := d.lineOf(declared.entry.Offset), d.lineOf(declared.entry.End-1)
	if strings.TrimSpace(d.text[d.starts[first]:declared.entry.Offset]) != "-" || last+1 == len(d.starts) {
		return nil, fmt.Errorf("first give the entry of %s under registers: a line of its own", declared.symbol)
	}
	edits := []mir.Edit{replace(between(d.starts[first], d.starts[last+1]), "")}

	inBody := slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return !touches(body, m.whole.Start) })
	if len(inBody) == 0 {
		return nil, fmt.Errorf("%s is only in the header, which cannot declare a name", declared.symbol)
	} else if !slices.ContainsFunc(inBody, func(m mention) bool { return m.shape != "" && m.shape[0] != '(' }) {
		end := append(definitions(inBody), inBody...)[0].whole.End
		if strings.HasPrefix(d.text[end:], ".") { // a sub-register index
			end += token.WordLen(d.text[end:])
		}
		edits = append(edits, replace(between(end, end), ":"+declared.shape))
	}
	return edits, nil
}

// confirm refuses edits that add an error.
func (d *document) confirm(edits []mir.Edit) error {
	text, err := edit.Apply(d.text, edits)
	if err != nil {
		return err
	}
	trial := *d
	trial.setText(text)
	trial.check()
	before, after := d.errors(), trial.errors()
	if len(after) <= len(before) {
		return nil
	}
	added := slices.IndexFunc(after, func(message string) bool { return !slices.Contains(before, message) })
	return errors.New(after[max(added, 0)])
}

func (d *document) errors() (messages []string) {
	for _, f := range d.findings() {
		if *f.Severity == protocol.DiagnosticSeverityError {
			message, _, _ := strings.Cut(f.Message, "\n")
			messages = append(messages, message)
		}
	}
	return messages
}
