package irindex

import (
	"strconv"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// GlobalKind tells what a global name stands for.
type GlobalKind uint8

// The kinds of global.
const (
	Variable GlobalKind = iota
	Func
	Alias
	IFunc
)

// Global is a variable, function, alias or ifunc.
type Global struct {
	Name       string // decoded, without the @; "" if unnamed
	Number     int    // -1 if named
	Kind       GlobalKind
	Start, End int       // of the whole definition in the module's text
	Function   *Function // nil unless Kind is Func

	module     *Module
	headerOnce sync.Once
	header     *header
}

// Section returns the name of g's explicit section, or "".
func (g *Global) Section() string { return g.readHeader().section }

// Comdat returns the name of g's comdat, or "".
func (g *Global) Comdat() string { return g.readHeader().comdat }

// Linkage returns g's linkage keyword, which is "external" if none is written.
func (g *Global) Linkage() string { return g.readHeader().linkage }

// Align returns g's explicit alignment in bytes, or 0.
func (g *Global) Align() uint64 { return g.readHeader().align }

// IsConstant reports whether g is a variable that is never written.
func (g *Global) IsConstant() bool { return g.readHeader().isConstant }

// AddrSpace returns the address space that g lies in.
func (g *Global) AddrSpace() int { return g.readHeader().addrSpace }

// ValueType returns the type of a variable or alias as it is written, or the
// return type of a function.
func (g *Global) ValueType() string { return g.readHeader().valueType }

// Initializer returns the type and value of a variable, or what an alias stands for,
// as it is written. It returns "" for a declaration or a function.
func (g *Global) Initializer() string {
	if g.Kind == Func || g.module == nil {
		return ""
	}
	r := headerReader{header: &header{}, global: g, lexer: lex(g.module.Text[g.Start:g.End])}
	r.keywordsAndType()
	switch {
	case r.linkage == "external" || r.linkage == "extern_weak":
		return ""
	case g.Kind == Variable:
		return r.valueType + " " + r.takeConstant()
	case r.Accept(",") && r.AtType():
		return r.takeType() + " " + r.takeConstant()
	}
	return "ptr " + r.takeConstant()
}

// header is what the definition of a global says, less its initializer or body.
type header struct {
	linkage, section, comdat string
	valueType                string
	align                    uint64
	addrSpace                int
	isConstant               bool

	callingConv, returnExtension              string
	params                                    []Param
	attributes                                []attribute // a later one overrides an earlier one
	subprogram                                int
	hasSubprogram, hasPersonality, isVariadic bool
}

var noHeader header

func (g *Global) readHeader() *header {
	if g == nil || g.module == nil {
		return &noHeader
	}
	g.headerOnce.Do(func() {
		g.header = &header{linkage: "external"}
		r := headerReader{header: g.header, global: g}
		if g.Kind == Func {
			r.lexer = lex(g.module.Text[g.Start:g.Function.headerEnd])
			r.function()
		} else {
			r.lexer = lex(g.module.Text[g.Start:g.End])
			r.variable()
		}
	})
	return g.header
}

type headerReader struct {
	lexer
	*header
	global *Global
}

// @name = keyword... type [initializer] { , property }
func (r *headerReader) variable() {
	r.keywordsAndType()
	if r.global.Kind != Variable && r.Accept(",") && r.AtType() {
		r.aliaseeType()
	}
	for r.Kind != irlex.EndOfText {
		if !r.property() {
			r.Skip()
		}
	}
}

// aliaseeType reads the pointer type that gives an alias its address space.
func (r *headerReader) aliaseeType() {
	for r.Skip(); r.Is("*") || r.Is("(") || r.Is("addrspace"); {
		if !r.property() {
			r.Skip()
		}
	}
}

// keywordsAndType reads up to the end of the value type or return type.
func (r *headerReader) keywordsAndType() {
	for r.Kind != irlex.EndOfText && !r.AtType() {
		switch token := r.Token(); {
		case r.property():
		case irlex.IsLinkage(token):
			r.linkage = r.Take()
		case r.Kind == irlex.Word && isCallingConv(token):
			r.readCallingConv()
		case token == "signext" || token == "zeroext":
			r.returnExtension = r.Take()
		default:
			r.isConstant = r.isConstant || token == "constant"
			r.Skip()
		}
	}
	r.valueType = r.takeType()
}

// property reads one property that variables and functions share, if one is next.
func (r *headerReader) property() bool {
	switch {
	case r.Accept("section"):
		r.section = irlex.Unquote(r.Take())
	case r.Accept("comdat"):
		r.comdat = r.global.Name
		if name, ok := strings.CutPrefix(r.Parenthesized(), "$"); ok {
			r.comdat = irlex.Unquote(name)
		}
	case r.Accept("addrspace"):
		r.addrSpace = r.global.module.addrSpace(r.Parenthesized())
	case r.valueType != "" && r.Accept("align"): // before the type it is the result's
		r.align, _ = strconv.ParseUint(r.Take(), 10, 64)
	case r.Kind == irlex.MetadataName:
		kind := r.Take()
		if node, _ := r.takeMetadata(); kind == "!dbg" {
			r.subprogram, r.hasSubprogram = irlex.Decimal(strings.TrimPrefix(node, "!"))
		}
	default:
		return false
	}
	return true
}

// addrSpace resolves a number, or the "A", "G" or "P" of the data layout.
func (m *Module) addrSpace(argument string) int {
	if strings.HasPrefix(argument, `"`) {
		letter := irlex.Unquote(argument)
		for spec := range strings.SplitSeq(m.DataLayout, "-") {
			if number, ok := strings.CutPrefix(spec, letter); ok {
				argument = number
			}
		}
	}
	n, _ := irlex.Decimal(argument)
	return n
}
