package machinedesc

import "slices"

const (
	maxSpaces      = 64
	maxSpaceNumber = 1<<24 - 1 // as in LLVM IR
)

// A Space is a data memory with addresses of its own.
type Space struct {
	Number int
	Last   int64 // its highest address
}

// SpaceIndex returns the place in Spaces of the one that has the number. An unknown one is space 0.
func (d *Description) SpaceIndex(number int) int {
	return max(slices.IndexFunc(d.Spaces, func(s Space) bool { return s.Number == number }), 0)
}

// Space returns the one that SpaceIndex finds.
func (d *Description) Space(number int) Space { return d.Spaces[d.SpaceIndex(number)] }

// Reaches reports whether each address of s is in r.
func (r Range) Reaches(s Space) bool { return r.Has(0) && r.Has(s.Last) }

func (l *loader) readSpaces(n node) {
	for _, item := range n.items() {
		var s Space
		item.fields(
			field{"number", true, func(n node) {
				if n.number() < 1 || n.number() > maxSpaceNumber {
					n.failAt(0, "the size of space 0 is given by memory:", "the number of an address space must be from 1 to %d", maxSpaceNumber)
				} else if s.Number = int(n.number()); slices.ContainsFunc(l.Spaces, func(other Space) bool { return other.Number == s.Number }) {
					n.fail("address space %d is given twice", s.Number)
				}
			}},
			field{"last", true, func(n node) {
				most := int64(1)<<min(l.WordBits, 32) - 1
				if s.Last = n.number(); s.Last < 1 || s.Last > most {
					n.fail("the last address must be from 1 to %#x", most)
				}
			}},
		)
		if l.Spaces = append(l.Spaces, s); len(l.Spaces) > maxSpaces {
			item.fail("a machine may have at most %d address spaces beyond space 0", maxSpaces)
		}
	}
}
