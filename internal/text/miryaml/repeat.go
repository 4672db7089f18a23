package miryaml

// Nearly all of a large header is lists whose entries differ only in their id:
//
//	- { id: 7, class: gr32, preferred-register: '', flags: [  ] }
//	- { id: 8, class: gr32, preferred-register: '', flags: [  ] }
//
// What stands in braces means the same wherever it is, so the second need not be read.

import "strings"

const beforeID = "{ id: "

// maxIDDigits keeps the id of a Repeat within 32 bits.
const maxIDDigits = 9

// models holds, by their text after the id, the places of a list's entries.
type models map[string]int

// entryOrRepeat reads entry number index of a list at column indent.
func (r *Reader) entryOrRepeat(indent, index int, seen models) *Node {
	id, rest := cutID(r.text[r.at:])
	if rest == "" {
		return r.blockValue(indent)
	}
	end := r.at + len(beforeID) + len(id) + len(rest)
	if model, ok := seen[rest]; ok && r.byteAt(end) == '\n' {
		n := r.newNode(Repeat)
		n.Value, n.Len, n.End, r.at = id, model, end, end
		return n
	}
	n := r.blockValue(indent)
	if n.End == end {
		seen[rest] = index
	}
	return n
}

// cutID returns the decimal id of the entry that starts text, and what follows that up to
// the first closing brace. The latter is "" if the entry starts in any other way.
func cutID(text string) (id, rest string) {
	text, ok := strings.CutPrefix(text, beforeID)
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	if !ok || n == 0 || n > maxIDDigits || text[0] == '0' && n > 1 || !strings.HasPrefix(text[n:], ",") {
		return "", ""
	}
	return text[:n], text[n : n+strings.IndexByte(text[n:], '}')+1]
}

// IDOffset returns the offset of the id of a Repeat.
func (n *Node) IDOffset() int { return n.Offset + len(beforeID) }

// Expand returns n, which is of the last document, or its Map if it is a Repeat.
func (r *Reader) Expand(n *Node) *Node {
	if n.Kind != Repeat {
		return n
	}
	r.at = n.Offset
	return r.flowValue(false)
}
