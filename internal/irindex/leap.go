package irindex

import "strings"

// Function bodies and metadata are nearly all of a large module. This file
// finds their ends with strings.IndexByte, without making tokens.

// landmarks are the bytes that bear on where a body ends.
const landmarks = `{}";/`

// bodySkipper remembers where each landmark comes next, so that the text is
// searched only once for each, however many bodies it has.
type bodySkipper struct {
	text string
	next [len(landmarks)]int
}

func newBodySkipper(text string) bodySkipper { return bodySkipper{text: text} }

// skip returns the offset after the brace that closes the one before i.
func (b *bodySkipper) skip(i int) (end int, closed bool) {
	for depth := 1; depth > 0; {
		i = b.landmark(i)
		if i == len(b.text) {
			return i, false
		}
		switch b.text[i] {
		case '{':
			depth++
			i++
		case '}':
			depth--
			i++
		case '"':
			i = min(indexFrom(b.text, i+1, '"')+1, len(b.text))
		default:
			i = max(i+1, skipBlank(b.text, i))
		}
	}
	return i, true
}

// landmark returns the offset of the first landmark from i on.
func (b *bodySkipper) landmark(i int) int {
	first := len(b.text)
	for k := range b.next {
		if b.next[k] < i {
			b.next[k] = indexFrom(b.text, i, landmarks[k])
		}
		first = min(first, b.next[k])
	}
	return first
}

// endOfMetadataLine returns the end of the node at start if it is laid out as
// LLVM prints it: alone on its line, with another numbered node on the next.
func endOfMetadataLine(text string, start int) (end int, ok bool) {
	// With no other '=' in between, no second definition shares the line.
	equals := indexFrom(text, start, '=')
	line, next, _ := strings.Cut(text[start:equals], "\n")
	if equals == len(text) || line == "" || !isNodeNumber(next) {
		return 0, false
	}
	last := line[len(line)-1]
	isAlone := strings.IndexByte(line, ';') < 0 && strings.IndexByte(line, '@') < 0
	return start + len(line), isAlone && (last == ')' || last == '}')
}

// isNodeNumber reports whether s is like "  !12 ".
func isNodeNumber(s string) bool {
	i := skipBlank(s, 0)
	return i < len(s) && s[i] == '!' && endOfWord(s, i+1) == len(s)-1
}
