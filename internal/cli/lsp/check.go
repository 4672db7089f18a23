package lsp

// Diagnostics, without reading again the functions that have not changed.
//
// The parser is given an abridged file, in which such a function is blank but for its
// name. The others can still refer to it, and every line keeps its number:
//
//	name: f              name: f
//	body: |
//	  bb.0:        =>
//	    RET64
//	---                  ---
//	name: edited         name: edited
//	body: |              body: |

import (
	"errors"
	"slices"
	"sort"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// A finding is a diagnostic, and the edits, if any, that carry out its fix.
type finding struct {
	protocol.Diagnostic
	fix   string
	edits []protocol.TextEdit
}

// A verdict is what was found in a function.
type verdict struct {
	settled   bool // it holds until the function or its surroundings change
	found     []finding
	subtarget *targets.Target // nil unless the function has been parsed
}

// surroundings is all that a verdict depends on outside its function.
type surroundings struct {
	spec, runLine targets.Spec
	ir, names     string
}

// movedBy returns v for a function that has moved down by some lines.
func (v verdict) movedBy(lines int) verdict {
	if lines == 0 {
		return v
	}
	move := func(r *protocol.Range) {
		r.Start.Line += protocol.UInteger(lines)
		r.End.Line += protocol.UInteger(lines)
	}
	v.found = slices.Clone(v.found)
	for i := range v.found {
		f := &v.found[i]
		move(&f.Range)
		f.edits = slices.Clone(f.edits)
		for j := range f.edits {
			move(&f.edits[j].Range)
		}
		if strings.Contains(f.Message, "line ") { // it may cite one by number
			v.settled = false
		}
	}
	return v
}

func (d *document) findings() []finding {
	all := slices.Clone(d.general)
	for _, f := range d.functions {
		all = append(all, f.found...)
	}
	return all
}

// check brings the findings up to date.
func (d *document) check() {
	d.unsettle()
	text, places := d.abridge()
	m, err := mirparse.Parse(d.uri, text, mirparse.Options{Target: d.spec})
	faults, inSource := errors.AsType[mir.Diagnostics](err)
	if err != nil && !inSource {
		faults = mir.Diagnostics{{Message: err.Error()}}
	}
	abridged := &lines{}
	convert := func(fault *mir.Diagnostic) finding {
		if abridged.starts == nil {
			abridged = newLines(string(text))
			abridged.margin = d.margin
		}
		return d.finding(abridged, fault)
	}
	// owner returns the index of the function that has pos, or -1.
	owner := func(pos mir.Pos) int {
		i := sort.Search(len(places), func(i int) bool { return places[i].End >= int(pos)-1 })
		if i == len(places) || !touches(places[i], int(pos)-1) {
			return -1
		}
		return i
	}

	d.general = nil
	if m == nil || d.moduleIsCutShort() { // the functions keep their verdicts until that is mended
		for _, fault := range faults {
			if m == nil || owner(fault.Pos) == 0 {
				d.general = append(d.general, convert(fault))
			}
		}
		if m != nil {
			d.target, d.functions[0].found = m.Target, nil
		}
		return
	}
	d.target = m.Target

	// The parser stops reporting at some point, which is no earlier than its last error.
	heard := len(d.functions)
	if len(faults) > 0 {
		heard = owner(faults[len(faults)-1].Pos)
	}
	complete := make([]bool, len(d.functions))
	for _, parsed := range m.Functions {
		if i := owner(parsed.Pos); i >= 0 {
			complete[i], d.functions[i].subtarget = true, parsed.Target
		}
	}
	more, err := passes.Pipeline{}.Run(m)
	if bug, isBug := errors.AsType[*passes.InternalError](err); isBug {
		more = append(more, &mir.Diagnostic{Message: bug.Error()})
	}
	faults = append(faults, more...)
	faults.Sort()
	for _, f := range d.functions {
		if !f.settled {
			f.found = nil
		}
	}
	for _, fault := range faults {
		if i := owner(fault.Pos); i < 0 {
			d.general = append(d.general, convert(fault))
		} else if f := d.functions[i]; !f.settled {
			f.found = append(f.found, convert(fault))
		}
	}
	for i, f := range d.functions {
		f.settled = f.settled || d.general == nil && (complete[i] || i < heard)
	}
}

// unsettle marks the functions that must be read again although their text is the same.
func (d *document) unsettle() {
	var names strings.Builder
	count := make(map[string]int, len(d.functions))
	for _, f := range d.functions {
		names.WriteString(f.name + "\n")
		count[f.name]++
	}
	now := surroundings{spec: d.spec, runLine: runline.Target(d.text), ir: d.in(d.ir), names: names.String()}
	changed := now != d.surroundings
	d.surroundings = now
	for _, f := range d.functions {
		if changed || f.name == "" || count[f.name] > 1 || strings.Contains(d.in(f.span), "RUN:") {
			f.settled = false
		}
	}
}

// abridge returns too where each function lies in the result.
func (d *document) abridge() (text []byte, places []span) {
	blank := func(s span) { text = append(text, strings.Repeat("\n", d.lineOf(s.End)-d.lineOf(s.Start))...) }
	copied := 0
	for _, f := range d.functions {
		text = append(text, d.text[copied:f.Start]...)
		start := len(text)
		if copied = f.End; f.settled {
			blank(between(f.Start, f.nameLine.Start))
			text = append(text, d.in(f.nameLine)...)
			blank(between(f.nameLine.End, f.End))
		} else {
			text = append(text, d.in(f.span)...)
		}
		places = append(places, between(start, len(text)))
	}
	return append(text, d.text[copied:]...), places
}

// moduleIsCutShort reports whether a line that lacks its indentation has ended the IR
// early, and so made a nameless function of the rest.
func (d *document) moduleIsCutShort() bool {
	return d.ir.End > 0 && len(d.functions) > 0 && d.functions[0].Start == d.ir.End && d.functions[0].name == ""
}

func (d *document) finding(l *lines, fault *mir.Diagnostic) finding {
	severity := protocol.DiagnosticSeverityInformation
	switch fault.Severity {
	case mir.Error:
		severity = protocol.DiagnosticSeverityError
	case mir.Warning:
		severity = protocol.DiagnosticSeverityWarning
	}
	end := fault.End
	if end == mir.NoPos {
		end = edit.End(fault.Source, fault.Pos)
	}
	return finding{
		Diagnostic: protocol.Diagnostic{
			Range: l.rangeOf(between(int(fault.Pos)-1, int(end)-1)), Severity: &severity, Source: new("mirrun"),
			Message: strings.TrimSpace(fault.Message + "\n" + fault.Fix),
		},
		fix: fault.Fix, edits: d.textEdits(l, fault.Edits()),
	}
}
