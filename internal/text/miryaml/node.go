// Package miryaml reads the dialect of YAML that .mir files are written in.
//
// It is less than YAML: there are no anchors, tags or complex keys. It is also
// more, because LLVM takes these:
//
//   - a document with no "---" before it, after a "...";
//   - a mapping straight after the IR module, with no marker between them;
//   - tabs that indent the header;
//   - a block sequence inside a flow mapping, as llc prints under callSites.
//
// Nodes and comments keep their offsets in the file, and scalars are substrings
// of it wherever possible.
package miryaml

import "iter"

// MaxDepth is how deeply collections may nest.
const MaxDepth = 200

// Kind is the shape of a Node.
type Kind uint8

const (
	Null Kind = iota // a key with nothing after it
	Scalar
	Literal // the lines after a "|"
	Map
	List

	// A Repeat is an entry of a List that is a Map like an earlier entry but for its id.
	// Its Value is that id, and its Len the place of the earlier entry. See Reader.Abridges.
	Repeat
)

// A Node is a value, with its key if it is an entry of a Map.
type Node struct {
	Kind   Kind
	Quoted bool // a Scalar in quotes
	Flow   bool // a Map or List in brackets

	Key       string
	KeyOffset int

	// Value is a Scalar's decoded text, or a Literal's lines with their indentation.
	Value string

	// Offset and End delimit the node in the file. They include a Scalar's quotes,
	// but not a Literal's "|" line.
	Offset, End int

	First, Next *Node // the first entry of a collection, and the one after this
	Len         int   // how many entries
}

// Items yields the entries of a Map or List.
func (n *Node) Items() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for item := n.First; item != nil && yield(item); item = item.Next {
		}
	}
}

// Item returns the entry of a Map that has the given key, or nil.
func (n *Node) Item(key string) *Node {
	for item := range n.Items() {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// IsNone reports whether n is <none>, LLVM's word for an optional value that is absent.
func (n *Node) IsNone() bool { return n.Kind == Scalar && !n.Quoted && n.Value == "<none>" }

// IsNull reports whether n is empty, or one of YAML's words for that.
func (n *Node) IsNull() bool {
	return n.Kind == Null || n.Kind == Scalar && (n.Value == "~" || n.Value == "null" || n.Value == "Null" || n.Value == "NULL")
}

// ValueOffset returns the offset at which the text of Value starts.
func (n *Node) ValueOffset() int {
	if n.Quoted {
		return n.Offset + 1
	}
	return n.Offset
}

// A Span is a range of offsets in a file.
type Span struct{ Start, End int }

// An Error is a fault in the YAML itself.
type Error struct {
	Offset       int
	Message, Fix string
}

func (e *Error) Error() string { return e.Message }
