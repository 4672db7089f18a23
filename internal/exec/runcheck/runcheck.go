// Package runcheck holds a module to the results that its source's comments promise:
//
//	; run: @f(1, 2) == 3
//
// The source is given apart from the module, which may have been made from it by any means.
package runcheck

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/mir"
)

// Lines are the run lines of one source. There is nothing to check if they are nil.
type Lines []line

type line struct {
	source *mir.Source
	start  int    // the offset of text in source
	text   string // what follows the keyword

	call          interp.Call
	written, want lexer.Token // the call and its result in text; the latter may be empty
}

// Source returns the file that the lines are in.
func (lines Lines) Source() *mir.Source { return lines[0].source }

func (l *line) errorf(offset int, format string, args ...any) *mir.Diagnostic {
	return &mir.Diagnostic{Source: l.source, Pos: mir.Pos(l.start + offset + 1), Message: fmt.Sprintf(format, args...)}
}

func (l *line) accepts(result interp.Result) bool {
	return l.want.Value == result.String() || canonical(l.want.Value) == result.String()
}

// Check runs each line on m. pass names the pass that m has just been through, or is ""
// before the first. The error is a mir.Diagnostics.
func (lines Lines) Check(m *mir.Module, pass string, meanings *isa.File) error {
	const record = "if the code is right, add -update to record its result"
	return lines.run(m, pass, meanings, func(l *line, result interp.Result) *mir.Diagnostic {
		switch {
		case l.want.Value == "":
			return l.errorf(l.written.Pos.Offset, "the run line states no result; %s gives %s", l.written.Value, result).WithFix(record)
		case l.accepts(result):
			return nil
		case pass == "":
			return l.errorf(l.want.Pos.Offset, "%s gives %s, not %s", l.written.Value, result, l.want.Value).WithFix(record)
		}
		return l.errorf(l.want.Pos.Offset, "after pass '%s', %s gives %s, not %s", pass, l.written.Value, result, l.want.Value)
	})
}

// run has judge look at the result of each line that has one.
func (lines Lines) run(m *mir.Module, pass string, meanings *isa.File, judge func(*line, interp.Result) *mir.Diagnostic) error {
	if lines == nil {
		return nil
	}
	program, err := interp.Load(m, interp.Options{Meanings: meanings})
	if err != nil {
		return lines[0].failure(pass, err)
	}
	var faults mir.Diagnostics
	for i := range lines {
		if result, err := program.Run(lines[i].call); err != nil {
			faults = append(faults, lines[i].failure(pass, err)...)
		} else if fault := judge(&lines[i], result); fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults.Err()
}

// failure blames the line, and then gives the interpreter's own diagnostics.
func (l *line) failure(pass string, err error) mir.Diagnostics {
	message := l.written.Value + " fails"
	if pass != "" {
		message = fmt.Sprintf("after pass '%s', %s", pass, message)
	}
	causes, _ := errors.AsType[mir.Diagnostics](err)
	reason := err.Error()
	if len(causes) > 0 {
		reason = causes[0].Message
	}
	faults := mir.Diagnostics{l.errorf(l.written.Pos.Offset, "%s: %s", message, reason)}
	for _, cause := range causes {
		if cause.Pos != mir.NoPos {
			faults = append(faults, cause)
		}
	}
	return faults
}

// Corrections are the changes that make a source's run lines true.
type Corrections []correction

type correction struct {
	line     int // from 1
	old, new string
}

// Correct returns what m says of the results that are wrong or missing. m should have
// been through no pass, or a pass's bug would become the expectation.
func (lines Lines) Correct(m *mir.Module, meanings *isa.File) (corrections Corrections, err error) {
	err = lines.run(m, "", meanings, func(l *line, result interp.Result) *mir.Diagnostic {
		at, text := l.want.Pos.Offset, result.String()
		if l.want.Value == "" {
			at, text = l.written.Pos.Offset+len(l.written.Value), " == "+text
		} else if l.accepts(result) {
			return nil
		}
		number := l.source.Position(mir.Pos(l.start)).Line
		corrections = append(corrections, correction{number, l.text, l.text[:at] + text + l.text[at+len(l.want.Value):]})
		return nil
	})
	return corrections, err
}

// Apply makes the corrections in the source as it was saved, whatever its line ends.
func (corrections Corrections) Apply(saved string) string {
	lines := strings.Split(saved, "\n")
	for _, c := range corrections {
		lines[c.line-1] = strings.Replace(lines[c.line-1], keyword+c.old, keyword+c.new, 1)
	}
	return strings.Join(lines, "\n")
}
