package irconst

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// alignment is a pair of alignments, in bytes.
type alignment struct{ abi, preferred uint64 }

type pointerSpec struct {
	bits, indexBits int
	alignment
}

// Layout is a data layout: the sizes and alignments that a target gives to types.
type Layout struct {
	ints, floats, vectors map[uint64]alignment // by width in bits
	pointers              map[int]pointerSpec  // by address space
	aggregate             alignment
}

// ParseLayout reads a data layout string; "" gives LLVM's defaults. An error
// is an [*Error].
func ParseLayout(datalayout string) (*Layout, error) {
	l := &Layout{
		ints:      map[uint64]alignment{8: {1, 1}, 16: {2, 2}, 32: {4, 4}, 64: {4, 8}},
		floats:    map[uint64]alignment{},
		vectors:   map[uint64]alignment{},
		pointers:  map[int]pointerSpec{0: {64, 64, alignment{8, 8}}},
		aggregate: alignment{1, 8},
	}
	if datalayout == "" {
		return l, nil
	}
	offset := 0
	for spec := range strings.SplitSeq(datalayout, "-") {
		if !l.apply(spec) {
			return nil, &Error{offset, fmt.Sprintf("'%.40s' is not a valid part of a data layout", spec)}
		}
		offset += len(spec) + len("-")
	}
	return l, nil
}

// apply takes in one specification, such as i64:32:64, and reports whether it is valid.
func (l *Layout) apply(spec string) bool {
	if spec == "" {
		return false
	}
	fields := strings.Split(spec[1:], ":")
	switch spec[0] {
	case 'e', 'E':
		return len(spec) == 1
	case 'm', 'n', 'S', 'F', 'P', 'A', 'G', 's':
		return true // no bearing on types
	case 'p':
		return l.applyPointer(fields)
	case 'a':
		if len(fields) > 1 && fields[1] == "0" {
			fields[1] = "8"
		}
		var ok bool
		l.aggregate, ok = parseAlignment(fields[1:])
		return ok
	case 'i':
		return applyWidth(l.ints, fields)
	case 'f':
		return applyWidth(l.floats, fields)
	case 'v':
		return applyWidth(l.vectors, fields)
	}
	return false
}

// width:abi[:preferred]
func applyWidth(table map[uint64]alignment, fields []string) bool {
	width, err := strconv.ParseUint(fields[0], 10, 24)
	align, ok := parseAlignment(fields[1:])
	table[width] = align
	return err == nil && width > 0 && ok
}

// [flags][space]:width:abi[:preferred[:index width]]
func (l *Layout) applyPointer(fields []string) bool {
	if len(fields) < 3 || len(fields) > 5 {
		return false
	}
	number, _, _ := strings.Cut(strings.TrimLeft(fields[0], "ue"), "(")
	space, errSpace := strconv.ParseUint("0"+number, 10, addrSpaceBits)
	width, errWidth := strconv.ParseUint(fields[1], 10, 24)
	align, ok := parseAlignment(fields[2:min(4, len(fields))])
	index := width
	if len(fields) == 5 && errWidth == nil {
		index, errWidth = strconv.ParseUint(fields[4], 10, 24)
	}
	l.pointers[int(space)] = pointerSpec{int(width), int(index), align}
	return errSpace == nil && errWidth == nil && width > 0 && ok
}

// abi[:preferred], in bits
func parseAlignment(fields []string) (alignment, bool) {
	if len(fields) == 0 || len(fields) > 2 {
		return alignment{}, false
	}
	inBytes := func(field string) (uint64, bool) {
		n, err := strconv.ParseUint(field, 10, 16)
		return n / 8, err == nil && n >= 8 && bits.OnesCount64(n) == 1
	}
	abi, abiOK := inBytes(fields[0])
	preferred, preferredOK := inBytes(fields[len(fields)-1])
	return alignment{abi, preferred}, abiOK && preferredOK && preferred >= abi
}

// PointerBits returns the width of a pointer into the address space.
func (l *Layout) PointerBits(addrSpace int) int { return l.pointer(addrSpace).bits }

// IndexBits returns the width of an offset from a pointer into the address space.
func (l *Layout) IndexBits(addrSpace int) int { return l.pointer(addrSpace).indexBits }

func (l *Layout) pointer(addrSpace int) pointerSpec {
	if spec, ok := l.pointers[addrSpace]; ok {
		return spec
	}
	return l.pointers[0]
}

// intAlignment returns that of the narrowest listed integer that has the
// width, or else that of the widest.
func (l *Layout) intAlignment(width uint64) alignment {
	widths := slices.Sorted(maps.Keys(l.ints))
	i, _ := slices.BinarySearch(widths, width)
	return l.ints[widths[min(i, len(widths)-1)]]
}

// listedOrNatural returns the alignment that table has for the width, or else
// the size rounded up to a power of two.
func listedOrNatural(table map[uint64]alignment, width uint64) alignment {
	if align, ok := table[width]; ok {
		return align
	}
	natural := uint64(1) << bits.Len64((width-1)/8)
	return alignment{natural, natural}
}
