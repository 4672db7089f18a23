package view

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// A note is a diagnostic, and the line of a listing that it is shown under.
type note struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Fix      string `json:"fix,omitempty"`
	Where    string `json:"where,omitempty"`
	Source   string `json:"source,omitempty"`  // the line of the input, if Line is noLine
	Line     int    `json:"line"`              // or noLine
	Column   int    `json:"column,omitempty"`  // from 1, if the listing is the source
	Removed  bool   `json:"removed,omitempty"` // Line is of the listing before
}

const noLine = -1

func newNote(d *mir.Diagnostic) note {
	n := note{Severity: d.Severity.String(), Message: d.Message, Fix: d.Fix, Line: noLine}
	if d.Source != nil {
		n.Where, n.Source = d.Position().String(), strings.TrimSpace(d.Source.Line(d.Position().Line))
	}
	return n
}

// placedNote puts d on its line, or failing that on the line that the pass removed.
func placedNote(d *mir.Diagnostic, now, earlier places) note {
	n := newNote(d)
	if line, ok := now.find(d); ok {
		n.Line, n.Source = line, ""
	} else if line, ok := earlier.find(d); ok {
		n.Line, n.Source, n.Removed = line, "", true
	}
	return n
}

// unread returns the file of the first finding that has a line, in the guise of a
// function, or nil. The rest are the findings that are not shown in it.
func unread(findings mir.Diagnostics) (file *function, rest mir.Diagnostics) {
	var source *mir.Source
	s := stage{Name: "source"}
	for _, d := range findings {
		if at := d.Position(); at.Line == 0 || source != nil && d.Source != source {
			rest = append(rest, d)
		} else {
			n := newNote(d)
			source, n.Line, n.Column, n.Source = d.Source, at.Line-1, at.Column, ""
			s.Notes = append(s.Notes, n)
		}
	}
	if source == nil {
		return nil, rest
	}
	text := &listing{Lines: strings.Split(source.Text, "\n"), IsSource: true}
	return &function{Name: source.Name, Stages: []stage{s}, Listings: []*listing{text}}, rest
}

// places says which line of a listing comes from which place in the input.
type places struct {
	source *mir.Source
	lines  map[mir.Pos]int
}

func (p places) add(pos mir.Pos, line int) {
	if _, taken := p.lines[pos]; !taken && pos != mir.NoPos {
		p.lines[pos] = line
	}
}

// find returns the line with d's position, or else with another on the same line of the input.
func (p places) find(d *mir.Diagnostic) (line int, ok bool) {
	if d.Source != p.source || p.source == nil || d.Pos == mir.NoPos {
		return 0, false
	} else if line, ok = p.lines[d.Pos]; ok {
		return line, true
	}
	text := p.source.Text
	start := strings.LastIndexByte(text[:min(int(d.Pos)-1, len(text))], '\n') + 1
	for i := start; !ok && i < len(text) && text[i] != '\n'; i++ {
		line, ok = p.lines[mir.Pos(i+1)]
	}
	return line, ok
}
