package ir

import (
	"slices"
	"strconv"
)

// Attr is a keyword that qualifies something: an attribute, flag, linkage or
// calling convention.
type Attr struct {
	Name string // signext, byval, align, nsw, #0; a string attribute keeps its quotes
	Arg  string // as written, without brackets: the 8 of "align 8"; strings keep their quotes
	Type *Type  // the argument of byval, sret, elementtype and their like

	joint joint
}

// joint is how an argument is tied to its attribute.
type joint uint8

const (
	parenthesized joint = iota // dereferenceable(8)
	spaced                     // align 8
	assigned                   // "key"="value"
)

// Attrs is a list of attributes, in the order in which they are written.
type Attrs []Attr

// Get returns the attribute with the given name.
func (as Attrs) Get(name string) (Attr, bool) {
	for _, a := range as {
		if a.Name == name {
			return a, true
		}
	}
	return Attr{}, false
}

// Has reports whether there is an attribute with the given name.
func (as Attrs) Has(name string) bool {
	_, ok := as.Get(name)
	return ok
}

// Align returns the argument of "align", in bytes, or 0.
func (as Attrs) Align() uint64 {
	a, _ := as.Get("align")
	n, _ := strconv.ParseUint(a.Arg, 10, 64)
	return n
}

// AlignAttr returns the attribute "align bytes".
func AlignAttr(bytes uint64) Attr {
	return Attr{Name: "align", Arg: strconv.FormatUint(bytes, 10), joint: spaced}
}

// Without returns a copy that lacks the attributes with the given names.
func (as Attrs) Without(names ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(as), func(a Attr) bool { return slices.Contains(names, a.Name) })
}

// Attachment ties metadata to an instruction or symbol, as in "!dbg !7".
type Attachment struct{ Kind, Node string }
