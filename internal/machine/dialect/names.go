package dialect

import (
	_ "embed"
	"iter"
	"sort"
	"strings"
)

// names has a name on each line, in byte order. An intrinsic that takes types after
// its name ends in a dot. tools/regenerate writes it.
//
//go:embed names.txt
var names string

func isListed(name string) bool {
	lineAt := func(i int) string {
		line, _, _ := strings.Cut(names[strings.LastIndexByte(names[:i], '\n')+1:], "\n")
		return line
	}
	i := sort.Search(len(names), func(i int) bool { return lineAt(i) >= name })
	return i < len(names) && lineAt(i) == name
}

// IsIntrinsic reports whether name, such as llvm.trap or llvm.ctpop.i32, is an
// intrinsic of any machine.
func IsIntrinsic(name string) bool {
	_, ok := IntrinsicBase(name)
	return ok
}

// IntrinsicBase returns the name of an intrinsic without its types, if it is one.
func IntrinsicBase(name string) (string, bool) {
	for base := name; strings.HasPrefix(base, "llvm."); base = base[:strings.LastIndexByte(base, '.')] {
		if strings.HasSuffix(base, ".") {
			continue
		} else if isListed(base + ".") {
			return base, true
		} else if isListed(base) {
			return base, base == name
		}
	}
	return "", false
}

// IsDWARFName reports whether a DIExpression may hold word, such as DW_OP_deref.
func IsDWARFName(word string) bool { return strings.HasPrefix(word, "DW_") && isListed(word) }

// Names yields the intrinsics, without their types, and the names of DWARF.
func Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(names) {
			if line[0] != '#' && !yield(strings.TrimRight(line, ".\n")) {
				return
			}
		}
	}
}
