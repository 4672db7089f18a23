package ir

import (
	"errors"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

// written returns the text of s as it is in the source, so that offsets carry over.
func (r *reader) written(s span) string { return r.Source.Text[s[0].Pos.Offset:end(s[len(s)-1])] }

// failWithin reports an error of irconst, whose text had skip bytes before s.
func (r *reader) failWithin(s span, skip int, err error) {
	pos := s.pos()
	if inner, ok := errors.AsType[*irconst.Error](err); ok {
		pos += mir.Pos(max(inner.Offset-skip, 0))
	}
	r.fail(pos, "%v", err)
}

// mentionTypes notes the named types in a type or constant.
func (r *reader) mentionTypes(s span) {
	for i, token := range s {
		isBlock := i >= 4 && s[i-4].Value == "blockaddress"
		if is(&token, "Local") && !isBlock {
			r.mentions = append(r.mentions, token)
		}
	}
}

// typeOf returns void after an error.
func (r *reader) typeOf(s span) *Type {
	text := r.written(s)
	t, ok := r.typeCache[text]
	if !ok {
		var err error
		if t, err = irconst.ParseType(text); err != nil {
			r.failWithin(s, 0, err)
			return special("void")
		}
		r.typeCache[text] = t
		r.mentionTypes(s)
	}
	return t
}

// constant returns poison after an error.
func (r *reader) constant(t *Type, s span) *irconst.Constant {
	prefix := t.String() + " "
	text := prefix + r.written(s)
	c, ok := r.constCache[text]
	if !ok {
		var err error
		if c, err = irconst.Parse(text); err != nil {
			r.failWithin(s, len(prefix), err)
			return &irconst.Constant{Type: t, Value: irconst.Poison}
		}
		r.constCache[text] = c
		r.constants = append(r.constants, placedConstant{c, s.pos()})
		r.mentionTypes(s)
	}
	return c
}

func (r *reader) value(t *Type, s valueSyntax) Value {
	if is(&s.span[0], "Local") {
		return &reference{s.pos(), irconst.ParseName(s.span[0].Value), t}
	}
	return Const{r.constant(t, s.span)}
}

func (r *reader) operands(list ...operandSyntax) []Value {
	values := make([]Value, len(list))
	for i, s := range list {
		values[i] = r.value(r.typeOf(s.Type.span), s.Value)
	}
	return values
}

func (r *reader) metadata(s *metadataSyntax) *Metadata {
	switch {
	case s.Node != nil:
		return &Metadata{Node: s.Node.String()}
	case s.Value != nil:
		return &Metadata{Values: r.operands(*s.Value)}
	}
	return &Metadata{Values: r.operands(s.List...), IsList: true}
}

func (r *reader) attrs(list []attrSyntax) Attrs {
	var attrs Attrs
	for _, s := range list {
		attr := Attr{Name: s.name.Value, Arg: s.arg.String(), joint: s.joint}
		if attr.joint != parenthesized && attr.Arg == "" {
			r.fail(posOf(s.name.Pos), "'%s' needs a value", attr.Name)
		}
		switch attr.Name {
		case "byval", "byref", "sret", "inalloca", "preallocated", "elementtype":
			if len(s.arg) > 0 {
				attr.Arg, attr.Type = "", r.typeOf(s.arg)
			} else if attr.Name != "inalloca" {
				r.fail(posOf(s.name.Pos), "'%s' needs its type, as in %[1]s(i32)", attr.Name)
			}
		case "align":
			if n, err := strconv.ParseUint(attr.Arg, 10, 33); err != nil || n == 0 || n&(n-1) != 0 {
				r.fail(posOf(s.name.Pos), "an alignment is a power of two up to 2^32, not '%.40s'", attr.Arg)
			}
		}
		attrs = append(attrs, attr)
	}
	return attrs
}

func attachments(list []attachmentSyntax) []Attachment {
	var all []Attachment
	for _, s := range list {
		all = append(all, Attachment{s.Kind, s.Node.String()})
	}
	return all
}
