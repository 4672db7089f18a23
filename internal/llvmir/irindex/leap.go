package irindex

import (
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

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
			i = min(irlex.IndexFrom(b.text, i+1, '"')+1, len(b.text))
		default:
			i = max(i+1, irlex.SkipBlank(b.text, i))
		}
	}
	return i, true
}

// landmark returns the offset of the first landmark from i on.
func (b *bodySkipper) landmark(i int) int {
	first := len(b.text)
	for k := range b.next {
		if b.next[k] < i {
			b.next[k] = irlex.IndexFrom(b.text, i, landmarks[k])
		}
		first = min(first, b.next[k])
	}
	return first
}

// longestLine is the most that addLines reads of a line.
const longestLine = 1024

// addLines enters the run of nodes from offset i on that are laid out as LLVM
// prints them, and returns where it stopped. A line surely holds one whole node
// if it ends in a bracket, has nothing that could start a comment or another
// entity, and is followed by the definition of a node.
func (t *metadataTable) addLines(text string, i int) int {
	n, start, ok := nodeHeading(text, i)
	for ok {
		// The limit keeps many nodes on one line from taking quadratic time.
		end := irlex.IndexFrom(text[:min(len(text), start+longestLine)], start, '\n')
		nextLine := irlex.SkipBlank(text, end)
		next, nextStart, hasNext := nodeHeading(text, nextLine)
		if !hasNext || !isPlainNode(text[start:end]) || !t.add(n, span{start, end}) {
			break
		}
		i, n, start = nextLine, next, nextStart
	}
	return i
}

// nodeHeading reads the "!12 = " at i and returns the offset after it.
func nodeHeading(text string, i int) (n, end int, ok bool) {
	if i == len(text) || text[i] != '!' {
		return 0, 0, false
	}
	for end = i + 1; end < len(text) && text[end]-'0' < 10; {
		end++
	}
	n, ok = irlex.Decimal(text[i+1 : end])
	return n, end + len(" = "), ok && strings.HasPrefix(text[end:], " = ")
}

func isPlainNode(line string) bool {
	return len(line) > 0 && line[0] != ' ' && (line[len(line)-1] == ')' || line[len(line)-1] == '}') &&
		strings.IndexByte(line, '=') < 0 && strings.IndexByte(line, ';') < 0 && strings.IndexByte(line, '@') < 0
}
