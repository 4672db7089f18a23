package lsp

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/miryaml"
)

// A span is a range of byte offsets.
type span = miryaml.Span

func between(start, end int) span { return span{Start: start, End: end} }

// touches reports whether a cursor at the offset is in s, or just after it.
func touches(s span, offset int) bool { return s.Start <= offset && offset <= s.End }

// lines converts between byte offsets in a text and the protocol's positions, whose
// columns count UTF-16 units and whose lines end in LF, CRLF or CR.
type lines struct {
	text   string
	starts []int
	margin int // columns that the editor has before the text: 1 for a byte order mark

	// The last answer of position, so that a long line is counted only once.
	lastOffset, lastColumn int
}

func newLines(text string) *lines {
	l := &lines{text: text, starts: make([]int, 1, strings.Count(text, "\n")+1)}
	hasCR, end := strings.Contains(text, "\r"), 0
	for line := range strings.Lines(text) {
		for i := 0; hasCR && i < len(line); i++ {
			if line[i] == '\r' && line[i+1:] != "\n" {
				l.starts = append(l.starts, end+i+1)
			}
		}
		if end += len(line); line[len(line)-1] == '\n' {
			l.starts = append(l.starts, end)
		}
	}
	return l
}

func (l *lines) lineOf(offset int) int { return sort.SearchInts(l.starts, offset+1) - 1 }

// line returns line n, without its end.
func (l *lines) line(n int) string {
	end := len(l.text)
	if n+1 < len(l.starts) {
		end = l.starts[n+1]
	}
	return strings.TrimRight(l.text[l.starts[n]:end], "\r\n")
}

func (l *lines) in(s span) string { return l.text[s.Start:s.End] }

// offset takes a position past the end of its line, or of the text, for that end.
func (l *lines) offset(p protocol.Position) int {
	if int(p.Line) >= len(l.starts) {
		return len(l.text)
	}
	start, line, column := l.starts[p.Line], l.line(int(p.Line)), int(p.Character)
	if p.Line == 0 {
		column -= l.margin
	}
	for i, r := range line {
		if column -= utf16.RuneLen(r); column < 0 {
			return start + i
		}
	}
	return start + len(line)
}

func (l *lines) position(offset int) protocol.Position {
	offset = min(max(offset, 0), len(l.text))
	line := l.lineOf(offset)
	if l.lastOffset <= l.starts[line] || l.lastOffset > offset {
		l.lastOffset, l.lastColumn = l.starts[line], 0
	}
	for _, r := range l.text[l.lastOffset:offset] {
		l.lastColumn += utf16.RuneLen(r)
	}
	l.lastOffset = offset
	column := l.lastColumn
	if line == 0 {
		column += l.margin
	}
	return protocol.Position{Line: protocol.UInteger(line), Character: protocol.UInteger(column)}
}

func (l *lines) rangeOf(s span) protocol.Range {
	return protocol.Range{Start: l.position(s.Start), End: l.position(s.End)}
}

// changed returns the text after the changes, each of which applies to the result of
// the one before. A run that goes up the file, as a rename does, is made in one pass.
func (l *lines) changed(changes []protocol.TextDocumentContentChangeEvent) string {
	var pieces []string // of the new text after l.text[:kept], the last first
	kept := len(l.text)
	join := func() string {
		pieces = append(pieces, l.text[:kept])
		slices.Reverse(pieces)
		return strings.Join(pieces, "")
	}
	for _, c := range changes {
		if c.Range == nil {
			pieces, kept = []string{c.Text}, 0
			continue
		}
		if pieces != nil && max(l.offset(c.Range.Start), l.offset(c.Range.End)) >= kept {
			l = newLines(join())
			pieces, kept = nil, len(l.text)
		}
		start := l.offset(c.Range.Start)
		end := max(start, l.offset(c.Range.End))
		pieces, kept = append(pieces, l.text[end:kept], c.Text), start
	}
	return join()
}
