// Package spell suggests the name that a user probably meant.
package spell

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that is the fewest edits from word, ignoring
// case. It reports false if none is close enough to be a slip: about one edit
// in three letters. Ties go to the longest common prefix and then to the first
// in the alphabet, so the order of the candidates does not matter.
func Nearest(word string, candidates iter.Seq[string]) (string, bool) {
	return NearestFitting(word, candidates, func(string) bool { return true })
}

// NearestFitting is like Nearest, but ties go first to a candidate that fits.
func NearestFitting(word string, candidates iter.Seq[string], fits func(string) bool) (string, bool) {
	word = strings.ToLower(word)
	limit := min((len(word)+2)/3, maxEdits)
	letters := countLetters(word)
	best, bestRank := "", -1
	for candidate := range candidates {
		if max(len(candidate)-len(word), len(word)-len(candidate)) > limit || letters.leastEdits(candidate) > limit {
			continue
		}
		lower := strings.ToLower(candidate)
		edits := distance(word, lower)
		if edits > limit || edits >= max(len(word), len(lower)) {
			continue
		}
		rank := commonPrefix(word, lower)
		if fits(candidate) {
			rank += len(word) + 1
		}
		if edits < limit || rank > bestRank || rank == bestRank && candidate < best {
			best, bestRank, limit = candidate, rank, edits
		}
	}
	return best, bestRank >= 0
}

const maxEdits = 6

// distance counts edits. Two swapped neighbours are one slip, not two.
func distance(a, b string) int {
	i := commonPrefix(a, b)
	if len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// letterCounts counts bytes by their low five bits, which ignores case.
type letterCounts [32]int32

func countLetters(word string) (counts letterCounts) {
	for i := range len(word) {
		counts[word[i]%32]++
	}
	return counts
}

// leastEdits is a cheap lower bound on the distance to other: each of its
// letters that the word lacks costs an edit.
func (counts letterCounts) leastEdits(other string) int {
	edits := 0
	for i := range len(other) {
		if counts[other[i]%32]--; counts[other[i]%32] < 0 {
			edits++
		}
	}
	return edits
}
