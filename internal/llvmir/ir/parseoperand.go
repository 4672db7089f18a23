package ir

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// typ reads a type. Those that are written alike are one *Type.
func (r *reader) typ() *Type {
	if !r.AtType() {
		r.Unexpected()
	}
	start, outer := r.Start, r.What
	r.What = "type"
	t := r.Type()
	r.What = outer
	if known := r.typeCache[r.Since(start)]; known != nil {
		return known
	}
	r.typeCache[r.Since(start)] = t
	return t
}

// constant reads a value of type t. Those that are written alike are one *Constant.
func (r *reader) constant(t *Type) *irconst.Constant {
	if !r.atValue() {
		r.Unexpected()
	}
	pos, start, outer := r.pos(), r.Start, r.What
	r.What = "constant"
	c := r.Value(t, start)
	r.What = outer
	text := t.String() + " " + r.Since(start)
	if known := r.constCache[text]; known != nil {
		return known
	}
	r.constCache[text], r.constants = c, append(r.constants, placedConstant{c, pos})
	return c
}

func (r *reader) atValue() bool {
	switch r.Kind {
	case irlex.LocalName, irlex.GlobalName, irlex.Number, irlex.Opener:
		return true
	case irlex.Word:
		switch word := r.Token(); word {
		case "c", "blockaddress", "splat", "ptrauth", "no_cfi", "dso_local_equivalent", "getelementptr":
			return true
		default:
			if _, isOpcode := opcodes()[word]; !isOpcode {
				return irconst.IsKeyword(word)
			}
			next := r.Peek()
			return next == "(" || next == "nuw" || next == "nsw"
		}
	}
	return false
}

func (r *reader) local(t *Type) *reference {
	return &reference{r.pos(), irconst.ParseName(r.ExpectKind(irlex.LocalName)), t}
}

func (r *reader) value(t *Type) Value {
	if r.Kind == irlex.LocalName {
		return r.local(t)
	}
	return Const{r.constant(t)}
}

// type value
func (r *reader) operand() Value { return r.value(r.typ()) }

// commaBefore steps over a comma if the token after it passes the test.
func (r *reader) commaBefore(test func() bool) bool {
	saved := r.Lexer
	if r.Accept(",") && test() {
		return true
	}
	r.Lexer = saved
	return false
}

// { , operand }
func (r *reader) moreOperands(values ...Value) []Value {
	for r.commaBefore(r.AtType) {
		values = append(values, r.operand())
	}
	return values
}

// group steps over a token, or over all that it brackets, and returns the text as it is.
func (r *reader) group() string {
	start := r.Start
	r.Skip()
	r.Narrow()
	return r.Since(start)
}

func (r *reader) atMetadataName() bool { return r.Kind == irlex.MetadataName && !r.Is("!") }

// node reads !7, !"text", !{...} or !DIExpression(...), without looking inside.
func (r *reader) node() string {
	start := r.Start
	isBare := r.ExpectKind(irlex.MetadataName) == "!"
	if r.Is("(") || isBare && (r.Is("{") || r.Kind == irlex.Quoted) {
		r.group()
	}
	return oneLine(r.Since(start))
}

// !DIArgList ( operands ) | node | operand
func (r *reader) metadata() *Metadata {
	switch {
	case r.Accept("!DIArgList"):
		list := &Metadata{IsList: true}
		r.Expect("(")
		r.List(")", func() { list.Values = append(list.Values, r.operand()) })
		return list
	case r.Kind == irlex.MetadataName:
		return &Metadata{Node: r.node()}
	}
	return &Metadata{Values: []Value{r.operand()}}
}

func (r *reader) atAttr() bool {
	switch r.Token() {
	case "to", "asm", "global", "constant", "alias", "ifunc":
		return false
	}
	return r.Kind == irlex.Quoted || r.Kind == irlex.GroupName || r.Kind == irlex.Word && !r.AtType() && !r.atValue()
}

func (r *reader) attrs() Attrs {
	var attrs Attrs
	for r.atAttr() {
		attrs = append(attrs, r.attr())
	}
	return attrs
}

// name [ ( argument ) | = argument | argument ]
func (r *reader) attr() Attr {
	pos, attr := r.pos(), Attr{Name: r.Take()}
	switch attr.Name {
	case "personality", "prefix", "prologue":
		r.refuse(pos, "'"+attr.Name+"'")
	case "byval", "byref", "sret", "inalloca", "preallocated", "elementtype":
		if r.Accept("(") && !r.Accept(")") {
			attr.Type = r.typ()
			r.Expect(")")
		} else if attr.Name != "inalloca" {
			r.fail(pos, "'%s' needs its type, as in %[1]s(i32)", attr.Name)
		}
		return attr
	case "align", "cc", "section", "partition", "gc", "code_model":
		attr.joint = spaced
	}
	if r.Is("(") {
		attr.Arg, attr.joint = oneLine(strings.TrimSuffix(r.group()[1:], ")")), parenthesized
	} else if r.Accept("=") {
		attr.joint = assigned
	}
	if attr.joint != parenthesized {
		if attr.Arg = oneLine(r.group()); attr.Arg == "" {
			r.fail(pos, "'%s' needs a value", attr.Name)
		}
	}
	if attr.Name == "align" {
		if n, err := strconv.ParseUint(attr.Arg, 10, 33); err != nil || n == 0 || n&(n-1) != 0 {
			r.fail(pos, "an alignment is a power of two up to 2^32, not '%.40s'", attr.Arg)
		}
	}
	return attr
}

// !kind node
func (r *reader) attachment() Attachment { return Attachment{r.Take(), r.node()} }

// trailer reads what ends an instruction or variable: "seq_cst, align 4, !dbg !7".
func (r *reader) trailer() (attrs Attrs, attachments []Attachment) {
	for attrs = r.attrs(); r.Accept(","); attrs = append(attrs, r.attrs()...) {
		if r.atMetadataName() {
			attachments = append(attachments, r.attachment())
		} else if !r.atAttr() {
			r.Unexpected()
		}
	}
	r.ExpectEnd()
	return attrs, attachments
}
