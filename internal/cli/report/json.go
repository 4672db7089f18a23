package report

import (
	"encoding/json"
	"io"

	"github.com/mirrun/mirrun/mir"
)

// A record is a diagnostic as an editor gets it. Its keys are part of the command line.
type record struct {
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Fix      string `json:"fix,omitempty"`
}

// JSON writes each diagnostic as one object on a line of its own.
func JSON(out io.Writer, ds ...*mir.Diagnostic) {
	encoder := json.NewEncoder(out)
	for _, d := range ds {
		at := d.Position()
		encoder.Encode(record{at.File, at.Line, at.Column, d.Severity.String(), d.Message, d.Fix})
	}
}
