package irindex

import (
	"slices"
	"strings"
	"sync"
)

// Function is a defined or declared function. A nil Function has no
// attributes, parameters or body.
type Function struct {
	Global       *Global
	IsDefinition bool

	headerEnd  int
	localsOnce sync.Once
	locals     *locals
}

// Param is a parameter of a function.
type Param struct {
	Name       string   // decoded, without the %; "" if unnamed
	Type       string   // as written
	Attributes []string // as written: "noundef", "align 8", "byval(%struct.S)"
}

type attribute struct{ name, value string }

func (f *Function) header() *header {
	if f == nil {
		return &noHeader
	}
	return f.Global.readHeader()
}

// Attribute returns the value of a string or keyword attribute of f, whether
// it is written in the header or in a group. The value of a keyword is its
// argument, or "" if it has none.
func (f *Function) Attribute(name string) (value string, ok bool) {
	for _, a := range slices.Backward(f.header().attributes) {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

// CallingConv returns f's calling convention, such as "fastcc" or "cc 10", or
// "" for C.
func (f *Function) CallingConv() string { return f.header().callingConv }

// IsVariadic reports whether f's parameters end in "...".
func (f *Function) IsVariadic() bool { return f.header().isVariadic }

// HasPersonality reports whether f has an exception personality.
func (f *Function) HasPersonality() bool { return f.header().personality != "" }

// Personality returns the decoded name of f's personality function. A
// personality that names no global is returned as it is written.
func (f *Function) Personality() string {
	constant := f.header().personality
	for l := lex(constant); l.kind != endOfText; l.next() {
		if l.kind == globalName {
			return Unquote(l.token()[1:])
		}
	}
	return constant
}

// Subprogram returns the number of the node attached to f as !dbg.
func (f *Function) Subprogram() (n int, ok bool) {
	h := f.header()
	return h.subprogram, h.hasSubprogram
}

// Params returns f's parameters. The caller must not change them.
func (f *Function) Params() []Param { return f.header().params }

// ReturnType returns f's return type as it is written.
func (f *Function) ReturnType() string { return f.header().valueType }

// (define | declare) keyword... type @name ( parameters ) property...
func (r *headerReader) function() {
	r.addrSpace = r.global.module.addrSpace(`"P"`)
	r.keywordsAndType()
	r.next()
	for _, text := range r.items() {
		if text == "..." {
			r.isVariadic = true
		} else {
			r.params = append(r.params, readParam(text))
		}
	}
	var grouped []attribute
	for r.kind != endOfText {
		if n, ok := r.takeGroupNumber(); ok {
			grouped = append(grouped, r.global.module.groups[n]...)
		} else {
			r.functionProperty()
		}
	}
	// As in LLVM, a group overrides the header, wherever it stands.
	r.attributes = append(r.attributes, grouped...)
	if align, ok := r.groupAlign(); ok {
		r.align = uint64(align)
	}
}

// groupAlign returns the alignment that a group gives with align=N.
func (r *headerReader) groupAlign() (int, bool) {
	for _, a := range slices.Backward(r.attributes) {
		if a.name == "align" {
			return decimal(a.value)
		}
	}
	return 0, false
}

func (r *headerReader) functionProperty() {
	switch {
	case r.property():
	case r.accept("unnamed_addr"), r.accept("local_unnamed_addr"):
	case r.accept("gc"), r.accept("partition"):
		r.next()
	case r.accept("prefix"), r.accept("prologue"):
		r.takeType()
		r.takeConstant()
	case r.accept("personality"):
		r.takeType()
		r.personality = r.takeConstant()
	default:
		r.attributes = append(r.attributes, r.takeAttribute())
	}
}

// type attribute... [%name]
func readParam(text string) Param {
	l := lex(text)
	p := Param{Type: l.takeType()}
	for l.kind != endOfText && l.kind != localName {
		start := l.start
		l.takeAttribute()
		p.Attributes = append(p.Attributes, l.since(start))
	}
	if l.kind == localName {
		p.Name = localNameOf(l.token()[1:])
	}
	return p
}

// "name" [= "value"] | keyword [= value | ( value )] | align N
func (l *lexer) takeAttribute() attribute {
	isAlign := l.is("align")
	a := attribute{name: Unquote(l.take())}
	if l.accept("=") || isAlign && l.kind == word {
		a.value = Unquote(l.take())
	} else {
		a.value = l.parenthesized()
	}
	if a == (attribute{"uwtable", "async"}) {
		a.value = "" // the default, spelled out
	}
	return a
}

// takeGroupNumber steps over a #N, if one is next.
func (l *lexer) takeGroupNumber() (int, bool) {
	if l.kind != groupName {
		return 0, false
	}
	return decimal(l.take()[1:])
}

func isCallingConv(keyword string) bool {
	family, _, _ := strings.Cut(keyword, "_")
	switch family {
	case "amdgpu", "aarch64", "ptx", "spir":
		return true
	}
	return strings.HasSuffix(keyword, "cc") || strings.HasPrefix(keyword, "cc")
}

// keyword [( N )] | cc N
func (r *headerReader) readCallingConv() {
	start := r.start
	convention := r.take()
	if convention == "cc" {
		convention += r.take()
	}
	switch number, isNumbered := strings.CutPrefix(convention, "cc"); {
	case convention == "ccc" || convention == "cc0":
	case isNumbered:
		r.callingConv = "cc " + number
	default:
		r.parenthesized()
		r.callingConv = r.since(start)
	}
}
