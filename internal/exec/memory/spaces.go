package memory

// A described machine may have further address spaces. Here an address in one has its
// index in the top bits, and all that it holds are globals.

import "github.com/mirrun/mirrun/internal/exec/micro"

// SpaceStart returns the first address of the space with that index.
func SpaceStart(index int) uint64 { return uint64(index) << micro.SpaceShift }

// WithinSpace returns an address as the program knows it.
func WithinSpace(address uint64) uint64 { return address & (1<<micro.SpaceShift - 1) }

// spaceAt returns the one among those from 1 on that has the address, or nil.
func spaceAt(spaces []Region, address uint64) *Region {
	if i := address>>micro.SpaceShift - 1; i < uint64(len(spaces)) {
		return &spaces[i]
	}
	return nil
}

// RegionOf returns where the first value of a global is.
func (l *Layout) RegionOf(address uint64, isConstant bool) *Region {
	if r := spaceAt(l.Spaces, address); r != nil {
		return r
	} else if isConstant {
		return &l.Constants
	}
	return &l.Variables
}
