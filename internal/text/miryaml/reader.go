package miryaml

import (
	"fmt"
	"strings"
)

// A Reader reads documents. It reuses its nodes, so a tree is good only until the
// next Read.
type Reader struct {
	// Comments holds the # comments of the last document, in order.
	Comments []Span

	// Abridges, if set, chooses the keys of the document whose lists may hold a Repeat.
	// Comments then lacks those inside such entries.
	Abridges func(key string) bool

	abridging bool   // the value at hand is of such a key
	text      string // the file, up to the end of the document
	at        int
	lineStart int
	depth     int
	nodes     []Node
}

// Read parses one of the documents that Split found in text.
func (r *Reader) Read(text string, doc Span) (root *Node, err *Error) {
	*r = Reader{
		text: text[:doc.End], at: doc.Start, lineStart: strings.LastIndexByte(text[:doc.Start], '\n') + 1,
		nodes: r.nodes[:0], Comments: r.Comments[:0], Abridges: r.Abridges,
	}
	err = r.catch(func() {
		r.skipBlank()
		root = r.blockValue(-1)
		if r.skipBlank(); !r.atEnd() {
			r.fail(r.at, "this line belongs to no key above it", "check its indentation, or start a new function with ---")
		}
	})
	return root, err
}

// catch runs parse, and returns the error that it failed with.
func (r *Reader) catch(parse func()) (err *Error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	parse()
	return nil
}

func (r *Reader) fail(offset int, message, fix string) {
	panic(&Error{offset, message, fix})
}

func (r *Reader) newNode(kind Kind) *Node {
	if len(r.nodes) == cap(r.nodes) {
		r.nodes = make([]Node, 0, max(32, 2*cap(r.nodes)))
	}
	r.nodes = append(r.nodes, Node{Kind: kind, Offset: r.at, End: r.at})
	return &r.nodes[len(r.nodes)-1]
}

// A collection is a Map or List that is being read.
type collection struct{ node, last *Node }

func (r *Reader) open(kind Kind) collection {
	if r.depth++; r.depth > MaxDepth {
		r.fail(r.at, fmt.Sprintf("the header nests more than %d levels deep", MaxDepth), "")
	}
	return collection{node: r.newNode(kind)}
}

func (c *collection) add(item *Node) {
	if c.last == nil {
		c.node.First = item
	} else {
		c.last.Next = item
	}
	c.last, c.node.End = item, item.End
	c.node.Len++
}

func (r *Reader) close(c collection) *Node {
	r.depth--
	return c.node
}

func (r *Reader) atEnd() bool { return r.at >= len(r.text) }

func (r *Reader) column() int { return r.at - r.lineStart }

// peek returns the next byte. The text seems to end in line ends.
func (r *Reader) peek() byte { return r.byteAt(r.at) }

func (r *Reader) byteAt(i int) byte {
	if i < len(r.text) {
		return r.text[i]
	}
	return '\n'
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

func (r *Reader) lineEnd(from int) int {
	if n := strings.IndexByte(r.text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(r.text)
}

// skipSpace skips the spaces and the comment that come next on this line.
func (r *Reader) skipSpace() {
	for r.peek() == ' ' || r.peek() == '\t' {
		r.at++
	}
	if r.peek() == '#' {
		end := r.lineEnd(r.at)
		r.Comments = append(r.Comments, Span{r.at, end})
		r.at = end
	}
}

// skipBlank skips spaces, comments and line ends.
func (r *Reader) skipBlank() {
	for r.skipSpace(); r.peek() == '\n' && !r.atEnd(); r.skipSpace() {
		r.at++
		r.lineStart = r.at
	}
}
