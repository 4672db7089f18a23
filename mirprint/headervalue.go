package mirprint

import (
	"strconv"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

func (w *headerWriter) Bool(v *bool) {
	w.value()
	w.out = strconv.AppendBool(w.out, *v)
}

func (w *headerWriter) Int(v *int64, _ int) {
	w.value()
	w.int(*v)
}

func (w *headerWriter) Uint(v *uint64, _ int) {
	w.value()
	w.uint(*v)
}

func (w *headerWriter) ID(v *int) {
	w.value()
	w.int(int64(*v))
}

func (w *headerWriter) Align(v *uint64, bits int) { w.Uint(v, bits) }

func (w *headerWriter) StackID(v *mir.StackID) { w.Word((*uint8)(v), syntax.StackIDs) }

func (w *headerWriter) RegFlag(v *string) { w.Text(v) }

func (w *headerWriter) Text(v *string) {
	w.value()
	w.out = miryaml.AppendScalar(w.out, *v)
}

func (w *headerWriter) AllocaName(v *string) { w.Text(v) }

func (w *headerWriter) Word(index *uint8, words []string) {
	w.value()
	w.text(words[*index])
}

// quoted writes as a scalar what print appends, or an empty one unless present.
func (w *headerWriter) quoted(present bool, print func()) {
	if w.value(); !present {
		w.text("''")
		return
	}
	start := len(w.out)
	print()
	w.out = miryaml.AppendQuoted(w.out[:start], string(w.out[start:]))
}

func (w *headerWriter) AnyReg(v *mir.Reg) {
	w.quoted(*v != mir.NoReg || w.required, func() { w.register(*v) })
}

func (w *headerWriter) PhysReg(v *mir.Reg) { w.AnyReg(v) }

func (w *headerWriter) VirtReg(v *mir.Reg) { w.AnyReg(v) }

func (w *headerWriter) Block(v **mir.Block) { w.quoted(*v != nil, func() { w.blockReference(*v) }) }

func (w *headerWriter) StackObject(v **mir.StackObject) {
	w.quoted(*v != nil, func() { w.stackObject(*v) })
}

func (w *headerWriter) Metadata(nodes []mir.Metadata, _ string) []mir.Metadata {
	w.quoted(nodes != nil, func() {
		for _, node := range nodes {
			w.metadata(node)
		}
	})
	return nil
}

func (w *headerWriter) MetadataNode(node *mir.MetadataNode) {
	w.quoted(true, func() {
		w.metadata(node.ID)
		if w.text(" = "); node.Distinct {
			w.text("distinct ")
		}
		w.text("!{")
		for i, element := range node.Elements {
			if w.comma(i); element.Node != nil {
				w.metadata(element.Node)
			} else {
				w.out = syntax.AppendString(append(w.out, '!'), element.Text)
			}
		}
		w.text("}")
	})
}

func (w *headerWriter) RegID(r *mir.Reg) { w.ID(&w.f.VReg(*r).Number) }

func (w *headerWriter) RegClass(r mir.Reg) {
	w.value()
	w.classOrBank(w.f.VReg(r))
}
