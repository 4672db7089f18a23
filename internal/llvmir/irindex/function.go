package irindex

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// Function is a defined or declared function. A nil Function has no
// attributes, parameters or body.
type Function struct {
	Global       *Global
	IsDefinition bool

	headerEnd    int
	skimmed, all lazyLocals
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
func (f *Function) HasPersonality() bool { return f.header().hasPersonality }

// Subprogram returns the number of the node attached to f as !dbg.
func (f *Function) Subprogram() (n int, ok bool) {
	h := f.header()
	return h.subprogram, h.hasSubprogram
}

// Params returns f's parameters. The caller must not change them.
func (f *Function) Params() []Param { return f.header().params }

// ReturnType returns f's return type as it is written.
func (f *Function) ReturnType() string { return f.header().valueType }

// ReturnExtension returns "signext" or "zeroext" if f's result has that attribute, or else "".
func (f *Function) ReturnExtension() string { return f.header().returnExtension }

// (define | declare) keyword... type @name ( parameters ) property...
func (r *headerReader) function() {
	r.addrSpace = r.global.module.addrSpace(`"P"`)
	r.keywordsAndType()
	r.Next()
	for _, text := range r.Items() {
		if text == "..." {
			r.isVariadic = true
		} else {
			r.params = append(r.params, readParam(text))
		}
	}
	var grouped []attribute
	for r.Kind != irlex.EndOfText {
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
			return irlex.Decimal(a.value)
		}
	}
	return 0, false
}

func (r *headerReader) functionProperty() {
	switch {
	case r.property():
	case r.Accept("unnamed_addr"), r.Accept("local_unnamed_addr"):
	case r.Accept("gc"), r.Accept("partition"):
		r.Next()
	case r.Accept("prefix"), r.Accept("prologue"):
		r.takeType()
		r.takeConstant()
	case r.Accept("personality"):
		r.takeType()
		r.takeConstant()
		r.hasPersonality = true
	default:
		r.attributes = append(r.attributes, r.takeAttribute())
	}
}

// type attribute... [%name]
func readParam(text string) Param {
	l := lex(text)
	p := Param{Type: l.takeType()}
	for l.Kind != irlex.EndOfText && l.Kind != irlex.LocalName {
		start := l.Start
		l.takeAttribute()
		p.Attributes = append(p.Attributes, l.Since(start))
	}
	if l.Kind == irlex.LocalName {
		p.Name = localNameOf(l.Token()[1:])
	}
	return p
}

// "name" [= "value"] | keyword [= value | ( value )] | align N
func (l *lexer) takeAttribute() attribute {
	isAlign := l.Is("align")
	a := attribute{name: irlex.Unquote(l.Take())}
	if l.Accept("=") || isAlign && l.Kind == irlex.Word {
		a.value = irlex.Unquote(l.Take())
	} else {
		a.value = l.Parenthesized()
	}
	if a == (attribute{"uwtable", "async"}) {
		a.value = "" // the default, spelled out
	}
	return a
}

// takeGroupNumber steps over a #N, if one is next.
func (l *lexer) takeGroupNumber() (int, bool) {
	if l.Kind != irlex.GroupName {
		return 0, false
	}
	return irlex.Decimal(l.Take()[1:])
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
	start := r.Start
	convention := r.Take()
	if convention == "cc" {
		convention += r.Take()
	}
	switch number, isNumbered := strings.CutPrefix(convention, "cc"); {
	case convention == "ccc" || convention == "cc0":
	case isNumbered:
		r.callingConv = "cc " + number
	default:
		r.Parenthesized()
		r.callingConv = r.Since(start)
	}
}
