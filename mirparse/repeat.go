package mirparse

// An entry of registers: or stack: that repeats an earlier one is copied from what that
// one became. If there is anything more to do, or any error to place, it is read after all.

import (
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// hasRepeats reports whether a key's list is mapped by Register or Object.
func hasRepeats(key string) bool { return key == "registers" || key == "stack" }

// repeat returns the id of the entry at hand and the place of its model, if it may be copied.
func (r *headerReader) repeat() (id, model int, ok bool) {
	if r.value.Kind != miryaml.Repeat || r.problems != nil {
		return 0, 0, false
	}
	id, err := strconv.Atoi(r.value.Value)
	return id, r.value.Len, err == nil
}

func (r *headerReader) Register(list []mir.Reg, i int, spell func(syntax.Mapper, *mir.Reg)) {
	if i == 0 {
		r.f.VRegs = slices.Grow(r.f.VRegs, len(list))
	}
	if id, model, ok := r.repeat(); ok && r.vregs.get(id) == mir.NoReg && r.f.VReg(list[model]).Flags == nil {
		list[i] = r.numberedVReg(id, posAt(r.value.IDOffset()))
		v, like := r.f.VReg(list[i]), r.f.VReg(list[model])
		v.Class, v.Bank, v.Hint, v.Written = like.Class, like.Bank, like.Hint, like.Written
		if v.Class == nil && v.Bank == nil {
			r.generic[list[i]] = true
		}
		return
	}
	r.value = r.yaml.Expand(r.value)
	spell(r, &list[i])
}

func (r *headerReader) Object(list []*mir.StackObject, i int, spell func(syntax.Mapper, **mir.StackObject)) {
	o := r.objectSlab.one()
	list[i] = o
	if id, model, ok := r.repeat(); ok && list[model].Variables == nil {
		*o = *list[model]
		o.ID, o.Pos = id, r.valuePos()
		return
	}
	r.value = r.yaml.Expand(r.value)
	spell(r, &list[i])
}
