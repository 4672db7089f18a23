package mirparse

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// scalar returns the text of the value at hand, if it is not a collection.
func (r *headerReader) scalar() (string, bool) {
	if r.value.Kind == miryaml.Map || r.value.Kind == miryaml.List {
		r.report(r.valuePos(), nil, "expected a single value here")
		return "", false
	}
	return r.value.Value, true
}

func (r *headerReader) wrongValue(want string, fix advice) {
	r.report(r.valuePos(), fix, "expected %s, found %q", want, r.value.Value)
}

func (r *headerReader) Text(v *string) { *v, _ = r.scalar() }

func (r *headerReader) Bool(v *bool) {
	switch text, ok := r.scalar(); strings.ToLower(text) {
	case "true", "yes", "y", "on":
		*v = true
	case "false", "no", "n", "off":
		*v = false
	default:
		if ok {
			r.wrongValue("true or false", nil)
		}
	}
}

func (r *headerReader) Int(v *int64, bits int) {
	if text, ok := r.scalar(); ok {
		n, err := strconv.ParseInt(text, 0, bits)
		if *v = n; err != nil {
			r.wrongValue("a number that fits in "+strconv.Itoa(bits)+" bits", nil)
		}
	}
}

func (r *headerReader) unsigned(limit uint64) uint64 {
	text, ok := r.scalar()
	n, err := strconv.ParseUint(text, 0, 64)
	if err == nil && n <= limit {
		return n
	}
	if ok {
		r.wrongValue("a number from 0 to "+strconv.FormatUint(limit, 10), nil)
	}
	return 0
}

func (r *headerReader) Uint(v *uint64, bits int) { *v = r.unsigned(math.MaxUint64 >> (64 - bits)) }

func (r *headerReader) ID(v *int) { *v = int(r.unsigned(math.MaxUint32)) }

func (r *headerReader) Align(v *uint64, bits int) {
	if r.Uint(v, bits); *v&(*v-1) != 0 {
		r.wrongValue("a power of two", nil)
	}
}

func (r *headerReader) Word(index *uint8, words []string) {
	text, ok := r.scalar()
	if i := slices.Index(words, text); i >= 0 {
		*index = uint8(i)
	} else if ok && !r.keepValue() {
		r.report(r.valuePos(), oneOf(text, words), "%s: cannot be %q", r.value.Key, text)
	}
}

func (r *headerReader) StackID(v *mir.StackID) {
	if r.Word((*uint8)(v), syntax.StackIDs); *v != mir.DefaultStack && r.dialect != nil && !slices.Contains(r.dialect.StackIDs, *v) {
		known := []string{syntax.StackIDs[mir.DefaultStack]}
		for _, id := range r.dialect.StackIDs {
			known = append(known, syntax.StackIDs[id])
		}
		r.report(r.valuePos(), advise("write one of %s", strings.Join(known, ", ")), "%s has no stack called %s", r.target.Name(), r.value.Value)
	}
}

func (r *headerReader) RegFlag(v *string) {
	if r.Text(v); r.dialect != nil && !slices.Contains(r.dialect.RegFlags, *v) {
		r.report(r.valuePos(), nearest("", *v, slices.Values(r.dialect.RegFlags)), "%s has no register flag %q", r.target.Name(), *v)
	}
}

func (r *headerReader) AllocaName(v *string) {
	if r.Text(v); *v != "" && r.irFunction != nil && !r.irFunction.HasValue(*v) {
		r.report(r.valuePos(), advise("leave the name out"), "the IR function has no alloca called %q", *v)
	}
}

// within parses the value at hand as a piece of MIR. It may be empty only if a key
// that is optional has it.
func (r *headerReader) within(parse func()) {
	text, ok := r.scalar()
	if !ok || text == "" && r.value.Key != "" && !r.required {
		return
	}
	r.scanner = scanner{text: text, base: r.value.ValueOffset()}
	r.attempt(func() {
		r.space()
		if parse(); r.at < len(r.text) {
			r.expected("the end of the value")
		}
	})
}

func (r *headerReader) PhysReg(v *mir.Reg) { r.within(func() { *v = r.physReg() }) }

func (r *headerReader) AnyReg(v *mir.Reg) {
	r.within(func() {
		*v = r.rawRegister()
		r.space()
	})
}

func (r *headerReader) VirtReg(v *mir.Reg) {
	if r.AnyReg(v); v.IsPhysical() {
		r.wrongValue("a virtual register", nil)
	}
}

func (r *headerReader) Block(v **mir.Block) {
	r.within(func() {
		if *v = r.blockReference(); *v == nil {
			r.expected("a block, such as %bb.0")
		}
	})
}

func (r *headerReader) StackObject(v **mir.StackObject) {
	value := r.value
	r.deferred = append(r.deferred, func() {
		r.value, r.required = value, false
		r.within(func() {
			if *v = r.stackObject(); *v == nil {
				r.expected("a stack object, such as %stack.0")
			}
		})
	})
}

func (r *headerReader) Metadata(nodes []mir.Metadata, kind string) []mir.Metadata {
	r.within(func() {
		for more := true; more; more = r.peek() == '!' {
			nodes = append(nodes, r.metadataOfKind(kind))
		}
	})
	return nodes
}

func (r *headerReader) MetadataNode(v *mir.MetadataNode) {
	r.within(func() {
		for _, use := range r.metadataDefinition(v) {
			r.deferred = append(r.deferred, func() { r.checkMetadataID(use.id, use.pos) })
		}
	})
}

func (r *headerReader) RegID(v *mir.Reg) {
	var number int
	r.ID(&number)
	if *v = r.numberedVReg(number, r.valuePos()); r.f.VReg(*v).Written != 0 {
		r.report(r.valuePos(), nil, "%%%d is listed twice", number)
	}
}

func (r *headerReader) RegClass(v mir.Reg) {
	if v != mir.NoReg && r.f.VReg(v).Written == 0 {
		r.within(func() { r.classOrBank(v) })
	}
}
