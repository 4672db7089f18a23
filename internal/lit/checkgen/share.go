package checkgen

import (
	"fmt"
	"slices"
)

// A block is the checks of one function under one prefix.
type block struct {
	prefix    string
	functions []*function // one for each run that lists the prefix, all with one body
	after     []*block    // the blocks that those runs print just before
	place     place
}

// share chooses prefixes, so that each run sees one block for each of its functions.
func share(runs []*run) ([]*block, error) {
	var blocks []*block
	chosen := map[string][]*block{} // by function, then by run
	for i, r := range runs {
		var previous *block
		for _, f := range r.functions {
			if chosen[f.name] == nil {
				chosen[f.name] = make([]*block, len(runs))
				if stuck, ok := cover(runs, f.name, chosen[f.name]); !ok {
					return nil, fmt.Errorf("RUN line %d has no prefix left for function %s, for which the RUN lines that share its prefixes disagree; give it a prefix of its own", stuck+1, f.name)
				}
			}
			b := chosen[f.name][i]
			if previous != nil {
				b.after = append(b.after, previous)
			}
			blocks, previous = append(blocks, b), b
		}
	}
	return blocks, nil
}

// cover fills in chosen for the runs that print the function, or returns a run
// that is left without a prefix. It may take a choice back: of the lists A,B and
// B, the first must not get A, because it also sees the B that the second needs.
func cover(runs []*run, name string, chosen []*block) (stuck int, ok bool) {
	next := 0
	for next < len(runs) && (chosen[next] != nil || runs[next].byName[name] == nil) {
		next++
	}
	if next == len(runs) {
		return 0, true
	}
	stuck = next
	for _, prefix := range runs[next].prefixes {
		b, trial, agreed := &block{prefix: prefix}, slices.Clone(chosen), true
		for i, r := range runs {
			if slices.Contains(r.prefixes, prefix) {
				f := r.byName[name]
				agreed = agreed && chosen[i] == nil && f != nil && slices.Equal(f.body, runs[next].byName[name].body)
				b.functions, trial[i] = append(b.functions, f), b
			}
		}
		if !agreed {
			continue
		}
		if stuck, ok = cover(runs, name, trial); ok {
			copy(chosen, trial)
			return 0, true
		}
	}
	return stuck, false
}
