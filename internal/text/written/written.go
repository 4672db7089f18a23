// Package written records what an author chose to spell out, so that a round
// trip adds nothing to a file. The model carries these records, but only the
// parser and the printer give them meaning.
package written

// Keys has a bit for each key of a header mapping, in the order in which
// package syntax visits them, set if the input had that key.
type Keys uint64

// Edges says how much of a block's successor list the input had.
type Edges uint8

const (
	NoEdges       Edges = iota // left to be inferred from the branches
	BareEdges                  // the blocks alone
	WeightedEdges              // the blocks and their probabilities
)

// Style is how a value that mirrun does not interpret was laid out.
type Style uint8

const (
	Plain  Style = iota // an unquoted scalar, or a collection with a line per entry
	Quoted              // a scalar in quotes
	Flow                // a collection in brackets
)
