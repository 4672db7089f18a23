package checkgen

import (
	"fmt"
	"slices"
)

// preferShared moves to the front of each run's prefixes those that more runs list.
func preferShared(runs []*run) {
	uses := map[string]int{}
	for _, r := range runs {
		for _, prefix := range r.prefixes {
			uses[prefix]++
		}
	}
	for _, r := range runs {
		slices.SortStableFunc(r.prefixes, func(a, b string) int { return uses[b] - uses[a] })
	}
}

// shareGreedily returns a function's blocks as LLVM's updater chooses them: each run
// takes its first prefix on which all agree. That may leave a run with two blocks, or none.
func shareGreedily(runs []*run, name string) (blocks []*block) {
	for _, r := range runs {
		for _, prefix := range r.prefixes {
			if slices.ContainsFunc(blocks, func(b *block) bool { return b.prefix == prefix }) {
				break
			} else if f := agreedOn(runs, name, prefix); f != nil {
				blocks = append(blocks, &block{prefix: prefix, functions: []*function{f}})
				break
			}
		}
	}
	return blocks
}

// agreedOn returns the function, if the runs that list the prefix and print it print it alike.
func agreedOn(runs []*run, name, prefix string) (agreed *function) {
	for _, r := range runs {
		if f := r.byName[name]; f != nil && r.lists(prefix) {
			if agreed != nil && !f.sameAs(agreed) {
				return nil
			}
			agreed = f
		}
	}
	return agreed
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
			if r.lists(prefix) {
				f := r.byName[name]
				agreed = agreed && chosen[i] == nil && f != nil && f.sameAs(runs[next].byName[name])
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
