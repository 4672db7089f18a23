package report

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/mir"
)

// A record is a diagnostic as an editor gets it. Its keys are part of the command line.
type record struct {
	File string `json:"file,omitempty"`
	span
	Severity string        `json:"severity"`
	Message  string        `json:"message"`
	Fix      string        `json:"fix,omitempty"`
	Edits    []replacement `json:"edits,omitempty"`
}

type span struct {
	Line      int `json:"line,omitempty"`
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
}

type replacement struct {
	span
	Text string `json:"text"`
}

func newSpan(source *mir.Source, pos, end mir.Pos) span {
	from, to := source.Position(pos), source.Position(end)
	return span{from.Line, from.Column, to.Line, to.Column}
}

// JSON writes each diagnostic as one object on a line of its own.
func JSON(out io.Writer, ds ...*mir.Diagnostic) {
	encoder := json.NewEncoder(out)
	for _, d := range ds {
		at := newSpan(d.Source, d.Pos, cmp.Or(d.End, edit.End(d.Source, d.Pos)))
		r := record{d.Position().File, at, d.Severity.String(), d.Message, d.Fix, nil}
		for _, e := range d.Edits() {
			r.Edits = append(r.Edits, replacement{newSpan(d.Source, e.Pos, e.End), e.Text})
		}
		encoder.Encode(r)
	}
}
