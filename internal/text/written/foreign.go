package written

import (
	"slices"
	"strings"
)

// A Dialect is opaque. The zero Dialect is that of LLVM 22.
type Dialect struct{ foreign *Foreign }

// Hold returns the dialect that f describes.
func Hold(f *Foreign) Dialect { return Dialect{f} }

// Open returns what is foreign about d, or nil.
func Open(d Dialect) *Foreign { return d.foreign }

// Foreign keeps what the model has no place for in a function that another release of
// LLVM, or a fork, may have written. It does not change once the function is read.
type Foreign struct {
	// HasTables says that the target's facts are those of that LLVM. If they are not,
	// Known counts the entries of its tables that are more than names.
	HasTables bool
	Known     struct{ Opcodes, Registers, Classes, SubIndices int }

	Layout       Layout
	OneSavePoint bool             // savePoint and restorePoint are blocks, not lists
	Spellings    map[int]Spelling // by the position of an operand, instruction or block
	entries      [][]Entry
}

// Layout has the blanks that older releases print.
type Layout struct {
	SpacedSuccessors bool // a space after an empty successors:
	BlankAfterLists  bool // a line after successors: and liveins:, even in an empty block
	BlankAtEnd       bool // a line after the body
}

// LayoutOf returns the layout of a function's document.
func LayoutOf(text string) Layout {
	return Layout{
		SpacedSuccessors: strings.Contains(text, "successors: \n"),
		BlankAfterLists:  strings.Contains(text, "\n  \n  \n") || strings.HasSuffix(text, "\n  \n\n"),
		BlankAtEnd:       strings.HasSuffix(text, "\n\n"),
	}
}

// A Spelling is how something was written. It holds while the model still has Number.
type Spelling struct {
	Number int64  // the immediate, or the flags, that were read from it
	Prefix string // all the flags, each with a space after it
	Text   string // the whole, where the model holds less than it says
	Type   string
	Suffix string // unknown attributes, each after a comma
	Tied   bool

	// Unknown is a part of it that our tables lack, or "".
	Unknown string
}

// An Entry is a key of the header that is unknown, or whose value is.
type Entry struct {
	Key    string
	After  string // the known key before it, or ""
	Value  string // all that follows the colon, without the spaces that start it
	Gap    int    // how many those are
	Column int    // of the key
	Pos    int

	Replaces bool // the key itself is known
}

// The high bits of Keys number a mapping's list of entries, from 1.
const entryShift = 44

// Keep makes entries those of the mapping that has keys. It reports whether there was room.
func (f *Foreign) Keep(keys *Keys, entries []Entry) bool {
	f.entries = append(f.entries, entries)
	*keys |= Keys(len(f.entries)) << entryShift
	return len(f.entries) < 1<<(64-entryShift)
}

// Entries returns what was kept for the mapping that has keys.
func (f *Foreign) Entries(keys Keys) []Entry {
	if n := int(keys >> entryShift); f != nil && 0 < n && n <= len(f.entries) {
		return f.entries[n-1]
	}
	return nil
}

// Without returns a copy of f that lacks the entry called key in the mapping that has keys.
func (f *Foreign) Without(keys Keys, key string) *Foreign {
	smaller := *f
	smaller.entries = slices.Clone(f.entries)
	smaller.entries[keys>>entryShift-1] = slices.DeleteFunc(slices.Clone(f.Entries(keys)), func(e Entry) bool { return e.Key == key })
	return &smaller
}

// UnknownValue returns the first entry whose key is known.
func (f *Foreign) UnknownValue() (Entry, bool) {
	for _, entries := range f.entries {
		for _, e := range entries {
			if e.Replaces {
				return e, true
			}
		}
	}
	return Entry{}, false
}
