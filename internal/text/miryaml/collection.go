package miryaml

import (
	"fmt"
	"strings"
)

// blockValue reads a value that may span lines, inside a collection whose entries
// start at column parent.
//
//	blockValue = blockList | blockMap | inlineValue
func (r *Reader) blockValue(parent int) *Node {
	if r.atDash() {
		return r.blockList(false)
	}
	start := r.at
	if _, ok := r.key(false); ok {
		r.at = start
		return r.blockMap()
	}
	return r.inlineValue(parent)
}

// inlineValue = literal | folded | flowValue
func (r *Reader) inlineValue(parent int) *Node {
	if r.peek() == '|' {
		return r.literal(max(parent, 0))
	}
	if r.peek() == '>' {
		return r.folded(max(parent, 0))
	}
	n := r.flowValue(false)
	r.continuePlain(n, max(parent, 0), false)
	if r.skipSpace(); r.peek() != '\n' {
		r.fail(r.at, "unexpected text after the value", "")
	}
	return n
}

// blockMap = { key ":" [ inlineValue | NEWLINE blockValue ] }
func (r *Reader) blockMap() *Node {
	indent := r.column()
	c := r.open(Map)
	for !r.atEnd() && r.column() >= indent {
		keyOffset := r.at
		if r.column() > indent {
			r.fail(r.at, "this line is indented more than the entries before it", "")
		}
		key, ok := r.key(false)
		if !ok {
			r.failWithoutKey()
		}
		r.abridging = r.depth == 1 && r.Abridges != nil && r.Abridges(key)
		value := r.entryValue(indent, key)
		value.Key, value.KeyOffset = key, keyOffset
		c.add(value)
		r.skipBlank()
	}
	return r.close(c)
}

func (r *Reader) failWithoutKey() {
	fix := "if it is part of the body, indent it like the lines above it"
	if r.peek() == ';' {
		fix = "comments outside the body and the IR start with #"
	}
	r.fail(r.at, "expected a key and a colon", fix)
}

// entryValue reads what follows the colon of a key at column indent.
func (r *Reader) entryValue(indent int, key string) *Node {
	null := Node{Offset: r.at, End: r.at}
	if r.skipSpace(); r.peek() == '>' && key == "body" && indent == 0 {
		r.fail(r.at, "the body must be introduced by |", "write body: |")
	} else if r.peek() != '\n' {
		return r.inlineValue(indent)
	}
	r.skipBlank()
	if !r.atEnd() && (r.column() > indent || r.column() == indent && r.atDash()) {
		if key == "body" && indent == 0 {
			r.fail(null.Offset, "the body must be introduced by |", "write body: |")
		}
		return r.blockValue(indent)
	}
	n := r.newNode(Null)
	*n = null
	return n
}

func (r *Reader) atDash() bool { return r.peek() == '-' && isBlank(r.byteAt(r.at+1)) }

// blockList = { "-" blockValue }
func (r *Reader) blockList(inFlow bool) *Node {
	indent := r.column()
	c := r.open(List)
	abridging, seen := r.abridging && r.depth == 2, models{}
	for r.atDash() && (inFlow || r.column() == indent) {
		dash := r.at
		r.at++
		r.skipBlank()
		switch {
		case inFlow:
			c.add(r.flowValue(true))
		case r.atEnd() || r.column() <= indent:
			r.fail(dash, "this list entry is empty", "")
		case abridging:
			c.add(r.entryOrRepeat(indent, c.node.Len, seen))
		default:
			c.add(r.blockValue(indent))
		}
		r.skipBlank()
	}
	return r.close(c)
}

// flowValue reads a value whose extent does not depend on indentation.
//
//	flowValue = "{" [ key ":" flowValue { "," key ":" flowValue } [ "," ] ] "}"
//	          | "[" [ flowValue { "," flowValue } [ "," ] ] "]"
//	          | scalar
func (r *Reader) flowValue(inFlow bool) *Node {
	switch {
	case r.peek() == '{':
		return r.flowCollection(Map, '}')
	case r.peek() == '[':
		return r.flowCollection(List, ']')
	case inFlow && r.atDash():
		return r.blockList(true)
	}
	n := r.newNode(Scalar)
	n.Value, n.Quoted = r.scalar(inFlow)
	n.End = r.at
	if n.End == n.Offset {
		n.Kind = Null
	} else if inFlow {
		r.continuePlain(n, -1, true)
	}
	return n
}

func (r *Reader) flowCollection(kind Kind, closer byte) *Node {
	c := r.open(kind)
	c.node.Flow = true
	r.at++
	for r.skipBlank(); r.peek() != closer; r.skipBlank() {
		if r.atEnd() {
			r.fail(c.node.Offset, fmt.Sprintf("this %c is never closed", r.text[c.node.Offset]), "")
		}
		c.add(r.flowEntry(kind))
		if r.skipBlank(); r.peek() == ',' {
			r.at++
		} else if r.peek() != closer && !r.atEnd() {
			r.fail(c.last.End, fmt.Sprintf("expected , or %c after this value", closer), "")
		}
	}
	r.at++
	c.node.End = r.at
	return r.close(c)
}

func (r *Reader) flowEntry(kind Kind) *Node {
	if kind == List {
		return r.flowValue(true)
	}
	keyOffset := r.at
	key, ok := r.key(true)
	if !ok {
		r.fail(r.at, "expected a key and a colon", "")
	}
	r.skipBlank()
	value := r.flowValue(true)
	value.Key, value.KeyOffset = key, keyOffset
	return value
}

// folded reads a ">" and the lines after it as one Scalar, in which they are joined
// by spaces.
func (r *Reader) folded(parent int) *Node {
	start := r.at
	n := r.literal(parent)
	var lines []string
	for line := range strings.Lines(n.Value) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	n.End = n.Offset + len(strings.TrimRight(n.Value, " \n"))
	n.Kind, n.Offset, n.Value = Scalar, start, strings.Join(lines, " ")
	return n
}

// literal reads a "|" and the lines after it that are indented beyond column
// parent. The first of them sets the indentation that the others must have.
func (r *Reader) literal(parent int) *Node {
	for r.at++; strings.IndexByte("+-123456789", r.peek()) >= 0; {
		r.at++
	}
	if r.skipSpace(); r.peek() != '\n' {
		r.fail(r.at, "the text after | must start on the next line", "")
	}
	r.at = min(r.at+1, len(r.text))
	n := r.newNode(Literal)
	for indent := -1; !r.atEnd(); r.at = min(r.lineEnd(r.at)+1, len(r.text)) {
		text := r.at
		for r.byteAt(text) == ' ' {
			text++
		}
		column, c := text-r.at, r.byteAt(text)
		if indent < 0 && column > parent && c != '\n' {
			indent = column
		}
		if c == '\n' || indent >= 0 && column >= indent {
			continue
		}
		if c == '\t' {
			if rest := strings.TrimLeft(r.text[text:r.lineEnd(text)], " \t"); rest != "" && rest[0] != '#' {
				r.fail(text, "a tab cannot indent a line", "indent with spaces")
			}
		} else if column > parent && c != '#' {
			r.fail(text, "this line is indented less than the first line after the |", "")
		}
		break
	}
	r.lineStart = r.at
	n.Value, n.End = r.text[n.Offset:r.at], r.at
	return n
}
