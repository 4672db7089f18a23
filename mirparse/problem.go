package mirparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/mir"
)

// A problem is an error whose fix has yet to be worked out. Finding the nearest
// name is slow, and only the first maxErrors problems are shown.
type problem struct {
	pos     mir.Pos
	message string
	fix     advice // or nil
}

// advice returns what to do about a problem, or "".
type advice func() string

func advise(format string, args ...any) advice {
	return func() string { return fmt.Sprintf(format, args...) }
}

func yamlProblem(err *miryaml.Error) problem {
	return problem{posAt(err.Offset), err.Message, advise("%s", err.Fix)}
}

// diagnose turns problems into an error, or nil if there are none.
func diagnose(source *mir.Source, problems []problem) error {
	slices.SortStableFunc(problems, func(a, b problem) int { return cmp.Compare(a.pos, b.pos) })
	var diagnostics mir.Diagnostics
	for i, p := range problems {
		d := &mir.Diagnostic{Source: source, Pos: p.pos, Message: p.message}
		diagnostics = append(diagnostics, d)
		if i == maxErrors {
			d.Message = fmt.Sprintf("%d more errors, from here on, are not shown", len(problems)-i)
			break
		}
		if p.fix != nil {
			d.Fix = p.fix()
		}
	}
	return diagnostics.Err()
}

// report records an error, after which parsing can go on.
func (p *parser) report(pos mir.Pos, fix advice, format string, args ...any) {
	p.problems = append(p.problems, problem{pos, fmt.Sprintf(format, args...), fix})
}

// reportOnce is like report, but passes over a name that the function has already
// been blamed for.
func (p *parser) reportOnce(pos mir.Pos, fix advice, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !p.reported[message] {
		p.reported[message] = true
		p.report(pos, fix, "%s", message)
	}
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
