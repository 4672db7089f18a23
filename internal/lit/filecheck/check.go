package filecheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// maxFailures is the most directives that one run reports.
const maxFailures = 20

// A run is the checking of one input. Its methods report a failure and return false.
type run struct {
	Options
	input    *document
	text     string // input.text, in lower case if case is ignored
	vars     variables
	matcher  matcher
	resolved []piece
	findings mir.Diagnostics
	failures int
}

// Check applies s to an input. It returns nothing if the input passes; else, for
// the first failure under each label, an error and the remarks that explain it.
func (s *Script) Check(name, input string) mir.Diagnostics {
	r := &run{Options: s.options, input: newDocument(name, input, s.options.StrictWhitespace), vars: maps.Clone(s.defined)}
	if r.text = r.input.text; r.IgnoreCase {
		r.text = lower(r.text)
	}
	// Each label is found first, and bounds the directives that lead up to it.
	for steps, start := s.steps, 0; len(steps) > 0 && r.failures < maxFailures; {
		region, n := interval{start, len(r.text)}, len(steps)
		if i := slices.IndexFunc(steps, func(s step) bool { return s.kind == label }); i >= 0 {
			found, ok := r.require(steps[i].directive, region)
			if !ok {
				break
			}
			region.end, n = found.end, i+1
		}
		if r.ScopeVariables && len(steps) < len(s.steps) {
			maps.DeleteFunc(r.vars, func(name string, _ value) bool { return name[0] != '$' })
		}
		for i, ok := 0, true; ok && i < n; i++ {
			region.start, ok = r.step(steps[i], region)
		}
		steps, start = steps[n:], region.end
	}
	return r.findings
}

// step checks s in region, and returns where its match ends.
func (r *run) step(s step, region interval) (end int, ok bool) {
	start, nots, ok := r.unordered(s.before, region)
	if !ok {
		return 0, false
	}
	skipped, end := interval{start, start}, start
	for i := range s.count {
		found, ok := r.require(s.directive, interval{end, region.end})
		if !ok {
			return 0, false
		} else if i == 0 {
			skipped.end = found.start
		}
		end = found.end
	}
	if s.kind == next || s.kind == empty || s.kind == same {
		if lines := countLineEnds(r.text[skipped.start:skipped.end]); lines > 1 || (lines == 0) != (s.kind == same) {
			r.reportMisplaced(s.directive, skipped, lines)
			return 0, false
		}
	}
	return end, r.exclude(nots, skipped)
}

// countLineEnds takes a CR for a line end, and so it does a CR and an LF in either order.
func countLineEnds(s string) (n int) {
	for i := 0; i < len(s); i++ {
		if isInLine(s[i]) {
			continue
		}
		if n++; i+1 < len(s) && !isInLine(s[i+1]) && s[i+1] != s[i] {
			i++
		}
	}
	return n
}

func (r *run) exclude(nots []*directive, region interval) bool {
	for _, d := range nots {
		if found, ok, err := r.search(d, region); err != nil {
			r.fail(d, err.Error())
			return false
		} else if ok {
			r.reportExcluded(d, found)
			return false
		}
	}
	return true
}

func (r *run) require(d *directive, region interval) (interval, bool) {
	found, ok, err := r.search(d, region)
	if err != nil {
		r.fail(d, err.Error())
	} else if !ok {
		r.reportMissing(d, region)
	}
	return found, ok
}

// search finds d's pattern in region, and sets the variables that it defines.
func (r *run) search(d *directive, region interval) (found interval, ok bool, err error) {
	text := r.text[region.start:region.end]
	switch d.kind {
	case endOfInput:
		return interval{region.end, region.end}, true, nil
	case empty:
		if i := strings.Index(text, "\n\n"); i >= 0 {
			return interval{region.start + i + 1, region.start + i + 1}, true, nil
		}
		return interval{region.end, region.end}, strings.HasSuffix(text, "\n"), nil
	}
	if err := r.resolveAll(d); err != nil {
		return found, false, err
	}
	// A pattern of nothing but empty variables is no regular expression to FileCheck.
	if d.hopeless != "" || !slices.ContainsFunc(r.resolved, func(pc piece) bool { return pc.kind != literalPiece || pc.text != "" || pc.grouped }) {
		return found, false, nil
	}
	r.matcher.text, r.matcher.exact = text, r.input.text[region.start:region.end]
	if ok, err = r.matcher.find(r.resolved, d.backtracks); !ok {
		return found, false, err
	}
	bounds := r.matcher.best
	for i, pc := range d.pieces {
		matched := r.input.text[region.start+bounds[i] : region.start+bounds[i+1]]
		if pc.format.prefixed && strings.HasPrefix(matched, "0X") {
			delete(r.vars, pc.defines) // FileCheck matches this if it ignores case, but cannot read it
		} else if pc.defines != "" && pc.format.verb != 0 {
			r.vars[pc.defines] = value{number: pc.format.read(matched)}
		} else if pc.defines != "" {
			r.vars[pc.defines] = value{text: matched}
		}
	}
	return interval{region.start + bounds[0], region.start + bounds[len(d.pieces)]}, true, nil
}

// resolveAll sets r.resolved to the pieces of d, as they are to be matched now.
func (r *run) resolveAll(d *directive) error {
	r.resolved = r.resolved[:0]
	for _, pc := range d.pieces {
		pc, err := r.resolve(pc)
		if err != nil {
			return err
		} else if r.IgnoreCase {
			pc.text = lower(pc.text)
		}
		r.resolved = append(r.resolved, pc)
	}
	return nil
}

// resolve turns a variable or an expression into literal text.
func (r *run) resolve(pc piece) (piece, error) {
	switch pc.kind {
	case variablePiece:
		v, ok := r.vars[pc.text]
		if !ok || v.number != nil {
			return pc, fmt.Errorf("the string variable '%s' has no value", pc.text)
		}
		return piece{text: v.text}, nil
	case numberPiece:
		n, err := pc.expr.evaluate(r.vars)
		if err != nil {
			return pc, err
		}
		text, err := pc.format.write(n)
		return piece{text: text, grouped: pc.grouped, group: pc.group}, err
	}
	return pc, nil
}
