// Package expected reads and writes the comments by which a test says what must be
// reported on a line:
//
//	alignment: 3  # expected-error: power of two
//	RET %9        ; expected-error: %9 ; expected-warning: never defined
//
// An annotation's text runs to the next annotation or the end of the line, and
// must be part of the message.
package expected

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// A Finding is a diagnostic, or an annotation that asks for one.
type Finding struct {
	Line     int // from 1
	Severity mir.Severity
	Message  string
}

// Find returns the annotations of test, in order.
func Find(test string) []Finding {
	if !strings.Contains(test, stem) {
		return nil
	}
	var found []Finding
	for i, text := range strings.Split(test, "\n") {
		for _, a := range parseLine(text, i+1).annotations {
			found = append(found, a.Finding)
		}
	}
	return found
}

// Compare pairs as many annotations with findings as it can, one to one, and
// returns what is left of each.
func Compare(want, got []Finding) (missing, unexpected []Finding) {
	wantPaired, gotPaired := pair(want, got)
	return unpaired(want, wantPaired), unpaired(got, gotPaired)
}

func unpaired(findings []Finding, paired []bool) (rest []Finding) {
	for i, f := range findings {
		if !paired[i] {
			rest = append(rest, f)
		}
	}
	return rest
}

// pair finds a maximum matching. First come, first served would let a vague
// annotation take the only message that a precise one fits.
func pair(want, got []Finding) (wantPaired, gotPaired []bool) {
	onLine := map[int][]int{}
	for g, f := range got {
		onLine[f.Line] = append(onLine[f.Line], g)
	}
	wantPaired, gotPaired = make([]bool, len(want)), make([]bool, len(got))
	owner, visited := make([]int, len(got)), make([]int, len(got))
	var claim func(w, round int) bool
	claim = func(w, round int) bool {
		for _, taken := range []bool{false, true} {
			for _, g := range onLine[want[w].Line] {
				if gotPaired[g] != taken || visited[g] == round ||
					got[g].Severity != want[w].Severity || !strings.Contains(got[g].Message, want[w].Message) {
					continue
				}
				visited[g] = round
				if !taken || claim(owner[g], round) {
					owner[g], gotPaired[g] = w, true
					return true
				}
			}
		}
		return false
	}
	for w := range want {
		wantPaired[w] = claim(w, w+1)
	}
	return wantPaired, gotPaired
}
