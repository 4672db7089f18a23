package mirparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/mir"
)

// A problem is an error whose fix has yet to be worked out. Finding the nearest
// name is slow, and only the first maxErrors problems are shown.
type problem struct {
	pos     mir.Pos
	message string
	fix     advice    // or nil
	repeats []mir.Pos // where the same mistake is made again
}

// A remedy says what to do about a problem. If that is mechanical, it is to write
// new for old at the problem's place.
type remedy struct{ text, old, new string }

// advice works out a remedy, which may be empty.
type advice func() remedy

func advise(format string, args ...any) advice {
	return func() remedy { return remedy{text: fmt.Sprintf(format, args...)} }
}

// by adds that the advice is followed by writing new for old.
func (a advice) by(old, new string) advice {
	return func() remedy { return remedy{a().text, old, new} }
}

// respell advises to write new for old. The format shows new.
func respell(format, old, new string) advice { return advise(format, new).by(old, new) }

func yamlProblem(err *miryaml.Error) problem {
	return problem{pos: posAt(err.Offset), message: err.Message, fix: advise("%s", err.Fix)}
}

// diagnose turns problems into an error, or nil if there are none.
func diagnose(source *mir.Source, problems []problem) error {
	slices.SortStableFunc(problems, func(a, b problem) int { return cmp.Compare(a.pos, b.pos) })
	var diagnostics mir.Diagnostics
	for i, p := range problems {
		d := &mir.Diagnostic{Source: source, Pos: p.pos, End: edit.End(source, p.pos), Message: p.message}
		diagnostics = append(diagnostics, d)
		if i == maxErrors {
			d.Message = fmt.Sprintf("%d more errors, from here on, are not shown", len(problems)-i)
			break
		}
		if p.fix != nil {
			r := p.fix()
			var edits []mir.Edit
			for _, pos := range slices.Compact(append([]mir.Pos{p.pos}, p.repeats...)) {
				edits = append(edits, edit.Respell(source, pos, r.old, r.new)...)
			}
			d.WithEdits(edits).Fix = r.text
		}
	}
	return diagnostics.Err()
}

// report records an error, after which parsing can go on.
func (p *parser) report(pos mir.Pos, fix advice, format string, args ...any) {
	p.problems = append(p.problems, problem{pos: pos, message: fmt.Sprintf(format, args...), fix: fix})
}

// reportOnce is like report, but passes over a name that the function has already
// been blamed for.
func (p *parser) reportOnce(pos mir.Pos, fix advice, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if i, again := p.reported[message]; again {
		p.problems[i].repeats = append(p.problems[i].repeats, pos)
		return
	}
	p.reported[message] = len(p.problems)
	p.report(pos, fix, "%s", message)
}

// A bailout is what fail panics with, to get back to the enclosing attempt.
type bailout struct{}

// fail records an error and gives up on the line or header value at hand.
func (p *parser) fail(pos mir.Pos, fix advice, format string, args ...any) {
	p.report(pos, fix, format, args...)
	panic(bailout{})
}

// failOnce is to fail what reportOnce is to report.
func (p *parser) failOnce(pos mir.Pos, fix advice, format string, args ...any) {
	p.reportOnce(pos, fix, format, args...)
	panic(bailout{})
}

// attempt runs parse, and reports whether it got through without calling fail.
func (p *parser) attempt(parse func()) (ok bool) {
	defer func() {
		if !ok {
			if r := recover(); r != (bailout{}) {
				panic(r)
			}
		}
	}()
	parse()
	return true
}
