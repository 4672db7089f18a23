// Package checkgen writes the FileCheck lines of a .mir test from what its RUN
// lines print.
//
//	bb.0:                      bb.0:
//	  %0:gr32 = COPY $edi        ; CHECK-LABEL: name: f
//	  RET 0, %0                  ; CHECK: [[COPY:%[0-9]+]]:gr32 = COPY $edi
//	                             ; CHECK-NEXT: RET 0, [[COPY]]
//	                             %0:gr32 = COPY $edi
//	                             RET 0, %0
//
// A function's checks are one unbroken chain as long as its body, so no body with
// a line missing can satisfy them.
package checkgen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Output is the result of one RUN line.
type Output struct {
	Prefixes []string // its FileCheck prefixes, in order; CHECK if there are none
	Text     string   // the MIR that it printed
}

// Update returns test with the check lines of the outputs' prefixes replaced.
// Everything else stays as it is.
//
// FileCheck reads checks in the order of the output. Those of a function that is
// printed later than the file has it follow those of the function printed before.
func Update(test string, outputs []Output) (string, error) {
	if len(outputs) == 0 {
		return test, nil
	}
	var runs []*run
	var prefixes []string
	for i, output := range outputs {
		r, err := readRun(output)
		if err != nil {
			return "", fmt.Errorf("the output of RUN line %d: %w", i+1, err)
		}
		runs = append(runs, r)
		for _, prefix := range r.prefixes {
			if !slices.Contains(prefixes, prefix) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	blocks, err := share(runs)
	if err != nil {
		return "", err
	}
	test = strip(test, prefixes)
	places, fallback, err := findPlaces(test)
	if err != nil {
		return "", fmt.Errorf("the test, without its checks: %w", err)
	}
	if blocks, err = arrange(blocks, places, fallback); err != nil {
		return "", err
	}
	return insert(test, blocks, prefixes), nil
}

// arrange gives each block a place, never above that of a block printed before
// it, and returns the blocks in the order of the file.
func arrange(blocks []*block, places map[string]place, fallback place) ([]*block, error) {
	var ordered []*block
	done := map[*block]bool{} // false while a block is being visited
	var visit func(*block) bool
	visit = func(b *block) bool {
		if finished, seen := done[b]; seen {
			return finished
		}
		done[b] = false
		b.place = cmp.Or(places[b.functions[0].name], fallback)
		for _, earlier := range b.after {
			if !visit(earlier) {
				return false
			}
			if earlier.place.offset > b.place.offset {
				b.place = earlier.place
			}
		}
		done[b] = true
		ordered = append(ordered, b)
		return true
	}
	for _, b := range blocks {
		if !visit(b) {
			return nil, errors.New("RUN lines that share a prefix print their functions in different orders; give each a prefix of its own")
		}
	}
	slices.SortStableFunc(ordered, func(a, b *block) int { return cmp.Compare(a.place.offset, b.place.offset) })
	return ordered, nil
}

func insert(test string, blocks []*block, prefixes []string) string {
	var out strings.Builder
	write := func(leader, check string) {
		if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
			out.WriteByte('\n')
		}
		out.WriteString(leader + " " + check + "\n")
	}
	used := map[string]bool{}
	copied := 0
	for _, b := range blocks {
		out.WriteString(test[copied:b.place.offset])
		copied = b.place.offset
		used[b.prefix] = true
		for _, check := range b.checks(prefixes) {
			write(b.place.leader, check)
		}
	}
	out.WriteString(test[copied:])
	for _, prefix := range prefixes {
		if !used[prefix] { // FileCheck refuses a prefix that has no check
			write("#", prefix+": {{.*}}")
		}
	}
	return out.String()
}
