package mirfmt

import "strings"

// LostComment returns the offset of the first comment of before that after lacks.
func LostComment(before, after string) (offset int, ok bool) {
	kept := map[string]bool{}
	eachComment(after, func(_ int, comment string) bool {
		kept[comment] = true
		return true
	})
	eachComment(before, func(at int, comment string) bool {
		offset, ok = at, !kept[comment]
		return !ok
	})
	return offset, ok
}

// eachComment visits the comments of YAML, of IR and of bodies alike.
func eachComment(text string, visit func(offset int, comment string) bool) {
	start := 0
	for line := range strings.Lines(text) {
		for i := 0; i < len(line); {
			atom := line[i : i+atomLength(line[i:])]
			toEnd := atom == ";" || atom == "#" && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t')
			if toEnd {
				atom = line[i:]
			}
			if (toEnd || strings.HasPrefix(atom, "/*")) && !visit(start+i, strings.TrimSpace(atom)) {
				return
			}
			i += len(atom)
		}
		start += len(line)
	}
}
