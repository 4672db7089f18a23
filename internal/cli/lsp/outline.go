package lsp

// The shape of a file: its layout, its outline and its folds.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
)

func (d *document) format(protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	text, err := mirfmt.Format(d.uri, []byte(d.text), mirfmt.Options{Target: d.spec})
	if faults, inSource := errors.AsType[mir.Diagnostics](err); inSource {
		return nil, fmt.Errorf("not formatted, for line %d does not parse: %s", faults[0].Position().Line, faults[0].Message)
	} else if err != nil {
		return nil, err
	}
	return d.textEdits(d.lines, edit.Between(d.text, text)), nil
}

// trimmed returns s without the blank lines at its end.
func (d *document) trimmed(s span) span {
	return between(s.Start, s.Start+len(strings.TrimRight(d.in(s), " \t\n")))
}

// blocks returns the extent of each block of f, which starts with its label.
func (d *document) blocks(f *function) (list []span) {
	body := d.body(f)
	for n := d.lineOf(body.Start); n < len(d.starts) && d.starts[n] < body.End && body.Start < body.End; n++ {
		if line := d.line(n); strings.HasPrefix(line[indentOf(line):], "bb.") {
			if len(list) > 0 {
				list[len(list)-1].End = d.starts[n]
			}
			list = append(list, between(d.starts[n]+indentOf(line), body.End))
		}
	}
	return list
}

func (d *document) outline(protocol.DocumentSymbolParams) (list []protocol.DocumentSymbol, _ error) {
	for _, f := range d.functions {
		if f.nameLine == (span{}) {
			continue
		}
		entry := protocol.DocumentSymbol{
			Name: cmp.Or(strings.TrimSpace(f.name), "(no name)"), Kind: protocol.SymbolKindFunction,
			Range: d.rangeOf(d.trimmed(f.span)), SelectionRange: d.rangeOf(d.trimmed(f.nameLine)),
		}
		for _, b := range d.blocks(f) {
			label := between(b.Start, b.Start+token.WordLen(d.in(b)))
			entry.Children = append(entry.Children, protocol.DocumentSymbol{
				Name: d.in(label), Kind: protocol.SymbolKindNamespace, Range: d.rangeOf(d.trimmed(b)), SelectionRange: d.rangeOf(label),
			})
		}
		list = append(list, entry)
	}
	return list, nil
}

func (d *document) folds(protocol.FoldingRangeParams) (list []protocol.FoldingRange, _ error) {
	fold := func(kind protocol.FoldingRangeKind, first, last int) {
		if last > first {
			list = append(list, protocol.FoldingRange{StartLine: protocol.UInteger(first), EndLine: protocol.UInteger(last), Kind: new(string(kind))})
		}
	}
	region := func(s span) { fold(protocol.FoldingRangeKindRegion, d.lineOf(s.Start), d.lineOf(d.trimmed(s).End)) }
	if d.ir.End > 0 {
		region(between(max(d.ir.Start-1, 0), d.ir.End))
	}
	for _, f := range d.functions {
		region(f.span)
		headers, _ := d.headers(f)
		for _, h := range headers {
			for item := range h.root.Items() {
				if item.Len > 0 && item.Key != "" {
					region(between(item.KeyOffset, item.End))
				}
			}
		}
		for _, b := range d.blocks(f) {
			region(b)
		}
	}
	for first, n := 0, 0; n <= len(d.starts); n++ {
		if n == len(d.starts) || !isComment(d.line(n)) {
			fold(protocol.FoldingRangeKindComment, first, n-1)
			first = n + 1
		}
	}
	return list, nil
}

func isComment(line string) bool {
	text := line[indentOf(line):]
	return strings.HasPrefix(text, ";") || strings.HasPrefix(text, "#")
}
