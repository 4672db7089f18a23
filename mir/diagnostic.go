package mir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity tells an error from advice.
type Severity uint8

const (
	Error   Severity = iota // the input cannot be used
	Warning                 // the input is accepted, but is surely not what was meant
	Remark                  // a pass explains a decision
)

// String returns the word that introduces such a diagnostic.
func (s Severity) String() string { return [...]string{"error", "warning", "remark"}[s] }

// A Diagnostic is one finding about the input.
type Diagnostic struct {
	Source   *Source
	Pos      Pos
	End      Pos // just after what Pos points at; NoPos if that is not known
	Severity Severity
	Message  string
	Fix      string // what to do about it; "" if that is not known

	// Unsupported marks an error that is no fault of the input: a pass does not
	// handle what it asks for.
	Unsupported bool

	edits *[]Edit // a pointer, so that diagnostics can be compared
}

// An Edit replaces the text of a Source from Pos up to End.
type Edit struct {
	Pos, End Pos
	Text     string
}

// Edits returns the changes to d.Source that carry out d.Fix, if that is mechanical.
func (d *Diagnostic) Edits() []Edit {
	if d.edits == nil {
		return nil
	}
	return *d.edits
}

// WithEdits sets d's edits, which must not overlap, and returns d.
func (d *Diagnostic) WithEdits(edits []Edit) *Diagnostic {
	if d.edits = nil; len(edits) > 0 {
		d.edits = &edits
	}
	return d
}

// Position returns where d points.
func (d *Diagnostic) Position() Position { return d.Source.Position(d.Pos) }

// Error returns d on one line, as FILE:LINE:COLUMN: SEVERITY: MESSAGE.
func (d *Diagnostic) Error() string {
	text := fmt.Sprintf("%s: %s", d.Severity, d.Message)
	if d.Source == nil {
		return text
	}
	return fmt.Sprintf("%s: %s", d.Position(), text)
}

// WithFix sets d's fix and returns d.
func (d *Diagnostic) WithFix(format string, args ...any) *Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// Errorf returns an error about the place pos in f, or about f as a whole if
// pos is NoPos.
func (f *Function) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Pos: cmp.Or(pos, f.Pos), Message: fmt.Sprintf(format, args...)}
	if f.Module != nil {
		d.Source = f.Module.Source
	}
	return d
}

// Unsupportedf is like Errorf, for valid input that a pass does not handle.
func (f *Function) Unsupportedf(pos Pos, format string, args ...any) *Diagnostic {
	d := f.Errorf(pos, format, args...)
	d.Unsupported = true
	return d
}

// Diagnostics is a list of findings. As an error, it holds at least one of
// severity Error.
type Diagnostics []*Diagnostic

// Error returns the diagnostics, a line each.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns ds if it holds an error, and nil otherwise.
func (ds Diagnostics) Err() error {
	if slices.ContainsFunc(ds, func(d *Diagnostic) bool { return d.Severity == Error }) {
		return ds
	}
	return nil
}

// Sort puts ds in source order.
func (ds Diagnostics) Sort() {
	slices.SortStableFunc(ds, func(a, b *Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
}
