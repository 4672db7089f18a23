package mirprint

// Most entries of registers: differ from an earlier one only in their id, so the rest
// of their text is copied.

import (
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A registerEntry is all that decides the text after the id.
type registerEntry struct {
	class   *targets.Class
	bank    *targets.Bank
	written written.Keys
	idEnd   int // the column, on which the wrapping depends
}

func (w *headerWriter) Register(list []mir.Reg, i int, spell func(syntax.Mapper, *mir.Reg)) {
	v := w.f.VReg(list[i])
	if v.Hint != mir.NoReg || len(v.Flags) > 0 || w.foreign != nil {
		spell(w, &list[i])
		return
	}
	w.value()
	start := len(w.out)
	w.numbered("{ id: ", v.Number)
	entry, idEnd := registerEntry{v.Class, v.Bank, v.Written, w.column()}, len(w.out)
	if rest, ok := w.registers[entry]; ok {
		w.out = append(w.out, w.out[rest.Start:rest.End]...)
		return
	}
	w.out = w.out[:start]
	spell(w, &list[i])
	if w.registers == nil {
		w.registers = map[registerEntry]miryaml.Span{}
	}
	w.registers[entry] = miryaml.Span{Start: idEnd, End: len(w.out)}
}

func (w *headerWriter) Object(list []*mir.StackObject, i int, spell func(syntax.Mapper, **mir.StackObject)) {
	spell(w, &list[i])
}
